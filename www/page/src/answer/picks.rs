//! What the user has put in the place of the engine's answers. It lasts as long as the view.

use crate::{tasks::follow_in, workers};
use guiyi::{
    coder::{Entity, Question, Reason, Record, Status},
    system::System,
};
use guiyi_worker::{
    Failure, SystemName,
    revise::{Choice, Revise},
};
use leptos::prelude::*;
use std::{collections::HashMap, sync::Arc};
use web_sys::KeyboardEvent;

/// The engine's record of one occurrence of a text. Two patients may share a wording and differ in
/// what it leaves unsaid, so a pick belongs to the occurrence.
#[derive(Clone, PartialEq)]
pub struct Suggestion {
    pub occurrence: u64,
    pub record: Arc<Record>,
}

type Key = (u64, String);

impl Suggestion {
    fn key(&self) -> Key {
        (self.occurrence, self.record.text.clone())
    }
}

#[derive(Clone)]
pub struct Pick {
    pub choice: Choice,
    /// The engine's record, for as long as the entries are its own.
    suggested: Option<Arc<Record>>,
}

pub fn is_same(a: &Entity, b: &Entity) -> bool {
    a.code == b.code && a.name == b.name
}

impl Pick {
    /// The engine's own entries, and those that a rule put in the place of others.
    fn of(record: &Arc<Record>) -> Self {
        let is_own = |entity: &&Entity| {
            entity.rule.is_none() || record.omitted.iter().any(|other| other.rule == entity.rule)
        };
        let entries = record.entities.iter().filter(is_own).cloned().collect();
        let choice = Choice { text: record.text.clone(), entries, replies: Vec::new() };
        Self { choice, suggested: Some(record.clone()) }
    }

    /// A reply settles its question and nothing else, so the engine's other remarks stay.
    fn annotate(&self, mut record: Record) -> Record {
        if let Some(suggested) = &self.suggested {
            if let Some(doubt) = suggested.reason.filter(|reason| *reason != Reason::NeedsDetail) {
                (record.status, record.reason) = (Status::Review, Some(doubt));
            }
            record.omitted.clone_from(&suggested.omitted);
            record.rules.extend_from_slice(&suggested.rules);
        }
        record
    }

    /// The position of the entry that `other` most resembles, and so is an alternative to.
    pub fn rival_of(&self, other: &Entity) -> Option<usize> {
        let likeness = |entry: &Entity| {
            let code = entry.code.bytes().zip(other.code.bytes()).take_while(|(a, b)| a == b);
            let name = other.name.chars().filter(|char| entry.name.contains(*char));
            2 * code.count() + name.count()
        };
        let entries = &self.choice.entries;
        (0..entries.len()).rev().max_by_key(|at| likeness(&entries[*at]))
    }
}

#[derive(Clone, Copy)]
pub struct Picks {
    /// Each occurrence's picks, of which the last stands.
    histories: RwSignal<HashMap<Key, Vec<Pick>>>,
    /// The record of each pick that fits the catalog in use.
    records: RwSignal<HashMap<Key, Arc<Record>>>,
    pub failure: RwSignal<Option<Failure>>,
    pub busy: ReadSignal<bool>,
}

impl Picks {
    pub fn new(system: &'static System) -> Self {
        let histories = RwSignal::new(HashMap::<Key, Vec<Pick>>::new());
        let (records, failure) = (RwSignal::default(), RwSignal::new(None));
        let ask = move || {
            let all = histories.read();
            let last =
                all.iter().filter_map(|(key, picks)| Some((key.clone(), picks.last()?.clone())));
            revised(system, last.collect())
        };
        let in_use = move || (!histories.read().is_empty()).then_some(system);
        let busy = follow_in(in_use, ask, move |reply| {
            failure.set(reply.map(|new| records.set(new)).err())
        });
        Self { histories, records, failure, busy }
    }

    /// The record that the user's pick gives, if there is one.
    pub fn record(self, suggestion: &Suggestion) -> Option<Arc<Record>> {
        self.records.read().get(&suggestion.key()).cloned()
    }

    /// The record to show and to copy.
    pub fn in_place_of(self, suggestion: &Suggestion) -> Arc<Record> {
        self.record(suggestion).unwrap_or_else(|| suggestion.record.clone())
    }

    /// Follows every change that the user makes.
    pub fn track(self) {
        self.histories.track();
    }

    /// The pick on show: the user's, or else the engine's.
    pub fn current(self, suggestion: &Suggestion) -> Pick {
        let key = suggestion.key();
        let own = self.histories.read_untracked().get(&key).and_then(|picks| picks.last().cloned());
        let is_shown = self.records.read_untracked().contains_key(&key);
        own.filter(|_| is_shown).unwrap_or_else(|| Pick::of(&suggestion.record))
    }

    fn change(self, suggestion: &Suggestion, change: impl FnOnce(&mut Pick)) {
        let mut pick = self.current(suggestion);
        change(&mut pick);
        self.histories.write().entry(suggestion.key()).or_default().push(pick);
    }

    pub fn edit(self, suggestion: &Suggestion, edit: impl FnOnce(&mut Vec<Entity>)) {
        self.change(suggestion, |pick| {
            edit(&mut pick.choice.entries);
            pick.suggested = None;
        });
    }

    pub fn reply(self, suggestion: &Suggestion, question: &Question, choice: usize) {
        let Some(choice) = question.choices.get(choice) else { return };
        let reply = (question.clone(), choice.clone());
        self.change(suggestion, |pick| {
            let replies = &mut pick.choice.replies;
            match replies.iter_mut().find(|(asked, _)| asked.rule == question.rule) {
                Some(earlier) => *earlier = reply,
                None => replies.push(reply),
            }
        });
    }

    /// Takes a digit's key as the reply to the first open question. Says whether it was one.
    pub fn reply_by_key(self, suggestion: &Suggestion, key: &KeyboardEvent) -> bool {
        let (code, record) = (key.code(), untrack(|| self.in_place_of(suggestion)));
        let digit = code.strip_prefix("Digit").or(code.strip_prefix("Numpad"));
        let choice = digit.and_then(|digit| digit.parse::<usize>().ok()?.checked_sub(1));
        let asked =
            record.questions.first().zip(choice).filter(|_| !key.ctrl_key() && !key.meta_key());
        asked.inspect(|(question, choice)| self.reply(suggestion, question, *choice)).is_some()
    }

    /// Takes the last change back if `key` is Ctrl+Z, and says whether it is.
    pub fn undo_by_key(self, suggestion: &Suggestion, key: &KeyboardEvent) -> bool {
        let is_undo = (key.ctrl_key() || key.meta_key())
            && !key.shift_key()
            && key.key().eq_ignore_ascii_case("z");
        if is_undo && let Some(picks) = self.histories.write().get_mut(&suggestion.key()) {
            picks.pop();
        }
        is_undo
    }

    pub fn restore(self, suggestion: &Suggestion) {
        self.histories.write().remove(&suggestion.key());
    }
}

async fn revised(
    system: &'static System,
    picks: Vec<(Key, Pick)>,
) -> Result<HashMap<Key, Arc<Record>>, Failure> {
    // The request would make a worker load the whole engine.
    if picks.is_empty() {
        return Ok(HashMap::new());
    }
    let choices = picks.iter().map(|(_, pick)| pick.choice.clone()).collect();
    let records = workers::call(Revise { system: SystemName(system), choices }).await?.0;
    let paired = picks.into_iter().zip(records);
    Ok(paired
        .filter_map(|((key, pick), record)| Some((key, Arc::new(pick.annotate(record?)))))
        .collect())
}
