//! What is found in a note.

use serde::{Deserialize, Serialize};

use super::Stay;
use crate::coder::Record;

/// The procedures and diagnoses of one note.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Note {
    /// The note, unchanged.
    pub text: String,
    /// Its procedures, in reading order. They do not overlap.
    pub mentions: Vec<Mention>,
    /// The diagnoses that it ends on, in reading order.
    pub diagnoses: Vec<Diagnosis>,
    /// The codes of this stay, each once.
    pub stay: Stay,
}

/// One place where a note names or tells a procedure, or several joined ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "NoteMention"))]
pub struct Mention {
    /// Where it starts in the note, in code points.
    pub start: usize,
    /// Where it ends, exclusive.
    pub end: usize,
    /// Its coding. The record's text is the mention's, and its spans count from the mention's start.
    #[serde(flatten)]
    pub record: Record,
    /// What was coded, where that is not the text itself: a name for what is only told, or the text
    /// with its counts. The record then has no spans.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// The note says that it was not done.
    pub negated: bool,
    /// The note says that it is advised or planned.
    pub planned: bool,
    /// The note places it before this stay.
    pub past: bool,
    /// The index of the mention whose operation this one only repeats or describes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part_of: Option<usize>,
}

impl Mention {
    /// Whether its codes go into the stay.
    pub fn is_of_stay(&self) -> bool {
        !(self.negated || self.planned || self.past) && self.part_of.is_none()
    }
}

/// One of the diagnoses that a note lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "NoteDiagnosis"))]
pub struct Diagnosis {
    /// Where it starts in the note, in code points.
    pub start: usize,
    /// Where it ends, exclusive.
    pub end: usize,
    /// Its coding, as for a mention.
    #[serde(flatten)]
    pub record: Record,
    /// What was coded, where that is not the text itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// The note rules it out.
    pub negated: bool,
    /// The note only suspects it.
    pub doubtful: bool,
    /// Whether its codes go into the stay. A doubtful one's do only if it is the first.
    pub of_stay: bool,
}

/// A record with the text that was coded, which is the one to revise, decide on or explain.
pub fn as_coded(record: &Record, phrase: Option<&String>) -> Record {
    Record { text: phrase.unwrap_or(&record.text).clone(), ..record.clone() }
}
