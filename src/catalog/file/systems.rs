//! Telling which code system each part of a file is for, by its codes.

use super::codes::{is_dotted_code, split_spaced};
use crate::{
    SYSTEMS,
    system::System,
    table::{self, Row, Sheet},
};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// How many rows, from all over a sheet, decide whose codes it holds.
const SAMPLE_ROWS: usize = 2_000;

/// A file holds the codes of another system than the one that it was given for.
#[derive(Debug, thiserror::Error)]
#[error(
    "this file is for {} ({}), not for {} ({})",
    found.name, found.classification, wanted.name, wanted.classification
)]
pub struct OtherSystem {
    /// The system of its codes.
    pub found: &'static System,
    /// The one that it was given for.
    pub wanted: &'static System,
}

/// A catalog, a grey list or a mapping, read once and sorted by the system of its codes.
pub struct CodeFile {
    parts: Vec<(&'static System, Vec<Sheet>)>,
}

impl CodeFile {
    /// Reads a table, or lines of a code and a name. It may hold the codes of several systems.
    pub fn read(bytes: &[u8]) -> Result<Self, table::Error> {
        Self::read_for(SYSTEMS[0], bytes)
    }

    /// The same for a file that is meant for `system`, which need not ship with the crate.
    pub(crate) fn read_for(system: &'static System, bytes: &[u8]) -> Result<Self, table::Error> {
        let others = SYSTEMS.into_iter().filter(|other| *other != system);
        let systems: Vec<_> = [system].into_iter().chain(others).collect();
        let mut parts: Vec<_> = systems.iter().map(|system| (*system, Vec::new())).collect();
        for sheet in table::read(bytes)? {
            for (at, share) in shares(&systems, split_spaced(&systems, sheet, bytes)?) {
                parts[at].1.push(share);
            }
        }
        parts.retain(|part| !part.1.is_empty());
        Ok(Self { parts })
    }

    /// The systems whose codes it holds.
    pub fn systems(&self) -> Vec<&'static System> {
        self.parts.iter().map(|part| part.0).collect()
    }

    /// The sheets with a system's codes. A file without any codes has none.
    pub(crate) fn sheets(&self, wanted: &'static System) -> Result<&[Sheet], OtherSystem> {
        match (self.parts.iter().find(|part| part.0 == wanted), self.parts.first()) {
            (Some((_, sheets)), _) => Ok(sheets),
            (None, Some((found, _))) => Err(OtherSystem { found, wanted }),
            (None, None) => Ok(&[]),
        }
    }
}

/// The sheet, with the position of its system. One whose column of codes mixes systems gives a copy
/// to each, without the others' rows.
fn shares(systems: &[&'static System], sheet: Sheet) -> Vec<(usize, Sheet)> {
    let step = sheet.rows.len().div_ceil(SAMPLE_ROWS).max(1);
    // Distinct ones, since a version such as 2.0 looks like a code in every row.
    let count = |column: usize, is_counted: &dyn Fn(&str) -> bool| {
        let cells = sheet.rows.iter().step_by(step).filter_map(|row| row.get(column));
        cells.filter(|cell| is_counted(cell)).collect::<FxHashSet<_>>().len()
    };
    let owner = |cell: &str| systems.iter().position(|system| is_dotted_code(system, cell));
    let counts = (0..sheet.width()).map(|column| (count(column, &|c| owner(c).is_some()), column));
    let Some((all, column)) = counts.min_by_key(|(count, column)| (Reverse(*count), *column))
    else {
        return Vec::new();
    };
    if all == 0 {
        // The sample may have missed a long sheet's few codes.
        let first = sheet.rows.iter().find_map(|row| row.iter().find_map(owner));
        return Vec::from_iter(first.map(|at| (at, sheet)));
    }
    // A stray code of another system is a bad row, which the reader then names.
    let counts = (0..systems.len()).map(|at| (at, count(column, &|cell| owner(cell) == Some(at))));
    let mut counts: Vec<_> = counts.collect();
    counts.sort_by_key(|(_, count)| Reverse(*count));
    let most = counts[0].0;
    counts.retain(|(at, count)| *at == most || *count > 1 && count * 50 > all);
    if counts.len() == 1 {
        return vec![(most, sheet)];
    }
    let share = |at: usize| {
        let is_others =
            |row: &&mut Row| row.get(column).and_then(owner).is_some_and(|owner| owner != at);
        let mut share = sheet.clone();
        share.rows.iter_mut().filter(is_others).for_each(|row| *row = Row::default());
        (at, share)
    };
    counts.into_iter().map(|(at, _)| share(at)).collect()
}
