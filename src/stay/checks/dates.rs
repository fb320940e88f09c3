//! Dates that cannot be, or that come in the wrong order.

use super::{Check, FRONT_PAGE, words};
use crate::stay::{
    Field, Finding, List,
    case::Case,
    patient::{NoDay, day},
};

pub(super) const DATES: Check = Check {
    id: "dates",
    title: words("日期有误", "Dates are impossible or out of order"),
    question: Some(words("请确认日期。", "Please confirm the dates.")),
    source: FRONT_PAGE,
    faulty: &[
        "2025-03-09 2025-03-02",
        "2025-03-02 2025-03-09; ; 47.01@2025-03-10",
        "2025-03-02 2025-03-09; ; 47.01@2025-02-27",
        "2025-02-30 2025-03-09",
        "born=2025-04-01 2025-03-02",
        "days=12 2025-03-02 2025-03-09",
    ],
    sound: &[
        "days=1 2025-03-02 2025/3/2; ; 47.01@20250302",
        "days=7 2025-03-02 2025-03-09; ; 47.01",
    ],
    run,
};

fn run(case: &Case, found: &mut Vec<Finding>) {
    let patient = &case.stay.patient;
    let mut read = |field: Field, cell: &str| {
        let shown: String = cell.chars().take(30).collect();
        let finding = match day(cell) {
            Ok(day) => return Some(day),
            Err(NoDay::Blank) => return None,
            Err(NoDay::Impossible) => {
                Finding::new([field], format!("日历上没有 {shown}"), format!("The calendar has no {shown}"))
            }
            Err(NoDay::Unreadable) => Finding::new(
                [field],
                format!("无法确定 {shown} 是哪一天，未核查；请按年-月-日填写"),
                format!("It is unclear which day {shown} is, so it was not checked; write year, month, day"),
            )
            .hint_if(true),
        };
        found.push(finding);
        None
    };
    let born = read(Field::Born, &patient.born);
    let admitted = read(Field::Admitted, &patient.admitted);
    let discharged = read(Field::Discharged, &patient.discharged);
    let procedures = case.all(List::Procedures);
    let mut done: Vec<_> = procedures
        .filter_map(|(at, line)| Some((at, line, read(Field::Date(at), &line.date)?)))
        .collect();
    done.dedup_by_key(|(at, line, _)| line.slot.ok_or(at.index));
    if born.zip(admitted).is_some_and(|(born, admitted)| born > admitted) {
        found.push(Finding::new(
            [Field::Born, Field::Admitted],
            "出生日期晚于入院日期".into(),
            "The birth is after the admission".into(),
        ));
    }
    if let Some(length) =
        admitted.zip(discharged).map(|(admitted, discharged)| discharged - admitted)
    {
        if length < 0.0 {
            // Which of the two is wrong is unknown, so no other date can be held against them.
            return found.push(Finding::new(
                [Field::Discharged, Field::Admitted],
                format!("出院日期 {} 早于入院日期 {}", patient.discharged, patient.admitted),
                format!(
                    "The discharge on {} is before the admission on {}",
                    patient.discharged, patient.admitted
                ),
            ));
        }
        if let Some(days) =
            patient.days.trim().parse().ok().filter(|days: &f64| (days - length).abs() > 1.0)
        {
            found.push(Finding::new(
                [Field::Days, Field::Admitted, Field::Discharged],
                format!("住院天数为 {days}，按日期应为 {}", length.max(1.0)),
                format!(
                    "The length of stay is {days} days, and the dates make it {}",
                    length.max(1.0)
                ),
            ));
        }
    }
    for (at, line, day) in done {
        let (field, chinese, english) = match (admitted, discharged) {
            (Some(first), _) if day < first => {
                (Field::Admitted, "早于入院", "before the admission")
            }
            (_, Some(last)) if day > last => (Field::Discharged, "晚于出院", "after the discharge"),
            _ => continue,
        };
        found.push(Finding::new(
            [Field::Date(at), field],
            format!("{} 的日期 {} {chinese}", line.label(), line.date),
            format!("{} is dated {}, {english}", line.label(), line.date),
        ));
    }
}
