//! A table of stays written back, with what the checks found.

use super::{Checked, Role, Stays, Summary, Tally, slots::Rewrite};
use crate::{
    review::{
        Import, Layout, Wording,
        fields::{PREFIX, Word},
        header::Header,
        joined::{Added, Joined},
    },
    stay::{CHECKS, Finding, Line, Origin},
    table::{self, Sheet, column_letters},
};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, collections::BTreeMap, io, mem::take};

const BESIDE: [Word; 12] = [
    ["findings", "问题数"],
    ["checks", "问题类型"],
    ["messages", "问题"],
    ["fixes", "建议修改"],
    ["hints", "提示"],
    ["diagnosis_codes", "诊断编码"],
    ["diagnosis_names", "诊断名称"],
    ["procedure_codes", "手术操作编码"],
    ["procedure_names", "手术操作名称"],
    ["principal_procedure", "建议的主要手术操作"],
    ["to_review", "待复核的编码"],
    ["unwritten", "未能写入"],
];
const SHEETS: [Word; 4] = [
    ["Guiyi summary", "归一汇总"],
    ["Guiyi findings", "归一问题清单"],
    ["Guiyi queries", "归一医师质询"],
    ["Guiyi changes", "归一修改记录"],
];
const ID: Word = ["Record number", "病案号"];
const ROW: Word = ["Row", "行"];
const DEPARTMENT: Word = ["Department", "科室"];
const DOCTOR: Word = ["Doctor", "医师"];
const CHECK: Word = ["Check", "核查项"];
/// The most characters in one of our cells. Excel holds 32,767.
const CELL_CHARS: usize = 10_000;

/// Whether an earlier export added a sheet.
pub(super) fn is_ours(sheet: &Sheet) -> bool {
    SHEETS.iter().flatten().any(|name| sheet.name == *name)
}

/// Takes the checked stays of a table in any order, and writes the table back.
pub struct StayExport<'a> {
    stays: &'a Stays,
    wording: Wording,
    into_slots: bool,
    summary: Summary,
    beside: FxHashMap<(usize, usize), table::Row>,
    findings: Vec<table::Row>,
    rewrites: Vec<Rewrite>,
    changes: Vec<table::Row>,
    lengths: Vec<usize>,
    unwritten: usize,
}

impl<'a> StayExport<'a> {
    /// With `into_slots`, the codes that people decided and those that the engine is sure of also go
    /// into the table's own cells. Without it, no cell of the table changes.
    pub fn new(stays: &'a Stays, wording: Wording, into_slots: bool) -> Self {
        let (summary, beside, findings, rewrites, changes, unwritten) = Default::default();
        let lengths = stays.sheets.iter().map(|sheet| sheet.rows.len()).collect();
        Self {
            stays,
            wording,
            into_slots,
            summary,
            beside,
            findings,
            rewrites,
            changes,
            lengths,
            unwritten,
        }
    }

    /// The summary of the stays so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// How many of the table's own cells change, and how many codes found no slot.
    pub fn rewritten(&self) -> (usize, usize) {
        (self.rewrites.len(), self.unwritten)
    }

    fn say<'t>(&self, english: &'t str, chinese: &'t str) -> &'t str {
        if self.wording == Wording::Chinese { chinese } else { english }
    }

    fn check_name<'t>(&self, id: &'t str) -> &'t str {
        self.say(
            id,
            CHECKS.iter().find(|check| check.id == id).map_or(id, |check| check.title.chinese),
        )
    }

    fn fixes(&self, finding: &Finding) -> String {
        let fixes = finding.fixes.iter().map(|fix| self.say(&fix.english, &fix.chinese));
        fixes.collect::<Vec<_>>().join(self.say(", or ", "，或"))
    }

    /// Takes what [`Stays::checked`] gives for the stay at `at`.
    pub fn add(&mut self, at: usize, stay: &Checked) {
        self.summary.add(stay);
        let mut unwritten = Vec::new();
        if self.into_slots {
            let rewrites;
            (rewrites, unwritten) = self.stays.rewrites(at, stay, &mut self.lengths);
            self.changes.extend(rewrites.iter().map(|Rewrite { sheet, row, column, text }| {
                let (cells, cell) =
                    (&self.stays.sheets[*sheet], format!("{}{}", column_letters(*column), row + 1));
                [
                    &stay.id,
                    &cells.name,
                    &cell,
                    &self.stays.title(*sheet, *column),
                    cells.cell(*row, *column),
                    text,
                ]
                .into_iter()
                .collect()
            }));
            self.rewrites.extend(rewrites);
            self.unwritten += unwritten.len();
        }
        for one in &stay.findings {
            let (row, columns, fixes) =
                (stay.row.to_string(), one.columns.join(", "), self.fixes(one));
            let (check, words) = (
                self.check_name(&one.rule),
                capped(self.say(&one.message, &one.chinese).to_owned()),
            );
            let cells =
                [&*stay.id, &row, &stay.department, &stay.doctor, check, &columns, &words, &fixes];
            self.findings.push(compact(cells));
        }
        let each =
            |all: &[Finding], part: &dyn Fn(&Finding) -> String| joined(all.iter().map(part));
        let words = |one: &Finding| self.say(&one.message, &one.chinese).to_owned();
        let lines = |lines: &[Line]| {
            [
                joined(lines.iter().map(|line| line.code.clone())),
                joined(lines.iter().map(|line| line.name.clone())),
            ]
        };
        let unsure = stay
            .diagnoses
            .iter()
            .chain(&stay.procedures)
            .filter(|line| line.origin == Origin::Review);
        let cells = [
            stay.findings.len().to_string(),
            each(&stay.findings, &|one| self.check_name(&one.rule).to_owned()),
            each(&stay.findings, &words),
            each(&stay.findings, &|one| self.fixes(one)),
            each(&stay.hints, &words),
        ];
        let order =
            stay.order.as_ref().map(|order| self.say(&order.english, &order.chinese).to_owned());
        let rest = [
            order.unwrap_or_default(),
            joined(unsure.map(Line::label)),
            joined(unwritten.into_iter()),
        ];
        let cells = cells
            .into_iter()
            .chain(lines(&stay.diagnoses))
            .chain(lines(&stay.procedures))
            .chain(rest);
        self.beside.insert(self.stays.stays[at].0[0], compact(cells));
    }

    /// The whole workbook, with the results beside each stay's first row, and our own sheets.
    pub fn xlsx(mut self) -> Result<Vec<u8>, table::Error> {
        let own = self.own_sheets();
        self.join(own, |joined| joined.xlsx())
    }

    /// The sheets of stays as one csv, with the results beside each stay's first row.
    pub fn csv(&self, out: impl io::Write) -> io::Result<()> {
        self.join(Vec::new(), |joined| joined.csv(out))
    }

    fn join<T>(&self, own: Vec<Sheet>, write: impl FnOnce(Joined) -> T) -> T {
        let mut sheets = self.stays.sheets.clone();
        self.rewrites
            .iter()
            .for_each(|one| sheets[one.sheet].rewrite(one.row, one.column, &one.text));
        let prefix = self.wording.say(PREFIX);
        let words = &BESIDE[..BESIDE.len() - usize::from(!self.into_slots)];
        let added: Vec<_> = words
            .iter()
            .map(|word| Added {
                title: format!("{prefix}{}", self.wording.say(*word)),
                is_number: *word == BESIDE[0],
            })
            .collect();
        let is_earlier = |title: &str| {
            (0..2).any(|nth| {
                title
                    .strip_prefix(PREFIX[nth])
                    .is_some_and(|rest| BESIDE.iter().any(|word| word[nth] == rest))
            })
        };
        let (mut layouts, mut titles) = (Vec::new(), Vec::new());
        for table in &self.stays.tables {
            let earlier = (0..table.roles.len()).filter(|at| {
                table.roles[*at] == Role::Ignored && is_earlier(table.layout.header.title(*at))
            });
            layouts.push(Layout { earlier: earlier.collect(), ..table.layout.clone() });
            titles.push(if table.has_content() { added.clone() } else { Vec::new() });
        }
        // Ours take the place of an earlier export's.
        for mut sheet in own {
            let word = SHEETS.iter().find(|word| word.contains(&sheet.name.as_str()));
            let at = sheets
                .iter()
                .position(|old| word.is_some_and(|word| word.contains(&old.name.as_str())))
                .unwrap_or(sheets.len());
            let layout = Layout {
                header: Header {
                    rows: 0..1,
                    titles: sheet.rows[0].iter().map(str::to_owned).collect(),
                },
                ..Layout::default()
            };
            if at == sheets.len() {
                sheets.push(sheet);
                layouts.push(layout);
                titles.push(Vec::new());
            } else {
                // A workbook keeps the name, which may be in the other language.
                sheet.name = take(&mut sheets[at].name);
                (sheets[at], layouts[at]) = (sheet, layout);
            }
        }
        let import = Import::laid_out(sheets, layouts, self.stays.workbook.clone());
        let cells = |row: &table::Row| {
            (0..BESIDE.len()).map(|at| row.get(at).unwrap_or_default().to_owned()).collect()
        };
        let lines =
            |sheet: usize, row: usize| Vec::from_iter(self.beside.get(&(sheet, row)).map(cells));
        write(Joined {
            import: &import,
            titles,
            lines: &lines,
            is_one_to_one: true,
            has_notes: false,
        })
    }

    /// Makes our sheets of what was gathered, which is then gone.
    fn own_sheets(&mut self) -> Vec<Sheet> {
        let (findings, changes) = (take(&mut self.findings), take(&mut self.changes));
        let (queries, is_chinese) =
            (take(&mut self.summary.queries), self.wording == Wording::Chinese);
        let sheet = |name: Word, titles: &[Word], rows: Vec<table::Row>| {
            let header = titles.iter().map(|title| self.wording.say(*title)).collect();
            let is_count = |column: usize| name == SHEETS[0] && column > 1 || titles[column] == ROW;
            Sheet::made(
                self.wording.say(name),
                [header].into_iter().chain(rows).collect(),
                is_count,
            )
        };
        let Summary { total, rules, departments, doctors, .. } = &self.summary;
        let line = |by: &str, name: &str, tally: &Tally, of: usize| {
            let counts = [tally.stays, tally.faulty, tally.findings, tally.hints]
                .map(|count| count.to_string());
            let share = format!("{:.1}%", 100.0 * tally.faulty as f64 / of.max(1) as f64);
            [by, name]
                .into_iter()
                .chain(counts.iter().map(String::as_str))
                .chain([&*share])
                .collect::<table::Row>()
        };
        let mut counts = vec![line(self.say("All", "全部"), "", total, total.stays)];
        counts.extend(worst_first(rules).map(|(id, tally)| {
            line(self.wording.say(CHECK), self.check_name(id), tally, total.stays)
        }));
        for (by, tallies) in [(DEPARTMENT, departments), (DOCTOR, doctors)] {
            let named =
                worst_first(tallies).filter(|_| tallies.keys().any(|name| !name.is_empty()));
            counts.extend(
                named.map(|(name, tally)| line(self.wording.say(by), name, tally, tally.stays)),
            );
        }
        let queries = queries.into_iter().flat_map(|(doctor, queries)| {
            queries.into_iter().map(move |one| {
                let words = capped(if is_chinese { one.chinese } else { one.english });
                compact([&*doctor, &one.department, &one.id, &one.row.to_string(), &words])
            })
        });
        let counted = [
            ["By", "分类"],
            ["Name", "名称"],
            ["Stays", "病案数"],
            ["With a finding", "有问题的病案"],
            ["Findings", "问题数"],
            ["Hints", "提示数"],
            ["Share", "问题率"],
        ];
        let found = [
            ID,
            ROW,
            DEPARTMENT,
            DOCTOR,
            CHECK,
            ["Columns", "相关列"],
            ["Message", "说明"],
            ["Fix", "建议修改"],
        ];
        let asked = [DOCTOR, DEPARTMENT, ID, ROW, ["Query", "质询"], ["Answer", "答复"]];
        let changed = [
            ID,
            ["Sheet", "工作表"],
            ["Cell", "单元格"],
            ["Column", "列"],
            ["Before", "原值"],
            ["After", "新值"],
        ];
        let mut sheets = vec![
            sheet(SHEETS[0], &counted, counts),
            sheet(SHEETS[1], &found, findings),
            sheet(SHEETS[2], &asked, queries.collect()),
        ];
        sheets.extend(self.into_slots.then(|| sheet(SHEETS[3], &changed, changes)));
        sheets
    }
}

fn worst_first(tallies: &BTreeMap<String, Tally>) -> impl Iterator<Item = (&String, &Tally)> {
    let mut sorted: Vec<_> = tallies.iter().collect();
    sorted.sort_by_key(|(_, tally)| Reverse((tally.faulty, tally.hints)));
    sorted.into_iter()
}

/// Each part has its place, so that the parts of all cells line up.
fn joined(parts: impl Iterator<Item = String>) -> String {
    let parts: Vec<_> = parts.collect();
    if parts.iter().all(String::is_empty) { String::new() } else { capped(parts.join("|")) }
}

fn capped(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(CELL_CHARS) {
        text.replace_range(end.., "…");
    }
    text
}

/// A row without spare room, since a year has many.
fn compact(cells: impl IntoIterator<Item = impl AsRef<str>>) -> table::Row {
    let mut row = table::Row::from_iter(cells);
    row.shrink_to_fit();
    row
}
