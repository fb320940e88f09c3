//! An operation that no diagnosis accounts for.

use super::{Check, SETTLEMENT, words};
use crate::stay::{
    Field, Finding, Line, List, Part,
    case::Case,
    knowledge::{Class, Indication},
};

pub(super) const UNSUPPORTED: Check = Check {
    id: "unsupported",
    title: words("手术没有对应的诊断", "No diagnosis accounts for an operation"),
    question: Some(words(
        "请补充诊断，或更正手术。",
        "Please add the diagnosis, or correct the operation.",
    )),
    source: SETTLEMENT,
    faulty: &[
        "; J18.9; 51.23",
        "; K35.8; 47.01, 13.41",
        "; I10; 36.07",
        "; S82.2, W19; 79.35",
        "; K80.1; 51.23, 47.01",
        "; M17.1; 81.51",
    ],
    sound: &[
        "; K80.1; 51.23, 54.51",
        "; C56; 65.61, 68.49, 47.19",
        "; J18.9; 33.24",
        "; T84.0; 81.53",
        "; Z47.0; 78.65",
        "; C16.9; 43.99, 41.5",
        "; D25.9; 68.49, 56.82",
    ],
    run,
};

fn run(case: &Case, found: &mut Vec<Finding>) {
    let diagnoses = case.lines(List::Diagnoses);
    if diagnoses.clone().next().is_none()
        || diagnoses.clone().any(|(_, line)| Indication::is_universal(&line.code))
    {
        return;
    }
    let operations = case.lines(List::Procedures).filter_map(|(at, line)| {
        let indication = Indication::of(&line.code)?;
        Some((at, line, indication, case.has(&indication.diagnoses)))
    });
    let operations: Vec<(_, &Line, _, _)> = operations.collect();
    for (at, line, indication, _) in operations.iter().filter(|one| !one.3) {
        let is_near = |region: &str| {
            let is_belly = |region: &str| ["abdomen", "pelvis", "urinary"].contains(&region);
            let own = indication.region;
            region == own || region.is_empty() || own == "any" || is_belly(region) && is_belly(own)
        };
        let is_in_passing = !indication.region.is_empty()
            && at.index > 0
            && operations
                .iter()
                .any(|other| other.3 && is_near(other.2.region) && is_akin(line, other.1, other.2));
        let is_minor = Class::of(&line.code) < Class::Accessory && at.index > 0;
        let finding = Finding::new(
            [Field::Code(*at), Field::Vacant(Part::Diagnosis)],
            format!("没有诊断可以说明为何施行 {}", line.label()),
            format!("No diagnosis accounts for {}", line.label()),
        );
        found.push(finding.hint_if(is_in_passing || is_minor || !case.is_known(List::Diagnoses)));
    }
}

/// An operation that is never done in passing has no region. What lies near it is told by the
/// codes, which run from head to foot.
fn is_akin(line: &Line, other: &Line, indication: &Indication) -> bool {
    const NEIGHBOURS: [std::ops::RangeInclusive<u8>; 4] = [1..=31, 30..=40, 40..=75, 76..=86];
    let [own, other] = [line, other]
        .map(|line| line.code.get(..2).and_then(|digits| digits.parse().ok()).unwrap_or(0));
    !indication.region.is_empty()
        || own == 40
        || NEIGHBOURS.iter().any(|run| run.contains(&own) && run.contains(&other))
}
