//! What the code systems share: the table, the tasks, the undo history and storage.

use super::{desk::Desk, file::File, stays::StayDesk};
use crate::{
    i18n::Phrase,
    storage::{About, Columns},
    systems::position,
    tasks::Latest,
};
use futures::lock::Mutex;
use guiyi::{
    review::{Conflict, Edit, History},
    system::System,
};
use guiyi_worker::{
    SystemName,
    workbench::{Outline, Problem},
};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

/// A [`Desk`] for each system, and all that they have in common.
#[derive(Clone, Copy, Default)]
pub struct Office {
    pub(super) desks: StoredValue<Vec<Desk>>,
    /// The system whose queue is on show.
    pub shown: RwSignal<SystemName>,
    /// The system that the catalog's dialog shows.
    pub in_setup: RwSignal<SystemName>,
    pub table: RwSignal<Option<Table>>,
    pub stays: StayDesk,

    pub history: RwSignal<History>,
    pub(super) last_edit: StoredValue<Latest>,
    /// What a merged file disagrees on, until the user has picked.
    pub conflicts: RwSignal<Vec<Conflict>>,
    pub is_library_open: RwSignal<bool>,

    /// The key of each stored file, and what it is.
    pub(super) stored: RwSignal<Vec<(String, About)>>,
    pub(super) journal: StoredValue<Journal>,
    pub backup: RwSignal<Backup>,
    /// Whether the browser has promised to keep what is stored.
    pub is_persistent: RwSignal<bool>,
    /// Why the last use of storage failed.
    pub storage_trouble: RwSignal<Option<Problem>>,
    /// How many stored decisions could not be read.
    pub damaged: RwSignal<usize>,

    /// What the running task is doing.
    pub task: RwSignal<Option<Phrase>>,
    /// Why the last task failed.
    pub problem: RwSignal<Option<Problem>>,
    tasks: Turns,
}

/// Lets one piece of work go on at a time, in order.
pub(super) type Turns = StoredValue<Arc<Mutex<()>>>;

#[derive(Clone)]
pub struct Table {
    pub source: Source,
    pub outline: Arc<Outline>,
    /// Its id in storage, if the user chose to keep it.
    pub kept_as: Option<String>,
    /// Whether a decision was made since it was opened or exported.
    pub has_new_work: bool,
}

/// All that it takes to open a table again.
#[derive(Clone)]
pub struct Source {
    pub file: Arc<File>,
    pub(super) columns: Columns,
}

/// Edits on their way to or from storage.
#[derive(Default)]
pub(super) struct Journal {
    pub unwritten: Vec<Edit>,
    pub is_writing: bool,
    pub has_asked_to_persist: bool,
    pub is_read: bool,
    /// Those of other tabs, which wait until it is.
    pub heard: Vec<Edit>,
}

/// Whether a file holds the decisions as they are now.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Backup {
    #[default]
    Current,
    Due,
    /// A file was offered. A page cannot see whether the browser saved it, so the user must say.
    Offered,
}

/// The office that the shell provides.
pub fn use_office() -> Office {
    expect_context()
}

impl Office {
    /// Every system's desk, the default one first.
    pub fn desks(self) -> std::vec::IntoIter<Desk> {
        self.desks.get_value().into_iter()
    }

    pub fn desk(self, system: &System) -> Desk {
        self.desks.read_value()[position(system)]
    }

    /// The default system's desk. It is always open, and keeps the choices that hold for all.
    pub fn first_desk(self) -> Desk {
        self.desks.read_value()[0]
    }

    pub fn shown_desk(self) -> Desk {
        self.desk(self.shown.get().0)
    }

    /// The desks of the systems that the table has columns of.
    pub fn desks_at_work(self) -> Vec<Desk> {
        let table = self.table.read();
        let is_at_work =
            |desk: &Desk| table.as_ref().is_some_and(|table| table.outline.has(desk.system.0));
        self.desks().filter(is_at_work).collect()
    }

    /// The sum of a number that each desk has.
    pub fn total(self, count: impl Fn(Desk) -> usize) -> usize {
        self.desks().map(count).sum()
    }

    pub fn show_desk(self, system: &'static System) {
        let system = SystemName(system);
        self.shown.maybe_update(|shown| std::mem::replace(shown, system) != system);
    }

    /// Shows the next system that the table has columns of.
    pub fn show_next_desk(self) {
        let desks = self.desks_at_work();
        if let Some(at) = desks.iter().position(|desk| desk.system == self.shown.get()) {
            self.show_desk(desks[(at + 1) % desks.len()].system.0);
        }
    }

    pub(super) fn change_table(self, change: impl FnOnce(&mut Table)) {
        self.table.write().as_mut().map(change);
    }

    /// Runs a long task after those started before it, and shows its label and its failure.
    pub fn run(self, label: Phrase, task: impl Future<Output = Result<(), Problem>> + 'static) {
        self.problem.set(None);
        self.task.set(Some(label));
        spawn_local(async move {
            let _turn = self.tasks.get_value().lock_owned().await;
            self.task.set(Some(label));
            self.report(task.await);
            self.task.set(None);
        });
    }

    pub fn report(self, outcome: Result<(), Problem>) {
        if let Err(problem) = outcome {
            self.problem.set(Some(problem));
        }
    }

    /// What storage gave. A failure is shown, and the page carries on in memory.
    pub(super) fn unless_trouble<T>(self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|trouble| self.storage_trouble.set(Some(trouble))).ok()
    }
}
