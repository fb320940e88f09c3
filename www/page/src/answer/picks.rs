//! What the user has put in the place of the engine's answers. It lasts as long as the view.

use crate::{tasks::follow, workers};
use futures::future::OptionFuture;
use guiyi::{
    coder::{Entity, Question, Reason, Record, Status},
    system::System,
};
use guiyi_worker::{Failure, Json, SystemName, revise::Revise};
use leptos::prelude::*;
use std::{collections::HashMap, sync::Arc};

/// One text's entries before the coding rules add theirs, and the user's replies to those rules.
#[derive(Clone)]
pub struct Pick {
    pub entries: Vec<Entity>,
    pub replies: Vec<(Question, Entity)>,
    /// The engine's record, for as long as the entries are its own.
    suggested: Option<Record>,
}

pub fn is_same(a: &Entity, b: &Entity) -> bool {
    a.code == b.code && a.name == b.name
}

impl Pick {
    /// The engine's own entries, and those that a rule put in the place of others.
    fn of(record: &Record) -> Self {
        let is_own = |entity: &&Entity| {
            entity.rule.is_none() || record.omitted.iter().any(|other| other.rule == entity.rule)
        };
        let entries = record.entities.iter().filter(is_own).cloned().collect();
        Self { entries, replies: Vec::new(), suggested: Some(record.clone()) }
    }

    /// A reply settles its question and nothing else, so the engine's other remarks stay.
    fn annotate(&self, record: &mut Record) {
        let Some(suggested) = self.suggested.clone() else { return };
        if let Some(doubt) = suggested.reason.filter(|reason| *reason != Reason::NeedsDetail) {
            (record.status, record.reason) = (Status::Review, Some(doubt));
        }
        record.omitted = suggested.omitted;
        record.rules.extend(suggested.rules);
    }

    /// The position of the entry that `other` most resembles, and so is an alternative to.
    pub fn rival_of(&self, other: &Entity) -> Option<usize> {
        let likeness = |entry: &Entity| {
            let code = entry.code.bytes().zip(other.code.bytes()).take_while(|(a, b)| a == b);
            let name = other.name.chars().filter(|char| entry.name.contains(*char));
            2 * code.count() + name.count()
        };
        (0..self.entries.len()).rev().max_by_key(|at| likeness(&self.entries[*at]))
    }

    fn entities(&self) -> Vec<Entity> {
        let choices = || self.replies.iter().flat_map(|(question, _)| &question.choices);
        let kept = self.entries.iter().filter(|entry| !choices().any(|one| is_same(one, entry)));
        kept.chain(self.replies.iter().map(|(_, reply)| reply)).cloned().collect()
    }
}

#[derive(Clone, Copy)]
pub struct Picks {
    by_text: RwSignal<HashMap<String, Pick>>,
    /// The record of each pick that fits the catalog in use.
    records: RwSignal<HashMap<String, Arc<Record>>>,
    pub failure: RwSignal<Option<Failure>>,
    pub busy: ReadSignal<bool>,
}

impl Picks {
    pub fn new(system: &'static System) -> Self {
        let by_text = RwSignal::new(HashMap::<String, Pick>::new());
        let (records, failure) = (RwSignal::new(HashMap::new()), RwSignal::new(None));
        let ask = move || {
            let all = by_text.read();
            let picks: Vec<_> =
                all.iter().map(|(text, pick)| (text.clone(), pick.entities())).collect();
            OptionFuture::from(
                (!picks.is_empty())
                    .then(|| workers::call(Revise { system: SystemName(system), picks })),
            )
        };
        let busy = follow(ask, move |reply: Option<Result<Json<Vec<Record>>, Failure>>| {
            failure.set(reply.as_ref().and_then(|reply| reply.as_ref().err().cloned()));
            if let Ok(Json(revised)) = reply.unwrap_or(Ok(Json(Vec::new()))) {
                let all = by_text.read_untracked();
                let keyed = revised.into_iter().filter_map(|mut record| {
                    all.get(&record.text)?.annotate(&mut record);
                    Some((record.text.clone(), Arc::new(record)))
                });
                records.set(keyed.collect());
            }
        });
        Self { by_text, records, failure, busy }
    }

    /// The record that the user's pick gives `text`, if there is one.
    pub fn record(self, text: &str) -> Option<Arc<Record>> {
        self.records.read().get(text).cloned()
    }

    /// The record to show and to copy in the place of `original`.
    pub fn in_place_of(self, original: &Arc<Record>) -> Arc<Record> {
        self.record(&original.text).unwrap_or_else(|| original.clone())
    }

    /// Follows every change that the user makes.
    pub fn track(self) {
        self.by_text.track();
    }

    /// The pick on show: the user's, or else the engine's.
    pub fn current(self, original: &Record) -> Pick {
        let is_shown = self.records.read_untracked().contains_key(&original.text);
        let own = self.by_text.read_untracked().get(&original.text).filter(|_| is_shown).cloned();
        own.unwrap_or_else(|| Pick::of(original))
    }

    /// Changes the entries. The rules then ask their questions anew.
    pub fn edit(self, original: &Record, change: impl FnOnce(&mut Vec<Entity>)) {
        let mut entries = self.current(original).entries;
        change(&mut entries);
        let pick = Pick { entries, replies: Vec::new(), suggested: None };
        self.by_text.write().insert(original.text.clone(), pick);
    }

    pub fn reply(self, original: &Record, question: &Question, choice: usize) {
        let Some(choice) = question.choices.get(choice) else { return };
        let (mut pick, reply) = (self.current(original), (question.clone(), choice.clone()));
        match pick.replies.iter_mut().find(|(asked, _)| asked.rule == question.rule) {
            Some(earlier) => *earlier = reply,
            None => pick.replies.push(reply),
        }
        self.by_text.write().insert(original.text.clone(), pick);
    }

    /// Takes a digit's key as the reply to the first open question. Says whether it was one.
    pub fn reply_by_key(self, original: &Arc<Record>, key: &web_sys::KeyboardEvent) -> bool {
        let (code, record) = (key.code(), untrack(|| self.in_place_of(original)));
        let digit = code.strip_prefix("Digit").or(code.strip_prefix("Numpad"));
        let choice = digit.and_then(|digit| digit.parse::<usize>().ok()?.checked_sub(1));
        let asked =
            record.questions.first().zip(choice).filter(|_| !key.ctrl_key() && !key.meta_key());
        asked.inspect(|(question, choice)| self.reply(original, question, *choice)).is_some()
    }

    pub fn restore(self, text: &str) {
        self.by_text.write().remove(text);
    }
}
