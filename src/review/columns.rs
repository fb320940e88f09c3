//! Finding a sheet's columns of text, and the codes that it already has for them.

use super::{
    earlier::Earlier,
    header::{Header, filled, first_full_row, has_values, top_rows},
    titles::{Title, classify, is_blank, reads_like_text},
};
use crate::{
    catalog::file::{is_dotted_code, tidy_code},
    system::System,
    table::Sheet,
};
use serde::{Deserialize, Serialize};

/// How many filled cells decide what a column holds, and how many rows are searched for them.
const SAMPLE_CELLS: usize = 200;
const SAMPLE_ROWS: usize = 10_000;

/// A column of text to code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// Its position.
    pub text: usize,
    /// The position of the codes that the file already gives for it.
    pub code: Option<usize>,
}

/// Where a sheet keeps its texts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The columns to code, left to right. None, where the sheet is passed over.
    pub columns: Vec<Column>,
    pub(super) header: Header,
    /// The position of the sheet whose titles this one goes by, having none.
    pub(super) continues: Option<usize>,
    /// The columns that an earlier export added.
    pub(super) earlier: Vec<usize>,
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

    /// Whether a row holds more than titles, rules such as `----` or units such as `(岁)`.
    pub(super) fn has_values(&self, sheet: &Sheet, row: usize) -> bool {
        let cells = &sheet.rows[row];
        let repeats = |header: usize| {
            let titles = &sheet.rows[header];
            let own = titles.len() - self.earlier.len().min(titles.len());
            cells.len() >= own.max(1)
                && cells.iter().zip(titles.iter()).all(|(cell, title)| cell == title)
        };
        if row < self.first_row() || self.header.rows.clone().any(repeats) {
            return false;
        }
        let is_value = |(at, cell): (usize, &str)| {
            let is_unit = row == self.first_row()
                && self.columns.iter().all(|column| column.text != at)
                && cell.trim_start().starts_with(['(', '（', '[']);
            cell.contains(char::is_alphanumeric) && !is_unit
        };
        match self.header.titles.len() <= 1 {
            // In a list, a dash is somebody's answer.
            true => filled(sheet, row) > 0,
            false => cells.iter().enumerate().any(is_value),
        }
    }
}

/// Looks at one sheet for one system's columns.
pub(super) struct Finder<'a> {
    system: &'a System,
    sheet: &'a Sheet,
    width: usize,
    earlier: Earlier,
}

impl<'a> Finder<'a> {
    pub fn new(system: &'a System, sheet: &'a Sheet) -> Self {
        Self { system, sheet, width: sheet.width(), earlier: Earlier::find(sheet) }
    }

    /// The columns that are the table's own.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|column| self.earlier.columns.binary_search(column).is_err())
    }

    /// The layout that a known title gives.
    pub fn by_title(&self) -> Option<Layout> {
        let first = first_full_row(self.sheet)?;
        let titled = |row: usize| {
            let header = Header::at(self.system, self.sheet, row);
            let titles: Vec<_> =
                self.own().map(|column| (column, self.classify(&header, column))).collect();
            let is_sure = titles.iter().any(|title| matches!(title.1, Title::Names(_)));
            let is_alone = filled(self.sheet, row) == 1 + self.earlier.columns.len()
                && !header.title(0).is_empty();
            let found = titles.iter().filter(|(column, title)| match title {
                Title::Names(_) => true,
                Title::MaybeNames(_) => {
                    is_alone && row <= first || self.holds_texts(header.rows.end, *column)
                }
                _ => false,
            });
            let texts: Vec<_> = found.map(|found| found.0).collect();
            // Below the first full row, 手术 is likelier a value than a title.
            (!texts.is_empty() && (is_sure || row <= first)).then(|| self.layout(header, texts))
        };
        let is_heading = |row: usize| {
            row < first && filled(self.sheet, row) == 1 && self.sheet.rows[row].len() == 1
        };
        top_rows(self.sheet).filter(|row| !is_heading(*row)).find_map(titled)
    }

    /// The layout of a sheet without a known title: every column that reads like the system's texts.
    pub fn by_content(&self) -> Layout {
        let first = first_full_row(self.sheet).filter(|first| first + 1 < self.sheet.rows.len());
        let is_value =
            |cell: &str| reads_like_text(self.system, cell) || cell.parse::<f64>().is_ok();
        let titles =
            first.filter(|row| self.width > 1 && !self.sheet.rows[*row].iter().any(is_value));
        let header =
            self.earlier.header.or(titles).map(|row| Header::at(self.system, self.sheet, row));
        let header = header.unwrap_or_default();
        let is_only = self.own().count() == 1;
        let texts =
            self.own().filter(|column| is_only || self.holds_texts(header.rows.end, *column));
        let texts = texts.collect();
        self.layout(header, texts)
    }

    /// The layout of a sheet that has no titles and goes on where the one at `at` stopped.
    pub fn continuing(&self, (at, before): (usize, &Layout)) -> Option<Layout> {
        let first = first_full_row(self.sheet)?;
        let is_known = |cell: &str| {
            !cell.is_empty() && before.header.titles.iter().any(|title| title == cell.trim())
        };
        let has_digit = |cell: &str| cell.contains(|char: char| char.is_ascii_digit());
        let cells = || self.sheet.rows[first].iter();
        let is_data = has_values(self.system, self.sheet, first)
            || cells().any(has_digit) && !cells().any(is_known);
        let holds = |column: &Column| self.holds_texts(0, column.text);
        // A short last page may have only abbreviations.
        let is_alike = self.width > 1
            && self.width == before.header.titles.len()
            && self.by_content().columns.is_empty();
        let fits = self.own().all(|column| column < before.header.titles.len());
        (is_data
            && fits
            && (before.columns.iter().any(holds)
                || is_alike && first == 0 && self.starts_with_figure()))
        .then(|| {
            let is_same = self
                .earlier
                .columns
                .first()
                .is_some_and(|first| before.earlier.first() == Some(first));
            Layout {
                header: Header { rows: 0..0, titles: before.header.titles.clone() },
                columns: before.columns.clone(),
                continues: Some(before.continues.unwrap_or(at)),
                earlier: if is_same { &before.earlier } else { &self.earlier.columns }.clone(),
            }
        })
    }

    fn starts_with_figure(&self) -> bool {
        self.sheet.cell(0, 0).contains(|char: char| char.is_ascii_digit())
    }

    /// The layout with these text columns, each paired with its codes.
    pub fn layout(&self, header: Header, texts: Vec<usize>) -> Layout {
        let mut columns: Vec<_> = texts.iter().map(|&text| Column { text, code: None }).collect();
        let others = self.own().filter(|column| !texts.contains(column));
        let mut codes: Vec<_> =
            others.map(|column| (column, self.classify(&header, column))).collect();
        codes.retain(|(column, title)| self.holds_codes(&header, *column, title));
        let keys: Vec<_> = texts.iter().map(|text| self.classify(&header, *text)).collect();
        for (column, title) in columns.iter_mut().zip(&keys) {
            let (Title::Names(key) | Title::MaybeNames(key)) = title else { continue };
            let fits = |code: &(usize, Title)| matches!(&code.1, Title::Codes(own) if own == key);
            // Where titles repeat, each column takes the leftmost codes that are still free.
            column.code = codes.iter().position(fits).map(|at| codes.remove(at).0);
        }
        // The codes of a column that the user left out are no other's.
        let left_out: Vec<_> = self
            .own()
            .filter(|column| !texts.contains(column))
            .map(|column| self.classify(&header, column))
            .collect();
        codes.retain(|code| !matches!(&code.1, Title::Codes(key) if left_out.contains(&Title::Names(key.clone()))));
        pair_by_position(&mut columns, codes.into_iter().map(|code| code.0).collect());
        // A column that the user wants coded is theirs, wherever it came from.
        let is_coded = texts.iter().any(|text| self.earlier.columns.contains(text));
        let earlier = if is_coded { Vec::new() } else { self.earlier.columns.clone() };
        Layout { columns, header, continues: None, earlier }
    }

    /// The columns that a layout leaves out, though they look like texts or codes.
    pub fn passed_over(&self, layout: &Layout) -> Vec<usize> {
        let is_used = |at: usize| {
            layout.columns.iter().any(|column| column.text == at || column.code == Some(at))
        };
        let is_notable = |column: &usize| {
            let title = self.classify(&layout.header, *column);
            matches!(title, Title::Names(_))
                || self.holds_texts(layout.first_row(), *column)
                || self.holds_codes(&layout.header, *column, &title)
        };
        self.own().filter(|column| !is_used(*column)).filter(is_notable).collect()
    }

    fn classify(&self, header: &Header, column: usize) -> Title {
        classify(self.system, header.title(column))
    }

    /// How many of a column's first filled cells fit, and how many there are.
    fn share(&self, top: usize, column: usize, fits: impl Fn(&str) -> bool) -> (usize, usize) {
        let cells =
            (top..self.sheet.rows.len()).take(SAMPLE_ROWS).map(|row| self.sheet.cell(row, column));
        let cells = cells.filter(|cell| !is_blank(cell)).take(SAMPLE_CELLS);
        cells.fold((0, 0), |(fitting, all), cell| (fitting + usize::from(fits(cell)), all + 1))
    }

    pub fn holds_texts(&self, top: usize, column: usize) -> bool {
        let (alike, all) = self.share(top, column, |cell| reads_like_text(self.system, cell));
        alike > 0 && alike * 3 >= all
    }

    fn holds_codes(&self, header: &Header, column: usize, title: &Title) -> bool {
        let is_code = |cell: &str| {
            let first = cell
                .trim()
                .split(['+', ',', ';', '|', '、', '，', '；'])
                .next()
                .unwrap_or_default();
            is_dotted_code(self.system, first)
                || first
                    .split_whitespace()
                    .next()
                    .is_some_and(|word| is_dotted_code(self.system, word))
        };
        // An amount such as 35.50 is a code too, but has no more places.
        let is_full_code = |cell: &str| {
            is_code(cell)
                && (self.system.syntax.split)(&tidy_code(cell))
                    .is_none_or(|parts| !parts.extension.is_empty())
                && !cell.trim().starts_with("0.")
                && cell.trim().find('.') != Some(1)
        };
        let (fitting, all) = match title {
            Title::Codes(_) => return true,
            Title::MaybeCodes => self.share(header.rows.end, column, is_code),
            // A title in words would have said so.
            Title::Other if is_opaque(header.title(column)) => {
                self.share(header.rows.end, column, is_full_code)
            }
            _ => return false,
        };
        fitting * 2 > all
    }
}

/// Whether a title is missing, or is a field's name such as `P490`, `F12` or `SSBM`.
fn is_opaque(title: &str) -> bool {
    title.is_ascii()
        && (title.contains(|char: char| char.is_ascii_digit())
            || !title.contains(char::is_lowercase))
}

/// Gives the columns that have no codes yet those that stand by them.
fn pair_by_position(columns: &mut [Column], codes: Vec<usize>) {
    let texts: Vec<_> = columns.iter().map(|column| column.text).collect();
    let mut lacking: Vec<_> = columns.iter_mut().filter(|column| column.code.is_none()).collect();
    if lacking.len() == codes.len() {
        lacking.iter_mut().zip(codes).for_each(|(column, code)| column.code = Some(code));
        return;
    }
    let codes_lead =
        lacking.first().zip(codes.first()).is_some_and(|(column, code)| *code < column.text);
    for column in lacking {
        let is_clear = |code: &usize| {
            !texts
                .iter()
                .any(|text| (column.text.min(*code) + 1..column.text.max(*code)).contains(text))
        };
        let (before, after) = codes.split_at(codes.partition_point(|code| *code < column.text));
        column.code =
            if codes_lead { before.last() } else { after.first() }.copied().filter(is_clear);
    }
}
