//! Changing the text of a field for the user, always as one step that Ctrl+Z takes back.
//!
//! Setting a field's value would spoil its undo history, so a field that is changed here must own
//! its text: it tells the view by its `input` event, and the view never writes its value.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDocument, HtmlTextAreaElement};

/// So many lines are still quick to insert as if they were typed.
const FEW_LINES: usize = 20;

/// Puts `text` in the place of all that the field holds.
pub fn replace_text(field: &HtmlTextAreaElement, text: &str) {
    field.select();
    replace_selection(field, text);
}

/// Adds `text` at the end, after as much of `gap` as any text before it lacks.
pub fn append_text(field: &HtmlTextAreaElement, gap: &str, text: &str) {
    let old = field.value();
    let mut lengths = gap.char_indices().map(|(at, _)| at).chain([gap.len()]).rev();
    let present = lengths.find(|at| old.is_empty() || old.ends_with(&gap[..*at])).unwrap_or(0);
    let _ = field.set_selection_range(field.text_length(), field.text_length());
    replace_selection(field, &[&gap[present..], text].concat());
}

/// Puts `text` where the caret or the selection is.
pub fn replace_selection(field: &HtmlTextAreaElement, text: &str) {
    let _ = field.focus();
    let document: HtmlDocument = document().unchecked_into();
    let command = |name, value: &str| {
        document.exec_command_with_show_ui_and_value(name, false, value) == Ok(true)
    };
    // A command goes to whatever has the focus, which a field on a hidden tab cannot take.
    let has_focus = document.active_element().is_some_and(|active| active == ***field);
    let is_done = has_focus
        && match text {
            "" => command("delete", ""),
            // Undoing `insertHTML` on an empty last line can go wrong in Chrome.
            _ if text.lines().nth(FEW_LINES).is_none() => command("insertText", text),
            // But its `insertText` takes seconds for a thousand lines, and Firefox has only that.
            _ => command("insertHTML", &escape_markup(text)) || command("insertText", text),
        };
    if !is_done && let Ok(event) = Event::new("input") {
        let _ = field.set_range_text(text);
        let _ = field.dispatch_event(&event);
    }
}

/// `text` as the content of an HTML element.
pub(super) fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
