//! Finds the concept that a phrase means.
//!
//! The rules propose terms, from the exact lookup down to similar terms, and a trained scorer
//! weighs the proposals. Once a trusted term matches exactly, nothing weaker is tried.

mod evidence;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::cause::{self, Causes};
use super::document::{Document, Fit};
use super::index::{ConceptId, Index, Source, Term};
use super::own_terms::OwnTerm;
use super::scorer::{self, Evidence, Scorer};
use super::spelling;
use super::token::Token;
use super::usage::Usage;
use super::vocabulary::Vocabulary;
use super::words::{Key, Word, hash};

/// The words that query expansion appends: those of Jonnagaddala et al.
pub(crate) const EXPANSIONS: &str = "disorder syndrome injury infection abnormality";

/// How many similar terms each dictionary proposes.
const SIMILAR_TERMS: usize = 16;

/// A wording annotated in this many articles is a habit of the annotators, not an accident.
const SETTLED_COUNT: u32 = 3;

/// The rule that matched a mention to a term, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "LinkRule"))]
pub enum Rule {
    /// The same words, apart from case, number, punctuation and stop words.
    Exact,
    /// The same words in another order, form or spelling.
    Variant,
    /// The mention with a word such as "syndrome" added, or in place of its last word.
    Expanded,
    /// A part of the mention, usually its head.
    Head,
    /// The term that shares the most informative words with the mention.
    Similar,
}

/// The term that a phrase matched.
#[derive(Clone, Copy)]
pub(crate) enum Synonym<'a> {
    Written(&'a str),
    Indexed(&'a Index, &'a Term),
}

impl Synonym<'_> {
    pub fn text(self) -> String {
        match self {
            Self::Written(text) => text.into(),
            Self::Indexed(index, term) => index.text(term),
        }
    }
}

/// A concept for a phrase, and how it was reached.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub concept: ConceptId,
    pub rule: Rule,
    pub term: Synonym<'a>,
    pub source: Source,
    pub probability: f32,
}

impl<'a> Choice<'a> {
    /// The choices for a term of the user's, which overrules the models. Its ids are equally likely.
    pub fn own(terms: &[&'a OwnTerm]) -> Vec<Self> {
        let choice = |term: &&'a OwnTerm| Self {
            concept: term.concept,
            rule: Rule::Exact,
            term: Synonym::Written(&term.text),
            source: Source::User,
            probability: 1.0 / terms.len() as f32,
        };
        terms.iter().map(choice).collect()
    }
}

#[derive(Clone, Copy)]
struct Proposal<'a> {
    rule: Rule,
    term: &'a Term,
    index: &'a Index,
    /// The shares of the phrase's weight and of the term's weight that they have in common.
    overlap: [f32; 2],
}

impl Proposal<'_> {
    fn similarity(&self) -> f32 {
        (self.overlap[0] * self.overlap[1]).sqrt()
    }
}

/// Links the phrases of one document.
pub(crate) struct Linker<'a> {
    pub vocabulary: &'a Vocabulary,
    pub usage: &'a Usage,
    scorer: &'a Scorer,
    expansions: Vec<Word>,
    /// The concepts that the document names outright, each with the keys of up to two such names.
    named: FxHashMap<ConceptId, [u64; 2]>,
    /// The tree numbers above those concepts.
    above_named: FxHashSet<u32>,
    /// The roots of all the document's words.
    roots: FxHashSet<u32>,
    causes: Causes,
    pub is_genetic: bool,
    is_terse: bool,
    known: FxHashMap<u64, Option<Choice<'a>>>,
}

impl<'a> Linker<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        usage: &'a Usage,
        scorer: &'a Scorer,
        document: &Document,
    ) -> Self {
        let mut named: FxHashMap<ConceptId, [u64; 2]> = FxHashMap::default();
        for found in document.matches.iter().filter(|found| found.fit == Fit::Exact) {
            let key = document.key(found.tokens.clone());
            if !key.is_acronym() {
                let keys = named.entry(found.concept).or_insert([key.exact(); 2]);
                if keys[0] != key.exact() {
                    keys[1] = key.exact();
                }
            }
        }
        let trees = named.keys().flat_map(|&concept| vocabulary.concept(concept).trees());
        let above_named = trees
            .flat_map(|tree| tree.match_indices('.').map(|(at, _)| hash(&tree[..at])))
            .collect();
        let expansions = vocabulary.english.normalizer.phrase(EXPANSIONS);
        Self {
            vocabulary,
            usage,
            scorer,
            expansions,
            named,
            above_named,
            roots: document.tokens.iter().filter_map(|token| Some(token.word?.root)).collect(),
            causes: Causes::new(document),
            is_genetic: document.is_genetic,
            is_terse: document.is_terse(),
            known: FxHashMap::default(),
        }
    }

    /// The likeliest concept for a phrase.
    pub fn best(&mut self, phrase: &[&Token]) -> Option<Choice<'a>> {
        if let Some(&own) = Choice::own(&self.vocabulary.own_terms.of(phrase)).first() {
            return Some(own);
        }
        let key = Key::of(phrase.iter().filter_map(|token| token.word.as_ref())).exact();
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let candidates = self.candidates(phrase);
        let mut shares: Vec<f32> =
            candidates.iter().map(|(_, evidence)| self.scorer.log_odds(evidence)).collect();
        scorer::share(&mut shares);
        let scored = (candidates.into_iter().zip(shares))
            .map(|((choice, _), probability)| Choice { probability, ..choice });
        let best = scored.max_by(|a, b| a.probability.total_cmp(&b.probability));
        self.known.insert(key, best);
        best
    }

    /// Every concept that the phrase may mean, not yet scored, with the evidence for it.
    pub fn candidates(&self, phrase: &[&Token]) -> Vec<(Choice<'a>, Evidence)> {
        let mut words: Vec<Word> = phrase.iter().filter_map(|token| token.word).collect();
        let key = Key::of(&words);
        let mut proposals = Vec::new();
        for index in self.indices() {
            proposals.extend(index.exact(key).map(|term| Proposal {
                rule: Rule::Exact,
                term,
                index,
                overlap: [1.0; 2],
            }));
        }
        // What an acronym meant in one field says nothing of the other.
        proposals.retain(|Proposal { term, .. }| {
            let in_field = self.usage.counts_in(key, self.is_genetic);
            !(key.is_acronym() && term.source == Source::Training)
                || in_field.is_some_and(|counts| counts.meant(term.concept) > 0)
        });
        let is_drugs = self.causes.blame_drug(phrase);
        self.drop_unfounded(key, is_drugs, &mut proposals);
        let mut respelled = false;
        let is_habit =
            |proposal: &Proposal| self.meant(key, proposal.term.concept) >= SETTLED_COUNT;
        let is_settled = (proposals.iter())
            .any(|proposal| proposal.term.source < Source::Narrower || is_habit(proposal));
        if !is_settled && !key.is_acronym() {
            for (word, token) in
                words.iter_mut().zip(phrase.iter().filter(|token| token.word.is_some()))
            {
                if let Some(better) = spelling::nearest_word(self.vocabulary, token) {
                    (*word, respelled) = (better, true);
                }
            }
            self.propose_inexact(&words, &mut proposals);
            self.drop_unfounded(key, is_drugs, &mut proposals);
        }

        proposals.sort_by(|a, b| {
            let strength = b.similarity().total_cmp(&a.similarity());
            a.term
                .concept
                .cmp(&b.term.concept)
                .then(strength)
                .then((a.rule, a.term.source).cmp(&(b.rule, b.term.source)))
        });
        let groups: Vec<&[Proposal]> =
            proposals.chunk_by(|a, b| a.term.concept == b.term.concept).collect();
        let describe = |group: &&[Proposal<'a>]| {
            let Proposal { rule, term, index, .. } = group[0];
            let choice = Choice {
                concept: term.concept,
                rule,
                term: Synonym::Indexed(index, term),
                source: term.source,
                probability: 0.0,
            };
            let mut evidence = self.evidence(phrase, &words, key, group, &groups);
            evidence.flags([respelled, is_drugs, self.is_genetic]);
            evidence.flags([cause::is_induced_kind(&self.vocabulary.concept(term.concept).id)]);
            (choice, evidence)
        };
        groups.iter().map(describe).collect()
    }

    /// In how many training articles the phrase meant just this concept.
    fn meant(&self, key: Key, concept: ConceptId) -> u32 {
        self.usage.counts(key).map_or(0, |counts| counts.meant(concept))
    }

    /// Whether this is a drug-induced kind, and nothing in the document blames a drug.
    pub fn lacks_cause(&self, phrase: &[&Token], concept: ConceptId) -> bool {
        self.needs_cause(concept) && !self.causes.blame_drug(phrase)
    }

    /// Whether a label that the corpora gave `count` times still serves for a name that now has a
    /// heading of its own: only in their own kind of text, which a note is not.
    pub fn keeps_older(&self, count: u32) -> bool {
        !self.is_terse && count > 0
    }

    fn needs_cause(&self, concept: ConceptId) -> bool {
        cause::is_induced_kind(&self.vocabulary.concept(concept).id)
    }

    /// Annotators who had read a whole article often gave a plain name a subtype's concept, such as
    /// the drug-induced kind for "hepatitis". That carries over only to a text which gives cause.
    /// A name that MeSH has since given a concept of its own gets that. In a note, an everyday name
    /// has the lexicon's sense: "cirrhosis" is the liver's, and not any fibrosis.
    fn drop_unfounded(&self, key: Key, is_drugs: bool, proposals: &mut Vec<Proposal<'a>>) {
        let outright = |source| {
            let firm = proposals.iter().filter(|proposal| {
                proposal.rule <= Rule::Variant && proposal.term.source <= source
            });
            firm.map(|proposal| proposal.term.concept).collect::<Vec<_>>()
        };
        let (plain, listed) = (outright(Source::OntologyLabel), outright(Source::OntologySynonym));
        let everyday = if self.is_terse { outright(Source::Lexicon) } else { Vec::new() };
        let concept = |id| self.vocabulary.concept(id);
        let recent = outright(Source::Synonym).into_iter().find(|&id| concept(id).is_recent());
        let is_kept =
            proposals.iter().any(|one| self.keeps_older(self.meant(key, one.term.concept)));
        let recent = recent.filter(|_| !is_kept);
        proposals.retain(|proposal| {
            let id = proposal.term.concept;
            if recent.is_some() {
                recent == Some(id)
            } else if self.needs_cause(id) {
                is_drugs || listed.contains(&id) && plain.iter().all(|&other| other == id)
            } else if !everyday.is_empty() {
                everyday.contains(&id)
            } else {
                // A supplementary record is a rare disease, and so narrower than any heading.
                let is_narrower = |&other: &ConceptId| {
                    concept(id).is_below(concept(other))
                        || concept(id).is_supplementary() && !concept(other).is_supplementary()
                };
                plain.contains(&id)
                    || !plain.iter().any(is_narrower)
                    || self.named.contains_key(&id)
                    || self.causes.is_about_drug && self.meant(key, id) >= SETTLED_COUNT
            }
        });
    }

    fn indices(&self) -> [&'a Index; 2] {
        [&self.vocabulary.terms, &self.usage.terms]
    }

    fn propose_inexact(&self, words: &[Word], proposals: &mut Vec<Proposal<'a>>) {
        let Some((_, modifiers)) = words.split_last() else { return };
        let mut keys = vec![(Rule::Variant, Key::of(words))];
        for expansion in &self.expansions {
            keys.push((Rule::Expanded, Key::of(words).then(expansion)));
            keys.extend(
                (!modifiers.is_empty())
                    .then(|| (Rule::Expanded, Key::of(modifiers).then(expansion))),
            );
        }
        for cut in 1..words.len() {
            let without_one = words[..cut].iter().chain(&words[cut + 1..]);
            keys.extend(
                [Key::of(&words[cut..]), Key::of(&words[..cut]), Key::of(without_one)]
                    .map(|key| (Rule::Head, key)),
            );
        }
        let query: Vec<(u32, f32)> =
            words.iter().map(|word| (word.root, self.vocabulary.weight(word.root))).collect();
        let query_weight: f32 = query.iter().map(|word| word.1).sum();
        for index in self.indices() {
            let by_key =
                keys.iter().flat_map(|&(rule, key)| index.loose(key).map(move |term| (rule, term)));
            let similar = index.similar(&query, SIMILAR_TERMS).map(|term| (Rule::Similar, term));
            proposals.extend(by_key.chain(similar).map(|(rule, term)| {
                let roots = index.roots(term);
                let shared: f32 =
                    query.iter().filter(|word| roots.contains(&word.0)).map(|word| word.1).sum();
                let term_weight: f32 = roots.iter().map(|&root| self.vocabulary.weight(root)).sum();
                Proposal {
                    rule,
                    term,
                    index,
                    overlap: [shared / query_weight, (shared / term_weight).min(1.0)],
                }
            }));
        }
    }
}
