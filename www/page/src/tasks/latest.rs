//! The latest request wins: an answer to a question that has changed since is never shown.

use super::{engine_ready, is_ready};
use crate::workers;
use guiyi::system::System;
use leptos::{prelude::*, task::spawn_local};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

/// Hands out turns, of which each ends the one before.
#[derive(Clone, Default)]
pub struct Latest(Arc<AtomicU32>);

/// One piece of work's claim to be the latest.
#[derive(Clone)]
pub struct Turn(Latest, u32);

impl Latest {
    /// Ends the turn that is under way, and starts another.
    pub fn begin(&self) -> Turn {
        self.0.fetch_add(1, Ordering::Relaxed);
        self.current()
    }

    /// Joins the turn that is under way.
    pub fn current(&self) -> Turn {
        Turn(self.clone(), self.0.load(Ordering::Relaxed))
    }
}

impl Turn {
    pub fn is_latest(&self) -> bool {
        self.0.current().1 == self.1
    }
}

/// Keeps a view's answer in step with its question, and says whether one is awaited.
///
/// Once the engine is ready, `ask` runs whenever a signal that it read or the workers' settings
/// change. Only one of its futures is under way at a time, so typing builds up no backlog, and
/// only the latest one's output reaches `receive`.
pub fn follow<F: Future + 'static>(
    ask: impl Fn() -> F + 'static,
    receive: impl Fn(F::Output) + 'static,
) -> ReadSignal<bool> {
    follow_in(|| [], ask, receive)
}

/// [`follow`] for a question in some code systems, which are loaded for it.
pub fn follow_in<F: Future + 'static, S: IntoIterator<Item = &'static System>>(
    systems: impl Fn() -> S + 'static,
    ask: impl Fn() -> F + 'static,
    receive: impl Fn(F::Output) + 'static,
) -> ReadSignal<bool> {
    let (busy, set_busy) = signal(true);
    let shared = Rc::new((RefCell::new(None), Cell::new(false), receive));
    let latest = Latest::default();
    Effect::new(move || {
        workers::track_settings();
        if !engine_ready() || !systems().into_iter().all(is_ready) {
            latest.begin();
            return set_busy.set(true);
        }
        let (due, is_running, _) = &*shared;
        due.replace(Some((latest.begin(), ask())));
        set_busy.set(true);
        if is_running.replace(true) {
            return;
        }
        let shared = shared.clone();
        spawn_local(async move {
            let (due, is_running, receive) = &*shared;
            let mut is_answered = false;
            while let Some((turn, request)) = due.take() {
                let answer = request.await;
                is_answered = turn.is_latest();
                // The view may have been taken down meanwhile.
                if is_answered && !busy.is_disposed() {
                    receive(answer);
                }
            }
            is_running.set(false);
            set_busy.try_set(!is_answered);
        });
    });
    busy
}
