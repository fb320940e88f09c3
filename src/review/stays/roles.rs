//! What each column of a front page holds, told from its title.

use crate::{
    catalog::file::is_dotted_code,
    review::{
        fields::PREFIX,
        header::{Header, share},
        titles::plain,
    },
    stay::{List, Part},
    table::Sheet,
};
use serde::{Deserialize, Serialize};

/// What a column holds. A slot is one place for a diagnosis or a procedure, and 0 is the principal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Nothing that is checked.
    #[default]
    Ignored,
    /// The record number.
    Id,
    /// The number of the admission, where several share a record number.
    Visit,
    /// The department.
    Department,
    /// The doctor who gets the queries.
    Doctor,
    /// The sex.
    Sex,
    /// The age in years, or with its unit.
    Age,
    /// An infant's age in months.
    AgeMonths,
    /// An infant's age in days.
    AgeDays,
    /// The date of birth.
    Born,
    /// The date of admission.
    Admitted,
    /// The date of discharge.
    Discharged,
    /// The length of stay.
    Days,
    /// In long form, what a row holds: 主要诊断, 病理诊断, 手术 and the like.
    Kind,
    /// In long form, a row's number in its list.
    Rank(List),
    /// In long form, whether a row is the principal one.
    Flag(List),
    /// The text of a slot.
    Text(Part, u16),
    /// Its code.
    Code(Part, u16),
    /// The date of a procedure's slot.
    Date(u16),
    /// Something else that moves with a slot, such as its surgeon. Like columns share the last number.
    Detail(Part, u16, u16),
}

impl Role {
    /// The roles that only one column of a sheet can have, by their names in options.
    pub const NAMED: [(&'static str, Self); 17] = [
        ("id", Self::Id),
        ("visit", Self::Visit),
        ("department", Self::Department),
        ("doctor", Self::Doctor),
        ("sex", Self::Sex),
        ("age", Self::Age),
        ("age_months", Self::AgeMonths),
        ("age_days", Self::AgeDays),
        ("born", Self::Born),
        ("admitted", Self::Admitted),
        ("discharged", Self::Discharged),
        ("days", Self::Days),
        ("kind", Self::Kind),
        ("diagnosis_rank", Self::Rank(List::Diagnoses)),
        ("diagnosis_flag", Self::Flag(List::Diagnoses)),
        ("procedure_rank", Self::Rank(List::Procedures)),
        ("procedure_flag", Self::Flag(List::Procedures)),
    ];

    /// Reads `sex`, `ignored`, `diagnosis_code` or `procedure_text2`. Slots count from 1 here.
    pub fn parse(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(|char: char| char.is_ascii_digit());
        let slot = if stem == name {
            0
        } else {
            name[stem.len()..].parse::<u16>().ok()?.checked_sub(1)?
        };
        if let Some((_, role)) =
            Self::NAMED.iter().chain(&[("ignored", Self::Ignored)]).find(|one| one.0 == name)
        {
            return Some(*role);
        }
        let (part, content) = stem.split_once('_')?;
        let part = Part::ALL[PARTS.iter().position(|known| *known == part)?];
        match (content, part) {
            ("text", _) => Some(Self::Text(part, slot)),
            ("code", _) => Some(Self::Code(part, slot)),
            ("date", Part::Procedure) => Some(Self::Date(slot)),
            ("detail", _) => Some(Self::Detail(part, slot, 0)),
            _ => None,
        }
    }

    /// The slot that the column belongs to.
    pub fn slot(self) -> Option<(Part, u16)> {
        match self {
            Self::Text(part, slot) | Self::Code(part, slot) | Self::Detail(part, slot, _) => {
                Some((part, slot))
            }
            Self::Date(slot) => Some((Part::Procedure, slot)),
            _ => None,
        }
    }

    /// The like column's role in another slot.
    pub fn in_slot(self, slot: u16) -> Self {
        match self {
            Self::Text(part, _) => Self::Text(part, slot),
            Self::Code(part, _) => Self::Code(part, slot),
            Self::Detail(part, _, kind) => Self::Detail(part, slot, kind),
            Self::Date(_) => Self::Date(slot),
            other => other,
        }
    }

    /// Whether it holds a text or a code.
    pub fn is_content(self) -> bool {
        matches!(self, Self::Text(..) | Self::Code(..))
    }
}

const PARTS: [&str; 4] = ["diagnosis", "cause", "morphology", "procedure"];
/// The words that name each part, in the order in which they are tried.
const SUBJECTS: [(Part, &str); 4] = [
    (Part::Morphology, "病理诊断 肿瘤形态学 形态学 病理 morphology pathology"),
    (Part::Cause, "损伤 中毒 外部原因 外部因素 外因 externalcause"),
    (Part::Procedure, "手术 操作 术式 procedures procedure operation surgery"),
    (Part::Diagnosis, "诊断 主诊 diagnoses diagnosis"),
];
/// A title with one of these is not about the discharge's own diagnoses and procedures.
const ASIDES: &str =
    "入院诊断 入院主 门诊 急诊 中医 主病 主证 术前诊断 术后诊断 初步诊断 符合 费 病理号 死亡 admi";
const PRINCIPAL: &str = "主要 主诊 主手 主操 principal primary main";
const OTHER: &str = "其他 其它 次要 次诊 other secondary";
const FILLERS: &str = "出院 西医 疾病 discharge 主 次 第 及 与 和 或 的";
const CLASSIFICATIONS: &str = "icd9cm3 icd9cm icd10 icd9 icdo3 icdo icd";
const NAMES: &str = "名称 名 描述 原文 内容 name text description";
const CODES: &str = "编码 代码 码 code";
const DATES: &str = "日期 时间 开始时间 开始日期 日期时间 date";
/// What belongs to the slot before it, though its title names no subject.
const DETAILS: [(Part, &str); 2] = [
    (Part::Diagnosis, "入院病情 出院情况 治疗结果 转归"),
    (Part::Procedure, "术者 助 麻醉 切口 愈合 主刀 surgeon"),
];
/// How some catalogs are called in a title.
const EDITIONS: &str = "医保版 医保 国家临床版 国临版 临床版 国临";

fn has(title: &str, words: &str) -> bool {
    words.split(' ').any(|word| title.contains(word))
}

fn is_one_of(title: &str, words: &str) -> bool {
    words.split(' ').any(|word| title == word)
}

fn without(title: &str, words: &str) -> String {
    words.split(' ').fold(title.to_owned(), |title, word| title.replace(word, ""))
}

/// What a title says, before its slot is known.
#[derive(Clone, Default)]
struct Reading {
    /// With slot 0.
    role: Role,
    /// What orders the slots: 0 for the principal, and a number that the title has plus 1.
    number: Option<u16>,
    /// Of two titles for one role, the lower wins.
    rank: usize,
    /// Set where only a neighbour can tell whose it is.
    is_bare: bool,
    is_aside: bool,
    /// What tells one kind of detail from another.
    detail: String,
}

/// Reads a title that `kb/stay/titles.tsv` has.
fn known(title: &str) -> Option<Reading> {
    let rows = include_str!("../../../kb/stay/titles.tsv")
        .lines()
        .skip(1)
        .filter_map(|row| row.split_once('\t'));
    rows.into_iter().find_map(|(name, titles)| {
        let (rank, number) = titles.split(' ').enumerate().find_map(|(rank, pattern)| {
            let (pattern, fixed) = pattern.split_once('=').unwrap_or((pattern, "0"));
            let Some((start, end)) = pattern.split_once(['#', '%']) else {
                return (pattern == title).then(|| (rank, fixed.parse().unwrap_or(0)));
            };
            let number: u16 = title.strip_prefix(start)?.strip_suffix(end)?.parse().ok()?;
            Some((rank, number.checked_sub(u16::from(pattern.contains('%')))?))
        })?;
        let role = Role::parse(&name.replace(' ', "_"))?;
        Some(Reading {
            role,
            number: Some(number),
            rank,
            detail: titles.into(),
            ..Reading::default()
        })
    })
}

/// Takes the number out of a title.
fn numbered(title: &str) -> (String, Option<u16>) {
    const NUMERALS: &str = "一二三四五六七八九十";
    let digits: String = title.chars().filter(char::is_ascii_digit).collect();
    if !digits.is_empty() || has(title, "一助 二助") {
        return (title.replace(|char: char| char.is_ascii_digit(), ""), digits.parse().ok());
    }
    let values =
        title.chars().filter_map(|char| NUMERALS.chars().position(|numeral| numeral == char));
    let number = values
        .take(3)
        .map(|at| at as u16 + 1)
        .reduce(|sum, next| if next == 10 { sum * 10 } else { sum + next });
    (title.replace(|char| NUMERALS.contains(char), ""), number)
}

fn read(title: &str) -> Reading {
    let title = plain(title);
    if let Some(reading) = known(&title) {
        return reading;
    } else if title.is_empty()
        || PREFIX.iter().any(|prefix| title.starts_with(prefix.trim_end_matches('_')))
    {
        return Reading::default();
    } else if has(&title, ASIDES) {
        return Reading { is_aside: true, ..Reading::default() };
    }
    let (stem, number) = numbered(&without(&title, CLASSIFICATIONS));
    let subject = SUBJECTS.iter().find(|subject| has(&stem, subject.1)).map(|subject| subject.0);
    let rest = SUBJECTS.iter().fold(stem.clone(), |stem, subject| without(&stem, subject.1));
    let rest = [PRINCIPAL, OTHER, FILLERS].iter().fold(rest, |rest, words| without(&rest, words));
    let number = match number {
        _ if has(&stem, PRINCIPAL) => Some(0),
        None if has(&stem, OTHER) => Some(1),
        number => number.map(|number| number.saturating_add(1)),
    };
    let is_code = is_one_of(&rest, CODES) || rest.is_empty() && title.contains("icd");
    let is_name = is_one_of(&rest, NAMES) || rest.is_empty() && subject.is_some();
    let owner = DETAILS.iter().find(|detail| has(&stem, detail.1)).map(|detail| detail.0);
    let part = subject.or(owner).unwrap_or(if title.contains("icd9") {
        Part::Procedure
    } else {
        Part::Diagnosis
    });
    let role = match part {
        _ if is_code => Role::Code(part, 0),
        _ if is_name => Role::Text(part, 0),
        Part::Procedure if is_one_of(&rest, DATES) => Role::Date(0),
        _ if subject.or(owner).is_some() => Role::Detail(part, 0, 0),
        _ => Role::Ignored,
    };
    let is_bare = subject.is_none() && !(is_name && stem.contains("疾病"));
    Reading { role, number, is_bare, detail: rest, ..Reading::default() }
}

/// The role of each of a sheet's columns under a header.
pub(super) fn find(sheet: &Sheet, header: &Header) -> Vec<Role> {
    let mut readings: Vec<_> = header.titles.iter().map(|title| read(title)).collect();
    let mostly = |column: usize, fits: &dyn Fn(&str) -> bool| {
        let (fitting, all) = share(sheet, header.rows.end, column, fits);
        fitting * 2 > all
    };
    let has_codes =
        |column: usize, list: List| mostly(column, &|cell| is_dotted_code(list.system(), cell));
    let is_typed = readings.iter().any(|reading| reading.role == Role::Kind)
        && readings.iter().all(|reading| reading.is_bare || !reading.role.is_content());
    for (column, reading) in readings.iter_mut().enumerate() {
        match reading.role {
            Role::Text(..) if reading.is_bare && !is_typed => reading.role = Role::Ignored,
            Role::Text(part, _) if has_codes(column, part.list()) => {
                reading.role = Role::Code(part, 0)
            }
            // 手术 may head a column of yes and no.
            Role::Text(..)
                if mostly(column, &|cell| {
                    cell.chars().filter(|c| c.is_alphabetic()).count() < 2
                }) =>
            {
                reading.role = Role::Ignored;
            }
            _ => {}
        }
    }
    adopt_neighbours(
        &mut readings,
        |column| List::BOTH.into_iter().find(|list| has_codes(column, *list)),
        is_typed,
    );
    let mut roles = into_slots(&readings);
    // Where a row's kind says what it holds, the procedures have a date and no slot of their own.
    if is_typed && let Some(column) = readings.iter().position(|one| one.role == Role::Date(0)) {
        roles[column] = Role::Date(0);
    }
    for (column, reading) in readings.iter().enumerate().filter(|one| one.1.role.slot().is_none()) {
        let rivals = readings.iter().enumerate().filter(|other| other.1.role == reading.role);
        // An empty column of residents gives way to a filled one of attending doctors.
        let is_empty = |column: usize| share(sheet, header.rows.end, column, |_| true).1 == 0;
        if reading.role != Role::Ignored
            && rivals
                .min_by_key(|(at, other)| (is_empty(*at), other.rank))
                .is_some_and(|best| best.0 == column)
        {
            roles[column] = reading.role;
        }
    }
    roles
}

/// Gives 编码 and 术者 to the slot that they stand by. `content` tells whose codes a column has.
fn adopt_neighbours(
    readings: &mut [Reading],
    content: impl Fn(usize) -> Option<List>,
    is_typed: bool,
) {
    let mut is_paired = vec![false; readings.len()];
    for column in 0..readings.len() {
        let Reading { role, number, is_bare: true, .. } = readings[column] else { continue };
        if let Role::Detail(part, ..) = role {
            let mut before = readings[..column].iter().rev();
            let owner = before
                .find(|other| other.role.is_content() && other.role.slot() == Some((part, 0)));
            readings[column].number = number.or(owner.and_then(|owner| owner.number));
        }
        if !matches!(role, Role::Code(..)) {
            continue;
        }
        let is_free_text = |at: &usize| {
            let has_code = |text: &Reading| {
                let is_its = |other: &Reading| {
                    other.role.slot() == text.role.slot() && other.number == text.number
                };
                readings.iter().any(|other| {
                    matches!(other.role, Role::Code(..)) && !other.is_bare && is_its(other)
                })
            };
            readings.get(*at).is_some_and(|text| {
                matches!(text.role, Role::Text(..)) && !is_paired[*at] && !has_code(text)
            })
        };
        let is_after_aside = column > 0 && readings[column - 1].is_aside;
        let neighbour = [column.wrapping_sub(1), column + 1]
            .into_iter()
            .find(is_free_text)
            .filter(|_| !is_after_aside);
        let part = neighbour.and_then(|at| readings[at].role.slot()).map(|slot| slot.0);
        let list = content(column).filter(|_| !is_typed);
        match (neighbour, part) {
            (Some(at), Some(part)) if list.is_none_or(|list| list == part.list()) => {
                is_paired[at] = true;
                (readings[column].role, readings[column].number) =
                    (Role::Code(part, 0), readings[at].number);
            }
            _ if is_typed => {}
            _ => {
                let list = list.filter(|_| !is_after_aside);
                readings[column].role =
                    list.map_or(Role::Ignored, |list| Role::Code(list.main_part(), 0));
            }
        }
    }
}

/// Numbers the slots of each part from 0, in the order of their titles' numbers.
fn into_slots(readings: &[Reading]) -> Vec<Role> {
    let mut details = Vec::new();
    let mut plain: Vec<_> = readings
        .iter()
        .map(|reading| match reading.role {
            Role::Detail(part, ..) => {
                let kind = details
                    .iter()
                    .position(|known| *known == &reading.detail)
                    .unwrap_or(details.len());
                details.push(&reading.detail);
                Role::Detail(part, 0, kind as u16)
            }
            role => role,
        })
        .collect();
    // 医保编码 is the slot's code where it has no other.
    for (column, reading) in readings.iter().enumerate().filter(|one| has(&one.1.detail, EDITIONS))
    {
        let (Role::Detail(part, ..), rest) = (reading.role, without(&reading.detail, EDITIONS))
        else {
            continue;
        };
        let roles = [(CODES, Role::Code(part, 0)), (NAMES, Role::Text(part, 0))];
        let is_taken = |role: Role| {
            plain
                .iter()
                .zip(readings)
                .any(|(own, other)| *own == role && other.number == reading.number)
        };
        if let Some((_, role)) =
            roles.into_iter().find(|(words, role)| is_one_of(&rest, words) && !is_taken(*role))
        {
            plain[column] = role;
        }
    }
    // Where a title repeats, its second column is of the second slot.
    let key = |column: usize| {
        let number = readings[column].number.unwrap_or(0);
        let is_alike =
            |at: &usize| plain[*at] == plain[column] && readings[*at].number.unwrap_or(0) == number;
        Some((plain[column].slot()?.0, number, (0..column).filter(is_alike).count()))
    };
    let keys: Vec<_> = (0..plain.len()).map(key).collect();
    let mut slots: Vec<_> =
        keys.iter().zip(&plain).filter(|one| one.1.is_content()).filter_map(|one| *one.0).collect();
    slots.sort_unstable();
    slots.dedup();
    let role = |(key, role): (&Option<(Part, u16, usize)>, &Role)| {
        let (part, number, nth) = (*key)?;
        let mut own = slots.iter().filter(|slot| slot.0 == part);
        // A lone 手术日期 beside 手术1 and 手术2 is the first one's.
        let is_lone = (number, nth) == (0, 0) && own.clone().next().is_some();
        let slot = own.position(|slot| *slot == (part, number, nth)).or(is_lone.then_some(0))?;
        Some(role.in_slot(slot as u16))
    };
    keys.iter().zip(&plain).map(|one| role(one).unwrap_or_default()).collect()
}

/// Whether a title says that its column is the principal one, so that no other row adds to it.
pub(super) fn is_principal(title: &str) -> bool {
    let reading = read(title);
    reading.number == Some(0)
        && !is_one_of(&plain(title), "diagname diagcode oprnoprtname oprnoprtcode")
}
