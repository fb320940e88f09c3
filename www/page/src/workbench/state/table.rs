//! The open table: opening it, and exporting it.

use super::{
    desk::{Desk, Source, Table},
    file::{File, SLICE, parse_lines},
};
use crate::{
    i18n::{Phrase, t, tr},
    storage::Columns,
    tasks::{breathe, painted},
    ui::download,
    workers,
};
use guiyi::review::{Answer, Decisions, Group, Queue, Shape, Wording};
use guiyi_worker::{
    procedures::Normalize,
    workbench::{ExportTable, OpenTable, Problem},
};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

/// Room for one text and its answer, so that an export seldom has to move them all.
const ANSWER_BYTES: usize = 256;
const READING: Phrase = t("正在读取表格…", "Reading the table…");

impl Desk {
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
            let source = Source { columns, ..source };
            self.open_table(source.clone(), kept_as.clone()).await?;
            if let Some(id) = kept_as {
                self.store_table(id, &source).await;
            }
            Ok(())
        });
    }

    pub(super) async fn reopen_table(self) -> Result<(), Problem> {
        let Some(table) = self.table.get_untracked() else { return Ok(()) };
        self.open_table(table.source, table.kept_as).await?;
        self.change_table(|reopened| reopened.has_new_work = table.has_new_work);
        Ok(())
    }

    pub(super) async fn open_table(
        self,
        source: Source,
        kept_as: Option<String>,
    ) -> Result<(), Problem> {
        let opened = workers::batch(self.request(&source)).await??;
        let mut groups = parse_lines::<Group>(&opened.groups).await?.into_iter();
        self.clear_queue();
        while groups.len() > 0 {
            self.change_queue(|queue| queue.extend(groups.by_ref().take(SLICE)));
            breathe().await;
        }
        let outline = Arc::new(opened.outline);
        self.table.set(Some(Table { source, outline, kept_as, has_new_work: false }));
        self.resume_coding();
        // The desk and its rows are each most of a frame's work.
        painted().await;
        self.reset_list();
        Ok(())
    }

    fn request(self, Source { file, columns }: &Source) -> OpenTable {
        let Columns { texts, codes } = columns.clone();
        OpenTable { system: self.system, bytes: file.bytes.clone(), columns: texts, codes }
    }

    pub fn close_table(self) {
        self.run(t("正在关闭…", "Closing…"), async move {
            self.clear_queue();
            let closed = self.table.write().take();
            if let Some(id) = closed.and_then(|table| table.kept_as) {
                self.leave_table(&id).await;
            }
            Ok(())
        });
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

    pub fn export_table(self, as_csv: bool, shape: Shape) {
        self.run(t("正在导出…", "Exporting…"), async move {
            let Some(Table { source, .. }) = self.table.get_untracked() else { return Ok(()) };
            self.settle().await?;
            // A worker that lacked its model would have the whole export sent twice.
            workers::batch(Normalize::suggestions(self.system, Vec::new())).await?;
            let (table, answers) = (self.request(&source), self.answers().await.into());
            let wording = tr(Wording::Chinese, Wording::English);
            let bytes =
                workers::batch(ExportTable { table, answers, as_csv, shape, wording }).await??;
            let name = &source.file.name;
            let stem = name.rsplit_once('.').map_or(name.as_str(), |parts| parts.0);
            let (extension, media_type) = match as_csv {
                true => ("csv", "text/csv"),
                false => {
                    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
                }
            };
            download(&format!("{stem}-{}.{extension}", tr("已编码", "coded")), media_type, &bytes);
            self.change_table(|table| table.has_new_work = false);
            Ok(())
        });
    }

    /// JSON Lines of each text and its answer.
    async fn answers(self) -> Vec<u8> {
        let count = self.with_queue(|queue| queue.items().len());
        let mut answers = Vec::with_capacity(count * ANSWER_BYTES);
        for start in (0..count).step_by(SLICE) {
            self.with_queue(|queue| {
                for record in (start..count).take(SLICE).filter_map(|at| queue.answer(at)) {
                    let _ =
                        serde_json::to_writer(&mut answers, &(&record.text, Answer::from(&record)));
                }
            });
            breathe().await;
        }
        answers
    }
}
