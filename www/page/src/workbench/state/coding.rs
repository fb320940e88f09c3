//! Coding the queue's texts on the pool of workers.

use super::desk::{Desk, Progress};
use crate::batches::{Batches, Coded};
use gloo::timers::future::TimeoutFuture;
use guiyi::review::Item;
use guiyi_worker::{FailureKind, workbench::Problem};
use js_sys::Date;
use leptos::prelude::*;

/// How often the list is sorted again while results come in.
const SORT_MILLISECONDS: f64 = 1000.0;
/// How long coding must have run for its pace to be worth telling.
const PACE_MILLISECONDS: f64 = 1500.0;
const POLL_MILLISECONDS: u32 = 30;

impl Desk {
    pub(super) fn batches(self) -> Batches {
        self.batches.get_value().expect("`provide` sets them")
    }

    /// Codes the texts that have no record yet.
    pub fn resume_coding(self) {
        let left = self.with_queue(|queue| queue.counts().uncoded());
        let began = (Date::now(), left);
        self.progress.set(Progress { is_running: left > 0, began, ..Progress::default() });
        self.schedule();
    }

    /// Leaves the texts without a record as they are, at the user's wish.
    pub fn pause_coding(self) {
        self.stop_coding();
        self.schedule();
        self.results_came();
    }

    pub(super) fn stop_coding(self) {
        self.batches().cancel();
        self.progress.write().is_running = false;
    }

    /// Has the outdated records made again, from the row in view on, and then the missing ones.
    pub(super) fn schedule(self) {
        let is_running = self.progress.get_untracked().is_running;
        let texts: Vec<_> = self.with_queue(|queue| {
            let is_wanted =
                |item: &&Item| item.is_outdated || is_running && item.suggested.is_none();
            let mut wanted: Vec<_> = queue.items().iter().filter(is_wanted).collect();
            let current = self.current().map(|at| &queue.items()[at].group.text);
            wanted.sort_by_key(|item| {
                (current != Some(&item.group.text), !item.is_outdated, item.is_settled())
            });
            wanted.into_iter().map(|item| item.group.text.as_str().into()).collect()
        });
        self.batches().replace(texts);
    }

    /// Whether the records may still change by themselves.
    pub fn is_coding(self) -> bool {
        self.progress.read().is_running
            || *self.untold.read() != Default::default()
            || self.with_queue(|queue| queue.counts().outdated() > 0)
    }

    /// Waits until every record is what the decisions made so far give.
    pub(super) async fn settle(self) -> Result<(), Problem> {
        self.tell_workers().await?;
        while self.with_queue(|queue| queue.counts().outdated() > 0) && !self.batches().is_idle() {
            TimeoutFuture::new(POLL_MILLISECONDS).await;
        }
        Ok(())
    }

    pub(super) fn take_records(self, coded: Coded) {
        let (in_view, counts) = (self.candidates(), self.with_queue(|queue| queue.counts()));
        let mut failure = None;
        self.change_queue(|queue| {
            for (_, record) in coded {
                match record {
                    Ok(record) => queue.set_record(record),
                    Err(cause) => failure = Some(cause),
                }
            }
        });
        if let Some(failure) = failure {
            // A crash is one text's fault. Anything else would befall the rest too.
            if failure.kind != FailureKind::Crashed {
                self.batches().cancel();
            }
            self.office.report(Err(failure.into()));
        }
        if !in_view.is_empty() && in_view != self.candidates() {
            self.list.changed_at.set_value(Date::now());
        }
        if self.progress.get_untracked().is_running {
            self.advance_progress();
        } else if self.with_queue(|queue| !queue.counts().sorts_like(&counts)) {
            self.list.is_stale.set(true);
        }
    }

    fn advance_progress(self) {
        let (mut progress, now) = (self.progress.get_untracked(), Date::now());
        let left = self.with_queue(|queue| queue.counts().uncoded());
        let (elapsed, done) = (now - progress.began.0, progress.began.1.saturating_sub(left));
        progress.seconds_left = (elapsed > PACE_MILLISECONDS && done > 0)
            .then(|| (elapsed * left as f64 / done as f64 / 1000.0).ceil() as u32);
        progress.is_running = left > 0 && !self.batches().is_idle();
        let is_sorting = !progress.is_running || now - progress.sorted_at > SORT_MILLISECONDS;
        if is_sorting {
            progress.sorted_at = now;
        }
        self.progress.set(progress);
        if is_sorting {
            self.results_came();
        }
    }
}
