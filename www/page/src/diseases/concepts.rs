//! The table of a document's concepts, with the reason for each link.

use super::Chosen;
use crate::{
    i18n::{Phrase, t, tf, tr},
    ui::percent,
};
use guiyi::disease::{Link, Mention, Report, Rule, Source};
use leptos::prelude::*;
use std::collections::HashMap;

/// The mentions of one concept that have the same words and marks.
struct Wording<'a> {
    first: &'a Mention,
    link: Option<&'a Link>,
    count: usize,
}

fn marks(mention: &Mention) -> [(bool, Phrase); 4] {
    [
        (mention.negated, t("否定", "negated")),
        (mention.uncertain, t("疑似", "uncertain")),
        (mention.historical, t("既往", "historical")),
        (mention.family, t("家族史", "family")),
    ]
}

/// The wordings of each concept, in order of first mention. Unlinked mentions form one group.
fn grouped(report: &Report) -> Vec<Vec<Wording<'_>>> {
    let mut places = HashMap::new();
    let mut groups: Vec<Vec<Wording>> = Vec::new();
    for mention in &report.mentions {
        let links = mention.links.iter().map(Some).chain(mention.links.is_empty().then_some(None));
        for link in links {
            let place = *places.entry(link.map(|link| &link.id)).or_insert(groups.len());
            groups.resize_with(groups.len().max(place + 1), Vec::new);
            let is_same = |other: &Mention| {
                other.text.eq_ignore_ascii_case(&mention.text) && marks(other) == marks(mention)
            };
            match groups[place].iter_mut().find(|wording| is_same(wording.first)) {
                Some(wording) => wording.count += 1,
                None => groups[place].push(Wording { first: mention, link, count: 1 }),
            }
        }
    }
    groups
}

fn rule_text(rule: Rule) -> &'static str {
    match rule {
        Rule::Exact => tr("完全匹配", "exact match of"),
        Rule::Variant => tr("词形或词序不同于", "variant of"),
        Rule::Expanded => tr("补词后匹配", "expanded to"),
        Rule::Head => tr("部分匹配", "partly matches"),
        Rule::Similar => tr("近似于", "similar to"),
    }
}

fn source_text(source: Source) -> &'static str {
    match source {
        Source::User => tr("自有术语", "your terms"),
        Source::Lexicon => tr("内置常用词", "everyday name"),
        Source::Name => tr("MeSH 名称", "MeSH name"),
        Source::Synonym => tr("MeSH 同义词", "MeSH synonym"),
        Source::OntologyLabel | Source::OntologySynonym => tr("疾病本体", "disease ontology"),
        Source::Wordnet => "WordNet",
        Source::Narrower => tr("本体中的亚型", "a subtype in an ontology"),
        Source::Training => tr("训练语料中的用法", "usage in the training corpus"),
    }
}

fn reason(long_form: Option<&str>, link: Option<&Link>) -> String {
    let definition = long_form
        .map_or_else(String::new, |long| tf!("文中定义为 {long}；", "defined here as {long}; "));
    let Some(Link { rule, synonym, source, confidence, .. }) = link else {
        return definition + tr("没有足够可信的概念", "no concept is likely enough");
    };
    format!(
        "{definition}{} “{synonym}” · {} · {}",
        rule_text(*rule),
        source_text(*source),
        percent(*confidence)
    )
}

fn wording(Wording { first, link, count }: &Wording) -> AnyView {
    let (long_form, link) = (first.long_form.clone(), link.cloned());
    let badges = marks(first).into_iter().filter(|mark| mark.0);
    let badges =
        badges.map(|(_, name)| view! { " " <span class="badge">{name}</span> }).collect_view();
    view! {
        <li>
            <span lang="en">{first.text.clone()}</span>
            <span class="muted number">{(*count > 1).then(|| format!(" ×{count}"))}</span>
            {badges}
            <p class="muted small">{move || reason(long_form.as_deref(), link.as_ref())}</p>
        </li>
    }
    .into_any()
}

fn row(wordings: &[Wording], chosen: Chosen) -> AnyView {
    let concept = wordings[0].link.map_or_else(
        || t("无对应概念", "No concept").into_any(),
        |Link { id, name, .. }| {
            let own = StoredValue::new(Some(id.clone()));
            let is_chosen = move || *chosen.read() == *own.read_value();
            let toggle = move |_| chosen.set(own.get_value().filter(|_| !is_chosen()));
            view! {
                <button class="dx-concept" aria-pressed=move || is_chosen().to_string() on:click=toggle>
                    <span class="code">{id.clone()}</span> <span lang="en">{name.clone()}</span>
                </button>
            }
            .into_any()
        },
    );
    view! { <tr><th scope="row">{concept}</th><td><ul>{wordings.iter().map(wording).collect_view()}</ul></td></tr> }.into_any()
}

pub fn table(report: &Report, chosen: Chosen) -> AnyView {
    if report.mentions.is_empty() {
        return view! { <p class="empty">{t("没有找到疾病。", "No disease was found.")}</p> }
            .into_any();
    }
    view! {
        <table class="table dx-table">
            <thead><tr>
                <th scope="col">{t("MeSH 概念", "MeSH concept")}</th>
                <th scope="col">{t("原文写法与依据", "Mentions, and why")}</th>
            </tr></thead>
            <tbody>{grouped(report).iter().map(|wordings| row(wordings, chosen)).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
