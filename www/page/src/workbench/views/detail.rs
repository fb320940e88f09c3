//! The current row: its text, its candidates, and what can be done to it.

use super::{
    entry::entry_view,
    finder::Finder,
    focus::focus_list,
    list::{confirmed_badge, learned_badge},
    questions::questions,
    recorded::recorded,
    widgets::{grouped, ignore_second_click, signature},
};
use crate::{
    i18n::{t, tf, tr},
    navigation::open_trace,
    systems::profile,
    ui::{
        Icon, StatusBadge, icon, marked_record, omitted_entries, percent, preview,
        why_not_confident,
    },
    workbench::state::{Desk, use_desk},
};
use guiyi::{
    coder::Status,
    review::{Coded, Filter, Item, entries_of},
};
use leptos::prelude::*;

#[component]
pub fn Detail() -> impl IntoView {
    let desk = use_desk();
    let item =
        Memo::new(move |_| desk.with_queue(|queue| queue.items().get(desk.current()?).cloned()));
    let to_review = |desk: Desk| {
        let counts = desk.with_queue(|queue| queue.counts());
        counts.uncoded() + counts.of(Filter::Open(Status::Review))
    };
    let is_finished = Memo::new(move |_| {
        desk.with_queue(|queue| queue.counts().of(Filter::Reviewed)) > 0 && to_review(desk) == 0
    });
    let unfinished = Memo::new(move |_| {
        desk.office.desks().find(|other| to_review(*other) > 0).map(|other| other.system.0)
    });
    let next_step = move || match unfinished.get() {
        None => {
            t("待复核的都已处理，可以导出了。", "Nothing is left to review. You can export now.")
                .into_any()
        }
        Some(system) => view! {
            {t("这里待复核的都已处理。", "Nothing is left to review here. ")}
            <button class="button small" on:click=move |_| desk.office.show_desk(system)>
                {move || tf!("接着审{}", "Go on with {}", profile(system).name)}
            </button>
        }
        .into_any(),
    };
    let query = RwSignal::new(String::new());
    let is_decided = move || item.read().as_ref().is_some_and(|item| item.decision.is_some());
    let then_list = move |action: fn(Desk)| {
        move |_| {
            action(desk);
            focus_list();
        }
    };
    let trace = move |_| {
        // The trace gives the keyboard back to whatever had it.
        focus_list();
        item.get().into_iter().for_each(|item| open_trace(desk.system.0, &item.group.text));
    };
    view! {
        <section class="wb-detail" class:searching=move || !query.read().trim().is_empty() aria-label=t("当前这一条", "The current row")
            on:click:capture=ignore_second_click>
            <div class="wb-current" hidden=move || item.read().is_none()>
                {move || item.get().map(|item| summary(desk, &item))}
                <p class="notice small" id="review-finished" hidden=move || !is_finished.get()>
                    {next_step}
                </p>
            </div>
            <Finder query />
            <div class="toolbar wb-actions" hidden=move || item.read().is_none()>
                <button id="accept" class="button primary" on:click=then_list(Desk::accept)>
                    {move || if is_decided() { tr("下一条", "Next") } else { tr("确认", "Accept") }} <kbd>"Enter"</kbd>
                </button>
                <button id="no-procedure" class="button" on:click=then_list(|desk| desk.choose(Vec::new()))>
                    {profile(desk.system.0).none} <kbd>"0"</kbd>
                </button>
                <button id="reopen" class="button quiet" hidden=move || !is_decided() on:click=then_list(Desk::reopen)>
                    {t("取消确认", "Unconfirm")} <kbd>"U"</kbd>
                </button>
                <button class="button quiet small wb-trace" on:click=trace>
                    {icon(Icon::Branch)} {t("解码过程", "Trace")}
                </button>
            </div>
        </section>
    }
    .into_any()
}

fn summary(desk: Desk, item: &Item) -> AnyView {
    let record = item.record();
    let open = record.as_ref().filter(|_| item.decision.is_none());
    let text = open.map_or_else(|| preview(&item.group.text).into_any(), marked_record);
    let decided = item.decision.as_ref().map(|decision| decision.entries.clone());
    let chosen = decided.or(open.map(entries_of)).unwrap_or_default();
    let more = if item.group.count > item.group.places.len() { " …" } else { "" };
    let (count, places) = (grouped(item.group.count), item.group.places.join(" "));
    let (whole, is_mixed) = (item.group.text.clone(), item.group.recorded.len() > 1);
    let position = grouped(desk.list.cursor.get_untracked() + 1);
    let candidates = item.candidates().into_iter().enumerate().map(|(at, (entry, score))| {
        let (is_chosen, drawn) =
            (chosen.contains(&entry), entry_view(desk, entry.clone(), record.as_ref()));
        candidate(desk, at, entry, Look { drawn, score, is_chosen })
    });
    view! {
        <p class="wb-meta small muted number">
            {tf!("第 {position} 条 · 出现 {count} 次：{places}{more}", "No. {position} · Cells ({count}): {places}{more}")}
            " " <button id="show-stays" class="link" on:click=move |_| desk.office.show_stays_with(desk.system.0, whole.clone())>
                {t("查看病案", "See the stays")}
            </button>
        </p>
        <h2 class="wb-text" id="current-text" lang="zh-CN">{text}</h2>
        {verdict(desk, item)}
        {recorded(desk, item)}
        <p id="mixed-note" class="small muted" hidden=!is_mixed>{t(
            "这些行的原编码不一样，确认后各自保留。要改其中一份，请到它的病案里改。",
            "These rows hold different codes, and each keeps its own. To change one, go to its stay.",
        )}</p>
        <div class="wb-choices">
            {record.as_ref().map(|record| questions(desk, record, &chosen))}
            <ol class="wb-candidates" aria-label=t("候选编码", "Candidates")>{candidates.collect_view()}</ol>
            {record.as_ref().and_then(omitted_entries)}
        </div>
    }
    .into_any()
}

fn verdict(desk: Desk, item: &Item) -> AnyView {
    let (badge, words) = match (&item.decision, &item.record()) {
        (Some(decision), _) => {
            let none = decision
                .entries
                .is_empty()
                .then(|| tf!("{}。", "{}. ", profile(desk.system.0).none));
            let other = (decision.text != item.group.text)
                .then(|| tf!("沿用对“{}”的确认。", "As decided for “{}”. ", decision.text));
            (
                confirmed_badge(),
                none.into_iter().chain(other).chain([signature(decision)]).collect(),
            )
        }
        (None, Some(record)) => {
            let badges = view! { <StatusBadge status=record.status /> " " {record.learned.then(learned_badge)} };
            (badges.into_any(), why_not_confident(desk.system.0, record).unwrap_or_default())
        }
        (None, None) => (
            view! { <span class="badge">{t("未编码", "Not coded")}</span> }.into_any(),
            String::new(),
        ),
    };
    view! { <p class="wb-verdict small">{badge} " " <span class="muted">{words}</span></p> }
        .into_any()
}

/// How a candidate is shown.
struct Look {
    drawn: AnyView,
    score: Option<f32>,
    is_chosen: bool,
}

fn candidate(
    desk: Desk,
    at: usize,
    entry: Coded,
    Look { drawn, score, is_chosen }: Look,
) -> AnyView {
    let (toggled, picked) = (entry.clone(), entry.clone());
    let label = tf!("选用 {} {}", "Include {} {}", entry.code, entry.name);
    let toggle = move |event: web_sys::MouseEvent| {
        // The tick follows the decision, which may be refused.
        event.prevent_default();
        let entry = toggled.clone();
        request_animation_frame(move || desk.toggle(entry));
        focus_list();
    };
    view! {
        <li class="wb-candidate" class:chosen=is_chosen>
            <label><input type="checkbox" prop:checked=is_chosen aria-label=label on:click=toggle /></label>
            <button class="entry-button" title=t("只用这一条，然后到下一条", "Use only this, and go on")
                on:click=move |_| { desk.pick(picked.clone()); focus_list() }>
                {drawn}
                <span class="wb-score number">{score.map(percent)}</span>
                {(at < 9).then(|| view! { <kbd>{at + 1}</kbd> })}
            </button>
        </li>
    }
    .into_any()
}
