//! The texts under review, and what a person does to them.
//!
//! An action is first planned as an [`Edit`] and then applied, so that a page can spread a large
//! one over several frames and store each edit as it goes.

use super::{
    audit::audit,
    decision::{Coded, Decision, How, accepted_in_bulk, are_alike},
    decisions::Decisions,
    history::Edit,
    import::Group,
    item::{Counts, Filter, Item},
    ledger::Ledger,
    suggested::{SharedParts, Suggested},
    wording::{Key, Wordings},
};
use crate::{
    catalog::Catalog,
    coder::{Entity, Reason, Record, Status},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{mem, ops::Range, sync::Arc};

/// Who makes a decision, and when.
#[derive(Clone, Debug, Default)]
pub struct Stamp {
    /// Their name, which may be empty.
    pub by: String,
    /// Milliseconds since 1970.
    pub at: u64,
}

/// Two people's single decisions on one text, which disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The one in use.
    pub held: Arc<Decision>,
    /// The one from the file that is being merged.
    pub offered: Arc<Decision>,
}

/// A table's distinct texts, with every decision made so far, on this table or another.
#[derive(Debug)]
pub struct Queue {
    ledger: Ledger,
    items: Vec<Item>,
    by_key: FxHashMap<Key, Vec<usize>>,
    shared: SharedParts,
    counts: Counts,
    changed_lessons: FxHashSet<Key>,
}

impl Queue {
    /// A queue without texts.
    pub fn new(catalog: Arc<Catalog>, decisions: Decisions) -> Self {
        let (items, by_key, shared, counts, changed_lessons) = Default::default();
        let ledger = Ledger::new(catalog, decisions);
        Self { ledger, items, by_key, shared, counts, changed_lessons }
    }

    /// The catalog in use.
    pub fn catalog(&self) -> &Arc<Catalog> {
        self.ledger.catalog()
    }

    /// Every decision, whether or not its text is in the queue.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Gives up the decisions, for a queue on another catalog.
    pub fn into_decisions(self) -> Decisions {
        self.ledger.into_decisions()
    }

    /// The texts, in the table's order. Other methods name them by position here.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The position of a text.
    pub fn find(&self, text: &str) -> Option<usize> {
        let mut spellings = self.by_key.get(&self.ledger.key(text))?.iter().copied();
        spellings.find(|at| self.items[*at].group.text == text)
    }

    /// How many texts each filter shows.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Makes room for so many more texts. Growing bit by bit would leave each smaller list behind.
    pub fn reserve(&mut self, texts: usize) {
        self.items.reserve_exact(texts);
        self.by_key.reserve(texts);
    }

    /// Adds texts. Those decided earlier are reviewed already.
    pub fn extend(&mut self, groups: impl IntoIterator<Item = Group>) {
        for mut group in groups {
            group.places.shrink_to_fit();
            let (at, key) = (self.items.len(), self.ledger.key(&group.text));
            self.by_key.entry(key.clone()).or_insert_with(|| Vec::with_capacity(1)).push(at);
            let (suggested, decision, is_flagged, is_outdated) = Default::default();
            let item = Item { group, suggested, decision, is_flagged, is_outdated, key };
            self.counts.shift(&item, 1);
            self.items.push(item);
            self.refresh(at, |_| ());
        }
    }

    /// Removes the texts and keeps the decisions. They are returned because freeing many takes time.
    pub fn clear(&mut self) -> Vec<Item> {
        (self.by_key, self.shared, self.counts) = Default::default();
        mem::take(&mut self.items)
    }

    /// Takes what [`Workspace::suggest`](super::Workspace::suggest) gives for one of the texts.
    pub fn set_record(&mut self, record: Record) {
        if let Some(at) = self.find(&record.text) {
            let suggested = Some(self.shared.compact(record));
            self.refresh(at, |item| (item.suggested, item.is_outdated) = (suggested, false));
        }
    }

    /// What an export would say of a text now; `None` until it is coded or decided.
    pub fn answer(&self, at: usize) -> Option<Record> {
        let item @ Item { group, decision, .. } = &self.items[at];
        let Some(decision) = decision else { return item.record() };
        let entries = self.ledger.fit(decision).ok()?.into_iter();
        let entities: Vec<_> = entries.map(|id| Entity::new(self.catalog(), id)).collect();
        let mut decided = Record::no_match(&group.text, Reason::NotProcedure);
        decided.confirmed = true;
        if !entities.is_empty() {
            let status = Status::Confident;
            decided = Record { status, confidence: 1.0, entities, reason: None, ..decided };
        }
        match decision.is_single() {
            true => Some(decided),
            false => Some(accepted_in_bulk(decided, &item.record()?)),
        }
    }

    /// The entries of a text's decision, or else of its record.
    pub fn entries(&self, at: usize) -> Vec<Coded> {
        match &self.items[at] {
            Item { decision: Some(decision), .. } => decision.entries.clone(),
            Item { suggested, .. } => {
                suggested.as_ref().map(Suggested::entries).unwrap_or_default()
            }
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

    /// Plans a person's choice of `entries` for a text. No entries means that it gets no code.
    pub fn decide(&self, at: usize, entries: Vec<Coded>, stamp: Stamp) -> Edit {
        let suggested = self.items[at].suggested.as_ref().map(Suggested::entries);
        let agrees = suggested.is_some_and(|suggested| are_alike(&suggested, &entries));
        self.plan(at, entries, if agrees { How::Accepted } else { How::Corrected }, stamp)
    }

    /// Plans adding `entry` to a text's entries, or removing it where it is one of them.
    pub fn toggle(&self, at: usize, entry: Coded, stamp: Stamp) -> Edit {
        let mut entries = self.entries(at);
        if entries.extract_if(.., |chosen| *chosen == entry).count() == 0 {
            entries.retain(|chosen| chosen.code != entry.code);
            entries.push(entry);
        }
        self.decide(at, entries, stamp)
    }

    /// Plans answering one of the questions in a text's record with one of its choices.
    pub fn reply(&self, at: usize, question: usize, choice: usize, stamp: Stamp) -> Option<Edit> {
        let choices = &self.items[at].suggested.as_ref()?.questions().get(question)?.choices;
        let mut entries = self.entries(at);
        entries.retain(|entry| !choices.iter().any(|choice| choice.code == entry.code));
        entries.push(choices.get(choice)?.into());
        // The answer is a fact about these rows that the text leaves out, and no lesson for others.
        let was_corrected = self.items[at].decision.as_ref().is_some_and(|one| one.is_lesson());
        let how = if was_corrected { How::Corrected } else { How::Accepted };
        Some(self.plan(at, entries, how, stamp))
    }

    /// Plans forgetting the decision that answers a text.
    pub fn reopen(&self, at: usize) -> Option<Edit> {
        Some(Edit { before: Some(self.items[at].decision.clone()?), after: None })
    }

    /// Plans one row of a bulk acceptance, if it is [open to one](Item::is_open_to_bulk).
    pub fn accept_in_bulk(&self, at: usize, stamp: Stamp) -> Option<Edit> {
        self.items[at].is_open_to_bulk().then(|| self.plan(at, self.entries(at), How::Bulk, stamp))
    }

    fn plan(&self, at: usize, entries: Vec<Coded>, how: How, stamp: Stamp) -> Edit {
        self.replace_with(Decision {
            system: self.catalog().system().name.to_owned(),
            text: self.items[at].group.text.clone(),
            row: None,
            entries,
            catalog: self.ledger.identity().to_owned(),
            at: stamp.at,
            how,
            by: stamp.by,
        })
    }

    fn replace_with(&self, decision: Decision) -> Edit {
        let before = self.ledger.decisions().held_on(&decision).cloned();
        // Merging goes by time, so a slow clock must not date a change before what it replaces.
        let at = decision.at.max(before.as_ref().map_or(0, |before| before.at.saturating_add(1)));
        Edit { before, after: Some(Arc::new(Decision { at, ..decision })) }
    }

    /// What a decision from a file contradicts. A person then picks, and neither is merged.
    pub fn conflict(&self, offered: &Arc<Decision>) -> Option<Conflict> {
        // A colleague may have another spelling of the text, or a catalog that differs elsewhere.
        let in_use = || {
            let held = self.ledger.answer(&offered.text, offered.row.as_deref());
            let held = held.filter(|held| held.row == offered.row)?;
            let are_rivals = self.ledger.is_of_system(offered) && self.ledger.fit(offered).is_ok();
            let are_single = held.is_single() && offered.is_single();
            let is_known = self.ledger.decisions().held_on(offered) == Some(offered);
            (are_rivals && are_single && !is_known && !held.agrees_with(offered)).then_some(held)
        };
        let held = in_use().or_else(|| self.ledger.decisions().contradicted_by(offered))?;
        Some(Conflict { held: held.clone(), offered: offered.clone() })
    }

    /// Plans settling a conflict for the offered decision.
    pub fn concede(&self, Conflict { held, offered }: &Conflict) -> Edit {
        self.replace_with(Decision { catalog: held.catalog.clone(), ..Decision::clone(offered) })
    }

    /// Applies an edit, unless the decision has changed since it was planned.
    pub fn apply(&mut self, edit: &Edit) -> bool {
        let text = &edit.subject().text;
        let lesson =
            |ledger: &Ledger| ledger.own(text, None).filter(|one| one.is_lesson()).cloned();
        let earlier_lesson = lesson(&self.ledger);
        if !self.ledger.apply(edit) {
            return false;
        }
        let key = self.ledger.key(text);
        for at in self.by_key.get(&key).cloned().unwrap_or_default() {
            self.refresh(at, |_| ());
        }
        if lesson(&self.ledger) != earlier_lesson {
            self.changed_lessons.insert(key);
        }
        true
    }

    /// Counts every correction as changed, as when learning is switched on or off.
    pub fn change_all_lessons(&mut self) {
        let keys = self.ledger.lessons().into_iter().map(|lesson| self.ledger.key(&lesson.text));
        self.changed_lessons.extend(keys);
    }

    /// The wordings whose corrections have come or gone since this was last called.
    pub fn take_changed_lessons(&mut self) -> Wordings {
        Wordings::new(mem::take(&mut self.changed_lessons))
    }

    /// Marks the records in `range` that the `changed` corrections reach.
    pub fn outdate(&mut self, range: Range<usize>, changed: &Wordings) {
        for item in self.items.iter_mut().take(range.end).skip(range.start) {
            if item.suggested.is_some() && !changed.similar_to(&item.key).is_empty() {
                self.counts.shift(item, -1);
                item.is_outdated = true;
                self.counts.shift(item, 1);
            }
        }
    }

    fn refresh(&mut self, at: usize, change: impl FnOnce(&mut Item)) {
        let item = &mut self.items[at];
        self.counts.shift(item, -1);
        change(item);
        item.decision = self.ledger.answer(&item.group.text, None).cloned();
        let Group { text, recorded, .. } = &self.items[at].group;
        let item = &self.items[at];
        let is_answered =
            !recorded.is_empty() && (item.decision.is_some() || item.suggested.is_some());
        let is_flagged = is_answered.then(|| item.answer()).is_some_and(|answer| {
            let mut checks =
                recorded.iter().flat_map(|cell| audit(self.catalog(), cell, text, &answer));
            checks.any(|(_, finding)| finding.is_some())
        });
        self.items[at].is_flagged = is_flagged;
        self.counts.shift(&self.items[at], 1);
    }
}
