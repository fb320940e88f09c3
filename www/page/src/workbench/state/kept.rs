//! The tables that the user chose to keep on this machine.
//!
//! Tabs share storage, so only the user's word deletes a table: another tab may be working on it.

use super::{
    file::File,
    office::{Office, Source},
};
use crate::{
    i18n::t,
    storage::{self, About},
};
use guiyi_worker::{Bytes, workbench::Problem};
use leptos::prelude::*;
use std::sync::Arc;

/// The slot whose name is the id of the table that a new tab opens.
const LAST_TABLE: &str = "last-table";

fn slot(id: &str) -> String {
    format!("table/{id}")
}

impl Office {
    /// The id and the name of each kept table.
    pub fn kept_tables(self) -> Vec<(String, String)> {
        let (stored, prefix) = (self.stored.read(), self.key(&slot("")));
        let table = |(key, about): &(String, About)| {
            Some((key.strip_prefix(&prefix)?.to_owned(), about.name.clone()))
        };
        stored.iter().filter_map(table).collect()
    }

    /// Stores the open table, so that it is open again after a reload, or deletes the stored copy.
    pub fn keep_table(self, is_wanted: bool) {
        self.run(t("正在保存…", "Saving…"), async move {
            let Some(table) = self.table.get_untracked() else { return Ok(()) };
            match table.kept_as {
                None if is_wanted => {
                    let (now, salt) = (js_sys::Date::now(), js_sys::Math::random() * 1e6);
                    self.store_table(format!("{now}-{salt:.0}"), &table.source).await;
                }
                Some(id) if !is_wanted => self.delete_table(&id).await,
                _ => {}
            }
            Ok(())
        });
    }

    pub fn open_kept_table(self, id: String) {
        self.run(t("正在读取表格…", "Reading the table…"), self.open_stored_table(id));
    }

    pub fn delete_kept_table(self, id: String) {
        self.run(t("正在删除…", "Deleting…"), async move {
            self.delete_table(&id).await;
            Ok(())
        });
    }

    /// Opens the table that this tab had before a reload or, in a new tab, the one last worked on.
    pub(super) async fn restore_table(self) -> Result<(), Problem> {
        self.list_stored().await;
        let own = storage::of_this_tab().and_then(|tab| tab.get_item(&self.tab_key()).ok()?);
        match own.or_else(|| self.last_table()) {
            Some(id) => self.open_stored_table(id).await,
            None => Ok(()),
        }
    }

    pub(super) async fn store_table(self, id: String, Source { file, columns }: &Source) {
        let about = About { name: file.name.clone(), columns: columns.clone() };
        if self.store(&self.key(&slot(&id)), Some((about, &file.bytes))).await {
            self.change_table(|table| table.kept_as = Some(id.clone()));
            self.remember_table(Some(&id)).await;
        }
    }

    /// Notes that this tab no longer shows the kept table `id`, which stays in storage.
    pub(super) async fn leave_table(self, id: &str) {
        self.remember_table(None).await;
        if self.last_table().as_deref() == Some(id) {
            self.store(&self.key(LAST_TABLE), None).await;
        }
    }

    /// Stores a file, or deletes it. Says whether it is done.
    pub(super) async fn store(self, key: &str, file: Option<(About, &Bytes)>) -> bool {
        let outcome = self.unless_trouble(storage::write(key, file).await);
        self.list_stored().await;
        outcome.is_some()
    }

    pub(super) async fn list_stored(self) {
        let Some(stored) = self.unless_trouble(storage::list().await) else { return };
        self.stored.set(stored);
        let kept = self.kept_tables();
        self.change_table(|table| {
            drop(table.kept_as.take_if(|id| kept.iter().all(|one| one.0 != *id)))
        });
    }

    async fn open_stored_table(self, id: String) -> Result<(), Problem> {
        let found = self.unless_trouble(storage::read(&self.key(&slot(&id))).await).flatten();
        let Some((About { name, columns }, bytes)) = found else { return Ok(()) };
        let source = Source { file: Arc::new(File { name, bytes }), columns };
        self.open_table(source, Some(id.clone())).await?;
        self.remember_table(Some(&id)).await;
        Ok(())
    }

    async fn delete_table(self, id: &str) {
        if self.store(&self.key(&slot(id)), None).await {
            self.leave_table(id).await;
        }
    }

    async fn remember_table(self, id: Option<&str>) {
        if let Some(tab) = storage::of_this_tab() {
            let _ = tab.set_item(&self.tab_key(), id.unwrap_or_default());
        }
        if let Some(id) = id.filter(|id| self.last_table().as_deref() != Some(id)) {
            let about = About { name: id.to_owned(), ..About::default() };
            self.store(&self.key(LAST_TABLE), Some((about, &Bytes::new()))).await;
        }
    }

    fn last_table(self) -> Option<String> {
        let (stored, key) = (self.stored.read_untracked(), self.key(LAST_TABLE));
        stored.iter().find(|file| file.0 == key).map(|file| file.1.name.clone())
    }

    /// A table may hold several systems' columns, and is stored among the default system's files.
    fn key(self, slot: &str) -> String {
        self.first_desk().key(slot)
    }

    fn tab_key(self) -> String {
        format!("guiyi.{}", self.key("table"))
    }
}
