//! The decisions made so far: carrying them elsewhere, learning from them, and those that no
//! longer fit.

use super::widgets::{Dialog, Messages, file_button, grouped};
use crate::{
    i18n::{t, tf, tr},
    ui::{Icon, icon},
    workbench::state::{DESK, coding, decisions, learning, review, storage, with_queue},
};
use guiyi::review::{Decision, Misfit};
use leptos::prelude::*;
use std::sync::Arc;

const LISTED: usize = 100;

#[component]
pub fn Library(open: RwSignal<bool>) -> impl IntoView {
    view! { <Dialog open title=("确认记录", "Decisions")><Messages /> {carrying()} {learning_view(open)} {listing()}</Dialog> }
}

fn carrying() -> AnyView {
    let kept = match storage::is_allowed() {
        true => t(
            "确认过的写法再出现时直接给出结果，也会影响相似的写法。记录保存在这个浏览器里。",
            "A confirmed text is answered at once when it comes again, and informs similar text. Decisions are stored in this browser.",
        ),
        false => t(
            "单文件版不在浏览器里保存任何内容。关闭前请导出，下次再导入。",
            "The single file stores nothing in the browser. Export before you close it, and import next time.",
        ),
    };
    view! {
        <p>{kept}</p>
        <div class="toolbar">
            <button id="export-decisions" class="button" disabled=|| DESK.tally.read().all == 0 on:click=|_| decisions::export()>
                {icon(Icon::Download)} {|| tf!("导出 {} 条", "Export {}", grouped(DESK.tally.read().all))}
            </button>
            {file_button("decisions-file", "", ("导入并合并…", "Import and merge…"), decisions::import)}
            <button class="button quiet" disabled=|| !DESK.history.read().can_undo() on:click=|_| review::undo()>{t("撤销上一步", "Undo the last step")}</button>
        </div>
    }
    .into_any()
}

fn learning_view(open: RwSignal<bool>) -> AnyView {
    let is_busy = || DESK.task.read().is_some();
    let state = || {
        let corrections = DESK.tally.read().corrections;
        match DESK.learned.get() {
            Some(learned) => tf!(
                "已从 {learned} 条更正中学习；现在共有 {corrections} 条。",
                "Learned from {learned} corrections; there are now {corrections}."
            ),
            None => tf!(
                "在本机微调模型，让新的写法也按你的习惯编码。现有 {corrections} 条更正。",
                "Refines the model on this machine, so that new wordings follow your habits too. Corrections so far: {corrections}."
            ),
        }
    };
    view! {
        <section class="wb-section stack">
            <h3>{t("学习", "Learning")}</h3>
            <p id="learned">{state}</p>
            <div class="toolbar">
                <button id="learn" class="button primary" disabled=move || is_busy() || DESK.tally.read().corrections == 0 on:click=|_| learning::learn()>
                    {t("从我的更正中学习", "Learn from my corrections")}
                </button>
                <button id="unlearn" class="button" hidden=|| DESK.learned.get().is_none() disabled=is_busy on:click=|_| learning::revert()>
                    {t("恢复原模型", "Revert")}
                </button>
                <button id="recode" class="button" hidden=|| DESK.table.read().is_none() on:click=move |_| { open.set(false); coding::recode_open() }>
                    {t("重新编码未确认的行", "Recode unconfirmed rows")}
                </button>
            </div>
        </section>
    }
    .into_any()
}

/// The decisions that do not fit the catalog, then the rest, newest first.
fn listing() -> AnyView {
    let (query, limit) = (RwSignal::new(String::new()), RwSignal::new(LISTED));
    let rows = Memo::new(move |_| {
        DESK.tally.track();
        let (query, limit) = (query.get(), limit.get());
        untrack(|| with_queue(|queue| queue.listing(query.trim(), limit)))
    });
    view! {
        <section class="wb-section stack" hidden=|| DESK.tally.read().all == 0>
            <div class="wb-dialog-head">
                <h3>{t("全部记录", "All decisions")}</h3>
                <input type="search" autocomplete="off" spellcheck="false" bind:value=query aria-label=t("查找原文", "Find a text") placeholder=t("查找原文", "Find a text") />
            </div>
            <ul class="wb-scroll wb-decisions" id="decision-list">
                {move || rows.get().into_iter().map(decision_view).collect_view()}
                <li hidden=move || { rows.read().len() < limit.get() }>
                    <button class="button quiet small" on:click=move |_| *limit.write() += 5 * LISTED>{t("更多", "More")}</button>
                </li>
            </ul>
        </section>
    }
    .into_any()
}

fn decision_view((decision, misfit): (Arc<Decision>, Option<Misfit>)) -> AnyView {
    let entries: Vec<_> =
        decision.entries.iter().map(|one| format!("{} {}", one.code, one.name)).collect();
    let entries = if entries.is_empty() {
        tr("不是手术", "No procedure").into()
    } else {
        entries.join("；")
    };
    let misfit = misfit.map(|misfit| match misfit {
        Misfit::Missing(code) => tf!("当前目录没有 {code}", "{code} is not in this catalog"),
        Misfit::Renamed(code, name) => {
            tf!("{code} 现在的名称是“{name}”", "{code} is now named {name}")
        }
        Misfit::Grey(code) => tf!("{code} 是灰码", "{code} is a grey code"),
        Misfit::Heading(code) => {
            tf!("{code} 在当前目录里不是末级编码", "{code} is a heading in this catalog")
        }
    });
    let text = decision.text.clone();
    view! {
        <li>
            <div>
                <p lang="zh-CN">{text}</p>
                <p class="small muted" lang="zh-CN">{entries}</p>
                {misfit.map(|misfit| view! { <p class="small wb-misfit">{icon(Icon::Alert)} " " {misfit}</p> })}
            </div>
            <button class="button quiet small" on:click=move |_| decisions::forget(decision.clone())>{tr("删除", "Forget")}</button>
        </li>
    }
    .into_any()
}

/// Lists what is in storage. It stands in the privacy view.
#[component]
pub fn StoredData() -> impl IntoView {
    let lines = || {
        let count = grouped(DESK.tally.read().all);
        let table = DESK.table.get().filter(|table| table.is_kept);
        let name = |label: &str, name: String| format!("{label}{name}");
        let lines = [
            Some(tf!("确认记录：{count} 条，含原文", "Decisions, with their text: {count}")),
            DESK.catalog_name.get().map(|file| name(tr("目录：", "Catalog: "), file)),
            DESK.mapping.get().map(|map| name(tr("对照表：", "Mapping: "), map.0.name.clone())),
            table.map(|table| name(tr("表格：", "Table: "), table.source.file.name.clone())),
            DESK.learned.get().map(|n| {
                tf!(
                    "从 {n} 条更正中学到的调整，含原文",
                    "What was learned from {n} corrections, with their text"
                )
            }),
        ];
        lines.into_iter().flatten().map(|line| view! { <li>{line}</li> }).collect_view()
    };
    storage::is_allowed().then(|| view! { <ul id="stored-data" class="wb-stored">{lines}</ul> })
}
