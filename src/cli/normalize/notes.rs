//! `--notes`: each line or cell is a whole note.

use super::{
    BATCH, Format, Source, set_total,
    sink::{Place, Sink},
};
use crate::{
    coder::{Options, Reason, Record},
    notes::{Diagnosis, Error, Mention, Note, Stay, Tagger},
    review::{
        Export, Import, NoteCoder, Workspaces,
        notes::{NoteLines, found},
    },
};
use anyhow::{Context, Result};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use std::io::Write;

#[derive(Serialize)]
struct Line<'a> {
    text: &'a str,
    mentions: &'a [Mention],
    diagnoses: &'a [Diagnosis],
    stay: &'a Stay,
    #[serde(flatten)]
    place: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// Finds and codes mentions on all cores. A refused note stops no other.
pub(super) struct Annotator<'a> {
    tagger: Tagger,
    coder: NoteCoder,
    options: &'a Options,
    progress: &'a ProgressBar,
    count: usize,
    refusal: Option<anyhow::Error>,
}

impl<'a> Annotator<'a> {
    pub fn new(
        workspaces: &Workspaces,
        options: &'a Options,
        progress: &'a ProgressBar,
    ) -> Result<Self> {
        Ok(Self {
            tagger: Tagger::bundled()?,
            coder: NoteCoder::of(workspaces)?,
            options,
            progress,
            count: 0,
            refusal: None,
        })
    }

    /// Writes each note's mentions, and returns the first refusal.
    pub fn run(
        mut self,
        source: Source,
        format: Format,
        export: Export,
        mut out: impl Write,
    ) -> Result<Option<anyhow::Error>> {
        match (source, format) {
            (Source::Table(import), Format::Csv) => {
                export
                    .join_notes(&import, &self.lines(&import, export), |joined| joined.csv(out))?;
            }
            (Source::Table(import), Format::Xlsx) => {
                out.write_all(&export.join_notes(
                    &import,
                    &self.lines(&import, export),
                    |joined| joined.xlsx(),
                )?)?;
            }
            (Source::Table(import), _) => {
                let (mut sink, cells) =
                    (Sink::new(format, export, out, true)?, super::cells(&import));
                set_total(self.progress, cells.len());
                for batch in cells.chunks(BATCH) {
                    let notes = self.annotate(batch.iter().map(|cell| cell.0).collect());
                    for ((text, cell), note) in batch.iter().zip(notes) {
                        write(&mut sink, text, cell.map(|cell| Place::of(&import, cell)), &note)?;
                    }
                    sink.flush()?;
                }
                sink.finish()?;
            }
            (Source::Lines(mut lines), _) => {
                let mut sink = Sink::new(format, export, out, true)?;
                while let Some(batch) = lines.next_batch().context("cannot read standard input")? {
                    for (text, note) in
                        batch.iter().zip(self.annotate(batch.iter().map(String::as_str).collect()))
                    {
                        write(&mut sink, text, None, &note)?;
                    }
                    sink.flush()?;
                }
                sink.finish()?;
            }
        }
        Ok(self.refusal)
    }

    fn lines(&mut self, import: &Import, export: Export) -> NoteLines {
        let (block, cells, mut lines) =
            (export.block(), import.cells().collect::<Vec<_>>(), NoteLines::default());
        set_total(self.progress, cells.len());
        for batch in cells.chunks(BATCH) {
            for (cell, note) in
                batch.iter().zip(self.annotate(batch.iter().map(|cell| cell.text).collect()))
            {
                lines.insert((cell.sheet, cell.row, cell.column.text), block.note_results(&note));
            }
        }
        lines
    }

    fn annotate(&mut self, texts: Vec<&str>) -> Vec<Result<Note, Error>> {
        let annotate = |text| self.coder.annotate(&self.tagger, text, self.options);
        let notes: Vec<_> = texts.into_par_iter().map(annotate).collect();
        for note in &notes {
            self.count += 1;
            if let (Err(cause), None) = (note, &self.refusal) {
                self.refusal = Some(anyhow::anyhow!("note {}: {cause}", self.count));
            }
        }
        self.progress.inc(notes.len() as u64);
        notes
    }
}

fn write(
    sink: &mut Sink<impl Write>,
    text: &str,
    place: Option<Place>,
    note: &Result<Note, Error>,
) -> Result<()> {
    let nothing = Note::default();
    let own @ Note { mentions, diagnoses, stay, .. } = note.as_ref().unwrap_or(&nothing);
    let error = note.as_ref().err().map(Error::to_string);
    sink.write_json(&Line { text, mentions, diagnoses, stay, place, error })?;
    if found(own).next().is_none() {
        sink.draw(&Record::no_match(text, Reason::NotProcedure), "")?;
    }
    found(own).try_for_each(|(_, record, context)| sink.draw(record, &context))?;
    sink.write_rows(text, |block| block.note_results(note))
}
