//! A table of stays written back, with what the checks found.

use super::{Checked, Role, RowAt, Stays, Summary, Tally, slots::Rewrite};
use crate::{
    review::{
        Import, Layout, Wording,
        fields::{PREFIX, Word},
        header::Header,
        joined::{Added, Joined},
    },
    stay::{CHECKS, Finding, Line, Origin},
    table::{self, Made, Sheet, Spool, column_letters},
};
use rustc_hash::FxHashMap;
use std::{cell::RefCell, cmp::Reverse, collections::BTreeMap, io, mem::take, sync::Arc};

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
    /// The counts alone.
    summary: Summary,
    beside: Spool,
    /// Where `beside` has the cells for a stay's first row.
    places: FxHashMap<RowAt, (usize, usize)>,
    findings: Spool,
    /// By doctor.
    queries: BTreeMap<String, Spool>,
    rewrites: Vec<Rewrite>,
    changes: Spool,
    lengths: Vec<usize>,
    unwritten: usize,
}

impl<'a> StayExport<'a> {
    /// With `into_slots`, the codes that people decided and those that the engine is sure of also go
    /// into the table's own cells. Without it, no cell of the table changes.
    pub fn new(stays: &'a Stays, wording: Wording, into_slots: bool) -> Self {
        let (summary, beside, places, findings, queries, rewrites, changes, unwritten) =
            Default::default();
        let lengths = stays.sheets.iter().map(|sheet| sheet.rows.len()).collect();
        Self {
            stays,
            wording,
            into_slots,
            summary,
            beside,
            places,
            findings,
            queries,
            rewrites,
            changes,
            lengths,
            unwritten,
        }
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
        for (doctor, queries) in take(&mut self.summary.queries) {
            let rows = self.queries.entry(doctor.clone()).or_default();
            for one in queries {
                let is_chinese = self.wording == Wording::Chinese;
                let words = capped(if is_chinese { one.chinese } else { one.english });
                rows.push([&doctor, &one.department, &one.id, &one.row.to_string(), &words]);
            }
        }
        let mut unwritten = Vec::new();
        if self.into_slots {
            let rewrites;
            (rewrites, unwritten) = self.stays.rewrites(at, stay, &mut self.lengths);
            for Rewrite { sheet, row, column, text } in &rewrites {
                let (cells, cell) =
                    (&self.stays.sheets[*sheet], format!("{}{}", column_letters(*column), row + 1));
                self.changes.push([
                    &stay.id,
                    &cells.name,
                    &cell,
                    &self.stays.title(*sheet, *column),
                    cells.cell(*row, *column),
                    text,
                ]);
            }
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
            self.findings.push(cells);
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
        self.places.insert(self.stays.stays[at].0[0], self.beside.push(cells));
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
        for one in &self.rewrites {
            Arc::make_mut(&mut sheets[one.sheet]).rewrite(one.row, one.column, &one.text);
        }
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
                sheets.push(sheet.into());
                layouts.push(layout);
                titles.push(Vec::new());
            } else {
                // A workbook keeps the name, which may be in the other language.
                sheet.name.clone_from(&sheets[at].name);
                (sheets[at], layouts[at]) = (sheet.into(), layout);
            }
        }
        let import = Import::laid_out(sheets, layouts, self.stays.workbook.clone());
        let cells = |row: &table::Row| {
            (0..BESIDE.len()).map(|at| row.get(at).unwrap_or_default().to_owned()).collect()
        };
        // Neighbouring rows mostly have their cells in one block.
        let unpacked = RefCell::new((None, Vec::new()));
        let lines = |sheet: usize, row: usize| {
            let Some(&(block, nth)) = self.places.get(&(sheet, row)) else { return Vec::new() };
            let (held, rows) = &mut *unpacked.borrow_mut();
            if held.replace(block) != Some(block) {
                *rows = self.beside.block(block);
            }
            vec![cells(&rows[nth])]
        };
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
        let mut queries = Spool::default();
        take(&mut self.queries).into_values().for_each(|rows| queries.append(rows));
        let sheet = |name: Word, titles: &[Word], rows: Spool| {
            let is_count = |at: &usize| name == SHEETS[0] && *at > 1 || titles[*at] == ROW;
            let counts = (0..titles.len()).filter(is_count).collect();
            let titles = Vec::from_iter(titles.iter().map(|title| self.wording.say(*title)));
            Sheet::made(self.wording.say(name), &titles, Made { rows, counts })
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
        let mut summary = Spool::default();
        for row in counts {
            summary.push(row.iter());
        }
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
            sheet(SHEETS[0], &counted, summary),
            sheet(SHEETS[1], &found, findings),
            sheet(SHEETS[2], &asked, queries),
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
