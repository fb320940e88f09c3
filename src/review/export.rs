//! Writing a table back with the results beside it.

use super::{Cell, Coded, Decision, Finding, Import, Layout, Mapping, audit, columns::is_blank};
use crate::{
    catalog::Catalog,
    procedure::{Record, Status},
    table::{self, CsvWriter, Sheet, XlsxWriter},
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::io;

/// Joins a text's entries in one cell. Names hold commas, plus signs and semicolons.
const JOINER: &str = "|";

/// What an export says about one text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The entries.
    pub entries: Vec<Coded>,
    /// How far to trust them.
    pub status: Status,
    /// The probability that they are right.
    pub confidence: f32,
    /// Whether a person confirmed them.
    pub confirmed: bool,
}

impl From<&Record> for Answer {
    fn from(record: &Record) -> Self {
        let entries = record.entities.iter().map(|one| Coded::new(&one.code, &one.name)).collect();
        let Record { status, confidence, confirmed, .. } = *record;
        Self { entries, status, confidence, confirmed }
    }
}

impl From<&Decision> for Answer {
    fn from(decision: &Decision) -> Self {
        let (status, confidence) = if decision.entries.is_empty() {
            (Status::NoMatch, 0.0)
        } else {
            (Status::Confident, 1.0)
        };
        Self { entries: decision.entries.clone(), status, confidence, confirmed: true }
    }
}

/// What a row of the export stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Shape {
    /// A row of the table, with each text's entries joined by `|`
    #[default]
    Input,
    /// One entry, beside a copy of its row
    Entry,
}

/// The language of the added titles and values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wording {
    /// The words of the JSON records.
    #[default]
    English,
    /// Chinese.
    Chinese,
}

/// How to write results.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    /// The catalog to audit recorded codes against.
    pub catalog: &'a Catalog,
    /// Adds a column of insurance codes.
    pub mapping: Option<&'a Mapping>,
    /// What a row stands for.
    pub shape: Shape,
    /// The language.
    pub wording: Wording,
}

/// One row to write: the sheet's row that it copies, if any, and the cells to add.
struct Line {
    source: Option<usize>,
    added: Vec<String>,
    is_header: bool,
}

/// The answer for each trimmed text. A text without one is exported as not coded.
type Answers = FxHashMap<String, Answer>;

impl Export<'_> {
    /// Every sheet as a workbook, with results beside those that were coded.
    pub fn xlsx(&self, import: &Import, answers: &Answers) -> Result<Vec<u8>, table::Error> {
        self.workbook(import, answers)?.finish()
    }

    /// The same before it is packed, which takes much memory: a caller can free the inputs first.
    pub fn workbook(&self, import: &Import, answers: &Answers) -> Result<XlsxWriter, table::Error> {
        let mut writer = XlsxWriter::default();
        for (at, (sheet, layout)) in import.sheets().enumerate() {
            writer.sheet(&sheet.name);
            let width = sheet.width();
            let mut confidences = Vec::new();
            for line in self.lines(import, at, (sheet, layout), answers) {
                let cells = line.cells(sheet, width);
                if line.is_header {
                    let is_confidence =
                        |title: &str| title.contains(self.say("confidence", "置信度"));
                    let titles = (width..).zip(&line.added).filter(|(_, t)| is_confidence(t));
                    confidences = titles.map(|(column, _)| column).collect();
                    writer.header(cells)?;
                } else {
                    let was_number =
                        |column| line.source.is_some_and(|r| sheet.is_number(r, column));
                    writer
                        .row(cells, |column| was_number(column) || confidences.contains(&column))?;
                }
            }
        }
        Ok(writer)
    }

    /// The coded sheets as CSV, one below the other. Sheets with the same titles share a header.
    pub fn csv(&self, import: &Import, answers: &Answers, out: impl io::Write) -> io::Result<()> {
        let mut writer = CsvWriter::new(out)?;
        let mut last_titles = None;
        for (at, (sheet, layout)) in import.sheets().enumerate() {
            if layout.columns.is_empty() {
                continue;
            }
            let (titles, width) = (layout.header.map(|row| &sheet.rows[row]), sheet.width());
            let is_repeat = last_titles.replace(titles) == Some(titles) && titles.is_some();
            let skipped = if is_repeat { layout.first_row() } else { 0 };
            for line in self.lines(import, at, (sheet, layout), answers).skip(skipped) {
                writer.row(line.cells(sheet, width))?;
            }
        }
        writer.flush()
    }

    /// The titles of one text column's results.
    pub fn titles(&self, audited: bool) -> Vec<&'static str> {
        let mut titles = vec![self.say("code", "编码"), self.say("name", "名称")];
        titles.extend(self.mapping.map(|_| self.say("insurance_code", "医保编码")));
        titles.push(self.say("status", "状态"));
        titles.push(self.say("confidence", "置信度"));
        titles.push(self.say("confirmed", "人工确认"));
        titles.extend(audited.then(|| self.say("audit", "原编码核查")));
        titles
    }

    /// One text's results under [`Export::titles`]: one row, or one for each entry.
    pub fn results(&self, answer: Option<&Answer>, recorded: Option<&str>) -> Vec<Vec<String>> {
        let entries = answer.map_or(&[][..], |answer| &answer.entries);
        let row = |shown: &[Coded]| {
            let joined = |part: &dyn Fn(&Coded) -> String| {
                shown.iter().map(part).collect::<Vec<_>>().join(JOINER)
            };
            let mut cells = vec![joined(&|one| one.code.clone()), joined(&|one| one.name.clone())];
            cells.extend(self.mapping.map(|mapping| {
                joined(&|one| {
                    let codes = mapping.get(&one.code).iter().map(|target| target.code.as_str());
                    codes.collect::<Vec<_>>().join("/")
                })
            }));
            cells.push(self.status(answer).to_owned());
            cells
                .push(answer.map(|answer| format!("{:.3}", answer.confidence)).unwrap_or_default());
            let confirmed = answer.is_some_and(|answer| answer.confirmed);
            cells.push(if confirmed { self.say("yes", "是") } else { self.say("no", "否") }.into());
            cells.extend(recorded.map(|recorded| self.findings(recorded, answer)));
            cells
        };
        match self.shape {
            Shape::Entry if !entries.is_empty() => entries.chunks(1).map(row).collect(),
            _ => vec![row(entries)],
        }
    }

    fn lines<'a>(
        &'a self,
        import: &'a Import,
        at: usize,
        (sheet, layout): (&'a Sheet, &'a Layout),
        answers: &'a Answers,
    ) -> impl Iterator<Item = Line> + 'a {
        let audited = layout.columns.iter().any(|column| column.code.is_some());
        let block = self.titles(audited).len();
        let header =
            move |source| Line { source, added: self.header(import, at, audited), is_header: true };
        let is_coded = !layout.columns.is_empty();
        let results = move |cell: Cell| {
            let nothing = Answer::from(&Record::no_match("", crate::procedure::Reason::Empty));
            let answer =
                if is_blank(cell.text) { Some(&nothing) } else { answers.get(cell.text.trim()) };
            self.results(answer, audited.then_some(cell.recorded))
        };
        let rows = (0..sheet.rows.len()).flat_map(move |row| {
            let line = |added| Line { source: Some(row), added, is_header: false };
            if is_coded && layout.header == Some(row) {
                return vec![header(Some(row))];
            }
            let mut lines = Vec::new();
            if self.shape == Shape::Entry {
                for cell in import.row_cells(at, row) {
                    let title =
                        (layout.columns.len() > 1).then(|| import.title(at, cell.column.text));
                    let titled = |added| line(title.iter().cloned().chain(added).collect());
                    lines.extend(results(cell).into_iter().map(titled));
                }
            } else {
                let mut added = vec![String::new(); block * layout.columns.len()];
                for cell in import.row_cells(at, row) {
                    let before = layout.columns.iter().take_while(|c| **c != cell.column).count();
                    added.splice(before * block..(before + 1) * block, results(cell).remove(0));
                }
                lines.push(line(added));
            }
            let blanks = block + usize::from(layout.columns.len() > 1);
            if lines.is_empty() { vec![line(vec![String::new(); blanks])] } else { lines }
        });
        (is_coded && layout.header.is_none()).then(|| header(None)).into_iter().chain(rows)
    }

    fn header(&self, import: &Import, at: usize, audited: bool) -> Vec<String> {
        let (sheet, layout) = import.sheets().nth(at).expect("the sheet is the import's own");
        let own = layout.header.map_or(&[][..], |row| &sheet.rows[row]);
        let mut titles = self.titles(audited);
        let is_taken =
            own.iter().any(|title| titles.contains(&title.trim().to_lowercase().as_str()));
        let several = layout.columns.len() > 1;
        let prefix = self.say(if is_taken || several { "guiyi_" } else { "" }, "归一");
        if several && self.shape == Shape::Input {
            let sources = layout.columns.iter().map(|column| import.title(at, column.text));
            let block =
                |source: String| titles.iter().map(move |t| format!("{prefix}{t} ({source})"));
            return sources.flat_map(block).collect();
        }
        titles.splice(..0, several.then(|| self.say("column", "来源列")));
        titles.iter().map(|title| format!("{prefix}{title}")).collect()
    }

    fn status(&self, answer: Option<&Answer>) -> &'static str {
        match answer.map(|answer| answer.status) {
            Some(Status::Confident) => self.say("confident", "可信"),
            Some(Status::Review) => self.say("review", "待复核"),
            Some(Status::NoMatch) => self.say("no_match", "无编码"),
            None => self.say("not_coded", "未编码"),
        }
    }

    fn findings(&self, recorded: &str, answer: Option<&Answer>) -> String {
        let Some(answer) = answer else { return String::new() };
        let checks = audit(self.catalog, recorded, &answer.entries).into_iter();
        let words = checks.map(|(_, finding)| match finding {
            None => self.say("ok", "一致"),
            Some(Finding::NotInCatalog) => self.say("not_in_catalog", "目录中没有"),
            Some(Finding::Heading) => self.say("heading", "非末级编码"),
            Some(Finding::Disagrees) => self.say("disagrees", "与文本不符"),
        });
        words.collect::<Vec<_>>().join(JOINER)
    }

    fn say(&self, english: &'static str, chinese: &'static str) -> &'static str {
        if self.wording == Wording::Chinese { chinese } else { english }
    }
}

impl Line {
    fn cells<'a>(&'a self, sheet: &'a Sheet, width: usize) -> impl Iterator<Item = &'a str> {
        let own = (0..width).map(move |column| match self.source {
            Some(row) => sheet.cell(row, column),
            None if width == 1 => "text",
            None => "",
        });
        own.chain(self.added.iter().map(String::as_str))
    }
}
