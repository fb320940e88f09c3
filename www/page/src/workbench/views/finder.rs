//! The catalog's finder, at work on the current row.

use super::{entry::entry_view, focus::focus_list};
use crate::{finder, i18n::t, workbench::state::use_desk};
use guiyi::{coder::Entity, review::Coded, search::Hit};
use leptos::prelude::*;

#[component]
pub fn Finder(query: RwSignal<String>) -> impl IntoView {
    let desk = use_desk();
    let coded = |entity: Entity| Coded::new(&entity.code, &entity.name);
    let finish = move || {
        query.set(String::new());
        focus_list();
    };
    view! {
        <finder::Finder system=desk.system.0 id="catalog-query" query
            hint=t("Enter 只用这一条，Shift+Enter 添加，Esc 返回", "Enter uses only this, Shift+Enter adds it, Esc goes back")
            draw=Callback::new(move |hit: Hit| entry_view(desk, coded(hit.entity), None))
            choose=Callback::new(move |entity| { desk.pick(coded(entity)); finish() })
            add=Callback::new(move |entity| { desk.add(coded(entity)); finish() })
            leave=Callback::new(|()| focus_list()) />
    }
}
