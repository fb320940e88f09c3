//! Erasing everything that the user has stored, in every tab.

use crate::{
    i18n::{self, t},
    shell::leave_without_warning,
};
use gloo::events::EventListener;
use leptos::{html::Button, prelude::*};
use web_sys::BroadcastChannel;

/// The IndexedDB database that holds all of the user's data.
const DATABASE: &str = "guiyi";
const CHANNEL: &str = "guiyi.erased";

thread_local! {
    static OTHER_TABS: Option<BroadcastChannel> = BroadcastChannel::new(CHANNEL).ok();
}

/// Another tab's erasure also clears this one, which could otherwise store its data again.
pub fn reload_when_erased() {
    OTHER_TABS.with(|channel| {
        if let Some(channel) = channel {
            EventListener::new(channel, "message", |_| leave_without_warning()).forget();
        }
    });
}

fn erase(on_failure: impl Fn() + 'static) {
    i18n::forget();
    OTHER_TABS.with(|channel| channel.as_ref().map(|channel| channel.post_message(&true.into())));
    let factory = window().indexed_db().ok().flatten();
    match factory.and_then(|factory| factory.delete_database(DATABASE).ok()) {
        Some(request) => {
            EventListener::once(&request, "success", |_| leave_without_warning()).forget();
            EventListener::once(&request, "error", move |_| on_failure()).forget();
        }
        // Where storage is denied, there is only the page's memory to clear.
        None => leave_without_warning(),
    }
}

#[component]
pub fn EraseButton() -> impl IntoView {
    let (asking, failed) = (RwSignal::new(false), RwSignal::new(false));
    let cancel = NodeRef::<Button>::new();
    Effect::new(move || {
        if let Some(cancel) = cancel.get().filter(|_| asking.get()) {
            let _ = cancel.focus();
        }
    });
    view! {
        <div class="erase">
            <button id="erase" class="button danger" hidden=asking on:click=move |_| asking.set(true)>
                {t("清除我的全部数据…", "Erase all my data…")}
            </button>
            <div class="notice error stack" role="alert" hidden=move || !asking.get()>
                <p>{t(
                    "将删除确认记录、目录、表格和设置，并清空所有打开的归一页面。无法撤销；需要的内容请先导出。",
                    "This deletes your decisions, catalog, tables and settings, and clears every open Guiyi tab. It cannot be undone, so export what you need first.",
                )}</p>
                <div class="toolbar">
                    <button id="erase-confirm" class="button danger" on:click=move |_| erase(move || failed.set(true))>
                        {t("确定清除", "Erase")}
                    </button>
                    <button class="button" node_ref=cancel on:click=move |_| asking.set(false)>{t("取消", "Cancel")}</button>
                </div>
                <p hidden=move || !failed.get()>{t(
                    "浏览器未能删除。请在浏览器设置里清除本网站的数据。",
                    "The browser could not delete it. Clear this site's data in the browser's settings.",
                )}</p>
            </div>
        </div>
    }
}
