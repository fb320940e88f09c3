//! Choosing the catalog and the mapping table.

use super::widgets::{Dialog, Messages, dropped_file, file_button, grouped};
use crate::{
    i18n::{t, tf, tr},
    shell::warn_before_leaving,
    workbench::state::{DESK, catalogs, decisions, storage, with_queue},
};
use leptos::prelude::*;

/// Names the catalog in use and changes it. It stands in the header.
#[component]
pub fn CatalogPicker() -> impl IntoView {
    // The header lasts as long as the page, as this check must.
    warn_before_leaving(|| {
        let is_at_risk =
            |table: &crate::workbench::state::table::Table| table.has_new_work && !table.is_kept;
        decisions::is_unsaved() || DESK.table.read().as_ref().is_some_and(is_at_risk)
    });
    let open = RwSignal::new(false);
    let needs_attention = || DESK.tally.read().misfits > 0 || DESK.storage_trouble.read().is_some();
    let show = move |_| {
        DESK.problem.set(None);
        open.set(true);
    };
    view! {
        <button id="catalog" class="button wb-picker" class:attention=needs_attention title=t("更换目录", "Change the catalog") on:click=show>
            <span class="muted">{t("目录", "Catalog")}</span> <span class="wb-picker-name">{name}</span>
        </button>
        <Dialog open title=("编码目录", "Catalog")><Messages /> {catalog_section()} {mapping_section()}</Dialog>
    }
}

fn name() -> String {
    DESK.catalog_name.get().unwrap_or_else(|| tr("内置", "Built-in").into())
}

fn drop_area(take: fn(Option<web_sys::File>), content: AnyView) -> AnyView {
    view! {
        <section class="wb-area stack" on:dragover=|event| event.prevent_default()
            on:drop=move |event| dropped_file(&event).into_iter().for_each(|file| take(Some(file)))>
            {content}
        </section>
    }
    .into_any()
}

fn catalog_section() -> AnyView {
    let size = || grouped(with_queue(|queue| queue.catalog().entries().len()));
    let misfits = || {
        let count = Some(DESK.tally.read().misfits).filter(|count| *count > 0)?;
        Some(view! { <p class="notice warning">{tf!(
            "有 {count} 条确认记录不适用于这个目录。它们仍然保留，列在“表格审核 › 确认记录”里。",
            "{count} of your decisions do not fit this catalog. They are kept, and listed under Workbench › Decisions."
        )}</p> })
    };
    let kept = match storage::is_allowed() {
        true => t("它会保存在本机，离线也能用。", "It stays on this machine, and works offline."),
        false => t("单文件版每次打开都要重新选择。", "The single file needs it again each time."),
    };
    let content = view! {
        <h3 id="catalog-facts">{move || match DESK.catalog_name.get() {
            Some(name) => tf!("{name}，{} 条", "{name}, {} entries", size()),
            None => tf!("内置 ICD-9-CM-3，{} 条四位编码", "Built-in ICD-9-CM-3, {} four-digit codes", size()),
        }}</h3>
        <p class="muted">{t(
            "要用国家临床版、医保版或本院目录，把有编码和名称两列的表格拖到这里。",
            "To use the national clinical, insurance or your hospital's catalog, drop a table of codes and names here. ",
        )} {kept}</p>
        {misfits}
        <div class="toolbar">
            {file_button("catalog-file", "primary", ("选择目录文件…", "Choose a catalog…"), |file| catalogs::choose(Some(file)))}
            <button id="builtin-catalog" class="button" hidden=|| DESK.catalog_name.read().is_none() on:click=|_| catalogs::choose(None)>
                {t("改回内置目录", "Use the built-in one")}
            </button>
        </div>
    };
    drop_area(catalogs::choose, content.into_any())
}

fn mapping_section() -> AnyView {
    let title = || {
        let Some(mapping) = DESK.mapping.get() else {
            return tr("医保对照表", "Insurance mapping").into();
        };
        let (covered, all) = with_queue(|queue| {
            let entries = queue.catalog().entries();
            (
                entries.iter().filter(|one| !mapping.1.get(&one.code).is_empty()).count(),
                entries.len(),
            )
        });
        let (name, covered, all) = (&mapping.0.name, grouped(covered), grouped(all));
        tf!(
            "{name}，对上当前目录的 {covered} / {all} 条",
            "{name}, which maps {covered} of {all} entries"
        )
    };
    let content = view! {
        <h3 id="mapping-facts">{title}</h3>
        <p class="muted">{t(
            "有了临床版到医保版的编码对照，审核和导出时两种编码并排显示。",
            "With a table from clinical to insurance codes, the workbench and its exports show both side by side.",
        )}</p>
        <div class="toolbar">
            {file_button("mapping-file", "", ("选择对照表…", "Choose a mapping…"), |file| catalogs::choose_mapping(Some(file)))}
            <button class="button" hidden=|| DESK.mapping.read().is_none() on:click=|_| catalogs::choose_mapping(None)>{t("移除", "Remove")}</button>
        </div>
    };
    drop_area(catalogs::choose_mapping, content.into_any())
}
