//! How a text is decoded.

use crate::i18n::t;
use leptos::prelude::*;

#[component]
pub fn TraceView(text: RwSignal<String>) -> impl IntoView {
    view! { <div class="view-head"><h1>{t("解码过程", "Trace")}</h1><p>{text}</p></div> }
}
