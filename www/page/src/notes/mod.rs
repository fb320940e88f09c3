//! Procedures in a whole note.

use crate::i18n::t;
use leptos::prelude::*;

#[component]
pub fn NotesView() -> impl IntoView {
    view! { <div class="view-head"><h1>{t("病历", "Notes")}</h1></div> }
}
