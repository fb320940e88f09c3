//! Scores the marks of mentions on the ConText test kit: sentences of clinical reports, each with
//! one phrase that is labelled as negated or not, and as historical or not.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Counts, corpora};
use crate::disease::{Recognizer, decode};

/// The marks of one part of the kit.
#[derive(Debug, Default)]
pub struct MarkScores {
    /// How many rows the part has.
    pub rows: usize,
    /// In how many a mention overlaps the phrase. Only these are scored, since many phrases are
    /// findings that name no disease.
    pub found: usize,
    /// `negated`, against the label "Negated".
    pub negation: Counts,
    /// `historical`, against the label "Historical".
    pub history: Counts,
}

impl fmt::Display for MarkScores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rows, found, negation, history } = self;
        writeln!(out, "{found} of {rows} phrases found\nnegation  {negation}\nhistory   {history}")
    }
}

/// The kit writes the phrase in capitals. This gives the sentence without that hint, and the
/// phrase's place in code points.
fn restored(phrase: &str, sentence: &str) -> Option<(String, Range<usize>)> {
    let start = (sentence.find(&phrase.to_ascii_uppercase()))
        .or_else(|| sentence.to_ascii_lowercase().find(&phrase.to_ascii_lowercase()))?;
    let (before, after) = (&sentence[..start], &sentence[start + phrase.len()..]);
    let start = before.chars().count();
    Some(([before, phrase, after].concat(), start..start + phrase.chars().count()))
}

/// Scores the part that the cues were tuned on, and then the part that is only reported. The second
/// bit of a sentence's CRC-32 tells which it is in.
pub fn score_marks(data: &Path) -> Result<[MarkScores; 2]> {
    let recognizer = Recognizer::bundled()?;
    let kit = corpora::read(&data.join("negex/half.txt"), |bytes| Ok(decode(bytes)?.into_owned()))?;
    let mut parts: [MarkScores; 2] = Default::default();
    for (number, row) in (1..).zip(kit.lines()) {
        let cells: Option<[&str; 7]> = row.split('\t').collect::<Vec<_>>().try_into().ok();
        let [_, _, phrase, sentence, negation, time, _] =
            cells.with_context(|| format!("row {number} of the kit does not have seven cells"))?;
        let part = crc32fast::hash(sentence.to_lowercase().as_bytes()) >> 1 & 1;
        let scores = &mut parts[part as usize];
        scores.rows += 1;
        let Some((text, span)) = restored(phrase.trim(), sentence) else { continue };
        let mut mentions = recognizer.annotate(&text)?.mentions.into_iter();
        if let Some(found) = mentions.find(|found| found.start < span.end && span.start < found.end)
        {
            scores.found += 1;
            scores.negation.add(found.negated.then_some(()), (negation == "Negated").then_some(()));
            scores
                .history
                .add(found.historical.then_some(()), (time == "Historical").then_some(()));
        }
    }
    Ok(parts)
}
