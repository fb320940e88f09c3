//! Decides which spans are mentions.
//!
//! The CRF sees one sentence at a time and knows nothing of links. So its likelier spans are pooled
//! with the dictionary's matches and with repeats of its own finds, each is linked, and a second
//! scorer judges them with the whole document in view.

mod evidence;
mod select;
mod shorthand;
mod veto;

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::composite;
use super::document::{Document, Fit};
use super::features::{Describer, FeatureSet};
use super::index::ConceptId;
use super::link::{Choice, Linker};
use crate::tagger::Crf;

/// The CRF proposes spans at least this likely.
const PROPOSE_FROM: f32 = 0.015;
/// Other occurrences of a span at least this likely are proposed too.
const REPEAT_FROM: f32 = 0.3;
/// Nobody names a disease at greater length, and the bound keeps linking cheap.
const MAX_MENTION_TOKENS: usize = 20;

fn encloses(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The items of a span that only lists names, as "nausea, vomiting" does. Empty for any other span.
fn listed_names(document: &Document, span: Range<usize>) -> Vec<Range<usize>> {
    let is_name = |tokens: &Range<usize>| {
        let mut matches = document.matches_around(tokens.clone());
        matches.any(|found| found.tokens == *tokens && found.fit == Fit::Exact)
    };
    let (mut items, mut start) = (Vec::new(), span.start);
    for item in document.tokens[span.clone()].split(|token| token.text == ",") {
        items.push(start..start + item.len());
        start += item.len() + 1;
    }
    let is_list = items.len() > 1 && items.iter().all(is_name) && !is_name(&span);
    if is_list { items } else { Vec::new() }
}

/// A span that may be a mention.
#[derive(Clone)]
pub(crate) struct Candidate<'a> {
    pub tokens: Range<usize>,
    pub choices: Vec<Choice<'a>>,
    /// The CRF's probability, until the scorer's replaces it.
    pub probability: f32,
}

/// The CRF's probabilities for all candidates that share something.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: u32,
    sum: f32,
    top: f32,
}

impl Tally {
    fn add(&mut self, probability: f32) {
        *self = Self {
            count: self.count + 1,
            sum: self.sum + probability,
            top: self.top.max(probability),
        };
    }
}

/// The candidates of one document, in reading order, with what they say about one another.
pub(crate) struct Pool<'a, 'd> {
    document: &'d Document<'d>,
    linker: Linker<'a>,
    pub candidates: Vec<Candidate<'a>>,
    /// The CRF's probability that each token is in a mention.
    coverage: Vec<f32>,
    by_wording: FxHashMap<u64, Tally>,
    by_concept: FxHashMap<ConceptId, Tally>,
}

impl<'a, 'd> Pool<'a, 'd> {
    pub fn new(document: &'d Document<'d>, crf: &Crf, mut linker: Linker<'a>) -> Self {
        let describer = Describer::new(document, linker.vocabulary, FeatureSet::Full);
        let mut spans: BTreeMap<(usize, usize), f32> = BTreeMap::new();
        let mut coverage = Vec::with_capacity(document.tokens.len());
        for sentence in &document.sentences {
            let lattice = crf.lattice(&describer.sequence(sentence.clone()));
            coverage.extend((0..sentence.len()).map(|at| lattice.coverage(at)));
            let likely = lattice
                .spans(PROPOSE_FROM)
                .into_iter()
                .filter(|(span, _)| span.len() <= MAX_MENTION_TOKENS);
            spans.extend(likely.map(|(span, probability)| {
                ((sentence.start + span.start, sentence.start + span.end), probability)
            }));
        }
        let found = spans.iter().filter(|&(_, &probability)| probability >= REPEAT_FROM);
        let repeated: FxHashSet<u64> =
            found.map(|(&(start, end), _)| document.key(start..end).exact()).collect();
        let remembered = document.phrases().filter(|&(_, key)| {
            repeated.contains(&key.exact())
                || linker.usage.counts(key).is_some_and(|counts| counts.marked > 0)
        });
        let listed = document
            .matches
            .iter()
            .filter(|found| found.fit != Fit::Loose)
            .map(|found| found.tokens.clone());
        for tokens in remembered.map(|(tokens, _)| tokens).chain(listed) {
            spans.entry((tokens.start, tokens.end)).or_insert(0.0);
        }
        let has_comma = |span: &(usize, usize)| {
            document.tokens[span.0..span.1].iter().any(|token| token.text == ",")
        };
        let lists = Vec::from_iter(
            spans.keys().copied().filter(has_comma).map(|span| (span, spans[&span])),
        );
        for ((start, end), probability) in lists {
            for item in listed_names(document, start..end) {
                spans.remove(&(start, end));
                let own = spans.entry((item.start, item.end)).or_default();
                *own = (*own + probability).min(1.0);
            }
        }

        let (mut by_wording, mut by_concept) =
            (FxHashMap::<_, Tally>::default(), FxHashMap::<_, Tally>::default());
        let link = |((start, end), probability)| {
            let choices = composite::link(&mut linker, &document.spelled_out(start..end));
            by_wording.entry(document.key(start..end).exact()).or_default().add(probability);
            choices.iter().for_each(|choice| {
                by_concept.entry(choice.concept).or_default().add(probability * choice.probability)
            });
            Candidate { tokens: start..end, choices, probability }
        };
        let candidates = spans.into_iter().map(link).collect();
        Self { document, linker, candidates, coverage, by_wording, by_concept }
    }

    /// The other candidates that overlap `tokens`.
    fn rivals(&self, tokens: &Range<usize>) -> impl Iterator<Item = &Candidate<'a>> {
        let first = self
            .candidates
            .partition_point(|other| other.tokens.start + MAX_MENTION_TOKENS <= tokens.start);
        let near =
            self.candidates[first..].iter().take_while(|other| other.tokens.start < tokens.end);
        near.filter(|other| other.tokens.end > tokens.start && other.tokens != *tokens)
    }
}
