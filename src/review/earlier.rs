//! Recognizing the columns that an earlier export added, so that the next one replaces them.

use super::{
    Finding,
    fields::{self, *},
    header::top_rows,
};
use crate::{
    coder::Status,
    table::{Row, Sheet},
};

#[derive(Default)]
pub(super) struct Earlier {
    /// The row of their titles, if they have any.
    pub header: Option<usize>,
    /// In order.
    pub columns: Vec<usize>,
}

impl Earlier {
    pub fn find(sheet: &Sheet) -> Self {
        let titled = top_rows(sheet).find_map(|row| {
            let columns = by_titles(&sheet.rows[row]);
            (!columns.is_empty()).then_some(Self { header: Some(row), columns })
        });
        titled.unwrap_or_else(|| Self { header: None, columns: by_values(sheet) })
    }
}

/// A table may have a `code` or a 归一名称 of its own, so only a whole block counts.
fn by_titles(row: &Row) -> Vec<usize> {
    let is = |column: usize, word: Word| {
        row.get(column).is_some_and(|title| word.contains(&bare(title).0))
    };
    let is_detail = |column: usize| {
        row.get(column)
            .is_some_and(|title| DETAIL.iter().any(|start| bare(title).0.starts_with(start)))
    };
    let anchors = (0..row.len())
        .filter(|at| is(*at, STATUS) && is(at + 1, CONFIDENCE) && is(at + 2, CONFIRMED));
    let mut columns = Vec::new();
    for status in anchors {
        let has_prefix = bare(&row[status]).1;
        // Chinese titles always have it.
        if !has_prefix && !row[status].is_ascii() {
            continue;
        }
        let is_alike =
            |column: usize| row.get(column).is_some_and(|title| bare(title).1 == has_prefix);
        let (mut start, mut end) = (status, status + 3);
        let mention = MENTION.map(|title| [title; 2]).into_iter().rev();
        for word in [CLINICAL_CODE, INSURANCE_CODE, NAME, CODE] {
            start -= usize::from(start > 0 && is(start - 1, word) && is_alike(start - 1));
        }
        if (1..).zip(mention).all(|(back, word)| start >= back && is(start - back, word)) {
            start -= MENTION.len();
        }
        start -= usize::from(start > 0 && is(start - 1, SOURCE) && is_alike(start - 1));
        for word in [AUDIT, REASON, RULE] {
            end += usize::from(is(end, word) && is_alike(end));
        }
        end +=
            (end..row.len()).take_while(|column| is_detail(*column) && is_alike(*column)).count();
        columns.extend(start..end);
    }
    columns
}

/// A title without our prefix and its source column's title, and whether it had the prefix.
fn bare(title: &str) -> (&str, bool) {
    let title = title.trim();
    match PREFIX.iter().find_map(|prefix| title.strip_prefix(prefix)) {
        Some(rest) => (rest.split_once(" (").map_or(rest, |parts| parts.0), true),
        None => (title, false),
    }
}

/// The same in a sheet that had no row for titles, by the words in its first rows.
fn by_values(sheet: &Sheet) -> Vec<usize> {
    let statuses = [Some(Status::Confident), Some(Status::Review), Some(Status::NoMatch), None]
        .map(fields::status);
    let findings =
        [None, Some(Finding::NotInCatalog), Some(Finding::Heading), Some(Finding::Disagrees)]
            .map(fields::finding);
    let rows: Vec<_> = top_rows(sheet).collect();
    let cells = |column: usize| {
        rows.iter().map(move |row| sheet.cell(*row, column)).filter(|cell| !cell.is_empty())
    };
    // These columns will be overwritten, so every row must bear them out.
    let holds = |column: usize, fits: &dyn Fn(&str) -> bool| {
        let mut all = (0..sheet.rows.len()).map(|row| sheet.cell(row, column));
        all.all(|cell| cell.split('|').all(|part| part.is_empty() || fits(part)))
    };
    let holds_words = |column: usize, words: &[Word]| {
        holds(column, &|cell| words.iter().any(|word| word.contains(&cell)))
    };
    let is_status = |column: &usize| {
        let first = |column: usize| cells(column).next();
        first(*column).is_some_and(|cell| statuses.iter().any(|word| word.contains(&cell)))
            && first(column + 2).is_some()
            && holds_words(*column, &statuses)
            && holds_words(column + 2, &[YES, NO])
    };
    let width = rows.iter().map(|row| sheet.rows[*row].len()).max().unwrap_or(0);
    let mut columns = Vec::new();
    for status in (3..width).filter(is_status) {
        let has_mapping = cells(status - 2).any(|name| !name.is_ascii());
        let mut end = status + 3;
        end += usize::from(cells(end).next().is_some() && holds_words(end, &findings));
        if holds_words(end, &REASONS.map(|reason| reason.1)) {
            let is_rule = |cell: &str| {
                cell.starts_with(char::is_lowercase)
                    && cell.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
            };
            end += 1 + usize::from(holds(end + 1, &is_rule));
        }
        let start =
            (status - 2 - usize::from(has_mapping)).max(columns.last().map_or(0, |last| last + 1));
        columns.extend(start..end);
    }
    columns
}
