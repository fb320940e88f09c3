//! The table stay by stay: a list, one front page with its findings, and the summary.

mod editor;
mod findings;
mod front_page;
mod list;
mod roles;
mod summary;

use super::{
    focus::is_inside,
    keys::{digit_of, legend},
    widgets::{Dialog, grouped, words},
};
use crate::{
    i18n::{t, tf, tr},
    workbench::state::{Mode, Office},
};
use guiyi_worker::stays::{Action, CheckTitle};
use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent};

const PAGE_ROWS: isize = 10;

pub fn screen(office: Office) -> AnyView {
    let stays = office.stays;
    office.follow_stays();
    let progress = Memo::new(move |_| stays.view.read().progress);
    let is_running = move || stays.outline.read().is_none() || progress.get().0 < progress.get().1;
    let is_summary = Memo::new(move |_| stays.mode.get() == Mode::Summary);
    let content = move || match is_summary.get() {
        true => untrack(|| summary::summary(office)),
        false => untrack(|| {
            let keys = [
                ("↑ ↓", t("移动", "move")),
                ("Enter", t("下一份", "next")),
                ("1–9", t("采用这项修改", "take this fix")),
                ("X", t("第一个问题核实无误", "the first finding is no fault")),
                ("U", t("恢复原样", "restore the stay")),
                ("Ctrl+Z", t("撤销", "undo")),
            ];
            view! {
                <div class="wb-desk st-desk card">
                    {list::filters(office)} {list::list(office)} {front_page::front_page(office)}
                </div>
                {legend(keys)}
            }
            .into_any()
        }),
    };
    view! {
        <progress id="checking" class="st-progress" class:idle=move || !is_running() aria-label=t("核查进度", "Checking progress")
            data-running=move || (is_running() || !stays.is_settled()).to_string()
            max=move || progress.get().1.max(1) value=move || progress.get().0 />
        {content}
    }
    .into_any()
}

/// How the table is read and checked, and the buttons that change it.
pub fn settings(office: Office) -> AnyView {
    let (is_choosing_roles, is_choosing_checks) = (RwSignal::new(false), RwSignal::new(false));
    let outline = office.stays.outline;
    let count = Memo::new(move |_| office.stays.view.read().progress.1);
    let facts = move || {
        let lacks =
            outline.get()?.lacks.iter().map(|role| roles::subject(*role)).collect::<Vec<_>>();
        let lacks =
            Some(lacks.join(tr("、", ", "))).filter(|lacks| !lacks.is_empty()).map(|lacks| {
                tf!(
                    "没有找到这些列，与之有关的不核查：{lacks}。",
                    " No column was found for these, so they are not checked: {lacks}."
                )
            });
        Some(tf!("{} 份病案。{}", "Stays: {}.{}", grouped(count.get()), lacks.unwrap_or_default()))
    };
    let checks = move || outline.get().map(|outline| outline.checks.clone()).unwrap_or_default();
    let active = move || {
        let (all, off) = (checks(), office.checks_off());
        format!("{} / {}", all.iter().filter(|check| !off.contains(&check.id)).count(), all.len())
    };
    view! {
        <button id="choose-roles" class="chip" on:click=move |_| is_choosing_roles.set(true)>{t("各列的含义", "Columns' roles")}</button>
        <button id="choose-checks" class="chip" on:click=move |_| is_choosing_checks.set(true)>{t("核查项", "Checks")} " " {active}</button>
        <p id="stay-facts" class="wb-coverage small muted">{facts}</p>
        <Dialog open=is_choosing_roles title=t("各列的含义", "Columns' roles")>
            {move || outline.get().map(|outline| roles::chooser(office, outline.columns.clone(), is_choosing_roles))}
        </Dialog>
        <Dialog open=is_choosing_checks title=t("核查项", "Checks")>
            <ul id="check-list" class="wb-lines">{move || checks().into_iter().map(|check| switch(office, check)).collect_view()}</ul>
        </Dialog>
    }
    .into_any()
}

fn switch(office: Office, CheckTitle { id, title, source }: CheckTitle) -> AnyView {
    let id = StoredValue::new(id);
    let flip = move |event| {
        let (id, is_off) = (id.get_value(), !event_target_checked(&event));
        office.first_desk().change_choices(move |choices| {
            choices.checks_off.retain(|other| *other != id);
            choices.checks_off.extend(is_off.then_some(id));
        });
    };
    let is_on = Memo::new(move |_| !office.checks_off().contains(&id.read_value()));
    view! {
        <li><label class="wb-tick st-check">
            <input type="checkbox" value=id.get_value() prop:checked=is_on on:change=flip />
            <span>{words(&title)} " " <span class="code small muted">{id.get_value()}</span> <span class="entry-note">{words(&source)}</span></span>
        </label></li>
    }
    .into_any()
}

/// What the check with this id finds.
fn check_title(office: Office, id: &str) -> String {
    let outline = office.stays.outline.get();
    let check = outline.iter().flat_map(|outline| &outline.checks).find(|check| check.id == id);
    check.map_or_else(|| id.to_owned(), |check| words(&check.title))
}

/// Says whether the key is one of this view's.
pub fn on_key(office: Office, event: &KeyboardEvent, target: &Element) -> bool {
    let (stays, key, code) = (office.stays, event.key().to_lowercase(), event.code());
    let view = stays.view.get_untracked();
    let remarks =
        view.current.as_ref().map(|(_, stay)| findings::remarks(stay)).unwrap_or_default();
    let mut action = None;
    match (key.as_str(), code.as_str(), digit_of(&code)) {
        ("enter", ..) if is_inside(target, "button, a, summary") => return false,
        ("arrowdown" | "enter", ..) | (_, "KeyJ", _) => stays.move_by(1),
        ("arrowup", ..) | (_, "KeyK", _) => stays.move_by(-1),
        ("pagedown", ..) => stays.move_by(PAGE_ROWS),
        ("pageup", ..) => stays.move_by(-PAGE_ROWS),
        ("home", ..) => stays.go_to(0),
        ("end", ..) => stays.go_to(view.progress.1),
        ("arrowleft" | "arrowright" | "clear" | "insert", ..) => return false,
        (_, "KeyU", _) => action = Some(Action::Reopen),
        (_, "KeyX", _) => {
            action = findings::first_to_dismiss(&remarks).cloned().map(Action::Dismiss)
        }
        (_, _, Some(number @ 1..)) => {
            let mut fixes = remarks.iter().flat_map(|remark| &remark.finding.fixes);
            action = fixes.nth(number - 1).cloned().map(Action::Fix);
        }
        _ => return false,
    }
    // A held key would take fixes that nobody has seen.
    if let Some(action) = action.filter(|_| !event.repeat()) {
        office.act_on_stay(action);
    }
    true
}
