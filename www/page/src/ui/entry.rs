//! An entry of an answer, with what the catalog and the coding rules say about it.

use crate::i18n::{is_english, tr};
use guiyi::coder::{Entity, Record};
use leptos::prelude::*;

/// A catalog name, glossed when the interface is in English.
#[component]
pub fn EntryName(name: String, english: Option<String>) -> impl IntoView {
    let gloss = move || {
        let english = english.clone().filter(|_| is_english())?;
        Some(view! { " " <span class="gloss">{english}</span> })
    };
    view! { <span class="entry-name"><span lang="zh-CN">{name}</span> {gloss}</span> }
}

/// The rule that added an entity, its "code also" hint and its catalog's other columns.
pub fn entry_notes(record: &Record, entity: &Entity) -> AnyView {
    let rule = entity
        .rule
        .as_ref()
        .map(|id| rule_note(record, id, tr("按规则加编：", "Added by a rule: ")));
    let hint = entity.code_also.clone().map(|hint| {
        view! { <span class="entry-note">{tr("另编码：", "Code also: ")} <span lang="zh-CN">{hint}</span></span> }
    });
    let details = entity.details.iter().map(|detail| format!("{} {}", detail.title, detail.value));
    let details = Some(details.collect::<Vec<_>>().join(" · ")).filter(|all| !all.is_empty());
    let details = details
        .map(|all| view! { <span class="entry-note entry-details" lang="zh-CN">{all}</span> });
    (rule, hint, details).into_any()
}

/// The entries that the rules took out of an answer, each with its rule.
pub fn omitted_entries(record: &Record) -> Option<AnyView> {
    let item = |entity: &Entity| {
        let rule = entity
            .rule
            .as_ref()
            .map(|id| rule_note(record, id, tr("按规则不编：", "Left out by a rule: ")));
        view! { <li><s>{entity.code.clone()} " " <span lang="zh-CN">{entity.name.clone()}</span></s> {rule}</li> }
    };
    let items =
        (!record.omitted.is_empty()).then(|| record.omitted.iter().map(item).collect_view())?;
    Some(view! { <ul class="omitted">{items}</ul> }.into_any())
}

/// A rule's words, and in its tooltip the id by which a hospital switches it off.
fn rule_note(record: &Record, id: &str, lead: &'static str) -> AnyView {
    let rule = record.rules.iter().find(|rule| rule.id == id);
    let words = rule.map(|rule| tr(&rule.chinese, &rule.english).clone());
    view! { <span class="entry-note rule-note" title=id.to_owned()>{lead} {words}</span> }
        .into_any()
}
