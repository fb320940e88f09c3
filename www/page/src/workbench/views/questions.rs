//! What the coding rules need to know about the current row.

use super::focus::focus_list;
use crate::{i18n::tr, workbench::state::Desk};
use guiyi::{
    coder::{Entity, Question, Record},
    review::Coded,
};
use leptos::prelude::*;

/// A row of the keyboard for each question, with a key for each choice.
const CHOICE_KEYS: [&str; 3] = ["QWERTY", "ASDFGH", "ZXCVBN"];

/// The question and the choice that a letter key stands for.
pub fn choice_of(letter: &str) -> Option<(usize, usize)> {
    CHOICE_KEYS.iter().enumerate().find_map(|(question, keys)| Some((question, keys.find(letter)?)))
}

pub fn questions(desk: Desk, record: &Record, chosen: &[Coded]) -> AnyView {
    let question = |(at, Question { chinese, english, choices, .. }): (usize, &Question)| {
        let choice = |(number, choice): (usize, &Entity)| {
            let key = CHOICE_KEYS.get(at).and_then(|keys| keys.get(number..=number));
            let is_decided = chosen.iter().any(|entry| entry.code == choice.code);
            let is_chosen =
                move || is_decided || desk.list.replies.read().get(&at) == Some(&number);
            view! {
                <button class="chip" aria-pressed=move || is_chosen().to_string() on:click=move |_| { desk.reply(at, number); focus_list() }>
                    {key.map(|key| view! { <kbd>{key}</kbd> })} " "
                    <span class="code">{choice.code.clone()}</span> " " <span lang="zh-CN">{choice.name.clone()}</span>
                </button>
            }
        };
        let words = tr(chinese, english).clone();
        view! {
            <div class="wb-question small" role="group" aria-label=words.clone()>
                <strong>{words.clone()}</strong> {choices.iter().enumerate().map(choice).collect_view()}
            </div>
        }
    };
    record.questions.iter().enumerate().map(question).collect_view().into_any()
}
