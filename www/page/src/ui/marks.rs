//! A text with the parts marked that its entries account for.

use guiyi::{
    coder::{MAX_CHARS, Record},
    text::Span,
};
use leptos::prelude::*;

/// How many styles of mark there are: the classes `mark-0` and up.
const MARK_STYLES: usize = 4;
/// How much of a text that is too long to code is shown.
const PREVIEW_CHARS: usize = 80;

/// `text`, or its start if it is too long to code.
pub fn preview(text: &str) -> String {
    match text.chars().nth(MAX_CHARS) {
        Some(_) => text.chars().take(PREVIEW_CHARS).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// A record's text, with each entity's part marked and the denied parts struck out. Where
/// parts overlap, the first wins.
pub fn marked_record(record: &Record) -> AnyView {
    let mut runs: Vec<((bool, Option<usize>), String)> = Vec::new();
    for (position, character) in preview(&record.text).chars().enumerate() {
        let holds = |spans: &[Span]| spans.iter().any(|span| span.contains(position));
        let style =
            (holds(&record.denied), record.entities.iter().position(|one| holds(&one.spans)));
        match runs.last_mut() {
            Some((last, run)) if *last == style => run.push(character),
            _ => runs.push((style, character.into())),
        }
    }
    let draw = |(style, run): (_, String)| match style {
        (true, _) => view! { <s class="muted">{run}</s> }.into_any(),
        (_, Some(group)) => view! { <mark class=mark_class(group)>{run}</mark> }.into_any(),
        _ => run.into_any(),
    };
    runs.into_iter().map(draw).collect_view().into_any()
}

/// The class that [`marked_record`] gives the entity at a position.
pub fn mark_class(group: usize) -> String {
    format!("mark mark-{}", group % MARK_STYLES)
}
