//! Draws the trace view once out of sight, so that the first trace opens as quickly as the rest.
//!
//! A first drawing also compiles the view's code and loads its fonts, which takes twice as long as
//! the drawing itself.

use super::{Tab, current_tab};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

/// How long after the engine is ready it starts, so as not to compete with the first code.
const DELAY_MILLISECONDS: u32 = 200;

thread_local! {
    static REHEARSING: ArcRwSignal<bool> = ArcRwSignal::default();
}

pub(super) fn schedule() {
    let start = || REHEARSING.with(|rehearsing| rehearsing.set(current_tab() != Tab::Trace));
    Timeout::new(DELAY_MILLISECONDS, start).forget();
}

/// Whether the tab's view is laid out: on show, or out of sight.
pub fn is_laid_out(tab: Tab) -> bool {
    current_tab() == tab || tab == Tab::Trace && REHEARSING.with(Get::get)
}

/// Ends the rehearsal, if it is under way.
pub fn end_rehearsal() {
    REHEARSING.with(|rehearsing| rehearsing.maybe_update(std::mem::take));
}
