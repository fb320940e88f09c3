//! A morphology that its tumour's code rules out.

use super::{Check, words};
use crate::{
    diagnosis,
    stay::{
        At, Field, Finding, Line, List,
        case::Case,
        knowledge::{Codes, table},
    },
    system::Bilingual,
};
use std::sync::LazyLock;

pub(super) const MORPHOLOGY: Check = Check {
    id: "morphology",
    title: words("形态学与部位编码不符", "A morphology does not fit its site"),
    question: Some(words("请按病理报告确认。", "Please confirm this from the pathology report.")),
    source: words(
        "ICD-10 第二章和肿瘤形态学编码",
        "Chapter II of ICD-10, and its morphology of neoplasms",
    ),
    faulty: &[
        "; C16.9, M81400/0",
        "; D25.9, M88900/3",
        "; C34.1, M81700/3",
        "; C78.7, M81400/3",
        "; C78.7, Z85.0, M81400/3",
        "; K35.8, M81400/3",
        "; C16.9, M96800/3",
        "; D06.9, M80700/3",
    ],
    sound: &[
        "; C16.9, M81400/3",
        "; D25.9, M88900/0",
        "; C78.7, C18.7, M81400/6",
        "; Z51.1, Z85.3, M85000/3",
        "; C83.3, M96800/3",
        "; Z51.1, C78.7, Z85.0, M81400/3",
        "; D46.9, M99890/3",
        "; C22.0, M81700/3",
    ],
    run,
};

/// Each digit after the slash, the codes that it goes with, and what it means.
static BEHAVIOURS: LazyLock<[(char, Codes, Bilingual); 6]> = LazyLock::new(|| {
    [
        ('0', "D10-D36 D44.3 D35 O01 Q85", words("良性", "benign")),
        ('1', "D37-D48 O01 Q85 C88 C90 C96", words("动态未定", "of uncertain behaviour")),
        ('2', "D00-D09 N87 N89 N90", words("原位", "in situ")),
        ('3', "C00-C76 C80-C97 D45-D47 B21", words("原发恶性", "malignant and primary")),
        ('6', "C77-C80", words("继发恶性", "malignant and secondary")),
        ('9', "C00-C97", words("恶性", "malignant")),
    ]
    .map(|(digit, codes, words)| (digit, Codes::of(codes), words))
});

static SITES: LazyLock<Vec<(&str, Codes, Bilingual)>> = LazyLock::new(|| {
    let row = |[histology, sites, chinese, english]: [&'static str; 4]| {
        (histology, Codes::of(sites), words(chinese, english))
    };
    table!("morphologies.tsv").map(row).collect()
});

pub(super) fn morphologies<'a>(case: &Case<'a>) -> impl Iterator<Item = (At, &'a Line)> {
    case.all(List::Diagnoses).filter(|(_, line)| diagnosis::is_morphology(&line.code))
}

fn run(case: &Case, found: &mut Vec<Finding>) {
    static KINDS: LazyLock<[Codes; 4]> = LazyLock::new(|| {
        ["C00-D48", "Z85 Z86.0 Z08", "C76-C80 C97 D09.7 D09.9 D36.7 D36.9 D48.7 D48.9", "C77-C79"]
            .map(Codes::of)
    });
    let [tumours, histories, siteless, secondary] = &*KINDS;
    for (at, line) in
        morphologies(case).filter(|_| case.stay.parts.contains(&List::Diagnoses.main_part()))
    {
        let digit = line.code.split_once('/').and_then(|parts| parts.1.chars().next());
        let Some((digit, codes, behaviour)) = BEHAVIOURS.iter().find(|row| Some(row.0) == digit)
        else {
            continue;
        };
        let (label, fitting) = (line.label(), Vec::from_iter(case.with(codes)));
        let has_history = case.has(histories);
        let Some((site_at, site)) = fitting.first().copied().or_else(|| case.with(tumours).next())
        else {
            let finding = Finding::new(
                [Field::Code(at)],
                format!("{label} 是肿瘤的形态学，而诊断中没有肿瘤"),
                format!("{label} is the morphology of a neoplasm, and no diagnosis is one"),
            );
            // A polyp is often coded as one, and found to be an adenoma.
            let is_hint = *digit == '0' || !case.is_known(List::Diagnoses);
            found.extend((!has_history).then(|| finding.hint_if(is_hint)));
            continue;
        };
        let histology = line.code.get(1..5).unwrap_or_default();
        let is_within = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            (first..=last).contains(&histology)
        };
        let misplaced = SITES.iter().find(|row| row.0.split(' ').any(is_within)).filter(|row| {
            *digit != '6'
                && !fitting
                    .iter()
                    .any(|(_, site)| row.1.hold(&site.code) || siteless.hold(&site.code))
        });
        // The morphology is that of the principal diagnosis, whatever tumour there once was.
        let is_for_secondary = *digit == '3'
            && fitting.is_empty()
            && site_at.index == 0
            && secondary.hold(&site.code)
            && !morphologies(case).any(|other| other.1.code.ends_with("/6"));
        let (chinese, english) = match misplaced {
            _ if is_for_secondary => (
                "继发性肿瘤的形态学以 /6 结尾，/3 是原发".to_owned(),
                "a secondary tumour's morphology ends in /6, and /3 is primary".to_owned(),
            ),
            _ if fitting.is_empty() => (
                format!("形态学为{}", behaviour.chinese),
                format!("the morphology is {}", behaviour.english),
            ),
            Some((_, _, words)) => (words.chinese.to_owned(), words.english.to_owned()),
            None => continue,
        };
        let finding = Finding::new(
            [Field::Code(at), Field::Code(site_at)],
            format!("{label} 与 {} 不符：{chinese}", site.label()),
            format!("{label} does not fit {}: {english}", site.label()),
        );
        found.push(
            finding.hint_if(has_history && !is_for_secondary || !case.is_known(List::Diagnoses)),
        );
    }
}
