//! The coding rules, applied to a whole stay: what they would add, omit and combine.

use super::{BOTH_CLASSIFICATIONS, Check, missing, words};
use crate::{
    catalog::{EntryId, distinct},
    rules::{RuleTitle, Rules},
    stay::{
        At, Change, Field, Finding, Fix, Line, List, Part,
        case::Case,
        knowledge::{Codes, table},
    },
    text::clean_name,
};
use std::sync::{Arc, LazyLock};

pub(super) const MISSING_COMPANION: Check = Check {
    id: "missing_companion",
    title: words("缺少另编码", "A companion code is missing"),
    question: Some(words("请按手术记录补充。", "Please add this from the operation record.")),
    source: words("ICD-9-CM-3 的“另编码”注释", "The “code also” notes of ICD-9-CM-3"),
    faulty: &[
        "; ; 36.07, 00.40, 00.45",
        "; ; 36.07, 00.66, 00.40",
        "; ; 37.83",
        "; ; 81.08",
        "; K35.8; 00.45",
        "; H25.9; 13.71",
        "; ; 35.22 体外循环下主动脉瓣置换",
    ],
    sound: &[
        "; ; 36.07, 00.66, 00.41, 00.47",
        "; ; 37.83, 37.72",
        "; ; 81.08, 81.62",
        "; ; 96.71",
        "; ; 36.15",
    ],
    run: |case, found| {
        report(case, Kind::Companion, found);
        missing::required(case, true, found);
    },
};

pub(super) const OMIT: Check = Check {
    id: "omit",
    title: words("入路或步骤不应另编", "An approach is coded apart"),
    question: None,
    source: words("ICD-9-CM-3 的“省略编码”注释", "The “omit code” notes of ICD-9-CM-3"),
    faulty: &[
        "; ; 41.5, 54.11",
        "; ; 51.23, 54.21",
        "; ; 45.42, 45.23",
        "; ; 81.45, 80.26",
        "; ; 01.24 硬膜外血肿清除术, 01.24 开颅探查术",
        "; ; 06.4, 06.09 颈部探查",
    ],
    sound: &[
        "; ; 54.11",
        "; ; 45.42@2025-03-05, 45.23@2025-03-02",
        "; ; 45.42, 44.13",
        "; ; 01.24 开颅探查+血肿清除术, 02.12",
        "; ; 01.39@2025-03-02, 01.24@2025-03-04 开颅探查",
    ],
    run: |case, found| {
        report(case, Kind::Omission, found);
        explorations(case, found);
    },
};

pub(super) const COMBINATION: Check = Check {
    id: "combination",
    title: words("应使用合并编码", "Codes must be combined"),
    question: None,
    source: BOTH_CLASSIFICATIONS,
    faulty: &[
        "; ; 28.2, 28.6",
        "; K80.2, K81.1",
        "; N20.1, N13.3",
        "; J35.1, J35.2",
        "; J44.9, J18.9",
        "; K26.9 十二指肠溃疡, K92.2 上消化道出血",
    ],
    sound: &["; ; 28.3", "; K80.1", "; I10, N18.5", "; J44.0, J18.9"],
    run: |case, found| report(case, Kind::Combination, found),
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Companion,
    Omission,
    Combination,
    /// A diagnosis that another includes.
    Conflict,
}

/// What one rule would change.
pub(in crate::stay) struct Ruling {
    kind: Kind,
    finding: Finding,
}

impl Ruling {
    /// Whether it takes out the line that another finding is about, and is at least as grave.
    pub fn settles(&self, other: &Finding) -> bool {
        let is_about =
            other.fields.first().is_some_and(|field| self.finding.fields.contains(field));
        self.kind != Kind::Companion && is_about && (other.is_hint || !self.finding.is_hint)
    }
}

/// The rules that hold between the lines of a stay, and not within one text.
pub(super) fn across_stay(list: List) -> Arc<Rules> {
    static RULES: LazyLock<[Arc<Rules>; 2]> = LazyLock::new(|| {
        let diagnoses = include_str!("../../../kb/stay/diagnosis-rules.tsv");
        let procedures = include_str!("../../../kb/stay/procedure-rules.tsv");
        [(List::Diagnoses, diagnoses), (List::Procedures, procedures)]
            .map(|(list, table)| Rules::of_table(list.system(), table).into())
    });
    RULES[list as usize].clone()
}

pub(super) fn report(case: &Case, kind: Kind, found: &mut Vec<Finding>) {
    let rulings = case.rulings().iter().filter(|ruling| ruling.kind == kind);
    found.extend(rulings.map(|ruling| ruling.finding.clone()));
}

/// The explorations that only their words tell from operations with the same first digits.
fn explorations(case: &Case, found: &mut Vec<Finding>) {
    const DEEDS: &str = "清除 切除 引流 减压 取 修补 吻合 缝合 松解 止血 成形 活检 再";
    static ROWS: LazyLock<Vec<(Codes, Codes, bool)>> = LazyLock::new(|| {
        let row =
            |[own, others, level]: [&str; 3]| (Codes::of(own), Codes::of(others), level == "hint");
        table!("explorations.tsv").map(row).collect()
    });
    let is_look = |at: At, line: &Line| {
        let is_vague = case.found(at).is_finer || !case.reference(at.list).is_full;
        let words = if is_vague || line.name.contains("其他") { &line.text } else { &line.name };
        words.contains("探查")
            && !DEEDS.split(' ').any(|deed| words.contains(deed) || line.text.contains(deed))
    };
    for (own, operations, is_hint) in ROWS.iter() {
        for (at, line) in case.with(own).filter(|(at, line)| is_look(*at, line)) {
            let operation = case.with(operations).find(|(other_at, other)| {
                !is_look(*other_at, other) && case.may_coincide(line, other) && !line.faces(other)
            });
            let is_told = found.iter().any(|earlier| earlier.fields.contains(&Field::Code(at)));
            let Some((_, operation)) = operation.filter(|_| !is_told) else { continue };
            let (label, operation) = (line.label(), operation.label());
            let finding = Finding::new(
                [Field::Code(at)],
                format!("{label}：探查是 {operation} 的入路，省略"),
                format!("{label}: an exploration is only the way in to {operation}"),
            );
            found.push(finding.hint_if(*is_hint).fixed_by([Fix::remove(at, &label)]));
        }
    }
}

pub(in crate::stay) fn rulings(case: &Case) -> Vec<Ruling> {
    let mut rulings = Vec::<Ruling>::new();
    for list in List::BOTH {
        let lines =
            case.lines(list).filter_map(|(at, line)| Some((at, line, case.nearest_entry(at)?)));
        let whole = Group { case, list, lines: lines.collect() };
        let days = distinct(whole.lines.iter().filter_map(|one| case.day_of(one.1)).collect());
        // A look on one day is no approach to an operation on another. What has no date is taken to
        // be of the first day that the front page gives, which is the principal procedure's.
        let occasions = (0..days.len().max(1)).map(|nth| {
            let is_then = |line: &Line| case.day_of(line).map_or(nth == 0, |day| day == days[nth]);
            Group {
                case,
                list,
                lines: whole.lines.iter().copied().filter(|one| is_then(one.1)).collect(),
            }
        });
        let occasions: Vec<_> = occasions.filter(|group| group.lines.len() > 1).collect();
        let [own, across] = &case.reference(list).rules;
        let mut surplus = Vec::new();
        match list {
            // These rules go by the words of one text, which those of another disease would upset.
            List::Diagnoses => {
                whole.by_letter().for_each(|group| surplus.extend(group.surplus(own)))
            }
            List::Procedures => {
                occasions.iter().for_each(|group| surplus.extend(group.surplus(own)))
            }
        }
        occasions.iter().for_each(|group| surplus.extend(group.surplus(across)));
        for ruling in surplus {
            if !rulings.iter().any(|earlier| earlier.settles(&ruling.finding)) {
                rulings.push(ruling);
            }
        }
        if list == List::Procedures && !whole.lines.is_empty() {
            rulings.extend(whole.lacking(own));
        }
    }
    rulings
}

/// Some lines that the rules see together.
struct Group<'a> {
    case: &'a Case<'a>,
    list: List,
    lines: Vec<(At, &'a Line, EntryId)>,
}

impl Group<'_> {
    /// The lines of each letter of ICD-10 that has several.
    fn by_letter(&self) -> impl Iterator<Item = Self> {
        let letter = |one: &(At, &Line, EntryId)| {
            one.1.code.bytes().next().map(|byte| byte.to_ascii_uppercase())
        };
        let groups =
            distinct(self.lines.iter().map(letter).collect()).into_iter().map(move |own| Self {
                lines: self.lines.iter().copied().filter(|one| letter(one) == own).collect(),
                ..*self
            });
        groups.filter(|group| group.lines.len() > 1)
    }

    fn apply<'r>(&self, rules: &'r Rules, is_settled: bool) -> crate::rules::Outcome<'r> {
        let ids: Vec<_> = self.lines.iter().map(|one| one.2).collect();
        // An entry's name may list what the operation was not, so it stands in only for no text.
        let texts = self
            .lines
            .iter()
            .map(|(_, line, _)| if line.text.is_empty() { &line.name } else { &line.text });
        let text: String =
            texts.flat_map(|text| clean_name(text).into_iter().take(200).chain(['+'])).collect();
        rules.apply(self.case.catalog(self.list), [&text, &text], &ids, is_settled)
    }

    /// What the rules would take out, or put another entry in the place of.
    fn surplus(&self, rules: &Rules) -> Vec<Ruling> {
        let (outcome, catalog) = (self.apply(rules, false), self.case.catalog(self.list));
        let titles = distinct(outcome.omitted.iter().map(|omitted| omitted.1).collect());
        // A count that the coder chose is not ours to replace from a phrase.
        let titles = titles.into_iter().filter(|title| !rules.is_choice(&title.id));
        let ruling = |title: &RuleTitle| {
            let is_omitted = |id: EntryId| outcome.omitted.contains(&(id, title));
            let omitted: Vec<_> = self.lines.iter().filter(|one| is_omitted(one.2)).collect();
            let added = outcome.entries.iter().find(|entry| entry.1 == Some(title));
            let (first, labels) =
                (omitted.first()?, Vec::from_iter(omitted.iter().map(|one| one.1.label())));
            let mut fix = match added {
                Some((id, _)) => Fix::replace(first.0, catalog.entry(*id)),
                None => Fix::remove(first.0, &labels.join("、")),
            };
            fix.changes.extend(omitted[1..].iter().map(|one| Change::Remove { at: one.0 }));
            let finding = Finding::new(
                Vec::from_iter(omitted.iter().map(|one| Field::Code(one.0))),
                format!("{}：{}", labels.join("、"), title.chinese),
                format!("{}: {}", labels.join(", "), title.english),
            );
            let kind = match self.list {
                List::Diagnoses if added.is_none() => Kind::Conflict,
                _ if rules.adds(&title.id) => Kind::Combination,
                _ => Kind::Omission,
            };
            let is_presumed = |[ids]: [&str; 1]| ids.split(' ').any(|id| id == title.id);
            let is_hint = title.id.ends_with('?') || table!("presumed.tsv").any(is_presumed);
            Some(Ruling { kind, finding: finding.hint_if(is_hint).fixed_by([fix]) })
        };
        titles.filter_map(ruling).collect()
    }

    /// What the rules would add, or ask for.
    fn lacking(&self, rules: &Rules) -> Vec<Ruling> {
        let (outcome, catalog) = (self.apply(rules, true), self.case.catalog(self.list));
        let is_asked =
            |title: &RuleTitle| outcome.questions.iter().any(|asked| asked.rule == title);
        let added = outcome.entries.iter().filter_map(|(id, title)| Some(((*title)?, vec![*id])));
        let asked = outcome.questions.iter().map(|asked| (asked.rule, asked.choices.clone()));
        let ruling = |(title, choices): (&RuleTitle, Vec<EntryId>)| {
            let (at, line, _) = self
                .lines
                .iter()
                .find(|one| rules.is_set_off_by(&title.id, &catalog.entry(one.2).code))?;
            let finding = Finding::new(
                [Field::Code(*at), Field::Vacant(Part::Procedure)],
                format!("{}：{}", line.label(), title.chinese),
                format!("{}: {}", line.label(), title.english),
            );
            // A count that we could not read from a text is the doctor's to give, and nobody's fault.
            let is_hint =
                !self.case.is_known(self.list) || line.recorded.is_empty() && line.slot.is_some();
            let fixes = choices.iter().map(|id| Fix::add(self.list, catalog.entry(*id)));
            Some(Ruling {
                kind: Kind::Companion,
                finding: finding.hint_if(is_hint).fixed_by(fixes),
            })
        };
        added.filter(|(title, _)| !is_asked(title)).chain(asked).filter_map(ruling).collect()
    }
}
