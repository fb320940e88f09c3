//! The list on show, and a coder's actions on its current row.

use super::desk::Desk;
use crate::{
    i18n::{t, tf},
    ui::announce,
};
use guiyi::review::{Coded, Decision, Edit, Filter, Queue, Stamp};
use js_sys::Date;
use leptos::prelude::*;
use std::sync::Arc;

const REACTION_MILLISECONDS: f64 = 400.0;

impl Desk {
    /// The current row's position in the queue.
    pub fn current(self) -> Option<usize> {
        self.list.order.read().get(self.list.cursor.get()).copied()
    }

    /// What the digit keys pick in the current row.
    pub fn candidates(self) -> Vec<Coded> {
        let all = self.with_queue(|queue| Some(queue.items().get(self.current()?)?.candidates()));
        all.into_iter().flatten().map(|(entry, _)| entry).collect()
    }

    pub(super) fn reset_list(self) {
        self.list.query.set(String::new());
        self.show(Filter::All);
    }

    /// Lists the texts that pass `filter` and the query, from the top.
    pub fn show(self, filter: Filter) {
        let list = self.list;
        list.filter.set(filter);
        list.order.set(self.with_queue(|queue| queue.order(filter, &list.query.read_untracked())));
        list.cursor.set(0);
        list.replies.write().clear();
        list.is_in_use.set_value(false);
        list.is_stale.set(false);
    }

    pub fn sort_again(self) {
        self.show(self.list.filter.get_untracked());
    }

    pub(super) fn results_came(self) {
        if self.list.is_in_use.get_value() {
            return self.list.is_stale.set(true);
        }
        let shown = self.current();
        self.sort_again();
        if !self.progress.get_untracked().is_running {
            self.list.changed_at.set_value(0.0);
        } else if self.current() != shown {
            self.list.changed_at.set_value(Date::now());
        }
    }

    /// Keeps the rows where they are from now on.
    pub fn hold_order(self) {
        self.list.is_in_use.set_value(true);
    }

    pub fn go_to(self, position: usize) {
        self.hold_order();
        let last = self.list.order.read_untracked().len().saturating_sub(1);
        self.list.cursor.set(position.min(last));
        self.list.replies.write().clear();
        self.list.changed_at.set_value(0.0);
    }

    pub fn move_by(self, rows: isize) {
        self.go_to(self.list.cursor.get_untracked().saturating_add_signed(rows));
    }

    /// Goes to the next row that nobody has decided, or just to the next.
    pub(super) fn advance(self) {
        let (order, cursor) = (self.list.order.read_untracked(), self.list.cursor.get_untracked());
        let open = self.with_queue(|queue| {
            (cursor + 1..order.len())
                .find(|position| queue.items()[order[*position]].decision.is_none())
        });
        self.go_to(open.unwrap_or(cursor + 1));
    }

    pub(super) fn stamp(self) -> Stamp {
        Stamp {
            by: self.office.first_desk().setup.read_untracked().choices.coder.clone(),
            at: Date::now() as u64,
        }
    }

    /// Takes the step that `plan` gives for the current row. Says whether there was one.
    pub(super) fn act(self, plan: impl FnOnce(&Queue, usize) -> Option<Edit>) -> bool {
        self.hold_order();
        // A key that is pressed just as the row changes was meant for what was there before.
        let is_seen =
            (Date::now() - self.list.changed_at.get_value()).abs() > REACTION_MILLISECONDS;
        let row = self.current().filter(|_| is_seen && self.office.task.get_untracked().is_none());
        let edit = row.and_then(|at| self.with_queue(|queue| plan(queue, at)));
        edit.map(|edit| self.record_step(self.commit(vec![edit]))).is_some()
    }

    pub(super) fn record_step(self, step: Vec<Edit>) {
        self.hold_order();
        self.office.record_step(step);
    }

    /// Confirms the current row as it stands, and goes on.
    pub fn accept(self) {
        self.commit_replies();
        let is_settled = self
            .with_queue(|queue| self.current().is_some_and(|at| queue.items()[at].is_settled()));
        let confirm = |queue: &Queue, at| {
            queue.answer(at).map(|_| queue.decide(at, queue.entries(at), self.stamp()))
        };
        if is_settled || self.act(confirm) {
            self.advance();
        }
    }

    /// Makes `entries` the current row's answer, and goes on. None means that it gets no code.
    pub fn choose(self, entries: Vec<Coded>) {
        if self.act(|queue, at| Some(queue.decide(at, entries, self.stamp()))) {
            self.advance();
        }
    }

    /// Adds an entry to the current row or removes it, and stays.
    pub fn toggle(self, entry: Coded) {
        self.act(|queue, at| Some(queue.toggle(at, entry, self.stamp())));
    }

    /// Adds an entry to the current row, unless it has it, and stays.
    pub fn add(self, entry: Coded) {
        self.act(|queue, at| {
            (!queue.entries(at).contains(&entry)).then(|| queue.toggle(at, entry, self.stamp()))
        });
    }

    /// Answers one of the current row's questions, and stays. Half an answer decides nothing.
    pub fn reply(self, question: usize, choice: usize) {
        let asked = self.with_queue(|queue| {
            let item = &queue.items()[self.current()?];
            let questions = item.suggested.as_ref()?.questions();
            questions.get(question)?.choices.get(choice)?;
            Some((questions.len(), item.is_settled()))
        });
        let Some((count, is_settled)) = asked else { return };
        self.hold_order();
        self.list.replies.write().insert(question, choice);
        if is_settled || self.list.replies.read_untracked().len() == count {
            self.commit_replies();
        }
    }

    pub(super) fn commit_replies(self) {
        let Some(at) = self.current().filter(|_| self.office.task.get_untracked().is_none()) else {
            return;
        };
        let replies = std::mem::take(&mut *self.list.replies.write());
        let step = replies.into_iter().flat_map(|(question, choice)| {
            let edit = self.with_queue(|queue| queue.reply(at, question, choice, self.stamp()));
            self.commit(Vec::from_iter(edit))
        });
        self.record_step(step.collect());
    }

    /// Forgets the current row's decision.
    pub fn reopen(self) {
        self.act(Queue::reopen);
    }

    /// Forgets one decision, as a step that can be undone.
    pub fn forget(self, decision: Arc<Decision>) {
        self.record_step(self.commit(vec![Edit { before: Some(decision), after: None }]));
    }

    /// Accepts the unreviewed rows among `rows`, as one step.
    pub fn accept_in_bulk(self, rows: Vec<usize>) {
        self.office.run(t("正在批量确认…", "Accepting…"), async move {
            let step =
                self.commit_each(&rows, |queue, at| queue.accept_in_bulk(*at, self.stamp())).await;
            let count = step.len();
            self.record_step(step);
            announce(tf!(
                "已确认 {count} 条，可用 Ctrl+Z 撤销",
                "Accepted {count}. Ctrl+Z takes it back"
            ));
            Ok(())
        });
    }
}
