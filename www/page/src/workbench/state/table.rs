//! The open table: opening it, keeping it on this machine, and exporting it.

use super::{
    DESK, File, SLICE, breathe, change_queue, coding, next_frame, parse_lines, review, run,
    storage::{self, Slot},
    with_queue,
};
use crate::{
    i18n::{is_english, tr},
    ui::download,
    workers,
};
use guiyi::review::{Group, Shape, Wording};
use guiyi_worker::{
    procedures::Normalize,
    workbench::{ExportTable, OpenTable, Outline, Problem},
};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Room for one text and its answer, so that an export seldom has to move them all.
const ANSWER_BYTES: usize = 256;
const READING: (&str, &str) = ("正在读取表格…", "Reading the table…");

/// All that it takes to open a table again.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub file: Arc<File>,
    columns: Vec<(usize, usize)>,
}

impl Source {
    fn request(&self) -> OpenTable {
        OpenTable {
            bytes: self.file.bytes.clone(),
            columns: self.columns.clone(),
            codes: Vec::new(),
        }
    }
}

#[derive(Clone)]
pub struct Table {
    pub source: Source,
    pub outline: Arc<Outline>,
    /// Whether the user chose to have it stored.
    pub is_kept: bool,
    /// Whether a decision was made since it was opened or exported.
    pub has_new_work: bool,
}

pub fn open_file(file: web_sys::File) {
    run(READING, async move { replace(File::read(file).await?).await });
}

pub fn open_text(name: &str, text: String) {
    // The mark spares pasted text any guess at its encoding.
    let bytes = format!("\u{feff}{text}").into_bytes().into();
    run(READING, replace(File { name: name.to_owned(), bytes }));
}

async fn replace(file: File) -> Result<(), Problem> {
    let was_kept = current().is_some_and(|table| table.is_kept);
    open(Source { file: Arc::new(file), columns: Vec::new() }, false).await?;
    if was_kept {
        storage::set::<Source>(Slot::Table, None).await;
    }
    Ok(())
}

pub fn choose_columns(columns: Vec<(usize, usize)>) {
    run(READING, async move {
        let Some(Table { source, is_kept, .. }) = current() else { return Ok(()) };
        open(Source { columns, ..source }, is_kept).await?;
        if is_kept {
            keep(true);
        }
        Ok(())
    });
}

pub(super) async fn reopen() -> Result<(), Problem> {
    match current() {
        Some(table) => open(table.source, table.is_kept).await,
        None => Ok(()),
    }
}

pub(super) async fn restore() -> Result<(), Problem> {
    match storage::get(Slot::Table).await {
        Some(source) => open(source, true).await,
        None => Ok(()),
    }
}

async fn open(source: Source, is_kept: bool) -> Result<(), Problem> {
    let opened = workers::batch(source.request()).await??;
    let mut groups = parse_lines::<Group>(&opened.groups).await?.into_iter();
    clear_queue();
    while groups.len() > 0 {
        change_queue(|queue| queue.extend(groups.by_ref().take(2 * SLICE)));
        breathe().await;
    }
    let outline = Arc::new(opened.outline);
    DESK.table.set(Some(Table { source, outline, is_kept, has_new_work: false }));
    coding::resume();
    // The desk and its rows are each most of a frame's work.
    next_frame().await;
    review::reset();
    Ok(())
}

pub fn close() {
    run(("正在关闭…", "Closing…"), async {
        clear_queue();
        let closed = DESK.table.write().take();
        if closed.is_some_and(|table| table.is_kept) {
            storage::set::<Source>(Slot::Table, None).await;
        }
        Ok(())
    });
}

pub(super) fn clear_queue() {
    coding::cancel();
    let mut items = change_queue(|queue| queue.clear());
    review::reset();
    spawn_local(async move {
        while !items.is_empty() {
            items.truncate(items.len().saturating_sub(4 * SLICE));
            breathe().await;
        }
    });
}

/// Stores the table, so that it is open again after a reload, or deletes the stored copy.
pub fn keep(is_wanted: bool) {
    run(("正在保存…", "Saving…"), async move {
        let source = current().filter(|_| is_wanted).map(|table| table.source);
        let is_done = storage::set(Slot::Table, source.as_ref()).await;
        change(|table| table.is_kept = if is_done { is_wanted } else { table.is_kept });
        Ok(())
    });
}

pub fn export(as_csv: bool, shape: Shape) {
    run(("正在导出…", "Exporting…"), async move {
        let Some(Table { source, .. }) = current() else { return Ok(()) };
        // A worker that lacked its model would have the whole export sent twice.
        workers::batch(Normalize::new(Vec::new())).await?;
        let count = with_queue(|queue| queue.items().len());
        let mut answers = Vec::with_capacity(count * ANSWER_BYTES);
        for start in (0..count).step_by(2 * SLICE) {
            with_queue(|queue| {
                for item in queue.items()[start..].iter().take(2 * SLICE) {
                    if let Some(answer) = item.answer() {
                        let _ = serde_json::to_writer(&mut answers, &(&item.group.text, answer));
                    }
                }
            });
            breathe().await;
        }
        let mapping = DESK.mapping.get_untracked().map(|mapping| mapping.0.bytes.clone());
        let wording = if is_english() { Wording::English } else { Wording::Chinese };
        let (table, answers) = (source.request(), answers.into());
        let bytes = workers::batch(ExportTable { table, answers, mapping, as_csv, shape, wording })
            .await??;
        let name = &source.file.name;
        let stem = name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0);
        let (extension, media_type) = match as_csv {
            true => ("csv", "text/csv"),
            false => ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        };
        download(&format!("{stem}-{}.{extension}", tr("已编码", "coded")), media_type, &bytes);
        change(|table| table.has_new_work = false);
        Ok(())
    });
}

pub(super) fn change(update: impl FnOnce(&mut Table)) {
    DESK.table.write().as_mut().map(update);
}

fn current() -> Option<Table> {
    DESK.table.get_untracked()
}
