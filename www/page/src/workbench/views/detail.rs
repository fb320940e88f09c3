//! The current row: its text, its candidates, and what can be done to it.

use super::{
    finder::Finder,
    keys::focus_list,
    list::confirmed_badge,
    widgets::{entry_view, grouped},
};
use crate::{
    i18n::{t, tf, tr},
    shell::open_trace,
    ui::{Icon, StatusBadge, icon, marked_text, percent, reason_text},
    workbench::state::{DESK, review, with_queue},
};
use guiyi::{
    procedure::{MAX_CHARS, Status},
    review::{Coded, Filter, Finding, Item, audit},
};
use leptos::prelude::*;

#[component]
pub fn Detail() -> impl IntoView {
    let item = Memo::new(|_| with_queue(|queue| queue.items().get(review::current()?).cloned()));
    let is_finished = Memo::new(|_| {
        let counts = with_queue(|queue| queue.counts());
        let has_begun = counts.of(Filter::Reviewed) > 0 && counts.uncoded() == 0;
        has_begun && counts.of(Filter::Open(Status::Review)) == 0
    });
    let query = RwSignal::new(String::new());
    let is_decided = move || item.read().as_ref().is_some_and(|item| item.decision.is_some());
    let then_list = |action: fn()| {
        move |_| {
            action();
            focus_list();
        }
    };
    view! {
        <section class="wb-detail" class:searching=move || !query.read().trim().is_empty() aria-label=t("当前这一条", "The current row")>
            <div class="wb-current" hidden=move || item.read().is_none()>
                {move || item.get().map(summary)}
                <p class="notice small" id="review-finished" hidden=move || !is_finished.get()>
                    {t("待复核的都已处理，可以导出了。", "Nothing is left to review. You can export now.")}
                </p>
            </div>
            <Finder query />
            <div class="toolbar wb-actions" hidden=move || item.read().is_none()>
                <button id="accept" class="button primary" on:click=then_list(review::accept)>
                    {move || if is_decided() { tr("下一条", "Next") } else { tr("确认", "Accept") }} <kbd>"Enter"</kbd>
                </button>
                <button id="no-procedure" class="button" on:click=then_list(|| review::choose(Vec::new()))>
                    {t("不是手术", "No procedure")} <kbd>"0"</kbd>
                </button>
                <button id="reopen" class="button quiet" hidden=move || !is_decided() on:click=then_list(review::reopen)>
                    {t("取消确认", "Unconfirm")} <kbd>"U"</kbd>
                </button>
                <button class="button quiet small wb-trace" on:click=move |_| item.get().into_iter().for_each(|item| open_trace(&item.group.text))>
                    {icon(Icon::Branch)} {t("解码过程", "Trace")}
                </button>
            </div>
        </section>
    }
    .into_any()
}

fn summary(item: Item) -> AnyView {
    let entities = item.record.iter().filter(|_| item.decision.is_none()).flat_map(|r| &r.entities);
    let spans: Vec<_> = entities.map(|entity| &entity.spans[..]).collect();
    let text = marked_text(&item.group.text.chars().take(MAX_CHARS).collect::<String>(), &spans);
    let chosen = item.entries();
    let badge = match item.status() {
        _ if item.decision.is_some() => confirmed_badge(),
        Some(status) => view! { <StatusBadge status /> }.into_any(),
        None => view! { <span class="badge">{tr("未编码", "Not coded")}</span> }.into_any(),
    };
    let reason = match &item.decision {
        Some(_) => chosen.is_empty().then(|| tr("不是手术。", "No procedure.").to_owned()),
        None => item.record.as_ref().and_then(|record| record.reason).map(reason_text),
    };
    let more = if item.group.count > item.group.places.len() { " …" } else { "" };
    let (count, places) = (grouped(item.group.count), item.group.places.join(" "));
    let position = grouped(DESK.list.cursor.get_untracked() + 1);
    let candidates = item.candidates().into_iter().enumerate().map(|(at, (entry, score))| {
        let is_chosen = chosen.iter().any(|one| one.code == entry.code);
        candidate(at, entry, score, is_chosen)
    });
    view! {
        <p class="wb-meta small muted number">
            <span>{tf!("第 {position} 条 · 出现 {count} 次：{places}{more}", "No. {position} · Cells ({count}): {places}{more}")}</span>
        </p>
        <h2 class="wb-text" id="current-text" lang="zh-CN">{text}</h2>
        <p class="wb-verdict small">{badge} " " <span class="muted">{reason}</span></p>
        <ol class="wb-candidates" aria-label=t("候选编码", "Candidates")>{candidates.collect_view()}</ol>
        {(!item.group.recorded.is_empty()).then(|| recorded(&item.group.recorded, &chosen))}
    }
    .into_any()
}

fn candidate(at: usize, entry: Coded, score: Option<f32>, is_chosen: bool) -> AnyView {
    let (toggled, picked) = (entry.clone(), entry.clone());
    let label = tf!("选用 {} {}", "Include {} {}", entry.code, entry.name);
    let toggle = move |event: web_sys::MouseEvent| {
        // The tick follows the decision, which may be refused.
        event.prevent_default();
        let entry = toggled.clone();
        request_animation_frame(move || review::toggle(entry));
        focus_list();
    };
    view! {
        <li class="wb-candidate" class:chosen=is_chosen>
            <label><input type="checkbox" prop:checked=is_chosen aria-label=label on:click=toggle /></label>
            <button class="wb-entry" title=t("只用这一条，然后到下一条", "Use only this, and go on")
                on:click=move |_| { review::choose(vec![picked.clone()]); focus_list() }>
                {entry_view(entry)}
                <span class="wb-score number">{score.map(percent)}</span>
                {(at < 9).then(|| view! { <kbd>{at + 1}</kbd> })}
            </button>
        </li>
    }
    .into_any()
}

fn recorded(cells: &[String], answer: &[Coded]) -> AnyView {
    let line = |cell: &String| {
        let checks: Vec<_> = untrack(|| {
            with_queue(|queue| {
                let checks = audit(queue.catalog(), cell, answer).into_iter();
                let entry = |id| queue.catalog().entry(id);
                let coded = |id| Coded::new(&entry(id).code, &entry(id).name);
                checks.map(|(id, finding)| (id.map(coded), finding)).collect()
            })
        });
        let checks = checks.into_iter().map(|(entry, finding)| {
let name = entry.as_ref().map(|entry| entry.name.clone());
let adopt = entry.filter(|_| finding == Some(Finding::Disagrees)).map(|entry| view! {
                " " <button class="button quiet small" on:click=move |_| { review::choose(vec![entry.clone()]); focus_list() }>{tr("采用", "Use it")}</button>
            });
            let words = match finding {
                None => tr("一致", "Agrees"),
                Some(Finding::NotInCatalog) => tr("目录中没有", "Not in the catalog"),
                Some(Finding::Heading) => tr("不是末级编码", "A heading"),
                Some(Finding::Disagrees) => tr("与文本不符", "Disagrees with the text"),
            };
            view! { " " <span lang="zh-CN">{name}</span> " " <span class="badge" class:wb-flag=finding.is_some()>{words}</span> {adopt} }
        });
        view! { <li><span class="code">{cell.chars().take(60).collect::<String>()}</span> {checks.collect_view()}</li> }
    };
    view! {
        <div class="wb-recorded small">
            <span class="muted">{t("表中原编码", "In the file")}</span>
            <ul>{cells.iter().map(line).collect_view()}</ul>
        </div>
    }
    .into_any()
}
