//! Saying which sheets and columns are coded, audited and passed over.

use super::widgets::sentence;
use crate::{i18n::t, workbench::state::use_office};
use leptos::prelude::*;

#[component]
pub fn Coverage() -> impl IntoView {
    let office = use_office();
    let outline =
        Memo::new(move |_| office.table.read().as_ref().map(|table| table.outline.clone()));
    move || {
        let outline = outline.get().filter(|outline| outline.is_clear)?;
        let lines =
            outline.coverage.iter().cloned().map(|line| view! { <li>{sentence(line)}</li> });
        let refusal = (outline.xlsx_refusal.clone()).map(
            |refusal| view! { <p id="xlsx-refusal" class="notice warning">{sentence(refusal)}</p> },
        );
        Some(view! {
            <ul id="coverage" class="wb-coverage small muted" tabindex="0" aria-label=t("编码范围", "What is coded")>
                {lines.collect_view()}
            </ul>
            {refusal}
        }.into_any())
    }
}
