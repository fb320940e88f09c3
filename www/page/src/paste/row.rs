//! One line's result.

use super::{coder::Coder, elsewhere::offer, lines::Line};
use crate::{
    answer::{Answer, Picks, Suggestion},
    i18n::t,
    ui::{FailureNotice, preview},
};
use guiyi_worker::Failure;
use leptos::prelude::*;

#[component]
pub fn Row(
    coder: Coder,
    picks: Picks,
    line: Memo<Option<Line>>,
    caret_line: RwSignal<usize>,
) -> impl IntoView {
    let number = move || line.read().as_ref().map(|line| line.number);
    let fresh = Memo::new(move |_| coder.answer(line.read().as_ref()?));
    // While a line is recoded its last record stays, so that typing does not make the list jump.
    let answer = Memo::new(move |last: Option<&Option<Result<Suggestion, Failure>>>| {
        fresh.get().or_else(|| last?.clone().filter(Result::is_ok))
    });
    let outcome = Memo::new(move |_| Some(answer.get()?.map(drop)));
    let content = move || {
        match outcome.get().and_then(|_| answer.get_untracked()) {
        Some(Ok(first)) => {
            let suggestion = Memo::new(move |last: Option<&Suggestion>| {
                answer.get().and_then(Result::ok).unwrap_or_else(|| last.unwrap_or(&first).clone())
            });
            let offer = move || offer(coder, &suggestion.read().record);
            view! { <Answer system=coder.system suggestion picks /> {offer} }.into_any()
        }
        Some(Err(failure)) => view! {
            <FailureNotice failure />
            <button class="button small retry" on:click=move |_| coder.retry()>{t("重试", "Try again")}</button>
        }
        .into_any(),
        None => {
            let text = line.get().map(|line| preview(&line.text));
            view! { <p class="result-text muted" lang="zh-CN">{text}</p> }.into_any()
        }
    }
    };
    view! {
        <li class="result" tabindex="-1" class:stale=move || fresh.read().is_none()
            class:at-caret=move || { number() == Some(caret_line.get()) && coder.lines.read().len() > 1 }>
            <span class="result-number number">{number}</span>
            <div class="result-body">{content}</div>
        </li>
    }
}
