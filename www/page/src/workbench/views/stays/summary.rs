//! What the checks found, by rule, department and doctor, and what to ask each doctor.

use super::{check_title, list::stay_name};
use crate::{
    i18n::{Phrase, t, tf, tr},
    ui::{Icon, copy_table, disclosure, icon},
    workbench::{
        state::{Mode, Office},
        views::widgets::grouped,
    },
};
use guiyi::review::{Query, Summary, Tally};
use guiyi_worker::stays::StayFilter;
use leptos::prelude::*;
use std::{cmp::Reverse, collections::BTreeMap};

pub fn summary(office: Office) -> AnyView {
    let summary = Memo::new(move |_| office.stays.view.read().summary.clone());
    let content = move || {
        let Some(Summary { total, rules, departments, doctors, queries }) = summary.get() else {
            return view! { <p class="empty">{t("正在核查…", "Checking…")}</p> }.into_any();
        };
        let Tally { stays, faulty, findings, hints } = total;
        let charts = [
            Chart {
                id: "by-rule",
                title: t("按核查项", "By check"),
                tallies: rules,
                is_by_rule: true,
                field: |filter| &mut filter.rule,
            },
            Chart {
                id: "by-department",
                title: t("按科室", "By department"),
                tallies: departments,
                is_by_rule: false,
                field: |filter| &mut filter.department,
            },
            Chart {
                id: "by-doctor",
                title: t("按医师", "By doctor"),
                tallies: doctors,
                is_by_rule: false,
                field: |filter| &mut filter.doctor,
            },
        ];
        view! {
            <h2 id="stay-total">{tf!(
                "{stays} 份病案，{faulty} 份有问题；共 {findings} 个问题、{hints} 条提示",
                "{faulty} of {stays} stays have a finding. Findings: {findings}. Hints: {hints}"
            )}</h2>
            <div class="st-charts">{charts.map(|one| chart(office, one))}</div>
            <section id="queries">
                <h3>{t("给医师的质询", "Queries for doctors")}</h3>
                <p class="muted" hidden=!queries.is_empty()>{t("没有需要问医师的问题。", "There is nothing to ask a doctor.")}</p>
                {queries.into_iter().map(queries_of).collect_view()}
            </section>
        }
        .into_any()
    };
    view! { <div class="card card-body stack st-summary" tabindex="0" role="region" aria-label=t("汇总", "Summary")>{content}</div> }.into_any()
}

struct Chart {
    id: &'static str,
    title: Phrase,
    tallies: BTreeMap<String, Tally>,
    is_by_rule: bool,
    /// The filter that lists a bar's stays.
    field: fn(&mut StayFilter) -> &mut Option<String>,
}

/// A bar for each name, as long as the number of its stays that have a finding.
fn chart(
    office: Office,
    Chart { id, title, tallies, is_by_rule, field }: Chart,
) -> Option<AnyView> {
    let mut bars: Vec<_> =
        tallies.into_iter().filter(|(_, tally)| !is_by_rule || tally.faulty > 0).collect();
    bars.iter().find(|(name, _)| !name.is_empty())?;
    bars.sort_by_key(|(_, tally)| Reverse(tally.faulty));
    let most = bars[0].1.faulty.max(1);
    let bar = |(name, Tally { stays, faulty, .. }): (String, Tally)| {
        let (label, count) = match is_by_rule {
            true => (check_title(office, &name), grouped(faulty)),
            false => (or_unnamed(&name), format!("{} / {}", grouped(faulty), grouped(stays))),
        };
        let list = move |_| {
            office.stays.change_filter(|filter| {
                *filter = StayFilter::default();
                *field(filter) = Some(name.clone());
            });
            office.set_mode(Mode::Stays);
        };
        view! {
            <li><button class="entry-button st-bar" title=t("列出这些病案", "List these stays") on:click=list>
                <span>{label}</span> <span class="number small">{count}</span>
                <span class="score" aria-hidden="true"><span style:width=format!("{}%", 100 * faulty / most)></span></span>
            </button></li>
        }
    };
    let view = view! {
        <section id=id>
            <h3>{title} " " <span class="small muted">{t("有问题的病案", "stays with a finding")}</span></h3>
            <ul>{bars.into_iter().map(bar).collect_view()}</ul>
        </section>
    };
    Some(view.into_any())
}

fn or_unnamed(name: &str) -> String {
    if name.is_empty() { tr("未填写", "Not named") } else { name }.to_owned()
}

fn queries_of((doctor, queries): (String, Vec<Query>)) -> AnyView {
    let cells = |Query { id, row, department, chinese, english, .. }| {
        vec![stay_name(&id, row), department, tr(chinese, english)]
    };
    let summary = format!("{} · {}", or_unnamed(&doctor), queries.len());
    let rows = StoredValue::new(queries.into_iter().map(cells).collect::<Vec<_>>());
    let content = move || {
        let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
        view! {
            <button class="button small st-copy" on:click=move |_| copy_table(&rows.read_value())>{icon(Icon::Copy)} {t("复制这位医师的质询", "Copy these queries")}</button>
            <table class="table small"><tbody>{rows.get_value().into_iter().map(row).collect_view()}</tbody></table>
        }
        .into_any()
    };
    disclosure(RwSignal::new(false), summary, content)
}
