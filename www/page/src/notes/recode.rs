//! Giving a mention any code of the catalog.

use super::items::{Changes, Item};
use crate::{
    i18n::{t, tr},
    tasks::follow_in,
    ui::{EntryName, FailureNotice, disclosure},
    workers,
};
use futures::future::OptionFuture;
use guiyi::search::Hit;
use guiyi_worker::{SystemName, search::Find};
use leptos::prelude::*;

const HITS: usize = 6;

pub fn recode(item: &Item, changes: Changes) -> AnyView {
    let (item, is_open) = (StoredValue::new(item.clone()), RwSignal::new(false));
    let content = move || view! { <Lookup item changes /> }.into_any();
    let details = disclosure(is_open, t("查找其他编码", "Find another code").into_any(), content);
    view! { <div class="alternatives note-recode">{details}</div> }.into_any()
}

#[component]
fn Lookup(item: StoredValue<Item>, changes: Changes) -> impl IntoView {
    let (query, reply) = (RwSignal::new(String::new()), RwSignal::new(None));
    let system = item.read_value().list.system();
    let ask =
        move || {
            let query = Some(query.get()).filter(|query| !query.trim().is_empty());
            OptionFuture::from(query.map(|query| {
                workers::call(Find { system: SystemName(system), query, limit: HITS })
            }))
        };
    follow_in(move || [system], ask, move |new| reply.set(new.map(|new| new.map(|hits| hits.0))));
    let row = move |Hit { entity, .. }: Hit| {
        let take = |replaces: bool| {
            let entity = entity.clone();
            move |_| {
                let item = item.read_value();
                changes.picks(&item).edit(&item.suggestion, |entries| {
                    entries.retain(|own| !replaces && own.code != entity.code);
                    entries.push(entity.clone());
                });
            }
        };
        let (replace, add) = (take(true), take(false));
        view! {
            <li>
                <button class="alternative" title=tr("改用这一条", "Use this instead") on:click=replace>
                    <span class="code">{entity.code}</span> " "
                    <span><EntryName name=entity.name english=entity.english /></span>
                </button>
                <button class="button quiet small add" on:click=add>{tr("添加", "Add")}</button>
            </li>
        }
    };
    let hits = move || {
        match reply.get()? {
        Ok(hits) if hits.is_empty() => Some(view! { <p class="muted small">{tr("目录里没有查到。", "Nothing in the catalog matches.")}</p> }.into_any()),
        Ok(hits) => Some(view! { <ul>{hits.into_iter().filter(|hit| !hit.grey).map(row).collect_view()}</ul> }.into_any()),
        Err(failure) => Some(view! { <FailureNotice failure /> }.into_any()),
    }
    };
    let label = t("名称、编码或拼音首字母", "A name, a code or pinyin initials");
    view! {
        <input type="search" autocomplete="off" spellcheck="false" aria-label=label placeholder=label
            on:input=move |event| query.set(event_target_value(&event)) />
        {hits}
    }
    .into_any()
}
