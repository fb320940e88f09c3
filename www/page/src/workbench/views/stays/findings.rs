//! A stay's findings, each at its place on the front page and with its fixes.

use super::check_title;
use crate::{
    i18n::{t, tr},
    workbench::state::Office,
};
use guiyi::{
    review::Checked,
    stay::{At, Field, Finding, Fix, List},
};
use guiyi_worker::stays::Action;
use leptos::prelude::*;

/// Where on the front page something is said. They sort from the top down.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Facts,
    /// A list's position, and a line's in it.
    Line(usize, usize),
}

impl Place {
    pub fn of(At { list, index }: At) -> Self {
        Self::Line(list as usize, index)
    }

    pub fn after(list: List) -> Self {
        Self::Line(list as usize, usize::MAX)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Weight {
    Finding,
    Hint,
    /// The order that the national rules give the procedures.
    Advice,
}

pub struct Remark {
    pub place: Place,
    pub weight: Weight,
    pub finding: Finding,
    /// How many fixes the remarks above it have. The digit keys count on from there.
    earlier_fixes: usize,
}

/// All that is said of a stay, from the top down.
pub fn remarks(stay: &Checked) -> Vec<Remark> {
    let remark = |weight, finding: &Finding| {
        let place = finding.fields.iter().find_map(|field| match *field {
            Field::Code(at) | Field::Text(at) | Field::Date(at) => Some(Place::of(at)),
            Field::Vacant(part) => Some(Place::after(part.list())),
            _ => None,
        });
        Remark {
            place: place.unwrap_or(Place::Facts),
            weight,
            finding: finding.clone(),
            earlier_fixes: 0,
        }
    };
    let findings = stay.findings.iter().map(|one| remark(Weight::Finding, one));
    let mut all: Vec<_> =
        findings.chain(stay.hints.iter().map(|one| remark(Weight::Hint, one))).collect();
    if let Some(order) = stay.order.as_ref().filter(|_| stay.procedures.len() > 1) {
        let is_offered = |fix: &Fix| {
            all.iter().flat_map(|one| &one.finding.fixes).any(|other| other.changes == fix.changes)
        };
        let mut finding = Finding::default();
        finding.fixes.extend(order.fix.clone().filter(|fix| !is_offered(fix)));
        (finding.chinese, finding.message) = (order.chinese.clone(), order.english.clone());
        all.push(Remark {
            place: Place::after(List::Procedures),
            weight: Weight::Advice,
            finding,
            earlier_fixes: 0,
        });
    }
    all.sort_by_key(|remark| remark.place);
    let mut count = 0;
    for remark in &mut all {
        remark.earlier_fixes = count;
        count += remark.finding.fixes.len();
    }
    all
}

/// The topmost finding or, if there is none, the topmost hint.
pub fn first_to_dismiss(remarks: &[Remark]) -> Option<&Finding> {
    let first = |weight| remarks.iter().find(|remark| remark.weight == weight);
    first(Weight::Finding).or(first(Weight::Hint)).map(|remark| &remark.finding)
}

/// The class of a cell, by the weightiest remark that is about it.
pub fn mark(remarks: &[Remark], field: Field) -> &'static str {
    let has = |weight| {
        remarks.iter().any(|one| one.weight == weight && one.finding.fields.contains(&field))
    };
    if has(Weight::Finding) {
        "st-faulty"
    } else if has(Weight::Hint) {
        "st-hinted"
    } else {
        ""
    }
}

pub fn remarks_at(office: Office, remarks: &[Remark], place: Place) -> AnyView {
    let first = first_to_dismiss(remarks);
    let own = remarks.iter().filter(|remark| remark.place == place);
    own.map(|remark| remark_view(office, remark, first == Some(&remark.finding)))
        .collect_view()
        .into_any()
}

fn remark_view(
    office: Office,
    Remark { weight, finding, earlier_fixes, .. }: &Remark,
    has_key: bool,
) -> AnyView {
    let (class, title) = match weight {
        Weight::Finding => ("notice error st-finding", check_title(office, &finding.rule)),
        Weight::Hint => (
            "notice warning st-hint",
            format!("{}{}", t("提示：", "Hint: "), check_title(office, &finding.rule)),
        ),
        Weight::Advice => (
            "notice st-advice",
            t("建议的主要手术操作", "The suggested principal procedure").to_string(),
        ),
    };
    let fix = |(number, fix): (usize, &Fix)| {
        let (words, fix) = (tr(&fix.chinese, &fix.english).clone(), fix.clone());
        view! {
            <button class="chip st-fix" on:click=move |_| office.act_on_stay(Action::Fix(fix.clone()))>
                {(number < 10).then(|| view! { <kbd>{number}</kbd> " " })} {words}
            </button>
        }
    };
    let fixes = (earlier_fixes + 1..).zip(&finding.fixes).map(fix).collect_view();
    let own = finding.clone();
    let dismiss = (*weight != Weight::Advice).then(|| view! {
        <button class="button quiet small st-dismiss" on:click=move |_| office.act_on_stay(Action::Dismiss(own.clone()))>
            {has_key.then(|| view! { <kbd>"X"</kbd> })} {t("核实无误", "No fault")}
        </button>
    });
    view! {
        <div class=format!("{class} st-remark small") data-rule=finding.rule.clone()>
            <p><strong>{title}</strong> " " {tr(&finding.chinese, &finding.message).clone()}</p>
            <div class="toolbar">{fixes} {dismiss}</div>
        </div>
    }
    .into_any()
}
