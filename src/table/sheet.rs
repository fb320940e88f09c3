//! A sheet in memory.

use super::{Made, number};
use std::{
    collections::BTreeSet,
    fmt,
    ops::{Index, Range},
};

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// Text, whatever it looks like. An empty cell is empty text.
    Text(&'a str),
    /// Text from a format without types, such as csv. It may stand for a number or a date.
    Untyped(&'a str),
    /// A number with its Excel format. A date is its serial number in the 1900 system.
    Number(f64, &'a str),
    /// True or false.
    Truth(bool),
    /// A formula's failure, such as `#N/A`.
    Error(&'a str),
}

impl Value<'_> {
    /// An empty cell.
    pub const EMPTY: Self = Self::Text("");

    /// Whether the cell holds nothing.
    pub fn is_empty(self) -> bool {
        matches!(self, Self::Text("") | Self::Untyped(""))
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Text,
    Untyped,
    /// `format` is a position among the sheet's formats.
    Number {
        value: f64,
        format: u32,
    },
    Truth,
    Error,
}

#[derive(Clone, Default, PartialEq)]
struct Slot {
    text: Range<u32>,
    kind: Kind,
}

/// The cells of a row, up to its last filled one, as the text that a person sees in them.
///
/// They share one string, since a file may have twenty million.
#[derive(Clone, Default, PartialEq)]
pub struct Row {
    text: String,
    slots: Vec<Slot>,
}

impl Row {
    /// How many cells there are.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The text of a cell.
    pub fn get(&self, column: usize) -> Option<&str> {
        (column < self.len()).then(|| &self[column])
    }

    /// The text of each cell.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|column| &self[column])
    }

    pub(super) fn set(&mut self, column: usize, text: &str, kind: Kind) {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.slots.resize(self.len().max(column + 1), Slot::default());
        self.slots[column] = Slot { text: start..self.text.len() as u32, kind };
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.slots.shrink_to_fit();
    }
}

impl Index<usize> for Row {
    type Output = str;

    fn index(&self, column: usize) -> &str {
        let Range { start, end } = self.slots[column].text;
        &self.text[start as usize..end as usize]
    }
}

impl<T: AsRef<str>> FromIterator<T> for Row {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut row = Self::default();
        for (column, cell) in cells.into_iter().enumerate() {
            if !cell.as_ref().is_empty() {
                row.set(column, cell.as_ref(), Kind::Untyped);
            }
        }
        row
    }
}

impl<const N: usize> PartialEq<[&str; N]> for Row {
    fn eq(&self, cells: &[&str; N]) -> bool {
        self.iter().eq(cells.iter().copied())
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}

/// Whether a workbook shows a sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// It has a tab.
    #[default]
    Shown,
    /// A user can unhide it.
    Hidden,
    /// Only a macro can.
    VeryHidden,
}

/// Cells that are shown as one: their first and last columns and rows, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Merge {
    /// The column of the value.
    pub left: usize,
    /// The row of the value.
    pub top: usize,
    /// The last column.
    pub right: usize,
    /// The last row.
    pub bottom: usize,
}

/// One sheet of a workbook, or the whole of a text file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// The sheet's name; empty for a text file.
    pub name: String,
    /// Every row from the first, empty ones too.
    pub rows: Vec<Row>,
    /// Whether the workbook shows it.
    pub visibility: Visibility,
    /// The rows that are hidden or filtered out.
    pub hidden_rows: BTreeSet<usize>,
    /// The columns that are hidden.
    pub hidden_columns: BTreeSet<usize>,
    /// How many formulas have no value, since no spreadsheet has computed them yet.
    pub(crate) unsaved_formulas: usize,
    /// The row and column of each cell that an export has changed.
    pub(crate) rewritten: BTreeSet<(usize, usize)>,
    /// If an export made the whole sheet, the rows that follow its titles.
    pub(crate) made: Option<Made>,
    /// Sorted.
    pub(super) merges: Vec<Merge>,
    pub(super) formats: Vec<String>,
    /// How far formulas reach, which may have no value.
    pub(super) formula_width: usize,
}

impl Sheet {
    /// A sheet of text cells, as a csv has them.
    pub fn new(name: &str, rows: Vec<Vec<String>>) -> Self {
        let rows = rows.into_iter().map(Row::from_iter).collect();
        Self { name: name.to_owned(), rows, ..Self::default() }
    }

    /// A sheet that an export adds.
    pub(crate) fn made(name: &str, titles: &[&str], made: Made) -> Self {
        let mut row = Row::default();
        titles.iter().enumerate().for_each(|(column, title)| row.set(column, title, Kind::Text));
        Self { name: name.to_owned(), rows: vec![row], made: Some(made), ..Self::default() }
    }

    /// Changes a cell, which may lie beyond the last row.
    pub(crate) fn rewrite(&mut self, row: usize, column: usize, text: &str) {
        self.rows.resize(self.rows.len().max(row + 1), Row::default());
        self.rows[row].set(column, text, Kind::Untyped);
        self.rewritten.insert((row, column));
    }

    /// The text of a cell; empty outside the sheet.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|cells| cells.get(column)).unwrap_or_default()
    }

    /// The text of a cell, or that of the cell above that is merged down over it.
    pub fn cell_or_above(&self, row: usize, column: usize) -> &str {
        self.cell(self.merge_from(row, column).map_or(row, |merge| merge.top), column)
    }

    /// What a cell holds, with its type.
    pub fn value(&self, row: usize, column: usize) -> Value<'_> {
        let text = self.cell(row, column);
        let slot = self.rows.get(row).and_then(|cells| cells.slots.get(column));
        match slot.map_or(Kind::Text, |slot| slot.kind) {
            Kind::Text => Value::Text(text),
            Kind::Untyped => Value::Untyped(text),
            Kind::Number { value, format } => Value::Number(value, &self.formats[format as usize]),
            Kind::Truth => Value::Truth(text == "TRUE"),
            Kind::Error => Value::Error(text),
        }
    }

    /// Whether the cell was stored as a bare number, and so may have lost zeros at either end.
    pub fn is_number(&self, row: usize, column: usize) -> bool {
        matches!(self.value(row, column), Value::Number(value, format)
            if number::formatted(value, format).is_none())
    }

    /// The merged cells.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The merge that starts in `column` and covers `row`.
    pub(crate) fn merge_from(&self, row: usize, column: usize) -> Option<&Merge> {
        let after = self.merges.partition_point(|merge| (merge.left, merge.top) <= (column, row));
        self.merges[..after].last().filter(|merge| merge.left == column && merge.bottom >= row)
    }

    /// Whether the workbook hides the sheet.
    pub fn is_hidden(&self) -> bool {
        self.visibility != Visibility::Shown
    }

    /// A row as its user counts it.
    pub fn place(&self, row: usize) -> Place {
        Place { sheet: self.name.clone(), row: row + 1 }
    }

    /// The length of the longest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Row::len).max().unwrap_or(0)
    }

    /// What a message calls a column: its letters, and the start of any title.
    pub(crate) fn label(column: usize, title: &str) -> String {
        let title: String =
            title.trim().chars().take(24).filter(|char| !char.is_control()).collect();
        let letters = column_letters(column);
        if title.is_empty() { letters } else { format!("{letters} ({title})") }
    }

    /// The first column from which the rows from `top` down are free of values, formulas and merges.
    pub(crate) fn free_column(&self, top: usize) -> usize {
        let merges = self.merges.iter().filter(|merge| merge.bottom >= top);
        // A remark that is merged across the whole sheet would leave no column.
        let ends = merges.map(|merge| merge.right + 1).filter(|end| *end < super::MAX_COLUMNS);
        ends.fold(self.width().max(self.formula_width), usize::max)
    }
}

/// A row, for a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The sheet's name; empty for a text file.
    pub sheet: String,
    /// The row, from 1.
    pub row: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let comma = if self.sheet.is_empty() { "" } else { ", " };
        write!(out, "{}{comma}row {}", self.sheet, self.row)
    }
}

/// A column's letters in a spreadsheet: `A` for 0, `AA` for 26.
pub fn column_letters(column: usize) -> String {
    let mut letters = if column < 26 { String::new() } else { column_letters(column / 26 - 1) };
    letters.push(char::from(b'A' + (column % 26) as u8));
    letters
}
