//! Searching and browsing the catalog.

use crate::{
    i18n::{Phrase, t, tr},
    tasks::follow_in,
    ui::{FailureNotice, disclosure, focus},
    workers,
};
use futures::future::OptionFuture;
use guiyi::{
    coder::Entity,
    search::Hit,
    system::{Chapter, System},
};
use guiyi_worker::{Failure, Json, SystemName, search::Find};
use leptos::prelude::*;
use web_sys::{KeyboardEvent, ScrollIntoViewOptions, ScrollLogicalPosition};

const RESULTS: usize = 60;

#[component]
pub fn Finder(
    system: &'static System,
    /// The id of the search box.
    #[prop(into)]
    id: String,
    query: RwSignal<String>,
    /// What the keys do with an entry.
    hint: Phrase,
    /// An entry's code and name.
    draw: Callback<Hit, AnyView>,
    choose: Callback<Entity>,
    /// Takes an entry beside those that there are, where that is possible.
    #[prop(optional)]
    add: Option<Callback<Entity>>,
    /// Called on Escape.
    #[prop(optional)]
    leave: Option<Callback<()>>,
) -> impl IntoView {
    let id = StoredValue::new(id);
    let row_id = move |at: usize| format!("{}-{at}", id.read_value().as_str());
    let (active, limit) = (RwSignal::new(0), RwSignal::new(RESULTS));
    let (hits, failure) = (RwSignal::new(Vec::<Hit>::new()), RwSignal::new(None));
    let is_searching = Memo::new(move |_| !query.read().trim().is_empty());
    let take = move |at: usize, is_added: bool| {
        let hit = hits.read_untracked().get(at).filter(|hit| !hit.grey).cloned();
        if let Some(hit) = hit {
            add.filter(|_| is_added).unwrap_or(choose).run(hit.entity);
        }
    };
    // An Enter that comes before its query's results waits for them.
    let early_enter = StoredValue::new(None);
    let request = move || {
        let find = Find { system: SystemName(system), query: query.get(), limit: limit.get() };
        OptionFuture::from(is_searching.get().then(|| workers::call(find)))
    };
    let busy = follow_in(
        move || [system],
        request,
        move |reply: Option<Result<Json<Vec<Hit>>, Failure>>| {
            let reply = reply.transpose();
            failure.set(reply.as_ref().err().cloned());
            hits.set(reply.ok().flatten().map(|found| found.0).unwrap_or_default());
            let is_added = early_enter.write_value().take();
            is_added.inspect(|is_added| take(0, *is_added));
        },
    );
    let count = move || hits.read().len();
    let ask = move |text: String| {
        query.set(text);
        active.set(0);
        limit.set(RESULTS);
        early_enter.set_value(None);
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "ArrowDown" => active.set((active.get() + 1).min(count().saturating_sub(1))),
            "ArrowUp" => active.set(active.get().saturating_sub(1)),
            "Enter" if busy.get() => early_enter.set_value(Some(event.shift_key())),
            "Enter" => take(active.get(), event.shift_key()),
            "Escape" => {
                ask(String::new());
                leave.inspect(|leave| leave.run(()));
            }
            _ => return,
        }
        event.prevent_default();
        if let Some(row) = document().get_element_by_id(&row_id(active.get())) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            row.scroll_into_view_with_scroll_into_view_options(&options);
        }
    };
    let result = move |(at, hit): (usize, Hit)| {
        let grey = hit.grey;
        let add = add.filter(|_| !grey).map(|_| view! {
            <button class="button quiet small" on:click=move |_| take(at, true)>{t("添加", "Add")}</button>
        });
        view! {
            <li id=row_id(at) class="found" class:active=move || active.get() == at>
                <button class="entry-button" tabindex="-1" disabled=grey on:click=move |event| take(at, event.shift_key())>
                    {draw.run(hit)}
                    {grey.then(|| view! { <span class="badge">{t("灰码", "Grey code")}</span> })}
                </button>
                {add}
            </li>
        }
    };
    let spoken = move || {
        hits.read().get(active.get()).map(|hit| format!("{} {}", hit.entity.code, hit.entity.name))
    };
    let advice = move || match count() {
        0 if busy.get() || failure.read().is_some() => "",
        0 => tr(
            "目录里没有。试试少打几个字，或用空格分开关键词。",
            "Not in the catalog. Try fewer characters, or keywords with spaces between.",
        ),
        _ => hint.get(),
    };
    let is_browsing = RwSignal::new(false);
    let browse = move |label: &str| {
        ask(label.to_owned());
        focus::hold(&format!("#{}", id.get_value()));
    };
    let chapters = move || {
        system.chapters.iter().map(|one| chapter(system, one, browse)).collect_view().into_any()
    };
    view! {
        <div class="finder" class:browsing=is_browsing aria-busy=move || busy.get().to_string()>
            <div class="finder-box">
                <input id=id.get_value() type="search" autocomplete="off" spellcheck="false" aria-label=t("查目录", "Search the catalog")
                    placeholder=t("查目录：名称、缩写、编码或拼音首字母", "Search: name, code, English, pinyin")
                    prop:value=query on:input=move |event| ask(event_target_value(&event)) on:keydown=on_key />
                {leave.map(|_| view! { <kbd>"/"</kbd> })}
            </div>
            <p class="visually-hidden" role="status">{spoken}</p>
            <div class="finder-results" tabindex=move || is_searching.get().then_some("0")>
                {move || failure.get().map(|failure| view! { <FailureNotice failure /> })}
                <p class="small muted" hidden=move || !is_searching.get()>{advice}</p>
                <ul>{move || hits.get().into_iter().enumerate().map(result).collect_view()}</ul>
                <button class="button quiet small" hidden=move || { count() < limit.get() } on:click=move |_| *limit.write() += 5 * RESULTS>{t("更多", "More")}</button>
                <div class="finder-chapters" hidden=is_searching>
                    {disclosure(is_browsing, t("按章节浏览", "Browse by chapter").into_any(), chapters)}
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// A chapter, with a button for each of its categories that searches for its label.
fn chapter(system: &System, chapter: &Chapter, browse: impl Fn(&str) + Copy + 'static) -> AnyView {
    let own = system.categories.all().filter(|one| system.chapter_of(*one) == Some(chapter));
    let buttons = own.map(|category| {
        let label = system.categories.label(category);
        view! {
            <li><button class="entry-button" on:click=move |_| browse(label)>
                <span class="code">{label}</span> <span>{Phrase::from(system.categories.name(category))}</span>
            </button></li>
        }
    });
    view! {
        <details>
            <summary><span class="code muted">{chapter.range()}</span> " " {Phrase::from(chapter.title)}</summary>
            <ul>{buttons.collect_view()}</ul>
        </details>
    }
    .into_any()
}
