//! Pieces that the workbench's screens share.

use crate::{
    i18n::{Phrase, t, tf, tr},
    systems::{named, profile},
    workbench::state::use_office,
};
use guiyi::review::Decision;
use guiyi_worker::workbench::Problem;
use leptos::{html, prelude::*};
use web_sys::{DragEvent, HtmlInputElement, MouseEvent};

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

/// A decision puts the next row's buttons under the pointer, where the second click of a double
/// click would decide that row too, unseen.
pub fn ignore_second_click(event: MouseEvent) {
    let target: web_sys::Element = event_target(&event);
    let is_on_control = target.closest("button, label").is_ok_and(|found| found.is_some());
    if event.detail() > 1 && is_on_control {
        event.stop_propagation();
        event.prevent_default();
    }
}

/// A decision's codes and names, on one line.
pub fn entries_text(decision: &Decision) -> String {
    let entries = decision.entries.iter().map(|one| format!("{} {}", one.code, one.name));
    let none = match decision.row {
        Some(_) => t("无编码", "No code"),
        None => profile(named(&decision.system)).none,
    };
    entries.reduce(|all, one| all + "；" + &one).unwrap_or_else(|| none.to_string())
}

/// Who made a decision, and on which day.
pub fn signature(decision: &Decision) -> String {
    let date = js_sys::Date::new(&(decision.at as f64).into());
    let (year, month, day) = (date.get_full_year(), date.get_month() + 1, date.get_date());
    let day = (decision.at > 0).then(|| format!("{year}-{month:02}-{day:02}"));
    format!("{} {}", decision.by, day.unwrap_or_default()).trim().to_owned()
}

/// A modal dialog. Its content exists only while it is open.
#[component]
pub fn Dialog(open: RwSignal<bool>, title: Phrase, children: ChildrenFn) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match (dialog.get(), open.get()) {
        (Some(dialog), true) if !dialog.open() => dialog.show_modal().unwrap_or_default(),
        (Some(dialog), false) => dialog.close(),
        _ => {}
    });
    let is_open = Memo::new(move |_| open.get());
    // A failure belongs to the screen on which it happened.
    let office = use_office();
    Effect::watch(move || is_open.get(), move |_, _, _| office.problem.set(None), false);
    view! {
        <dialog class="wb-dialog" node_ref=dialog aria-label=title on:close=move |_| open.set(false) on:click:capture=ignore_second_click>
            <div class="wb-dialog-head">
                <h2>{title}</h2>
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
    label: Phrase,
    take: impl Fn(web_sys::File) + Copy + 'static,
) -> AnyView {
    let on_change = move |event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().and_then(|files| files.get(0)).into_iter().for_each(take);
        // Else the same file could not be picked twice.
        input.set_value("");
    };
    view! {
        <label class=format!("button wb-file {class}")>
            {label}
            <input id=id type="file" class="visually-hidden" on:change=on_change />
        </label>
    }
    .into_any()
}

/// Some words in the language in use.
pub fn words(Problem { chinese, english }: &Problem) -> String {
    tr(chinese, english).clone()
}

/// A problem as a sentence in the language in use.
pub fn sentence(Problem { chinese, english }: Problem) -> String {
    let mut rest = english.chars();
    let first: String = rest.next().into_iter().flat_map(char::to_uppercase).collect();
    tr(format!("{chinese}。"), format!("{first}{}.", rest.as_str()))
}

/// The running task, the last failure, and any trouble with storage.
#[component]
pub fn Messages() -> impl IntoView {
    let office = use_office();
    let problem = move || {
        let problem = office.problem.get()?;
        Some(view! { <p class="notice error" role="alert">{sentence(problem)}</p> })
    };
    let trouble = Memo::new(move |_| {
        let damaged = Some(office.damaged.get()).filter(|count| *count > 0).map(|count| {
            tf!(
                "有 {count} 条已保存的确认记录损坏，无法读取。",
                "{count} stored decisions are damaged and could not be read."
            )
        });
        office.storage_trouble.get().map(sentence).or(damaged)
    });
    let trouble = move || {
        trouble.get().map(|trouble| view! {
            <p class="notice error toolbar wb-storage" role="alert">
                {trouble} " "
                {t("可以继续工作，但请在关闭页面前导出。", "You can carry on, but export before you close the page.")}
                <button class="button small" on:click=move |_| office.export_decisions()>{t("导出确认记录", "Export decisions")}</button>
            </p>
        })
    };
    let task = move || office.task.get().map(|label| view! { <p>{label}</p> });
    view! { <div class="wb-task" role="status">{task}</div> {problem} {trouble} }.into_any()
}
