//! The parts of a result, so that every view words and draws them alike.

use super::{Icon, icon};
use crate::i18n::{is_english, tf, tr};
use guiyi::{
    procedure::{MAX_CHARS, Reason, Status},
    text::Span,
};
use leptos::prelude::*;

/// How many styles of mark there are: the classes `mark-0` and up.
const MARK_STYLES: usize = 4;

pub fn status_text(status: Status) -> &'static str {
    match status {
        Status::Confident => tr("可信", "Confident"),
        Status::Review => tr("待复核", "Review"),
        Status::NoMatch => tr("无编码", "No match"),
    }
}

pub fn reason_text(reason: Reason) -> String {
    let text = match reason {
        Reason::TooLong => {
            return tf!(
                "这一行超过 {MAX_CHARS} 个字，没有处理。整段记录请用“病历”。",
                "This line has over {MAX_CHARS} characters, and was not read. Use Notes for a whole record."
            );
        }
        Reason::Empty => tr("没有填写手术。", "No procedure is written here."),
        Reason::NotProcedure => {
            tr("这不像手术或操作的名称。", "This does not look like a procedure.")
        }
        Reason::Negated => tr("原文说这项手术没有做。", "The text says that this was not done."),
        Reason::Planned => {
            tr("原文说这项手术只是计划。", "The text says that this is only planned.")
        }
        Reason::Past => tr("原文说的是既往手术。", "The text speaks of an earlier procedure."),
        Reason::UncoveredClause => {
            tr("原文有一部分没有对应的编码。", "No entry accounts for part of the text.")
        }
        Reason::Heading => tr(
            "这是类目标题，下面还有更细的编码。",
            "This is a heading, with finer codes below it.",
        ),
        Reason::NeedsDetail => {
            tr("编码规则还需要一项信息。", "A coding rule needs one more detail.")
        }
        Reason::Contradicted => {
            tr("编码的名称与原文有矛盾。", "An entry says the opposite of the text.")
        }
        Reason::Unexplained => {
            tr("原文有个词可能改变编码。", "No entry accounts for a word that may change the code.")
        }
        Reason::Unsure => {
            tr("把握不足，请对照其他候选。", "The model is unsure. Compare the alternatives.")
        }
    };
    text.to_owned()
}

/// A probability, never rounded to a certainty.
pub fn percent(probability: f32) -> String {
    match (probability * 100.0).round() as u8 {
        0 => "<1%".to_owned(),
        rounded => format!("{}%", rounded.min(99)),
    }
}

#[component]
pub fn StatusBadge(status: Status) -> impl IntoView {
    let (class, sign) = match status {
        Status::Confident => ("badge confident", Icon::Check),
        Status::Review => ("badge review", Icon::Alert),
        Status::NoMatch => ("badge", Icon::Dash),
    };
    view! { <span class=class>{icon(sign)} {move || status_text(status)}</span> }
}

/// A catalog name, glossed when the interface is in English.
#[component]
pub fn EntryName(name: String, english: Option<String>) -> impl IntoView {
    let gloss = move || {
        let english = english.clone().filter(|_| is_english())?;
        Some(view! { " " <span class="gloss">{english}</span> })
    };
    view! { <span class="entry-name"><span lang="zh-CN">{name}</span> {gloss}</span> }
}

/// `text` with each group of spans marked in its own style. Where they overlap, the first wins.
pub fn marked_text(text: &str, groups: &[&[Span]]) -> AnyView {
    let mut runs: Vec<(Option<usize>, String)> = Vec::new();
    for (position, character) in text.chars().enumerate() {
        let group =
            groups.iter().position(|spans| spans.iter().any(|span| span.contains(position)));
        match runs.last_mut() {
            Some((last, run)) if *last == group => run.push(character),
            _ => runs.push((group, character.into())),
        }
    }
    let draw = |(group, run): (Option<usize>, String)| match group {
        Some(group) => view! { <mark class=mark_class(group)>{run}</mark> }.into_any(),
        None => run.into_any(),
    };
    runs.into_iter().map(draw).collect_view().into_any()
}

/// The class that [`marked_text`] gives a group.
pub fn mark_class(group: usize) -> String {
    format!("mark mark-{}", group % MARK_STYLES)
}
