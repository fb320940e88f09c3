//! The dictionary lookup of Jonnagaddala et al. (2016), as stages that can be switched on and off.
//!
//! It shares its tokens, keys and abbreviation finder with the product, and has none of its ranking.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::labelled::Labelled;
use crate::disease::Source;
use crate::disease::document::Document;
use crate::disease::index::{ConceptId, Index};
use crate::disease::link::EXPANSIONS;
use crate::disease::vocabulary::Vocabulary;
use crate::disease::words::{Key, Word};

/// What is looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Query {
    Mention,
    LongForm,
    /// The mention, or its long form, with a word such as "syndrome" appended.
    Expanded,
}

/// What it is looked up in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entries {
    Names,
    Synonyms,
    Wordnet,
    /// Names and synonyms with their abbreviations spelled out.
    SpelledOut,
}

/// What to try when nothing matches exactly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fallback {
    None,
    /// Entries that hold the query's words in a row.
    Phrase,
    /// Entries that hold any of its words.
    Term,
}

/// One row of the paper's tables.
#[derive(Clone)]
pub(super) struct Stages {
    pub lookups: Vec<(Query, Entries)>,
    /// Whether the first lookup to match decides. Otherwise all of them vote.
    pub by_priority: bool,
    pub fallback: Fallback,
}

impl Stages {
    /// Each query in each kind of entry, without priorities.
    pub fn new(queries: &[Query], entries: &[Entries]) -> Self {
        let lookups =
            queries.iter().flat_map(|&query| entries.iter().map(move |&entries| (query, entries)));
        Self { lookups: lookups.collect(), by_priority: false, fallback: Fallback::None }
    }
}

pub(super) struct Lookup<'a> {
    vocabulary: &'a Vocabulary,
    /// By the key of a short form: its long forms, the most frequent first.
    long_forms: FxHashMap<u64, Vec<Vec<Word>>>,
    spelled_out: Index,
}

fn words(document: &Document, tokens: Range<usize>) -> Vec<Word> {
    document.tokens[tokens].iter().filter_map(|token| token.word).collect()
}

/// The concept of most of the entries; of those that tie, the first.
fn most_frequent(concepts: Vec<ConceptId>) -> Option<ConceptId> {
    let mut votes = BTreeMap::new();
    concepts.into_iter().for_each(|concept| *votes.entry(concept).or_insert(0) += 1);
    votes.into_iter().rev().max_by_key(|&(_, count)| count).map(|(concept, _)| concept)
}

impl<'a> Lookup<'a> {
    /// Builds the abbreviation lexicon from the definitions in `corpus` and in the vocabulary.
    pub fn new(vocabulary: &'a Vocabulary, corpus: &[Labelled]) -> Self {
        let terms = &vocabulary.terms;
        let texts = terms.all().iter().map(|term| terms.text(term));
        let texts: Vec<String> = texts.filter(|text| text.contains('(')).collect();
        let bracketed: Vec<Document> =
            texts.iter().map(|text| Document::new(text, vocabulary)).collect();
        let mut counts: BTreeMap<(u64, u64), (usize, Vec<Word>)> = BTreeMap::new();
        for document in corpus.iter().map(|labelled| &labelled.document).chain(&bracketed) {
            for found in &document.abbreviations {
                let keys = (
                    document.key(found.short.clone()).exact(),
                    document.key(found.long.clone()).exact(),
                );
                counts.entry(keys).or_insert_with(|| (0, words(document, found.long.clone()))).0 +=
                    1;
            }
        }
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        let mut long_forms: FxHashMap<u64, Vec<Vec<Word>>> = FxHashMap::default();
        counts
            .into_iter()
            .for_each(|((short, _), (_, long))| long_forms.entry(short).or_default().push(long));

        let mut spelled_out = Index::with_capacity(terms.all().len());
        for term in terms.all() {
            let own = vocabulary.english.normalizer.phrase(&terms.text(term));
            let spell = |word: &Word| {
                let known = word.acronym.and_then(|_| long_forms.get(&Key::of([word]).exact()));
                known.map_or(vec![*word], |forms| forms[0].clone())
            };
            let spelled: Vec<Word> = own.iter().flat_map(spell).collect();
            if own.len() > 1 && spelled != own {
                spelled_out.add(term.concept, term.source, "", &spelled);
            }
        }
        Self { vocabulary, long_forms, spelled_out }
    }

    /// The lexicon's long form that the document mentions, or else its most frequent one.
    fn long_form(&self, document: &Document, tokens: Range<usize>) -> Option<&Vec<Word>> {
        let forms = self.long_forms.get(&document.key(tokens).exact())?;
        let is_mentioned = |form: &&Vec<Word>| {
            document.phrases().any(|(_, key)| key.exact() == Key::of(*form).exact())
        };
        forms.iter().find(is_mentioned).or(forms.first())
    }

    fn matches(
        &self,
        (query, entries): (Query, Entries),
        mention: &[Word],
        long_form: Option<&Vec<Word>>,
    ) -> Vec<ConceptId> {
        let keys = match query {
            Query::Mention => vec![Key::of(mention)],
            Query::LongForm => Vec::from_iter(long_form.map(Key::of)),
            Query::Expanded => {
                let base = Key::of(long_form.map_or(mention, Vec::as_slice));
                self.vocabulary
                    .english
                    .normalizer
                    .phrase(EXPANSIONS)
                    .iter()
                    .map(|word| base.then(word))
                    .collect()
            }
        };
        let (index, source) = match entries {
            Entries::Names => (&self.vocabulary.terms, Some(Source::Name)),
            Entries::Synonyms => (&self.vocabulary.terms, Some(Source::Synonym)),
            Entries::Wordnet => (&self.vocabulary.terms, Some(Source::Wordnet)),
            Entries::SpelledOut => (&self.spelled_out, None),
        };
        let terms = keys.into_iter().flat_map(|key| index.exact(key));
        terms
            .filter(|term| source.is_none_or(|source| term.source == source))
            .map(|term| term.concept)
            .collect()
    }

    fn near_matches(&self, query: &[Word], fallback: Fallback) -> Vec<ConceptId> {
        let index = &self.vocabulary.terms;
        let roots: Vec<u32> = query.iter().map(|word| word.root).collect();
        let followed = match fallback {
            Fallback::None => 0,
            Fallback::Phrase => 1,
            Fallback::Term => roots.len(),
        };
        let terms = roots.iter().take(followed).flat_map(|&root| index.holding(root));
        let fitting = terms.filter(|term| {
            fallback == Fallback::Term
                || index.roots(term).windows(roots.len()).any(|run| run == roots)
        });
        fitting.map(|term| term.concept).collect()
    }

    /// The MeSH id of a span.
    pub fn id(
        &self,
        stages: &Stages,
        document: &Document,
        tokens: Range<usize>,
    ) -> Option<&'a str> {
        let (mention, long_form) =
            (words(document, tokens.clone()), self.long_form(document, tokens));
        let mut found = Vec::new();
        for &lookup in &stages.lookups {
            if found.is_empty() || !stages.by_priority {
                found.extend(self.matches(lookup, &mention, long_form));
            }
        }
        if found.is_empty() {
            found = self.near_matches(long_form.unwrap_or(&mention), stages.fallback);
        }
        most_frequent(found).map(|concept| &*self.vocabulary.concept(concept).id)
    }

    /// Turns `stages` into priority rules. The paper fixes the first and the last. The others go by
    /// how often each is right on the true mentions of `development`.
    pub fn prioritized(&self, mut stages: Stages, development: &[Labelled]) -> Stages {
        let error_per_mille = |&lookup: &(Query, Entries)| {
            let alone =
                Stages { lookups: vec![lookup], by_priority: true, fallback: Fallback::None };
            let (mut wrong, mut linked) = (1, 2);
            for Labelled { document, mentions } in development {
                for (tokens, annotation) in mentions {
                    if let Some(id) = self.id(&alone, document, tokens.clone()) {
                        wrong += usize::from(annotation.ids != [id]);
                        linked += 1;
                    }
                }
            }
            1000 * wrong / linked
        };
        if let [_, middle @ .., _] = &mut stages.lookups[..] {
            middle.sort_by_cached_key(error_per_mille);
        }
        Stages { by_priority: true, ..stages }
    }
}
