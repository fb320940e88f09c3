//! Where a sheet keeps its texts, and which of its rows are records.

use super::{
    header::{Header, filled},
    titles::is_blank,
};
use crate::{system::System, table::Sheet};

const TOTALS: [&str; 4] = ["合计", "总计", "小计", "Total"];

/// A column of text to code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its position.
    pub text: usize,
    /// The position of the codes that the file already gives for it.
    pub code: Option<usize>,
    /// What its texts are coded in.
    pub system: &'static System,
}

/// The rows under a later header that orders the columns differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Section {
    pub header: Header,
    /// `None` where they are the sheet's own again.
    pub columns: Option<Vec<Column>>,
}

/// Where a sheet keeps its texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The columns to code, left to right. None, where the sheet is passed over.
    pub columns: Vec<Column>,
    pub(super) header: Header,
    /// From the top down. Their results go where those of the sheet's own columns do.
    pub(super) sections: Vec<Section>,
    /// The position of the sheet whose titles this one goes by, having none.
    pub(super) continues: Option<usize>,
    /// The columns that an earlier export added.
    pub(super) earlier: Vec<usize>,
    /// The rows that it added, one for each further entry of the row above.
    pub(super) copies: Vec<usize>,
}

impl Layout {
    /// The last row of titles.
    pub fn header_row(&self) -> Option<usize> {
        self.header.rows.clone().last()
    }

    /// The first row below the header.
    pub fn first_row(&self) -> usize {
        self.header.rows.end
    }

    /// The columns of one system.
    pub fn columns_of(&self, system: &System) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(move |column| column.system == system)
    }

    /// The header above a row, and the columns to code under it.
    pub(super) fn at(&self, row: usize) -> (&Header, &[Column]) {
        let above = self.sections.partition_point(|section| section.header.rows.start <= row);
        match self.sections[..above].last() {
            Some(section) => (&section.header, section.columns.as_ref().unwrap_or(&self.columns)),
            None => (&self.header, &self.columns),
        }
    }

    /// Whether a row holds more than titles, a total, a remark, rules such as `----` or units such
    /// as `(岁)`.
    pub(super) fn is_record(&self, sheet: &Sheet, row: usize) -> bool {
        let (cells, (header, columns)) = (&sheet.rows[row], self.at(row));
        if row < header.rows.end || self.repeats_header(sheet, row) {
            return false;
        }
        let has_words =
            |column: &Column| sheet.cell_or_above(row, column.text).contains(char::is_alphabetic);
        let first = cells.iter().map(str::trim).find(|cell| !cell.is_empty()).unwrap_or_default();
        if TOTALS.contains(&first.trim_end_matches([':', '：'])) {
            return columns
                .iter()
                .any(|column| has_words(column) && sheet.cell(row, column.text).trim() != first);
        } else if header.titles.len() <= 1 {
            // In a list, a dash is somebody's answer.
            return !first.is_empty();
        }
        let is_blank_at = |column: usize| is_blank(sheet.cell_or_above(row, column));
        let is_uncoded = columns
            .iter()
            .all(|column| is_blank_at(column.text) && column.code.is_none_or(is_blank_at));
        // A signature such as 制表人：张三, or a heading such as 二病区.
        let is_heading = || {
            filled(sheet, row) == 1 && !first.contains(|char: char| char.is_ascii_alphanumeric())
        };
        if is_uncoded && (first.contains('：') || is_heading()) {
            return false;
        }
        cells.iter().enumerate().any(|(at, cell)| {
            let is_unit = row == header.rows.end
                && columns.iter().all(|column| column.text != at)
                && cell.trim_start().starts_with(['(', '（', '[']);
            cell.contains(char::is_alphanumeric) && !is_unit
        })
    }

    pub(super) fn repeats_header(&self, sheet: &Sheet, row: usize) -> bool {
        self.header.rows.clone().any(|header| {
            let (cells, titles) = (&sheet.rows[row], &sheet.rows[header]);
            let own = titles.len().saturating_sub(self.earlier.len());
            cells.len() >= own.max(1)
                && cells.iter().zip(titles.iter()).all(|(cell, title)| cell == title)
        })
    }
}
