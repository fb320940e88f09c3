//! The catalog's finder, at work on the current row.

use super::{keys::focus_list, widgets::entry_view};
use crate::{finder, i18n::t, workbench::state::review};
use guiyi::{coder::Entity, procedure, review::Coded, search::Hit};
use leptos::prelude::*;

#[component]
pub fn Finder(query: RwSignal<String>) -> impl IntoView {
    let coded = |entity: Entity| Coded::new(&entity.code, &entity.name);
    let finish = move || {
        query.set(String::new());
        focus_list();
    };
    view! {
        <finder::Finder system=&procedure::SYSTEM id="catalog-query" query
            hint=t("Enter 只用这一条，Shift+Enter 添加，Esc 返回", "Enter uses only this, Shift+Enter adds it, Esc goes back")
            draw=Callback::new(move |hit: Hit| entry_view(coded(hit.entity)))
            choose=Callback::new(move |entity| { review::choose(vec![coded(entity)]); finish() })
            add=Callback::new(move |entity| { review::add(coded(entity)); finish() })
            leave=Callback::new(|()| focus_list()) />
    }
}
