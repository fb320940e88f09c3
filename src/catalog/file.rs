//! Reading a catalog from a table.
//!
//! Columns are found by what they hold, since many catalogs have no header.

use super::{Catalog, Entry, MAX_ENTRIES, MAX_NAME_CHARS};
use crate::{
    procedure::SYSTEM,
    system::System,
    table::{self, Place, Sheet},
    text::clean_name,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// How many rows decide what a column holds.
const SAMPLE_ROWS: usize = 2_000;
/// How many bad rows a message names.
pub const NAMED_ROWS: usize = 5;

/// Why a file is no catalog.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is no table.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// No sheet has both columns.
    #[error("found no column of ICD-9-CM-3 codes (such as 51.2300) beside a column of names")]
    NoColumns,
    /// Some rows are bad.
    #[error("{}", list(.0))]
    Rows(Vec<Fault>),
    /// The rows are good, and their number is not.
    #[error(transparent)]
    Entries(#[from] super::Error),
}

/// A bad row.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    /// Where it is.
    pub place: Place,
    /// What is wrong with it.
    pub cause: Cause,
}

/// What is wrong with a row, with its code.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// It has a name and no code.
    #[error("the code is missing")]
    NoCode,
    /// Its code has the wrong shape.
    #[error("{0:?} is not an ICD-9-CM-3 code")]
    BadCode(String),
    /// It has a code and no name.
    #[error("{0} has no name")]
    NoName(String),
    /// Its name is too long.
    #[error("the name has more than {MAX_NAME_CHARS} characters")]
    LongName,
    /// Its code could be either of two.
    #[error("{0} was saved as a number and has lost its zeros; format the codes as text")]
    LostZeros(String),
}

fn list(faults: &[Fault]) -> String {
    let named: Vec<_> = faults.iter().take(NAMED_ROWS).map(Fault::to_string).collect();
    match faults.len() - named.len() {
        0 => named.join("; "),
        more => format!("{}; and {more} more rows", named.join("; ")),
    }
}

impl Catalog {
    /// Reads a workbook or text file of codes and names, with or without a header.
    pub fn read(system: &'static System, bytes: &[u8]) -> Result<Self, Error> {
        let sheets = code_sheets(bytes)?;
        let mut found: Vec<_> =
            sheets.iter().filter_map(|sheet| Some((sheet, Columns::find(sheet)?))).collect();
        // The national catalog has a sheet of hints, which is no list of entries.
        let hint_sheets = found.extract_if(.., |(sheet, _)| sheet.name.contains("另编码"));
        let hint_sheets: Vec<_> = hint_sheets.collect();
        found.sort_by_key(|(sheet, _)| Reverse(sheet.rows.len()));
        if found.is_empty() {
            return Err(Error::NoColumns);
        }
        let (mut entries, mut known) = (Vec::new(), FxHashSet::default());
        for (sheet, columns) in &found {
            let mut more = columns.entries(sheet)?;
            more.retain(|entry| !known.contains(&entry.code));
            known.extend(more.iter().map(|entry| entry.code.clone()));
            entries.append(&mut more);
        }
        for (sheet, columns) in &hint_sheets {
            let hints = columns.hints(sheet);
            for entry in entries.iter_mut().filter(|entry| entry.code_also.is_none()) {
                let mut prefixes = (2..=entry.code.len()).rev().map(|end| &entry.code[..end]);
                entry.code_also = prefixes.find_map(|prefix| hints.get(prefix).cloned());
            }
        }
        Ok(Self::of(system, entries)?)
    }
}

/// Reads a table whose rows may also be a code, spaces, and the rest of the line.
pub(crate) fn code_sheets(bytes: &[u8]) -> Result<Vec<Sheet>, table::Error> {
    fn split(cell: &str) -> Option<(&str, &str)> {
        cell.trim().split_once(|char: char| char.is_whitespace() || char == '，')
    }
    let is_spaced = |sheet: &Sheet| {
        let firsts = || sheet.rows.iter().filter_map(|row| row.first()).take(SAMPLE_ROWS);
        let spaced = firsts().filter_map(|cell| split(cell)).filter(|cut| is_dotted_code(cut.0));
        spaced.count() * 2 >= firsts().count().max(1)
    };
    let mut sheets = table::read(bytes)?;
    for sheet in sheets.iter_mut().filter(|sheet| is_spaced(sheet)) {
        if !table::is_workbook(bytes) && sheet.width() > 1 {
            *sheet = table::read_list(bytes)?;
        }
        for row in sheet.rows.iter_mut().filter(|row| row.len() == 1) {
            if let Some((code, rest)) = split(&row[0]) {
                *row = vec![code.to_owned(), rest.to_owned()];
            }
        }
    }
    Ok(sheets)
}

/// A cell's code without what typing and spreadsheets add: padding, an apostrophe, full-width
/// forms, a decimal comma. Its letter case is kept.
pub(crate) fn tidy_code(cell: &str) -> String {
    let plain = |char: char| match char {
        ',' => Some('.'),
        '\'' | '\u{200b}' | '\u{feff}' => None,
        '！'..='～' => char::from_u32(char as u32 - 0xfee0),
        _ => Some(char),
    };
    cell.trim().chars().filter_map(plain).collect()
}

/// `code` with the leading zero that a spreadsheet drops from `01.24`.
pub(crate) fn with_leading_zero(code: &str) -> String {
    let category = code.split('.').next().unwrap_or_default();
    if category.len() == 1 { format!("0{code}") } else { code.to_owned() }
}

/// `code` with zeros added until it has `places` characters after the point.
pub(crate) fn with_places(code: &str, places: usize) -> String {
    let (category, tail) = code.split_once('.').unwrap_or((code, ""));
    format!("{category}.{tail:0<places$}")
}

/// Whether a cell is a code with a point, which tells it from a serial number.
pub(crate) fn is_dotted_code(cell: &str) -> bool {
    let code = with_leading_zero(&tidy_code(cell));
    code.contains('.') && !code.ends_with('.') && SYSTEM.code(&code).is_some()
}

/// Where a sheet keeps what.
struct Columns {
    /// The first row of entries.
    start: usize,
    code: usize,
    /// 附加编码, which holds the code of a row that can never be the principal procedure.
    extra_code: Option<usize>,
    name: usize,
    english: Option<usize>,
    code_also: Vec<usize>,
}

impl Columns {
    fn find(sheet: &Sheet) -> Option<Self> {
        let dotted = sheet.rows.iter().position(|row| row.iter().any(|c| is_dotted_code(c)))?;
        let width = sheet.width();
        let step = (sheet.rows.len() - dotted).div_ceil(SAMPLE_ROWS);
        let sample = || (dotted..sheet.rows.len()).step_by(step);
        let distinct = |column: usize, fits: fn(&str) -> bool| {
            let cells = sample().map(|row| sheet.cell(row, column));
            cells.filter(|cell| fits(cell)).collect::<FxHashSet<_>>().len()
        };
        let titled = |column: usize, words: &[&str]| {
            let is_title = |cell: &str| {
                let title: String = clean_name(cell).into_iter().collect();
                title.chars().count() <= 12 && words.iter().any(|word| title.contains(word))
            };
            let mut above = (0..dotted).rev().filter(|row| sheet.rows[*row].len() > 1).take(3);
            above.any(|row| is_title(sheet.cell(row, column)))
        };
        let code_also: Vec<_> =
            (0..width).filter(|c| titled(*c, &["另编码", "codealso"])).collect();
        let extra_code = (0..width).find(|column| titled(*column, &["附加"]));
        let is_free = |column: &usize| !code_also.contains(column) && Some(*column) != extra_code;
        // The first of the columns that are about as varied as the most varied one.
        let most_varied = |order: Vec<usize>, fits: fn(&str) -> bool| {
            let counts = order.into_iter().filter(is_free).map(|c| (c, distinct(c, fits)));
            let counts: Vec<_> = counts.collect();
            let most = counts.iter().map(|count| count.1).max().filter(|most| *most > 0)?;
            counts.into_iter().find(|count| count.1 * 10 >= most * 8)
        };
        let (code, codes) = most_varied((0..width).collect(), is_dotted_code)?;
        let beside = || (code + 1..width).chain((0..code).rev());
        let has_chinese = |cell: &str| cell.chars().any(|char| ('一'..='鿿').contains(&char));
        let is_words = |cell: &str| cell.is_ascii() && cell.contains(['a', 'e', 'i', 'o', 'y']);
        let english = most_varied(beside().collect(), is_words)
            .filter(|(c, count)| count * 2 > codes && !titled(*c, &["拼音", "简码", "助记"]));
        let chinese = most_varied(beside().collect(), has_chinese);
        let name = chinese.filter(|(_, count)| count * 2 > codes || codes < 4).or(english)?.0;
        let english = english.map(|found| found.0).filter(|english| *english != name);
        // Category headings such as `00` come before the first code with a point.
        let is_entry = |row: &usize| {
            SYSTEM.code(&with_leading_zero(&tidy_code(sheet.cell(*row, code)))).is_some()
        };
        let start = (0..dotted).find(is_entry).unwrap_or(dotted);
        Some(Self { start, code, extra_code, name, english, code_also })
    }

    fn entries(&self, sheet: &Sheet) -> Result<Vec<Entry>, Error> {
        let (mut entries, mut rows, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        let title = (0..self.start).rev().map(|row| sheet.cell(row, self.code));
        let title = title.map(tidy_code).find(|title| !title.is_empty());
        for row in self.start..sheet.rows.len() {
            let has_code = !sheet.cell(row, self.code).trim().is_empty();
            let column = self.extra_code.filter(|_| !has_code).unwrap_or(self.code);
            let (code, name) = (tidy_code(sheet.cell(row, column)), sheet.cell(row, self.name));
            let (name, is_code) = (name.trim(), SYSTEM.code(&with_leading_zero(&code)).is_some());
            // Chapter titles, totals and repeated headers have no code, nor an attempt at one.
            let is_wordy = !code.is_ascii() && !name.is_empty();
            let is_remark = code.is_empty() || name.is_empty() || Some(&code) == title.as_ref();
            let is_total = ["合计", "总计", "total"].contains(&code.to_lowercase().as_str());
            let is_chapter = is_wordy && code.starts_with('第') || is_code_range(&code);
            let filled = sheet.rows[row].iter().filter(|cell| !cell.trim().is_empty()).count();
            let cause = match clean_name(name).len() {
                _ if code.is_empty()
                    && !name.is_empty()
                    && (filled > 1 || name.ends_with('术')) =>
                {
                    Cause::NoCode
                }
                _ if !is_code && (is_remark || is_total || is_chapter) => continue,
                _ if !is_code => Cause::BadCode(shorten(&code)),
                0 => Cause::NoName(code),
                1..=MAX_NAME_CHARS => {
                    let english = self.english.map(|column| sheet.cell(row, column).trim());
                    let english = english.filter(|name| !name.is_empty()).map(str::to_owned);
                    let code_also = self.hint(sheet, row);
                    entries.push(Entry {
                        code,
                        name: name.to_owned(),
                        english,
                        code_also,
                        ..Entry::default()
                    });
                    rows.push((row, sheet.is_number(row, column)));
                    continue;
                }
                _ => Cause::LongName,
            };
            faults.push(Fault { place: sheet.place(row), cause });
        }
        if entries.len() > MAX_ENTRIES {
            return Err(super::Error::TooLarge(entries.len()).into());
        }
        for at in restore_zeros(&mut entries, |at| rows[at].1) {
            let cause = Cause::LostZeros(entries[at].code.clone());
            faults.push(Fault { place: sheet.place(rows[at].0), cause });
        }
        if faults.is_empty() { Ok(entries) } else { Err(Error::Rows(faults)) }
    }

    fn hint(&self, sheet: &Sheet, row: usize) -> Option<String> {
        let parts = self.code_also.iter().map(|column| sheet.cell(row, *column).trim());
        let hint = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
        (!hint.is_empty()).then_some(hint)
    }

    /// The hints of each code. A row without a code continues the one above.
    fn hints(&self, sheet: &Sheet) -> FxHashMap<String, String> {
        let (mut hints, mut code) = (FxHashMap::<_, String>::default(), String::new());
        for row in self.start..sheet.rows.len() {
            if !sheet.cell(row, self.code).trim().is_empty() {
                code = tidy_code(sheet.cell(row, self.code));
            }
            if let Some(hint) = self.hint(sheet, row) {
                let all = hints.entry(code.clone()).or_default();
                all.extend([if all.is_empty() { "" } else { "；" }, &hint]);
            }
        }
        hints
    }
}

/// Gives back the zeros that codes lost as numbers, and returns the entries that stay ambiguous.
fn restore_zeros(entries: &mut [Entry], stored_as_number: impl Fn(usize) -> bool) -> Vec<usize> {
    // A text file shows that it went through a spreadsheet by a category of one digit.
    let all_damaged = (entries.iter().enumerate())
        .any(|(at, entry)| !stored_as_number(at) && with_leading_zero(&entry.code) != entry.code);
    let is_numeric = |code: &str| code.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let damaged: Vec<usize> = (0..entries.len())
        .filter(|at| stored_as_number(*at) || all_damaged && is_numeric(&entries[*at].code))
        .collect();
    for entry in entries.iter_mut() {
        entry.code = with_leading_zero(&entry.code);
    }
    if damaged.is_empty() {
        return damaged;
    }
    let is_extended = entries.iter().any(|entry| entry.code.len() > "51.23".len());

    for at in &damaged {
        let code = &mut entries[*at].code;
        let padded = with_places(code, if is_extended { 4 } else { 2 });
        if is_extended || (SYSTEM.syntax.is_standard)(&padded) {
            *code = padded;
        }
    }
    let mut names: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for entry in entries.iter() {
        names.entry(&entry.code).or_default().insert(&entry.name);
    }
    damaged.into_iter().filter(|at| names[entries[*at].code.as_str()].len() > 1).collect()
}

fn is_code_range(cell: &str) -> bool {
    cell.split_once('-').is_some_and(|(from, to)| SYSTEM.code(from).and(SYSTEM.code(to)).is_some())
}

fn shorten(cell: &str) -> String {
    cell.chars().take(30).collect()
}
