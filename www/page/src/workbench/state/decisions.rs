//! Keeping decisions: in storage, in other tabs, in the engine, and in files.

use super::{
    DESK, File, SLICE, breathe, change_queue, coding, parse_lines, run, storage, with_queue,
};
use crate::{
    i18n::tf,
    ui::{announce, download},
    workers,
};
use gloo::{events::EventListener, timers::callback::Timeout};
use guiyi::review::{Decision, Decisions, Edit, How};
use guiyi_worker::workbench::{Problem, ReadDecisions, UseDecisions};
use leptos::{prelude::*, task::spawn_local};
use std::{
    cell::{Cell, RefCell},
    sync::Arc,
};
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

/// How long after the last edit the engine hears of it.
const QUIET_MILLISECONDS: u32 = 250;

thread_local! {
    static OTHER_TABS: Option<BroadcastChannel> =
        storage::is_allowed().then(|| BroadcastChannel::new("guiyi.decisions").ok()).flatten();
    static NEXT_SYNC: Cell<Option<Timeout>> = const { Cell::new(None) };
    static WRITES_UNDER_WAY: Cell<usize> = const { Cell::new(0) };
    /// Edits that other tabs made before this one had loaded.
    static EARLY: RefCell<Vec<Edit>> = const { RefCell::new(Vec::new()) };
}

/// How many decisions there are.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub all: usize,
    /// Those in use that differ from the engine's answer.
    pub corrections: usize,
    /// Those that do not fit the catalog in use.
    pub misfits: usize,
}

pub(super) async fn load() -> Decisions {
    let (mut decisions, mut damaged) = (Decisions::default(), 0);
    storage::each_decision(|json| match json.and_then(|json| serde_json::from_str(&json).ok()) {
        Some(decision) => decisions.insert(Arc::new(decision)),
        None => damaged += 1,
    })
    .await;
    if damaged > 0 {
        DESK.storage_trouble.set(Some(Problem::new(
            format!("有 {damaged} 条已保存的确认记录损坏，无法读取"),
            format!("{damaged} stored decisions are damaged and could not be read"),
        )));
    }
    decisions
}

/// Whether closing the page now would lose a decision.
pub fn is_unsaved() -> bool {
    DESK.has_unsaved_decisions.get() || WRITES_UNDER_WAY.get() > 0
}

/// Applies those of `edits` that still hold, and returns them with the work of storing them.
pub(super) fn commit(mut edits: Vec<Edit>) -> (Vec<Edit>, impl Future<Output = ()>) {
    change_queue(|queue| edits.retain(|edit| queue.apply(edit)));
    let json = |decision: &Arc<Decision>| serde_json::to_string(decision).unwrap_or_default();
    let key = |decision: &Decision| format!("{}\t{}", decision.catalog, decision.text);
    let changes = edits.iter().map(|edit| (key(edit.subject()), edit.after.as_ref().map(json)));
    let changes: Vec<_> = changes.collect();
    let sides: Vec<_> = edits.iter().map(|edit| (&edit.before, &edit.after)).collect();
    let message = serde_json::to_string(&sides).unwrap_or_default();
    WRITES_UNDER_WAY.set(WRITES_UNDER_WAY.get() + 1);
    sync_soon();
    let store = async move {
        if !changes.is_empty() && !storage::set_decisions(changes).await {
            DESK.has_unsaved_decisions.set(true);
        }
        // Sent once stored, so that a tab that is just opening reads it or hears of it.
        OTHER_TABS.with(|tabs| tabs.as_ref().map(|tabs| tabs.post_message(&message.into())));
        WRITES_UNDER_WAY.set(WRITES_UNDER_WAY.get() - 1);
    };
    (edits, store)
}

/// Plans and commits an edit for each of `subjects`, a slice at a time.
pub(super) async fn commit_each<T>(subjects: &[T], plan: impl Fn(&T) -> Option<Edit>) -> Vec<Edit> {
    let mut all = Vec::new();
    for slice in subjects.chunks(SLICE / 2) {
        let (mut edits, store) = commit(slice.iter().filter_map(&plan).collect());
        all.append(&mut edits);
        futures::join!(store, breathe());
    }
    all
}

pub(super) fn follow_other_tabs() {
    let hear = |event: &web_sys::Event| {
        let message = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
        let sides: Vec<_> = serde_json::from_str(&message).unwrap_or_default();
        let edits = sides.into_iter().map(|(before, after)| Edit { before, after });
        EARLY.with_borrow_mut(|early| early.extend(edits));
        catch_up();
    };
    OTHER_TABS
        .with(|tabs| tabs.as_ref().map(|tabs| EventListener::new(tabs, "message", hear).forget()));
}

/// Applies what other tabs have done. Where both changed one text, the weightier decision stands.
pub(super) fn catch_up() {
    change_queue(|queue| {
        for edit in EARLY.take() {
            if !queue.apply(&edit)
                && let Some(merged) = edit.after.and_then(|decision| queue.merge(&decision))
            {
                queue.apply(&merged);
            }
            sync_soon();
        }
    });
}

fn sync_soon() {
    NEXT_SYNC.set(Some(Timeout::new(QUIET_MILLISECONDS, || {
        if WRITES_UNDER_WAY.get() > 0 {
            return sync_soon();
        }
        spawn_local(async {
            if let Err(problem) = sync().await {
                DESK.problem.set(Some(problem));
            }
        });
    })));
}

/// Counts the decisions and hands them to the engine. Bulk ones only repeat its own answers.
pub(super) async fn sync() -> Result<(), Problem> {
    let (decisions, tally) = with_queue(|queue| {
        let (taught, all) = (queue.taught(), queue.decisions().iter().count());
        let corrections = taught.iter().filter(|one| one.how == How::Corrected).count();
        let tally = Tally { all, corrections, misfits: queue.misfit_count() };
        (taught.iter().map(|decision| decision.confirmed()).collect(), tally)
    });
    DESK.tally.set(tally);
    workers::configure(UseDecisions { decisions }).await?;
    coding::recode_echoes().await
}

pub fn import(file: web_sys::File) {
    run(("正在合并确认记录…", "Merging decisions…"), async move {
        let bytes = File::read(file).await?.bytes;
        let read: Vec<Arc<Decision>> =
            parse_lines(&workers::call(ReadDecisions { bytes }).await??).await?;
        let step = commit_each(&read, |decision| with_queue(|queue| queue.merge(decision))).await;
        let (taken, kept) = (step.len(), read.len() - step.len());
        DESK.history.write().record(step);
        announce(tf!(
            "已并入 {taken} 条；另有 {kept} 条本机已有相同或更新的记录",
            "Merged {taken}; for {kept}, the same or a later decision was already here"
        ));
        Ok(())
    });
}

pub fn export() {
    let file = with_queue(|queue| queue.decisions().to_file());
    download("guiyi-decisions.json", "application/json", file.as_bytes());
    DESK.has_unsaved_decisions.set(false);
}

/// Forgets one decision, as a step that can be undone.
pub fn forget(decision: Arc<Decision>) {
    super::review::take_step(Edit { before: Some(decision), after: None });
}
