//! The engine's records as a queue holds them. Most of a record is what many others say too.

use super::decision::Coded;
use crate::{
    coder::{Alternative, Entity, Question, Record, Status},
    text::Span,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{mem::take, sync::Arc};

/// A [`Record`] without its text and its English names, which the queue and the catalog have.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggested {
    confidence: f32,
    /// Each with the position of its list among the [`span_lists`].
    spans: Box<[(usize, Span)]>,
    alternatives: Box<[(Arc<Coded>, f32)]>,
    /// All else.
    shared: Arc<Record>,
}

impl Suggested {
    /// How far to trust the answer.
    pub fn status(&self) -> Status {
        self.shared.status
    }

    /// The probability that the answer is right.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Whether a person's decision on a similar text spoke for the answer.
    pub fn is_learned(&self) -> bool {
        self.shared.learned
    }

    /// What the coding rules need to know.
    pub fn questions(&self) -> &[Question] {
        &self.shared.questions
    }

    /// The answer's entities, without their spans.
    pub(super) fn entities(&self) -> &[Entity] {
        &self.shared.entities
    }

    pub(super) fn entries(&self) -> Vec<Coded> {
        super::entries_of(&self.shared)
    }

    pub(super) fn record(&self, text: &str) -> Record {
        let mut record = Record::clone(&self.shared);
        (record.text, record.confidence) = (text.to_owned(), self.confidence);
        let mut lists: Vec<_> = span_lists(&mut record).collect();
        self.spans.iter().for_each(|&(list, span)| lists[list].push(span));
        record.alternatives.extend(self.alternatives.iter().map(|(entry, score)| {
            let Coded { code, name } = Coded::clone(entry);
            Alternative { code, name, english: None, score: *score }
        }));
        record
    }
}

/// The parts that records share, each held once.
#[derive(Debug, Default)]
pub(super) struct SharedParts {
    /// By the codes of their entities.
    records: FxHashMap<String, Vec<Arc<Record>>>,
    entries: FxHashSet<Arc<Coded>>,
}

impl SharedParts {
    pub fn compact(&mut self, mut record: Record) -> Suggested {
        let mut spans = Vec::new();
        for (list, own) in span_lists(&mut record).enumerate() {
            spans.extend(take(own).into_iter().map(|span| (list, span)));
        }
        let mut alternatives = Vec::with_capacity(record.alternatives.len());
        for Alternative { code, name, score, .. } in take(&mut record.alternatives) {
            alternatives.push((self.entry(Coded { code, name }), score));
        }
        record.entities.iter_mut().for_each(|entity| entity.english = None);
        record.text = String::new();
        Suggested {
            confidence: take(&mut record.confidence),
            spans: spans.as_slice().into(),
            alternatives: alternatives.into(),
            shared: self.record(&record),
        }
    }

    fn entry(&mut self, entry: Coded) -> Arc<Coded> {
        self.entries.get(&entry).cloned().unwrap_or_else(|| {
            let new = Arc::new(entry);
            self.entries.insert(new.clone());
            new
        })
    }

    fn record(&mut self, record: &Record) -> Arc<Record> {
        let codes = record.entities.iter().map(|entity| entity.code.as_str()).collect();
        let alike = self.records.entry(codes).or_default();
        let known = alike.iter().find(|known| ***known == *record).cloned();
        // A clone has no spare room in its lists.
        known.unwrap_or_else(|| alike.push_mut(Arc::new(record.clone())).clone())
    }
}

fn span_lists(record: &mut Record) -> impl Iterator<Item = &mut Vec<Span>> {
    let entities = record.entities.iter_mut().chain(&mut record.omitted);
    entities.map(|entity| &mut entity.spans).chain([&mut record.denied])
}
