//! All that the page holds for one code system.

use super::{
    file::File,
    office::{Office, Turns, use_office},
};
use crate::{batches::Batches, tasks::Latest};
use guiyi::{
    catalog::Catalog,
    review::{Decisions, Filter, Mapping, Queue},
};
use guiyi_worker::{Failure, SystemName, workbench::Problem};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// The page's side of a workspace: the workers have the engine, and this has the review.
#[derive(Clone, Copy)]
pub struct Desk {
    pub office: Office,
    pub system: SystemName,
    /// Set once the desk is [open](Desk::open).
    pub(super) queue: RwSignal<Option<Queue>>,
    /// The system's decisions, until the queue has them.
    pub(super) waiting: StoredValue<Decisions>,
    pub(super) opening: Turns,
    /// Why the system's model could not be loaded.
    pub failure: RwSignal<Option<Failure>>,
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
    pub(super) untold: RwSignal<Untold>,
    pub(super) telling: Turns,
    pub(super) last_edit: StoredValue<Latest>,
    /// What the workers were last told of learning.
    pub(super) is_learning_off: StoredValue<bool>,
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
    /// The default system's holds for all.
    pub is_learning_off: bool,
    /// The name that signs decisions, likewise.
    pub coder: String,
    /// The ids of the checks that are switched off, likewise.
    pub checks_off: Vec<String>,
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

/// The desk on show. Whoever holds it is made anew for another.
pub fn use_desk() -> Desk {
    untrack(|| use_office().shown_desk())
}

impl Desk {
    pub(super) fn new(office: Office, system: SystemName) -> Self {
        let (queue, waiting, opening, failure, list, progress, batches) = Default::default();
        let (setup, catalog, preview, mapping, unused) = Default::default();
        let (tally, untold, telling, last_edit, is_learning_off) = Default::default();
        Self {
            office,
            system,
            queue,
            waiting,
            opening,
            failure,
            list,
            progress,
            batches,
            setup,
            catalog,
            preview,
            mapping,
            unused,
            tally,
            untold,
            telling,
            last_edit,
            is_learning_off,
        }
    }

    /// Looks at the queue, and follows its changes. Before it is loaded, the answer is the default.
    pub fn with_queue<T: Default>(self, look: impl FnOnce(&Queue) -> T) -> T {
        self.queue.with(|queue| queue.as_ref().map(look).unwrap_or_default())
    }

    pub(super) fn change_queue<T: Default>(self, change: impl FnOnce(&mut Queue) -> T) -> T {
        self.queue.write().as_mut().map(change).unwrap_or_default()
    }

    /// The key in storage of one of this system's files.
    pub(super) fn key(self, slot: &str) -> String {
        format!("{}/{slot}", self.system.0.name)
    }
}
