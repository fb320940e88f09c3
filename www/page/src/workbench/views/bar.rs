//! The controls around the list: the file, export, progress, filters and bulk actions.

use super::{
    columns::ColumnChooser,
    focus::focus_list,
    widgets::{Dialog, grouped},
};
use crate::{
    i18n::{t, tf, tr},
    storage,
    systems::{self, SystemSwitch},
    ui::status_text,
    workbench::state::{Desk, Office, use_desk, use_office},
};
use guiyi::{coder::Status, review::Filter, system::System};
use leptos::prelude::*;

#[component]
pub fn FileFacts() -> impl IntoView {
    let office = use_office();
    let outline =
        Memo::new(move |_| office.table.read().as_ref().map(|table| table.outline.clone()));
    let choosing = RwSignal::new(false);
    Effect::new(move || {
        choosing
            .set(outline.get().is_some_and(|outline| !outline.is_clear && !outline.has_only_codes))
    });
    let facts = move || {
        let cells = grouped(outline.get()?.cells);
        let texts = grouped(office.total(|desk| desk.with_queue(|queue| queue.items().len())));
        Some(tf!("{cells} 条，{texts} 种写法", "{cells} cells, {texts} distinct"))
    };
    let chosen = move || {
        let outline = outline.get().filter(|outline| outline.is_clear)?;
        let mut chosen =
            outline.sheets.iter().flat_map(|sheet| &sheet.columns).filter(|c| c.system.is_some());
        let (first, more) = (&chosen.next()?.title, chosen.count());
        Some(if more == 0 { first.clone() } else { format!("{first} +{more}") })
    };
    let keep = NodeRef::<leptos::html::Input>::new();
    // The user's tick stands while the table is being stored, and goes again if that failed.
    Effect::new(move || {
        if let Some(keep) = keep.get().filter(move |_| office.task.read().is_none()) {
            keep.set_checked(
                office.table.read().as_ref().is_some_and(|table| table.kept_as.is_some()),
            );
        }
    });
    view! {
        <div class="toolbar wb-facts">
            <strong class="wb-file-name">{move || office.table.read().as_ref().map(|table| table.source.file.name.clone())}</strong>
            <span class="muted small number" id="table-facts">{facts}</span>
            <button id="choose-columns" class="chip" title=t("更改要编码的列", "Change the columns to code") on:click=move |_| choosing.set(true)>
                {t("列：", "Column: ")} {move || chosen().unwrap_or(tr("未选择", "none").into())}
            </button>
            {storage::is_allowed().then(|| view! {
                <label class="small wb-tick" title=t("表格会存在这个浏览器里，刷新后自动打开。确认记录总是会保存。", "Stores the table in this browser, so that it reopens. Decisions are always stored.")>
                    <input id="keep-table" type="checkbox" node_ref=keep on:change=move |event| office.keep_table(event_target_checked(&event)) />
                    {t("保留在本机", "Keep on this machine")}
                </label>
            })}
            <button id="close-table" class="button quiet small" on:click=move |_| office.close_table()>{t("关闭表格", "Close table")}</button>
        </div>
        <Dialog open=choosing title=t("选择要编码的列", "Choose the columns to code")>
            {move || outline.get().map(|outline| view! { <ColumnChooser outline open=choosing /> })}
        </Dialog>
    }
    .into_any()
}

#[component]
pub fn CodingProgress() -> impl IntoView {
    let office = use_office();
    let is_running = Memo::new(move |_| office.desks().any(|desk| desk.progress.read().is_running));
    let uncoded =
        Memo::new(move |_| office.total(|desk| desk.with_queue(|queue| queue.counts().uncoded())));
    let total =
        Memo::new(move |_| office.total(|desk| desk.with_queue(|queue| queue.items().len())));
    let words = move || {
        let seconds_left =
            office.desks().filter_map(|desk| desk.progress.read().seconds_left).max();
        let (done, total) = (grouped(total.get() - uncoded.get()), grouped(total.get()));
        let left = match seconds_left {
            None => String::new(),
            Some(seconds @ ..100) => tf!("，还需约 {seconds} 秒", ", about {seconds} s left"),
            Some(seconds) => tf!("，还需约 {} 分钟", ", about {} min left", seconds.div_ceil(60)),
        };
        tf!("正在编码 {done} / {total}{left}", "Coding {done} of {total}{left}")
    };
    view! {
        <div class="wb-progress" id="coding" data-running=move || office.desks().any(Desk::is_coding).to_string()
            hidden=move || !is_running.get() && uncoded.get() == 0>
            <span class="number small">{move || match is_running.get() {
                true => words(),
                false => tf!("已停止，还有 {} 种写法未编码", "Stopped, with {} texts not coded", grouped(uncoded.get())),
            }}</span>
            <progress aria-label=t("编码进度", "Coding progress") max=move || total.get().max(1) value=move || total.get() - uncoded.get() />
            <button id="toggle-coding" class="button small" on:click=move |_| office.desks().for_each(if is_running.get() { Desk::pause_coding } else { Desk::resume_coding })>
                {move || if is_running.get() { tr("停止", "Stop") } else { tr("继续", "Resume") }}
            </button>
        </div>
    }
    .into_any()
}

fn filter_words(filter: Filter) -> (&'static str, &'static str) {
    match filter {
        Filter::All => ("all", tr("全部", "All")),
        Filter::Open(status @ Status::Review) => ("review", status_text(status)),
        Filter::Open(status @ Status::NoMatch) => ("no-match", status_text(status)),
        Filter::Open(status @ Status::Confident) => ("confident", status_text(status)),
        Filter::Flagged => ("flagged", tr("原编码存疑", "Audit")),
        Filter::Reviewed => ("reviewed", tr("已确认", "Confirmed")),
    }
}

/// Names the system on show and, where the table has several, changes it.
fn system_choice(office: Office) -> AnyView {
    let has_several = Memo::new(move |_| office.desks_at_work().len() > 1);
    let unconfirmed = move |system: &'static System| {
        let counts = office.desk(system).with_queue(|queue| queue.counts());
        format!("· {}", grouped(counts.of(Filter::All) - counts.of(Filter::Reviewed)))
    };
    (move || match has_several.get() {
        true => view! {
            <SystemSwitch id="desk" current=Signal::derive(move || office.shown.get().0)
                choose=Callback::new(move |system| office.show_desk(system)) count=Callback::new(unconfirmed) />
        }
        .into_any(),
        false => view! { <strong class="small">{systems::title(office.shown.get().0)}</strong> }.into_any(),
    })
    .into_any()
}

#[component]
pub fn Filters() -> impl IntoView {
    let desk = use_desk();
    let counts = Memo::new(move |_| desk.with_queue(|queue| queue.counts()));
    let tab = move |filter: Filter| {
        let is_chosen = move || desk.list.filter.get() == filter;
        view! {
            <button id=format!("filter-{}", untrack(|| filter_words(filter).0)) aria-pressed=move || is_chosen().to_string()
                hidden=move || filter == Filter::Flagged && !is_chosen() && counts.get().of(filter) == 0
                on:click=move |_| { desk.show(filter); focus_list() }>
                {move || filter_words(filter).1} " "
                <span class="number">{move || grouped(counts.get().of(filter))}</span>
            </button>
        }
    };
    let on_query = move |event| {
        desk.list.query.set(event_target_value(&event));
        desk.sort_again();
    };
    let on_key = |event: web_sys::KeyboardEvent| {
        if !event.is_composing() && matches!(event.key().as_str(), "Enter" | "ArrowDown" | "Escape")
        {
            event.prevent_default();
            focus_list();
        }
    };
    let confirming = RwSignal::new(false);
    view! {
        <div class="wb-filters">
            <div class="wb-system">{system_choice(desk.office)}</div>
            <div class="wb-tabs" role="group" aria-label=t("按状态筛选", "Filter by status")>{Filter::EACH.map(tab)}</div>
            <div class="toolbar">
                <button id="sort-again" class="chip" hidden=move || !desk.list.is_stale.get() on:click=move |_| { desk.sort_again(); focus_list() }>
                    {t("有新结果，重新排序", "New results: sort again")}
                </button>
                <input id="queue-query" type="search" autocomplete="off" spellcheck="false" aria-label=t("筛选原文或编码", "Filter by text or code")
                    placeholder=t("筛选原文或编码", "Filter by text or code") prop:value=move || desk.list.query.get() on:input=on_query on:keydown=on_key />
                <button id="undo" class="button quiet small" disabled=move || !desk.office.history.read().can_undo() on:click=move |_| { desk.office.undo(); focus_list() }>{t("撤销", "Undo")}</button>
                <button id="redo" class="button quiet small" disabled=move || !desk.office.history.read().can_redo() on:click=move |_| { desk.office.redo(); focus_list() }>{t("重做", "Redo")}</button>
                <button id="bulk" class="button small" on:click=move |_| confirming.set(true)>{t("批量确认…", "Accept many…")}</button>
            </div>
            <div class="wb-done" aria-hidden="true" style:width=move || {
                let counts = counts.get();
                format!("{:.2}%", 100.0 * counts.of(Filter::Reviewed) as f64 / counts.of(Filter::All).max(1) as f64)
            } />
            <Dialog open=confirming title=t("批量确认", "Accept many rows")>{bulk_choices(desk, confirming)}</Dialog>
        </div>
    }
    .into_any()
}

fn bulk_choices(desk: Desk, open: RwSignal<bool>) -> AnyView {
    let (shown, confident): (Vec<_>, Vec<_>) = desk.with_queue(|queue| {
        let shown =
            desk.list.order.get().into_iter().filter(|at| queue.items()[*at].is_open_to_bulk());
        let shown: Vec<_> = shown.collect();
        let is_confident = |at: &usize| queue.items()[*at].status() == Some(Status::Confident);
        let confident = shown.iter().copied().filter(is_confident).collect();
        (shown, confident)
    });
    let (sure, all) = (grouped(confident.len()), grouped(shown.len()));
    let has_unsure = shown.len() > confident.len();
    let button = move |id: &'static str, class: &'static str, label: String, rows: Vec<usize>| {
        let is_empty = rows.is_empty();
        let accept = move |_| {
            open.set(false);
            desk.accept_in_bulk(rows.clone());
        };
        view! { <button id=id class=class disabled=is_empty on:click=accept>{label}</button> }
    };
    view! {
        <p>{t(
            "按引擎给出的结果，确认当前列表里的行。已确认的行和原编码存疑的行不会改动。整批可以一次撤销。",
            "Confirms the rows in the list as the engine coded them. Confirmed rows and those that the audit flags are left alone. One undo takes it all back.",
        )}</p>
        <div class="toolbar">
            {button("bulk-confident", "button primary", tf!("确认 {sure} 条可信的", "Accept {sure} confident"), confident)}
            {has_unsure.then(|| button("bulk-all", "button", tf!("全部 {all} 条，含没把握的", "All {all}, unsure ones too"), shown))}
        </div>
    }
    .into_any()
}
