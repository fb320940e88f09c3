//! `--notes`: each line or cell is a whole note.

use super::{
    BATCH, Format, Source, set_total,
    sink::{Place, Sink},
};
use crate::{
    notes::{Error, Mention, Note, Tagger},
    procedure::{Engine, Options, Reason, Record},
    review::{Export, Import},
};
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use std::io::Write;

const MENTION_TITLES: [&str; 4] = ["mention", "start", "end", "context"];

/// A note, with the cells of its row and its place where it comes from a table.
struct Input<'a> {
    text: &'a str,
    own: Vec<&'a str>,
    place: Option<Place<'a>>,
}

impl<'a> Input<'a> {
    fn line(text: &'a str) -> Self {
        Self { text, own: vec![text], place: None }
    }
}

#[derive(Serialize)]
struct Line<'a> {
    text: &'a str,
    mentions: &'a [Mention],
    #[serde(flatten)]
    place: &'a Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Writes each note's mentions, and returns the first refusal. A refused note stops no other.
pub(super) fn run(
    source: Source,
    (engine, options): (&Engine, &Options),
    (format, export, out): (Format, Export, impl Write),
    progress: &ProgressBar,
) -> Result<Option<anyhow::Error>> {
    let titles = match &source {
        Source::Table(import) if !import.is_list() => own_titles(import),
        _ => vec!["text".to_owned()],
    };
    let width = titles.len();
    let titles: Vec<_> = titles.iter().map(String::as_str).chain(MENTION_TITLES).collect();
    let mut sink = Sink::new(format, export, out, &titles)?;
    let (tagger, mut refusal, mut number) = (Tagger::bundled()?, None, 0);
    let mut write_batch = |batch: &[Input]| -> Result<()> {
        let notes: Vec<_> =
            batch.par_iter().map(|one| tagger.annotate_with(engine, one.text, options)).collect();
        for (input, note) in batch.iter().zip(notes) {
            number += 1;
            write(&mut sink, input, &note)?;
            refusal = refusal.take().or(note.with_context(|| format!("note {number}")).err());
        }
        progress.inc(batch.len() as u64);
        Ok(sink.flush()?)
    };
    match source {
        Source::Lines(mut lines) => {
            while let Some(batch) = lines.next_batch().context("cannot read standard input")? {
                write_batch(&batch.iter().map(|line| Input::line(line)).collect::<Vec<_>>())?;
            }
        }
        Source::Table(import) => {
            let inputs = inputs(&import, width);
            set_total(progress, inputs.len());
            inputs.chunks(BATCH).try_for_each(write_batch)?;
        }
    }
    sink.finish()?;
    Ok(refusal)
}

/// The titles of the widest sheet that has notes.
fn own_titles(import: &Import) -> Vec<String> {
    let coded = import.sheets().enumerate().filter(|(_, (_, layout))| !layout.columns.is_empty());
    let (width, at) = coded.map(|(at, (sheet, _))| (sheet.width(), at)).max().unwrap_or_default();
    (0..width).map(|column| import.title(at, column)).collect()
}

fn inputs(import: &Import, width: usize) -> Vec<Input<'_>> {
    let sheets: Vec<_> = import.sheets().map(|(sheet, _)| sheet).collect();
    if import.is_list() {
        return (0..sheets[0].rows.len()).map(|row| Input::line(sheets[0].cell(row, 0))).collect();
    }
    let inputs = import.cells().map(|cell| Input {
        text: cell.text,
        own: (0..width).map(|column| sheets[cell.sheet].cell(cell.row, column)).collect(),
        place: Some(Place::of(import, cell)),
    });
    inputs.collect()
}

fn write(sink: &mut Sink<impl Write>, input: &Input, note: &Result<Note, Error>) -> Result<()> {
    let mentions = note.as_ref().map_or(&[][..], |note| &note.mentions);
    let error = note.as_ref().err().map(Error::to_string);
    if sink.write_json(&Line { text: input.text, mentions, place: &input.place, error })? {
        return Ok(());
    }
    if mentions.is_empty() {
        let nothing = Record::no_match(input.text, Reason::NotProcedure);
        let context = if note.is_err() { "too_long" } else { "" };
        sink.write_row(&[&input.own[..], &["", "", "", context]].concat(), &nothing, "")?;
    }
    for Mention { start, end, record, negated, planned, past } in mentions {
        let marks = [(negated, "negated"), (planned, "planned"), (past, "past")];
        let marks: Vec<_> = marks.iter().filter(|mark| *mark.0).map(|mark| mark.1).collect();
        let (start, end, context) = (start.to_string(), end.to_string(), marks.join("|"));
        let cells = [&input.own[..], &[&record.text, &start, &end, &context]].concat();
        sink.write_row(&cells, record, &context)?;
    }
    Ok(())
}
