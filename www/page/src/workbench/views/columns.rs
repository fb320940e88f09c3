//! Choosing the columns to code, and the recorded codes to audit against each.

use crate::{
    i18n::t,
    storage::{Columns, TextColumn},
    systems::{named, profile, reads_like},
    workbench::state::use_office,
};
use guiyi::{SYSTEMS, system::System};
use guiyi_worker::workbench::{ColumnOutline, Outline};
use leptos::prelude::*;
use std::sync::Arc;

/// The value of the choice that leaves it to the titles and the cells.
const DETECT: &str = "detect";

#[component]
pub fn ColumnChooser(outline: Arc<Outline>, open: RwSignal<bool>) -> impl IntoView {
    let office = use_office();
    let mut found = Columns::default();
    for (at, sheet) in outline.sheets.iter().enumerate() {
        for column in &sheet.columns {
            if let Some(system) = &column.system {
                found.texts.push(TextColumn(at, column.position, system.clone()));
                found.codes.push((at, column.position, column.code));
            }
        }
    }
    let cause = (!outline.is_clear).then_some(match found.texts.is_empty() {
        false => t(
            "有几列的内容都像手术或诊断名称，请确认。",
            "Several columns read like procedure or diagnosis names. Please confirm.",
        ),
        true => t(
            "没有哪一列的标题或内容像手术或诊断名称，请指定。",
            "No column is titled or reads like procedure or diagnosis names. Please choose.",
        ),
    });
    let chosen = RwSignal::new(found);
    let sheets = outline.sheets.iter().enumerate().filter(|(_, sheet)| !sheet.columns.is_empty());
    let sheets = sheets.map(|(at, sheet)| view! {
        <fieldset>
            {(!sheet.name.is_empty()).then(|| view! {
                <legend class="small muted">{sheet.name.clone()} {sheet.is_hidden.then(|| t("（隐藏）", " (hidden)").into_any())}</legend>
            })}
            {sheet.columns.iter().map(|column| choice(chosen, outline.clone(), at, column.clone())).collect_view()}
        </fieldset>
    });
    view! {
        {cause.map(|cause| view! { <p class="notice warning">{cause}</p> })}
        <div class="wb-scroll stack">{sheets.collect_view()}</div>
        <div>
            <button id="use-columns" class="button primary" disabled=move || chosen.read().texts.is_empty()
                on:click=move |_| { open.set(false); office.choose_columns(chosen.get()) }>
                {t("编码这些列", "Code these columns")}
            </button>
        </div>
    }
    .into_any()
}

fn choice(
    chosen: RwSignal<Columns>,
    outline: Arc<Outline>,
    sheet: usize,
    column: ColumnOutline,
) -> AnyView {
    let place = (sheet, column.position);
    let choose = move |system: Option<String>| {
        chosen.update(|chosen| {
            chosen.texts.retain(|other| (other.0, other.1) != place);
            chosen.texts.extend(system.map(|system| TextColumn(place.0, place.1, system)));
        });
    };
    let system = Memo::new(move |_| {
        let chosen = chosen.read();
        chosen.texts.iter().find(|one| (one.0, one.1) == place).map(|one| named(&one.2))
    });
    let is_ticked = Memo::new(move |_| system.get().is_some());
    let likeliest = column.system.clone().unwrap_or_else(|| guess(&column).name.to_owned());
    let details = move || {
        let option = |one: &'static System| {
            view! {
                <option value=one.name selected={system.get_untracked() == Some(one)}>
                    {move || format!("{} {}", profile(one).name, one.classification)}
                </option>
            }
        };
        view! {
            <div class="wb-column-choices small muted">
                <label class="wb-coded-as">
                    {t("内容是", "It holds")}
                    <select on:change=move |event| choose(Some(event_target_value(&event)))>{SYSTEMS.map(option)}</select>
                </label>
                {code_choice(chosen, &outline.sheets[sheet].columns, place)}
            </div>
        }
    };
    view! {
        <label class="wb-column">
            <input type="checkbox" checked=column.system.is_some()
                on:change=move |event| choose(event_target_checked(&event).then(|| likeliest.clone())) />
            <span class="code muted">{column.letters.clone()}</span>
            <strong>{(column.title != column.letters).then_some(column.title)}</strong>
            <span class="muted small">{column.sample}</span>
        </label>
        {move || is_ticked.get().then(&details)}
    }
    .into_any()
}

/// The system that a column's title or first values point to, if the user ticks it.
fn guess(column: &ColumnOutline) -> &'static System {
    let title = column.title.to_lowercase();
    let is_titled =
        |system: &&System| system.titles.subjects.iter().any(|word| title.contains(word));
    let by_content = || SYSTEMS.into_iter().find(|system| reads_like(system, &column.sample));
    SYSTEMS.into_iter().find(is_titled).or_else(by_content).unwrap_or(SYSTEMS[0])
}

fn code_choice(
    chosen: RwSignal<Columns>,
    all: &[ColumnOutline],
    (sheet, text): (usize, usize),
) -> AnyView {
    let is_own = move |pair: &(usize, usize, Option<usize>)| (pair.0, pair.1) == (sheet, text);
    let current = chosen.read_untracked().codes.iter().copied().find(is_own).map(|pair| pair.2);
    let change = move |event| {
        let value = event_target_value(&event);
        chosen.update(|chosen| {
            chosen.codes.retain(|pair| !is_own(pair));
            chosen.codes.extend((value != DETECT).then(|| (sheet, text, value.parse().ok())));
        });
    };
    let options = all.iter().filter(|column| column.position != text).map(|column| {
        let title = if column.title == column.letters { &column.sample } else { &column.title };
        view! {
            <option value=column.position.to_string() selected={current == Some(Some(column.position))}>
                {format!("{} {title}", column.letters)}
            </option>
        }
    });
    view! {
        <label class="wb-audited">
            {t("核查它的原编码", "Audit its codes in")}
            <select on:change=change>
                <option value=DETECT selected=current.is_none()>{t("自动查找", "Find the column")}</option>
                <option value="none" selected={current == Some(None)}>{t("不核查", "No column")}</option>
                {options.collect_view()}
            </select>
        </label>
    }
    .into_any()
}
