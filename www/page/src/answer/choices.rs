//! What the user may choose: the replies to a rule's question, and the alternatives.

use super::{Shown, picks::is_same};
use crate::{
    i18n::{tf, tr},
    ui::{EntryName, disclosure, percent},
};
use guiyi::coder::{Alternative, Entity, Question};
use leptos::prelude::*;

/// The questions that the user has replied to, and then the open ones. Digits reply to the first
/// of those.
pub fn questions(shown: &Shown) -> AnyView {
    let mut replies = shown.picks.current(&shown.original).choice.replies;
    replies.retain(|(_, reply)| shown.record.entities.iter().any(|one| is_same(one, reply)));
    let replied = replies.iter().map(|(asked, reply)| question(shown, asked, Some(reply), false));
    let open = shown.record.questions.iter().enumerate();
    let open = open.map(|(at, asked)| question(shown, asked, None, at == 0));
    replied.chain(open).collect_view().into_any()
}

fn question(shown: &Shown, asked: &Question, reply: Option<&Entity>, has_keys: bool) -> AnyView {
    let choice = |(at, choice): (usize, &Entity)| {
        let (Entity { code, name, english, .. }, asked) = (choice.clone(), asked.clone());
        let is_reply = reply.is_some_and(|reply| is_same(reply, choice));
        let take = shown.action(move |picks, original| picks.reply(original, &asked, at));
        view! {
            <button class="choice" aria-pressed=is_reply.to_string() on:click=take>
                {(has_keys && at < 9).then(|| view! { <kbd>{at + 1}</kbd> " " })}
                <span class="code">{code}</span> " " <EntryName name english />
            </button>
        }
    };
    let words = tr(&asked.chinese, &asked.english).clone();
    let keys = has_keys.then(|| {
        view! {
            <span class="question-keys">{tr("输入时按 Alt+数字", "Alt+digit, as you type")}</span>
        }
    });
    view! {
        <div class="question" class:open=reply.is_none() role="group" aria-label=words.clone()>
            <p>{words.clone()} " " {keys}</p>
            {asked.choices.iter().enumerate().map(choice).collect_view()}
        </div>
    }
    .into_any()
}

/// The entries that the engine thought of and the answer lacks, each with its score if it has one.
fn offers(shown: &Shown) -> Vec<(Entity, Option<f32>)> {
    let own = shown.original.record.entities.iter().filter(|entity| entity.rule.is_none());
    let rejected = own.chain(&shown.original.record.omitted).filter(|_| shown.is_picked());
    let is_scored = !shown.is_looked_up();
    let others = shown.original.record.alternatives.iter().cloned().map(|alternative| {
        let Alternative { code, name, english, score } = alternative;
        (Entity { code, name, english, ..Entity::default() }, is_scored.then_some(score))
    });
    let listed = rejected.clone();
    let others = others.filter(|(other, _)| !listed.clone().any(|one| is_same(one, other)));
    let offers = rejected.map(|entity| (entity.clone(), None)).chain(others);
    let settled = || shown.record.entities.iter().chain(&shown.record.omitted);
    offers.filter(|(offer, _)| !settled().any(|one| is_same(one, offer))).collect()
}

pub fn alternatives(shown: &Shown, is_open: RwSignal<bool>) -> Option<AnyView> {
    let count = Some(offers(shown).len()).filter(|count| *count > 0)?;
    let shown = shown.clone();
    let rows = move || {
        let rows =
            offers(&shown).into_iter().map(|(offer, score)| alternative(&shown, offer, score));
        view! { <ul>{rows.collect_view()}</ul> }.into_any()
    };
    let summary = tf!("其他候选 {count}", "Alternatives {count}");
    Some(view! { <div class="alternatives">{disclosure(is_open, summary, rows)}</div> }.into_any())
}

fn alternative(shown: &Shown, offer: Entity, score: Option<f32>) -> AnyView {
    let pick = shown.picks.current(&shown.original);
    let rival = pick.rival_of(&offer);
    let replaced = rival.filter(|_| pick.choice.entries.len() > 1).map(|at| {
        view! { " " <span class="replaces">{tf!("替换 {}", "for {}", pick.choice.entries[at].code)}</span> }
    });
    let take = |rival: Option<usize>| {
        let offer = offer.clone();
        shown.action(move |picks, original| {
            picks.edit(original, |entries| match rival.and_then(|at| entries.get_mut(at)) {
                Some(entry) => *entry = offer.clone(),
                None => entries.push(offer.clone()),
            });
        })
    };
    let Entity { code, name, english, .. } = offer.clone();
    let add = rival.map(|_| view! {
        <button class="button quiet small add" aria-label=tf!("添加 {code}", "Add {code}") on:click=take(None)>
            {tr("添加", "Add")}
        </button>
    });
    let score = score.map(|score| view! {
        <span class="score" aria-hidden="true"><span style:width=format!("{:.0}%", score * 100.0)></span></span>
        <span class="number">{percent(score)}</span>
    });
    view! {
        <li>
            <button class="alternative" title=tr("改用这一条", "Use this instead") on:click=take(rival)>
                <span class="code">{code}</span> " "
                <span><EntryName name english /> {replaced}</span> " "
                {score}
            </button>
            {add}
        </li>
    }
    .into_any()
}
