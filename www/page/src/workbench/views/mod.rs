//! The workbench's screens.

mod bar;
mod catalog;
mod columns;
mod detail;
mod finder;
mod keys;
mod library;
mod list;
mod start;
mod widgets;

pub use catalog::CatalogPicker;
pub use library::StoredData;

use super::state::{DESK, storage, table};
use crate::i18n::{t, tf};
use leptos::prelude::*;
use widgets::{Messages, dropped_file, grouped};

#[component]
pub fn WorkbenchView() -> impl IntoView {
    let has_table = Memo::new(|_| DESK.table.read().is_some());
    let library_open = RwSignal::new(false);
    let is_dragging = RwSignal::new(false);
    keys::listen();
    let misfits = move || {
        let count = DESK.tally.read().misfits;
        (count > 0).then(|| view! {
            <p class="notice warning toolbar" id="misfit-notice">
                {tf!("有 {count} 条确认记录不适用于当前目录，没有使用。", "{count} of your decisions do not fit this catalog, and are not used.")}
                <button class="button small" on:click=move |_| library_open.set(true)>{t("查看", "List them")}</button>
            </p>
        })
    };
    let unsaved =
        move || {
            (!storage::is_allowed() && DESK.has_unsaved_decisions.get()).then(|| view! {
            <button class="button small danger" on:click=|_| super::state::decisions::export()>
                {t("确认记录未保存：存为文件", "Decisions unsaved: save to a file")}
            </button>
        })
        };
    let on_drop = move |event| {
        is_dragging.set(false);
        dropped_file(&event).into_iter().for_each(table::open_file);
    };
    view! {
        <div class="wb" class:dragging=is_dragging class:working=has_table on:drop=on_drop
            on:dragover=move |event| { event.prevent_default(); is_dragging.set(true) }
            on:dragleave=move |_| is_dragging.set(false)>
            <div class="view-head wb-head">
                <h1>{t("表格审核", "Workbench")}</h1>
                {move || match has_table.get() {
                    true => view! { <bar::FileFacts /> }.into_any(),
                    false => view! { <p>{t("导入病案导出表，逐条复核，再原样带回编码。", "Bring a records export, review its codes, and take it back coded.")}</p> }.into_any(),
                }}
                <div class="toolbar wb-head-tools">
                    {unsaved}
                    <button id="open-decisions" class="button" on:click=move |_| library_open.set(true)>
                        {t("确认记录", "Decisions")} <span class="badge number">{|| grouped(DESK.tally.read().all)}</span>
                    </button>
                    {move || has_table.get().then(bar::export_buttons)}
                </div>
            </div>
            <Messages />
            {misfits}
            {move || match has_table.get() {
                true => desk(),
                false => view! { <start::Start /> }.into_any(),
            }}
        </div>
        <library::Library open=library_open />
    }
}

fn desk() -> AnyView {
    view! {
        <bar::CodingProgress />
        <div class="wb-desk card">
            <bar::Filters />
            <list::List />
            <detail::Detail />
        </div>
        <keys::Legend />
    }
    .into_any()
}
