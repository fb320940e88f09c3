//! What follows from an edit: the queue, storage and the workers all get it.

use super::{
    desk::{Desk, Tally, Untold},
    file::{SLICE, deflate},
};
use crate::{tasks::breathe, workers};
use futures::future::OptionFuture;
use gloo::timers::future::TimeoutFuture;
use guiyi::{
    review::{Decision, Decisions, DecisionsError, Edit, Queue},
    table::MAX_FILE_BYTES,
};
use guiyi_worker::workbench::{Problem, UseBulkDecisions, UseDecisions};
use leptos::{prelude::*, task::spawn_local};

/// How long after the last edit the workers hear of it.
const QUIET_MILLISECONDS: u32 = 250;

impl Desk {
    /// Applies and stores those of `edits` that still hold, and returns them.
    pub(super) fn commit(self, edits: Vec<Edit>) -> Vec<Edit> {
        let edits = self.apply(edits, |_, edit| Some(edit));
        self.office.write_journal(&edits);
        edits
    }

    /// Plans and commits an edit for each of `subjects`, a slice at a time.
    pub(super) async fn commit_each<T>(
        self,
        subjects: &[T],
        mut plan: impl FnMut(&Queue, &T) -> Option<Edit>,
    ) -> Vec<Edit> {
        let mut all = Vec::new();
        for slice in subjects.chunks(SLICE / 2) {
            let edits =
                self.with_queue(|queue| slice.iter().filter_map(|one| plan(queue, one)).collect());
            all.append(&mut self.commit(edits));
            breathe().await;
        }
        all
    }

    /// Applies each of `edits` as `revise` has it, and returns those that held.
    pub(super) fn apply(
        self,
        edits: Vec<Edit>,
        revise: impl Fn(&Decisions, Edit) -> Option<Edit>,
    ) -> Vec<Edit> {
        let applied: Vec<_> = self.change_queue(|queue| {
            let apply = |edit| revise(queue.ledger().decisions(), edit).filter(|e| queue.apply(e));
            edits.into_iter().filter_map(apply).collect()
        });
        for Edit { before, after } in &applied {
            before.iter().chain(after).for_each(|decision| self.note_untold(decision));
            let fits = |one| self.with_queue(|queue| queue.ledger().misfit(one).is_none());
            self.untold.write().misfit |= !after.as_deref().is_some_and(fits);
        }
        if !applied.is_empty() {
            self.office.last_edit.read_value().begin();
            let turn = self.last_edit.read_value().begin();
            spawn_local(async move {
                TimeoutFuture::new(QUIET_MILLISECONDS).await;
                if turn.is_latest() {
                    self.office.report(self.tell_workers().await);
                }
            });
        }
        applied
    }

    pub(super) fn note_untold(self, decision: &Decision) {
        let mut untold = self.untold.write();
        *if decision.is_single() { &mut untold.single } else { &mut untold.bulk } = true;
    }

    /// Counts the decisions, hands them to the workers, and recodes the rows that they reach.
    pub(super) async fn tell_workers(self) -> Result<(), Problem> {
        let _turn = self.telling.get_value().lock_owned().await;
        let untold = self.untold.get_untracked();
        self.untold.set(Untold { is_under_way: true, ..Untold::default() });
        let outcome = self.tell(untold).await;
        self.untold.update(|since| {
            since.is_under_way = false;
            since.single |= untold.single && outcome.is_err();
            since.bulk |= untold.bulk && outcome.is_err();
        });
        outcome
    }

    async fn tell(self, untold: Untold) -> Result<(), Problem> {
        let changed = self.change_queue(Queue::take_changed_lessons);
        let may_misfit = untold.misfit || self.tally.get_untracked().misfits > 0;
        let tally = self.with_queue(|queue| {
            let (ledger, all) = (queue.ledger(), || queue.ledger().decisions().iter());
            // Whether the decisions on a stay fit is for its checks to say.
            let on_texts = all().take_while(|_| may_misfit).filter(|one| one.row.is_none());
            let misfits = on_texts.filter_map(|one| ledger.misfit(one));
            Tally { all: all().count(), lessons: ledger.lessons().len(), misfits: misfits.count() }
        });
        self.tally.set(tally);
        if untold.single || untold.bulk {
            // The many that were accepted in bulk need not travel with each key press.
            let (single, bulk) = self.with_queue(|queue| {
                let all = queue.ledger().decisions();
                // One made in bulk may outrank another catalog's correction, and the review reads only these.
                let single = String::from_iter(all.file_parts(&|one| all.has_single_on(&one.text)));
                (single, untold.bulk.then(|| all.file_parts(&|one| !one.is_single())))
            });
            let bulk = OptionFuture::from(bulk.map(deflate)).await.transpose()?;
            let is_too_large = bulk.as_ref().is_some_and(|(_, length)| *length > MAX_FILE_BYTES);
            let system = self.system;
            let single = UseDecisions { system, bytes: Some(single.into_bytes().into()) };
            let bulk =
                bulk.filter(|_| !is_too_large).map(|(file, _)| UseBulkDecisions { system, file });
            workers::configure_with(single, bulk).await?;
            if is_too_large {
                return Err(DecisionsError::TooLarge.into());
            }
        }
        if !changed.is_empty() {
            // Replies that are under way know nothing of the change.
            self.batches().cancel();
            for start in (0..self.with_queue(|queue| queue.items().len())).step_by(2 * SLICE) {
                self.change_queue(|queue| queue.outdate(start..start + 2 * SLICE, &changed));
                breathe().await;
            }
            self.schedule();
        }
        Ok(())
    }
}
