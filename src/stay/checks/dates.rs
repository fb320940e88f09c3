//! Dates that cannot be, or that come in the wrong order.

use super::{Check, FRONT_PAGE, words};
use crate::stay::{
    Field, Finding, List,
    case::Case,
    knowledge::Codes,
    patient::{NoDay, day},
};
use std::sync::LazyLock;

/// The first days of 1950 and of 2050. No clock is asked, so a file gives the same result any day.
const FIRST_DAY: f64 = 18_264.0;
const LAST_DAY: f64 = 54_789.0;
/// A stay of more days than this has, as a rule, a mistyped year.
const LONGEST: f64 = 365.0;
/// Between days fewer than this apart there are no 96 hours.
const LONG_VENTILATION: f64 = 4.0;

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
        "2026-03-02 2062-03-10",
        "2205-03-02 2205-03-10",
        "2025-03-02 2026-03-10; K35.8",
        "2025-03-02 2025-03-05; ; 96.72",
        "days=12 2025-03-02 2025-03-09",
    ],
    sound: &[
        "days=1 2025-03-02 2025/3/2; ; 47.01@20250302",
        "2023-03-02 2025-03-10; F20.0",
        "born=1931-05-01 2025-03-02 2025-03-06; ; 96.72",
        "days=7 2025-03-02 2025-03-09; ; 47.01",
    ],
    run,
};

fn run(case: &Case, found: &mut Vec<Finding>) {
    let patient = &case.stay.patient;
    let mut read = |field: Field, cell: &str| {
        let shown: String = cell.chars().take(30).collect();
        let (chinese, english) = match field {
            Field::Born => ("出生日期".into(), "The date of birth".into()),
            Field::Admitted => ("入院日期".into(), "The date of admission".into()),
            Field::Date(at) => {
                let label = case.stay.line(at).label();
                (format!("{label} 的日期"), format!("The date of {label}"))
            }
            _ => ("出院日期".to_owned(), "The date of discharge".to_owned()),
        };
        let (why_chinese, why, is_hint) = match day(cell) {
            Ok(day) if day < LAST_DAY && (day >= FIRST_DAY || field == Field::Born) => {
                return Some(day);
            }
            Ok(_) => ("年份不可能", "is in an impossible year", false),
            Err(NoDay::Impossible) => ("在日历上不存在", "is not in the calendar", false),
            Err(NoDay::Blank)
                if cell.contains(char::is_numeric) || !cell.contains(char::is_alphabetic) =>
            {
                return None;
            }
            Err(_) => (
                "无法确定是哪一天，未核查；请按年-月-日填写",
                "names no clear day, and was not checked; write year, month, day",
                true,
            ),
        };
        let finding = Finding::new(
            [field],
            format!("{chinese} {shown} {why_chinese}"),
            format!("{english}, {shown}, {why}"),
        )
        .hint_if(is_hint);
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
    if let Some(stay) = admitted.zip(discharged) {
        span(case, stay, found);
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

/// A stay that is too long to be true, or too short for its ventilation.
fn span(case: &Case, (admitted, discharged): (f64, f64), found: &mut Vec<Finding>) {
    static CODES: LazyLock<[Codes; 2]> = LazyLock::new(|| {
        ["F00-F99 G12 G30 G80-G83 G93 I69 R40 T90 T91 Z50 Z99", "96.72"].map(Codes::of)
    });
    let ([lasting, ventilation], patient) = (&*CODES, &case.stay.patient);
    let days = discharged - admitted;
    // A stated length either bears the dates out, or has its own finding.
    if days > LONGEST && patient.days.trim().parse::<f64>().is_err() {
        let (first, last) = (&patient.admitted, &patient.discharged);
        let finding = Finding::new(
            [Field::Discharged, Field::Admitted],
            format!("{first} 入院，{last} 出院，住院达 {days} 天，请核对年份"),
            format!("From {first} to {last} is a stay of {days} days; check the years"),
        );
        found.push(finding.hint_if(case.has(lasting)));
    }
    for (at, line) in case.with(ventilation) {
        let start = day(&line.date).ok().filter(|start| (admitted..=discharged).contains(start));
        let left = discharged - start.unwrap_or(admitted);
        if left < LONG_VENTILATION {
            let label = line.label();
            let finding = Finding::new(
                [Field::Code(at), Field::Discharged],
                format!("{label} 须满 96 小时，而 {left} 天后即已出院"),
                format!("{label} takes 96 hours, and the days until the discharge are {left}"),
            );
            // Some give the day on which it ended.
            found.push(finding.hint_if(days >= LONG_VENTILATION));
        }
    }
}
