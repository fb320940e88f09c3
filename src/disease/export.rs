//! The files that results are written as.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::pubtator::Article;
use super::{Link, Mention, Report};
use crate::table::CsvWriter;

/// A kind of file.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// One JSON record a document
    #[default]
    Jsonl,
    /// Each document's text, then a line for each mention
    Pubtator,
    /// A row for each link
    Csv,
}

#[derive(Serialize)]
struct Record<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(flatten)]
    report: &'a Report,
}

const CSV_COLUMNS: &str = "start end text negated family id name rule synonym source confidence \
    uncertain historical document";

/// Writes documents one after another into one file.
pub struct Exporter<W: Write>(Sink<W>);

enum Sink<W: Write> {
    Jsonl { out: W, with_ids: bool },
    Pubtator(W),
    Csv(Box<CsvWriter<W>>),
}

impl<W: Write> Exporter<W> {
    /// Starts a file. JSON records name their document only if the ids are the input's own.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn new(out: W, format: Format, has_own_ids: bool) -> io::Result<Self> {
        Ok(Self(match format {
            Format::Jsonl => Sink::Jsonl { out, with_ids: has_own_ids },
            Format::Pubtator => Sink::Pubtator(out),
            Format::Csv => {
                let mut table = CsvWriter::new(out)?;
                table.row(CSV_COLUMNS.split(' '))?;
                Sink::Csv(Box::new(table))
            }
        }))
    }

    /// Adds a document.
    ///
    /// # Errors
    /// Those of the output.
    pub fn add(&mut self, article: &Article, report: &Report) -> io::Result<()> {
        match &mut self.0 {
            Sink::Jsonl { out, with_ids } => {
                let record = Record { id: with_ids.then_some(&article.id), report };
                out.write_all((serde_json::to_string(&record)? + "\n").as_bytes())
            }
            Sink::Pubtator(out) => out.write_all(article.write(&report.mentions).as_bytes()),
            Sink::Csv(table) => {
                report.mentions.iter().try_for_each(|mention| add_rows(table, &article.id, mention))
            }
        }
    }

    /// Ends the file.
    ///
    /// # Errors
    /// Those of the output.
    pub fn finish(self) -> io::Result<()> {
        match self.0 {
            Sink::Jsonl { mut out, .. } | Sink::Pubtator(mut out) => out.flush(),
            Sink::Csv(mut table) => table.flush(),
        }
    }
}

/// A row for each link, or one for a mention that has none.
fn add_rows(
    table: &mut CsvWriter<impl Write>,
    document: &str,
    mention: &Mention,
) -> io::Result<()> {
    let Mention { start, end, text, negated, family, uncertain, historical, links, .. } = mention;
    let head =
        [start.to_string(), end.to_string(), text.clone(), negated.to_string(), family.to_string()];
    let tail = [uncertain.to_string(), historical.to_string(), document.into()];
    let mut middles: Vec<[String; 6]> = links.iter().map(cells).collect();
    middles.resize(links.len().max(1), Default::default());
    let mut rows = middles.iter().map(|middle| head.iter().chain(middle).chain(&tail));
    rows.try_for_each(|row| table.row(row.map(String::as_str)))
}

fn cells(link: &Link) -> [String; 6] {
    let word = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let Link { id, name, rule, synonym, source, confidence } = link.clone();
    [id, name, word(json!(rule)), synonym, word(json!(source)), confidence.to_string()]
}
