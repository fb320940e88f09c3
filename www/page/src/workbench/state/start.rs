//! Setting the desks up from storage, and keeping them in step with other tabs.

use super::{
    desk::{Desk, Setup},
    office::Office,
};
use crate::{
    batches::Batches,
    i18n::t,
    leaving::warn_before_leaving,
    storage::{self, Change},
    tasks::{breathe, is_wanted, set_ready, want},
    workers,
};
use guiyi::SYSTEMS;
use guiyi_worker::{SystemName, procedures::Normalize, workbench::Problem};
use leptos::{prelude::*, task::spawn_local};

impl Office {
    /// Makes the office, for the views below the calling component.
    pub fn provide() {
        let office = Self::default();
        let desks = SYSTEMS.map(|system| Desk::new(office, SystemName(system)));
        for desk in desks {
            let request = move |texts| Normalize::suggestions(desk.system, texts);
            let batches = Batches::new(request, move |coded| desk.take_records(coded));
            desk.batches.set_value(Some(batches));
        }
        office.desks.set_value(desks.into());
        warn_before_leaving(move || {
            let table = office.table.read();
            office.would_lose_decisions()
                || !office.conflicts.read().is_empty()
                || table.as_ref().is_some_and(|table| table.has_new_work && table.kept_as.is_none())
        });
        provide_context(office);
    }

    /// Puts what is stored to use. It is read at once, and the default system's share goes to the
    /// workers when its model is `loaded`.
    pub fn restore(self, loaded: impl Future + 'static) {
        self.run(t("正在准备…", "Getting ready…"), async move {
            let desk = self.first_desk();
            let turn = desk.opening.get_value().lock_owned().await;
            storage::watch(move |change| self.follow(change));
            let ((), setup, _) = futures::join!(self.read_journal(), desk.read_setup(), loaded);
            desk.take_up(setup).await?;
            drop(turn);
            self.restore_table().await
        });
    }

    fn follow(self, change: Change) {
        match change {
            Change::Edits(lines) => self.hear_edits(&lines),
            Change::Files => spawn_local(async move {
                self.list_stored().await;
                for desk in self.desks().filter(|desk| untrack(|| is_wanted(desk.system.0))) {
                    if desk.open().await.is_ok() {
                        desk.follow_setup().await;
                    }
                }
            }),
            Change::Erased => {}
        }
    }
}

impl Desk {
    /// Loads the system's model, catalog and decisions, unless that is done. Until something needs
    /// them, they cost no worker any memory.
    pub async fn open(self) -> Result<(), Problem> {
        want(self.system.0);
        let _turn = self.opening.get_value().lock_owned().await;
        if self.queue.read_untracked().is_some() {
            return Ok(());
        }
        self.failure.set(None);
        let loaded = workers::load(self.system).await;
        loaded.inspect_err(|failure| self.failure.set(Some(failure.clone())))?;
        self.take_up(self.read_setup().await).await
    }

    pub fn start_opening(self) {
        spawn_local(async move {
            let outcome = self.open().await;
            // A model that is missing has a notice of its own.
            if self.failure.read_untracked().is_none() {
                self.office.report(outcome);
            }
        });
    }

    async fn take_up(self, setup: Option<Setup>) -> Result<(), Problem> {
        // The decisions must still open, to be exported, if the workers cannot take the setup.
        self.office.unless_trouble(self.configure(setup.unwrap_or_default(), None).await);
        // Most visits have no decisions, and need not wait for the page's copy of the catalog.
        if self.waiting.read_value().iter().next().is_none() {
            set_ready(self.system.0);
        }
        // What the user has typed meanwhile goes to the worker first.
        breathe().await;
        let outcome = self.start_queue().await.and(self.follow_learning().await);
        set_ready(self.system.0);
        outcome
    }
}
