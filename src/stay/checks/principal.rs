//! The choice of the principal diagnosis and the principal procedure.

use super::{Check, FRONT_PAGE, SETTLEMENT, words};
use crate::stay::{
    Field, Finding, Fix, Line, List, Part,
    case::Case,
    knowledge::{Class, Codes, Saying, table},
    order::{Standing, suggest},
};
use std::sync::LazyLock;

pub(super) const NOT_PRINCIPAL: Check = Check {
    id: "not_principal",
    title: words("不能作主要编码", "A code may not be principal"),
    question: Some(words("本次住院主要因何诊治？", "What was this stay mainly for?")),
    source: SETTLEMENT,
    faulty: &[
        "; Z37.0, O80.0",
        "; B96.2, N39.0",
        "; W19, S72.0",
        "; M81400/3, C16.9",
        "; Z95.5",
        "; I20.0; 00.40, 00.66",
        "; R10.4, K35.8",
        "; O82.0, O34.2, Z37.0",
        "; G63.2, E11.4",
    ],
    sound: &["; O80.0, Z37.0", "; R50.9", "; Z51.1, C50.9", "; E11.4+G63.2*", "; Z47.0", "; T31.1"],
    run: not_principal,
};

pub(super) const PRINCIPAL_ORDER: Check = Check {
    id: "principal_order",
    title: words("主要手术选择不当", "A minor procedure is the principal one"),
    question: Some(words("哪一项是主要手术操作？", "Which was the principal procedure?")),
    source: FRONT_PAGE,
    faulty: &[
        "; I21.0; 88.56, 36.07",
        "; K80.1; 54.51, 51.23",
        "; C16.9; 44.14, 43.7",
        "; O34.2; 66.32, 74.1",
        "; Z51.1, C50.9; 38.93, 99.25",
    ],
    sound: &[
        "; I21.0; 36.07, 88.56",
        "; I25.1; 88.56",
        "; K56.5; 54.59, 47.19",
        "; J18.9, D23.9; 96.71, 86.3",
        "; I20.0; 00.66, 36.07",
    ],
    run: principal_order,
};

struct Row {
    codes: Codes,
    instead: Option<Codes>,
    saying: Saying,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |[codes, instead, level, chinese, english]: [&'static str; 5]| Row {
        codes: Codes::of(codes),
        instead: (!instead.is_empty()).then(|| Codes::of(instead)),
        saying: Saying::new(level, chinese, english),
    };
    table!("not-principal.tsv").map(row).collect()
});

/// Why a line may not be principal, with the diagnoses that should be, where a row names them.
fn objection(case: &Case, line: &Line) -> Option<(Saying, Option<&'static Codes>)> {
    if Part::of(List::Diagnoses, &line.code) == Part::Morphology {
        return Some((
            Saying::new("", "形态学编码只能作附加编码", "a morphology is only an additional code"),
            None,
        ));
    }
    // A pair goes by its dagger code.
    let code = line.code.split('+').next().unwrap_or_default();
    let fits = |row: &&Row| {
        row.codes.hold(code) && row.instead.as_ref().is_none_or(|codes| case.has(codes))
    };
    ROWS.iter().find(fits).map(|row| (row.saying, row.instead.as_ref()))
}

fn not_principal(case: &Case, found: &mut Vec<Finding>) {
    let adjunct =
        case.principal(List::Procedures).filter(|one| Class::of(&one.1.code) == Class::Adjunct);
    if let Some((at, line)) = adjunct {
        let finding = Finding::new(
            [Field::Code(at)],
            format!("{} 只能作附加编码，不能作主要手术操作", line.label()),
            format!(
                "{} only says more of another procedure, and may not be principal",
                line.label()
            ),
        );
        let order = suggest(case).filter(|order| order.procedures[0] != at.index);
        found.push(finding.fixed_by(order.and_then(|order| order.fix)));
    }
    let Some((at, line)) = case.principal(List::Diagnoses) else { return };
    let Some((Saying { is_hint, words }, instead)) = objection(case, line) else { return };
    let rivals = case.lines(List::Diagnoses).skip(1).filter(|(_, other)| {
        other.part == Part::Diagnosis
            && instead.is_none_or(|codes| codes.hold(&other.code))
            && objection(case, other).is_none_or(|(saying, _)| saying.is_hint && !is_hint)
    });
    let fixes =
        rivals.take(3).map(|(at, other)| Fix::lead(at.list, vec![at.index], &other.label()));
    let finding = Finding::new(
        [Field::Code(at)],
        format!("{} 不宜作主要诊断：{}", line.label(), words.chinese),
        format!("{} should not be the principal diagnosis: {}", line.label(), words.english),
    );
    found.push(finding.hint_if(is_hint).fixed_by(fixes));
}

fn principal_order(case: &Case, found: &mut Vec<Finding>) {
    let Some(((at, line), order)) = case.principal(List::Procedures).zip(suggest(case)) else {
        return;
    };
    let Some((best_at, best)) =
        case.all(List::Procedures).nth(order.procedures[0]).filter(|best| best.0 != at)
    else {
        return;
    };
    let (own, rival) = (Standing::of(case, line), Standing::of(case, best));
    let is_for_principal =
        rival.treats_principal == Some(true) && own.treats_principal != Some(true);
    let is_wrong = match (own.class, rival.class) {
        // That is for the check of codes that may not be principal.
        (Class::Adjunct, _) => return,
        (Class::Operation, _) if own.treats_principal != Some(false) => return,
        (Class::Routine, Class::Treatment | Class::Accessory | Class::Operation) => true,
        (Class::Diagnostic, Class::Operation) => rival.treats_principal != Some(false),
        (Class::Treatment, Class::Operation) => rival.treats_principal == Some(true),
        (Class::Accessory, Class::Operation) => {
            rival.treats_principal != Some(false) && !is_done_for_itself(case, line)
        }
        (Class::Operation, Class::Operation) => is_for_principal,
        // A biopsy may come first in the stay that finds a disease, and not in one for its treatment.
        (Class::Diagnostic, Class::Treatment) => {
            is_for_principal && case.stay.diagnoses[0].code.starts_with('Z')
        }
        _ => false,
    };
    let finding = Finding::new(
        [Field::Code(at), Field::Code(best_at)],
        format!("{} 不宜作主要手术操作，应选 {}", line.label(), order.chinese),
        format!(
            "{} should not be the principal procedure. It should be {}",
            line.label(),
            order.english
        ),
    );
    found.push(finding.hint_if(!is_wrong).fixed_by(order.fix));
}

/// Whether an operation that as a rule serves another is what the principal diagnosis calls for.
fn is_done_for_itself(case: &Case, line: &Line) -> bool {
    static ROWS: LazyLock<Vec<[Codes; 2]>> =
        LazyLock::new(|| table!("accessories.tsv").map(|row: [_; 2]| row.map(Codes::of)).collect());
    case.principal(List::Diagnoses).is_some_and(|(_, principal)| {
        ROWS.iter().any(|[procedures, diagnoses]| {
            procedures.hold(&line.code) && diagnoses.hold(&principal.code)
        })
    })
}
