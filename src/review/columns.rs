//! Finding a sheet's header and its procedure columns.

use super::titles::{Title, classify};
use crate::table::Sheet;
use serde::{Deserialize, Serialize};

/// How many filled rows may stand above a header.
const HEADER_ROWS: usize = 30;
/// How many rows decide what an untitled column holds.
const SAMPLE_ROWS: usize = 200;
/// Most procedure names have one of these, and few diagnoses do.
const PROCEDURE_WORDS: [&str; 14] = [
    "术",
    "切除",
    "镜",
    "置入",
    "植入",
    "造影",
    "穿刺",
    "活检",
    "引流",
    "缝合",
    "置换",
    "剖宫产",
    "置管",
    "透析",
];

/// A column of procedure text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// Its position.
    pub text: usize,
    /// The position of the codes that the file already gives for it.
    pub code: Option<usize>,
}

/// Where a sheet keeps its procedures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The row of titles.
    pub header: Option<usize>,
    /// The columns to code, left to right. None, where the sheet is passed over.
    pub columns: Vec<Column>,
}

impl Layout {
    /// The layout that a known title gives.
    pub(super) fn by_title(sheet: &Sheet) -> Option<Self> {
        let titled = |row: usize| {
            let titles: Vec<_> = sheet.rows.get(row)?.iter().map(|cell| classify(cell)).collect();
            let is_sure = titles.iter().any(|title| matches!(title, Title::Names(_)));
            let found = titles.iter().enumerate().filter(|(column, title)| match title {
                Title::Names(_) => true,
                Title::MaybeNames(_) if !is_sure && titles.len() == 1 => true,
                Title::MaybeNames(_) => holds_procedures(sheet, row + 1, *column),
                _ => false,
            });
            let found: Vec<_> = found.map(|found| found.0).collect();
            (!found.is_empty()).then_some((row, found, is_sure))
        };
        let first = first_full_row(sheet)?;
        let rows = || top_rows(sheet).filter(|row| *row >= first || filled(sheet, *row) > 1);
        let mut candidates = rows().filter_map(titled);
        // Below the first full row, 手术 is likelier a value than a title.
        let (mut header, mut texts, _) = candidates.find(|found| found.2 || found.0 <= first)?;
        // Front sheets give field names and Chinese titles in two rows.
        if let Some((row, found, true)) = titled(header + 1) {
            (header, texts) = (row, found);
        }
        Some(Self::with_columns(sheet, Some(header), texts))
    }

    /// The layout of a sheet without a known title: every column that reads like procedures.
    pub(super) fn by_content(sheet: &Sheet) -> Self {
        let first = first_full_row(sheet).unwrap_or(0);
        let width = sheet.width();
        let is_value = |cell: &String| reads_like_procedure(cell) || cell.parse::<f64>().is_ok();
        let has_titles = width > 1 && !sheet.rows[first].iter().any(is_value);
        let header = (has_titles && first + 1 < sheet.rows.len()).then_some(first);
        let start = header.map_or(0, |row| row + 1);
        let mut texts: Vec<_> = (0..width).filter(|c| holds_procedures(sheet, start, *c)).collect();
        if width == 1 {
            texts = vec![0];
        }
        Self::with_columns(sheet, header, texts)
    }

    /// The layout with these text columns, each paired with its codes.
    pub(super) fn with_columns(sheet: &Sheet, header: Option<usize>, texts: Vec<usize>) -> Self {
        let titles = header.map_or(&[][..], |row| &sheet.rows[row]);
        let titles: Vec<_> = titles.iter().map(|cell| classify(cell)).collect();
        let codes = titles.iter().enumerate().filter_map(|(column, title)| match title {
            Title::Codes(key) => Some((column, key)),
            _ => None,
        });
        let mut codes: Vec<_> = codes.collect();
        let is_only_pair = texts.len() == 1 && codes.len() == 1;
        let columns = texts.into_iter().map(|text| {
            let fits = |(_, code): &(usize, &String)| match titles.get(text) {
                Some(Title::Names(key) | Title::MaybeNames(key)) if key == *code => true,
                _ => is_only_pair,
            };
            // Where titles repeat, each column takes the leftmost codes that are still free.
            Column { text, code: codes.iter().position(fits).map(|at| codes.remove(at).0) }
        });
        Self { header, columns: columns.collect() }
    }

    /// Whether a row holds more than rules such as `----` or, below the header, units such as `(岁)`.
    pub(super) fn has_values(&self, sheet: &Sheet, row: usize) -> bool {
        let may_be_list = self.header.is_none_or(|header| sheet.rows[header].len() == 1);
        let is_value = |(at, cell): (usize, &String)| {
            let is_unit = row == self.first_row()
                && self.columns.iter().all(|column| column.text != at)
                && cell.trim_start().starts_with(['(', '（', '[']);
            cell.contains(char::is_alphanumeric) && !is_unit
        };
        match may_be_list {
            // In a list, a dash is somebody's answer.
            true => filled(sheet, row) > 0,
            false => sheet.rows[row].iter().enumerate().any(is_value),
        }
    }

    /// The first row below the header.
    pub fn first_row(&self) -> usize {
        self.header.map_or(0, |row| row + 1)
    }
}

/// The first rows that hold anything.
pub(super) fn top_rows(sheet: &Sheet) -> impl Iterator<Item = usize> {
    (0..sheet.rows.len()).filter(|row| filled(sheet, *row) > 0).take(HEADER_ROWS)
}

fn filled(sheet: &Sheet, row: usize) -> usize {
    sheet.rows[row].iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The first row that is too full to be a title above the table.
fn first_full_row(sheet: &Sheet) -> Option<usize> {
    let most = top_rows(sheet).map(|row| filled(sheet, row)).max()?;
    top_rows(sheet).find(|row| filled(sheet, *row) * 2 > most)
}

fn reads_like_procedure(cell: &str) -> bool {
    let is_about_one = ["术后", "术前", "术者"].iter().any(|word| cell.contains(word));
    let is_title = cell.trim_end().ends_with("手术") && cell.chars().count() <= 4
        || cell.trim_start().starts_with("手术")
        || cell.contains("手术室");
    !is_about_one && !is_title && PROCEDURE_WORDS.iter().any(|word| cell.contains(word))
}

fn holds_procedures(sheet: &Sheet, start: usize, column: usize) -> bool {
    let cells = (start..sheet.rows.len()).take(50 * SAMPLE_ROWS).map(|row| sheet.cell(row, column));
    let cells: Vec<_> = cells.filter(|cell| !is_blank(cell)).take(SAMPLE_ROWS).collect();
    let alike = cells.iter().filter(|cell| reads_like_procedure(cell)).count();
    alike > 0 && alike * 3 >= cells.len()
}

/// Whether a cell is empty, or a dash, which means none.
pub(super) fn is_blank(cell: &str) -> bool {
    cell.chars().all(|char| char.is_whitespace() || "-－—–―/\u{200b}\u{feff}".contains(char))
}
