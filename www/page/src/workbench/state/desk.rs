//! All that the page holds for one code system.

use super::file::File;
use crate::{
    batches::Batches,
    i18n::Phrase,
    storage::{About, Columns},
    tasks::Latest,
};
use futures::lock::Mutex;
use guiyi::{
    catalog::Catalog,
    review::{Conflict, Edit, Filter, History, Mapping, Queue},
    system::System,
};
use guiyi_worker::{
    SystemName,
    workbench::{Outline, Problem},
};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// The page's side of a workspace: the workers have the engine, and this has the review.
#[derive(Clone, Copy, Default)]
pub struct Desk {
    pub system: SystemName,
    /// Set once the catalog and the stored decisions are loaded.
    pub(super) queue: RwSignal<Option<Queue>>,
    pub history: RwSignal<History>,
    pub table: RwSignal<Option<Table>>,
    pub list: List,
    pub progress: RwSignal<Progress>,
    pub(super) batches: StoredValue<Option<Batches>>,

    pub setup: RwSignal<Setup>,
    /// The catalog in use, once it is loaded.
    pub catalog: RwSignal<Option<Arc<Catalog>>>,
    /// A catalog that waits for the user's word, with what was understood of it.
    pub preview: RwSignal<Option<(Arc<File>, Vec<Problem>)>>,
    pub mapping: RwSignal<Option<Arc<Mapping>>>,
    /// The files of the setup that are not in use, each with the reason.
    pub unused: RwSignal<Vec<(Part, Problem)>>,

    pub tally: RwSignal<Tally>,
    /// What a merged file disagrees on, until the user has picked.
    pub conflicts: RwSignal<Vec<Conflict>>,
    pub is_library_open: RwSignal<bool>,
    pub(super) untold: RwSignal<Untold>,
    pub(super) telling: Turns,
    pub(super) last_edit: StoredValue<Latest>,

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

/// The rows on show.
#[derive(Clone, Copy, Default)]
pub struct List {
    pub filter: RwSignal<Filter>,
    pub query: RwSignal<String>,
    /// The texts on show. Decisions leave it as it is, so no row moves under the coder.
    pub order: RwSignal<Vec<usize>>,
    /// A position in `order`.
    pub cursor: RwSignal<usize>,
    /// Whether results came once the order was in use.
    pub is_stale: RwSignal<bool>,
    /// The questions of the current row that are answered while others are not, with the choices.
    pub replies: RwSignal<BTreeMap<usize, usize>>,
    /// Whether the coder has started on this order, which then no result may change.
    pub(super) is_in_use: StoredValue<bool>,
    /// When the engine last changed what is under the cursor.
    pub(super) changed_at: StoredValue<f64>,
}

/// The coding of the texts that have no record yet.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Progress {
    pub is_running: bool,
    pub seconds_left: Option<u32>,
    /// When it began or resumed, and how many texts were left then.
    pub(super) began: (f64, usize),
    pub(super) sorted_at: f64,
}

/// A hospital's own files.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Catalog,
    Grey,
    Mapping,
    Rules,
}

impl Part {
    pub const EACH: [Self; 4] = [Self::Catalog, Self::Grey, Self::Mapping, Self::Rules];
}

/// What the hospital codes with.
#[derive(Clone, Default, PartialEq)]
pub struct Setup {
    pub(super) files: [Option<Arc<File>>; Part::EACH.len()],
    pub choices: Choices,
}

impl Setup {
    pub fn file(&self, part: Part) -> Option<&Arc<File>> {
        self.files[part as usize].as_ref()
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    /// The ids of the coding rules that are switched off.
    pub rules_off: Vec<String>,
    pub is_learning_off: bool,
    /// The name that signs decisions.
    pub coder: String,
}

/// How many decisions there are.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub all: usize,
    /// Those in use that inform similar wordings.
    pub lessons: usize,
    /// Those that do not fit the catalog in use.
    pub misfits: usize,
}

/// What has changed since the workers were last told.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Untold {
    pub single: bool,
    pub bulk: bool,
    /// Whether a decision that does not fit may have appeared.
    pub misfit: bool,
    /// Whether the workers are being told now.
    pub is_under_way: bool,
}

/// Edits on their way to or from storage.
#[derive(Default)]
pub(super) struct Journal {
    pub unwritten: Vec<Edit>,
    pub is_writing: bool,
    pub has_asked_to_persist: bool,
    /// Those of other tabs, which wait for the queue.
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

/// The desk that the shell provides.
pub fn use_desk() -> Desk {
    expect_context()
}

impl Desk {
    pub(super) fn new(system: &'static System) -> Self {
        Self { system: SystemName(system), ..Self::default() }
    }

    /// Looks at the queue, and follows its changes. Before it is loaded, the answer is the default.
    pub fn with_queue<T: Default>(self, look: impl FnOnce(&Queue) -> T) -> T {
        self.queue.with(|queue| queue.as_ref().map(look).unwrap_or_default())
    }

    pub(super) fn change_queue<T: Default>(self, change: impl FnOnce(&mut Queue) -> T) -> T {
        self.queue.write().as_mut().map(change).unwrap_or_default()
    }

    pub(super) fn change_table(self, change: impl FnOnce(&mut Table)) {
        self.table.write().as_mut().map(change);
    }

    /// Runs a long task after those started before it, and shows its label and its failure.
    pub(super) fn run(
        self,
        label: Phrase,
        task: impl Future<Output = Result<(), Problem>> + 'static,
    ) {
        self.problem.set(None);
        self.task.set(Some(label));
        spawn_local(async move {
            let _turn = self.tasks.get_value().lock_owned().await;
            self.task.set(Some(label));
            self.report(task.await);
            self.task.set(None);
        });
    }

    pub(super) fn report(self, outcome: Result<(), Problem>) {
        if let Err(problem) = outcome {
            self.problem.set(Some(problem));
        }
    }

    /// The key in storage of one of this system's files.
    pub(super) fn key(self, slot: &str) -> String {
        format!("{}/{slot}", self.system.0.name)
    }

    /// What storage gave. A failure is shown, and the page carries on in memory.
    pub(super) fn unless_trouble<T>(self, outcome: Result<T, Problem>) -> Option<T> {
        outcome.map_err(|trouble| self.storage_trouble.set(Some(trouble))).ok()
    }
}
