//! A note's codes, the mentions that they come from, and the note with those marked.

use super::{
    codes::Codes,
    items::{Changes, Item, Standing},
    recode::recode,
};
use crate::{
    answer::{Answer, trace_button},
    i18n::{t, tf, tr},
    tasks::follow_in,
    ui::{EntryName, FailureNotice, mark_class},
    workers,
};
use guiyi::{SYSTEMS, notes::Note, stay::List};
use guiyi_worker::notes::Restate;
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::JsCast;

#[component]
pub fn Findings(note: Arc<Note>, changes: Changes) -> impl IntoView {
    let items = StoredValue::new(Item::all(&note));
    let (stay, failure) = (RwSignal::new(note.stay.clone()), RwSignal::new(None));
    let text = note.text.clone();
    let ask = move || {
        let [diagnoses, procedures] =
            List::BOTH.map(|list| changes.records(&items.read_value(), list));
        workers::call(Restate { text: text.clone(), diagnoses, procedures })
    };
    let is_asking =
        follow_in(|| SYSTEMS, ask, move |reply| failure.set(reply.map(|new| stay.set(new)).err()));
    let is_busy = Signal::derive(move || {
        is_asking.get()
            || failure.read().is_some()
            || changes.picks.iter().any(|picks| picks.busy.get())
    });
    let side = move |is_of_stay: bool| {
        let own = move |item: &&Item| changes.is_of_stay(item) == is_of_stay;
        Memo::new(move |_| Vec::from_iter(items.read_value().iter().filter(own).cloned()))
    };
    let (done, others) = (side(true), side(false));
    let rows = move |items: Memo<Vec<Item>>, is_of_stay: bool| {
        view! {
            <ul><For each=move || items.get() key=Item::id children=move |item| row(&item, is_of_stay, changes) /></ul>
        }
    };
    view! {
        <div class="stack note-results">
            {move || failure.get().map(|failure| view! { <FailureNotice failure /> })}
            <Codes stay is_busy />
            <section class="card" id="note-done" hidden=move || done.read().is_empty()>
                <div class="card-head"><h2>{t("计入本次", "Counted in this stay")}</h2></div>
                {rows(done, true)}
            </section>
            <section class="card" id="note-others" hidden=move || others.read().is_empty()>
                <div class="card-head"><h2>{t("提到了，但不计入本次", "Mentioned, but not of this stay")}</h2></div>
                {rows(others, false)}
            </section>
        </div>
        <section class="card note-source" hidden=items.read_value().is_empty()>
            <div class="card-head"><h2>{t("原文", "In the note")}</h2></div>
            <p class="card-body note-marked" lang="zh-CN">{move || marked(&note.text, &items.read_value(), changes)}</p>
        </section>
    }
    .into_any()
}

/// What is of the stay has one style of mark for each list, and the rest another.
fn class(item: &Item, is_of_stay: bool) -> String {
    mark_class(if is_of_stay { 1 - item.list as usize } else { 2 })
}

fn marked(text: &str, items: &[Item], changes: Changes) -> AnyView {
    let mut places = Vec::from_iter(
        items.iter().flat_map(|item| item.spans.iter().map(move |span| (*span, item))),
    );
    places.sort_by_key(|place| place.0.start);
    let (mut chars, mut end, mut pieces) = (text.chars(), 0, Vec::new());
    for (span, item) in places {
        // A diagnosis that the story gives may hold a procedure's name.
        let Some(gap) = span.start.checked_sub(end) else { continue };
        pieces.push(chars.by_ref().take(gap).collect::<String>().into_any());
        let words: String = chars.by_ref().take(span.end - span.start).collect();
        let (is_of_stay, id) = (changes.is_of_stay(item), Some(item.id()));
        let tag =
            (!is_of_stay).then(|| view! { <span class="note-tag">{item.standing.label()}</span> });
        let mark = view! { <mark class=class(item, is_of_stay) class:pointed=move || changes.pointed.get() == id>{words}</mark> {tag} };
        pieces.push(mark.into_any());
        end = span.end;
    }
    pieces.push(chars.collect::<String>().into_any());
    pieces.into_any()
}

fn row(item: &Item, is_of_stay: bool, changes: Changes) -> AnyView {
    let (id, standing, system) = (item.id(), item.standing, item.list.system());
    let words = item.words.clone();
    let toggle = move |event: web_sys::MouseEvent| {
        // The second click of a double click falls on the next row's button.
        if event.detail() < 2 {
            changes.toggle(id);
            request_animation_frame(move || {
                let button = document().get_element_by_id(&format!("move-{id}"));
                button
                    .and_then(|button| button.dyn_into::<web_sys::HtmlElement>().ok())
                    .inspect(|button| drop(button.focus()));
            });
        }
    };
    let label = move || {
        if is_of_stay { tr("移出本次", "Move out") } else { tr("计入本次", "Move in") }
    };
    let named = words.clone();
    let button = view! {
        <button class="button small note-move" id=format!("move-{id}") aria-label=move || tf!("{}：{named}", "{}: {named}", label()) on:click=toggle>{label}</button>
    };
    let badge = (!is_of_stay || standing != Standing::Stated)
        .then(|| view! { <span class="badge note-standing">{move || standing.label()}</span> });
    let record = item.suggestion.record.clone();
    // An answer shows the text that it codes, which is mostly the note's own words.
    let is_shown = is_of_stay && words == record.text;
    let words = (!is_shown)
        .then(|| view! { <mark class=class(item, is_of_stay) lang="zh-CN">{words}</mark> });
    let content = match is_of_stay {
        true => view! {
            <Answer system suggestion=item.suggestion.clone() picks=changes.picks(item) is_part=true />
            {recode(item, changes)}
        }
        .into_any(),
        false => {
            let entities = record.entities.iter().filter(|entity| entity.rule.is_none()).cloned().map(|entity| view! {
                <li><span class="code">{entity.code}</span> " " <EntryName name=entity.name english=entity.english /></li>
            });
            let entities = entities.collect_view();
            view! { <div class="note-aside"><ul>{entities}</ul> {move || trace_button(system, &record.text)}</div> }.into_any()
        }
    };
    view! {
        <li class="note-mention" on:mouseenter=move |_| changes.pointed.set(Some(id)) on:mouseleave=move |_| changes.pointed.set(None)>
            <div class="note-words" class:below=is_shown><p>{words}</p> {badge} {button}</div>
            {content}
        </li>
    }
    .into_any()
}
