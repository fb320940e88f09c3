//! The keyboard, the clipboard and dropped files.

use super::{focus::is_inside, questions::choice_of, stays, widgets::dropped_file};
use crate::{
    i18n::{Phrase, t, tr},
    navigation::{Tab, current_tab},
    systems::profile,
    workbench::state::{Mode, Office, use_office},
};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, HtmlElement, KeyboardEvent};

const PAGE_ROWS: isize = 10;

/// Listens for as long as the calling component lives.
pub fn listen(office: Office) {
    let listen = |name, handle: fn(Office, &Event, &Element) -> bool| {
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), name, options, move |event| {
            let Some(target) = event.target().and_then(|target| target.dyn_into().ok()) else {
                return;
            };
            let is_typing =
                is_inside(&target, "input:not([type=checkbox]), textarea, select, dialog");
            let is_ours =
                current_tab() == Tab::Workbench && !is_typing && !event.default_prevented();
            if is_ours && handle(office, event, &target) {
                event.prevent_default();
            }
        })
    };
    StoredValue::new_local([
        listen("keydown", on_key),
        listen("paste", on_paste),
        // A file that misses the workbench would otherwise open in place of the page.
        listen("dragover", |_, _, _| true),
        listen("drop", on_drop),
    ]);
}

fn focus_search() {
    if let Some(search) = document().get_element_by_id("catalog-query") {
        let _ = search.unchecked_into::<HtmlElement>().focus();
    }
}

fn on_drop(office: Office, event: &Event, _: &Element) -> bool {
    dropped_file(event.unchecked_ref()).map(|file| office.open_file(file)).is_some()
}

fn on_paste(office: Office, event: &Event, _: &Element) -> bool {
    let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let text = clipboard.and_then(|clipboard| clipboard.get_data("text/plain").ok());
    let text = text.filter(|text| !text.trim().is_empty() && office.table.read().is_none());
    text.map(|text| office.open_text(tr("粘贴的表格", "Pasted table"), text)).is_some()
}

pub fn digit_of(code: &str) -> Option<usize> {
    code.strip_prefix("Digit").or(code.strip_prefix("Numpad"))?.parse().ok()
}

/// Letters and digits go by the key's position, which no input method or Shift changes.
fn on_key(office: Office, event: &Event, target: &Element) -> bool {
    let event = event.unchecked_ref::<KeyboardEvent>();
    if office.table.read().is_none() || event.alt_key() {
        return false;
    }
    let (key, code) = (event.key().to_lowercase(), event.code());
    if event.ctrl_key() || event.meta_key() {
        match (key.as_str(), event.shift_key()) {
            ("z", false) => office.undo(),
            ("z", true) | ("y", _) => office.redo(),
            _ => return false,
        }
        return true;
    }
    match office.stays.mode.get_untracked() {
        Mode::Texts => {}
        Mode::Stays => return stays::on_key(office, event, target),
        Mode::Summary => return false,
    }
    let desk = office.shown_desk();
    match (key.as_str(), code.as_str(), digit_of(&code)) {
        ("arrowdown", ..) | (_, "KeyJ", _) => desk.move_by(1),
        ("arrowup", ..) | (_, "KeyK", _) => desk.move_by(-1),
        ("pagedown", ..) => desk.move_by(PAGE_ROWS),
        ("pageup", ..) => desk.move_by(-PAGE_ROWS),
        ("home", ..) => desk.go_to(0),
        ("end", ..) => desk.go_to(usize::MAX),
        ("/", ..) | (_, "Slash", _) => focus_search(),
        ("enter", ..) if is_inside(target, "button, a, summary") => return false,
        ("arrowleft" | "arrowright" | "clear" | "insert", ..) => return false,
        // A held key would decide rows that nobody has seen.
        ("enter", ..) | (_, _, Some(_)) if event.repeat() => {}
        ("enter", ..) => desk.accept(),
        (_, "KeyO", _) => office.show_next_desk(),
        (_, "KeyU", _) => desk.reopen(),
        (_, _, Some(0)) => desk.choose(Vec::new()),
        (_, _, Some(number)) => match desk.candidates().into_iter().nth(number - 1) {
            Some(entry) if event.shift_key() => desk.toggle(entry),
            Some(entry) => desk.pick(entry),
            None => {}
        },
        _ => match code.strip_prefix("Key").and_then(choice_of) {
            Some((question, choice)) => desk.reply(question, choice),
            None => return false,
        },
    }
    true
}

#[component]
pub fn Legend() -> impl IntoView {
    let office = use_office();
    let keys = move || {
        let keys = [
            ("↑ ↓", t("移动", "move")),
            ("Enter", t("确认", "accept")),
            ("1–9", t("只用这一条", "use only this")),
            ("Shift+1–9", t("添加或去掉", "add or remove")),
            ("0", profile(office.shown.get().0).none),
            ("/", t("查目录", "search")),
            ("Ctrl+Z", t("撤销", "undo")),
            ("Ctrl+Y", t("重做", "redo")),
        ];
        let other = (office.desks_at_work().len() > 1)
            .then_some(("O", t("切换手术和诊断", "other system")));
        legend(keys.into_iter().chain(other))
    };
    keys.into_any()
}

pub fn legend(keys: impl IntoIterator<Item = (&'static str, Phrase)>) -> AnyView {
    let key = |(key, words): (&'static str, Phrase)| {
        view! { <li><kbd>{key}</kbd> " " {move || words.get().to_lowercase()}</li> }
    };
    let keys = keys.into_iter().map(key).collect_view();
    view! { <ul class="wb-legend small muted" aria-label=t("快捷键", "Keys")>{keys}</ul> }
        .into_any()
}
