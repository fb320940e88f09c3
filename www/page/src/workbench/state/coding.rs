//! Coding the queue's texts on the pool of workers.

use super::{DESK, change_queue, decisions, next_frame, review, with_queue};
use crate::workers;
use futures::{FutureExt, StreamExt, stream};
use guiyi::review::Item;
use guiyi_worker::{procedures::Normalize, workbench::Problem};
use js_sys::Date;
use leptos::{prelude::*, task::spawn_local};
use std::{cell::Cell, pin::pin};

/// Small enough that the first rows show at once, and that a cancel is quick.
const BATCH: usize = 32;
/// How often the list is sorted again while results come in.
const SORT_MILLISECONDS: f64 = 1000.0;

thread_local! {
    /// Each run has a number. A run that is not the latest stops.
    static LATEST_RUN: Cell<u32> = const { Cell::new(0) };
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    pub is_running: bool,
    pub seconds_left: Option<u32>,
}

pub fn cancel() {
    LATEST_RUN.set(LATEST_RUN.get() + 1);
    DESK.progress.write().is_running = false;
}

/// Codes the texts that have no record yet.
pub fn resume() {
    start(|item| item.record.is_none());
}

/// Codes every unreviewed text again, with what the engine has been taught since.
pub fn recode_open() {
    start(|item| item.decision.is_none());
}

fn start(is_wanted: fn(&Item) -> bool) {
    cancel();
    let run = LATEST_RUN.get();
    let mut wanted = select(is_wanted);
    with_queue(|queue| wanted.sort_by_key(|at| queue.items()[*at].decision.is_some()));
    let total = wanted.len();
    DESK.progress.set(Progress { total, is_running: total > 0, ..Progress::default() });
    spawn_local(async move {
        let outcome = code(run, &wanted).await;
        if LATEST_RUN.get() == run {
            DESK.progress.write().is_running = false;
            if let Err(problem) = outcome {
                DESK.problem.set(Some(problem));
            }
            review::results_came();
        }
    });
}

async fn code(run: u32, wanted: &[usize]) -> Result<(), Problem> {
    if DESK.tally.get_untracked().all > 0 {
        decisions::sync().await?;
    }
    let mut batches = wanted.chunks(BATCH).take_while(|_| LATEST_RUN.get() == run);
    // The first rows come from the worker that is already warm, and are drawn before the others
    // take every core.
    let first = stream::iter(batches.next()).then(|batch| workers::call(request(batch)));
    let requests = stream::iter(batches).map(|batch| workers::batch(request(batch)));
    // Twice the workers, so that none waits for the page to send more.
    let rest = requests.buffer_unordered(2 * workers::batch_size());
    let mut replies = pin!(first.chain(next_frame().map(|()| rest).flatten_stream()));
    let (began, mut sorted) = (Date::now(), 0.0);
    while let Some(records) = replies.next().await.filter(|_| LATEST_RUN.get() == run) {
        let (records, now) = (records?.0, Date::now());
        DESK.progress.update(|progress| {
            progress.done += records.len();
            let left =
                (now - began) * (progress.total - progress.done) as f64 / progress.done as f64;
            progress.seconds_left = (now - began > 1500.0).then_some((left / 1000.0).ceil() as u32);
        });
        change_queue(|queue| records.into_iter().for_each(|record| queue.set_record(record)));
        if now - sorted > SORT_MILLISECONDS {
            sorted = now;
            review::results_came();
        }
    }
    Ok(())
}

/// Replaces records that only repeated a decision which has since been forgotten.
pub(super) async fn recode_echoes() -> Result<(), Problem> {
    let is_echo = |item: &Item| item.record.as_ref().is_some_and(|record| record.confirmed);
    let (run, echoes) = (LATEST_RUN.get(), select(|item| item.decision.is_none() && is_echo(item)));
    for batch in echoes.chunks(BATCH).take_while(|_| LATEST_RUN.get() == run) {
        let records = workers::call(request(batch)).await?.0;
        if LATEST_RUN.get() == run {
            change_queue(|queue| records.into_iter().for_each(|record| queue.set_record(record)));
        }
    }
    Ok(())
}

fn select(is_wanted: impl Fn(&Item) -> bool) -> Vec<usize> {
    with_queue(|queue| {
        (0..queue.items().len()).filter(|at| is_wanted(&queue.items()[*at])).collect()
    })
}

fn request(batch: &[usize]) -> Normalize {
    Normalize::new(with_queue(|queue| {
        batch.iter().map(|at| queue.items()[*at].group.text.clone()).collect()
    }))
}
