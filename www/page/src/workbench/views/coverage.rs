//! Saying which sheets and columns are coded, audited and passed over.

use super::widgets::sentence;
use crate::{
    i18n::{t, tr},
    workbench::state::use_office,
};
use leptos::prelude::*;

/// Longer than this in UTF-8, the lines start folded, so that the list keeps its room.
const SHORT_BYTES: usize = 240;

#[component]
pub fn Coverage() -> impl IntoView {
    let office = use_office();
    let outline =
        Memo::new(move |_| office.table.read().as_ref().map(|table| table.outline.clone()));
    let is_open = RwSignal::new(false);
    move || {
        let outline = outline.get().filter(|outline| outline.is_clear)?;
        let lines: Vec<_> = outline.coverage.iter().cloned().map(sentence).collect();
        let is_long = lines.iter().map(String::len).sum::<usize>() > SHORT_BYTES;
        let lines = lines.into_iter().map(|line| view! { <li>{line}</li> });
        let toggle = is_long.then(|| view! {
            <button id="whole-coverage" class="link small" aria-controls="coverage"
                aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|open| *open = !*open)>
                {move || if is_open.get() { tr("收起", "Show less") } else { tr("显示全部", "Show all") }}
            </button>
        });
        let refusal = (outline.xlsx_refusal.clone()).map(
            |refusal| view! { <p id="xlsx-refusal" class="notice warning">{sentence(refusal)}</p> },
        );
        Some(view! {
            <ul id="coverage" class="wb-coverage small muted" class:folded=move || is_long && !is_open.get() tabindex="0" aria-label=t("编码范围", "What is coded")>
                {lines.collect_view()}
            </ul>
            {toggle}
            {refusal}
        }.into_any())
    }
}
