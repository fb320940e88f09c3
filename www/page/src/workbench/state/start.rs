//! Setting the desk up from storage, and keeping it in step with other tabs.

use super::desk::Desk;
use crate::{
    batches::Batches,
    i18n::t,
    leaving::warn_before_leaving,
    storage::{self, Change},
    tasks::breathe,
};
use futures::channel::oneshot;
use guiyi::system::System;
use guiyi_worker::procedures::Normalize;
use leptos::{prelude::*, task::spawn_local};

impl Desk {
    /// Makes the desk of a system, for the views below the calling component.
    pub fn provide(system: &'static System) -> Self {
        let desk = Self::new(system);
        let request = move |texts| Normalize::suggestions(desk.system, texts);
        desk.batches.set_value(Some(Batches::new(request, move |coded| desk.take_records(coded))));
        warn_before_leaving(move || {
            let table = desk.table.read();
            desk.would_lose_decisions()
                || !desk.conflicts.read().is_empty()
                || table.as_ref().is_some_and(|table| table.has_new_work && table.kept_as.is_none())
        });
        provide_context(desk);
        desk
    }

    /// Puts what is stored to use, and returns once the engine's answers can be trusted. It is
    /// read at once, and goes to the workers when the model is `loaded`.
    pub async fn restore(self, loaded: impl Future + 'static) {
        let (ready, wait) = oneshot::channel::<()>();
        self.run(t("正在准备…", "Getting ready…"), async move {
            storage::watch(move |change| self.follow(change));
            let (decisions, setup, _) =
                futures::join!(self.read_journal(), self.read_setup(), loaded);
            // The decisions must still open, to be exported, if the workers cannot take the setup.
            self.unless_trouble(self.configure(setup.unwrap_or_default(), None).await);
            // Most visits have no decisions, and need not wait for the page's copy of the catalog.
            let ready = decisions.iter().next().is_some().then_some(ready);
            // What the user has typed meanwhile goes to the worker first.
            breathe().await;
            self.start_queue(decisions).await?;
            drop(ready);
            self.restore_table().await
        });
        let _ = wait.await;
    }

    fn follow(self, change: Change) {
        match change {
            Change::Edits(lines) => self.hear_edits(&lines),
            Change::Files => spawn_local(async move {
                self.list_stored().await;
                self.follow_setup().await;
            }),
            Change::Erased => {}
        }
    }
}
