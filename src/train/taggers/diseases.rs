//! Trains the disease model on PubTator articles.
//!
//! The two scorers must learn how far to trust the CRF and the usage counts on *new* documents. So
//! their examples come from cross-validation: each article is seen through a CRF and counts that
//! were trained without it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{rename, scorer};
use crate::disease::Model;
use crate::disease::document::Document;
use crate::disease::features::{Describer, FeatureSet};
use crate::disease::link::Linker;
use crate::disease::pubtator::{Annotation, Article};
use crate::disease::scorer::{Evidence, Scorer, Scorers};
use crate::disease::spans::Pool;
use crate::disease::usage::{UNMARKED, Usage};
use crate::disease::vocabulary::Vocabulary;
use crate::disease::words::Key;
use crate::tagger::{Crf, Example, Schedule, without_overlaps};

const FOLDS: usize = 5;
/// Counts are kept for terms of at most this many words.
const MAX_TERM_WORDS: usize = 5;

/// The pruning threshold is the paper's.
pub(crate) const SCHEDULE: Schedule =
    Schedule { epochs: 12, rate: 0.2, dropout: 0.4, prune_below: 0.05, max_features: 120_000 };

/// A document with its true mentions.
pub(crate) struct Labelled<'a> {
    pub document: Document<'a>,
    /// Token ranges, in order and without overlaps.
    pub mentions: Vec<(Range<usize>, &'a Annotation)>,
}

impl<'a> Labelled<'a> {
    /// `text` is the article's.
    pub fn new(text: &'a str, article: &'a Article, vocabulary: &Vocabulary) -> Self {
        let document = Document::new(text, vocabulary);
        let bytes: Vec<usize> =
            text.char_indices().map(|(byte, _)| byte).chain([text.len()]).collect();
        let mentions = article.annotations.iter().filter_map(|annotation| {
            let start =
                document.tokens.partition_point(|token| token.bytes.end <= bytes[annotation.start]);
            let end = document.tokens.partition_point(|token| {
                Some(&token.bytes.start) < bytes.get(annotation.end).or(bytes.last())
            });
            (start < end).then_some((start..end, annotation))
        });
        let mentions = without_overlaps(mentions.collect(), |(tokens, _)| {
            (tokens.clone(), tokens.len() as f32)
        });
        Self { document, mentions }
    }

    pub fn sentences(&self, vocabulary: &Vocabulary, set: FeatureSet) -> Vec<Example> {
        let describer = Describer::new(&self.document, vocabulary, set);
        let example = |sentence: &Range<usize>| {
            let inside = self
                .mentions
                .iter()
                .filter(|(tokens, _)| sentence.start <= tokens.start && tokens.end <= sentence.end);
            let spans = inside
                .map(|(tokens, _)| tokens.start - sentence.start..tokens.end - sentence.start);
            Example { sequence: describer.sequence(sentence.clone()), spans: spans.collect() }
        };
        self.document.sentences.iter().map(example).collect()
    }

    /// Each phrase that the annotations link, with abbreviations spelled out, and its ids.
    fn senses(&self) -> BTreeSet<(String, &'a [String])> {
        let mut senses = BTreeSet::new();
        for (tokens, annotation) in &self.mentions {
            senses.insert((spell(&self.document, tokens.clone()), &annotation.ids[..]));
            if annotation.parts.len() == annotation.ids.len() {
                senses.extend(annotation.parts.iter().cloned().zip(annotation.ids.chunks(1)));
            }
        }
        senses
    }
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
    let mut counts: BTreeMap<(u64, String), u32> = BTreeMap::new();
    for labelled in corpus.clone() {
        let mut seen = BTreeSet::new();
        for (term, ids) in labelled.senses() {
            let words = vocabulary.english.normalizer.phrase(&term);
            if (1..=MAX_TERM_WORDS).contains(&words.len()) {
                let key = Key::of(&words).exact();
                spellings.entry(key).or_insert(term);
                seen.insert((key, ids.join("|")));
            }
        }
        seen.into_iter().for_each(|sense| *counts.entry(sense).or_default() += 1);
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
                spellings.entry(key.exact()).or_insert_with(|| vocabulary.terms.text(term).into());
            }
            if spellings.contains_key(&key.exact()) && seen.insert(key.exact()) {
                *counts.entry((key.exact(), UNMARKED.into())).or_default() += 1;
            }
        }
    }
    let rows: BTreeSet<String> = counts
        .iter()
        .map(|((key, ids), count)| format!("{}\t{ids}\t{count}\n", spellings[key]))
        .collect();
    rows.into_iter().collect()
}

fn link_examples(
    labelled: &Labelled,
    vocabulary: &Vocabulary,
    usage: &Usage,
) -> Vec<(Evidence, bool)> {
    let untrained = Scorer::default();
    let linker = Linker::new(vocabulary, usage, &untrained, &labelled.document);
    let mut examples = Vec::new();
    for (term, ids) in labelled.senses().into_iter().filter(|(_, ids)| ids.len() <= 1) {
        let phrase = Document::new(&term, vocabulary);
        let candidates = linker.candidates(&phrase.tokens.iter().collect::<Vec<_>>());
        examples.extend(candidates.into_iter().map(|(choice, evidence)| {
            (evidence, ids.iter().any(|id| **id == *vocabulary.concept(choice.concept).id))
        }));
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

pub(crate) fn train(articles: &[Article], vocabulary: &Vocabulary) -> Trained {
    let texts: Vec<String> = articles.iter().map(Article::text).collect();
    let corpus: Vec<Labelled> = texts
        .iter()
        .zip(articles)
        .map(|(text, article)| Labelled::new(text, article, vocabulary))
        .collect();
    let rewritten = rename::with_other_diseases(&corpus, vocabulary);
    let rewritten: Vec<Labelled> = rewritten
        .iter()
        .map(|article| Labelled::new(&article.title, article, vocabulary))
        .collect();
    // An article and its rewriting share a fold.
    let with_rewriting = |index: usize| [&corpus[index]].into_iter().chain(rewritten.get(index));
    let sentences: Vec<Vec<Example>> = (0..corpus.len())
        .map(|index| {
            with_rewriting(index)
                .flat_map(|labelled| labelled.sentences(vocabulary, FeatureSet::Full))
                .collect()
        })
        .collect();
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
        for Labelled { document, mentions } in
            (fold..corpus.len()).step_by(FOLDS).flat_map(with_rewriting)
        {
            let pool = Pool::new(document, &crf, Linker::new(vocabulary, usage, &links, document));
            examples.extend(pool.candidates.iter().map(|candidate| {
                (
                    pool.evidence(candidate),
                    mentions.iter().any(|(tokens, _)| *tokens == candidate.tokens),
                )
            }));
        }
    }
    Trained {
        crf: Crf::train(sentences.iter().flatten(), SCHEDULE),
        scorers: Scorers { links, spans: scorer::fit(&examples) },
        usage_table: usage_table(corpus.iter(), vocabulary),
    }
}
