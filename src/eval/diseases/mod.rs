//! Scores of the disease pipeline and of the notes tagger.

pub(crate) mod corpora;
mod counts;
mod lookup;
mod paper;

use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use crate::disease::{Recognizer, pubtator::Article};
use crate::notes::Tagger;
use crate::train::taggers::diseases::train;
use corpora::Cdr;
pub use counts::Counts;
pub use paper::paper_tables;

/// How the disease pipeline did on labelled articles, from their bare text.
#[derive(Debug, Default, Serialize)]
pub struct DiseaseScores {
    /// Spans with exactly the right offsets.
    pub mentions: Counts,
    /// Each article's set of ids.
    pub concepts: Counts,
    /// The mean time for one article, on one thread.
    pub milliseconds_each: f64,
}

fn score(recognizer: &Recognizer, articles: &[Article]) -> Result<DiseaseScores> {
    let started = Instant::now();
    let reports = articles
        .iter()
        .map(|article| recognizer.annotate(&article.text()))
        .collect::<Result<Vec<_>, _>>()?;
    let milliseconds_each = started.elapsed().as_secs_f64() * 1e3 / articles.len().max(1) as f64;
    let mut scores = DiseaseScores { milliseconds_each, ..DiseaseScores::default() };
    for (report, article) in reports.iter().zip(articles) {
        let (found, gold) = (&report.mentions, &article.annotations);
        scores
            .mentions
            .add(found.iter().map(|m| (m.start, m.end)), gold.iter().map(|m| (m.start, m.end)));
        scores.concepts.add(found.iter().flat_map(|m| &m.ids), gold.iter().flat_map(|m| &m.ids));
    }
    Ok(scores)
}

/// Scores the built-in model on a PubTator file.
pub fn score_file(path: &Path) -> Result<DiseaseScores> {
    score(&Recognizer::bundled()?, &corpora::articles(path)?)
}

/// Scores the built-in model on BC5CDR's test half.
pub fn score_test_half(data: &Path) -> Result<DiseaseScores> {
    score(&Recognizer::bundled()?, &corpora::cdr(data, Cdr::TestHalf)?)
}

/// Trains on BC5CDR's training set alone and scores on its development set: the figure to tune by.
pub fn score_development(data: &Path) -> Result<DiseaseScores> {
    let mut recognizer = Recognizer::bundled()?;
    let vocabulary = &recognizer.vocabulary;
    recognizer.model =
        train(&corpora::cdr(data, Cdr::Training)?, vocabulary).into_model(vocabulary);
    score(&recognizer, &corpora::cdr(data, Cdr::Development)?)
}

/// Scores the built-in notes tagger's exact spans on CCKS 2019's `dev.json`.
pub fn score_notes(data: &Path) -> Result<Counts> {
    let tagger = Tagger::bundled()?;
    let mut counts = Counts::default();
    for note in corpora::ccks(data, "dev.json")? {
        let found = tagger.find(&note.text).into_iter().map(|(span, _)| (span.start, span.end));
        counts.add(found, note.spans.iter().map(|span| (span.start, span.end)));
    }
    Ok(counts)
}
