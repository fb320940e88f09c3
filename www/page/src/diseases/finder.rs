//! Keeps the report of the latest text, with one request in flight at a time.

use crate::{shell::engine_ready, workers};
use guiyi::disease::Report;
use guiyi_worker::{Failure, diseases::FindDiseases};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Finder {
    pub text: RwSignal<String>,
    /// `None` until the first answer, which has to wait for the vocabulary.
    pub answer: RwSignal<Option<Result<Arc<Report>, Failure>>>,
    pub busy: RwSignal<bool>,
    /// Whether the text or the vocabulary changed after the request in flight was sent.
    outdated: StoredValue<bool>,
}

impl Finder {
    /// Asks at once, even with no text, so that the vocabulary loads while the user pastes.
    pub fn new() -> Self {
        let finder = Self {
            text: RwSignal::default(),
            answer: RwSignal::default(),
            busy: RwSignal::default(),
            outdated: StoredValue::default(),
        };
        Effect::new(move || {
            workers::track_settings();
            finder.text.track();
            if engine_ready() {
                finder.refresh();
            }
        });
        finder
    }

    fn refresh(self) {
        self.outdated.set_value(true);
        if self.busy.get_untracked() {
            return;
        }
        self.busy.set(true);
        spawn_local(async move {
            while self.outdated.get_value() {
                self.outdated.set_value(false);
                let reply = workers::call(FindDiseases { text: self.text.get_untracked() }).await;
                self.answer.set(Some(reply.map(Arc::new)));
            }
            self.busy.set(false);
        });
    }
}
