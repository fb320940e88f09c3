//! The list of stays, and its filters.

use super::check_title;
use crate::{
    i18n::{Phrase, t, tf, tr},
    workbench::{
        state::Office,
        views::{
            focus::focus_list,
            widgets::{grouped, words},
        },
    },
};
use guiyi_worker::stays::{Level, StayFilter, StayRow};
use leptos::prelude::*;
use web_sys::{KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

pub fn filters(office: Office) -> AnyView {
    let stays = office.stays;
    let counts = Memo::new(move |_| stays.view.read().counts);
    let level = move |(at, level): (usize, Level)| {
        let (id, label) = match level {
            Level::Findings => ("stays-findings", t("有问题", "Findings")),
            Level::Hints => ("stays-hints", t("有提示", "Hints")),
            Level::Decided => ("stays-decided", t("已处理", "Worked on")),
            Level::All => ("stays-all", t("全部", "All")),
        };
        view! {
            <button id=id aria-pressed=move || (stays.filter.read().level == level).to_string()
                on:click=move |_| stays.change_filter(|filter| filter.level = level)>
                {label} " " <span class="number">{move || grouped(counts.get()[at])}</span>
            </button>
        }
    };
    let departments = Memo::new(move |_| {
        Vec::from_iter(
            stays.view.read().departments.iter().map(|name| (name.clone(), name.clone())),
        )
    });
    let rules = Memo::new(move |_| {
        let outline = stays.outline.get();
        Vec::from_iter(
            outline
                .iter()
                .flat_map(|one| &one.checks)
                .map(|check| (check.id.clone(), words(&check.title))),
        )
    });
    let select = move |id: &'static str,
                       any: Phrase,
                       choices: Memo<Vec<(String, String)>>,
                       field: fn(&mut StayFilter) -> &mut Option<String>| {
        let chosen = Memo::new(move |_| field(&mut stays.filter.get()).clone());
        let option = move |(value, label): (String, String)| {
            let own = Some(value.clone());
            view! { <option value=value prop:selected=move || chosen.get() == own>{label}</option> }
        };
        let choose = move |event| {
            stays.change_filter(|filter| {
                *field(filter) = Some(event_target_value(&event)).filter(|value| !value.is_empty())
            });
        };
        view! {
            <select id=id aria-label=any hidden=move || choices.read().is_empty() on:change=choose>
                <option value="" prop:selected=move || chosen.read().is_none()>{any}</option>
                {move || choices.get().into_iter().map(option).collect_view()}
            </select>
        }
    };
    let narrowed = move || {
        let filter = stays.filter.read();
        let words = filter.text.as_ref().map(|text| text.1.clone()).or(filter.doctor.clone())?;
        Some(view! {
            <button id="stays-widen" class="chip st-narrowed" title=t("取消这项筛选", "Drop this filter")
                on:click=move |_| stays.change_filter(|filter| (filter.text, filter.doctor) = (None, None))>
                "× " <span lang="zh-CN">{words}</span>
            </button>
        })
    };
    let on_key = |event: KeyboardEvent| {
        if !event.is_composing() && matches!(event.key().as_str(), "Enter" | "ArrowDown" | "Escape")
        {
            event.prevent_default();
            focus_list();
        }
    };
    // Whoever looks a record up wants it, with a finding or without.
    let on_query = move |event| {
        stays.change_filter(|filter| {
            let query = event_target_value(&event);
            if filter.query.is_empty() {
                filter.level = Level::All;
            }
            filter.query = query;
        })
    };
    let hint = t("病案号、科室或医师", "Record number, doctor");
    view! {
        <div class="wb-filters">
            <div class="wb-tabs" role="group" aria-label=t("按状态筛选", "Filter by status")>
                {Level::EACH.into_iter().enumerate().map(level).collect_view()}
            </div>
            <div class="toolbar st-filters">
                {narrowed}
                {select("stays-rule", t("所有核查项", "Any check"), rules, |filter| &mut filter.rule)}
                {select("stays-department", t("所有科室", "Any department"), departments, |filter| &mut filter.department)}
                <input id="stays-query" type="search" autocomplete="off" spellcheck="false" aria-label=hint placeholder=hint
                    prop:value=move || stays.filter.read().query.clone() on:input=on_query on:keydown=on_key />
                <button id="undo" class="button quiet small" disabled=move || !office.history.read().can_undo() on:click=move |_| office.undo()>{t("撤销", "Undo")}</button>
                <button id="redo" class="button quiet small" disabled=move || !office.history.read().can_redo() on:click=move |_| office.redo()>{t("重做", "Redo")}</button>
            </div>
        </div>
    }
    .into_any()
}

pub fn list(office: Office) -> AnyView {
    let stays = office.stays;
    let rows = Memo::new(move |_| stays.view.read().rows.clone());
    let current = Memo::new(move |_| stays.view.read().current.as_ref().map(|current| current.0));
    let paging = Memo::new(move |_| stays.view.with(|view| (view.page, view.neighbours)));
    let row_id = |at: usize| format!("stay-row-{at}");
    Effect::new(move || {
        let Some(at) = current.get() else { return };
        request_animation_frame(move || {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            let row = document().get_element_by_id(&row_id(at));
            row.inspect(|row| row.scroll_into_view_with_scroll_into_view_options(&options));
        });
    });
    request_animation_frame(focus_list);
    let row = move |row: StayRow| {
        let at = row.at;
        view! {
            <div class="wb-row st-row" role="option" id=row_id(at) aria-selected=move || (current.get() == Some(at)).to_string()
                on:click=move |_| stays.go_to(at)>
                {move || cells(office, &row)}
            </div>
        }
    };
    let turn = move |to: Option<usize>| to.into_iter().for_each(|at| stays.go_to(at));
    let place = move || {
        let ((first, all), _) = paging.get();
        format!("{}–{} / {}", first + 1, first + rows.read().len(), grouped(all))
    };
    let empty = move || match stays.view.with(|view| view.progress.0 < view.progress.1)
        || stays.outline.read().is_none()
    {
        true => tr("正在核查…", "Checking…"),
        false => tr("没有这样的病案。", "There is no such stay."),
    };
    view! {
        <div class="wb-list-pane st-list-pane">
            <div id="stay-list" class="wb-list" tabindex="0" role="listbox" aria-label=t("病案", "Stays") aria-activedescendant=move || current.get().map(row_id)>
                {move || rows.get().into_iter().map(row).collect_view()}
            </div>
            <p class="empty" hidden=move || !rows.read().is_empty()>{empty}</p>
            <nav class="pager" aria-label=t("病案分页", "Pages of stays") hidden=move || paging.get().1 == (None, None)>
                <button class="button small" disabled=move || paging.get().1.0.is_none() on:click=move |_| turn(paging.get().1.0)>{t("上一页", "Previous")}</button>
                <span class="number">{place}</span>
                <button class="button small" disabled=move || paging.get().1.1.is_none() on:click=move |_| turn(paging.get().1.1)>{t("下一页", "Next")}</button>
            </nav>
        </div>
    }
    .into_any()
}

/// A stay's record number or, without one, its row.
pub fn stay_name(id: &str, row: usize) -> String {
    if id.is_empty() { tf!("第 {row} 行", "Row {row}") } else { id.to_owned() }
}

fn cells(
    office: Office,
    StayRow { row, id, ward, findings, hints, is_decided, .. }: &StayRow,
) -> AnyView {
    let mut rules = Vec::from_iter(if findings.is_empty() { hints } else { findings });
    rules.dedup();
    let rules = Vec::from_iter(rules.into_iter().map(|rule| check_title(office, rule))).join(" · ");
    let (class, badge) = match (findings.len(), hints.len()) {
        (0, _) if *is_decided => ("badge wb-confirmed", tf!("已处理", "Done")),
        (0, 0) => ("badge confident", tf!("通过", "Passes")),
        (0, count) => ("badge review", tf!("提示 {count}", "Hints {count}")),
        (count, _) => ("badge wb-flag", tf!("问题 {count}", "Findings {count}")),
    };
    view! {
        <span class="wb-row-text"><span class="code">{stay_name(id, *row)}</span> <span class="wb-row-entries" lang="zh-CN">{ward.clone()}</span></span>
        <span class="wb-row-status"><span class=class>{badge}</span></span>
        <span class="wb-row-entries st-rules">{rules}</span>
    }
    .into_any()
}
