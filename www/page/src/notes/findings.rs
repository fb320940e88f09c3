//! A note with its mentions marked, and their codes.

use crate::{
    answer::{Answer, Picks, Suggestion, trace_button},
    i18n::{t, tf, tr},
    ui::{EntryName, Icon, copy_table, icon},
};
use guiyi::{
    notes::{Mention, Note},
    procedure::SYSTEM,
};
use leptos::prelude::*;
use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

/// What the note says of a procedure. Each has its own style of mark.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Done,
    Past,
    Planned,
    Negated,
}

impl Standing {
    fn of(mention: &Mention) -> Self {
        match mention {
            Mention { negated: true, .. } => Self::Negated,
            Mention { planned: true, .. } => Self::Planned,
            Mention { past: true, .. } => Self::Past,
            _ => Self::Done,
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Done => tr("本次", "This stay"),
            Self::Past => tr("既往", "Past"),
            Self::Planned => tr("计划", "Planned"),
            Self::Negated => tr("未做", "Not done"),
        }
    }

    fn class(self) -> String {
        crate::ui::mark_class(self as usize)
    }
}

#[component]
pub fn Findings(note: Arc<Note>, picks: Picks) -> impl IntoView {
    let pointed = RwSignal::new(None::<String>);
    // A note often names one operation several times, and it is coded once.
    let mut distinct: Vec<&Mention> = Vec::new();
    for mention in &note.mentions {
        let is_same = |other: &&Mention| {
            other.record.text == mention.record.text && Standing::of(other) == Standing::of(mention)
        };
        if !distinct.iter().any(is_same) {
            distinct.push(mention);
        }
    }
    let (done, others): (Vec<_>, Vec<_>) =
        distinct.into_iter().partition(|one| Standing::of(one) == Standing::Done);
    // What was picked for one note must not pass to the next patient's.
    let occurrence = BuildHasherDefault::<DefaultHasher>::default().hash_one(&note.text);
    let suggestion =
        |mention: &Mention| Suggestion { occurrence, record: Arc::new(mention.record.clone()) };
    let suggestions: Vec<_> = done.iter().map(|mention| suggestion(mention)).collect();
    let has_codes = suggestions.iter().any(|own| !own.record.entities.is_empty());
    let copy = move |_| {
        let mut lines = Vec::new();
        for entity in suggestions.iter().flat_map(|own| picks.in_place_of(own).entities.clone()) {
            let line = vec![entity.code, entity.name];
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        copy_table(&lines);
    };
    let list = |mentions: &[&Mention]| {
        mentions.iter().map(|one| mention_view(one, suggestion(one), picks, pointed)).collect_view()
    };
    let count = done.len();
    view! {
        <section class="card" hidden=note.mentions.is_empty()>
            <div class="card-head"><h2>{t("原文", "In the note")}</h2></div>
            <p class="card-body note-marked" lang="zh-CN">{marked(&note, pointed)}</p>
        </section>
        <section class="card" id="note-done">
            <div class="card-head">
                <h2>{move || tf!("本次手术 {count}", "This stay: {count}")}</h2>
                <button class="button small" hidden=!has_codes disabled=picks.busy on:click=copy>{icon(Icon::Copy)} {t("复制编码", "Copy codes")}</button>
            </div>
            <ul>{list(&done)}</ul>
            <p class="empty" hidden=count != 0>{t("没有找到本次做的手术。", "No procedure of this stay was found.")}</p>
        </section>
        <section class="card" id="note-others" hidden=others.is_empty()>
            <div class="card-head"><h2>{t("提到了，但不计入本次", "Mentioned, but not of this stay")}</h2></div>
            <ul>{list(&others)}</ul>
        </section>
    }
    .into_any()
}

fn marked(note: &Note, pointed: RwSignal<Option<String>>) -> AnyView {
    let (mut chars, mut end, mut pieces) = (note.text.chars(), 0, Vec::new());
    for mention in &note.mentions {
        pieces.push(chars.by_ref().take(mention.start - end).collect::<String>().into_any());
        let text: String = chars.by_ref().take(mention.end - mention.start).collect();
        let (standing, own) = (Standing::of(mention), Some(text.clone()));
        let tag = (standing != Standing::Done)
            .then(|| view! { <span class="note-tag">{move || standing.label()}</span> });
        let mark = view! { <mark class=standing.class() class:pointed=move || *pointed.read() == own>{text}</mark> {tag} };
        pieces.push(mark.into_any());
        end = mention.end;
    }
    pieces.push(chars.collect::<String>().into_any());
    pieces.into_any()
}

fn mention_view(
    mention: &Mention,
    suggestion: Suggestion,
    picks: Picks,
    pointed: RwSignal<Option<String>>,
) -> AnyView {
    let content = match Standing::of(mention) {
        Standing::Done => view! { <Answer system=&SYSTEM suggestion picks /> }.into_any(),
        standing => not_of_this_stay(mention, standing),
    };
    let text = mention.record.text.clone();
    view! {
        <li class="note-mention" on:mouseenter=move |_| pointed.set(Some(text.clone())) on:mouseleave=move |_| pointed.set(None)>
            {content}
        </li>
    }
    .into_any()
}

fn not_of_this_stay(Mention { record, .. }: &Mention, standing: Standing) -> AnyView {
    let entities = record.entities.iter().filter(|entity| entity.rule.is_none()).cloned().map(|entity| view! {
        <li><span class="code">{entity.code}</span> " " <EntryName name=entity.name english=entity.english /></li>
    });
    let text = record.text.clone();
    view! {
        <div class="note-aside">
            <p><mark class=standing.class() lang="zh-CN">{text.clone()}</mark></p>
            <span class="badge">{move || standing.label()}</span>
            <ul>{entities.collect_view()}</ul>
            {move || trace_button(&SYSTEM, &text)}
        </div>
    }
    .into_any()
}
