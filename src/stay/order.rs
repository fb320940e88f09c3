//! The principal procedure and the order of the rest, by articles 22 and 23 of the national rules.

use super::{
    At, Fix, Line, List,
    case::Case,
    knowledge::{Class, Indication},
};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// How a stay's procedures should be ordered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayOrder"))]
pub struct Order {
    /// Their present positions, the principal first.
    pub procedures: Vec<usize>,
    /// Why the first is principal, in English.
    pub english: String,
    /// The same in Chinese.
    pub chinese: String,
    /// What brings them into this order, unless they are in it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// What speaks for a procedure as the principal one.
#[derive(Clone, Copy)]
pub(super) struct Standing {
    pub class: Class,
    /// Whether it is done for the principal diagnosis. `None` where it may be done for anything.
    pub treats_principal: Option<bool>,
}

impl Standing {
    pub fn of(case: &Case, line: &Line) -> Self {
        let principal = case
            .principal(List::Diagnoses)
            .filter(|(_, line)| !Indication::is_universal(&line.code));
        let indication = Indication::of(&line.code).zip(principal);
        Self {
            class: Class::of(&line.code),
            treats_principal: indication.map(|(row, (_, line))| row.diagnoses.hold(&line.code)),
        }
    }

    fn is_surgical(self) -> bool {
        self.class >= Class::Accessory
    }

    fn rank(self) -> impl Ord {
        let is_elsewhere = self.treats_principal == Some(false);
        (
            self.is_surgical(),
            !is_elsewhere || self.class <= Class::Routine,
            self.class,
            self.treats_principal == Some(true),
        )
    }
}

/// The coder's choice stands among equals, since only the record tells which was the hardest.
pub(super) fn suggest(case: &Case) -> Option<Order> {
    let standing =
        |(at, line): (At, &Line)| (at.index, Standing::of(case, line), case.day_of(line));
    let mut lines: Vec<_> = case.lines(List::Procedures).map(standing).collect();
    let best = (0..lines.len()).min_by_key(|at| Reverse(lines[*at].1.rank()))?;
    let (index, principal, _) = lines.remove(best);
    // A count stays behind the operation that it counts.
    let is_surgical =
        |standing: Standing| standing.is_surgical() || standing.class == Class::Adjunct;
    let is_dated = lines.iter().all(|line| line.2.is_some());
    lines.sort_by_key(|(_, standing, day)| (!is_surgical(*standing), day.filter(|_| is_dated)));
    let procedures: Vec<_> = [index].into_iter().chain(lines.iter().map(|line| line.0)).collect();
    let (chinese, english) = match (principal.class, principal.treats_principal) {
        _ if lines.is_empty() => ("这是唯一的手术操作", "it is the only procedure"),
        (Class::Operation | Class::Accessory, Some(true)) => {
            ("这是针对主要诊断的手术", "it is the operation for the principal diagnosis")
        }
        (Class::Operation | Class::Accessory, _) => {
            ("手术先于操作", "an operation comes before other procedures")
        }
        (Class::Treatment, _) => (
            "没有手术时，治疗性操作先于诊断性操作",
            "without an operation, a treatment comes before a diagnostic procedure",
        ),
        _ => (
            "没有手术和治疗性操作时，选主要的诊断性操作",
            "without an operation or a treatment, the main diagnostic procedure comes first",
        ),
    };
    let label = case.stay.procedures[index].label();
    let fix = (!procedures.is_sorted()).then(|| match index {
        0 => Fix {
            english: "Put operations before other procedures, each by date".into(),
            chinese: "手术在前、操作在后，各按日期排列".into(),
            ..Fix::lead(List::Procedures, procedures.clone(), &label)
        },
        _ => Fix::lead(List::Procedures, procedures.clone(), &label),
    });
    Some(Order {
        procedures,
        english: format!("{label}: {english}"),
        chinese: format!("{label}：{chinese}"),
        fix,
    })
}
