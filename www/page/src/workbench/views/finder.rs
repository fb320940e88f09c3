//! Searching and browsing the catalog.

use super::{keys::focus_list, widgets::entry_view};
use crate::{
    i18n::{t, tr},
    workbench::state::{review, with_queue},
};
use guiyi::{
    catalog::{
        Catalog, EntryId,
        search::{CHAPTERS, Search},
    },
    review::Coded,
};
use leptos::prelude::*;
use std::sync::Arc;
use web_sys::{KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

const RESULTS: usize = 60;

#[component]
pub fn Finder(query: RwSignal<String>) -> impl IntoView {
    let catalog = Memo::new_with_compare(
        |_| with_queue(|queue| Some(queue.catalog().clone())),
        |old, new| {
            old.cloned().flatten().map(|c| Arc::as_ptr(&c))
                != new.cloned().flatten().map(|c| Arc::as_ptr(&c))
        },
    );
    // A memo is lazy, so the index is built for the first query.
    let search =
        Memo::new_with_compare(move |_| catalog.get().map(|c| Search::new(&c)), |_, _| true);
    let (active, limit) = (RwSignal::new(0), RwSignal::new(RESULTS));
    let is_searching = Memo::new(move |_| !query.read().trim().is_empty());
    let found = Memo::new(move |_| {
        let catalog = catalog.get().filter(|_| is_searching.get())?;
        let ids = search.read().as_ref()?.find(&query.read(), limit.get());
        let coded = |id: EntryId| Coded::new(&catalog.entry(id).code, &catalog.entry(id).name);
        Some(ids.into_iter().map(coded).collect::<Vec<_>>())
    });
    let count = move || found.read().as_ref().map_or(0, Vec::len);
    let ask = move |text: String| {
        query.set(text);
        active.set(0);
        limit.set(RESULTS);
    };
    let take = move |at: usize, is_added: bool| {
        let Some(entry) = found.read().as_ref().and_then(|found| found.get(at).cloned()) else {
            return;
        };
        if is_added {
            review::add(entry)
        } else {
            review::choose(vec![entry])
        }
        ask(String::new());
        focus_list();
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => active.set((active.get() + 1).min(count().saturating_sub(1))),
            "ArrowUp" => active.set(active.get().saturating_sub(1)),
            "Enter" => take(active.get(), event.shift_key()),
            "Escape" => {
                ask(String::new());
                focus_list();
            }
            _ => return,
        }
        event.prevent_default();
        if let Some(row) = document().get_element_by_id(&format!("found-{}", active.get())) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            row.scroll_into_view_with_scroll_into_view_options(&options);
        }
    };
    let result = move |(at, entry): (usize, Coded)| {
        view! {
            <li id=format!("found-{at}") class="wb-found" class:active=move || active.get() == at>
                <button class="wb-entry" tabindex="-1" on:click=move |event| take(at, event.shift_key())>{entry_view(entry)}</button>
                <button class="button quiet small" on:click=move |_| take(at, true)>{t("添加", "Add")}</button>
            </li>
        }
    };
    let spoken = move || {
        found.read().as_ref()?.get(active.get()).map(|one| format!("{} {}", one.code, one.name))
    };
    view! {
        <div class="wb-finder">
            <div class="wb-search">
                <input id="catalog-query" type="search" autocomplete="off" spellcheck="false" aria-label=t("查目录", "Search the catalog")
                    placeholder=t("查目录：名称、编码、英文或拼音首字母", "Search: name, code, English, pinyin")
                    prop:value=query on:input=move |event| ask(event_target_value(&event)) on:keydown=on_key />
                <kbd>"/"</kbd>
            </div>
            <p class="visually-hidden" role="status">{spoken}</p>
            <div class="wb-results">
                <p class="small muted" hidden=move || !is_searching.get()>{move || match count() {
                    0 => tr("目录里没有。试试少打几个字，或用空格分开关键词。", "Not in the catalog. Try fewer characters, or keywords with spaces between."),
                    _ => tr("Enter 只用这一条，Shift+Enter 添加，Esc 返回", "Enter uses only this, Shift+Enter adds it, Esc goes back"),
                }}</p>
                <ul>{move || found.get().into_iter().flatten().enumerate().map(result).collect_view()}</ul>
                <button class="button quiet small" hidden=move || { count() < limit.get() } on:click=move |_| *limit.write() += 5 * RESULTS>{t("更多", "More")}</button>
                <details class="wb-chapters" hidden=is_searching>
                    <summary class="small muted">{t("按章节浏览", "Browse by chapter")}</summary>
                    {move || catalog.get().map(|catalog| chapters(&catalog, ask))}
                </details>
            </div>
        </div>
    }
    .into_any()
}

/// Each chapter, with a button for each of its categories that searches for its two digits.
fn chapters(catalog: &Catalog, ask: impl Fn(String) + Copy + 'static) -> AnyView {
    let chapter = |(categories, chinese, english): &guiyi::catalog::search::Chapter| {
        let buttons = categories.clone().filter_map(|category| {
            // The first entry is the category's own heading, or else a hint of what it holds.
            let first = catalog.entry(catalog.category(category).next()?);
            let name = if first.code.len() == 2 { first.name.clone() } else { format!("{} …", first.name) };
            Some(view! {
                <li><button class="wb-entry" on:click=move |_| ask(format!("{category:02}"))>
                    <span class="code">{format!("{category:02}")}</span> <span lang="zh-CN">{name}</span>
                </button></li>
            })
        });
        let range = match (categories.start(), categories.end()) {
            (start, end) if start == end => format!("{start:02}"),
            (start, end) => format!("{start:02}–{end:02}"),
        };
        view! {
            <details>
                <summary><span class="code muted">{range}</span> " " {t(chinese, english)}</summary>
                <ul>{buttons.collect_view()}</ul>
            </details>
        }
    };
    CHAPTERS.iter().map(chapter).collect_view().into_any()
}
