//! Saying what each column of a front page holds.

use crate::{
    i18n::{Phrase, t, tf},
    workbench::state::Office,
};
use guiyi::{
    review::Role,
    stay::{List, Part},
};
use guiyi_worker::stays::RoleColumn;
use leptos::prelude::*;

/// What a column of this role is about.
pub fn subject(role: Role) -> &'static str {
    let words: Phrase = match (role, role.slot()) {
        (_, Some((Part::Diagnosis, _))) => t("诊断", "diagnosis"),
        (_, Some((Part::Cause, _))) => t("外部原因", "external cause"),
        (_, Some((Part::Morphology, _))) => t("病理诊断", "morphology"),
        (_, Some((Part::Procedure, _))) => t("手术操作", "procedure"),
        (Role::Id, _) => t("病案号", "record number"),
        (Role::Visit, _) => t("住院次数", "admission number"),
        (Role::Department, _) => t("科室", "department"),
        (Role::Doctor, _) => t("医师", "doctor"),
        (Role::Sex, _) => t("性别", "sex"),
        (Role::Age, _) => t("年龄", "age"),
        (Role::AgeMonths, _) => t("月龄", "age in months"),
        (Role::AgeDays, _) => t("日龄", "age in days"),
        (Role::Born, _) => t("出生日期", "date of birth"),
        (Role::Admitted, _) => t("入院日期", "date of admission"),
        (Role::Discharged, _) => t("出院日期", "date of discharge"),
        (Role::Days, _) => t("住院天数", "length of stay"),
        (Role::Kind, _) => t("这一行的类型", "kind of row"),
        (Role::Rank(List::Diagnoses), _) => t("诊断的序号", "rank of the diagnosis"),
        (Role::Rank(List::Procedures), _) => t("手术操作的序号", "rank of the procedure"),
        (Role::Flag(List::Diagnoses), _) => t("是否主要诊断", "is the principal diagnosis"),
        (Role::Flag(List::Procedures), _) => t("是否主要手术操作", "is the principal procedure"),
        _ => t("不使用", "not used"),
    };
    words.get()
}

fn label(role: Role) -> String {
    let subject = subject(role);
    match role {
        Role::Text(..) => tf!("{subject}名称", "{subject}: text"),
        Role::Code(..) => tf!("{subject}编码", "{subject}: code"),
        Role::Date(_) => tf!("{subject}日期", "{subject}: date"),
        Role::Detail(..) => tf!("{subject}的其他信息", "{subject}: detail"),
        _ => subject.to_owned(),
    }
}

/// The roles that a column can be given, each in the first slot. A detail can only be kept.
fn kinds(own: Role) -> Vec<Role> {
    let facts = Role::NAMED.into_iter().map(|(_, role)| role);
    let slots = Part::ALL.into_iter().flat_map(|part| [Role::Text(part, 0), Role::Code(part, 0)]);
    let detail = matches!(own, Role::Detail(..)).then_some(own.in_slot(0));
    [Role::Ignored]
        .into_iter()
        .chain(facts)
        .chain(slots)
        .chain([Role::Date(0)])
        .chain(detail)
        .collect()
}

pub fn chooser(office: Office, columns: Vec<RoleColumn>, open: RwSignal<bool>) -> AnyView {
    let chosen = RwSignal::new(Vec::from_iter(
        columns.iter().map(|one| (one.sheet, one.position, one.role)),
    ));
    // The column that was changed last keeps a role that two have.
    let changed = StoredValue::new(Vec::<usize>::new());
    let row = |(at, column): (usize, RoleColumn)| {
        let role = Memo::new(move |_| chosen.read()[at].2);
        let slot = move || role.get().slot().map(|slot| slot.1);
        let set = move |role: Role| {
            chosen.write()[at].2 = role;
            changed.write_value().push(at);
        };
        let own = column.role;
        let choose_kind = move |event| {
            let kind = event_target_value(&event)
                .parse()
                .ok()
                .and_then(|nth: usize| kinds(own).get(nth).copied());
            set(kind.unwrap_or_default().in_slot(slot().unwrap_or(0)));
        };
        let choose_slot = move |event| {
            set(role.get().in_slot(event_target_value(&event).parse().unwrap_or(1_u16).max(1) - 1))
        };
        let options = kinds(own).into_iter().enumerate().map(|(nth, kind)| view! {
            <option value=nth.to_string() selected={kind == own.in_slot(0)}>{label(kind)}</option>
        });
        let place = tf!("{}：第几个", "{}: which one", column.label);
        view! {
            <li class="st-role">
                <label><span lang="zh-CN">{column.label}</span> <select on:change=choose_kind>{options.collect_view()}</select></label>
                <input type="number" min="1" max="200" autocomplete="off" aria-label=place disabled=move || slot().is_none()
                    prop:value=move || slot().map(|slot| (slot + 1).to_string()).unwrap_or_default() on:change=choose_slot />
            </li>
        }
    };
    let apply = move |_| {
        let mut roles = chosen.get();
        roles.extend(changed.read_value().iter().map(|at| chosen.read()[*at]));
        open.set(false);
        office.choose_roles(roles);
    };
    view! {
        <p class="muted">{t(
            "数字表示第几个诊断或手术操作，1 是主要的。一种含义只能给一列。",
            "The number tells which diagnosis or procedure it is, and 1 is the principal one. Only one column can have a role.",
        )}</p>
        <ul id="role-list" class="wb-scroll wb-lines">{columns.into_iter().enumerate().map(row).collect_view()}</ul>
        <div><button id="use-roles" class="button primary" on:click=apply>{t("按此核查", "Check it this way")}</button></div>
    }
    .into_any()
}
