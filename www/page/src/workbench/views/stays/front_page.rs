//! One stay, laid out like its front page.

use super::{
    editor::{Editing, editor},
    findings::{Place, Remark, mark, remarks, remarks_at},
    list::stay_name,
};
use crate::{
    i18n::{Phrase, t, tf, tr},
    workbench::{state::Office, views::widgets::ignore_second_click},
};
use guiyi::{
    review::Checked,
    stay::{At, Change, Field, Fix, Line, List, Origin, Part, Patient},
};
use guiyi_worker::stays::Action;
use leptos::prelude::*;

pub fn front_page(office: Office) -> AnyView {
    let current = Memo::new(move |_| office.stays.view.read().current.clone());
    let editing = RwSignal::new(None);
    let content = move || {
        let (_, stay) = current.get()?;
        let remarks = remarks(&stay);
        let lists = List::BOTH.map(|list| section(office, &stay, list, &remarks, editing));
        let dismissed = stay
            .dismissed
            .iter()
            .map(|one| view! { <li>{tr(&one.chinese, &one.message).clone()}</li> });
        Some(view! {
            {head(office, &stay)} {facts(&stay.patient, &remarks)} {remarks_at(office, &remarks, Place::Facts)} {lists}
            <section class="small muted" hidden=stay.dismissed.is_empty()>
                <h3>{t("已核实无误", "Found to be no fault")}</h3>
                <ul id="stay-dismissed">{dismissed.collect_view()}</ul>
            </section>
        })
    };
    view! {
        <section id="front-page" class="st-page" tabindex="0" aria-label=t("当前病案", "The current stay") on:click:capture=ignore_second_click>{content}</section>
        {editor(office, editing)}
    }
    .into_any()
}

fn head(
    office: Office,
    Checked { id, row, sheet, department, doctor, decided, .. }: &Checked,
) -> AnyView {
    view! {
        <div class="toolbar st-head">
            <h2 id="stay-id" class="code">{stay_name(id, *row)}</h2>
            <span lang="zh-CN">{format!("{department} {doctor}")}</span>
            <span class="small muted">{tf!("{sheet} 第 {row} 行", "{sheet} row {row}")}</span>
            <button id="reopen-stay" class="button quiet small" hidden=!decided on:click=move |_| office.act_on_stay(Action::Reopen)>
                <kbd>"U"</kbd> {t("恢复原样", "Restore")}
            </button>
        </div>
    }
    .into_any()
}

fn facts(patient: &Patient, remarks: &[Remark]) -> AnyView {
    let facts = [
        (Field::Sex, t("性别", "Sex"), &patient.sex),
        (Field::Age, t("年龄", "Age"), &patient.age),
        (Field::Born, t("出生日期", "Born"), &patient.born),
        (Field::Admitted, t("入院日期", "Admitted"), &patient.admitted),
        (Field::Discharged, t("出院日期", "Discharged"), &patient.discharged),
        (Field::Days, t("住院天数", "Days"), &patient.days),
    ];
    let facts = facts
        .into_iter()
        .filter(|(field, _, value)| !value.is_empty() || !mark(remarks, *field).is_empty());
    let facts = facts.map(|(field, label, value)| view! {
        <div><dt class="small muted">{label}</dt> <dd class=mark(remarks, field)>{value.clone()}</dd></div>
    });
    view! { <dl class="st-facts">{facts.collect_view()}</dl> }.into_any()
}

fn section(
    office: Office,
    stay: &Checked,
    list: List,
    remarks: &[Remark],
    editing: RwSignal<Option<Editing>>,
) -> AnyView {
    let title = match list {
        List::Diagnoses => t("出院诊断", "Diagnoses"),
        List::Procedures => t("手术及操作", "Procedures"),
    };
    let lines = stay.list(list).iter().enumerate().map(|(index, line)| {
        let at = At { list, index };
        view! { <li>{line_view(office, at, line, remarks, editing)} {remarks_at(office, remarks, Place::of(at))}</li> }
    });
    let add = move |_| editing.set(Some(Editing { list, index: None, query: String::new() }));
    view! {
        <section id=format!("stay-{}", list.system().name) class="st-section">
            <div class="toolbar">
                <h3>{title} " " <span class="classification muted">{list.system().classification}</span></h3>
                <button class="button quiet small st-add" on:click=add>{t("补充…", "Add…")}</button>
            </div>
            <ol>{lines.collect_view()}</ol>
            {remarks_at(office, remarks, Place::after(list))}
        </section>
    }
    .into_any()
}

fn line_view(
    office: Office,
    at: At,
    line: &Line,
    remarks: &[Remark],
    editing: RwSignal<Option<Editing>>,
) -> AnyView {
    let (Line { code, name, text, date, mapped, .. }, system) = (line.clone(), at.list.system());
    let is_main = line.part == at.list.main_part();
    let place = match line.part {
        Part::Cause => t("外部原因", "Cause"),
        Part::Morphology => t("病理", "Morphology"),
        _ if at.index == 0 => t("主要", "Principal"),
        _ => t("其他", "Other"),
    };
    let is_queued = untrack(|| office.desk(system).with_queue(|queue| queue.find(&text).is_some()));
    let (queued, query) = (text.clone(), text.clone());
    let words = match is_queued {
        true => view! {
            <button class="link" title=t("在按写法审核里查看", "Show it in the queue of texts") on:click=move |_| office.show_in_queue(system, &queued)>{text}</button>
        }
        .into_any(),
        false => text.into_any(),
    };
    let button = |class: &'static str, label: Phrase, change: Change| {
        let fix = Fix { changes: vec![change], ..Fix::default() };
        view! { <button class=format!("button quiet small {class}") on:click=move |_| office.act_on_stay(Action::Fix(fix.clone()))>{label}</button> }
    };
    let lead = (is_main && at.index > 0 && !code.is_empty()).then(|| {
        button(
            "st-lead",
            t("设为主要", "Lead"),
            Change::Order { list: at.list, first: vec![at.index] },
        )
    });
    let edit = move |_| {
        editing.set(Some(Editing { list: at.list, index: Some(at.index), query: query.clone() }))
    };
    view! {
        <div class="st-line">
            <span class="small muted">{place}</span>
            <span lang="zh-CN">
                <span class=mark(remarks, Field::Text(at))>{words}</span>
                {(!date.is_empty()).then(|| view! { " " <span class=format!("small muted st-date {}", mark(remarks, Field::Date(at)))>{date}</span> })}
            </span>
            <span class="st-code">
                <span class=format!("code {}", mark(remarks, Field::Code(at)))>{code}</span> " "
                <span class="small muted" lang="zh-CN">{name}</span> " " {origin(line)}
                {mapped.map(|code| view! { <span class="entry-note">{t("医保：", "Insurance: ")} {code}</span> })}
            </span>
            <span class="st-actions">
                {lead}
                <button class="button quiet small st-edit" on:click=edit>{t("改…", "Change…")}</button>
                {button("st-remove", t("删除", "Remove"), Change::Remove { at })}
            </span>
        </div>
    }
    .into_any()
}

/// Where a code comes from, unless the front page has it.
fn origin(Line { origin, code, recorded, .. }: &Line) -> Option<AnyView> {
    let (class, words) = match origin {
        Origin::Recorded => return None,
        Origin::Decided => ("badge wb-confirmed", t("已确认", "Confirmed")),
        Origin::Confident => ("badge confident", t("自动编码", "Coded for you")),
        Origin::Review if code.is_empty() => ("badge", t("无编码", "No code")),
        Origin::Review => ("badge review", t("待复核", "Review")),
    };
    let replaced = (!recorded.is_empty() && recorded != code)
        .then(|| view! { " " <s class="code small muted">{recorded.clone()}</s> });
    Some(view! { <span class=class>{words}</span> {replaced} }.into_any())
}
