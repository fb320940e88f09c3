//! Trains the disease model on PubTator articles.
//!
//! The two scorers must learn how far to trust the CRF and the usage counts on *new* documents. So
//! their examples come from cross-validation: each article is seen through a CRF and counts that
//! were trained without it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scorer::{self, Rivals};
use super::{compose, rename};
use crate::disease::document::Document;
use crate::disease::features::FeatureSet;
use crate::disease::link::Linker;
use crate::disease::pubtator::Article;
use crate::disease::scorer::{Scorer, Scorers};
use crate::disease::spans::Pool;
use crate::disease::usage::{UNLINKED, UNMARKED, Usage};
use crate::disease::vocabulary::Vocabulary;
use crate::disease::words::Key;
use crate::disease::{Model, Rule, Source};
use crate::eval::diseases::labelled::{Labelled, SCHEDULE};
use crate::tagger::{Crf, Example};

const FOLDS: usize = 5;
/// Counts are kept for terms of at most this many words.
const MAX_TERM_WORDS: usize = 5;

/// Each phrase that the annotations link, with abbreviations spelled out, and its ids.
fn senses<'a>(labelled: &Labelled<'a>) -> BTreeSet<(String, &'a [String])> {
    let mut senses = BTreeSet::new();
    for (tokens, annotation) in &labelled.mentions {
        senses.insert((spell(&labelled.document, tokens.clone()), &annotation.ids[..]));
        if annotation.parts.len() == annotation.ids.len() {
            senses.extend(annotation.parts.iter().cloned().zip(annotation.ids.chunks(1)));
        }
    }
    senses
}

/// A span as a term: abbreviations spelled out, and only acronyms in capitals.
fn spell(document: &Document, tokens: Range<usize>) -> String {
    let mut term = String::new();
    let mut end = 0;
    for token in document.spelled_out(tokens) {
        if !term.is_empty() && token.bytes.start != end {
            term.push(' ');
        }
        term.push_str(if token.word.is_some_and(|word| word.acronym.is_some()) {
            token.text
        } else {
            &token.folded
        });
        end = token.bytes.end;
    }
    term
}

/// Counts, by document, what each short term meant, and how often it was no mention at all.
fn usage_table<'a>(
    corpus: impl Iterator<Item = &'a Labelled<'a>> + Clone,
    vocabulary: &Vocabulary,
) -> String {
    let mut spellings: FxHashMap<u64, String> = FxHashMap::default();
    let mut counts: BTreeMap<(u64, String), [u32; 2]> = BTreeMap::new();
    for labelled in corpus.clone() {
        let mut seen = BTreeSet::new();
        for (term, ids) in senses(labelled) {
            let words = vocabulary.english.normalizer.phrase(&term);
            if (1..=MAX_TERM_WORDS).contains(&words.len()) {
                let key = Key::of(&words).exact();
                spellings.entry(key).or_insert(term);
                seen.insert((key, if ids.is_empty() { UNLINKED.into() } else { ids.join("|") }));
            }
        }
        let field = usize::from(labelled.document.is_genetic);
        seen.into_iter().for_each(|sense| counts.entry(sense).or_default()[field] += 1);
    }
    for Labelled { document, mentions } in corpus {
        let is_outside = |tokens: &Range<usize>| {
            mentions.iter().all(|(other, _)| other.end <= tokens.start || tokens.end <= other.start)
        };
        let outside = document.phrases().filter(|(tokens, _)| {
            document.abbreviation_at(tokens.start).is_none() && is_outside(tokens)
        });
        let mut seen = FxHashSet::default();
        for (_, key) in outside {
            if let Some(term) = vocabulary.terms.exact(key).next() {
                spellings.entry(key.exact()).or_insert_with(|| vocabulary.terms.text(term));
            }
            if spellings.contains_key(&key.exact()) && seen.insert(key.exact()) {
                let field = usize::from(document.is_genetic);
                counts.entry((key.exact(), UNMARKED.into())).or_default()[field] += 1;
            }
        }
    }
    let rows: BTreeSet<String> = counts
        .iter()
        .map(|((key, ids), [general, genetic])| {
            format!("{}\t{ids}\t{general}\t{genetic}\n", spellings[key])
        })
        .collect();
    rows.into_iter().collect()
}

fn link_examples(labelled: &Labelled, vocabulary: &Vocabulary, usage: &Usage) -> Vec<Rivals> {
    let untrained = Scorer::default();
    let linker = Linker::new(vocabulary, usage, &untrained, &labelled.document);
    let mut examples = Vec::new();
    for (term, ids) in senses(labelled).into_iter().filter(|(_, ids)| ids.len() <= 1) {
        // An id of OMIM, or one that MeSH has withdrawn, does not tell which concept is right.
        let right = ids.first().map(|id| vocabulary.find(id));
        let document = Document::new(&term, vocabulary);
        let phrase: Vec<_> = document.tokens.iter().collect();
        let candidates = linker.candidates(&phrase);
        let at = candidates.iter().position(|(choice, _)| Some(Some(choice.concept)) == right);
        // Nor does one that the rules turn down, for want of a cause or because MeSH has changed.
        let is_overruled = |concept| {
            at.is_none()
                && (linker.lacks_cause(&phrase, concept)
                    || candidates.iter().any(|(choice, _)| {
                        choice.rule == Rule::Exact && choice.source <= Source::Synonym
                    }))
        };
        if right.is_none_or(|right| right.is_some_and(|concept| !is_overruled(concept))) {
            let evidence = candidates.into_iter().map(|(_, evidence)| evidence).collect();
            examples.push(Rivals { evidence, right: at });
        }
    }
    examples
}

/// The model's files, before they are parsed.
pub(crate) struct Trained {
    pub crf: Crf,
    pub scorers: Scorers,
    pub usage_table: String,
}

impl Trained {
    pub fn into_model(self, vocabulary: &Vocabulary) -> Model {
        Model {
            usage: Usage::new(&self.usage_table, vocabulary),
            crf: self.crf,
            scorers: self.scorers,
        }
    }
}

fn in_title<'a>(article: &'a Article, vocabulary: &Vocabulary) -> Labelled<'a> {
    Labelled::new(&article.title, article, vocabulary)
}

pub(crate) fn train(articles: &[Article], vocabulary: &Vocabulary) -> Trained {
    let texts: Vec<String> = articles.iter().map(Article::text).collect();
    let corpus: Vec<Labelled> = texts
        .iter()
        .zip(articles)
        .map(|(text, article)| Labelled::new(text, article, vocabulary))
        .collect();
    let label = |article| in_title(article, vocabulary);
    let rewritten = rename::with_other_diseases(&corpus, vocabulary);
    let rewritten: Vec<Labelled> = rewritten.iter().map(label).collect();
    let notes = compose::notes(corpus.len(), vocabulary);
    let notes: Vec<Labelled> = notes.iter().map(label).collect();
    // An article shares its fold with its rewriting, and with one note.
    let describe = |index: usize| {
        let rewriting =
            index.is_multiple_of(rename::EVERY).then(|| &rewritten[index / rename::EVERY]);
        let documents = [&corpus[index]].into_iter().chain(rewriting).chain(notes.get(index));
        documents.flat_map(|labelled| labelled.sentences(vocabulary, FeatureSet::Full)).collect()
    };
    let sentences: Vec<Vec<Example>> = (0..corpus.len()).map(describe).collect();
    let others = |fold: usize| (0..corpus.len()).filter(move |index| index % FOLDS != fold);
    let held_out = |fold: usize| corpus.iter().skip(fold).step_by(FOLDS);

    let usages: Vec<Usage> = (0..FOLDS)
        .map(|fold| {
            Usage::new(
                &usage_table(others(fold).map(|index| &corpus[index]), vocabulary),
                vocabulary,
            )
        })
        .collect();
    let mut examples = Vec::new();
    for (fold, usage) in usages.iter().enumerate() {
        examples
            .extend(held_out(fold).flat_map(|labelled| link_examples(labelled, vocabulary, usage)));
    }
    let links = scorer::fit(&examples);

    examples.clear();
    for (fold, usage) in usages.iter().enumerate() {
        let crf = Crf::train(others(fold).flat_map(|index| &sentences[index]), SCHEDULE);
        let notes = notes.iter().skip(fold).step_by(FOLDS);
        for Labelled { document, mentions } in held_out(fold).chain(notes) {
            let pool = Pool::new(document, &crf, Linker::new(vocabulary, usage, &links, document));
            examples.extend(pool.candidates.iter().map(|candidate| {
                let is_right = mentions.iter().any(|(tokens, _)| *tokens == candidate.tokens);
                Rivals { evidence: vec![pool.evidence(candidate)], right: is_right.then_some(0) }
            }));
        }
    }
    Trained {
        crf: Crf::train(sentences.iter().flatten(), SCHEDULE),
        scorers: Scorers { links, spans: scorer::fit(&examples) },
        usage_table: usage_table(corpus.iter(), vocabulary),
    }
}
