//! What is in storage, and what is not safe there.

use super::widgets::grouped;
use crate::{
    i18n::{t, tf},
    storage,
    workbench::state::{Backup, Part, use_office},
};
use leptos::prelude::*;

/// Lists what is in storage, whichever tab put it there. It stands in the privacy view.
#[component]
pub fn StoredData() -> impl IntoView {
    let office = use_office();
    let lines = move || {
        let count = grouped(office.total(|desk| desk.tally.read().all));
        let files = office.desks().flat_map(|desk| Part::EACH.map(|part| (desk, part)));
        let files = files.filter_map(|(desk, part)| {
            let label = match part {
                Part::Catalog => t("目录：", "Catalog: "),
                Part::Grey => t("灰码表：", "Grey list: "),
                Part::Mapping => t("对照表：", "Mapping: "),
                Part::Rules => t("本院规则：", "Own rules: "),
            };
            Some(format!("{label}{} ({})", desk.stored_name(part)?, desk.system.0.classification))
        });
        let tables =
            office.kept_tables().into_iter().map(|(_, name)| tf!("表格：{name}", "Table: {name}"));
        let coder = Some(office.first_desk().setup.read().choices.coder.clone())
            .filter(|name| !name.is_empty());
        let lines = [tf!("确认记录：{count} 条，含原文", "Decisions, with their text: {count}")];
        let lines = lines.into_iter().chain(files).chain(tables);
        let lines = lines.chain(coder.map(|name| tf!("编码员：{name}", "Coder: {name}")));
        lines.map(|line| view! { <li>{line}</li> }).collect_view()
    };
    storage::is_allowed().then(|| view! { <ul id="stored-data" class="wb-stored">{lines}</ul> })
}

/// The tables that are kept on this machine, to open or delete.
#[component]
pub fn KeptTables() -> impl IntoView {
    let office = use_office();
    let tables = Memo::new(move |_| office.kept_tables());
    let row = move |(id, name): (String, String)| {
        let deleted = id.clone();
        view! {
            <li>
                <span>{name}</span>
                <span class="toolbar">
                    <button class="button small" on:click=move |_| office.open_kept_table(id.clone())>{t("打开", "Open")}</button>
                    <button class="button quiet small" on:click=move |_| office.delete_kept_table(deleted.clone())>{t("删除", "Delete")}</button>
                </span>
            </li>
        }
    };
    view! {
        <section class="card card-body wb-kept" hidden=move || tables.read().is_empty() on:click:capture=super::widgets::ignore_second_click>
            <h2>{t("保留在本机的表格", "Tables kept on this machine")}</h2>
            <ul id="kept-tables" class="wb-lines">{move || tables.get().into_iter().map(row).collect_view()}</ul>
        </section>
    }
    .into_any()
}

/// Offers a file of the decisions while they are unsaved, or stored where the browser may evict them.
#[component]
pub fn SaveReminder() -> impl IntoView {
    let office = use_office();
    let is_unsaved = Memo::new(move |_| office.has_unsaved_decisions());
    let backup = Memo::new(move |_| office.backup.get());
    let export = move |_| office.export_decisions();
    move || {
        match (is_unsaved.get(), backup.get()) {
        (true, Backup::Offered) => view! {
            <span class="toolbar small" id="save-question" role="status">
                {t("文件存好了吗？", "Was the file saved?")}
                <button id="saved" class="button small" on:click=move |_| office.backup.set(Backup::Current)>{t("存好了", "It was")}</button>
                <button id="save-decisions" class="button small danger" on:click=export>{t("仍未保存：再存一次", "Still unsaved: save again")}</button>
            </span>
        }
        .into_any(),
        (true, _) => view! {
            <button id="save-decisions" class="button small danger" on:click=export>
                {t("确认记录未保存：存为文件", "Decisions unsaved: save to a file")}
            </button>
        }
        .into_any(),
        (false, Backup::Due) if !office.is_persistent.get() => view! {
            <button id="back-up" class="button quiet small" on:click=export
                title=t("浏览器没有答应长期保留确认记录，磁盘空间不足时可能清除它们。", "The browser has not promised to keep your decisions, and may clear them when the disk is full.")>
                {t("备份", "Back up")}
            </button>
        }
        .into_any(),
        _ => ().into_any(),
    }
    }
}
