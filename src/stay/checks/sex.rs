//! A code for one sex on a patient of the other.

use super::{BOTH_CLASSIFICATIONS, Check, words};
use crate::stay::{
    Field, Finding,
    case::Case,
    knowledge::{Codes, list, table},
    patient::Sex,
};
use std::sync::LazyLock;

pub(super) const SEX: Check = Check {
    id: "sex",
    title: words("编码与性别不符", "A code is for the other sex"),
    question: Some(words(
        "请确认性别，或更正诊断和手术。",
        "Please confirm the sex, or correct the diagnosis or procedure.",
    )),
    source: BOTH_CLASSIFICATIONS,
    faulty: &[
        "男; ; 74.1",
        "女; N40",
        "1; D25.9",
        "F; ; 60.29",
        "男; Q51.3",
        "女; Q53.1",
        "女; Z90.708 前列腺切除术后",
    ],
    sound: &["女; ; 74.1", "男; C50.9; 85.43", "男; N62", "男; Q56.0", "男; P03.4", "; N40"],
    run,
};

static ROWS: LazyLock<Vec<(Codes, &str, Option<Sex>)>> = LazyLock::new(|| {
    let sex = |name| match name {
        "male" => Some(Sex::Male),
        "female" => Some(Sex::Female),
        _ => None,
    };
    let row = |[system, codes, words, name]: [&'static str; 4]| {
        (Codes::new(list(system), codes), words, sex(name))
    };
    table!("sex.tsv").map(row).collect()
});

fn run(case: &Case, found: &mut Vec<Finding>) {
    let Some(sex) = case.stay.patient.sex() else { return };
    let misfits = case.coded().filter(|(at, line)| {
        let mut rows = ROWS.iter().filter(|row| row.0.list == at.list && row.0.hold(&line.code));
        // Where the catalog lacks a hospital's extension, the text is the nearest thing to its name.
        let name = if case.found(*at).is_finer { &line.text } else { &line.name };
        let is_named = |words: &str| words.split(' ').any(|word| name.contains(word));
        rows.find(|row| is_named(row.1)).and_then(|row| row.2).is_some_and(|own| own != sex)
    });
    let (codes, labels): (Vec<_>, Vec<_>) =
        misfits.map(|(at, line)| (Field::Code(at), line.label())).unzip();
    let (chinese, english) = match sex {
        Sex::Male => ("只用于女性，而患者为男性", "for women only, and the patient is male"),
        Sex::Female => ("只用于男性，而患者为女性", "for men only, and the patient is female"),
    };
    if !codes.is_empty() {
        found.push(Finding::new(
            [&[Field::Sex], &codes[..]].concat(),
            format!("{}：{chinese}", labels.join("、")),
            format!("{}: {english}", labels.join(", ")),
        ));
    }
}
