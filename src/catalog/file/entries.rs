//! Turning a catalog's rows into entries.

use super::{
    Cause, Error, Fault,
    codes::{code_in, pair_of, tidy_code, with_leading_zero, with_places},
    columns::{Columns, Level},
    grey,
};
use crate::{
    catalog::{self, Detail, Entry, MAX_ENTRIES, MAX_NAME_CHARS},
    system::System,
    text::clean_name,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Fewer rows say too little about whether they repeat.
const ENOUGH_ROWS: usize = 10;

pub(super) fn entries(columns: &Columns) -> Result<Vec<Entry>, Error> {
    if let Some(column) = columns.patient_column() {
        return Err(Error::Patients(Some(column)));
    }
    let Columns { system, sheet, .. } = *columns;
    let (mut entries, mut rows, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    for row in columns.start..sheet.rows.len() {
        let is_filled = |level: &&Level| !sheet.cell(row, level.code).trim().is_empty();
        let level = columns.levels.iter().find(is_filled).copied().unwrap_or(columns.finest());
        match entry(columns, row, level) {
            Ok(Some(entry)) => {
                entries.push(entry);
                rows.push((row, sheet.is_number(row, level.code)));
            }
            Ok(None) => {}
            Err(cause) => faults.push(Fault { place: sheet.place(row), cause }),
        }
        if entries.len() > MAX_ENTRIES {
            return Err(catalog::Error::TooLarge(sheet.rows.len() - columns.start).into());
        }
    }
    let distinct: FxHashSet<_> = entries.iter().map(|entry| (&entry.code, &entry.name)).collect();
    if entries.len() >= ENOUGH_ROWS && distinct.len() * 2 < entries.len() {
        return Err(Error::Patients(None));
    }
    for at in restore_zeros(system, &mut entries, |at| rows[at].1) {
        let cause = Cause::LostZeros(entries[at].code.clone());
        faults.push(Fault { place: sheet.place(rows[at].0), cause });
    }
    if faults.is_empty() { Ok(entries) } else { Err(Error::Rows(faults)) }
}

/// A row's entry, unless it is a remark.
fn entry(columns: &Columns, row: usize, level: Level) -> Result<Option<Entry>, Cause> {
    let Columns { system, sheet, .. } = *columns;
    let cell = |column: usize| sheet.cell_or_above(row, column).trim();
    let (code, name) = (tidy_code(sheet.cell(row, level.code)), sheet.cell(row, level.name).trim());
    if code.is_empty() && !name.is_empty() {
        let filled = sheet.rows[row].iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_name = system.titles.content.iter().any(|word| name.ends_with(word));
        return if filled > 1 || is_name { Err(Cause::NoCode) } else { Ok(None) };
    }
    if code_in(system, &code).is_none() {
        // Chapter titles, totals and repeated headers have no code, nor an attempt at one.
        let is_remark =
            name.is_empty() || name == code || code == tidy_code(columns.title(level.code));
        let is_total = ["合计", "总计", "total"].contains(&code.to_lowercase().as_str());
        let is_range = code.split_once(['-', '~', '—', '–']).is_some_and(|(from, to)| {
            system.code(from.trim()).and(system.code(to.trim())).is_some()
        });
        return match is_remark || is_total || is_range || code.starts_with('第') {
            true => Ok(None),
            false => Err(Cause::BadCode(code.chars().take(30).collect(), system.classification)),
        };
    }
    match clean_name(name).len() {
        0 => return Err(Cause::NoName(code)),
        1..=MAX_NAME_CHARS => {}
        _ => return Err(Cause::LongName),
    }
    let detail = |column: &usize| {
        let (title, value) = (shortened(columns.title(*column)), shortened(cell(*column)));
        (!value.is_empty()).then_some(Detail { title, value })
    };
    let pair = columns.extra_code.and_then(|extra| pair_of(system, &code, sheet.cell(row, extra)));
    Ok(Some(Entry {
        code: pair.unwrap_or(code),
        name: name.to_owned(),
        english: columns.english.map(cell).filter(|name| !name.is_empty()).map(shortened),
        code_also: hint(columns, row),
        grey: columns.grey.is_some_and(|column| grey::is_set(columns.title(column), cell(column))),
        details: columns.details.iter().filter_map(detail).collect(),
    }))
}

/// A cell that is merged down, or a title, is copied into every entry.
fn shortened(text: &str) -> String {
    text.chars().take(2 * MAX_NAME_CHARS).collect()
}

fn hint(columns: &Columns, row: usize) -> Option<String> {
    let parts = columns.code_also.iter().map(|column| columns.sheet.cell(row, *column).trim());
    let hint = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    (!hint.is_empty()).then_some(hint)
}

/// Gives each entry the hints that a sheet has for its code, or for the start of it. There, a row
/// without a code continues the one above.
pub(super) fn add_hints(columns: &Columns, entries: &mut [Entry]) {
    let (mut hints, mut code) = (FxHashMap::<_, String>::default(), String::new());
    for row in columns.start..columns.sheet.rows.len() {
        let cell = columns.sheet.cell(row, columns.finest().code);
        if !cell.trim().is_empty() {
            code = tidy_code(cell);
        }
        if let Some(hint) = hint(columns, row) {
            let all = hints.entry(code.clone()).or_default();
            all.extend([if all.is_empty() { "" } else { "；" }, &hint]);
        }
    }
    for entry in entries.iter_mut().filter(|entry| entry.code_also.is_none()) {
        let mut prefixes = (2..=entry.code.len()).rev().filter_map(|end| entry.code.get(..end));
        entry.code_also = prefixes.find_map(|prefix| hints.get(prefix).map(|hint| shortened(hint)));
    }
}

/// Gives back the zeros that codes lost as numbers, and returns the entries that stay ambiguous.
fn restore_zeros(
    system: &System,
    entries: &mut [Entry],
    stored_as_number: impl Fn(usize) -> bool,
) -> Vec<usize> {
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
    let extension = usual_extension(system, entries);
    for at in &damaged {
        let code = &mut entries[*at].code;
        let standard = with_places(code, 2);
        if extension > 0 {
            // 北京版 adds its three digits to a code of three as to one of four.
            let is_short = extension == 3
                && system.code(&standard).is_some_and(|code| code.as_str().len() == "74.1".len());
            *code = with_places(code, 2 + extension - usize::from(is_short));
        } else if (system.syntax.is_standard)(&standard) {
            *code = standard;
        }
    }
    let mut names: FxHashMap<&str, FxHashSet<&str>> = FxHashMap::default();
    for entry in entries.iter() {
        names.entry(&entry.code).or_default().insert(&entry.name);
    }
    damaged.into_iter().filter(|at| names[entries[*at].code.as_str()].len() > 1).collect()
}

/// How many digits the catalog adds to a code of four: none, one, two or three.
fn usual_extension(system: &System, entries: &[Entry]) -> usize {
    let mut counts = [0; 4];
    for parts in entries.iter().filter_map(|entry| (system.syntax.split)(&entry.code)) {
        let places = (parts.standard.len() + parts.extension.len()).saturating_sub("51.23".len());
        counts[if parts.extension.contains(['x', 'X']) { 2 } else { places.min(3) }] += 1;
    }
    (1..counts.len())
        .filter(|places| counts[*places] > 0)
        .max_by_key(|places| counts[*places])
        .unwrap_or(0)
}
