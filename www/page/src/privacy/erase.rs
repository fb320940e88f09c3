//! Erasing everything that the user has stored, in every tab.

use super::question::AskFirst;
use crate::{
    i18n::{self, t},
    leaving::leave_without_warning,
    navigation::{Tab, current_tab},
    storage::{self, Change},
};
use leptos::{prelude::*, task::spawn_local};

/// Tells the page that follows an erasure to say that it succeeded.
const ERASED: &str = "guiyi.erased";

/// Another tab's erasure also clears this one, which could otherwise store its data again.
pub fn reload_when_erased() {
    storage::watch(|change| {
        if let Change::Erased = change {
            leave_without_warning();
        }
    });
}

#[component]
pub fn EraseButton() -> impl IntoView {
    let tab = storage::of_this_tab();
    let is_done = tab.as_ref().is_some_and(|tab| matches!(tab.get_item(ERASED), Ok(Some(_))));
    let _ = tab.map(|tab| tab.remove_item(ERASED));
    // It is true until the user goes back to work.
    let is_done = Memo::new(move |was: Option<&bool>| {
        current_tab() == Tab::Privacy && *was.unwrap_or(&is_done)
    });
    let has_failed = RwSignal::new(false);
    let erase = move || {
        i18n::forget();
        spawn_local(async move {
            match storage::erase().await {
                Ok(()) => {
                    let _ = storage::of_this_tab().map(|tab| tab.set_item(ERASED, ""));
                    leave_without_warning();
                }
                Err(_) => has_failed.set(true),
            }
        });
    };
    let warning = t(
        "将删除确认记录、目录、表格和设置，并清空所有打开的归一页面。无法撤销；需要的内容请先导出。",
        "This deletes your decisions, catalog, tables and settings, and clears every open Guiyi tab. It cannot be undone, so export what you need first.",
    );
    view! {
        <div class="erase">
            <p id="erased" class="notice" role="status" hidden=move || !is_done.get()>{t("你的全部数据已清除。", "All your data has been erased.")}</p>
            <AskFirst id="erase" label=t("清除我的全部数据…", "Erase all my data…") warning confirm=t("确定清除", "Erase") action=erase />
            <p class="notice error" role="alert" hidden=move || !has_failed.get()>{t(
                "浏览器未能删除。请在浏览器设置里清除本网站的数据。",
                "The browser could not delete it. Clear this site's data in the browser's settings.",
            )}</p>
        </div>
    }
}
