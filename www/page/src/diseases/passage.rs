//! The document with its mentions marked.

use super::Chosen;
use crate::i18n::{Phrase, t, tf};
use guiyi::disease::{Mention, Report};
use leptos::prelude::*;

/// A longer text is drawn only this far, so that typing stays quick. Table and exports are whole.
const MAX_DRAWN_CHARS: usize = 50_000;

/// The style and the name of each kind of mention, in the order of [`kind`].
const KINDS: [(&str, Phrase); 6] = [
    ("mark mark-0", t("疾病", "disease")),
    ("mark mark-1", t("否定", "negated")),
    ("mark mark-2", t("家族史", "family")),
    ("mark mark-0 dx-uncertain", t("疑似", "uncertain")),
    ("mark mark-0 dx-historical", t("既往", "historical")),
    ("mark mark-3", t("无对应概念", "no concept")),
];

fn kind(mention: &Mention) -> usize {
    let Mention { negated, family, uncertain, historical, .. } = *mention;
    let applies = [false, negated, family, uncertain, historical, mention.ids.is_empty()];
    applies.iter().position(|&applies| applies).unwrap_or(0)
}

fn mark(mention: &Mention, chosen: Chosen) -> AnyView {
    let names: Vec<String> =
        mention.links.iter().map(|link| format!("{} {}", link.id, link.name)).collect();
    let (first, ids) = (mention.id.clone(), mention.ids.clone());
    let is_chosen = move || chosen.read().as_ref().is_some_and(|id| ids.contains(id));
    view! {
        <mark class=KINDS[kind(mention)].0 class:dx-chosen=is_chosen title=names.join("\n")
            on:click=move |_| chosen.set(first.clone())>{mention.text.clone()}</mark>
    }
    .into_any()
}

pub fn legend() -> impl IntoView {
    let keys = KINDS.map(|(class, name)| view! { <span class=class>{name}</span> });
    view! { <div class="toolbar small">{keys}</div> }
}

pub fn passage(report: &Report, chosen: Chosen) -> AnyView {
    let mut characters = report.text.chars();
    let mut pieces = Vec::new();
    let mut drawn = 0;
    for mention in report.mentions.iter().take_while(|mention| mention.end <= MAX_DRAWN_CHARS) {
        pieces.push(String::from_iter(characters.by_ref().take(mention.start - drawn)).into_any());
        pieces.push(mark(mention, chosen));
        characters.nth(mention.end - mention.start - 1);
        drawn = mention.end;
    }
    pieces.push(String::from_iter(characters.by_ref().take(MAX_DRAWN_CHARS - drawn)).into_any());
    let cut = characters.next().map(|_| {
        view! {
            <p class="notice small">{move || tf!(
                "这里只显示前 {MAX_DRAWN_CHARS} 个字符。概念表和导出涵盖全文。",
                "Only the first {MAX_DRAWN_CHARS} characters are shown here. The table and the exports cover the whole text."
            )}</p>
        }
    });
    view! { <p class="card-body dx-passage" lang="en" tabindex="0">{pieces}</p> {cut} }.into_any()
}
