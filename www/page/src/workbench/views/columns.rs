//! Choosing the columns to code, and the recorded codes to audit against each.

use crate::{
    i18n::{t, tf},
    storage::Columns,
    workbench::state::use_desk,
};
use guiyi_worker::workbench::{ColumnOutline, Outline};
use leptos::prelude::*;
use std::sync::Arc;

/// The value of the choice that leaves it to the titles and the cells.
const DETECT: &str = "detect";

#[component]
pub fn ColumnChooser(outline: Arc<Outline>, open: RwSignal<bool>) -> impl IntoView {
    let desk = use_desk();
    let mut found = Columns::default();
    for (at, sheet) in outline.sheets.iter().enumerate() {
        for column in sheet.columns.iter().filter(|column| column.is_chosen) {
            found.texts.push((at, column.position));
            found.codes.push((at, column.position, column.code));
        }
    }
    let noun = desk.system.0.noun;
    let (chinese, english) = (noun.chinese, noun.english);
    let has_guess = !found.texts.is_empty();
    let cause = (!outline.is_clear).then_some(move || match has_guess {
        true => tf!(
            "有几列的内容都像{chinese}名称，请确认。",
            "Several columns read like {english} names. Please confirm."
        ),
        false => tf!(
            "没有哪一列的标题或内容像{chinese}名称，请指定。",
            "No column is titled or reads like {english} names. Please choose."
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
                on:click=move |_| { open.set(false); desk.choose_columns(chosen.get()) }>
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
    let toggle = move |event| {
        chosen.update(|chosen| {
            chosen.texts.retain(|other| *other != place);
            chosen.texts.extend(event_target_checked(&event).then_some(place));
        });
    };
    let is_ticked = Memo::new(move |_| chosen.read().texts.contains(&place));
    view! {
        <label class="wb-column">
            <input type="checkbox" checked=column.is_chosen on:change=toggle />
            <span class="code muted">{column.letters.clone()}</span>
            <strong>{(column.title != column.letters).then_some(column.title)}</strong>
            <span class="muted small">{column.sample}</span>
        </label>
        {move || is_ticked.get().then(|| code_choice(chosen, &outline.sheets[sheet].columns, place))}
    }
    .into_any()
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
        <label class="wb-audited small muted">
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
