//! Recognizing the columns that an earlier export added, so that the next one replaces them.

use super::{
    Finding,
    fields::{self, *},
    header::top_rows,
    titles::{Title, classify},
};
use crate::{
    SYSTEMS,
    coder::Status,
    system::System,
    table::{Row, Sheet},
};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Earlier {
    /// The row of their titles, if they have any.
    pub header: Option<usize>,
    /// Those to replace, in order.
    pub columns: Vec<usize>,
    /// Those with the results of a system that is not coded now, in order. They stay.
    kept: Vec<usize>,
}

impl Earlier {
    /// Finds them in a sheet that is to be coded in `systems`.
    pub fn find(systems: &[&System], sheet: &Sheet) -> Self {
        let titled = top_rows(sheet).find_map(|row| {
            let columns = by_titles(&sheet.rows[row]);
            (!columns.is_empty()).then(|| (Some(row), blocks(&sheet.rows[row], &columns)))
        });
        let untitled = || (None, by_values(sheet).into_iter().map(Vec::from_iter).collect());
        let (header, blocks) = titled.unwrap_or_else(untitled);
        let (kept, replaced): (Vec<_>, Vec<_>) =
            blocks.into_iter().partition(|block| is_foreign(systems, sheet, header, block));
        Self { header, columns: replaced.concat(), kept: kept.concat() }
    }

    /// Whether an export added this column.
    pub fn has(&self, column: usize) -> bool {
        [&self.columns, &self.kept].iter().any(|all| all.binary_search(&column).is_ok())
    }

    /// How many columns exports added.
    pub fn count(&self) -> usize {
        self.columns.len() + self.kept.len()
    }

    /// The rows that only repeat the row above for another of its entries, given the export's
    /// columns.
    pub fn copies(&self, sheet: &Sheet, ours: &[usize]) -> Vec<usize> {
        let (mut copies, mut first) = (Vec::new(), 0);
        let Some(start) = ours.first() else { return copies };
        let is_mention = |column: &usize| {
            self.header.is_some_and(|row| bare(sheet.cell(row, *column)).0 == MENTION[0])
        };
        let has_notes = ours.iter().any(is_mention);
        for row in 1..sheet.rows.len() {
            let is_copied = |column: usize| {
                let (cell, original) = (sheet.cell(row, column), sheet.cell(first, column));
                cell == original
                    || cell.is_empty() && (has_notes || original.len() > REPEATED_BYTES)
            };
            let width = sheet.rows[row].len().max(sheet.rows[first].len());
            let is_copy = !sheet.cell(row, *start).is_empty()
                && (0..width)
                    .all(|column| is_copied(column) || ours.binary_search(&column).is_ok())
                && ours.iter().any(|column| sheet.cell(row, *column) != sheet.cell(first, *column));
            // The row of titles is no row's original, though a list of notes may be blank below it.
            if is_copy && Some(first) > self.header { copies.push(row) } else { first = row }
        }
        copies
    }
}

/// An export's columns, cut before the results of each further text.
fn blocks(titles: &Row, columns: &[usize]) -> Vec<Vec<usize>> {
    let title = |column: &usize| bare(&titles[*column]).0;
    let leads = |title: &str| SOURCE.contains(&title) || MENTION.contains(&title);
    let starts = |title: &str| leads(title) || CODE.contains(&title);
    let runs = columns.chunk_by(|before, next| leads(title(before)) || !starts(title(next)));
    runs.map(<[usize]>::to_vec).collect()
}

/// Whether a block holds only the results of other systems: by its codes or, if it has none, by
/// the source column that its titles name.
fn is_foreign(systems: &[&System], sheet: &Sheet, header: Option<usize>, block: &[usize]) -> bool {
    let title = |column: usize| header.map_or("", |row| sheet.cell(row, column));
    let titled = block.iter().find(|column| CODE.contains(&bare(title(**column)).0));
    let Some(&codes) = titled.or(block.first()) else { return false };
    let has_codes = |system: &System| {
        let cells = (0..sheet.rows.len()).map(|row| sheet.cell(row, codes));
        cells.filter_map(|cell| cell.split('|').next()).any(|code| system.code(code).is_some())
    };
    let source = title(codes).split_once(" (").map_or("", |parts| parts.1);
    let is_named = |system: &System| {
        matches!(classify(system, source), Title::Names(_) | Title::MaybeNames(_))
    };
    let mut others = SYSTEMS.into_iter().filter(|system| !systems.contains(system));
    others.any(|other| {
        has_codes(other) || is_named(other) && !systems.iter().any(|own| is_named(own))
    }) && !systems.iter().any(|own| has_codes(own))
}

/// A table may have a `code` or a 归一名称 of its own, so only the titles of a whole block count.
/// A coder may have put other columns among them.
fn by_titles(row: &Row) -> Vec<usize> {
    let in_style = |has_prefix: bool| {
        let titles = row.iter().map(bare).enumerate();
        // Chinese titles always have the prefix.
        let titles = titles.filter(|(_, title)| {
            title.1 == has_prefix
                && (has_prefix || title.0.is_ascii() || title.0.starts_with(DETAIL[0]))
        });
        let titles: Vec<_> = titles.map(|(column, title)| (column, title.0)).collect();
        let find =
            |word: Word, from: usize| (from..titles.len()).find(|at| word.contains(&titles[*at].1));
        let confirmed = find(CONFIRMED, find(CONFIDENCE, find(STATUS, 0)?)?)?;
        let mut start = (0..confirmed).rfind(|at| CODE.contains(&titles[*at].1))?;
        let mention = start.saturating_sub(MENTION.len());
        if titles[mention..start].iter().map(|title| title.1).eq(MENTION) {
            start = mention;
        }
        start -= usize::from(start > 0 && SOURCE.contains(&titles[start - 1].1));
        let mut words = vec![
            SOURCE,
            CODE,
            NAME,
            INSURANCE_CODE,
            CLINICAL_CODE,
            STATUS,
            CONFIDENCE,
            CONFIRMED,
            AUDIT,
        ];
        words.extend(MENTION.map(|title| [title; 2]));
        // Older exports lack both, and a coder may have added either.
        if find(REASON, start).and_then(|reason| find(RULE, reason)).is_some() {
            words.extend([REASON, RULE]);
        }
        let mut columns = Vec::new();
        for &(column, title) in &titles[start..] {
            let known = words.iter().position(|word| word.contains(&title));
            if known.is_some() || DETAIL.iter().any(|start| title.starts_with(start)) {
                columns.push(column);
            }
            // Without the prefix there is one block, so a title that comes again is a coder's.
            if let Some(at) = known.filter(|_| !has_prefix) {
                words.remove(at);
            }
        }
        Some(columns)
    };
    let mut columns: Vec<_> = [false, true].into_iter().filter_map(in_style).flatten().collect();
    columns.sort_unstable();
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

/// The blocks of such columns in a sheet that had no row for titles, by the words in its first rows.
fn by_values(sheet: &Sheet) -> Vec<Range<usize>> {
    let statuses = [Some(Status::Confident), Some(Status::Review), Some(Status::NoMatch), None]
        .map(fields::status);
    let findings = [
        None,
        Some(Finding::NotInCatalog),
        Some(Finding::Heading),
        Some(Finding::Grey),
        Some(Finding::Disagrees),
    ]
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
    let mut blocks = Vec::<Range<usize>>::new();
    for status in (3..width).filter(is_status) {
        let has_mapping = cells(status - 2).any(|name| !name.is_ascii());
        let mut end = status + 3;
        end += usize::from(cells(end).next().is_some() && holds_words(end, &findings));
        if holds_words(
            end,
            &[
                &REASONS.map(|reason| reason.1)[..],
                &DIAGNOSIS_REASONS.map(|reason| reason.1),
                &[LEARNED],
            ]
            .concat(),
        ) {
            let is_rule = |cell: &str| {
                cell.starts_with(char::is_lowercase)
                    && cell.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_".contains(&byte))
            };
            end += 1 + usize::from(holds(end + 1, &is_rule));
        }
        let start =
            (status - 2 - usize::from(has_mapping)).max(blocks.last().map_or(0, |last| last.end));
        blocks.push(start..end);
    }
    blocks
}
