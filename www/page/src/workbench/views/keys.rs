//! The keyboard, the clipboard and dropped files.

use crate::{
    i18n::{t, tr},
    shell::{Tab, current_tab},
    workbench::state::{DESK, review, table},
};
use gloo::events::{EventListener, EventListenerOptions};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, HtmlElement, KeyboardEvent};

const PAGE_ROWS: isize = 10;

pub fn focus_list() {
    // On a narrow screen the list is above the buttons, which must not scroll away.
    let top = window().scroll_y().unwrap_or_default();
    focus("queue");
    window().scroll_to_with_x_and_y(0.0, top);
}

fn focus(id: &str) {
    if let Some(element) = document().get_element_by_id(id) {
        let _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Listens for as long as the calling component lives.
pub fn listen() {
    let listen = |name, handle: fn(&Event, &Element) -> bool| {
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), name, options, move |event| {
            let Some(target) = event.target().and_then(|target| target.dyn_into().ok()) else {
                return;
            };
            let is_typing =
                is_inside(&target, "input:not([type=checkbox]), textarea, select, dialog");
            let is_ours =
                current_tab() == Tab::Workbench && !is_typing && !event.default_prevented();
            if is_ours && handle(event, &target) {
                event.prevent_default();
            }
        })
    };
    StoredValue::new_local([
        listen("keydown", on_key),
        listen("paste", on_paste),
        // A file that misses the workbench would otherwise open in place of the page.
        listen("dragover", |_, _| true),
        listen("drop", on_drop),
    ]);
}

fn is_inside(target: &Element, selector: &str) -> bool {
    target.closest(selector).is_ok_and(|found| found.is_some())
}

fn on_drop(event: &Event, _: &Element) -> bool {
    super::widgets::dropped_file(event.unchecked_ref()).map(table::open_file).is_some()
}

fn on_paste(event: &Event, _: &Element) -> bool {
    let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    let text = clipboard.and_then(|clipboard| clipboard.get_data("text/plain").ok());
    let text = text.filter(|text| !text.trim().is_empty() && DESK.table.read().is_none());
    text.map(|text| table::open_text(tr("粘贴的表格", "Pasted table"), text)).is_some()
}

/// Letters and digits go by the key's position, which no input method or Shift changes.
fn on_key(event: &Event, target: &Element) -> bool {
    let event = event.unchecked_ref::<KeyboardEvent>();
    let is_near = target.tag_name() == "BODY" || is_inside(target, ".wb");
    if DESK.table.read().is_none() || !is_near || event.alt_key() {
        return false;
    }
    let (key, code) = (event.key().to_lowercase(), event.code());
    if event.ctrl_key() || event.meta_key() {
        match (key.as_str(), event.shift_key()) {
            ("z", false) => review::undo(),
            ("z", true) | ("y", _) => review::redo(),
            _ => return false,
        }
        return true;
    }
    let digit = code.strip_prefix("Digit").or(code.strip_prefix("Numpad"));
    match (key.as_str(), code.as_str(), digit.and_then(|digit| digit.parse::<usize>().ok())) {
        ("arrowdown", ..) | (_, "KeyJ", _) => review::move_by(1),
        ("arrowup", ..) | (_, "KeyK", _) => review::move_by(-1),
        ("pagedown", ..) => review::move_by(PAGE_ROWS),
        ("pageup", ..) => review::move_by(-PAGE_ROWS),
        ("home", ..) => review::go_to(0),
        ("end", ..) => review::go_to(usize::MAX),
        ("/", ..) | (_, "Slash", _) => focus("catalog-query"),
        ("enter", ..) if is_inside(target, "button, a, summary, label") => return false,
        ("arrowleft" | "arrowright" | "clear" | "insert", ..) => return false,
        // A held key would decide rows that nobody has seen.
        ("enter", ..) | (_, _, Some(_)) if event.repeat() => {}
        ("enter", ..) => review::accept(),
        (_, "KeyU", _) => review::reopen(),
        (_, _, Some(0)) => review::choose(Vec::new()),
        (_, _, Some(number)) => match review::candidate(number - 1) {
            Some(entry) if event.shift_key() => review::toggle(entry),
            Some(entry) => review::choose(vec![entry]),
            None => {}
        },
        _ => return false,
    }
    true
}

#[component]
pub fn Legend() -> impl IntoView {
    let keys = [
        ("↑ ↓", "移动", "move"),
        ("Enter", "确认", "accept"),
        ("1–9", "只用这一条", "use only this"),
        ("Shift+1–9", "添加或去掉", "add or remove"),
        ("0", "不是手术", "no procedure"),
        ("/", "查目录", "search"),
        ("Ctrl+Z", "撤销", "undo"),
        ("Ctrl+Y", "重做", "redo"),
    ];
    let keys = keys.map(
        |(key, chinese, english)| view! { <li><kbd>{key}</kbd> " " {t(chinese, english)}</li> },
    );
    view! { <ul class="wb-legend small muted" aria-label=t("快捷键", "Keys")>{keys}</ul> }
        .into_any()
}
