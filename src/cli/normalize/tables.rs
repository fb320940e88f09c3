//! Coding a table's cells, each with the coder of its column's system.

use super::{
    BATCH,
    coder::Coder,
    set_total,
    sink::{Place, Sink},
};
use crate::review::{Answer, Answers, Cell, Import};
use anyhow::Result;
use indicatif::ProgressBar;
use std::io::Write;

/// For each coder, the answers to the texts of its system.
pub fn answers(
    import: &Import,
    coders: Vec<Coder>,
    progress: &ProgressBar,
) -> Result<Vec<Answers>> {
    let texts = |coder: &Coder| -> Vec<_> {
        import.groups_of(coder.system()).into_iter().map(|group| group.text).collect()
    };
    let texts: Vec<_> = coders.iter().map(texts).collect();
    set_total(progress, texts.iter().map(Vec::len).sum());
    let code = |(mut coder, texts): (Coder, Vec<String>)| {
        let mut answers = Answers::default();
        for batch in texts.chunks(BATCH) {
            let records = coder.code(batch)?;
            let records = records.iter().map(|record| Answer::from(&**record));
            answers.extend(batch.iter().cloned().zip(records));
            progress.inc(batch.len() as u64);
        }
        Ok(answers)
    };
    coders.into_iter().zip(texts).map(code).collect()
}

/// Each line of a list, blank ones too, or each of a table's cells that is owed a record.
pub fn cells(import: &Import) -> Vec<(&str, Option<Cell<'_>>)> {
    match import.sheets().next().filter(|_| import.is_list()) {
        Some((list, _)) => (0..list.rows.len()).map(|row| (list.cell(row, 0), None)).collect(),
        None => import.cells().map(|cell| (cell.text, Some(cell))).collect(),
    }
}

/// Writes a record for each of the [`cells`].
pub fn list(
    import: &Import,
    mut coders: Vec<Coder>,
    mut sink: Sink<impl Write>,
    progress: &ProgressBar,
) -> Result<()> {
    let (cells, mixed) = (cells(import), import.mixed());
    set_total(progress, cells.len());
    for batch in cells.chunks(BATCH) {
        let mut records = Vec::new();
        for coder in &mut coders {
            let is_own =
                |at: &usize| batch[*at].1.is_none_or(|cell| cell.column.system == coder.system());
            let own: Vec<_> = (0..batch.len()).filter(is_own).collect();
            let texts: Vec<_> = own.iter().map(|at| batch[*at].0).collect();
            records.extend(own.into_iter().zip(coder.code(&texts)?));
        }
        records.sort_unstable_by_key(|record| record.0);
        for (at, record) in records {
            let cell =
                batch[at].1.filter(|cell| record.confirmed && mixed.contains(cell.text.trim()));
            let own =
                cell.and_then(|cell| coders.iter().find_map(|coder| coder.kept_by(cell, &record)));
            sink.write(
                own.as_ref().unwrap_or(&record),
                batch[at].1.map(|cell| Place::of(import, cell)),
            )?;
        }
        sink.flush()?;
        progress.inc(batch.len() as u64);
    }
    sink.finish()
}
