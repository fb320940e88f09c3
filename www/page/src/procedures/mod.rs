//! The main view: one mention a line, coded as the user types.

mod coder;
mod results;
mod row;

use crate::{
    i18n::{t, tf, tr},
    shell::warn_before_leaving,
};
use coder::{Coder, MAX_LINES};
use leptos::{html::Textarea, prelude::*};
use results::Results;

/// Each shows something else: two entries, an abbreviation, three clauses, noise, and a negation.
const EXAMPLES: [&str; 5] = [
    "左眼白内障超声乳化+人工晶体植入术",
    "LC",
    "输尿管镜检查+扩张+置双J管术",
    "全麻下行腹腔镜阑尾切除术",
    "未行胆囊切除术",
];

#[component]
pub fn ProceduresView() -> impl IntoView {
    let editor = NodeRef::<Textarea>::new();
    let coder = Coder::new();
    let caret_line = RwSignal::new(0);
    let copied = RwSignal::new(false);
    // A single line is quicker to type again than a warning is to read.
    warn_before_leaving(move || {
        let is_own = |line: &&coder::Line| !EXAMPLES.contains(&&*line.text);
        !copied.get() && coder.lines.read().iter().filter(is_own).count() > 1
    });

    let follow_caret = move || {
        let Some(editor) = editor.get_untracked() else { return };
        let caret = editor.selection_start().ok().flatten().unwrap_or(0) as usize;
        let before = editor.value();
        let breaks = before.encode_utf16().take(caret).filter(|unit| *unit == u16::from(b'\n'));
        caret_line.set(breaks.count() + 1);
    };
    let read_editor = move || {
        if let Some(editor) = editor.get_untracked() {
            coder.set_text(&editor.value());
            copied.set(false);
        }
    };
    let rewrite = move |change: &dyn Fn(String) -> String| {
        let Some(editor) = editor.get_untracked() else { return };
        editor.set_value(&change(editor.value()));
        read_editor();
        follow_caret();
    };
    let on_input = move |event: web_sys::Event| {
        let event: &web_sys::InputEvent = wasm_bindgen::JsCast::unchecked_ref(&event);
        // Half-typed pinyin is not the user's text yet.
        if !event.is_composing() {
            read_editor();
            // A pasted list is read from its top.
            if event.input_type() == "insertFromPaste" { caret_line.set(0) } else { follow_caret() }
        }
    };
    let example = move |text: &'static str| {
        let append =
            move |old: String| format!("{}\n{text}", old.trim_end()).trim_start().to_owned();
        view! { <button class="chip" lang="zh-CN" on:click=move |_| rewrite(&append)>{text}</button> }
    };
    let clear = move |_| {
        let Some(editor) = editor.get_untracked() else { return };
        // As an editing command, so that Ctrl+Z brings the text back.
        let _ = editor.focus();
        editor.select();
        let document: web_sys::HtmlDocument = wasm_bindgen::JsCast::unchecked_into(document());
        let _ = document.exec_command("delete");
    };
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
            <h1>{t("手术名称转 ICD-9-CM-3 编码", "Procedure text to ICD-9-CM-3 codes")}</h1>
            <p>{t("照医生的写法输入即可，一句里可以有几项手术。", "Type Chinese as the surgeon wrote it. One phrase may hold several procedures.")}</p>
        </div>
        <div class="coding">
            <div class="coding-input">
                <div class="card">
                    <div class="card-head">
                        <label for="mentions">{t("手术或操作，每行一条", "Procedures, one on each line")}</label>
                        <button class="button quiet small" on:click=clear
                            disabled=move || coder.lines.read().is_empty() && !coder.too_many.get()>
                            {t("清空", "Clear")}
                        </button>
                    </div>
                    <textarea id="mentions" node_ref=editor lang="zh-CN" autocomplete="off" autocapitalize="off" autofocus
                        placeholder=move || tr("在这里输入，或从病历、表格粘贴", "Type here, or paste from a record or a table")
                        on:input=on_input
                        on:compositionend=move |_| read_editor()
                        on:click=move |_| follow_caret()
                        on:keyup=move |event| if event.key().starts_with("Arrow") { follow_caret() }
                    ></textarea>
                </div>
                {too_many}
                <div class="examples" role="group" aria-labelledby="examples-label">
                    <span id="examples-label" class="muted small">{t("试一试", "Try")}</span>
                    {EXAMPLES.map(example)}
                </div>
            </div>
            <Results coder caret_line copied />
        </div>
    }
}
