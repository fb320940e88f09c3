//! A table joined with its results, and written as csv or xlsx.

mod csv;
mod xlsx;

use super::{Import, Layout, fields::REPEATED_BYTES, titles::is_identifier};
use crate::table::{Sheet, Typing, Value};

/// A column that an export adds.
#[derive(Clone)]
pub(crate) struct Added {
    pub title: String,
    pub is_number: bool,
}

impl Added {
    pub fn text(title: &str) -> Self {
        Self { title: title.to_owned(), is_number: false }
    }

    pub fn value<'a>(&self, cell: &'a str) -> Value<'a> {
        let number = self.is_number.then(|| cell.parse().ok()).flatten();
        number.map_or(Value::Text(cell), |number| Value::Number(number, ""))
    }
}

pub(crate) struct Joined<'a> {
    pub import: &'a Import,
    /// The columns that each sheet gets.
    pub titles: Vec<Vec<Added>>,
    /// The added cells of each line that a sheet's row becomes. A row without results has none.
    pub lines: &'a dyn Fn(usize, usize) -> Vec<Vec<String>>,
    /// Whether no row becomes several lines.
    pub is_one_to_one: bool,
    /// Whether the coded columns hold notes.
    pub has_notes: bool,
}

impl Joined<'_> {
    /// The lines of a row: at least one, unless the row is itself a line of an earlier export.
    fn lines_of(&self, at: usize, row: usize) -> Vec<Vec<String>> {
        if !self.is_one_to_one && self.import.layouts[at].copies.binary_search(&row).is_ok() {
            return Vec::new();
        }
        let mut lines = (self.lines)(at, row);
        lines.resize(lines.len().max(1), Vec::new());
        lines
    }

    /// The row whose cell stands in one of `row`'s lines where cells cannot be merged, if any does.
    fn source(
        &self,
        (sheet, layout): (&Sheet, &Layout),
        row: usize,
        column: usize,
        line: usize,
    ) -> Option<usize> {
        let merge = sheet.merge_from(row, column).filter(|merge| merge.top >= layout.first_row());
        // An amount that was merged down would be summed twice.
        let is_shared = |top: &usize| {
            !Typing::is_amount(sheet.value(*top, column))
                || layout.columns.iter().any(|coded| coded.code == Some(column))
                || is_identifier(layout.header.title(column))
        };
        let source = merge.map(|merge| merge.top).filter(is_shared).unwrap_or(row);
        let is_note = || {
            sheet.cell(source, column).len() > REPEATED_BYTES
                || self.has_notes && layout.columns.iter().any(|coded| coded.text == column)
        };
        (line == 0 && source == row || !is_note()).then_some(source)
    }
}

/// The title of one of a sheet's own columns, in a header that an export makes up.
fn own_title(layout: &Layout, width: usize, column: usize) -> &str {
    match layout.header.title(column) {
        "" if width == 1 => "text",
        title => title,
    }
}
