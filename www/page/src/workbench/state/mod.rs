//! The workbench's state, and everything that changes it. The views only draw it.

pub mod catalogs;
pub mod coding;
pub mod decisions;
pub mod learning;
pub mod review;
pub mod storage;
pub mod table;

use futures::{channel::oneshot, future::select};
use gloo::timers::future::TimeoutFuture;
use guiyi::review::{History, Mapping, Queue};
use guiyi_worker::{Bytes, workbench::Problem};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::sync::{Arc, LazyLock};

/// How many texts or decisions are handled between two frames.
const SLICE: usize = 1_000;

/// The page has one desk, which the header and the privacy view also look at.
pub static DESK: LazyLock<Desk> = LazyLock::new(Desk::default);

#[derive(Default)]
pub struct Desk {
    /// Set once the catalog and the stored decisions are loaded.
    queue: ArcRwSignal<Option<Queue>>,
    pub history: ArcRwSignal<History>,
    pub table: ArcRwSignal<Option<table::Table>>,
    pub progress: ArcRwSignal<coding::Progress>,
    pub list: review::List,
    /// The name of the user's catalog file.
    pub catalog_name: ArcRwSignal<Option<String>>,
    pub mapping: ArcRwSignal<Option<Arc<(File, Mapping)>>>,
    pub tally: ArcRwSignal<decisions::Tally>,
    /// How many corrections the adapter in use has learned from.
    pub learned: ArcRwSignal<Option<usize>>,
    /// Whether some decisions are neither in storage nor in a saved file.
    pub has_unsaved_decisions: ArcRwSignal<bool>,
    /// Why storage cannot be trusted.
    pub storage_trouble: ArcRwSignal<Option<Problem>>,
    /// Why the last task failed.
    pub problem: ArcRwSignal<Option<Problem>>,
    /// What the running task is doing, in Chinese and English.
    pub task: ArcRwSignal<Option<(&'static str, &'static str)>>,
}

/// A file that the user brought.
#[derive(Clone, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    pub bytes: Bytes,
}

impl File {
    pub async fn read(file: web_sys::File) -> Result<Self, Problem> {
        let (name, limit) = (file.name(), guiyi::table::MAX_FILE_BYTES);
        if file.size() > limit as f64 {
            return Err(guiyi::table::Error::Limit(limit >> 20, "MB").into());
        }
        let bytes = gloo::file::futures::read_as_bytes(&file.into()).await;
        let unreadable = |cause| Problem::new("无法读取这个文件，它可能正被其他程序占用", cause);
        Ok(Self { name, bytes: bytes.map_err(unreadable)?.into() })
    }
}

/// Looks at the queue, and follows its changes. Before it is loaded, the answer is the default.
pub fn with_queue<T: Default>(look: impl FnOnce(&Queue) -> T) -> T {
    DESK.queue.with(|queue| queue.as_ref().map(look).unwrap_or_default())
}

fn change_queue<T: Default>(change: impl FnOnce(&mut Queue) -> T) -> T {
    DESK.queue.write().as_mut().map(change).unwrap_or_default()
}

/// Runs a long task after those started before it, and shows its label and its failure.
pub fn run(
    label: (&'static str, &'static str),
    task: impl Future<Output = Result<(), Problem>> + 'static,
) {
    static TURN: LazyLock<futures::lock::Mutex<()>> = LazyLock::new(Default::default);
    DESK.problem.set(None);
    DESK.task.set(Some(label));
    spawn_local(async move {
        let _turn = TURN.lock().await;
        DESK.task.set(Some(label));
        if let Err(problem) = task.await {
            DESK.problem.set(Some(problem));
        }
        DESK.task.set(None);
    });
}

/// Lets the browser draw a frame and take input. A hidden tab has neither, and slow timers.
async fn breathe() {
    if !document().hidden() {
        TimeoutFuture::new(0).await;
    }
}

/// Waits until the browser has drawn what there is, or has had the time to.
async fn next_frame() {
    if !document().hidden() {
        let (drawn, wait) = oneshot::channel();
        request_animation_frame(move || drawn.send(()).unwrap_or_default());
        // A tab that is hidden meanwhile draws no frame.
        select(wait, TimeoutFuture::new(100)).await;
        breathe().await;
    }
}

/// Reads a worker's JSON Lines without holding up a frame.
async fn parse_lines<T: DeserializeOwned>(bytes: &[u8]) -> Result<Vec<T>, Problem> {
    let mut values = Vec::new();
    for value in serde_json::Deserializer::from_slice(bytes).into_iter() {
        values.push(value.map_err(guiyi_worker::Failure::from)?);
        if values.len() % (2 * SLICE) == 0 {
            breathe().await;
        }
    }
    Ok(values)
}

/// Puts what is stored to use. `ready` is dropped once the engine's answers can be trusted.
pub fn restore(loaded: impl Future + 'static, ready: oneshot::Sender<()>) {
    run(("正在准备…", "Getting ready…"), async move {
        decisions::follow_other_tabs();
        let catalog = storage::get(storage::Slot::Catalog);
        let (stored, catalog, _) = futures::join!(decisions::load(), catalog, loaded);
        catalogs::restore(catalog).await;
        // Most visits have nothing learned, and need not wait for the page's copy of the catalog.
        let ready = stored.iter().next().is_some().then_some(ready);
        // What the user has typed meanwhile goes to the worker first.
        breathe().await;
        catalogs::adopt(stored).await?;
        drop(ready);
        catalogs::restore_mapping().await;
        table::restore().await
    });
}
