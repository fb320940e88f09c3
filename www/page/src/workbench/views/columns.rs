//! Choosing the columns to code.

use crate::{i18n::t, storage::Columns, workbench::state::use_desk};
use guiyi_worker::workbench::{ColumnOutline, Outline};
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn ColumnChooser(outline: Arc<Outline>, open: RwSignal<bool>) -> impl IntoView {
    let desk = use_desk();
    let all = outline.sheets.iter().enumerate();
    let all = all.flat_map(|(at, sheet)| sheet.columns.iter().map(move |column| (at, column)));
    let found =
        all.filter(|(_, column)| column.is_chosen).map(|(at, column)| (at, column.position));
    let chosen = RwSignal::new(found.collect::<Vec<_>>());
    let cause = match (outline.is_clear, chosen.read_untracked().is_empty()) {
        (true, _) => None,
        (false, true) => Some(t(
            "没有哪一列的标题或内容像手术名称，请指定。",
            "No column is titled or reads like procedure names. Please choose.",
        )),
        (false, false) => Some(t(
            "有几列的内容都像手术名称，请确认。",
            "Several columns read like procedure names. Please confirm.",
        )),
    };
    let choice = move |sheet: usize, column: ColumnOutline| {
        let place = (sheet, column.position);
        let toggle = move |event| {
            chosen.write().retain(|other| *other != place);
            chosen.write().extend(event_target_checked(&event).then_some(place));
        };
        view! {
            <label class="wb-column">
                <input type="checkbox" checked=column.is_chosen on:change=toggle />
                <span class="code muted">{column.letters.clone()}</span>
                <strong>{(column.title != column.letters).then_some(column.title)}</strong>
                <span class="muted small">{column.sample}</span>
            </label>
        }
    };
    let sheets = outline.sheets.iter().enumerate().filter(|(_, sheet)| !sheet.columns.is_empty());
    let sheets = sheets.map(|(at, sheet)| view! {
        <fieldset>
            {(!sheet.name.is_empty()).then(|| view! { <legend class="small muted">{sheet.name.clone()}</legend> })}
            {sheet.columns.iter().map(|column| choice(at, column.clone())).collect_view()}
        </fieldset>
    });
    view! {
        {cause.map(|cause| view! { <p class="notice warning">{cause}</p> })}
        <div class="wb-scroll stack">{sheets.collect_view()}</div>
        <div>
            <button id="use-columns" class="button primary" disabled=move || chosen.read().is_empty()
                on:click=move |_| { open.set(false); desk.choose_columns(Columns { texts: chosen.get(), codes: Vec::new() }) }>
                {t("编码这些列", "Code these columns")}
            </button>
        </div>
    }
    .into_any()
}
