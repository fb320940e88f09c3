//! Writing records one by one, in each format.

use super::Format;
use crate::{
    procedure::{Record, Status},
    review::{Answer, Cell, Coded, Export, Finding, Import, audit},
    table::{CsvWriter, XlsxWriter},
};
use anyhow::Result;
use serde::Serialize;
use std::io::{self, Write};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The widths of a terminal's columns, less the name, which comes last and is never cut.
const TEXT_WIDTH: usize = 36;
const STATUS_WIDTH: usize = 14;

/// Where a table has a text.
#[derive(Serialize)]
pub struct Place<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    sheet: &'a str,
    row: usize,
    column: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    recorded: &'a str,
}

impl<'a> Place<'a> {
    pub fn of(import: &'a Import, cell: Cell<'a>) -> Self {
        let sheet = import.sheets().nth(cell.sheet).map_or("", |(sheet, _)| &sheet.name);
        let column = import.title(cell.sheet, cell.column.text);
        Self { sheet, row: cell.row + 1, column, recorded: cell.recorded }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    record: &'a Record,
    /// For each entity, its insurance entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    insurance: Option<Vec<&'a [Coded]>>,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    audit: Vec<Finding>,
}

enum Writer<W: Write> {
    Jsonl(W),
    Table { out: W, code_width: usize },
    Csv(Box<CsvWriter<W>>),
    Xlsx(Box<XlsxWriter>, W),
}

pub struct Sink<'a, W: Write> {
    export: Export<'a>,
    writer: Writer<W>,
}

impl<'a, W: Write> Sink<'a, W> {
    /// `own` has the titles of the columns that come before the results.
    pub(super) fn new(
        format: Format,
        export: Export<'a>,
        mut out: W,
        own: &[&str],
    ) -> Result<Self> {
        let titles = own.iter().copied().chain(export.titles(false));
        let writer = match format {
            Format::Jsonl => Writer::Jsonl(out),
            Format::Table => {
                let codes = export.catalog.entries().iter().map(|entry| entry.code.len());
                let code_width = codes.max().unwrap_or(0).max("CODE".len());
                aligned(&mut out, ["TEXT", "STATUS", "CODE", "NAME"], code_width)?;
                Writer::Table { out, code_width }
            }
            Format::Csv => {
                let mut writer = CsvWriter::new(out)?;
                writer.row(titles)?;
                Writer::Csv(writer.into())
            }
            Format::Xlsx => {
                let mut writer = XlsxWriter::default();
                writer.header(titles)?;
                Writer::Xlsx(writer.into(), out)
            }
        };
        Ok(Self { export, writer })
    }

    pub fn write(&mut self, record: &Record, place: Option<Place>) -> Result<()> {
        let Export { catalog, mapping, .. } = self.export;
        let entities = record.entities.iter();
        let insurance = mapping.map(|map| entities.map(|one| map.get(&one.code)).collect());
        let recorded = place.as_ref().map(|place| place.recorded).filter(|codes| !codes.is_empty());
        let checks = recorded.map(|codes| audit(catalog, codes, &Answer::from(record).entries));
        let audit = checks.into_iter().flatten().filter_map(|check| check.1).collect();
        if !self.write_json(&Line { record, insurance, place, audit })? {
            self.write_row(&[&record.text], record, "")?;
        }
        Ok(())
    }

    /// Writes `line` if the format is JSON, and says whether it is.
    pub fn write_json(&mut self, line: &impl Serialize) -> Result<bool> {
        let Writer::Jsonl(out) = &mut self.writer else { return Ok(false) };
        serde_json::to_writer(&mut *out, line)?;
        writeln!(out)?;
        Ok(true)
    }

    /// Writes a record's results after the cells `own`. A terminal shows any `mark` as its status.
    pub fn write_row(&mut self, own: &[&str], record: &Record, mark: &str) -> Result<()> {
        if let Writer::Table { out, code_width } = &mut self.writer {
            return Ok(draw(out, record, mark, *code_width)?);
        }
        for results in self.export.results(Some(&Answer::from(record)), None) {
            let cells = own.iter().copied().chain(results.iter().map(String::as_str));
            match &mut self.writer {
                Writer::Csv(writer) => writer.row(cells)?,
                Writer::Xlsx(writer, _) => writer.row(cells, |_| false)?,
                Writer::Jsonl(_) | Writer::Table { .. } => {}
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
    let [text, status, code, name] = cells;
    let gap = " ".repeat(TEXT_WIDTH.saturating_sub(text.width()));
    let line = format!("{text}{gap}  {status:STATUS_WIDTH$} {code:code_width$}  {name}");
    writeln!(out, "{}", line.trim_end())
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

/// Text that cannot steer a terminal.
pub fn tame(text: &str) -> String {
    text.replace(char::is_control, " ")
}
