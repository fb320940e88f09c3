//! Pieces that the workbench's screens share.

use crate::{
    i18n::{is_english, t, tr},
    workbench::state::{DESK, decisions, with_queue},
};
use guiyi::review::Coded;
use guiyi_worker::workbench::Problem;
use leptos::{html, prelude::*};
use web_sys::{DragEvent, HtmlInputElement};

/// A count with its thousands set apart.
pub fn grouped(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

pub fn dropped_file(event: &DragEvent) -> Option<web_sys::File> {
    let file = event.data_transfer()?.files()?.get(0)?;
    event.prevent_default();
    Some(file)
}

/// A modal dialog. Its content exists only while it is open.
#[component]
pub fn Dialog(
    open: RwSignal<bool>,
    title: (&'static str, &'static str),
    children: ChildrenFn,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (dialog.get(), open.get()) {
        (Some(dialog), true) if !dialog.open() => dialog.show_modal().unwrap_or_default(),
        (Some(dialog), false) => dialog.close(),
        _ => {}
    });
    let is_open = Memo::new(move |_| open.get());
    view! {
        <dialog class="wb-dialog" node_ref=dialog aria-label=t(title.0, title.1) on:close=move |_| open.set(false)>
            <div class="wb-dialog-head">
                <h2>{t(title.0, title.1)}</h2>
                <button class="button quiet small" on:click=move |_| open.set(false)>{t("关闭", "Close")}</button>
            </div>
            <div class="stack">{move || is_open.get().then(|| untrack(|| children()))}</div>
        </dialog>
    }
    .into_any()
}

/// A button that picks a file.
pub fn file_button(
    id: &'static str,
    class: &'static str,
    label: (&'static str, &'static str),
    take: fn(web_sys::File),
) -> AnyView {
    let on_change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(take);
        // Else the same file could not be picked twice.
        input.set_value("");
    };
    view! {
        <label class=format!("button wb-file {class}")>
            {t(label.0, label.1)}
            <input id=id type="file" class="visually-hidden" on:change=on_change />
        </label>
    }
    .into_any()
}

fn words(problem: Problem) -> String {
    let mut english = problem.english.chars();
    match english.next() {
        Some(first) if is_english() => format!("{}{}.", first.to_uppercase(), english.as_str()),
        _ => format!("{}。", problem.chinese),
    }
}

/// The running task, the last failure, and any trouble with storage.
#[component]
pub fn Messages() -> impl IntoView {
    let problem = || {
        DESK.problem
            .get()
            .map(|problem| view! { <p class="notice error" role="alert">{words(problem)}</p> })
    };
    let trouble = || {
        DESK.storage_trouble.get().map(|trouble| view! {
            <p class="notice error toolbar wb-storage" role="alert">
                {words(trouble)} " "
                {tr("可以继续工作，但请在关闭页面前导出。", "You can carry on, but export before you close the page.")}
                <button class="button small" on:click=|_| decisions::export()>{tr("导出确认记录", "Export decisions")}</button>
            </p>
        })
    };
    let task = || DESK.task.get().map(|(chinese, english)| view! { <p>{tr(chinese, english)}</p> });
    view! { <div class="wb-task" role="status">{task}</div> {problem} {trouble} }.into_any()
}

/// An entry's code and name, with what the catalog and the mapping table say about it.
pub fn entry_view(Coded { code, name }: Coded) -> AnyView {
    let (entry, is_heading) = untrack(|| {
        with_queue(|queue| {
            let id = queue.catalog().find_code(&code);
            let entry = id.map(|id| queue.catalog().entry(id).clone()).unwrap_or_default();
            (entry, id.is_some_and(|id| queue.catalog().is_heading(id)))
        })
    });
    let insurance = move || {
        let mapping = DESK.mapping.get()?;
        let targets = mapping.1.get(&entry.code).iter();
        let targets: Vec<_> = targets.map(|one| format!("{} {}", one.code, one.name)).collect();
        let text = if targets.is_empty() {
            tr("无对照", "not mapped").into()
        } else {
            targets.join(" / ")
        };
        Some(
            view! { <span class="wb-hint wb-insurance">{tr("医保：", "Insurance: ")} {text}</span> },
        )
    };
    view! {
        <span class="code">{code}</span>
        <span class="wb-entry-name">
            <crate::ui::EntryName name english=entry.english />
            {is_heading.then(|| view! { " " <span class="badge review">{t("标题", "Heading")}</span> })}
            {entry.code_also.map(|hint| view! { <span class="wb-hint">{t("另编码：", "Code also: ")} {hint}</span> })}
            {insurance}
        </span>
    }
    .into_any()
}
