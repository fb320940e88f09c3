//! The workbench's tab.

use super::{
    bar, coverage, detail, export, focus, keys, library, list, start, stays,
    stored::SaveReminder,
    widgets::{Messages, dropped_file, grouped},
};
use crate::{
    i18n::{Phrase, t, tf},
    workbench::state::{Mode, Office, use_office},
};
use leptos::prelude::*;

#[component]
pub fn WorkbenchView() -> impl IntoView {
    let office = use_office();
    let has_table = Memo::new(move |_| office.table.read().is_some());
    let is_dragging = RwSignal::new(false);
    keys::listen(office);
    focus::keep_on_list();
    let open_library = move |_| office.is_library_open.set(true);
    let misfits = Memo::new(move |_| office.total(|desk| desk.tally.read().misfits));
    let misfits = move || {
        let count = Some(misfits.get()).filter(|count| *count > 0)?;
        Some(view! {
            <p class="notice warning toolbar" id="misfit-notice">
                {tf!("有 {count} 条确认记录不适用于当前目录，没有使用。", "{count} of your decisions do not fit this catalog, and are not used.")}
                <button class="button small" on:click=open_library>{t("查看", "List them")}</button>
            </p>
        })
    };
    let conflicts = move || {
        let count = Some(office.conflicts.read().len()).filter(|count| *count > 0)?;
        Some(view! {
            <p class="notice warning toolbar" id="conflict-notice">
                {tf!("导入的文件有 {count} 条与本机不一致，现在用的仍是本机的。", "The merged file disagrees on {count}. Yours are still in use.")}
                <button class="button small" on:click=open_library>{t("去选择", "Pick")}</button>
            </p>
        })
    };
    let on_drop = move |event| {
        is_dragging.set(false);
        dropped_file(&event).into_iter().for_each(|file| office.open_file(file));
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
                    <SaveReminder />
                    <button id="open-decisions" class="button" on:click=open_library>
                        {t("确认记录", "Decisions")} <span class="badge number">{move || grouped(office.total(|desk| desk.tally.read().all))}</span>
                    </button>
                    {move || has_table.get().then(|| view! { <export::ExportButtons /> })}
                </div>
            </div>
            <Messages />
            {misfits}
            {conflicts}
            {move || match has_table.get() {
                true => review(office),
                false => view! { <start::Start /> }.into_any(),
            }}
        </div>
        <library::Library />
    }
}

fn review(office: Office) -> AnyView {
    let is_by_text = Memo::new(move |_| office.stays.mode.get() == Mode::Texts);
    let mode = move |(mode, id, label): (Mode, &'static str, Phrase)| {
        view! {
            <button id=id aria-pressed=move || (office.stays.mode.get() == mode).to_string() on:click=move |_| office.set_mode(mode)>{label}</button>
        }
    };
    let modes = [
        (Mode::Texts, "by-text", t("按写法审核", "By text")),
        (Mode::Stays, "by-stay", t("按病案核查", "By stay")),
        (Mode::Summary, "by-summary", t("汇总与质询", "Summary")),
    ];
    view! {
        <div class="wb-modes">
            <div class="segmented systems" role="group" aria-label=t("查看方式", "View")>{modes.map(mode)}</div>
            {move || if is_by_text.get() { view! { <coverage::Coverage /> }.into_any() } else { stays::settings(office) }}
        </div>
        {move || if is_by_text.get() { untrack(|| texts(office)) } else { untrack(|| stays::screen(office)) }}
    }
    .into_any()
}

fn texts(office: Office) -> AnyView {
    let desk = |_| view! { <bar::Filters /> <list::List /> <detail::Detail /> };
    view! {
        <bar::CodingProgress />
        <div class="wb-desk card">
            <For each=move || [office.shown.get()] key=|system| system.0.name children=desk />
        </div>
        <keys::Legend />
    }
    .into_any()
}
