//! Picking one entry for a row, with the companions that the coding rules give it.

use super::desk::Desk;
use crate::{
    i18n::{tf, tr},
    ui::announce,
    workers,
};
use guiyi::{
    coder::{Entity, Question, Record},
    review::{Coded, Decision, Edit, entries_of},
};
use guiyi_worker::{
    Failure,
    revise::{Choice, Revise},
};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

/// The choice that `entries` hold for a question.
fn reply_in(entries: &[Coded], question: &Question) -> Option<Coded> {
    question.choices.iter().map(Coded::from).find(|choice| entries.contains(choice))
}

impl Desk {
    /// Makes `entry` the current row's answer, and goes on unless a question of the row is open.
    ///
    /// The decision is made at once, so that no key waits for a worker. The companions follow.
    pub fn pick(self, entry: Coded) {
        self.commit_replies();
        let Some(at) = self.current() else { return };
        let (earlier, has_open_question) = self.with_queue(|queue| {
            let (entries, suggested) = (queue.entries(at), queue.items()[at].suggested.iter());
            let mut questions = suggested.flat_map(|suggested| suggested.questions());
            let is_open = questions.any(|question| reply_in(&entries, question).is_none());
            (entries, is_open)
        });
        let mut planned = None;
        self.act(|queue, at| {
            planned = Some(queue.decide(at, vec![entry], self.stamp()));
            planned.clone()
        });
        let Some(edit) = planned else { return };
        if !has_open_question {
            self.advance();
        }
        let turn = self.office.last_edit.read_value().current();
        spawn_local(async move {
            self.office.report(
                self.add_companions(edit, &earlier, || turn.is_latest()).await.map_err(Into::into),
            );
        });
    }

    /// Completes the decision that `picked` made, with the replies among the row's `earlier` entries.
    async fn add_companions(
        self,
        picked: Edit,
        earlier: &[Coded],
        is_last_edit: impl Fn() -> bool,
    ) -> Result<(), Failure> {
        let decision = picked.subject().clone();
        let Some(revised) = self.revised(&decision).await? else { return Ok(()) };
        let mut entries = entries_of(&revised);
        for question in &revised.questions {
            match reply_in(earlier, question) {
                Some(reply) => entries.push(reply),
                None => {
                    let (text, words) = (&decision.text, tr(&question.chinese, &question.english));
                    announce(tf!("{text}：{words}", "{text}: {words}"));
                }
            }
        }
        // A rule may add to a person's choice, but not overrule it.
        let is_kept = decision.entries.iter().all(|entry| entries.contains(entry));
        if !is_kept || entries == decision.entries {
            return Ok(());
        }
        let completed = self.with_queue(|queue| {
            let at = queue.find(&decision.text)?;
            let stands = queue.items()[at].decision.as_ref().map(Arc::as_ref) == Some(&decision);
            stands.then(|| queue.decide(at, entries, self.stamp()))
        });
        let Some(completed) = completed else { return Ok(()) };
        // While nothing else has happened, one undo takes back both.
        let mut step = Vec::new();
        if is_last_edit() {
            self.office.history.write().undo();
            step.push(picked);
        }
        step.extend(self.commit(vec![completed]));
        self.record_step(step);
        Ok(())
    }

    async fn revised(
        self,
        Decision { text, entries, .. }: &Decision,
    ) -> Result<Option<Record>, Failure> {
        let entity = |Coded { code, name }: Coded| Entity { code, name, ..Entity::default() };
        let entries = entries.iter().cloned().map(entity).collect();
        let choices = vec![Choice { text: text.clone(), entries, replies: Vec::new() }];
        Ok(workers::call(Revise { system: self.system, choices }).await?.0.pop().flatten())
    }
}
