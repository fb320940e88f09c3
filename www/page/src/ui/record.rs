//! How far an answer can be trusted, so that every view words it alike.

use super::{Icon, icon};
use crate::{
    i18n::{Phrase, tf, tr},
    systems::profile,
};
use guiyi::{
    coder::{MAX_CHARS, Reason, Record, Status},
    system::System,
};
use leptos::prelude::*;

pub fn status_text(status: Status) -> &'static str {
    match status {
        Status::Confident => tr("可信", "Confident"),
        Status::Review => tr("待复核", "Review"),
        Status::NoMatch => tr("无编码", "No match"),
    }
}

/// What a person should look at in a record: the parts that were left out, and its reason.
pub fn why_not_confident(system: &System, record: &Record) -> Option<String> {
    let reason = record.reason.map(|reason| reason_text(system, reason));
    if record.denied.is_empty() || record.entities.is_empty() {
        return reason;
    }
    let parts = record.denied.iter().map(|span| {
        let part: String = record.text.chars().take(span.end).skip(span.start).collect();
        format!("“{}”", part.trim_matches(|char: char| !char.is_alphanumeric()))
    });
    let parts = parts.collect::<Vec<_>>().join(tr("", ", "));
    let denied =
        tf!("原文说{parts}，这部分没有编码。", "The text says {parts}, so that part was left out.");
    let other = reason.filter(|_| record.reason != Some(Reason::Negated));
    Some([denied].into_iter().chain(other).collect::<Vec<_>>().join(tr("", " ")))
}

fn reason_text(system: &System, reason: Reason) -> String {
    let noun = Phrase::from(system.noun);
    let text: &str = match reason {
        Reason::TooLong => &tf!(
            "这一行超过 {MAX_CHARS} 个字，没有处理。整段记录请用“病历”。",
            "This line has over {MAX_CHARS} characters, and was not read. Use Notes for a whole record."
        ),
        Reason::Empty => &tf!("没有填写{noun}。", "No {noun} is written here."),
        Reason::NotProcedure => &tf!("这不像{noun}的名称。", "This does not look like a {noun}."),
        Reason::Negated => profile(system).negated.get(),
        Reason::Planned => profile(system).planned.get(),
        Reason::Doubtful => profile(system).doubtful.get(),
        Reason::Past => &tf!("原文说的是既往的{noun}。", "The text speaks of an earlier {noun}."),
        Reason::UncoveredClause => {
            tr("原文有一部分没有对应的编码。", "No entry accounts for part of the text.")
        }
        Reason::Heading => tr(
            "这是类目标题，下面还有更细的编码。",
            "This is a heading, with finer codes below it.",
        ),
        Reason::NeedsDetail => tr(
            "编码规则需要的信息，原文里没有。",
            "The coding rules need what the text does not say.",
        ),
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
