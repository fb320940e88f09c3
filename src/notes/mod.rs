//! Finds the procedures in a Chinese discharge note or operation record, and codes them.
//!
//! ```
//! let tagger = guiyi::notes::Tagger::bundled()?;
//! let spans = tagger.find("今日在全麻下行阑尾切除术，术程顺利。");
//! assert_eq!(spans[0].0, guiyi::text::Span::new(7, 12));
//! # Ok::<(), guiyi::notes::Error>(())
//! ```

mod context;
pub(crate) mod features;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::coder::{self, Engine, Options, Reason, Record, Status};
use crate::tagger::{Crf, without_overlaps};
use crate::text::Span;

/// The most characters in a note. Real ones reach a few thousand.
pub const MAX_CHARS: usize = 100_000;

/// A span at least this likely is a mention…
const ACCEPT_FROM: f32 = 0.3;
/// …but below this its edges are in doubt, and so is its code.
const SURE_FROM: f32 = 0.6;

/// Why a note or a tagger was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The note has more than [`MAX_CHARS`] characters.
    #[error("the note has {0} characters and the limit is {MAX_CHARS}; split it")]
    TooLong(usize),
    /// The weights are cut short, altered, or not a tagger's.
    #[error("the notes tagger's file is damaged")]
    DamagedModel,
    /// The engine failed on a mention.
    #[error(transparent)]
    Engine(#[from] coder::Error),
}

/// The procedures of one note.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Note {
    /// The note, unchanged.
    pub text: String,
    /// In reading order. They do not overlap.
    pub mentions: Vec<Mention>,
}

/// One place where a note names a procedure, or several joined ones.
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
    /// The note says that it was not done.
    pub negated: bool,
    /// The note says that it is advised or planned.
    pub planned: bool,
    /// The note places it before this stay.
    pub past: bool,
}

/// The trained tagger.
#[derive(Clone, Debug)]
pub struct Tagger {
    pub(crate) crf: Crf,
}

impl Tagger {
    /// Loads the contents of `models/notes.crf`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Crf::from_bytes(bytes).map(|crf| Self { crf }).ok_or(Error::DamagedModel)
    }

    /// The weights that ship with the crate. A program that never calls this does not carry them.
    pub fn bundled() -> Result<Self, Error> {
        Self::from_bytes(include_bytes!("../../models/notes.crf"))
    }

    /// The spans that name procedures, in order, each with its probability.
    pub fn find(&self, note: &str) -> Vec<(Span, f32)> {
        self.find_in(&features::plain(note))
    }

    fn find_in(&self, characters: &[char]) -> Vec<(Span, f32)> {
        let mut found = Vec::new();
        for range in features::sentences(characters) {
            let sentence = &characters[range.clone()];
            let mut spans = self.crf.lattice(&features::describe(sentence)).spans(ACCEPT_FROM);
            spans.retain(|(span, _)| {
                let count =
                    |bracket| sentence[span.clone()].iter().filter(|&&c| c == bracket).count();
                count('(') == count(')')
            });
            let spans = without_overlaps(spans, Clone::clone).into_iter();
            found.extend(spans.map(|(span, probability)| {
                (Span::new(range.start + span.start, range.start + span.end), probability)
            }));
        }
        found
    }

    /// Finds and codes the procedures of a note. One that is negated, planned or past is never
    /// [`Status::Confident`], since it does not belong on this stay's record.
    pub fn annotate(&self, engine: &Engine, note: &str) -> Result<Note, Error> {
        self.annotate_with(engine, note, &Options::default())
    }

    /// The same, with the chosen stages.
    pub fn annotate_with(
        &self,
        engine: &Engine,
        note: &str,
        options: &Options,
    ) -> Result<Note, Error> {
        self.annotate_by(note, |text| engine.normalize_with(text, options))
    }

    /// The same, with `code` to give each mention's record.
    pub fn annotate_by(
        &self,
        note: &str,
        code: impl Fn(&str) -> Result<Record, coder::Error>,
    ) -> Result<Note, Error> {
        let length = note.chars().count();
        if length > MAX_CHARS {
            return Err(Error::TooLong(length));
        }
        let (original, plain): (Vec<char>, _) = (note.chars().collect(), features::plain(note));
        let found = self.find_in(&plain);
        let spans: Vec<Span> = found.iter().map(|&(span, _)| span).collect();
        let mut coded: FxHashMap<&[char], Record> = FxHashMap::default();
        let mut mentions = Vec::new();
        for ((Span { start, end }, probability), marks) in
            found.into_iter().zip(context::marks(&plain, &spans))
        {
            let name = &original[start..end];
            if !coded.contains_key(name) {
                coded.insert(name, code(&String::from_iter(name))?);
            }
            let mut record = coded[name].clone();
            let doubt = (record.status == Status::Confident && probability < SURE_FROM)
                .then_some(Reason::Unsure);
            if let Some(reason) =
                marks.reason().or(doubt).filter(|_| record.status != Status::NoMatch)
            {
                (record.status, record.reason) = (Status::Review, Some(reason));
            }
            let context::Marks { negated, planned, past } = marks;
            mentions.push(Mention { start, end, record, negated, planned, past });
        }
        Ok(Note { text: note.into(), mentions })
    }
}
