//! Messages to the user.

use crate::i18n::{t, tr};
use gloo::timers::callback::Timeout;
use guiyi_worker::{Failure, FailureKind};
use leptos::prelude::*;
use std::cell::Cell;

thread_local! {
    static TOAST: ArcRwSignal<Option<String>> = ArcRwSignal::default();
    static TOAST_END: Cell<Option<Timeout>> = const { Cell::new(None) };
}

/// Confirms an action for a few seconds, on the screen and to screen readers.
pub fn announce(message: impl Into<String>) {
    TOAST.with(|toast| toast.set(Some(message.into())));
    TOAST_END.set(Some(Timeout::new(3000, || TOAST.with(|toast| toast.set(None)))));
}

/// Where [`announce`] shows. The shell has the only one.
#[component]
pub fn Toast() -> impl IntoView {
    let message = || TOAST.with(Get::get).map(|message| view! { <p>{message}</p> });
    view! { <div class="toast" role="status">{message}</div> }
}

/// Says why the engine failed, and what to do. What is wrong with a user's input is no such
/// failure: it needs words of its own, in both languages.
#[component]
pub fn FailureNotice(failure: Failure) -> impl IntoView {
    let advice = move || match failure.kind {
        FailureKind::Refused | FailureKind::UnknownRequest => {
            tr("无法完成这项操作。", "This could not be done.")
        }
        FailureKind::Download | FailureKind::NeedsAsset => tr(
            "模型下载失败。请检查网络后重试。",
            "The model could not be downloaded. Check the connection, and try again.",
        ),
        FailureKind::Damaged => tr(
            "模型文件已损坏，没有使用。请重试；如果仍然如此，请管理员重新部署。",
            "A model file is damaged, and was not used. Try again; if that does not help, ask for the files to be copied again.",
        ),
        FailureKind::Crashed => tr(
            "引擎在处理这项内容时多次中止。可能是内存不足，请关闭其他标签页后重试。",
            "The engine stopped each time it tried this. Memory may be short: close other tabs, and try again.",
        ),
    };
    view! {
        <div class="notice error" role="alert">
            <p>{advice}</p>
            <details class="small">
                <summary>{t("给管理员的技术信息（英文）", "Technical details")}</summary>
                <p lang="en">{failure.message}</p>
            </details>
        </div>
    }
}
