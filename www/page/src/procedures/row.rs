//! One line's result.

use super::coder::{Answer, Coder, Line};
use crate::{
    i18n::{tf, tr},
    shell::open_trace,
    ui::{
        EntryName, FailureNotice, Icon, StatusBadge, copy_table, icon, mark_class, marked_text,
        percent, reason_text,
    },
};
use guiyi::procedure::{Alternative, Entity, MAX_CHARS, Reason, Record, Status};
use leptos::prelude::*;
use std::sync::Arc;

/// How much of a line that is too long to code is shown.
const PREVIEW_CHARS: usize = 80;

#[component]
pub fn Row(coder: Coder, line: Memo<Option<Line>>, caret_line: RwSignal<usize>) -> impl IntoView {
    let number = move || line.read().as_ref().map(|line| line.number);
    let fresh = Memo::new(move |_| {
        coder.with_answers(|answers| answers.get(&line.read().as_ref()?.text).cloned())
    });
    // While a line is recoded its last answer stays, so that typing does not make the list jump.
    let answer =
        Memo::new(move |last: Option<&Option<Answer>>| fresh.get().or_else(|| last?.clone()));
    let content = move || match answer.get() {
        Some(Ok(record)) => coded(record),
        Some(Err(failure)) => view! { <FailureNotice failure /> }.into_any(),
        None => {
            let text = line.get().map(|line| preview(&line.text));
            view! { <p class="result-text muted" lang="zh-CN">{text}</p> }.into_any()
        }
    };
    view! {
        <li class="result" class:stale=move || fresh.read().is_none()
            class:at-caret=move || { number() == Some(caret_line.get()) && coder.lines.read().len() > 1 }>
            <span class="result-number number">{number}</span>
            <div class="result-body">{content}</div>
        </li>
    }
}

fn preview(text: &str) -> String {
    match text.chars().nth(MAX_CHARS) {
        Some(_) => text.chars().take(PREVIEW_CHARS).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// It is drawn again when the language changes, so it needs no effect for each of its words.
fn coded(record: Arc<Record>) -> AnyView {
    let Record { status, confidence, reason, confirmed, .. } = *record;
    let spans: Vec<_> = record.entities.iter().map(|entity| &entity.spans[..]).collect();
    let text = marked_text(&preview(&record.text), &spans);
    let entities = record
        .entities
        .iter()
        .enumerate()
        .map(|(at, entity)| entity_view(&record.text, at, entity));
    let entities = entities.collect_view();
    let trust = match (confirmed, status) {
        (true, _) => Some(tr("已人工确认", "Confirmed by you").to_owned()),
        (false, Status::NoMatch) => None,
        (false, _) => Some(percent(confidence)),
    };
    let alternatives = (!record.alternatives.is_empty())
        .then(|| alternatives_view(record.clone(), reason == Some(Reason::Unsure)));
    let copied: Vec<_> = record
        .entities
        .iter()
        .map(|entity| vec![entity.code.clone(), entity.name.clone()])
        .collect();
    let copy_button = (!copied.is_empty()).then(|| view! {
        <button class="button quiet small" on:click=move |_| copy_table(&copied)>{icon(Icon::Copy)} {tr("复制", "Copy")}</button>
    });
    let trace_button = (!matches!(reason, Some(Reason::Empty | Reason::TooLong))).then(|| view! {
        <button class="button quiet small open-trace" on:click=move |_| open_trace(&record.text)>
            {icon(Icon::Branch)} {tr("解码过程", "Trace")}
        </button>
    });
    view! {
        <div class="result-top">
            <p class="result-text" lang="zh-CN">{text}</p>
            <p class="result-status">
                <span class="number muted small" title=tr("全部编码都正确的概率", "The probability that all the codes are right")>{trust}</span>
                <StatusBadge status />
            </p>
        </div>
        <ul class="entities">{entities}</ul>
        {reason.map(|reason| view! { <p class="result-reason" class:review=status == Status::Review>{reason_text(reason)}</p> })}
        <div class="result-foot">
            {alternatives}
            <div class="result-actions">{copy_button} {trace_button}</div>
        </div>
    }
    .into_any()
}

fn entity_view(text: &str, at: usize, entity: &Entity) -> AnyView {
    let Entity { code, name, english, code_also, spans } = entity.clone();
    let is_marked = |position: &usize| spans.iter().any(|span| span.contains(*position));
    let marked: String = (0..)
        .zip(text.chars())
        .filter(|(position, _)| is_marked(position))
        .map(|(_, c)| c)
        .collect();
    let source = (!marked.is_empty()).then(|| tf!("，对应“{marked}”", ", from “{marked}”"));
    view! {
        <li class="entity">
            <span class=format!("code {}", mark_class(at))>{code}</span> " "
            <span>
                <EntryName name english />
                <span class="visually-hidden">{source}</span>
                {code_also.map(|hint| view! { <span class="code-also">{tr("另编码：", "Code also: ")} {hint}</span> })}
            </span>
        </li>
    }
    .into_any()
}

/// Most lists are never opened, so their rows are drawn only then.
fn alternatives_view(record: Arc<Record>, starts_open: bool) -> AnyView {
    let (count, is_open) = (record.alternatives.len(), RwSignal::new(starts_open));
    let rows = move || {
        is_open
            .get()
            .then(|| record.alternatives.iter().cloned().map(alternative_view).collect_view())
    };
    let follow =
        move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details class="alternatives" prop:open=move || is_open.get() on:toggle=follow>
            <summary>{tf!("其他候选 {count}", "Alternatives {count}")}</summary>
            <ul>{rows}</ul>
        </details>
    }
    .into_any()
}

fn alternative_view(Alternative { code, name, english, score }: Alternative) -> AnyView {
    let copied = [vec![code.clone(), name.clone()]];
    view! {
        <li>
            <button class="alternative" title=tr("点击复制", "Click to copy") on:click=move |_| copy_table(&copied)>
                <span class="code">{code}</span> " "
                <EntryName name english /> " "
                <span class="score" aria-hidden="true"><span style:width=format!("{:.0}%", score * 100.0)></span></span>
                <span class="number">{percent(score)}</span>
            </button>
        </li>
    }
    .into_any()
}
