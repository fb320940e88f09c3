//! The open table: opening it, and exporting it.

use super::{
    desk::Desk,
    file::{File, SLICE, deflate, parse_lines},
    office::{Office, Source, Table},
};
use crate::{
    i18n::{Phrase, t, tr},
    storage::{Columns, TextColumn},
    systems::{named, position},
    tasks::{breathe, painted},
    ui::download,
    workers,
};
use guiyi::{
    coder::Record,
    review::{Answer, Decisions, Group, Queue, Shape, Wording},
};
use guiyi_worker::{
    Failure, Request, SystemName,
    procedures::Normalize,
    workbench::{Deflated, ExportTable, OpenTable, OpenedTable, Problem},
};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

const READING: Phrase = t("正在读取表格…", "Reading the table…");
/// A file up to this size is read or written in less time than another worker takes to start.
const SMALL_BYTES: usize = 64 << 10;

impl Source {
    /// Runs a request that works through the whole file.
    async fn ask<R: Request>(&self, request: R) -> Result<R::Reply, Failure> {
        let is_small = self.file.bytes.len() <= SMALL_BYTES;
        workers::call_or_batch(request, !is_small).await
    }
}

impl Office {
    /// Opens a table. A decisions file that lands here is merged.
    pub fn open_file(self, file: web_sys::File) {
        self.run(READING, async move {
            match File::read(file).await? {
                file if Decisions::is_file(&file.bytes) => self.merge_decisions(file).await,
                file => self.replace_table(file).await,
            }
        });
    }

    pub fn open_text(self, name: &str, text: String) {
        // The mark spares pasted text any guess at its encoding.
        let bytes = format!("\u{feff}{text}").into_bytes().into();
        self.run(READING, self.replace_table(File { name: name.to_owned(), bytes }));
    }

    async fn replace_table(self, file: File) -> Result<(), Problem> {
        let earlier = self.table.get_untracked().and_then(|table| table.kept_as);
        self.open_table(Source { file: Arc::new(file), columns: Columns::default() }, None).await?;
        if let Some(id) = earlier {
            self.leave_table(&id).await;
        }
        Ok(())
    }

    pub fn choose_columns(self, columns: Columns) {
        self.run(READING, async move {
            let Some(Table { source, kept_as, .. }) = self.table.get_untracked() else {
                return Ok(());
            };
            let columns = Columns { roles: source.columns.roles, ..columns };
            let source = Source { columns, file: source.file };
            self.open_table(source.clone(), kept_as.clone()).await?;
            if let Some(id) = kept_as {
                self.store_table(id, &source).await;
            }
            Ok(())
        });
    }

    pub(super) async fn open_table(
        self,
        source: Source,
        kept_as: Option<String>,
    ) -> Result<(), Problem> {
        let OpenedTable { outline, groups } = source.ask(self.table_request(&source)).await??;
        let mut shares = Vec::new();
        for (desk, lines) in self.desks().zip(groups) {
            if outline.has(desk.system.0) {
                desk.open().await?;
            }
            shares.push((desk, parse_lines::<Group>(&lines).await?));
        }
        let first = shares.iter().find(|(_, groups)| !groups.is_empty());
        let first = first.map_or(self.first_desk(), |(desk, _)| *desk);
        for (desk, groups) in shares {
            desk.fill_queue(groups).await;
        }
        let outline = Arc::new(outline);
        self.show_desk(first.system.0);
        self.reset_stays(outline.has_only_codes);
        self.table.set(Some(Table { source, outline, kept_as, has_new_work: false }));
        self.desks().for_each(Desk::resume_coding);
        // The desk and its rows are each most of a frame's work.
        painted().await;
        self.desks().for_each(Desk::reset_list);
        Ok(())
    }

    pub fn table_request(self, Source { file, columns }: &Source) -> OpenTable {
        let Columns { texts, codes, .. } = columns.clone();
        let column =
            |TextColumn(sheet, column, system)| (sheet, column, SystemName(named(&system)));
        let columns = texts.into_iter().map(column).collect();
        OpenTable { bytes: file.bytes.clone(), columns, codes }
    }

    pub fn close_table(self) {
        self.run(t("正在关闭…", "Closing…"), async move {
            self.desks().for_each(Desk::clear_queue);
            self.reset_stays(false);
            let closed = self.table.write().take();
            if let Some(id) = closed.and_then(|table| table.kept_as) {
                self.leave_table(&id).await;
            }
            Ok(())
        });
    }

    pub fn export_table(self, as_csv: bool, shape: Shape) {
        self.run(t("正在导出…", "Exporting…"), async move {
            let Some(Table { source, .. }) = self.table.get_untracked() else { return Ok(()) };
            let mut answers = Vec::new();
            for desk in untrack(|| self.desks_at_work()) {
                desk.settle().await?;
                // A worker that lacked its model would have the whole export sent twice.
                source.ask(Normalize::suggestions(desk.system, Vec::new())).await?;
                answers.push((desk.system, desk.answers().await?));
            }
            let (table, roles) = (self.table_request(&source), source.columns.roles.clone());
            let wording = tr(Wording::Chinese, Wording::English);
            let bytes =
                source.ask(ExportTable { table, answers, roles, as_csv, shape, wording }).await??;
            self.save_export(&source, tr("已编码", "coded"), as_csv, &bytes);
            Ok(())
        });
    }

    /// Offers an export under the table's name and a `suffix`.
    pub(super) fn save_export(self, source: &Source, suffix: &str, as_csv: bool, bytes: &[u8]) {
        let name = &source.file.name;
        let stem = name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0);
        let (extension, media_type) = match as_csv {
            true => ("csv", "text/csv"),
            false => ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        };
        download(&format!("{stem}-{suffix}.{extension}"), media_type, bytes);
        self.change_table(|table| table.has_new_work = false);
    }
}

impl Desk {
    /// Codes this system's share of the table afresh. The other systems keep their records.
    pub(super) async fn reopen_table(self) -> Result<(), Problem> {
        let table = self.office.table.get_untracked();
        let Some(table) = table.filter(|table| table.outline.has(self.system.0)) else {
            return Ok(());
        };
        let opened = table.source.ask(self.office.table_request(&table.source)).await??;
        self.fill_queue(parse_lines(&opened.groups[position(self.system.0)]).await?).await;
        self.resume_coding();
        painted().await;
        self.reset_list();
        Ok(())
    }

    async fn fill_queue(self, groups: Vec<Group>) {
        let mut groups = groups.into_iter();
        self.clear_queue();
        self.change_queue(|queue| queue.reserve(groups.len()));
        while groups.len() > 0 {
            self.change_queue(|queue| queue.extend(groups.by_ref().take(SLICE)));
            breathe().await;
        }
    }

    pub(super) fn clear_queue(self) {
        self.stop_coding();
        let mut items = self.change_queue(Queue::clear);
        self.reset_list();
        spawn_local(async move {
            while !items.is_empty() {
                items.truncate(items.len().saturating_sub(4 * SLICE));
                breathe().await;
            }
        });
    }

    /// JSON Lines of each text and its answer.
    async fn answers(self) -> Result<Deflated, Failure> {
        let count = self.with_queue(|queue| queue.items().len());
        let records = (0..count).filter_map(|at| self.with_queue(|queue| queue.answer(at)));
        let line =
            |record: Record| serde_json::to_string(&(&record.text, Answer::from(&record))).ok();
        Ok(deflate(records.filter_map(line)).await?.0)
    }
}
