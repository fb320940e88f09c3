//! Diseases in English text.

use crate::i18n::t;
use leptos::prelude::*;

#[component]
pub fn DiseasesView() -> impl IntoView {
    view! { <div class="view-head"><h1>{t("英文疾病", "Diseases")}</h1></div> }
}
