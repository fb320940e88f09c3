//! Exporting the table, after saying what the export lacks.

use super::widgets::{Dialog, grouped, sentence};
use crate::{
    i18n::{t, tf},
    ui::{Icon, icon},
    workbench::state::{Mode, Office, use_office},
};
use guiyi::review::{Filter, Shape};
use leptos::prelude::*;

#[component]
pub fn ExportButtons() -> impl IntoView {
    let office = use_office();
    let (choice, asking) = (RwSignal::new("xlsx".to_owned()), RwSignal::new(false));
    let as_csv = move || choice.read().starts_with("csv");
    let is_by_text = Memo::new(move |_| office.stays.mode.get() == Mode::Texts);
    // No cell of the table changes unless the user asks for it in this view.
    Effect::watch(move || is_by_text.get(), move |_, _, _| choice.set("xlsx".to_owned()), false);
    let export = move || {
        asking.set(false);
        let shape = if choice.read().ends_with("entry") { Shape::Entry } else { Shape::Input };
        match is_by_text.get() {
            true => office.export_table(as_csv(), shape),
            false => office.export_stays(as_csv(), choice.read().ends_with("slots")),
        }
    };
    let export_or_ask = move |_| match cautions(office, as_csv()).is_empty() {
        true => export(),
        false => asking.set(true),
    };
    let options = move || {
        let (variant, words) = match is_by_text.get() {
            true => ("entry", t("，一码一行", ", row per entry")),
            false => ("slots", t("，写回首页各栏", ", into the table's own cells")),
        };
        ["xlsx", "csv"].map(|format| view! {
            <option value=format>{format}</option>
            <option value=format!("{format}-{variant}")>{move || format!("{format}{words}")}</option>
        })
    };
    let notices = move || {
        let notice = |caution: String| view! { <p class="notice warning">{caution}</p> };
        cautions(office, as_csv()).into_iter().map(notice).collect_view()
    };
    view! {
        <select id="export-format" prop:value=choice aria-label=t("导出格式", "Export format") on:change=move |event| choice.set(event_target_value(&event))>
            {options}
        </select>
        <button id="export-table" class="button primary" disabled=move || office.task.read().is_some() on:click=export_or_ask>
            {icon(Icon::Download)} {t("导出", "Export")}
        </button>
        <Dialog open=asking title=t("导出之前", "Before you export")>
            <div id="export-cautions" class="stack">{notices}</div>
            <div class="toolbar">
                <button id="export-anyway" class="button primary" on:click=move |_| export()>{t("仍然导出", "Export anyway")}</button>
                <button id="export-later" class="button" on:click=move |_| asking.set(false)>{t("先不导出", "Not yet")}</button>
            </div>
        </Dialog>
    }
    .into_any()
}

fn cautions(office: Office, as_csv: bool) -> Vec<String> {
    let uncoded = office.total(|desk| desk.with_queue(|queue| queue.counts().uncoded()));
    let flagged = office.total(|desk| desk.with_queue(|queue| queue.counts().of(Filter::Flagged)));
    let mut cautions = Vec::new();
    let is_by_text = office.stays.mode.get() == Mode::Texts;
    if is_by_text && office.stays.view.read().has_decided {
        cautions.push(tf!(
            "在单份病案里改过的编码会写在该行；补充的编码和调整的顺序只在“按病案核查”的导出里。",
            "A code that you changed in a single stay is in its row. For added codes and changes of order, export under By stay."
        ));
    }
    if is_by_text && uncoded > 0 {
        let count = grouped(uncoded);
        cautions.push(tf!(
            "还有 {count} 种写法没有编码，它们会导出为“未编码”。",
            "Texts that are not coded yet: {count}. Their rows will say not_coded."
        ));
    }
    if is_by_text && flagged > 0 {
        let count = grouped(flagged);
        cautions.push(tf!(
            "有 {count} 种写法的原编码存疑。表里的原编码不会改动，核查结果写在新增的列里。",
            "Texts whose recorded codes the audit flags: {count}. Those codes stay as they are, with the finding beside them."
        ));
    }
    if let Some(table) = office.table.read().as_ref().filter(|_| as_csv) {
        cautions.extend(table.outline.csv_cautions.iter().cloned().map(sentence));
    }
    cautions
}
