//! A sheet's rows of titles, and a first look at what stands below them.

use super::{
    fields::PREFIX,
    titles::{Title, classify_any, is_bare, is_blank, reads_like_text},
};
use crate::{
    system::System,
    table::{Sheet, column_letters},
};
use std::ops::Range;

/// How many filled rows may stand above a header.
const ROWS_ABOVE: usize = 30;
/// How many filled cells decide what a column holds, and how many rows are searched for them.
const SAMPLE_CELLS: usize = 200;
const SAMPLE_ROWS: usize = 10_000;
/// The most rows in a header.
const HEIGHT: usize = 3;

/// One or more rows of titles, and the one title that they give each column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Header {
    /// Empty where the sheet has none of its own.
    pub rows: Range<usize>,
    pub titles: Vec<String>,
}

impl Header {
    /// The header that starts in row `top`.
    pub fn at(systems: &[&System], sheet: &Sheet, top: usize) -> Self {
        let mut rows = top..top + 1;
        while rows.len() < HEIGHT && continues(systems, sheet, rows.end) {
            rows.end += 1;
        }
        let width = rows.clone().map(|row| sheet.rows[row].len()).max().unwrap_or(0);
        let mut titles = vec![String::new(); width];
        for row in rows.clone() {
            // The title that reaches over the column, and where it ends if it is merged.
            let mut group = (String::new(), None);
            for (column, title) in titles.iter_mut().enumerate() {
                let (upper, lower) = (std::mem::take(title), sheet.cell(row, column).trim());
                let merge = row.checked_sub(1).and_then(|above| sheet.merge_from(above, column));
                if !upper.is_empty() {
                    group = (upper.clone(), merge.map(|merge| merge.right));
                }
                let is_under_group = group.1.map_or(is_bare(lower), |right| column <= right);
                let is_alone =
                    group.1.is_none_or(|_| merge.is_some_and(|merge| merge.right == column));
                *title = match lower {
                    "" => upper,
                    _ if is_under_group && (!is_alone || is_bare(lower)) => {
                        joined(systems, &group.0, lower)
                    }
                    _ => either(systems, upper, lower),
                };
            }
        }
        Self { rows, titles }
    }

    pub fn title_or_letters(&self, column: usize) -> String {
        match self.title(column) {
            "" => column_letters(column),
            title => title.to_owned(),
        }
    }

    pub fn title(&self, column: usize) -> &str {
        self.titles.get(column).map_or("", String::as_str)
    }
}

/// The title of a column under a group's title.
fn joined(systems: &[&System], group: &str, own: &str) -> String {
    let whole = format!("{group}{own}");
    let is_known =
        |title: &str| !matches!(classify_any(systems, title), Title::Other | Title::MaybeCodes);
    if !is_known(&whole) && is_known(own) { own.to_owned() } else { whole }
}

/// The title of a column that has two, such as a field's name and its Chinese one.
fn either(systems: &[&System], upper: String, lower: &str) -> String {
    let is_unknown = |title: &str| classify_any(systems, title) == Title::Other;
    let is_unit = lower.starts_with(['(', '（', '[']);
    if !upper.is_empty() && (is_unit || is_unknown(lower) && !is_unknown(&upper)) {
        upper
    } else {
        lower.to_owned()
    }
}

/// Whether `row` holds more titles for the row above it.
fn continues(systems: &[&System], sheet: &Sheet, row: usize) -> bool {
    let Some(cells) = sheet.rows.get(row) else { return false };
    let above = &sheet.rows[row - 1];
    let has_names = |cell: &str| matches!(classify_any(systems, cell), Title::Names(_));
    let is_merged_in = |column| sheet.merge_from(row, column).is_some_and(|merge| merge.top < row);
    // A heading over the whole table is no group.
    let is_heading =
        filled(sheet, row - 1) < 2 && !above.get(0).is_some_and(|first| first.trim().is_empty());
    !is_heading
        && !has_values(systems, sheet, row)
        && (cells.iter().any(is_bare) && !cells.iter().any(has_names)
            || (0..above.len()).any(is_merged_in)
            || cells.iter().any(has_names) && above.iter().any(has_names))
}

/// Whether a row has a cell that no title would be.
pub(super) fn has_values(systems: &[&System], sheet: &Sheet, row: usize) -> bool {
    let is_figure = |cell: &str| {
        cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
    };
    let is_ours = |cell: &str| PREFIX.iter().any(|prefix| cell.starts_with(prefix));
    // 主手术日期 has a word of such texts, and is a title.
    let is_about_one = |cell: &str| {
        let mut subjects = systems.iter().flat_map(|system| system.titles.subjects.iter());
        subjects.any(|subject| cell.contains(subject) && !cell.ends_with(subject))
    };
    let is_text = |cell: &str| {
        systems.iter().any(|system| reads_like_text(system, cell))
            && !is_ours(cell)
            && !is_about_one(cell)
            && classify_any(systems, cell) == Title::Other
    };
    sheet.rows[row].iter().any(|cell| is_figure(cell) || is_text(cell))
}

/// The first rows that hold anything.
pub(super) fn top_rows(sheet: &Sheet) -> impl Iterator<Item = usize> {
    (0..sheet.rows.len()).filter(|row| filled(sheet, *row) > 0).take(ROWS_ABOVE)
}

pub(super) fn filled(sheet: &Sheet, row: usize) -> usize {
    sheet.rows[row].iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The first row that is too full to be a heading above the table.
pub(super) fn first_full_row(sheet: &Sheet) -> Option<usize> {
    let most = top_rows(sheet).map(|row| filled(sheet, row)).max()?;
    top_rows(sheet).find(|row| filled(sheet, *row) * 2 > most)
}

/// How many of a column's first filled cells from row `top` down fit, and how many there are.
pub(super) fn share(
    sheet: &Sheet,
    top: usize,
    column: usize,
    fits: impl Fn(&str) -> bool,
) -> (usize, usize) {
    let cells = (top..sheet.rows.len()).take(SAMPLE_ROWS).map(|row| sheet.cell(row, column));
    let cells = cells.filter(|cell| !is_blank(cell)).take(SAMPLE_CELLS);
    cells.fold((0, 0), |(fitting, all), cell| (fitting + usize::from(fits(cell)), all + 1))
}
