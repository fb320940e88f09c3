//! The list on show, and a coder's actions on its current row.

use super::{DESK, decisions, run, table, with_queue};
use crate::{i18n::tf, ui::announce};
use guiyi::review::{Coded, Edit, Filter, History, Queue};
use leptos::{prelude::*, task::spawn_local};

const REACTION_MILLISECONDS: u64 = 400;

#[derive(Default)]
pub struct List {
    pub filter: ArcRwSignal<Filter>,
    pub query: ArcRwSignal<String>,
    /// The texts on show. Decisions leave it as it is, so no row moves under the coder.
    pub order: ArcRwSignal<Vec<usize>>,
    /// A position in `order`.
    pub cursor: ArcRwSignal<usize>,
    /// Whether the coder has started on this order, which then no result may change.
    is_in_use: ArcRwSignal<bool>,
    /// When new results last put another row under the cursor.
    moved_at: ArcRwSignal<u64>,
    /// Whether results came once the order was in use.
    pub is_stale: ArcRwSignal<bool>,
}

/// The current row's position in the queue.
pub fn current() -> Option<usize> {
    DESK.list.order.read().get(DESK.list.cursor.get()).copied()
}

pub(super) fn reset() {
    DESK.list.query.set(String::new());
    show(Filter::All);
}

/// Lists the texts that pass `filter` and the query, from the top.
pub fn show(filter: Filter) {
    let list = &DESK.list;
    list.filter.set(filter);
    list.order.set(with_queue(|queue| queue.order(filter, &list.query.read_untracked())));
    list.cursor.set(0);
    list.is_in_use.set(false);
    list.is_stale.set(false);
}

pub fn sort_again() {
    show(DESK.list.filter.get_untracked());
}

pub fn results_came() {
    if DESK.list.is_in_use.get_untracked() {
        return DESK.list.is_stale.set(true);
    }
    let shown = current();
    sort_again();
    if current() != shown {
        DESK.list.moved_at.set(now());
    }
}

/// Keeps the rows where they are from now on.
pub fn hold_order() {
    DESK.list.is_in_use.set(true);
}

pub fn go_to(position: usize) {
    hold_order();
    DESK.list.cursor.set(position.min(DESK.list.order.read_untracked().len().saturating_sub(1)));
}

pub fn move_by(rows: isize) {
    go_to(DESK.list.cursor.get_untracked().saturating_add_signed(rows));
}

/// Goes to the next row that nobody has decided, or just to the next.
fn advance() {
    let (order, cursor) = (DESK.list.order.read_untracked(), DESK.list.cursor.get_untracked());
    let open = with_queue(|queue| {
        (cursor + 1..order.len())
            .find(|position| queue.items()[order[*position]].decision.is_none())
    });
    go_to(open.unwrap_or(cursor + 1));
}

fn now() -> u64 {
    js_sys::Date::now() as u64
}

/// Takes the step that `plan` gives for the current row. Says whether there was one.
fn act(plan: impl FnOnce(&Queue, usize) -> Option<Edit>) -> bool {
    hold_order();
    // A key that is pressed just as the row changes was meant for the row before.
    let is_seen = !DESK.progress.get_untracked().is_running
        || now().abs_diff(DESK.list.moved_at.get_untracked()) > REACTION_MILLISECONDS;
    let is_free = is_seen && DESK.task.get_untracked().is_none();
    let edit = current().filter(|_| is_free).and_then(|at| with_queue(|queue| plan(queue, at)));
    edit.map(take_step).is_some()
}

pub(super) fn take_step(edit: Edit) {
    let (step, store) = decisions::commit(vec![edit]);
    spawn_local(store);
    record(step);
}

fn record(step: Vec<Edit>) {
    hold_order();
    DESK.history.write().record(step);
    table::change(|table| table.has_new_work = true);
}

/// Confirms the current row as it stands, and goes on.
pub fn accept() {
    let is_settled = with_queue(|queue| current().is_some_and(|at| queue.items()[at].is_settled()));
    if is_settled
        || act(|queue, at| Some(queue.decide(at, queue.items()[at].answer()?.entries, now())))
    {
        advance();
    }
}

/// Makes `entries` the current row's answer, and goes on. None means that it is no procedure.
pub fn choose(entries: Vec<Coded>) {
    if act(|queue, at| Some(queue.decide(at, entries, now()))) {
        advance();
    }
}

/// Adds an entry to the current row or removes it, and stays.
pub fn toggle(entry: Coded) {
    act(|queue, at| Some(queue.toggle(at, entry, now())));
}

/// Adds an entry to the current row, unless it has it, and stays.
pub fn add(entry: Coded) {
    act(|queue, at| {
        (!queue.items()[at].entries().contains(&entry)).then(|| queue.toggle(at, entry, now()))
    });
}

/// Forgets the current row's decision.
pub fn reopen() {
    act(Queue::reopen);
}

pub fn candidate(number: usize) -> Option<Coded> {
    with_queue(|queue| Some(queue.items()[current()?].candidates().into_iter().nth(number)?.0))
}

/// Accepts the unreviewed rows among `rows`, as one step.
pub fn accept_in_bulk(rows: Vec<usize>) {
    run(("正在批量确认…", "Accepting…"), async move {
        let plan = |at: &usize| with_queue(|queue| queue.accept_in_bulk(*at, now()));
        let step = decisions::commit_each(&rows, plan).await;
        let count = step.len();
        record(step);
        announce(tf!(
            "已确认 {count} 条，可用 Ctrl+Z 撤销",
            "Accepted {count}. Ctrl+Z takes it back"
        ));
        Ok(())
    });
}

pub fn undo() {
    travel(History::undo);
}

pub fn redo() {
    travel(History::redo);
}

fn travel(step: fn(&mut History) -> Vec<Edit>) {
    if DESK.task.get_untracked().is_some() {
        return;
    }
    let edits = step(&mut DESK.history.write());
    table::change(|table| table.has_new_work |= !edits.is_empty());
    match &edits[..] {
        [] => {}
        [edit] => {
            let at = with_queue(|queue| queue.find(&edit.subject().text));
            let position = DESK.list.order.read_untracked().iter().position(|row| Some(*row) == at);
            match position {
                Some(position) => go_to(position),
                None => announce(tf!("已改回：{}", "Changed back: {}", edit.subject().text)),
            }
            spawn_local(decisions::commit(edits).1);
        }
        _ => run(("正在处理…", "Working…"), async move {
            decisions::commit_each(&edits, |edit| Some(edit.clone())).await;
            Ok(())
        }),
    }
}
