//! The list of results: counts, a filter, and one page of rows.

use super::{coder::Coder, copying::result_table, id_in, lines::Line, row::Row};
use crate::{
    answer::Picks,
    i18n::{Phrase, t, tf, tr},
    ui::{FailureNotice, Icon, StatusBadge, copy_table, focus, icon, status_text},
};
use guiyi::{coder::Status, system::System};
use leptos::{html::Section, prelude::*};

/// Only this many rows are drawn, however long the list is.
const PAGE_ROWS: usize = 50;
const STATUSES: [Status; 3] = [Status::Confident, Status::Review, Status::NoMatch];

#[derive(Clone, Copy, Default, PartialEq)]
struct Counts {
    lines: usize,
    answered: usize,
    by_status: [usize; STATUSES.len()],
}

#[component]
pub fn Results(
    coder: Coder,
    picks: Picks,
    caret_line: RwSignal<usize>,
    copied: RwSignal<bool>,
) -> impl IntoView {
    let id = move |id| id_in(coder.system, id);
    let section = NodeRef::<Section>::new();
    let filter = RwSignal::new(None::<Status>);
    let chosen_page = RwSignal::new(0);
    // One pass over the lines serves the counts and the filter.
    let statuses = Memo::new(move |_| {
        let status =
            |line: &Line| Some(coder.answer(line)?.ok().map(|own| picks.in_place_of(&own).status));
        let lines = coder.lines.read();
        lines.iter().map(status).collect::<Vec<_>>()
    });
    let counts = Memo::new(move |_| {
        let statuses = statuses.read();
        let answered = || statuses.iter().flatten();
        let by_status =
            STATUSES.map(|status| answered().filter(|other| **other == Some(status)).count());
        Counts { lines: statuses.len(), answered: answered().count(), by_status }
    });
    let listed = Memo::new(move |_| {
        let lines = coder.lines.read();
        let Some(wanted) = filter.get() else { return lines.clone() };
        // A row that the user settles keeps its place, so that the next click hits what it aims at.
        let was_wanted = |line: &Line| matches!(coder.answer(line), Some(Ok(own)) if own.record.status == wanted);
        let statuses = statuses.read();
        let matching = lines.iter().zip(statuses.iter());
        let matching =
            matching.filter(|(line, status)| status.flatten() == Some(wanted) || was_wanted(line));
        matching.map(|(line, _)| line.clone()).collect()
    });
    let pages = Memo::new(move |_| listed.read().len().div_ceil(PAGE_ROWS).max(1));
    let page = Memo::new(move |_| chosen_page.get().min(pages.get() - 1));
    let shown = Memo::new(move |_| {
        listed
            .read()
            .iter()
            .skip(page.get() * PAGE_ROWS)
            .take(PAGE_ROWS)
            .cloned()
            .collect::<Vec<_>>()
    });
    let shown_count = Memo::new(move |_| shown.read().len());
    let is_empty = Memo::new(move |_| counts.get().lines == 0);
    Effect::new(move || coder.hurry(&shown.read()));
    Effect::new(move || {
        let caret = caret_line.get();
        chosen_page
            .set(listed.read_untracked().partition_point(|line| line.number < caret) / PAGE_ROWS);
    });
    // A filter would hide what has just been typed or pasted.
    Effect::new(move || {
        coder.lines.track();
        filter.maybe_update(|filter| filter.take().is_some());
    });

    let filter_button = move |status: Option<Status>, count: Signal<usize>| {
        let choose = move |_| {
            filter.set(status);
            chosen_page.set(0);
        };
        view! {
            <button aria-pressed=move || (filter.get() == status).to_string() on:click=choose>
                {move || status.map_or_else(|| tr("全部", "All"), status_text)}
                " " <span class="number">{count}</span>
            </button>
        }
    };
    let copy_all = move |_| {
        copy_table(&result_table(coder, picks));
        copied.set(true);
    };
    let turn = move |to: usize| {
        chosen_page.set(to);
        if let Some(section) = section.get_untracked() {
            section.scroll_into_view();
        }
        // Rows keep their elements from page to page.
        focus::hold(&format!("#{} .result", id("results")));
    };
    let row = move |index: usize| {
        let line = Memo::new(move |_| shown.read().get(index).cloned());
        view! { <Row coder picks line caret_line /> }
    };
    let busy = move || counts.get().answered < counts.get().lines || picks.busy.get();

    view! {
        <section id=id("results") class="card results" node_ref=section aria-labelledby=id("results-title")>
            <div class="card-head">
                <h2 id=id("results-title")>{move || tf!("{} 编码", "{} codes", coder.system.classification)}</h2>
                <div class="segmented" role="group" aria-label=t("按状态筛选", "Filter by status")
                    hidden=move || counts.get().lines < 2>
                    {filter_button(None, Signal::derive(move || counts.get().lines))}
                    {[0, 1, 2].map(|at| filter_button(Some(STATUSES[at]), Signal::derive(move || counts.get().by_status[at])))}
                </div>
                <button id=id("copy-all") class="button small" on:click=copy_all disabled=move || is_empty.get() || busy()>
                    {icon(Icon::Copy)} {t("复制全部", "Copy all")}
                </button>
            </div>
            <progress class="results-progress" aria-label=t("编码进度", "Coding progress")
                class:idle=move || !busy() || counts.get().lines <= PAGE_ROWS
                max=move || counts.get().lines.max(1) value=move || counts.get().answered />
            <p class="visually-hidden" role="status">{move || (!busy() && !is_empty.get()).then(|| {
                let [confident, review, no_match] = counts.get().by_status;
                tf!("可信 {confident}，待复核 {review}，无编码 {no_match}", "{confident} confident, {review} to review, {no_match} with no match")
            })}</p>
            {move || picks.failure.get().map(|failure| view! { <FailureNotice failure /> })}
            {move || is_empty.get().then(|| legend(coder.system))}
            <ol class="result-list" aria-busy=move || busy().to_string()>
                <For each=move || 0..shown_count.get() key=|index| *index children=row />
            </ol>
            <p class="empty" hidden=move || { is_empty.get() || shown_count.get() > 0 }>
                {t("没有这种状态的行。", "No line has this status.")}
            </p>
            <nav class="pager" aria-label=t("结果分页", "Pages of results") hidden=move || pages.get() == 1>
                <button class="button small" disabled=move || page.get() == 0 on:click=move |_| turn(page.get() - 1)>
                    {t("上一页", "Previous")}
                </button>
                <span class="number">{move || format!("{} / {}", page.get() + 1, pages.get())}</span>
                <button class="button small" disabled=move || page.get() + 1 == pages.get() on:click=move |_| turn(page.get() + 1)>
                    {t("下一页", "Next")}
                </button>
            </nav>
        </section>
    }
}

/// What the empty list shows: how to read a result.
fn legend(system: &System) -> AnyView {
    let noun = Phrase::from(system.noun);
    let meaning = move |status| match status {
        Status::Confident => {
            tf!("把握很高，通常可以直接采用。", "Very likely right, and usually ready to use.")
        }
        Status::Review => {
            tf!("给出了建议和原因，请人工核对。", "A suggestion, with the reason to check it.")
        }
        Status::NoMatch => tf!("不是{noun}，不给编码。", "Not a {noun}, so it gets no code."),
    };
    view! {
        <div class="legend">
            <p>{tf!("还没有内容。输入{noun}名称或点一个示例，编码会随输入出现。", "Nothing here yet. Type a {noun} or pick an example, and codes appear as you type.")}</p>
            <dl>
                {STATUSES.map(|status| view! { <dt><StatusBadge status /></dt> <dd>{meaning(status)}</dd> })}
            </dl>
        </div>
    }
    .into_any()
}
