//! The main view of a code system: one mention a line, coded as the user types.

mod coder;
mod copying;
mod elsewhere;
mod lines;
mod results;
mod row;

use crate::{
    answer::Picks,
    finder::Finder,
    i18n::{t, tf},
    leaving::warn_before_leaving,
    navigation::take_sent_lines,
    systems::profile,
    ui::{EntryName, append_text, copy_table, replace_selection, replace_text},
};
use coder::{Coder, MAX_LINES};
use guiyi::{SYSTEMS, coder::Entity, search::Hit, system::System};
use leptos::{html::Textarea, prelude::*};
use lines::{Edit, Line};
use results::Results;
use std::collections::HashSet;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, InputEvent, KeyboardEvent};

/// The id of an element that each system's view has. The default system's has no suffix.
fn id_in(system: &System, id: &str) -> String {
    if system == SYSTEMS[0] { id.to_owned() } else { format!("{id}-{}", system.name) }
}

#[component]
pub fn PasteView(system: &'static System) -> impl IntoView {
    let (profile, id) = (profile(system), |id| id_in(system, id));
    let editor = NodeRef::<Textarea>::new();
    let (coder, picks) = (Coder::new(system), Picks::new(system));
    let caret_line = RwSignal::new(0);
    let copied = RwSignal::new(false);
    Effect::new(move || {
        picks.track();
        copied.set(false);
    });
    // A single line is quicker to type again than a warning is to read.
    warn_before_leaving(move || {
        let is_own = |line: &&Line| !profile.examples.contains(&&*line.text);
        !copied.get() && coder.lines.read().iter().filter(is_own).count() > 1
    });

    let follow_caret = move || {
        let Some(editor) = editor.get_untracked() else { return };
        let caret = editor.selection_start().ok().flatten().unwrap_or(0) as usize;
        let before = editor.value();
        let breaks = before.encode_utf16().take(caret).filter(|unit| *unit == u16::from(b'\n'));
        caret_line.set(breaks.count() + 1);
    };
    let next_edit = StoredValue::new(Edit::Unknown);
    let note_selection = move || {
        let Some(editor) = editor.get_untracked() else { return };
        let ends = [editor.selection_start(), editor.selection_end()];
        let [start, end] = ends.map(|end| end.ok().flatten().unwrap_or(0) as usize);
        next_edit.set_value(Edit::replacing(&editor.value(), start, end));
    };
    let before_input = move |event: InputEvent| match &*event.input_type() {
        "historyUndo" | "historyRedo" => next_edit.set_value(Edit::History),
        "insertFromDrop" => next_edit.set_value(Edit::Unknown),
        _ => note_selection(),
    };
    let read_editor = move || {
        if let Some(editor) = editor.get_untracked() {
            let edit = std::mem::take(&mut *next_edit.write_value());
            coder.set_text(&editor.value(), edit);
            copied.set(false);
        }
    };
    let on_input = move |event: web_sys::Event| {
        let event = event.dyn_ref::<InputEvent>();
        // Half-typed pinyin is not the user's text yet.
        if !event.is_some_and(InputEvent::is_composing) {
            read_editor();
            // A pasted list is read from its top.
            let is_paste = event.is_some_and(|event| event.input_type() == "insertFromPaste");
            if is_paste { caret_line.set(0) } else { follow_caret() }
        }
    };
    let on_paste = move |event: ClipboardEvent| {
        let pasted = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
        let lines = pasted.and_then(|pasted| copying::one_line_each(&pasted));
        if let Some((editor, lines)) = editor.get_untracked().zip(lines) {
            event.prevent_default();
            note_selection();
            replace_selection(&editor, &lines);
            caret_line.set(0);
        }
    };
    // Alt and a digit reply to a rule's question on the line being typed.
    let on_key = move |event: KeyboardEvent| {
        if !event.alt_key() {
            return;
        }
        follow_caret();
        let lines = coder.lines.read();
        let line = lines.iter().rfind(|line| line.number <= caret_line.get());
        let answer = line.and_then(|line| coder.answer(line));
        if matches!(answer, Some(Ok(own)) if picks.reply_by_key(&own, &event)) {
            event.prevent_default();
        }
    };
    let example = move |text: &'static str| {
        let append =
            move |_| editor.get().iter().for_each(|editor| append_text(editor, "\n", text));
        view! { <button class="chip" lang="zh-CN" on:click=append>{text}</button> }
    };
    Effect::new(move || {
        let Some((editor, sent)) =
            editor.get().and_then(|editor| Some((editor, take_sent_lines(system)?)))
        else {
            return;
        };
        // The field takes the focus, and so an edit that can be undone, once its tab is drawn.
        request_animation_frame(move || {
            let old = editor.value();
            let known: HashSet<_> = old.lines().collect();
            let new: Vec<_> = sent.lines().filter(|line| !known.contains(line)).collect();
            if !new.is_empty() {
                append_text(&editor, "\n", &new.join("\n"));
            }
        });
    });
    let clear = move |_| editor.get().iter().for_each(|editor| replace_text(editor, ""));
    let too_many =
        move || {
            coder.too_many.get().then(|| view! {
            <p class="notice error" role="alert">{move || tf!(
                "这里最多处理 {MAX_LINES} 行。更长的列表请用“表格审核”。",
                "This view takes up to {MAX_LINES} lines. Use the Workbench for a longer list."
            )}</p>
        })
        };

    view! {
        <div class="view-head">
            <h1>{profile.heading}</h1>
            <p>{profile.advice}</p>
        </div>
        <div class="coding">
            <div class="coding-input">
                <div class="card">
                    <div class="card-head">
                        <label for=id("mentions")>{profile.field_label}</label>
                        <button class="button quiet small" on:click=clear
                            disabled=move || coder.lines.read().is_empty() && !coder.too_many.get()>
                            {t("清空", "Clear")}
                        </button>
                    </div>
                    <textarea id=id("mentions") class="mentions" node_ref=editor lang="zh-CN" autocomplete="off" autocapitalize="off" autofocus={system == SYSTEMS[0]}
                        placeholder=t("在这里输入，或从病历、表格粘贴。编码和拼音首字母也能查。", "Type here, or paste from a record or a table. Codes and pinyin initials are looked up.")
                        on:beforeinput=before_input on:input=on_input on:paste=on_paste on:keydown=on_key
                        on:compositionend=move |_| read_editor()
                        on:click=move |_| follow_caret()
                        on:keyup=move |event| if event.key().starts_with("Arrow") { follow_caret() }
                    ></textarea>
                </div>
                {too_many}
                <div class="examples" role="group" aria-labelledby=id("examples-label")>
                    <span id=id("examples-label") class="muted small">{t("试一试", "Try")}</span>
                    {profile.examples.iter().copied().map(example).collect_view()}
                </div>
                {catalog_search(system)}
            </div>
            <Results coder picks caret_line copied />
        </div>
    }
}

fn catalog_search(system: &'static System) -> AnyView {
    let draw = |Hit { entity: Entity { code, name, english, .. }, heading, .. }| {
        let heading =
            heading.then(|| view! { <span class="badge review">{t("标题", "Heading")}</span> });
        view! { <span class="code">{code}</span> <EntryName name english /> {heading} }.into_any()
    };
    view! {
        <div class="card card-body catalog-search">
            <Finder system id=id_in(system, "lookup") query=RwSignal::default() draw=Callback::new(draw)
                hint=t("点一条或按 Enter 复制", "Click one, or press Enter, to copy it")
                choose=Callback::new(|entity: Entity| copy_table(&[vec![entity.code, entity.name]])) />
        </div>
    }
    .into_any()
}
