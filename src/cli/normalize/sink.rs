//! Writing records one by one, in each format.

use super::Format;
use crate::{
    cli::terminal::{self, tame},
    coder::{Record, Status},
    review::{Added, Answer, Block, Cell, Export, Finding, Import, Mapped, audit},
    system::System,
    table::{
        self, CsvWriter, Value,
        xlsx::{self, Look},
    },
};
use anyhow::Result;
use serde::Serialize;
use std::io::{self, Write};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The widths of a terminal's columns, less the name, which comes last and is never cut.
const TEXT_WIDTH: usize = 36;
const STATUS_WIDTH: usize = 13;

/// Where a table has a text.
#[derive(Serialize)]
pub struct Place<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    sheet: &'a str,
    row: usize,
    column: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    recorded: &'a str,
    #[serde(skip)]
    system: &'static System,
}

impl<'a> Place<'a> {
    pub fn of(import: &'a Import, cell: Cell<'a>) -> Self {
        let sheet = import.sheets().nth(cell.sheet).map_or("", |(sheet, _)| &sheet.name);
        let column = import.title_of(cell);
        Self {
            sheet,
            row: cell.row + 1,
            column,
            recorded: cell.recorded,
            system: cell.column.system,
        }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    record: &'a Record,
    /// Where several were asked for, the system of its codes.
    #[serde(skip_serializing_if = "Option::is_none")]
    system: Option<&'static str>,
    #[serde(flatten)]
    mapped: Mapped,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    audit: Vec<Finding>,
}

enum Writer<W: Write> {
    Jsonl(W),
    Table { out: W, code_width: usize },
    Csv(Box<CsvWriter<W>>),
    Xlsx(Box<xlsx::Writer>, W),
}

pub struct Sink<'a, W: Write> {
    /// One for each system. Only JSON and a terminal's table take more than one.
    exports: Vec<Export<'a>>,
    names_systems: bool,
    block: Block<'a>,
    titles: Vec<Added>,
    has_notes: bool,
    /// How many texts are written.
    count: usize,
    writer: Writer<W>,
}

impl<'a, W: Write> Sink<'a, W> {
    pub(super) fn new(format: Format, export: Export<'a>, out: W, has_notes: bool) -> Result<Self> {
        Self::open(format, &[export], out, has_notes)
    }

    /// A sink for a table's cells, whose records say their system if `names_systems`.
    pub(super) fn of_systems(
        format: Format,
        exports: &[Export<'a>],
        names_systems: bool,
        out: W,
    ) -> Result<Self> {
        Ok(Self { names_systems, ..Self::open(format, exports, out, false)? })
    }

    fn open(format: Format, exports: &[Export<'a>], mut out: W, has_notes: bool) -> Result<Self> {
        let block = exports[0].block();
        let titles = if has_notes { block.note_titles() } else { block.titles(false) };
        let header = || ["text"].into_iter().chain(titles.iter().map(|added| added.title.as_str()));
        let writer = match format {
            Format::Jsonl => Writer::Jsonl(out),
            Format::Table => {
                let codes = exports
                    .iter()
                    .flat_map(|export| export.catalog.entries())
                    .map(|entry| entry.code.len());
                let code_width = codes.max().unwrap_or(0).max("CODE".len());
                aligned(&mut out, ["TEXT", "STATUS", "CODE", "NAME"], code_width)?;
                Writer::Table { out, code_width }
            }
            Format::Csv => {
                let mut writer = CsvWriter::new(out)?;
                writer.row(header())?;
                Writer::Csv(writer.into())
            }
            Format::Xlsx => {
                let mut writer = xlsx::Writer::default();
                let columns = header().map(|title| (xlsx::width_for(title), false)).collect();
                writer.sheet(&Look { columns, header: Some(0), ..Look::default() })?;
                writer.row(header().map(Value::Text), false, || line(0))?;
                Writer::Xlsx(writer.into(), out)
            }
        };
        let exports = exports.to_vec();
        Ok(Self { exports, names_systems: false, block, titles, has_notes, count: 0, writer })
    }

    pub fn write(&mut self, record: &Record, place: Option<Place>) -> Result<()> {
        let system = place.as_ref().map(|place| place.system);
        let own = self.exports.iter().find(|export| Some(export.catalog.system()) == system);
        let Export { catalog, mapping, .. } = *own.unwrap_or(&self.exports[0]);
        let recorded = place.as_ref().map(|place| place.recorded).filter(|codes| !codes.is_empty());
        let checks =
            recorded.map(|codes| audit(catalog, codes, &record.text, &Answer::from(record)));
        let audit = checks.into_iter().flatten().filter_map(|check| check.1).collect();
        self.write_json(&Line {
            record,
            system: system.filter(|_| self.names_systems).map(|system| system.name),
            mapped: Mapped::new(record, mapping),
            place,
            audit,
        })?;
        self.draw(record, "")?;
        self.write_rows(&record.text, |block| block.results(Some(&Answer::from(record)), None))
    }

    /// Writes `line` if the format is JSON.
    pub fn write_json(&mut self, line: &impl Serialize) -> Result<()> {
        if let Writer::Jsonl(out) = &mut self.writer {
            serde_json::to_writer(&mut *out, line)?;
            writeln!(out)?;
        }
        Ok(())
    }

    /// Shows a record if the format is a terminal's, with any `mark` as its status.
    pub fn draw(&mut self, record: &Record, mark: &str) -> io::Result<()> {
        let Writer::Table { out, code_width } = &mut self.writer else { return Ok(()) };
        draw(out, record, mark, *code_width)
    }

    /// Writes a text's results if the format is csv or xlsx. A note stands only in its first row.
    pub fn write_rows(
        &mut self,
        text: &str,
        results: impl FnOnce(&Block) -> Vec<Vec<String>>,
    ) -> Result<()> {
        if matches!(self.writer, Writer::Jsonl(_) | Writer::Table { .. }) {
            return Ok(());
        }
        self.count += 1;
        for (nth, cells) in results(&self.block).iter().enumerate() {
            let text = if nth > 0 && self.has_notes { "" } else { text };
            if let Writer::Csv(writer) = &mut self.writer {
                writer.row([text].into_iter().chain(cells.iter().map(String::as_str)))?;
            } else if let Writer::Xlsx(writer, _) = &mut self.writer {
                let values = self.titles.iter().zip(cells).map(|(added, cell)| added.value(cell));
                writer.row([Value::Text(text)].into_iter().chain(values), false, || {
                    line(self.count)
                })?;
            }
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.writer {
            Writer::Jsonl(out) | Writer::Table { out, .. } => out.flush(),
            Writer::Csv(writer) => writer.flush(),
            Writer::Xlsx(..) => Ok(()),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Writer::Xlsx(writer, mut out) = self.writer {
            out.write_all(&writer.finish()?)?;
        }
        Ok(())
    }
}

/// A line of standard input, for a message.
fn line(row: usize) -> table::Place {
    table::Place { sheet: String::new(), row }
}

fn draw(out: &mut impl Write, record: &Record, mark: &str, code_width: usize) -> io::Result<()> {
    let percent = (record.confidence * 100.0).round().min(99.0);
    let status = match record.status {
        _ if !mark.is_empty() => mark.to_owned(),
        _ if record.confirmed => "confirmed".to_owned(),
        Status::Confident => format!("confident {percent:>2}%"),
        Status::Review => format!("review    {percent:>2}%"),
        Status::NoMatch => "no match".to_owned(),
    };
    let text = wrap(&tame(&record.text));
    for line in 0..text.len().max(record.entities.len()) {
        let entity = record.entities.get(line);
        let (code, name) = entity.map_or(("", String::new()), |one| (&one.code, tame(&one.name)));
        let status = if line == 0 { &status } else { "" };
        aligned(out, [text.get(line).map_or("", String::as_str), status, code, &name], code_width)?;
    }
    Ok(())
}

fn aligned(out: &mut impl Write, cells: [&str; 4], code_width: usize) -> io::Result<()> {
    terminal::row(out, &cells, &[TEXT_WIDTH, STATUS_WIDTH, code_width, 0])
}

/// Breaks text into at most a few lines of the text column.
fn wrap(text: &str) -> Vec<String> {
    const LINES: usize = 8;
    let mut lines = vec![String::new()];
    for char in text.chars() {
        let last = lines.len() - 1;
        match lines[last].width() + char.width().unwrap_or(0) > TEXT_WIDTH {
            false => lines[last].push(char),
            true if lines.len() < LINES => lines.push(char.into()),
            true => return [lines, vec!["…".to_owned()]].concat(),
        }
    }
    lines
}
