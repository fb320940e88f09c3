//! The results that an export puts beside whole notes: a line for each mention.

use super::{
    Answer, Export, Import,
    export::Block,
    fields::{self, MENTION},
    joined::{Added, Joined},
};
use crate::{
    coder::{Reason, Record},
    notes::{Error, Note},
    text::Span,
};
use rustc_hash::FxHashMap;

/// The lines of each note, by its sheet, row and column.
pub(crate) type NoteLines = FxHashMap<(usize, usize, usize), Vec<Vec<String>>>;

impl Block<'_> {
    pub fn note_titles(&self) -> Vec<Added> {
        let own = MENTION.map(|title| Added {
            title: title.into(),
            is_number: ["start", "end"].contains(&title),
        });
        own.into_iter().chain(self.titles(false)).collect()
    }

    /// A note's results under [`Block::note_titles`].
    pub fn note_results(&self, note: &Result<Note, Error>) -> Vec<Vec<String>> {
        let lines = |own: [String; 4], record: &Record| {
            let results = self.results(Some(&Answer::from(record)), None).into_iter();
            results.map(move |results| own.iter().cloned().chain(results).collect())
        };
        let (context, reason) = match note {
            Ok(note) if found(note).next().is_some() => {
                let all = found(note).flat_map(|(Span { start, end }, record, context)| {
                    lines(
                        [record.text.clone(), start.to_string(), end.to_string(), context],
                        record,
                    )
                });
                return all.collect();
            }
            Ok(_) => ("", Reason::NotProcedure),
            Err(_) => ("too_long", Reason::TooLong),
        };
        lines(["", "", "", context].map(str::to_owned), &Record::no_match("", reason)).collect()
    }
}

/// A note's procedures and then its diagnoses, each with its context. That is empty only for a
/// procedure of this stay.
pub(crate) fn found(note: &Note) -> impl Iterator<Item = (Span, &Record, String)> {
    let context = |marks: &[(bool, &str)]| {
        Vec::from_iter(marks.iter().filter(|mark| mark.0).map(|mark| mark.1)).join("|")
    };
    let procedures = note.mentions.iter().map(move |one| {
        let marks = [
            (one.negated, "negated"),
            (one.planned, "planned"),
            (one.past, "past"),
            (one.part_of.is_some(), "repeat"),
        ];
        (Span::new(one.start, one.end), &one.record, context(&marks))
    });
    procedures.chain(note.diagnoses.iter().map(move |one| {
        let marks = [(true, "diagnosis"), (one.negated, "negated"), (one.doubtful, "doubtful")];
        (Span::new(one.start, one.end), &one.record, context(&marks))
    }))
}

impl Export<'_> {
    pub(crate) fn join_notes<T>(
        &self,
        import: &Import,
        notes: &NoteLines,
        write: impl FnOnce(Joined) -> T,
    ) -> T {
        let block = self.block().note_titles();
        let prefix =
            if import.has_any_title(&block) { self.wording.say(fields::PREFIX) } else { "" };
        let titles = import.layouts.iter().map(|layout| {
            let source =
                (layout.columns.len() > 1).then(|| Added::text(self.wording.say(fields::SOURCE)));
            let all = source.iter().chain(&block).filter(|_| !layout.columns.is_empty());
            all.map(|added| Added { title: format!("{prefix}{}", added.title), ..*added }).collect()
        });
        let lines = |at: usize, row: usize| {
            let lines = import.row_cells(at, row).flat_map(|cell| {
                let source = (import.layouts[at].columns.len() > 1).then(|| import.title_of(cell));
                let lines = notes.get(&(at, row, cell.column.text)).into_iter().flatten();
                lines.map(move |line| source.iter().chain(line).cloned().collect())
            });
            lines.collect()
        };
        write(Joined {
            import,
            titles: titles.collect(),
            lines: &lines,
            is_one_to_one: false,
            has_notes: true,
        })
    }
}
