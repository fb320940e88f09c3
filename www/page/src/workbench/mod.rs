//! Coding and reviewing a table.

use crate::i18n::t;
use leptos::prelude::*;

#[component]
pub fn WorkbenchView() -> impl IntoView {
    view! { <div class="view-head"><h1>{t("表格审核", "Workbench")}</h1></div> }
}

/// Names the catalog in use and changes it. It stands in the header.
#[component]
pub fn CatalogPicker() -> impl IntoView {}

/// Lists what is in storage. It stands in the privacy view.
#[component]
pub fn StoredData() -> impl IntoView {}

/// Puts the stored catalog and decisions to use. The shell awaits it before the first result.
pub async fn restore() {}
