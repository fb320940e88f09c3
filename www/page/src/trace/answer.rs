//! The answer and why it was chosen, or two runs' answers side by side.

use super::{
    run::{Run, holds, same_entries},
    state::Tracer,
    switches::summary,
    words::{Decider, face, face_class},
};
use crate::{
    i18n::{tf, tr},
    ui::{
        EntryName, Icon, StatusBadge, entry_notes, icon, omitted_entries, percent,
        why_not_confident,
    },
};
use guiyi::coder::{Entity, Reason, Record, trace::Source};
use leptos::prelude::*;

pub fn answers(tracer: Tracer) -> AnyView {
    let columns = move || {
        let (run, baseline) = (tracer.run.get()?, tracer.baseline.get());
        Some(match baseline {
            Some(baseline) => vec![
                column(&baseline, Some((&run, tr("对照：", "Baseline:")))),
                column(&run, Some((&baseline, tr("下图：", "Drawn below:")))),
            ],
            None => vec![column(&run, None)],
        })
    };
    view! { <div id="trace-answers" class="tr-answers">{columns}</div> }.into_any()
}

/// One run's answer. `beside` is the run that it is compared with, and its own role.
fn column(run: &Run, beside: Option<(&Run, &'static str)>) -> AnyView {
    let (record, other) = (&run.trace.record, beside.map(|beside| beside.0));
    let title = beside.map(|(_, role)| {
        view! { <h2><span class="muted">{role}</span> " " {summary(&run.query.options)}</h2> }
    });
    let entries = record.entities.iter().map(|entity| entry(record, entity, other)).collect_view();
    let confidence = (!record.entities.is_empty()).then(|| match run.is_calibrated() {
        false => tr("没有把握度", "No confidence").to_owned(),
        true if record.confirmed => tr("已人工确认", "Confirmed by you").to_owned(),
        true => tf!("把握 {}", "{} sure", percent(record.confidence)),
    });
    // A run without a confidence is always unsure, which its verdict says already.
    let caveat = why_not_confident(run.system, record)
        .filter(|_| record.reason != Some(Reason::Unsure) || !record.denied.is_empty());
    let questions = record.questions.iter().map(|question| {
        view! { <p class="entry-note">{tr(&question.chinese, &question.english).clone()}</p> }
    });
    let is_same =
        other.is_some_and(|other| same_entries(&other.trace.record.entities, &record.entities));
    let same =
        is_same.then(|| view! { <span class="badge">{tr("答案相同", "Same answer")}</span> });
    view! {
        <div class="tr-answer" class:alone=other.is_none()>
            {title}
            <ul class="tr-entries">{entries}</ul>
            {omitted_entries(record)}
            {questions.collect_view()}
            <p class="tr-verdict small">
                <StatusBadge status=record.status /> " " <span class="number">{confidence}</span> " " {same} " "
                <span class="muted tr-why">{why(run)} {tr("", " ")} {caveat}</span>
            </p>
            {other.map(|other| output(run, other))}
        </div>
    }
    .into_any()
}

fn entry(record: &Record, entity: &Entity, other: Option<&Run>) -> AnyView {
    let Entity { code, name, english, .. } = entity.clone();
    let code = match code.is_empty() {
        true => view! {
            <span class="badge tr-invented">{icon(Icon::Alert)} {tr("目录里没有", "Not in the catalog")}</span>
        }
        .into_any(),
        false => view! { <span class="code">{code}</span> }.into_any(),
    };
    let differs = other.is_some_and(|other| !holds(&other.trace.record.entities, entity))
        && !entity.code.is_empty();
    let mark =
        differs.then(|| view! { <span class="badge review">{tr("仅此一方", "Only here")}</span> });
    view! { <li>{code} " " <EntryName name english /> " " {mark} {entry_notes(record, entity)}</li> }.into_any()
}

/// A run's tokens, plain for as long as they agree with the other run's.
fn output(run: &Run, other: &Run) -> AnyView {
    let steps = &run.trace.steps;
    let shared =
        steps.iter().zip(&other.trace.steps).take_while(|(a, b)| a.token == b.token).count();
    let tokens = steps.iter().enumerate().map(|(at, step)| {
        let kind = if at < shared { "shared" } else { Decider::of(step).class() };
        let class = format!("tr-token {kind} {}", face_class(&step.token));
        view! { <span class=class>{face(&step.token)}</span> }
    });
    view! { <p class="tr-output">{tokens.collect_view()}</p> }.into_any()
}

/// Which stage gave the answer.
pub fn why(run: &Run) -> &'static str {
    let record = &run.trace.record;
    let Some(chosen) = run.chosen().filter(|_| !record.entities.is_empty()) else { return "" };
    match chosen.source {
        _ if record.confirmed => tr(
            "你确认过这条文字，答案照你的决定。",
            "You confirmed this text before, and that decides.",
        ),
        Source::ExactName => tr("原文就是这个条目的名称。", "The text is this entry's exact name."),
        Source::Decision => tr(
            "答案来自你对相似文字的决定。",
            "The answer comes from your decision on a similar text.",
        ),
        Source::Retrieval => tr(
            "答案来自目录检索，不是束搜索写出的。",
            "The answer came from retrieval over the catalog, and not from the beam.",
        ),
        Source::Beam if run.wrote_the_answer() => {
            tr("答案来自束搜索的首选。", "The answer comes from the beam's best output.")
        }
        Source::Beam if chosen.reranker.is_some() && chosen.rank_before > 0 => tr(
            "重排器把这个候选提到了束搜索的首选之前。",
            "The re-ranker put this candidate above the beam's best output.",
        ),
        Source::Beam => tr(
            "综合各项证据，这个候选胜过了束搜索的首选。",
            "On all the evidence, this candidate beat the beam's best output.",
        ),
    }
}
