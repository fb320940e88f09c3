//! xlsx, streamed in and out. The libraries hold a whole workbook in memory to write it, and leave
//! out what is hidden when they read it.

mod append;
mod cells;
mod extend;
mod package;
mod read;
mod write;

pub(crate) use extend::{Addition, extend};
pub(super) use package::Package;
pub(super) use read::read;
pub(crate) use write::{Look, Writer};

use super::{Error, Place};

/// The most rows in one of Excel's sheets.
const ROWS: usize = 1_048_576;
/// The most columns.
const COLUMNS: usize = 16_384;
/// The most UTF-16 units in a cell.
const CELL_UNITS: usize = 32_767;

/// Fails if Excel has no cell at `row` and `column`, or none that holds `text`. `place` names the
/// row of the input.
pub(crate) fn check(
    (row, column): (usize, usize),
    text: &str,
    place: impl FnOnce() -> Place,
) -> Result<(), Error> {
    let (limit, unit) = if row >= ROWS {
        (ROWS, "rows")
    } else if column >= COLUMNS {
        (COLUMNS, "columns")
    } else if text.len() > CELL_UNITS && text.encode_utf16().count() > CELL_UNITS {
        (CELL_UNITS, "characters in a cell")
    } else {
        return Ok(());
    };
    Err(Error::Excel(place(), limit, unit))
}

/// How wide to make a column with this title, in characters.
pub(crate) fn width_for(title: &str) -> u32 {
    let has = |words: &[&str]| words.iter().any(|word| title.contains(word));
    if ["Message", "Query", "说明", "质询"].contains(&title) {
        80
    } else if has(&["名称", "name", "text", "Name", "Fix", "建议", "messages"]) {
        36
    } else {
        14
    }
}
