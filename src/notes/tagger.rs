//! Finds the names of procedures, with a CRF.

use std::ops::Range;

use super::{Error, features, flow::Flow};
use crate::tagger::{Crf, without_overlaps};
use crate::text::Span;

/// A span at least this likely is a mention.
const ACCEPT_FROM: f32 = 0.3;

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
        let flow = Flow::new(note);
        let found = self.find_in(&flow).into_iter();
        found.map(|(range, probability)| (flow.span(range), probability)).collect()
    }

    pub(super) fn find_in(&self, flow: &Flow) -> Vec<(Range<usize>, f32)> {
        let characters = features::plain(&flow.written(0..flow.text.len()));
        let mut found = Vec::new();
        for range in features::sentences(&characters) {
            let sentence = &characters[range.clone()];
            let mut spans = self.crf.lattice(&features::describe(sentence)).spans(ACCEPT_FROM);
            spans.retain(|(span, _)| {
                let count =
                    |bracket| sentence[span.clone()].iter().filter(|&&c| c == bracket).count();
                count('(') == count(')')
            });
            let spans = without_overlaps(spans, Clone::clone).into_iter();
            found.extend(spans.map(|(span, probability)| {
                (
                    flow.byte(range.start + span.start)..flow.byte(range.start + span.end),
                    probability,
                )
            }));
        }
        found
    }
}
