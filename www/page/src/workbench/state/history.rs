//! Undo and redo, and steps that reach several code systems.

use super::{desk::Desk, office::Office};
use crate::{
    i18n::{t, tf},
    systems::named,
    ui::announce,
};
use guiyi::review::{Decision, Edit, History, Queue};
use guiyi_worker::workbench::Problem;
use leptos::prelude::*;

impl Office {
    /// The desk that holds a decision. The first also keeps those of systems that it does not know.
    pub(super) fn desk_of(self, decision: &Decision) -> Desk {
        self.desk(named(&decision.system))
    }

    /// Plans and commits an edit for each of `subjects`, on the desk of the decision it is `about`.
    pub(super) async fn commit_each<T>(
        self,
        subjects: &[T],
        about: fn(&T) -> &Decision,
        mut plan: impl FnMut(&Queue, &T) -> Option<Edit>,
    ) -> Result<Vec<Edit>, Problem> {
        let mut shares = Vec::new();
        for desk in self.desks() {
            let is_own = |one: &&T| named(&about(one).system) == desk.system.0;
            let own: Vec<_> = subjects.iter().filter(is_own).collect();
            if !own.is_empty() {
                desk.open().await?;
                shares.push((desk, own));
            }
        }
        let mut step = Vec::new();
        for (desk, own) in shares {
            desk.hold_order();
            step.append(&mut desk.commit_each(&own, |queue, one| plan(queue, one)).await);
        }
        Ok(step)
    }

    /// Commits edits, and waits until the workers have them.
    pub(super) async fn commit_at_once(self, edits: &[Edit]) -> Result<Vec<Edit>, Problem> {
        let step = self.commit_each(edits, Edit::subject, |_, edit| Some(edit.clone())).await?;
        for desk in self.desks().filter(|desk| desk.queue.read_untracked().is_some()) {
            desk.tell_workers().await?;
        }
        Ok(step)
    }

    pub(super) fn record_step(self, step: Vec<Edit>) {
        self.problem.set(None);
        self.change_table(|table| table.has_new_work |= !step.is_empty());
        self.history.write().record(step);
    }

    pub fn undo(self) {
        self.travel(History::undo);
    }

    pub fn redo(self) {
        self.travel(History::redo);
    }

    fn travel(self, step: fn(&mut History) -> Vec<Edit>) {
        // A fix that is on its way is not in the history yet.
        if self.task.get_untracked().is_some() || self.stays.is_deciding.get_untracked() {
            return;
        }
        let edits = step(&mut self.history.write());
        self.change_table(|table| table.has_new_work |= !edits.is_empty());
        match &edits[..] {
            [] => {}
            [edit] if edit.subject().row.is_none() => {
                let desk = self.desk_of(edit.subject());
                let at = desk.with_queue(|queue| queue.find(&edit.subject().text));
                let position =
                    desk.list.order.read_untracked().iter().position(|row| Some(*row) == at);
                match position {
                    Some(position) => {
                        self.show_desk(desk.system.0);
                        desk.go_to(position);
                    }
                    None => announce(tf!("已改回：{}", "Changed back: {}", edit.subject().text)),
                }
                if desk.commit(edits).is_empty() {
                    announce(tf!(
                        "这一条已在另一个标签页里改过，没有改回",
                        "Another tab has changed this since, so it stays"
                    ));
                }
            }
            _ => self.run(t("正在处理…", "Working…"), async move {
                self.commit_at_once(&edits).await.map(drop)
            }),
        }
    }
}
