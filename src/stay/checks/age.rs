//! A code that the patient's age rules out, and an age that cannot be.

use super::{BOTH_CLASSIFICATIONS, Check, words};
use crate::stay::{
    Field, Finding, Origin,
    case::Case,
    knowledge::{Codes, Saying, list, table},
};
use std::{ops::Range, sync::LazyLock};

const OLDEST: f64 = 125.0;

pub(super) const AGE: Check = Check {
    id: "age",
    title: words("编码与年龄不符", "A code does not fit the age"),
    question: Some(words("请确认年龄和诊断。", "Please confirm the age and the diagnosis.")),
    source: BOTH_CLASSIFICATIONS,
    faulty: &[
        "45岁; P59.9",
        "72岁; O80.0",
        "6岁; H25.9",
        "3岁; N40",
        "30岁; Z38.0",
        "200岁",
        "40岁 born=2015-01-01 2025-01-01",
    ],
    sound: &[
        "5天; P59.9",
        "0岁; P07.3",
        "43岁; O80.0",
        "58岁; H25.9",
        "3岁; P27.1",
        "; P59.9",
        "9岁 born=2015-06-01 2025-01-01",
    ],
    run,
};

struct Row {
    codes: Codes,
    words: &'static str,
    years: Range<f64>,
    saying: Saying,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row =
        |[system, codes, words, from, under, level, chinese, english]: [&'static str; 8]| Row {
            codes: Codes::new(list(system), codes),
            words,
            years: from.parse().unwrap_or(0.0)..under.parse().unwrap_or(f64::MAX),
            saying: Saying::new(level, chinese, english),
        };
    table!("age.tsv").map(row).collect()
});

fn run(case: &Case, found: &mut Vec<Finding>) {
    let patient = &case.stay.patient;
    let Some(age) = patient.age() else { return };
    let years = *age.start() as u32;
    if *age.start() > OLDEST {
        return found.push(Finding::new(
            [Field::Age],
            format!("年龄不可能是 {years} 岁"),
            format!("Nobody is {years} years old"),
        ));
    }
    // A year more is how many count age (虚岁).
    if let Some(counted) = patient.counted_age().filter(|counted| *counted >= 0.0)
        && (counted.floor() - f64::from(years)).abs() > 1.0
    {
        found.push(Finding::new(
            [Field::Age, Field::Born],
            format!("年龄为 {years} 岁，按出生日期应为 {} 岁", counted.floor()),
            format!("The age is {years}, and the date of birth makes it {}", counted.floor()),
        ));
    }
    let misfits = case.coded().filter_map(|(at, line)| {
        let broken = ROWS.iter().filter(|row| {
            (*age.end() < row.years.start || *age.start() >= row.years.end)
                && row.codes.list == at.list
                && row.codes.hold(&line.code)
                && row.words.split(' ').any(|word| line.name.contains(word))
        });
        let Saying { is_hint, words } =
            broken.map(|row| row.saying).min_by_key(|one| one.is_hint)?;
        Some((is_hint || line.origin == Origin::Review, at, line.label(), words))
    });
    // One wrong age is one fault, however many codes show it.
    let mut misfits: Vec<_> = misfits.collect();
    let Some(is_hint) = misfits.iter().map(|one| one.0).min() else { return };
    misfits.retain(|one| one.0 == is_hint);
    let fields = misfits.iter().map(|one| Field::Code(one.1)).chain([Field::Age]);
    let chinese = misfits.iter().map(|(.., label, words)| format!("{label} {}", words.chinese));
    let english = misfits.iter().map(|(.., label, words)| format!("{label} {}", words.english));
    let finding = Finding::new(
        Vec::from_iter(fields),
        format!("{}，而患者 {years} 岁", Vec::from_iter(chinese).join("；")),
        format!("{}, and the patient is {years}", Vec::from_iter(english).join("; ")),
    );
    found.push(finding.hint_if(is_hint));
}
