//! One line's result.

use super::coder::{Coder, Line};
use crate::{
    answer::{Answer, Picks},
    i18n::t,
    ui::{FailureNotice, preview},
};
use guiyi::coder::Record;
use guiyi_worker::Failure;
use leptos::prelude::*;
use std::sync::Arc;

#[component]
pub fn Row(
    coder: Coder,
    picks: Picks,
    line: Memo<Option<Line>>,
    caret_line: RwSignal<usize>,
) -> impl IntoView {
    let number = move || line.read().as_ref().map(|line| line.number);
    let fresh = Memo::new(move |_| {
        coder.with_answers(|answers| answers.get(&line.read().as_ref()?.text).cloned())
    });
    // While a line is recoded its last record stays, so that typing does not make the list jump.
    let answer = Memo::new(move |last: Option<&Option<Result<Arc<Record>, Failure>>>| {
        fresh.get().or_else(|| last?.clone().filter(Result::is_ok))
    });
    let content = move || {
        match answer.get() {
        Some(Ok(record)) => view! { <Answer system=coder.system record picks /> }.into_any(),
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
