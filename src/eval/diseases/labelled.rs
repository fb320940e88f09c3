//! Labelled articles, in the form that a tagger learns from and is scored on.

use std::ops::Range;

use crate::disease::document::Document;
use crate::disease::features::{Describer, FeatureSet};
use crate::disease::pubtator::{Annotation, Article};
use crate::disease::vocabulary::Vocabulary;
use crate::tagger::{Example, Schedule, without_overlaps};

/// How the CRF is trained. The pruning threshold is the paper's.
pub(crate) const SCHEDULE: Schedule =
    Schedule { epochs: 20, rate: 0.15, dropout: 0.55, prune_below: 0.05, max_features: 110_000 };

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
}
