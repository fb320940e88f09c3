//! A recorded code that says something else than its text.

use super::{Check, FRONT_PAGE, words};
use crate::stay::{Agreement, Field, Finding, Fix, Origin, Part, Trust, agreement, case::Case};

pub(super) const DISAGREES: Check = Check {
    id: "disagrees",
    title: words("编码与名称不符", "A code contradicts its text"),
    question: Some(words("请确认实际的诊断或术式。", "Please confirm what was found or done.")),
    source: FRONT_PAGE,
    faulty: &["; ; 47.01 锁骨内固定装置去除术", "; K80.1 单胎活产"],
    sound: &["; ; 78.6103 内固定装置去除", "; ; 51.23 胆囊切除术", "; ; 47.01 某种写法"],
    run,
};

fn run(case: &Case, found: &mut Vec<Finding>) {
    for (at, line) in case.coded() {
        if line.origin != Origin::Recorded || line.part != at.list.main_part() {
            continue;
        }
        let (catalog, text) =
            (case.catalog(at.list), line.completed.as_ref().unwrap_or(&line.text));
        let ours = || line.opinion.iter().flat_map(|opinion| &opinion.entities);
        let trust = line.opinion.as_ref().map_or(Trust::Unsure, |opinion| opinion.trust);
        let verdict =
            agreement(catalog, case.found(at), text, ours().map(|one| one.code.as_str()), trust);
        if verdict == Agreement::Agrees {
            continue;
        }
        let mut meant = catalog.spelled(text);
        if meant.is_empty() || trust == Trust::Certain {
            meant = ours()
                .filter(|one| one.rule.is_none())
                .filter_map(|one| catalog.find_code(&one.code))
                .collect();
        }
        let meant =
            meant.into_iter().filter(|id| catalog.is_answer(*id)).map(|id| catalog.entry(id));
        let fixes = meant
            .filter(|entry| Part::of(at.list, &entry.code) == line.part)
            .map(|entry| Fix::replace(at, entry));
        let (chinese, english) = match verdict {
            Agreement::Contradicts => ("不符", "contradicts"),
            _ => ("可能不符", "may not fit"),
        };
        let finding = Finding::new(
            [Field::Code(at), Field::Text(at)],
            format!("{} 与“{text}”{chinese}", line.label()),
            format!("{} {english} the text “{text}”", line.label()),
        );
        let is_hint =
            verdict == Agreement::Doubtful || line.completed.is_some() && !is_elsewhere(case, at);
        found.push(finding.hint_if(is_hint).fixed_by(fixes));
    }
}

/// Whether a code is of another chapter than all that its text may mean. The site that we took
/// from the diagnoses is then not what speaks against it.
fn is_elsewhere(case: &Case, at: crate::stay::At) -> bool {
    let (line, system) = (case.stay.line(at), at.list.system());
    let chapter = |code: &str| system.chapter_of(system.category_of(code)?);
    let mut ours = line.opinion.iter().flat_map(|opinion| &opinion.entities);
    ours.all(|one| chapter(&one.code) != chapter(&line.code))
}
