//! Codes that the catalog lacks, or that settlement refuses.

use super::{Check, SETTLEMENT, words};
use crate::{
    catalog::Entry,
    diagnosis,
    stay::{
        At, Field, Finding, Fix, Line, List, Origin, Part, Recorded, Trust,
        agreement::{bears_out, is_opposed},
        case::Case,
        contrast::is_contrary,
    },
};

pub(super) const GREY: Check = Check {
    id: "grey",
    title: words("灰码", "A code is grey"),
    question: None,
    source: SETTLEMENT,
    faulty: &["; ; 78.6100", "; Z37.000"],
    sound: &["; ; 78.6103", "; Z37.000x001"],
    run: grey,
};

pub(super) const NOT_IN_CATALOG: Check = Check {
    id: "not_in_catalog",
    title: words("目录中没有", "A code is not in the catalog"),
    question: None,
    source: SETTLEMENT,
    faulty: &[
        "; ; 78.6199",
        "; K80.7",
        "; K80",
        "; 47.01",
        "; ; 待补",
        "; C16.9, M8140",
        "; J15.7OO",
        "; ; 47.01O0",
    ],
    sound: &["; ; 78.6103", "; k80.1", "; ; 1.24", "; C16.9, M81400/3"],
    run: not_in_catalog,
};

fn grey(case: &Case, found: &mut Vec<Finding>) {
    for (at, line) in case.coded() {
        let catalog = case.catalog(at.list);
        // What is sent is the code that the mapping leads to.
        let sent =
            line.mapped.as_ref().map_or(case.found(at).entry, |code| catalog.find_code(code));
        let is_exact = line.mapped.is_some() || !case.found(at).is_finer;
        if sent.is_some_and(|id| catalog.entry(id).grey) && is_exact {
            let finding = Finding::new(
                [Field::Code(at)],
                format!("{} 是灰码，医保结算不予接受", line.label()),
                format!("{} is a grey code, which settlement refuses", line.label()),
            );
            found.push(finding.fixed_by(replacements(case, at, line)));
        }
    }
}

fn not_in_catalog(case: &Case, found: &mut Vec<Finding>) {
    for (at, line) in case.coded() {
        let (reference, recorded) = (case.reference(at.list), case.found(at));
        if let Some(finding) = mistyped(case, at, line) {
            found.push(finding);
            continue;
        }
        // The doctor's text must not pass for the name of a code that has none.
        let label = match line.name.is_empty() && !line.text.is_empty() {
            true => line.label().replacen(' ', " (“", 1) + "”)",
            false => line.label(),
        };
        let catalog = &reference.catalog;
        let category = catalog.system().category_of(&line.code);
        let has_category = category.is_some_and(|category| catalog.category(category).len() > 0);
        let is_morphology = at.list == List::Diagnoses && diagnosis::is_morphology(&line.code);
        let (chinese, english) = match recorded.entry {
            Some(id) if catalog.is_answer(id) && is_short(case, at, line) => {
                let finding = Finding::new(
                    [Field::Code(at)],
                    format!("目录中没有 {}，只有 {label}", line.recorded),
                    format!("{} is not in the catalog, which has {label}", line.recorded),
                );
                found.push(finding.fixed_by([Fix::replace(at, catalog.entry(id))]));
                continue;
            }
            Some(id) if !catalog.is_heading(id) => continue,
            Some(_) => (
                format!("{label} 不是末级编码"),
                format!("{label} is a heading, with finer codes below it"),
            ),
            None if category.is_none() || is_morphology && !line.code.contains('/') => {
                let name = catalog.system().classification;
                (format!("{label} 不是 {name} 的编码"), format!("{label} is no code of {name}"))
            }
            // Most catalogs leave morphologies to another list, and some the external causes.
            None if !has_category && Part::of(at.list, &line.code) != at.list.main_part() => {
                continue;
            }
            None if is_half_of_pair(case, line) => continue,
            None => (format!("目录中没有 {label}"), format!("{label} is not in the catalog")),
        };
        // Hospitals use later editions than the built-in catalogs, with codes that those lack.
        let is_unknown = !reference.is_full && category.is_some() && !is_morphology;
        let is_extended = line.code.len()
            > catalog.system().code(&line.code).map_or(0, |code| code.as_str().len());
        if is_unknown && is_extended {
            continue;
        }
        let is_remark = line.part == Part::Morphology
            && category.is_none()
            && !line.code.starts_with(['M', 'm']);
        let finding =
            Finding::new([Field::Code(at)], chinese, english).hint_if(is_unknown || is_remark);
        found.push(finding.fixed_by(replacements(case, at, line)));
    }
}

/// A code with a letter for the digit that it looks like, which no hospital's extension explains.
fn mistyped(case: &Case, at: At, line: &Line) -> Option<Finding> {
    let (catalog, recorded) = (case.catalog(at.list), case.found(at));
    if recorded.entry.is_some() && !recorded.is_finer || line.code.contains('+') {
        return None;
    }
    let (start, rest) = line.code.split_at_checked(1)?;
    let code =
        format!("{start}{}", rest.replace(['O', 'o'], "0").replace(['I', 'i', 'L', 'l'], "1"));
    let meant =
        Some(code).filter(|code| *code != line.code).map(|code| Recorded::of(catalog, &code))?;
    let id = meant.entry?;
    let finding = Finding::new(
        [Field::Code(at)],
        format!("{} 把数字写成了字母，应是 {}", line.code, meant.code),
        format!("{} has a letter for a digit, and would be {}", line.code, meant.code),
    );
    let entry = Entry { code: meant.code, ..catalog.entry(id).clone() };
    Some(
        finding
            .fixed_by((meant.is_finer || catalog.is_answer(id)).then(|| Fix::replace(at, &entry))),
    )
}

/// Whether a code was recorded without the last digits that the catalog gives it.
fn is_short(case: &Case, at: At, line: &Line) -> bool {
    let rest = line
        .code
        .get(..line.recorded.len())
        .filter(|start| !start.is_empty() && start.eq_ignore_ascii_case(&line.recorded));
    let rest = rest.map_or("", |start| &line.code[start.len()..]);
    let is_lost = at.list == List::Procedures && !case.stay.has_zeros;
    line.origin == Origin::Recorded
        && line.part != Part::Morphology
        && !is_lost
        && rest.starts_with(['0', '.', 'x'])
}

/// Whether a line is the asterisk code of a pair that another line has.
fn is_half_of_pair(case: &Case, line: &Line) -> bool {
    let start = line.code.get(..3).unwrap_or_default();
    let asterisk = |other: &Line| Some(other.code.split_once('+')?.1.starts_with(start));
    line.code.ends_with('*')
        && !line.code.contains('+')
        && case.stay.diagnoses.iter().any(|other| asterisk(other) == Some(true))
}

/// The entries that may be meant: our answer if it is sure, and those near the code.
fn replacements(case: &Case, at: At, line: &Line) -> Vec<Fix> {
    let catalog = case.catalog(at.list);
    let standard = catalog.system().code(&line.code).map(|code| code.to_string());
    let text = line.completed.as_ref().unwrap_or(&line.text);
    let near =
        standard.as_ref().map(|code| case.entries_under(at.list, code, text)).unwrap_or_default();
    let named = catalog.spelled(text).into_iter().filter(|id| catalog.is_answer(*id));
    let mut ours: Vec<&Entry> = named.map(|id| catalog.entry(id)).collect();
    let mut is_sure = !ours.is_empty();
    if let Some(opinion) = line.opinion.as_ref().filter(|_| ours.is_empty()) {
        let own = opinion.entities.iter().filter(|entity| entity.rule.is_none());
        let ids = own.filter_map(|entity| catalog.find_code(&entity.code));
        is_sure = opinion.trust > Trust::Unsure;
        // An unsure answer only chooses among the entries that the coder's own digits allow.
        let is_offered = |id: &_| match opinion.trust {
            Trust::Certain => true,
            Trust::Confident => bears_out(catalog, *id, text),
            Trust::Unsure => {
                standard.as_deref() == Some(catalog.code(*id).as_str())
                    && !is_opposed(catalog, *id, text)
            }
        };
        let ids = ids.filter(|id| catalog.is_answer(*id)).filter(is_offered);
        ours.extend(ids.map(|id| catalog.entry(id)));
    }
    ours.retain(|entry| Part::of(at.list, &entry.code) == Part::of(at.list, &line.code));
    if !is_sure || ours.len() != 1 {
        ours.extend(near.into_iter().filter(|entry| !is_contrary(&entry.code, &entry.name, text)));
    }
    crate::catalog::distinct(ours).into_iter().map(|entry| Fix::replace(at, entry)).collect()
}
