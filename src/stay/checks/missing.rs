//! Codes that a front page must have, and lacks.

use super::{Check, FRONT_PAGE, morphology, words};
use crate::stay::{
    Field, Finding, Fix, Line, List, Origin, Part,
    case::Case,
    knowledge::{Class, Codes, Saying, table},
};
use std::sync::LazyLock;

pub(super) const MISSING_CODE: Check = Check {
    id: "missing_code",
    title: words("缺少必填的编码", "A required code is missing"),
    question: Some(words("请补充。", "Please add it.")),
    source: FRONT_PAGE,
    faulty: &[
        "; O80.0",
        "; O34.2; 74.1",
        "; S72.0",
        "; T42.4",
        "; C16.9",
        "; D25.9; 68.29",
        "; Z51.1",
        "; ; 47.01",
    ],
    sound: &[
        "; O80.0, Z37.0",
        "; S72.0, W19",
        "; C16.9, M81400/3",
        "; Z51.1, C50.9",
        "; D18.0",
        "; O04.9; 73.59",
        "; Z47.0, S82.2",
    ],
    run: missing_code,
};

pub(super) const UNCODED: Check = Check {
    id: "uncoded",
    title: words("名称尚无可靠的编码", "A text has no sure code yet"),
    question: None,
    source: FRONT_PAGE,
    faulty: &["; 某种写法"],
    sound: &["; K35.8; 47.01"],
    run: uncoded,
};

struct Row {
    is_principal: bool,
    codes: Codes,
    unless: Codes,
    needs: Codes,
    /// The cell of `needs`, by which rows go together.
    group: &'static str,
    add: &'static str,
    saying: Saying,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |[when, codes, unless, needs, add, level, chinese, english]: [&'static str; 8]| Row {
        is_principal: when == "principal",
        codes: Codes::of(codes),
        unless: Codes::of(unless),
        needs: Codes::of(needs),
        group: needs,
        add,
        saying: Saying::new(level, chinese, english),
    };
    table!("required.tsv").map(row).collect()
});

fn missing_code(case: &Case, found: &mut Vec<Finding>) {
    principals(case, found);
    required(case, false, found);
    morphology_of_tumour(case, found);
}

/// What some codes need beside them. A procedure that another needs is its companion.
pub(super) fn required(case: &Case, of_companions: bool, found: &mut Vec<Finding>) {
    let is_companion = |row: &Row| [row.codes.list, row.needs.list] == [List::Procedures; 2];
    let mut decided = Vec::new();
    for row in ROWS.iter().filter(|row| is_companion(row) == of_companions) {
        let mut causes = case.with(&row.codes).filter(|(at, _)| !row.is_principal || at.index == 0);
        let Some((at, line)) = causes.next().filter(|_| !decided.contains(&row.group)) else {
            continue;
        };
        let (list, parts) = (row.needs.list, &case.stay.parts);
        if case.has(&row.needs) || case.has(&row.unless) || !parts.contains(&list.main_part()) {
            continue;
        }
        decided.push(row.group);
        let is_told = |earlier: &Finding| earlier.fields[0] == Field::Code(at);
        if of_companions && row.saying.is_hint && found.iter().any(is_told) {
            continue;
        }
        let part = Part::of(list, row.group);
        let finding = Finding::new(
            [Field::Vacant(part), Field::Code(at)],
            format!("{}：{}", line.label(), row.saying.words.chinese),
            format!("{}: {}", line.label(), row.saying.words.english),
        );
        let choices = row
            .add
            .split_whitespace()
            .filter_map(|code| case.entries_under(list, code, "").first().copied());
        let is_hint = row.saying.is_hint || !may_fault(case, part);
        found.push(finding.hint_if(is_hint).fixed_by(choices.map(|entry| Fix::add(list, entry))));
    }
}

/// Whether the source has a place for a part, and all that stands there is coded.
fn may_fault(case: &Case, part: Part) -> bool {
    let is_written = case
        .stay
        .list(part.list())
        .iter()
        .any(|line| line.part == part && line.origin == Origin::Review);
    case.stay.parts.contains(&part) && case.is_known(part.list()) && !is_written
}

fn principals(case: &Case, found: &mut Vec<Finding>) {
    for list in List::BOTH {
        let (part, noun) = (list.main_part(), list.system().noun);
        let first = case.all(list).find(|(_, line)| line.part == part);
        let is_owed = list == List::Diagnoses && case.stay.parts.contains(&part);
        if case.stay.headless.contains(&list) && first.is_some() || is_owed && first.is_none() {
            let finding = Finding::new(
                [Field::Vacant(part)],
                format!("没有填写主要{}", noun.chinese),
                format!("There is no principal {}", noun.english),
            );
            // Many hospitals leave the principal place to operations.
            let is_minor = list == List::Procedures
                && case.lines(list).all(|(_, line)| Class::of(&line.code) < Class::Accessory);
            let fix = first.map(|(at, line)| Fix::lead(list, vec![at.index], &line.label()));
            found.push(finding.hint_if(is_minor).fixed_by(fix));
        }
    }
}

fn morphology_of_tumour(case: &Case, found: &mut Vec<Finding>) {
    static TUMOURS: LazyLock<[Codes; 2]> = LazyLock::new(|| ["C00-D09", "C00-D48"].map(Codes::of));
    let [malignant, any] = &*TUMOURS;
    let has_place = case.stay.parts.contains(&Part::Morphology);
    let Some((at, line)) = case.with(any).next() else { return };
    if !has_place || morphology::morphologies(case).next().is_some() || line.code.contains('/') {
        return;
    }
    let is_operated =
        case.lines(List::Procedures).any(|(_, line)| Class::of(&line.code) == Class::Operation);
    let is_owed = at.index == 0 && (malignant.hold(&line.code) || is_operated);
    // A stay for a course of treatment, or for a follow-up, takes no specimen.
    let is_aftercare = case.stay.diagnoses[0].code.starts_with('Z');
    if at.index == 0 || malignant.hold(&line.code) && !is_aftercare {
        let finding = Finding::new(
            [Field::Vacant(Part::Morphology), Field::Code(at)],
            format!("{}：肿瘤须填病理诊断的形态学编码", line.label()),
            format!("{}: a neoplasm needs its morphology", line.label()),
        );
        found.push(finding.hint_if(!is_owed || !may_fault(case, Part::Morphology)));
    }
}

fn uncoded(case: &Case, found: &mut Vec<Finding>) {
    let mut seen = Vec::new();
    for (at, line) in List::BOTH.into_iter().flat_map(|list| case.all(list)) {
        let is_left_out = line.recorded.is_empty()
            && line.part == at.list.main_part()
            && case.stay.coded.contains(&line.part);
        let is_open =
            line.origin == Origin::Review || line.origin == Origin::Confident && is_left_out;
        if !is_open || line.slot.is_some() && seen.contains(&line.slot) {
            continue;
        }
        seen.push(line.slot);
        let (text, label) = (line.text.chars().take(60).collect::<String>(), line.label());
        let is_ours = |other: &Line| line.slot.is_some() && other.slot == line.slot;
        let lines = Vec::from_iter(case.all(at.list).filter(|one| one.0 == at || is_ours(one.1)));
        let (chinese, english) = match (line.code.is_empty(), is_left_out) {
            (true, _) => (format!("“{text}”没有编码"), format!("“{text}” has no code")),
            (_, true) => (
                format!("“{text}”的编码未填，建议编为 {label}"),
                format!("The code of “{text}” is blank, and {label} is suggested"),
            ),
            _ => (
                format!("“{text}”暂编为 {label}，请复核"),
                format!("“{text}” was coded as {label}, which needs a look"),
            ),
        };
        // Taking our answer takes all of its codes.
        let catalog = case.catalog(at.list);
        let fixes = lines.into_iter().filter_map(|(at, _)| {
            let id = case.found(at).entry.filter(|id| catalog.is_answer(*id))?;
            Some(Fix::replace(at, catalog.entry(id)))
        });
        let fix = fixes.reduce(|mut all, next| {
            all.changes.extend(next.changes);
            all
        });
        // A finding's fix is taken with one key, so an unsure answer is none.
        let fix = fix.filter(|_| !is_left_out || line.origin == Origin::Confident);
        let finding = Finding::new([Field::Text(at)], chinese, english);
        found.push(finding.hint_if(!is_left_out).fixed_by(fix));
    }
}
