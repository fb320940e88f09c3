//! Decides which spans are mentions.
//!
//! The CRF sees one sentence at a time and knows nothing of links. So its likelier spans are pooled
//! with the dictionary's matches and with repeats of its own finds, each is linked, and a second
//! scorer judges them with the whole document in view.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::composite;
use super::document::{Document, Fit, Match};
use super::features::{Describer, FeatureSet};
use super::index::{ConceptId, Source};
use super::link::{Choice, Linker, Rule};
use super::scorer::{Evidence, Scorer};
use super::words::hash;
use crate::tagger::{Crf, Feature, without_overlaps};

/// The CRF proposes spans at least this likely.
const PROPOSE_FROM: f32 = 0.015;
/// Other occurrences of a span at least this likely are proposed too.
const REPEAT_FROM: f32 = 0.3;
/// A span is a mention if it is this likely together with the spans that overlap it…
const ACCEPT_FROM: f32 = 0.5;
/// …and this likely by itself.
const MIN_SHARE: f32 = 0.3;
/// Nobody names a disease at greater length, and the bound keeps linking cheap.
const MAX_MENTION_TOKENS: usize = 20;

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

    pub fn evidence(&self, candidate: &Candidate) -> Evidence {
        let Candidate { tokens, choices, probability } = candidate;
        let document = self.document;
        let key = document.key(tokens.clone());
        let wording = self.by_wording[&key.exact()];
        let counts = self.linker.usage.counts(key);
        let (marked, unmarked) = counts.map_or((0, 0), |counts| (counts.marked, counts.unmarked));
        let choice = choices.first();
        let is_name = |other: &Candidate| {
            other.choices.first().is_some_and(|choice| choice.rule <= Rule::Variant)
        };
        let encloses = |outer: &Range<usize>, inner: &Range<usize>| {
            outer.start <= inner.start && inner.end <= outer.end
        };
        let longer = || self.rivals(tokens).filter(|other| encloses(&other.tokens, tokens));
        let shorter = || self.rivals(tokens).filter(|other| encloses(tokens, &other.tokens));
        let was_marked = |other: &Candidate| {
            self.linker
                .usage
                .counts(document.key(other.tokens.clone()))
                .is_some_and(|counts| counts.marked > 0)
        };
        let same_concept = |other: &Candidate| {
            other.choices.first().map(|choice| choice.concept)
                == choice.map(|choice| choice.concept)
        };
        let is_long_form = |other: &Range<usize>| {
            document.abbreviation_at(other.end + 1).is_some_and(|found| found.long == *other)
        };
        let coverage = |at: usize| self.coverage.get(at).copied().unwrap_or(0.0);
        let listed = document.matches_around(tokens.clone()).find(|found| found.tokens == *tokens);
        let (before, after) = (tokens.start.wrapping_sub(1), tokens.end);

        let mut evidence = Evidence::default();
        evidence.measures.extend([
            *probability,
            ((probability + 0.005) / (1.005 - probability)).ln() / 3.0,
            tokens.clone().map(coverage).fold(1.0, f32::min),
            tokens.clone().map(coverage).fold(0.0, f32::max),
            coverage(before),
            coverage(after),
            wording.sum / wording.count as f32,
            wording.top,
            choice.map_or(0.0, |choice| self.by_concept[&choice.concept].top),
            choices.iter().map(|choice| choice.probability).reduce(f32::min).unwrap_or(0.0),
            (marked as f32 - unmarked as f32) / (marked + unmarked + 1) as f32,
            longer().map(|other| other.probability).fold(0.0, f32::max),
            shorter().map(|other| other.probability).fold(0.0, f32::max),
        ]);
        evidence.counts([marked, unmarked, wording.count.min(12), tokens.len() as u32]);
        evidence.flags(
            [Rule::Exact, Rule::Variant, Rule::Expanded, Rule::Head]
                .map(|rule| choice.is_some_and(|choice| choice.rule == rule)),
        );
        evidence.flags(
            [Source::Synonym, Source::OntologySynonym, Source::Narrower]
                .map(|source| listed.is_some_and(|found| found.source <= source)),
        );
        evidence.flags([
            listed.is_some_and(|found| found.fit == Fit::Exact),
            listed.is_some_and(|found| found.fit == Fit::Coordinated),
            document
                .matches_around(tokens.clone())
                .any(|found| found.fit == Fit::Coordinated && found.tokens != *tokens),
            choices.len() > 1,
            choice.is_some_and(|choice| self.linker.usage.popularity(choice.concept) > 0),
            key.is_acronym(),
            document.abbreviation_at(tokens.start).is_some(),
            is_long_form(tokens),
            self.rivals(tokens).any(|other| is_long_form(&other.tokens)),
            document.other_terms[tokens.start].is_some_and(|(_, length)| length > tokens.len()),
            document.tokens[tokens.clone()].iter().any(|token| token.is_conjunction()),
            longer().any(is_name),
            longer().any(|other| is_name(other) && !same_concept(other)),
            longer().any(was_marked),
            longer().any(|other| other.choices.len() > 1),
            shorter().any(is_name),
            shorter().any(|other| is_name(other) && same_concept(other)),
            shorter().any(was_marked),
        ]);
        let word = |at: usize| {
            document
                .tokens
                .get(at)
                .map_or(0, |token| token.word.map_or_else(|| hash(&token.folded), |word| word.stem))
        };
        evidence.facts.extend([
            const { Feature::new("before") }.with(word(before)),
            const { Feature::new("first") }
                .with(word(tokens.start))
                .with((tokens.len() > 1).into()),
            const { Feature::new("last") }.with(word(after - 1)).with((tokens.len() > 1).into()),
            const { Feature::new("after") }.with(word(after)),
        ]);
        evidence
    }

    /// The probability that a candidate is a mention.
    fn judge(&self, candidate: &Candidate, scorer: &Scorer) -> f32 {
        // "Tumor necrosis factor" and "hepatitis B vaccine" are substances.
        let in_substance = |at: usize| matches!(self.document.other_terms[at], Some((b'D', length)) if length > candidate.tokens.len());
        if candidate.choices.iter().any(Choice::is_users) {
            1.0
        } else if candidate.tokens.clone().all(in_substance) {
            0.0
        } else {
            scorer.probability(&self.evidence(candidate))
        }
    }

    /// The mentions, in reading order.
    pub fn select(mut self, scorer: &Scorer) -> Vec<Candidate<'a>> {
        let judged: Vec<f32> =
            self.candidates.iter().map(|candidate| self.judge(candidate, scorer)).collect();
        self.candidates
            .iter_mut()
            .zip(judged)
            .for_each(|(candidate, judged)| candidate.probability = judged);
        // Doubt about where a mention starts is no doubt that there is one.
        let is_accepted = |candidate: &&Candidate| {
            let shared: f32 = self.rivals(&candidate.tokens).map(|rival| rival.probability).sum();
            candidate.probability >= MIN_SHARE && candidate.probability + shared >= ACCEPT_FROM
        };
        let mut accepted: Vec<_> = self.candidates.iter().filter(is_accepted).collect();
        // Of two spans that are equally sure, the longer comes first and so wins.
        accepted.sort_by_key(|candidate| std::cmp::Reverse(candidate.tokens.len()));
        let mentions = without_overlaps(accepted, |candidate| {
            (candidate.tokens.clone(), candidate.probability)
        });
        let mentions = mentions.into_iter().map(|mention| self.complete_name(mention)).collect();
        self.follow_definitions(mentions)
    }

    /// Widens a mention that ends a list ("lung and *prostate cancer*") or another concept's name
    /// ("male *breast cancer*"), unless the training annotations have had their say on that phrase.
    fn complete_name(&self, mention: &Candidate<'a>) -> Candidate<'a> {
        let document = self.document;
        let is_other_name = |found: &Match| {
            let tokens = &document.tokens[found.tokens.clone()];
            found.fit == Fit::Exact
                && found.source <= Source::OntologySynonym
                && mention.choices.iter().all(|choice| choice.concept != found.concept)
                && tokens.iter().all(|token| token.word.is_some() || token.text == "-")
        };
        let wider = document.matches_around(mention.tokens.clone()).filter(|found| {
            found.tokens.start < mention.tokens.start
                && found.tokens.end == mention.tokens.end
                && self.linker.usage.counts(document.key(found.tokens.clone())).is_none()
        });
        let mut completions = wider.filter_map(|found| {
            let longer = self.rivals(&mention.tokens).find(|other| other.tokens == found.tokens)?;
            let is_list = found.fit == Fit::Coordinated && longer.choices.len() > 1;
            (is_list || is_other_name(found)).then_some(longer)
        });
        Candidate {
            probability: mention.probability,
            ..completions.next().unwrap_or(mention).clone()
        }
    }

    /// Makes each defined abbreviation a mention exactly if its long form ends in one.
    fn follow_definitions(&mut self, mentions: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let document = self.document;
        let by_end: FxHashMap<usize, &Candidate> =
            mentions.iter().map(|mention| (mention.tokens.end, mention)).collect();
        let mut short_forms = Vec::new();
        for found in &document.abbreviations {
            let Some(long) = by_end.get(&found.long.end) else { continue };
            // "Duration of catatonia (DOC)" is about a disease, and is not one.
            let before =
                document.tokens.get(found.long.start..long.tokens.start).unwrap_or_default();
            if before
                .iter()
                .any(|token| token.word.is_none() && token.text.starts_with(char::is_alphabetic))
            {
                continue;
            }
            let spelled =
                composite::link(&mut self.linker, &document.spelled_out(found.long.clone()));
            let is_name = long.tokens.start != found.long.start
                && spelled.iter().any(|choice| choice.rule <= Rule::Variant);
            let choices = if is_name { spelled } else { long.choices.clone() };
            short_forms.push(Candidate {
                tokens: found.short.clone(),
                choices,
                probability: long.probability,
            });
        }
        let is_short_form = |tokens: &Range<usize>| {
            document
                .abbreviation_at(tokens.start)
                .is_some_and(|found| tokens.end <= found.short.end)
        };
        short_forms
            .extend(mentions.iter().filter(|mention| !is_short_form(&mention.tokens)).cloned());
        without_overlaps(short_forms, |mention| {
            (mention.tokens.clone(), mention.tokens.len() as f32)
        })
    }
}
