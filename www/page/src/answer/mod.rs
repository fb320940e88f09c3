//! One text's answer, which the user can change: by an alternative, or by replying to a rule.

mod choices;
mod picks;

pub use picks::{Picks, Suggestion};

use crate::{
    i18n::{tf, tr},
    navigation::open_trace,
    ui::{
        EntryName, Icon, StatusBadge, copy_table, entry_notes, icon, mark_class, marked_record,
        omitted_entries, percent, status_text, why_not_confident,
    },
};
use guiyi::{
    coder::{Entity, Reason, Record, Status},
    search::is_query,
    system::System,
};
use leptos::{html::Div, prelude::*};
use picks::is_same;
use std::sync::Arc;

/// An answer on the screen.
#[derive(Clone)]
struct Shown {
    system: &'static System,
    /// What the engine said.
    original: Suggestion,
    /// That, or what the user has made of it.
    record: Arc<Record>,
    picks: Picks,
    frame: NodeRef<Div>,
    is_part: bool,
}

impl Shown {
    fn is_picked(&self) -> bool {
        !Arc::ptr_eq(&self.original.record, &self.record)
    }

    /// Whether the text was looked up in the catalog, and not coded.
    fn is_looked_up(&self) -> bool {
        let record = &self.original.record;
        record.status != Status::Review && !record.confirmed && is_query(self.system, &record.text)
    }

    /// A handler for a button that is gone once it has acted, and leaves the focus on the answer.
    fn action<F: Fn(Picks, &Suggestion) + 'static>(
        &self,
        act: F,
    ) -> impl Fn(web_sys::MouseEvent) + use<F> {
        let Self { original, picks, frame, .. } = self.clone();
        move |event| {
            // The second click of a double click falls on whatever has taken the first one's place.
            if event.detail() < 2 {
                act(picks, &original);
                frame.get_untracked().inspect(|frame| drop(frame.focus()));
            }
        }
    }
}

#[component]
pub fn Answer(
    system: &'static System,
    /// The next one takes over the elements of the last, which spares the browser their styles.
    #[prop(into)]
    suggestion: Signal<Suggestion>,
    picks: Picks,
    /// It is copied with others, and has no button of its own for that.
    #[prop(optional)]
    is_part: bool,
) -> impl IntoView {
    let (frame, is_open) = (NodeRef::<Div>::new(), RwSignal::new(false));
    let picked = Memo::new(move |_| picks.record(&suggestion.read()));
    let on_key = move |event: web_sys::KeyboardEvent| {
        let original = suggestion.get_untracked();
        // The browser's own undo would reach for the text in the field.
        if picks.reply_by_key(&original, &event) || picks.undo_by_key(&original, &event) {
            event.prevent_default();
            frame.get_untracked().inspect(|frame| drop(frame.focus()));
        }
    };
    let drawn = StoredValue::new(None);
    // It is drawn again when the language changes, so it needs no effect for each of its words.
    let content = move || {
        let original = suggestion.get();
        if drawn.write_value().replace(original.clone()).as_ref() != Some(&original) {
            let Record { text, entities, reason, .. } = &*original.record;
            let is_offering = entities.is_empty() && is_query(system, text);
            is_open.set(is_offering || *reason == Some(Reason::Unsure));
        }
        let record = picked.get().unwrap_or_else(|| original.record.clone());
        content(&Shown { system, original, record, picks, frame, is_part }, is_open)
    };
    view! { <div class="answer" tabindex="-1" node_ref=frame on:keydown=on_key>{content}</div> }
}

fn content(shown: &Shown, is_open: RwSignal<bool>) -> AnyView {
    let (record, status) = (&shown.record, shown.record.status);
    let entities = (0..record.entities.len()).map(|at| entity_view(shown, at)).collect_view();
    let reason = match status {
        Status::NoMatch if shown.is_picked() => None,
        Status::NoMatch if shown.is_looked_up() && record.reason != Some(Reason::TooLong) => {
            let words = match record.alternatives.is_empty() {
                true => tr("目录里没有查到。", "Nothing in the catalog matches."),
                false => tr(
                    "在目录里查到这些，点一条即可采用。",
                    "The catalog has these. Click one to use it.",
                ),
            };
            Some(words.to_owned())
        }
        _ => why_not_confident(shown.system, record),
    };
    view! {
        <div class="result-top">
            <p class="result-text" lang="zh-CN">{marked_record(record)}</p>
            <p class="result-status">{trust(shown)} <StatusBadge status /></p>
        </div>
        <ul class="entities">{entities}</ul>
        {omitted_entries(record)}
        {reason.map(|reason| view! { <p class="result-reason" class:review=status == Status::Review>{reason}</p> })}
        {choices::questions(shown)}
        <div class="result-foot">
            {choices::alternatives(shown, is_open)}
            <div class="result-actions">{actions(shown)}</div>
        </div>
    }
    .into_any()
}

/// Where the answer's standing comes from.
fn trust(shown: &Shown) -> Option<AnyView> {
    let words = |words: &'static str| view! { <span class="muted small">{words}</span> }.into_any();
    Some(match &*shown.record {
        _ if shown.is_picked() => words(picked_text()),
        Record { confirmed: true, .. } => words(tr("已人工确认", "Confirmed by you")),
        Record { status: Status::NoMatch, .. } => return None,
        _ if shown.is_looked_up() => words(tr("按编码查到", "Looked up by code")),
        Record { confidence, learned, .. } => view! {
            {learned.then(|| words(tr("参考了你的更正", "Informed by your corrections")))}
            <span class="confidence number muted small" title=tr("答案完全正确的概率，不含按规则加编的编码", "The probability that the answer is exactly right, apart from what rules add")>
                {percent(*confidence)}
            </span>
        }
        .into_any(),
    })
}

fn picked_text() -> &'static str {
    tr("由你选定", "Chosen by you")
}

/// The word for an answer's standing in a copied table.
pub fn standing(picks: Picks, original: &Suggestion) -> &'static str {
    match picks.record(original) {
        Some(picked) if picked.status == Status::Review => status_text(picked.status),
        Some(_) => tr("人工选定", "Chosen by hand"),
        None => status_text(original.record.status),
    }
}

fn actions(shown: &Shown) -> AnyView {
    let restore = shown.is_picked().then(|| {
        let restore = shown.action(|picks, original| picks.restore(original));
        view! { <button class="button quiet small restore" on:click=restore>{tr("恢复建议", "Restore")}</button> }
    });
    let entities = shown.record.entities.iter();
    let copied: Vec<_> = entities.map(|one| vec![one.code.clone(), one.name.clone()]).collect();
    let copy = (!copied.is_empty() && !shown.is_part).then(|| view! {
        <button class="button quiet small" on:click=move |_| copy_table(&copied)>{icon(Icon::Copy)} {tr("复制", "Copy")}</button>
    });
    let is_unread = matches!(shown.original.record.reason, Some(Reason::Empty | Reason::TooLong));
    let trace = (!is_unread && !shown.is_looked_up())
        .then(|| trace_button(shown.system, &shown.original.record.text));
    (restore, copy, trace).into_any()
}

pub fn trace_button(system: &'static System, text: &str) -> AnyView {
    let text = text.to_owned();
    view! {
        <button class="button quiet small open-trace" on:click=move |_| open_trace(system, &text)>
            {icon(Icon::Branch)} {tr("解码过程", "Trace")}
        </button>
    }
    .into_any()
}

fn entity_view(shown: &Shown, at: usize) -> AnyView {
    let (record, entity) = (&shown.record, &shown.record.entities[at]);
    let Entity { code, name, english, spans, .. } = entity.clone();
    let is_marked = |position: usize| spans.iter().any(|span| span.contains(position));
    let marked = record.text.chars().enumerate().filter(|(position, _)| is_marked(*position));
    let marked: String = marked.map(|(_, char)| char).collect();
    let source = (!marked.is_empty()).then(|| tf!("，对应“{marked}”", ", from “{marked}”"));
    let entries = shown.picks.current(&shown.original).choice.entries;
    let position = entries.iter().position(|one| is_same(one, entity));
    let remove = position.map(|at| {
        let label = tf!("去掉 {code}", "Remove {code}");
        let remove = shown.action(move |picks, original| picks.edit(original, |entries| drop(entries.remove(at))));
        view! { <button class="button quiet small remove" title=label.clone() aria-label=label on:click=remove>{icon(Icon::Cross)}</button> }
    });
    view! {
        <li class="entity">
            <span class=format!("code {}", mark_class(at))>{code}</span> " "
            <span>
                <EntryName name english />
                <span class="visually-hidden">{source}</span>
                {entry_notes(record, entity)}
            </span>
            {remove}
        </li>
    }
    .into_any()
}
