//! The records of a PubTator file: progress, totals, and the choice of the one that is shown.

use super::finder::Finder;
use crate::i18n::{t, tf};
use leptos::prelude::*;
use std::collections::HashSet;

pub fn progress(finder: Finder) -> AnyView {
    let counts = move || finder.progress.get().unwrap_or_default();
    let words = move || {
        let (done, total) = counts();
        tf!("已处理 {done} / {total} 篇", "{done} of {total} documents")
    };
    view! {
        <label class="card dx-progress">
            <span class="number small">{words}</span>
            <progress max=move || counts().1.max(1) value=move || counts().0 />
        </label>
    }
    .into_any()
}

/// `shown` is the place of the record that the other cards show.
pub fn pager(finder: Finder, shown: RwSignal<usize>) -> AnyView {
    let count = Memo::new(move |_| finder.findings().map_or(0, |found| found.reports.len()));
    let totals = move || {
        let found = finder.findings()?;
        let mentions = || found.reports.iter().flat_map(|report| &report.mentions);
        let concepts: HashSet<&String> = mentions().flat_map(|mention| &mention.ids).collect();
        let (documents, mentions, concepts) = (count.get(), mentions().count(), concepts.len());
        Some(tf!(
            "{documents} 篇文档，{mentions} 处疾病，{concepts} 个概念",
            "Documents: {documents} · Mentions: {mentions} · Concepts: {concepts}"
        ))
    };
    let id = move || Some(finder.findings()?.articles.get(shown.get())?.id.clone());
    let go_to = move |place: usize| shown.set(place.min(count.get().saturating_sub(1)));
    let typed = move |event| {
        go_to(event_target_value(&event).parse().unwrap_or(1usize).saturating_sub(1));
    };
    view! {
        <div class="card-body dx-records">
            <p class="number" role="status">{totals}</p>
            <div class="toolbar">
                <button class="button small" disabled=move || shown.get() == 0
                    on:click=move |_| go_to(shown.get().saturating_sub(1))>{t("上一篇", "Previous")}</button>
                <input type="number" min="1" max=count aria-label=t("第几篇", "Document number")
                    prop:value=move || shown.get() + 1 on:change=typed />
                <button class="button small" disabled=move || { shown.get() + 1 >= count.get() }
                    on:click=move |_| go_to(shown.get() + 1)>{t("下一篇", "Next")}</button>
                <span class="muted small">{t("编号", "ID")} " " <span class="code">{id}</span></span>
            </div>
        </div>
    }
    .into_any()
}
