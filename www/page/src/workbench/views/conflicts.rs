//! What a merged file disagrees on, for the user to pick.

use super::widgets::{entries_text, grouped, signature};
use crate::{
    i18n::{Phrase, t, tf},
    workbench::state::{Office, use_office},
};
use guiyi::review::{Conflict, Decision};
use leptos::prelude::*;

/// Settling one brings the next into view.
const LISTED: usize = 50;

#[component]
pub fn Conflicts() -> impl IntoView {
    let office = use_office();
    let title = move || {
        let count = grouped(office.conflicts.read().len());
        tf!("{count} 条与本机不一致，请选择", "{count} disagree with yours: pick one of each")
    };
    let rows = move || {
        office.conflicts.read().iter().take(LISTED).map(|one| row(office, one)).collect_view()
    };
    view! {
        <section class="wb-section stack" hidden=move || office.conflicts.read().is_empty()>
            <h3>{title}</h3>
            <ul class="wb-scroll wb-conflicts" id="conflicts">{rows}</ul>
            <div class="toolbar">
                <button id="keep-all-mine" class="button small" on:click=move |_| office.settle_conflicts(None, false)>{t("全部保留本机的", "Keep all of mine")}</button>
                <button id="take-all-theirs" class="button small" on:click=move |_| office.settle_conflicts(None, true)>{t("全部用文件里的", "Take all from the file")}</button>
            </div>
        </section>
    }
    .into_any()
}

fn row(office: Office, conflict: &Conflict) -> AnyView {
    let side = |label: Phrase, decision: &Decision, for_the_file: bool| {
        let conflict = conflict.clone();
        view! {
            <button class="wb-side" on:click=move |_| office.settle_conflicts(Some(conflict.clone()), for_the_file)>
                <span class="small muted">{label} " · " {signature(decision)}</span>
                <span lang="zh-CN">{entries_text(decision)}</span>
            </button>
        }
    };
    view! {
        <li>
            <p lang="zh-CN">{conflict.held.text.clone()}</p>
            {side(t("保留本机的", "Keep mine"), &conflict.held, false)}
            {side(t("用文件里的", "Take the file's"), &conflict.offered, true)}
        </li>
    }
    .into_any()
}
