//! Which decision answers a text in one catalog. The engine's shells and the queue all ask here.

use super::{
    decision::{Decision, Misfit},
    decisions::Decisions,
    history::Edit,
    wording::Key,
};
use crate::catalog::{Catalog, EntryId};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, sync::Arc};

/// Decisions as they apply to one catalog. Those of other catalogs and systems are kept too.
#[derive(Debug)]
pub struct Ledger {
    catalog: Arc<Catalog>,
    identity: String,
    decisions: Decisions,
    /// The texts that have or once had a single decision, by their key.
    spellings: FxHashMap<Key, Vec<String>>,
}

impl Ledger {
    /// Applies `decisions` to `catalog`.
    pub fn new(catalog: Arc<Catalog>, decisions: Decisions) -> Self {
        let (identity, spellings) = (catalog.identity(), FxHashMap::default());
        let mut ledger = Self { catalog, identity, decisions: Decisions::default(), spellings };
        decisions.iter().for_each(|decision| ledger.note_spelling(decision));
        Self { decisions, ..ledger }
    }

    /// The catalog.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Every decision, whether or not it is in use.
    pub fn decisions(&self) -> &Decisions {
        &self.decisions
    }

    pub(super) fn into_decisions(self) -> Decisions {
        self.decisions
    }

    pub(super) fn identity(&self) -> &str {
        &self.identity
    }

    pub(super) fn key(&self, text: &str) -> Key {
        Key::of(self.catalog.system(), text.trim())
    }

    /// A decision's entries in the catalog.
    pub fn fit(&self, decision: &Decision) -> Result<Vec<EntryId>, Misfit> {
        decision.fit(&self.catalog, &self.identity)
    }

    /// The decision that answers `text`: that on its `row`, else that on the very text, else what
    /// people have singly decided for its other spellings, if they agree.
    pub fn answer(&self, text: &str, row: Option<&str>) -> Option<&Arc<Decision>> {
        let text = text.trim();
        let own = row.and_then(|row| self.own(text, Some(row))).or_else(|| self.own(text, None));
        if own.is_some() || self.spellings.is_empty() {
            return own;
        }
        let others = self.spellings.get(&self.key(text))?.iter();
        let others = others.filter_map(|other| self.own(other, None)).filter(|one| one.is_single());
        let latest = others.clone().max_by_key(|one| (one.at, &one.text))?;
        others.into_iter().all(|one| one.agrees_with(latest)).then_some(latest)
    }

    /// The decision on exactly this text and row: this catalog's, else the weightiest that fits it.
    pub(super) fn own(&self, text: &str, row: Option<&str>) -> Option<&Arc<Decision>> {
        let fits = |one: &&Arc<Decision>| {
            one.row.as_deref() == row && self.is_of_system(one) && self.fit(one).is_ok()
        };
        let fitting = self.decisions.on(text).iter().filter(fits);
        fitting.max_by_key(|one| (one.catalog == self.identity, one.weight(), &one.catalog))
    }

    /// The corrections in use that inform similar wordings, latest first.
    pub fn lessons(&self) -> Vec<&Arc<Decision>> {
        let is_used =
            |one: &&Arc<Decision>| one.is_lesson() && self.own(&one.text, None) == Some(one);
        let mut lessons: Vec<_> = self.decisions.iter().filter(is_used).collect();
        lessons.sort_unstable_by_key(|one| (Reverse(one.at), &one.text));
        lessons
    }

    /// Why a decision of this system is not used, unless it fits or another has taken its place.
    pub fn misfit(&self, decision: &Decision) -> Option<Misfit> {
        let is_open = || self.own(&decision.text, decision.row.as_deref()).is_none();
        self.fit(decision).err().filter(|_| self.is_of_system(decision) && is_open())
    }

    /// Applies an edit, unless the decision has changed since it was planned.
    pub(super) fn apply(&mut self, edit: &Edit) -> bool {
        if self.decisions.held_on(edit.subject()) != edit.before.as_ref() {
            return false;
        }
        match &edit.after {
            Some(decision) => {
                self.note_spelling(decision);
                self.decisions.insert(decision.clone());
            }
            None => self.decisions.remove(edit.subject()),
        }
        true
    }

    pub(super) fn is_of_system(&self, decision: &Decision) -> bool {
        decision.system == self.catalog.system().name
    }

    fn note_spelling(&mut self, decision: &Decision) {
        if decision.is_single() && decision.row.is_none() && self.is_of_system(decision) {
            let texts = self.spellings.entry(self.key(&decision.text)).or_default();
            if !texts.contains(&decision.text) {
                texts.push(decision.text.clone());
            }
        }
    }
}
