//! One row of the queue, and the filters that sort rows.

use super::{
    decision::{Coded, Decision},
    export::Answer,
    import::Group,
    suggested::Suggested,
    wording::Key,
};
use crate::coder::{Reason, Record, Status};
use std::sync::Arc;

/// Which texts to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// Every text.
    #[default]
    All,
    /// Unreviewed texts with this status.
    Open(Status),
    /// Texts whose recorded codes the audit faults.
    Flagged,
    /// Texts that a person has decided.
    Reviewed,
}

impl Filter {
    /// Every filter, in the order that a coder works through them.
    pub const EACH: [Self; 6] = [
        Self::All,
        Self::Open(Status::Review),
        Self::Open(Status::NoMatch),
        Self::Open(Status::Confident),
        Self::Flagged,
        Self::Reviewed,
    ];

    /// Whether the filter shows `item`.
    pub fn admits(self, item: &Item) -> bool {
        match self {
            Self::All => true,
            Self::Open(status) => item.decision.is_none() && item.status() == Some(status),
            Self::Flagged => item.is_flagged,
            Self::Reviewed => item.decision.is_some(),
        }
    }
}

/// How many texts each filter shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    shown: [usize; Filter::EACH.len()],
    uncoded: usize,
    outdated: usize,
}

impl Counts {
    /// The count of one filter.
    pub fn of(&self, filter: Filter) -> usize {
        Filter::EACH.iter().position(|each| *each == filter).map_or(0, |at| self.shown[at])
    }

    /// How many texts still wait for the engine.
    pub fn uncoded(&self) -> usize {
        self.uncoded
    }

    /// How many texts have a record that a correction may have changed since.
    pub fn outdated(&self) -> usize {
        self.outdated
    }

    /// Whether each filter shows as many texts as in `other`.
    pub fn sorts_like(&self, other: &Self) -> bool {
        self.shown == other.shown
    }

    pub(super) fn shift(&mut self, item: &Item, by: isize) {
        self.uncoded = self.uncoded.wrapping_add_signed(by * isize::from(item.suggested.is_none()));
        self.outdated = self.outdated.wrapping_add_signed(by * isize::from(item.is_outdated));
        for (count, filter) in self.shown.iter_mut().zip(Filter::EACH) {
            *count = count.wrapping_add_signed(by * isize::from(filter.admits(item)));
        }
    }
}

/// One distinct text.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// The text and its cells.
    pub group: Group,
    /// What the engine suggests, once it has come. No decision on this text changes it.
    pub suggested: Option<Suggested>,
    /// The decision that answers the text.
    pub decision: Option<Arc<Decision>>,
    /// Whether the audit faults one of its recorded codes.
    pub is_flagged: bool,
    /// Whether a correction to a similar text has come or gone since the record was made.
    pub is_outdated: bool,
    pub(super) key: Key,
}

impl Item {
    /// The engine's record, without English names.
    pub fn record(&self) -> Option<Record> {
        Some(self.suggested.as_ref()?.record(&self.group.text))
    }

    /// The engine's status.
    pub fn status(&self) -> Option<Status> {
        self.suggested.as_ref().map(Suggested::status)
    }

    /// What the audit holds the recorded codes against: the decision, or else the record.
    pub fn answer(&self) -> Answer {
        let nothing = || Answer::from(&Record::no_match("", Reason::Empty));
        let suggested = self.record().as_ref().map_or_else(nothing, Answer::from);
        let Some(decision) = &self.decision else { return suggested };
        let decided = Answer { entries: decision.entries.clone(), confirmed: true, ..suggested };
        match decision.is_single() {
            true => Answer { status: Status::Confident, confidence: 1.0, ..decided },
            false => decided,
        }
    }

    /// Whether a person has decided this very row, and not just accepted it in bulk.
    pub fn is_settled(&self) -> bool {
        self.decision.as_ref().is_some_and(|decision| decision.is_single())
    }

    /// Whether a bulk action may take the row: it is coded, and neither reviewed nor flagged.
    pub fn is_open_to_bulk(&self) -> bool {
        self.decision.is_none() && self.suggested.is_some() && !self.is_flagged
    }

    /// What there is to choose from, with the engine's score. A decision only adds to the end, so
    /// the keys that pick them stay put.
    pub fn candidates(&self) -> Vec<(Coded, Option<f32>)> {
        let mut all = Vec::new();
        if let Some(record) = self.record() {
            all.extend(record.entities.iter().map(|one| (one.into(), Some(record.confidence))));
            let others = record.alternatives.iter();
            all.extend(others.map(|one| (Coded::new(&one.code, &one.name), Some(one.score))));
        }
        for entry in self.decision.iter().flat_map(|decision| &decision.entries) {
            if !all.iter().any(|(listed, _)| listed == entry) {
                all.push((entry.clone(), None));
            }
        }
        all
    }

    /// Whether the text, or a code or name of its answer, holds the lower-case `query`.
    pub(super) fn mentions(&self, query: &str) -> bool {
        let has_letters = query.bytes().any(|byte| byte.is_ascii_lowercase());
        let holds = |text: &str| {
            text.contains(query) || has_letters && text.to_ascii_lowercase().contains(query)
        };
        let fits = |code: &str, name: &str| {
            code.get(..query.len()).is_some_and(|start| start.eq_ignore_ascii_case(query))
                || holds(name)
        };
        holds(&self.group.text)
            || match (&self.decision, &self.suggested) {
                (Some(decision), _) => {
                    decision.entries.iter().any(|one| fits(&one.code, &one.name))
                }
                (_, Some(own)) => own.entities().iter().any(|one| fits(&one.code, &one.name)),
                _ => false,
            }
    }

    /// Sorts those that need a person first, and the least sure first among them.
    pub(super) fn rank(&self) -> u32 {
        let stage = match self.status() {
            _ if self.decision.is_some() => 4,
            Some(Status::Review) => 0,
            Some(Status::NoMatch) => 1,
            Some(Status::Confident) => 2,
            None => 3,
        };
        let confidence = self.suggested.as_ref().map_or(0.0, Suggested::confidence);
        stage << 24 | (confidence.clamp(0.0, 1.0) * 1e6) as u32
    }
}
