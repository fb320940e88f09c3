//! Writing records one by one, in each format.

use super::Format;
use crate::{
    procedure::{Record, Status},
    review::{Answer, Coded, Export, Finding, audit},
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
    pub sheet: &'a str,
    pub row: usize,
    pub column: String,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub recorded: &'a str,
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
    pub(super) fn new(format: Format, export: Export<'a>, mut out: W) -> Result<Self> {
        let titles = ["text"].into_iter().chain(export.titles(false));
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
        let rows = || {
            let results = self.export.results(Some(&Answer::from(record)), None).into_iter();
            results.map(|results| [vec![record.text.clone()], results].concat())
        };
        match &mut self.writer {
            Writer::Jsonl(out) => {
                let entities = record.entities.iter();
                let insurance = mapping.map(|map| entities.map(|one| map.get(&one.code)).collect());
                let recorded = place.as_ref().map(|place| place.recorded).filter(|c| !c.is_empty());
                let checks =
                    recorded.map(|codes| audit(catalog, codes, &Answer::from(record).entries));
                let audit = checks.into_iter().flatten().filter_map(|check| check.1).collect();
                serde_json::to_writer(&mut *out, &Line { record, insurance, place, audit })?;
                writeln!(out)?;
            }
            Writer::Table { out, code_width } => draw(out, record, *code_width)?,
            Writer::Csv(writer) => {
                rows().try_for_each(|row| writer.row(row.iter().map(String::as_str)))?;
            }
            Writer::Xlsx(writer, _) => {
                rows().try_for_each(|row| writer.row(row.iter().map(String::as_str), |_| false))?;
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

fn draw(out: &mut impl Write, record: &Record, code_width: usize) -> io::Result<()> {
    let percent = (record.confidence * 100.0).round().min(99.0);
    let status = match record.status {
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
