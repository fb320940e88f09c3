//! A recorded code that says something else than its text.

use super::{Check, FRONT_PAGE, words};
use crate::stay::{
    Agreement, Field, Finding, Fix, List, Origin, Part, Trust,
    agreement::{agreement, bears_out, is_explained, is_opposed},
    case::Case,
};

pub(super) const DISAGREES: Check = Check {
    id: "disagrees",
    title: words("编码与名称不符", "A code contradicts its text"),
    question: Some(words("请确认实际的诊断或术式。", "Please confirm what was found or done.")),
    source: FRONT_PAGE,
    faulty: &[
        "; ; 47.01 锁骨内固定装置去除术",
        "; K80.1 单胎活产",
        "; E10.900 2型糖尿病",
        "; ; 53.1201 右腹股沟斜疝修补术",
        "; C34.1 右肺下叶腺癌",
        "; S32.0 颈椎骨折",
    ],
    sound: &[
        "; ; 78.6103 内固定装置去除",
        "; ; 51.23 胆囊切除术",
        "; ; 47.01 某种写法",
        "; S36.0, T79.4 低血容量性休克",
        "; O99.0 缺铁性贫血",
        "; J18.9, B96.2 未特指的细菌性感染",
    ],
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
        let Some(id) = case.found(at).entry else { continue };
        let others = case.all(List::Diagnoses).filter(|other| other.1.code != line.code);
        if is_explained(catalog, id, text, others.map(|other| other.1.name.as_str())) {
            continue;
        }
        let mut meant = catalog.spelled(text);
        if meant.is_empty() && trust == Trust::Confident || trust == Trust::Certain {
            meant = ours()
                .filter(|one| one.rule.is_none())
                .filter_map(|one| catalog.find_code(&one.code))
                .filter(|own| trust == Trust::Certain || bears_out(catalog, *own, text))
                .collect();
        }
        let meant = meant
            .into_iter()
            .filter(|own| *own != id && catalog.is_answer(*own))
            .map(|id| catalog.entry(id));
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
        // Of several codes in one cell, one may be for a part that the text leaves unsaid.
        let is_further = is_opposed(catalog, id, text)
            && case.all(at.list).any(|(other_at, other)| {
                let fits = |own| bears_out(catalog, own, text);
                line.slot.is_some()
                    && other.slot == line.slot
                    && case.found(other_at).entry.is_some_and(fits)
            });
        let is_hint = verdict == Agreement::Doubtful
            || is_further
            || line.completed.is_some() && !is_elsewhere(case, at);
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
