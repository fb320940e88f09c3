//! Reads a Chinese discharge note or operation record, and codes its stay.
//!
//! ```
//! let tagger = guiyi::notes::Tagger::bundled()?;
//! let spans = tagger.find("今日在全麻下行阑尾切除术，术程顺利。");
//! assert_eq!(spans[0].0, guiyi::text::Span::new(7, 12));
//! # Ok::<(), guiyi::notes::Error>(())
//! ```

mod checks;
mod context;
mod dates;
mod diagnoses;
pub(crate) mod features;
mod flow;
mod headings;
mod narrative;
mod particulars;
mod procedures;
mod record;
mod repeats;
mod sections;
mod stay;
mod tagger;
mod timeline;

pub use record::{Diagnosis, Mention, Note, as_coded};
pub use stay::{Stay, StayEntity, combine};
pub use tagger::Tagger;

use rustc_hash::FxHashMap;

use crate::coder::{self, Engine, Options, Reason, Record, Status};
use crate::text::Span;
use {dates::Calendar, flow::Flow, sections::Sections, timeline::Timeline};

/// The most characters in a note. Real ones reach a few thousand.
pub const MAX_CHARS: usize = 100_000;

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

/// How a note is built, whatever it mentions.
struct Layout {
    flow: Flow,
    sections: Sections,
    calendar: Calendar,
    timeline: Timeline,
}

impl Layout {
    fn new(note: &str) -> Self {
        let flow = Flow::new(note);
        let sections = Sections::new(&flow.text);
        let calendar = Calendar::new(&flow, &sections);
        let timeline = Timeline::new(&flow, &sections, &calendar);
        Self { flow, sections, calendar, timeline }
    }
}

/// Codes each distinct phrase of a note once.
struct Phrases<F> {
    code: F,
    known: FxHashMap<String, Record>,
}

impl<F: Fn(&str) -> Result<Record, coder::Error>> Phrases<F> {
    fn new(code: F) -> Self {
        Self { code, known: FxHashMap::default() }
    }

    fn record(&mut self, phrase: &str) -> Result<Record, coder::Error> {
        if !self.known.contains_key(phrase) {
            self.known.insert(phrase.to_owned(), (self.code)(phrase)?);
        }
        Ok(self.known[phrase].clone())
    }
}

/// Gives a record the note's own words for its text, and returns what was coded if that differs.
fn quote(record: &mut Record, words: &[char]) -> Option<String> {
    let phrase = std::mem::replace(&mut record.text, String::from_iter(words));
    if phrase == record.text {
        return None;
    }
    record.denied.clear();
    record.entities.iter_mut().chain(&mut record.omitted).for_each(|entity| entity.spans.clear());
    Some(phrase)
}

fn send_to_review(record: &mut Record, reason: Reason) {
    if record.status != Status::NoMatch {
        (record.status, record.reason) = (Status::Review, Some(reason));
    }
}

impl Tagger {
    /// Finds and codes the procedures of a note. One that is negated, planned or past is never
    /// [`Status::Confident`], since it does not belong on this stay's record.
    ///
    /// [`NoteCoder`](crate::review::NoteCoder) gives the diagnoses too.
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
        self.annotate_by(engine, note, |text| engine.normalize_with(text, options))
    }

    /// The same, with `code` to give each mention's record.
    pub(crate) fn annotate_by(
        &self,
        engine: &Engine,
        note: &str,
        code: impl Fn(&str) -> Result<Record, coder::Error>,
    ) -> Result<Note, Error> {
        let length = note.chars().count();
        if length > MAX_CHARS {
            return Err(Error::TooLong(length));
        }
        let (layout, mut phrases) = (Layout::new(note), Phrases::new(code));
        let (mut mentions, mut bearings) = (Vec::new(), Vec::new());
        for place in procedures::find(&layout, self.find_in(&layout.flow)) {
            let mut record = phrases.record(&place.phrase)?;
            let doubt =
                (record.status == Status::Confident && !place.is_sure).then_some(Reason::Unsure);
            if let Some(reason) = place.marks.reason().or(doubt) {
                send_to_review(&mut record, reason);
            }
            let Span { start, end } = layout.flow.span(place.range);
            let context::Marks { negated, planned, past } = place.marks;
            mentions.push(Mention {
                start,
                end,
                record,
                phrase: None,
                negated,
                planned,
                past,
                part_of: None,
            });
            bearings.push(place.bearing);
        }
        repeats::link(&mut mentions, &bearings);
        let own = mentions.iter().filter(|mention| mention.is_of_stay());
        let procedures = combine(engine, own.map(|mention| &mention.record));
        let original = Vec::from_iter(note.chars());
        for Mention { start, end, record, phrase, .. } in &mut mentions {
            *phrase = quote(record, &original[*start..*end]);
        }
        let stay = Stay { procedures, ..Stay::default() };
        Ok(Note { text: note.into(), mentions, diagnoses: Vec::new(), stay })
    }
}

impl Note {
    /// Finds the note's diagnoses, with `code` to give each one's record.
    pub(crate) fn diagnose(
        &mut self,
        engine: &Engine,
        code: impl Fn(&str) -> Result<Record, coder::Error>,
    ) -> Result<(), Error> {
        let (layout, mut phrases) = (Layout::new(&self.text), Phrases::new(code));
        let mut all = Vec::<Diagnosis>::new();
        for range in diagnoses::find(&layout) {
            let record = phrases.record(&diagnoses::phrase(&layout.flow.written(range.clone())))?;
            let negated = record.reason == Some(Reason::Negated) && record.entities.is_empty();
            let doubtful = record.reason == Some(Reason::Doubtful);
            // The national rules code a suspected principal diagnosis as if it were certain.
            let counts = !doubtful
                || diagnoses::is_complaint(&layout.flow.text[range.clone()])
                || all.iter().all(|earlier| !earlier.of_stay);
            let Span { start, end } = layout.flow.span(range);
            let of_stay = !negated && counts;
            all.push(Diagnosis { start, end, record, phrase: None, negated, doubtful, of_stay });
        }
        let own = all.iter().filter(|diagnosis| diagnosis.of_stay);
        self.stay.diagnoses = combine(engine, own.map(|diagnosis| &diagnosis.record));
        let original = Vec::from_iter(self.text.chars());
        for Diagnosis { start, end, record, phrase, .. } in &mut all {
            *phrase = quote(record, &original[*start..*end]);
        }
        self.diagnoses = all;
        Ok(())
    }
}
