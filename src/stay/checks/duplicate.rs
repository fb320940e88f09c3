//! One thing coded twice.

use super::{Check, SETTLEMENT, words};
use crate::stay::{
    Field, Finding, Fix, Line, List, Origin,
    case::Case,
    knowledge::{Class, Codes, table},
};
use std::sync::LazyLock;

pub(super) const DUPLICATE: Check = Check {
    id: "duplicate",
    title: words("编码重复", "A code stands twice"),
    question: None,
    source: SETTLEMENT,
    faulty: &["; I10, E11.9, I10", "; ; 47.01@2025-03-02, 47.01", "; ; 79.35, 79.35"],
    sound: &[
        "; ; 86.22@2025-03-02, 86.22@2025-03-06",
        "; ; 13.41 左眼超声乳化, 13.41 右眼超声乳化",
        "; ; 39.95, 39.95",
    ],
    run,
};

static REPEATED: LazyLock<Vec<Codes>> =
    LazyLock::new(|| table!("repeated.tsv").map(|[codes]| Codes::of(codes)).collect());

fn run(case: &Case, found: &mut Vec<Finding>) {
    for (at, line) in case.coded() {
        let is_same = |(_, earlier): &(_, &Line)| {
            earlier.code.eq_ignore_ascii_case(&line.code)
                && earlier.part == line.part
                && case.may_coincide(earlier, line)
                && !(at.list == List::Procedures && earlier.faces(line))
        };
        let Some((first, earlier)) = case.all(at.list).take(at.index).find(is_same) else {
            continue;
        };
        let is_copy = earlier.text == line.text;
        // Two texts may share a code of the classification, and differ in a hospital's catalog.
        let is_coarse = !case.reference(at.list).is_full && !case.found(at).is_finer;
        let is_ours = [earlier, line].iter().any(|line| line.origin != Origin::Recorded);
        let may_recur = at.list == List::Procedures
            && REPEATED.iter().any(|codes| codes.hold(&line.code))
            && !((is_copy || !is_coarse) && Class::of(&line.code) == Class::Operation);
        let finding = Finding::new(
            [Field::Code(at), Field::Code(first)],
            format!("{} 重复填写", line.label()),
            format!("{} stands twice", line.label()),
        );
        let is_hint = may_recur || earlier.faces(line) || !is_copy && (is_coarse || is_ours);
        found.push(finding.hint_if(is_hint).fixed_by([Fix::remove(at, &line.label())]));
    }
}

/// The finding of a stay that is too long to be one.
pub(super) fn too_many(list: List, limit: usize) -> Finding {
    let finding = Finding::new(
        [Field::Vacant(list.main_part())],
        format!(
            "一次住院有 {limit} 个以上的{}，未核查；可能是多份病案用了同一个病案号",
            list.system().noun.chinese
        ),
        format!(
            "One stay has more than {limit} {}, and was not checked; several may share its record number",
            list.system().name
        ),
    );
    Finding { rule: DUPLICATE.id.to_owned(), ..finding }
}
