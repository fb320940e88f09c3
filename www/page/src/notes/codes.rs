//! The stay's codes, with what the checks say of them.

use crate::{
    i18n::{t, tr},
    ui::{EntryName, Icon, StatusBadge, copy_table, icon, status_text},
};
use guiyi::{
    coder::Status,
    notes::{Stay, StayEntity},
    stay::Finding,
};
use leptos::prelude::*;

fn lists(stay: &Stay) -> [(&'static str, &[StayEntity]); 2] {
    [(tr("诊断", "Diagnoses"), &stay.diagnoses), (tr("手术和操作", "Procedures"), &stay.procedures)]
}

/// Each code with its name, how far to trust it, and its list.
fn copy(stay: &Stay) {
    let rows = lists(stay).into_iter().flat_map(|(title, codes)| {
        codes.iter().map(move |StayEntity { entity, status }| {
            [&entity.code, &entity.name, status_text(*status), title].map(str::to_owned).to_vec()
        })
    });
    copy_table(&Vec::from_iter(rows));
}

fn list((title, codes): (&'static str, &[StayEntity])) -> AnyView {
    let rows = codes.iter().cloned().map(|StayEntity { entity, status }| {
        view! {
            <li>
                <span class="code">{entity.code}</span> " "
                <span><EntryName name=entity.name english=entity.english /></span>
                {(status != Status::Confident).then(|| view! { <StatusBadge status /> })}
            </li>
        }
    });
    view! {
        <h3 class="small muted">{title}</h3>
        <ul>{rows.collect_view()}</ul>
        <p class="muted" hidden=!codes.is_empty()>{tr("没有找到", "None found")}</p>
    }
    .into_any()
}

#[component]
pub fn Codes(stay: RwSignal<Stay>, is_busy: Signal<bool>) -> impl IntoView {
    let content = move || {
        let stay = stay.read();
        let said = |class: &'static str, Finding { chinese, message, .. }: &Finding| {
            view! { <p class=class>{tr(chinese, message).clone()}</p> }
        };
        let findings = stay.findings.iter().map(|finding| said("notice warning", finding));
        let hints = stay.hints.iter().map(|hint| said("note-hint small muted", hint));
        (lists(&stay).map(list), findings.chain(hints).collect_view()).into_any()
    };
    let is_empty =
        move || stay.with(|stay| stay.diagnoses.is_empty() && stay.procedures.is_empty());
    view! {
        <section class="card" id="note-stay">
            <div class="card-head">
                <h2>{t("本次住院的编码", "This stay's codes")}</h2>
                <button class="button small" hidden=is_empty disabled=is_busy on:click=move |_| copy(&stay.read_untracked())>
                    {icon(Icon::Copy)} {t("复制编码", "Copy codes")}
                </button>
            </div>
            <div class="card-body note-codes">{content}</div>
        </section>
    }
    .into_any()
}
