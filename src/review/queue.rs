//! The texts under review, and what a person does to them.
//!
//! An action is first planned as an [`Edit`] and then applied, so that a page can spread a large
//! one over several frames and store each edit as it goes.

use super::{Answer, Coded, Decision, Decisions, Edit, Group, How, Misfit, audit};
use crate::{
    catalog::Catalog,
    procedure::{Record, Status},
};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, sync::Arc};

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

    fn shift(&mut self, item: &Item, by: isize) {
        self.uncoded = self.uncoded.wrapping_add_signed(by * isize::from(item.record.is_none()));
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
    /// The engine's answer, once it has come. No decision changes it.
    pub record: Option<Record>,
    /// The decision that answers the text.
    pub decision: Option<Arc<Decision>>,
    /// Whether the audit faults one of its recorded codes.
    pub is_flagged: bool,
}

impl Item {
    /// The engine's status.
    pub fn status(&self) -> Option<Status> {
        self.record.as_ref().map(|record| record.status)
    }

    /// Whether a person has decided this very row, and not just accepted it in bulk.
    pub fn is_settled(&self) -> bool {
        self.decision.as_ref().is_some_and(|decision| decision.how != How::Bulk)
    }

    /// Whether a bulk action may take the row: it is coded, and neither reviewed nor flagged.
    pub fn is_open_to_bulk(&self) -> bool {
        self.decision.is_none() && self.record.is_some() && !self.is_flagged
    }

    /// What an export would say now; `None` until the text is coded or decided.
    pub fn answer(&self) -> Option<Answer> {
        let suggested = || self.record.as_ref().map(Answer::from);
        let Some(decided) = self.decision.as_deref().map(Answer::from) else { return suggested() };
        // Accepting many rows at once makes the engine no surer of any of them.
        let in_bulk = (!self.is_settled())
            .then(suggested)
            .flatten()
            .filter(|same| same.entries == decided.entries);
        Some(in_bulk.map_or(decided, |same| Answer { confirmed: true, ..same }))
    }

    /// The entries of [`Item::answer`].
    pub fn entries(&self) -> Vec<Coded> {
        self.answer().map(|answer| answer.entries).unwrap_or_default()
    }

    /// What there is to choose from, with the engine's score. A decision only adds to the end, so
    /// the keys that pick them stay put.
    pub fn candidates(&self) -> Vec<(Coded, Option<f32>)> {
        let mut all = Vec::new();
        if let Some(record) = &self.record {
            let score = Some(record.confidence);
            all.extend(record.entities.iter().map(|one| (Coded::new(&one.code, &one.name), score)));
            let others = record.alternatives.iter();
            all.extend(others.map(|one| (Coded::new(&one.code, &one.name), Some(one.score))));
        }
        for entry in self.decision.iter().flat_map(|decision| &decision.entries) {
            if !all.iter().any(|(listed, _)| listed.code == entry.code) {
                all.push((entry.clone(), None));
            }
        }
        all
    }

    /// Whether the text, or a code or name of its answer, holds the lower-case `query`.
    fn mentions(&self, query: &str) -> bool {
        let fits = |code: &str, name: &str| code.starts_with(query) || name.contains(query);
        let text = &self.group.text;
        text.contains(query)
            || query.bytes().any(|byte| byte.is_ascii_lowercase())
                && text.to_ascii_lowercase().contains(query)
            || match (&self.decision, &self.record) {
                (Some(decision), _) => {
                    decision.entries.iter().any(|one| fits(&one.code, &one.name))
                }
                (_, Some(record)) => record.entities.iter().any(|one| fits(&one.code, &one.name)),
                _ => false,
            }
    }

    /// Sorts those that need a person first, and the least sure first among them.
    fn rank(&self) -> u32 {
        let stage = match self.status() {
            _ if self.decision.is_some() => 4,
            Some(Status::Review) => 0,
            Some(Status::NoMatch) => 1,
            Some(Status::Confident) => 2,
            None => 3,
        };
        let confidence = self.record.as_ref().map_or(0.0, |record| record.confidence);
        stage << 24 | (confidence.clamp(0.0, 1.0) * 1e6) as u32
    }
}

/// A table's distinct texts, with every decision made so far, on this table or another.
#[derive(Debug)]
pub struct Queue {
    catalog: Arc<Catalog>,
    identity: String,
    decisions: Decisions,
    items: Vec<Item>,
    by_text: FxHashMap<String, usize>,
    counts: Counts,
}

impl Queue {
    /// A queue without texts.
    pub fn new(catalog: Arc<Catalog>, decisions: Decisions) -> Self {
        let (identity, by_text, counts) = (catalog.identity(), <_>::default(), <_>::default());
        Self { catalog, identity, decisions, items: Vec::new(), by_text, counts }
    }

    /// The catalog in use.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Every decision, whether or not its text is in the queue.
    pub fn decisions(&self) -> &Decisions {
        &self.decisions
    }

    /// The catalog's identity.
    pub fn identity(&self) -> &str {
        &self.identity
    }

    /// Gives up the decisions, for a queue on another catalog.
    pub fn into_decisions(self) -> Decisions {
        self.decisions
    }

    /// The decisions in use that a person made one by one, oldest first.
    pub fn taught(&self) -> Vec<&Arc<Decision>> {
        let single = self.decisions.iter().filter(|one| one.how != How::Bulk);
        let answers = |one: &&Arc<Decision>| {
            self.decisions.answer(&one.text, &self.catalog, &self.identity) == Some(one)
        };
        let mut taught: Vec<_> = single.filter(answers).collect();
        taught.sort_unstable_by_key(|one| one.at);
        taught
    }

    /// How many decisions from other catalogs do not fit this one, and have not been replaced.
    pub fn misfit_count(&self) -> usize {
        self.decisions.iter().filter(|one| self.is_misfit(one)).count()
    }

    /// Up to `limit` decisions whose text holds `query`: the misfits, then the newest.
    pub fn listing(&self, query: &str, limit: usize) -> Vec<(Arc<Decision>, Option<Misfit>)> {
        let found = self.decisions.iter().filter(|one| one.text.contains(query));
        let mut ranked: Vec<_> = found.map(|one| ((self.is_misfit(one), one.at), one)).collect();
        ranked.sort_unstable_by_key(|(rank, _)| Reverse(*rank));
        let listed = ranked.into_iter().take(limit);
        listed.map(|(_, one)| (one.clone(), one.fit(&self.catalog, &self.identity).err())).collect()
    }

    fn is_misfit(&self, decision: &Decision) -> bool {
        decision.catalog != self.identity
            && self.decisions.answer(&decision.text, &self.catalog, &self.identity).is_none()
    }

    /// The texts, in the table's order. Other methods name them by position here.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The position of a text.
    pub fn find(&self, text: &str) -> Option<usize> {
        self.by_text.get(text).copied()
    }

    /// How many texts each filter shows.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Adds texts. Those decided earlier are reviewed already.
    pub fn extend(&mut self, groups: impl IntoIterator<Item = Group>) {
        for group in groups {
            self.by_text.insert(group.text.clone(), self.items.len());
            let item = Item { group, record: None, decision: None, is_flagged: false };
            self.counts.shift(&item, 1);
            self.items.push(item);
            self.refresh(self.items.len() - 1, None);
        }
    }

    /// Removes the texts and keeps the decisions. They are returned because freeing many takes time.
    pub fn clear(&mut self) -> Vec<Item> {
        (self.by_text, self.counts) = Default::default();
        std::mem::take(&mut self.items)
    }

    /// Takes the engine's answer for one of the texts.
    ///
    /// English names are dropped: the catalog has them, and they would be half of the queue's size.
    pub fn set_record(&mut self, mut record: Record) {
        record.entities.iter_mut().for_each(|entity| entity.english = None);
        record.alternatives.iter_mut().for_each(|alternative| alternative.english = None);
        if let Some(at) = self.find(&record.text) {
            self.refresh(at, Some(record));
        }
    }

    /// The texts that pass `filter` and hold `query` in their words or codes, least sure first.
    ///
    /// The caller keeps this list while it works through it, so that no decision moves a row.
    pub fn order(&self, filter: Filter, query: &str) -> Vec<usize> {
        let query = query.trim().to_ascii_lowercase();
        let matches = |item: &Item| query.is_empty() || item.mentions(&query);
        let shown =
            self.items.iter().enumerate().filter(|(_, it)| filter.admits(it) && matches(it));
        let mut ranked: Vec<_> = shown.map(|(at, item)| (item.rank(), at)).collect();
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, at)| at).collect()
    }

    /// Plans a person's choice of `entries` for a text, at the time `now`. No entries means that
    /// it is no procedure.
    pub fn decide(&self, at: usize, entries: Vec<Coded>, now: u64) -> Edit {
        let item = &self.items[at];
        let agrees = item.record.as_ref().is_some_and(|record| {
            let is_chosen = |code: &str| entries.iter().any(|entry| entry.code == code);
            // A record that only echoes a correction is not the engine's own answer.
            let is_echo = record.confirmed
                && item.decision.as_ref().is_some_and(|earlier| earlier.how == How::Corrected);
            let same_count = record.entities.len() == entries.len();
            !is_echo && same_count && record.entities.iter().all(|one| is_chosen(&one.code))
        });
        self.plan(item, entries, if agrees { How::Accepted } else { How::Corrected }, now)
    }

    /// Plans adding `entry` to a text's entries, or removing it where it is one of them.
    pub fn toggle(&self, at: usize, entry: Coded, now: u64) -> Edit {
        let mut entries = self.items[at].entries();
        if entries.extract_if(.., |chosen| chosen.code == entry.code).count() == 0 {
            entries.push(entry);
        }
        self.decide(at, entries, now)
    }

    /// Plans forgetting the decision that answers a text.
    pub fn reopen(&self, at: usize) -> Option<Edit> {
        Some(Edit { before: Some(self.items[at].decision.clone()?), after: None })
    }

    /// Plans one row of a bulk acceptance, if it is [open to one](Item::is_open_to_bulk).
    pub fn accept_in_bulk(&self, at: usize, now: u64) -> Option<Edit> {
        let item = &self.items[at];
        item.is_open_to_bulk().then(|| self.plan(item, item.entries(), How::Bulk, now))
    }

    fn plan(&self, item: &Item, entries: Vec<Coded>, how: How, now: u64) -> Edit {
        let (text, catalog) = (item.group.text.clone(), self.identity.clone());
        let before = self.decisions.get(&text, &catalog).cloned();
        // Merging goes by time, so a slow clock must not date a change before what it replaces.
        let at = before.as_ref().map_or(now, |before| now.max(before.at + 1));
        Edit {
            before,
            after: Some(Arc::new(Decision {
                system: self.catalog.system().name.into(),
                text,
                row: None,
                entries,
                catalog,
                at,
                how,
                by: String::new(),
            })),
        }
    }

    /// Plans taking a decision from a file or another tab, unless the one held outweighs it.
    pub fn merge(&self, decision: &Arc<Decision>) -> Option<Edit> {
        let before = self.decisions.get(&decision.text, &decision.catalog).cloned();
        self.decisions.is_news(decision).then(|| Edit { before, after: Some(decision.clone()) })
    }

    /// Applies an edit, unless the decision has changed since it was planned.
    pub fn apply(&mut self, edit: &Edit) -> bool {
        let Decision { text, catalog, .. } = edit.subject();
        if self.decisions.get(text, catalog) != edit.before.as_ref() {
            return false;
        }
        match &edit.after {
            Some(decision) => self.decisions.insert(decision.clone()),
            None => self.decisions.remove(edit.subject()),
        }
        if let Some(at) = self.find(text) {
            self.refresh(at, None);
        }
        true
    }

    fn refresh(&mut self, at: usize, record: Option<Record>) {
        let item = &mut self.items[at];
        self.counts.shift(item, -1);
        item.record = record.or(item.record.take());
        item.decision =
            self.decisions.answer(&item.group.text, &self.catalog, &self.identity).cloned();
        item.is_flagged = !item.group.recorded.is_empty()
            && item.answer().is_some_and(|answer| {
                let recorded = item.group.recorded.iter();
                let mut checks =
                    recorded.flat_map(|cell| audit(&self.catalog, cell, &answer.entries));
                checks.any(|(_, finding)| finding.is_some())
            });
        self.counts.shift(item, 1);
    }
}

#[doc(hidden)]
impl Decision {
    pub fn confirmed(&self) -> crate::procedure::Confirmed {
        let codes = self.entries.iter().map(|entry| entry.code.clone()).collect();
        crate::procedure::Confirmed { text: self.text.clone(), codes }
    }
}

#[doc(hidden)]
impl Decisions {
    pub fn get(&self, text: &str, identity: &str) -> Option<&Arc<Decision>> {
        self.on(text).iter().find(|decision| decision.catalog == identity)
    }

    pub fn merge(&mut self, other: &Self) {
        self.extend(other.iter().cloned());
    }

    fn answer(&self, text: &str, catalog: &Catalog, identity: &str) -> Option<&Arc<Decision>> {
        let fitting = self.on(text).iter().filter(|one| one.fit(catalog, identity).is_ok());
        fitting.max_by_key(|one| (one.catalog == identity, one.weight()))
    }

    pub fn answers(&self, catalog: &Catalog) -> Vec<&Arc<Decision>> {
        let identity = catalog.identity();
        self.iter().filter(|one| self.answer(&one.text, catalog, &identity) == Some(one)).collect()
    }

    pub fn misfits(&self, catalog: &Catalog) -> Vec<(&Arc<Decision>, Misfit)> {
        let identity = catalog.identity();
        self.iter().filter_map(|one| Some((one, one.fit(catalog, &identity).err()?))).collect()
    }
}
