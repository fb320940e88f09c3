//! The queue as a list. Only the rows in view exist, so its length costs nothing.

use super::{focus::focus_list, widgets::grouped};
use crate::{
    i18n::{t, tr},
    systems::profile,
    ui::{Icon, StatusBadge, icon, percent},
    workbench::state::{Desk, use_desk},
};
use guiyi::{coder::Status, review::Coded};
use leptos::{html, prelude::*};

/// In pixels. The stylesheet lays a row out to fit.
const ROW_HEIGHT: usize = 54;
/// Enough rows for a tall window, and a few beyond each edge.
const DRAWN_ROWS: usize = 36;
const ROWS_ABOVE: usize = 4;

#[component]
pub fn List() -> impl IntoView {
    let desk = use_desk();
    let viewport = NodeRef::<html::Div>::new();
    let top_row = RwSignal::new(0usize);
    let length = Memo::new(move |_| desk.list.order.read().len());
    let drawn = Memo::new(move |_| {
        let first = top_row.get().saturating_sub(ROWS_ABOVE);
        first..(first + DRAWN_ROWS).min(length.get())
    });
    // Keeps the cursor in view, with the next row, and scrolls no further than that takes.
    Effect::new(move || {
        let (Some(viewport), cursor) = (viewport.get(), desk.list.cursor.get()) else { return };
        let (top, height) = ((cursor * ROW_HEIGHT) as i32, viewport.client_height());
        let lowest = (top + 2 * ROW_HEIGHT as i32 - height).min(top);
        viewport.set_scroll_top(viewport.scroll_top().clamp(lowest, top));
    });
    Effect::new(move || {
        if viewport.get().is_some() {
            focus_list();
        }
    });
    let on_scroll = move |_| {
        let top = viewport.get().map_or(0, |viewport| viewport.scroll_top().max(0) as usize);
        top_row.set(top / ROW_HEIGHT);
        if top > 0 {
            desk.hold_order();
        }
    };
    let active = move || {
        let cursor = desk.list.cursor.get();
        drawn.read().contains(&cursor).then(|| format!("queue-row-{cursor}"))
    };
    view! {
        <div class="wb-list-pane">
            <div id="queue" class="wb-list" node_ref=viewport tabindex="0" role="listbox" aria-activedescendant=active
                aria-label=t("待审的写法，最没把握的在前", "Texts to review, least sure first") on:scroll=on_scroll>
                <div role="presentation" style:height=move || format!("{}px", length.get() * ROW_HEIGHT)>
                    <For each=move || drawn.get() key=|position| *position children=move |position| row(desk, position, length) />
                </div>
            </div>
            <p class="empty" hidden=move || length.get() != 0>{t("这里没有内容。", "Nothing here.")}</p>
        </div>
    }
    .into_any()
}

#[derive(Clone, PartialEq)]
struct Row {
    text: String,
    count: usize,
    entries: Vec<Coded>,
    /// The engine's status and confidence.
    verdict: Option<(Status, f32)>,
    is_learned: bool,
    is_decided: bool,
    is_flagged: bool,
}

fn row(desk: Desk, position: usize, length: Memo<usize>) -> AnyView {
    let row = Memo::new(move |_| {
        desk.with_queue(|queue| {
            let at = *desk.list.order.read().get(position)?;
            let item = queue.items().get(at)?;
            Some(Row {
                text: item.group.text.chars().take(80).collect(),
                count: item.group.count,
                entries: queue.entries(at),
                verdict: item.suggested.as_ref().map(|own| (own.status(), own.confidence())),
                is_learned: item.decision.is_none()
                    && item.suggested.iter().any(|own| own.is_learned()),
                is_decided: item.decision.is_some(),
                is_flagged: item.is_flagged,
            })
        })
    });
    view! {
        <div class="wb-row" role="option" id=format!("queue-row-{position}") aria-posinset=position + 1 aria-setsize=length
            aria-selected=move || (desk.list.cursor.get() == position).to_string()
            style=format!("top:{}px;height:{ROW_HEIGHT}px", position * ROW_HEIGHT) on:click=move |_| desk.go_to(position)>
            {move || row.get().map(|row| cells(desk, row))}
        </div>
    }
    .into_any()
}

fn cells(
    desk: Desk,
    Row { text, count, entries, verdict, is_learned, is_decided, is_flagged }: Row,
) -> AnyView {
    let entries = entries.iter().map(|entry| {
        view! { <span><span class="code">{entry.code.clone()}</span> " " {entry.name.clone()}</span> }
    });
    let entries = entries.collect_view();
    let is_empty = entries.is_empty();
    let (badge, note) = match verdict {
        _ if is_decided => {
            (confirmed_badge(), is_empty.then(|| profile(desk.system.0).none.to_string()))
        }
        Some((status, confidence)) => {
            (view! { <StatusBadge status /> }.into_any(), (!is_empty).then(|| percent(confidence)))
        }
        None => (view! { <span class="badge">{tr("未编码", "Not coded")}</span> }.into_any(), None),
    };
    view! {
        <span class="wb-row-text">
            <span lang="zh-CN">{text}</span>
            {(count > 1).then(|| view! { <span class="wb-count number">"×" {grouped(count)}</span> })}
        </span>
        <span class="wb-row-status">
            {is_flagged.then(|| view! { <span class="badge wb-flag">{tr("原编码存疑", "Audit")}</span> })}
            {is_learned.then(learned_badge)}
            {badge}
        </span>
        <span class="wb-row-entries" lang="zh-CN">{entries}</span>
        <span class="wb-row-note number">{note}</span>
    }
    .into_any()
}

pub fn confirmed_badge() -> AnyView {
    view! { <span class="badge wb-confirmed">{icon(Icon::Check)} {t("已确认", "Confirmed")}</span> }
        .into_any()
}

pub fn learned_badge() -> AnyView {
    view! {
        <span class="badge wb-learned" title=t("你对相似写法的更正影响了这个结果", "Your correction to a similar text moved this answer")>
            {t("参考更正", "Learned")}
        </span>
    }
    .into_any()
}
