//! Scores of the disease pipeline and of the notes tagger.

mod abstracts;
pub(crate) mod corpora;
mod counts;
pub(crate) mod labelled;
mod lookup;
mod negex;
mod paper;

use std::path::Path;

use anyhow::Result;

use crate::disease::Recognizer;
use crate::notes::Tagger;
pub use abstracts::DiseaseScores;
pub use counts::Counts;
pub use negex::{MarkScores, score_marks};
pub(crate) use paper::paper_tables;

/// Scores the built-in model on a PubTator file.
pub fn score_file(path: &Path) -> Result<DiseaseScores> {
    DiseaseScores::of(&Recognizer::bundled()?, &corpora::articles(path)?)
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
