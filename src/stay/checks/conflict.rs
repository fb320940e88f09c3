//! Two codes that cannot both be true.

use super::{BOTH_CLASSIFICATIONS, Check, conventions, words};
use crate::stay::{
    Field, Finding, Fix,
    case::Case,
    contrast::CONTRASTS,
    knowledge::{Codes, Saying, table},
};
use std::sync::LazyLock;

pub(super) const CONFLICT: Check = Check {
    id: "conflict",
    title: words("编码互相排斥", "Codes exclude each other"),
    question: Some(words("请确认哪一项属实。", "Please confirm which is true.")),
    source: BOTH_CLASSIFICATIONS,
    faulty: &[
        "; E10.9, E11.9",
        "; E11.2+N08.3*, E11.9",
        "; O80.0, Z37.0; 74.1",
        "; ; 51.22, 51.23",
        "; ; 00.45, 00.46",
        "; K80.1, K80.2",
        "; I10 高血压1级, I10 高血压3级",
        "; I10.x05 高血压3级, I10.x04 高血压2级",
        "; D64.901 轻度贫血, D64.903 重度贫血",
        "; I50.9 心功能Ⅱ级, I50.9 心功能IV级",
    ],
    sound: &[
        "; E11.2, E11.3",
        "; I50.9 心功能III级, I50.9 Killip II级",
        "; O82.0, Z37.0; 74.1",
        "; ; 00.45@2025-03-02, 00.46@2025-03-07",
        "; ; 81.51 左全髋置换, 81.52 右半髋置换",
    ],
    run,
};

struct Row {
    sides: [Codes; 2],
    drops_other: bool,
    saying: Saying,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |[one, other, level, drop, chinese, english]: [&'static str; 6]| Row {
        sides: [one, other].map(Codes::of),
        drops_other: !drop.is_empty(),
        saying: Saying::new(level, chinese, english),
    };
    table!("conflicts.tsv").map(row).collect()
});

fn run(case: &Case, found: &mut Vec<Finding>) {
    conventions::report(case, conventions::Kind::Conflict, found);
    grades(case, found);
    for Row { sides: [ones, others], drops_other, saying } in ROWS.iter() {
        let mut pairs =
            case.with(ones).flat_map(|one| case.with(others).map(move |other| (one, other)));
        let pair = pairs.find(|(one, other)| {
            one.0 != other.0 && case.may_coincide(one.1, other.1) && !one.1.faces(other.1)
        });
        let Some(((one_at, one), (other_at, other))) = pair else { continue };
        let fields = [Field::Code(other_at), Field::Code(one_at)];
        if found
            .iter()
            .any(|earlier| earlier.fields[0] == fields[0] && (saying.is_hint || !earlier.is_hint))
        {
            continue;
        }
        let (one, other) = (one.label(), other.label());
        let finding = Finding::new(
            fields,
            format!("{one} 与 {other}：{}", saying.words.chinese),
            format!("{one} and {other}: {}", saying.words.english),
        );
        let finding = finding.hint_if(saying.is_hint);
        if case.rulings().iter().any(|ruling| ruling.settles(&finding)) {
            continue;
        }
        let mut fixes = vec![Fix::remove(other_at, &other)];
        fixes.extend((!drops_other).then(|| Fix::remove(one_at, &one)));
        // Between a diagnosis and a procedure, one is to be recoded and neither dropped.
        found.push(finding.fixed_by(fixes.into_iter().filter(|_| one_at.list == other_at.list)));
    }
}

/// Catalogs number the grades of a condition each in its own way, so these go by their words.
fn grades(case: &Case, found: &mut Vec<Finding>) {
    for (row, about) in CONTRASTS.iter().filter_map(|row| Some((row, row.only?))) {
        let graded = case.with(&row.codes).filter_map(|(at, line)| {
            let own = [&line.name, &line.text].into_iter();
            let own = own.filter(|words| words.to_lowercase().contains(about));
            let grade = own.map(|words| row.members(words)).find(|members| *members != 0)?;
            Some((grade, at, line))
        });
        let mut graded: Vec<_> = graded.collect();
        graded.sort_by_key(|one| one.0);
        let [(low, at, lower), .., (high, other, higher)] = graded[..] else { continue };
        if low & high != 0 {
            continue;
        }
        let (lower, higher) = (lower.label(), higher.label());
        let finding = Finding::new(
            [Field::Code(at), Field::Code(other)],
            format!("{higher} 与 {lower}：同一情况只编最重的分级"),
            format!("{higher} and {lower}: only the highest grade of one condition is coded"),
        );
        found.push(finding.fixed_by([Fix::remove(at, &lower)]));
    }
}
