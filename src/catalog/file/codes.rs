//! Codes as typing and spreadsheets leave them in cells.

use crate::{
    catalog::{Catalog, EntryId},
    system::System,
    table::{self, Row, Sheet},
};

/// How many rows decide whether a file is lines of a code and a name.
const SAMPLE_ROWS: usize = 2_000;
/// No code is longer, even in full-width forms.
const CODE_BYTES: usize = 90;

/// The sheet, with each row that is a code, spaces and the rest of the line as two cells.
pub(super) fn split_spaced(
    systems: &[&System],
    mut sheet: Sheet,
    bytes: &[u8],
) -> Result<Sheet, table::Error> {
    let owner = |line: &str| {
        let starts_with_code = |system: &&&System| {
            split(system, line).is_some_and(|(word, _)| is_dotted_code(system, word))
        };
        systems.iter().find(starts_with_code).copied()
    };
    let firsts = || sheet.rows.iter().filter_map(|row| row.get(0)).take(SAMPLE_ROWS);
    if firsts().filter_map(owner).count() * 2 < firsts().count().max(1) {
        return Ok(sheet);
    }
    if sheet.width() > 1 && table::is_text(bytes) {
        sheet = table::read_list(bytes)?;
    }
    for row in sheet.rows.iter_mut().filter(|row| row.len() == 1) {
        if let Some((code, rest)) = split(owner(&row[0]).unwrap_or(systems[0]), &row[0]) {
            *row = Row::from_iter([code, rest]);
        }
    }
    Ok(sheet)
}

/// A line's first word and the rest.
fn split<'a>(system: &System, line: &'a str) -> Option<(&'a str, &'a str)> {
    let (word, rest) = first_word(system, line.trim());
    (!rest.is_empty()).then_some((word, rest))
}

/// The words of a text. A code such as `06.4 001` is one.
pub(crate) fn words<'a>(system: &System, text: &'a str) -> impl Iterator<Item = &'a str> {
    let first = first_word(system, text.trim());
    let all = std::iter::successors(Some(first), |(_, rest)| {
        (!rest.is_empty()).then(|| first_word(system, rest))
    });
    all.map(|cut| cut.0).filter(|word| !word.is_empty())
}

fn first_word<'a>(system: &System, text: &'a str) -> (&'a str, &'a str) {
    let is_gap = |char: char| char.is_whitespace() || char == '，';
    let mut ends = text.match_indices(is_gap).map(|gap| gap.0);
    let (first, second) = (ends.next().unwrap_or(text.len()), ends.next().unwrap_or(text.len()));
    let tail = text[first..second].trim_start();
    let is_one = tail.len() > 1
        && tail.bytes().all(|byte| byte.is_ascii_digit())
        && is_dotted_code(system, &text[..second]);
    let (word, rest) = text.split_at(if is_one { second } else { first });
    (word, rest.trim_start_matches(is_gap))
}

/// A cell's code without what typing and spreadsheets add: padding, an apostrophe, full-width
/// forms, a decimal comma. Its letter case is kept, and a morphology gets its M.
pub(crate) fn tidy_code(cell: &str) -> String {
    let plain = |char: char| match char {
        ',' => Some('.'),
        '\u{a0}' | '\u{3000}' => Some(' '),
        '×' => Some('x'),
        '\'' | '\u{200b}' | '\u{feff}' => None,
        '！'..='～' => char::from_u32(char as u32 - 0xfee0),
        _ => Some(char),
    };
    let code: String = cell.trim().chars().filter_map(plain).collect();
    match code.as_bytes() {
        [b'8' | b'9', digits @ .., b'/', b'0'..=b'9']
            if (3..=5).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) =>
        {
            format!("M{code}")
        }
        _ => code,
    }
}

/// Whether a code starts with a letter, so that nothing takes it for a number.
pub(crate) fn is_lettered(code: &str) -> bool {
    code.starts_with(|char: char| char.is_ascii_alphabetic())
}

/// A dagger code and an asterisk code as the one code that most catalogs have for them.
pub(crate) fn pair_of(system: &System, dagger: &str, asterisk: &str) -> Option<String> {
    let (dagger, asterisk) = (dagger.trim_end_matches(['+', '†']), code_in(system, asterisk)?);
    let is_pair = asterisk.ends_with('*') && !dagger.contains(['+', '†', '*', '/']);
    code_in(system, &format!("{dagger}+{asterisk}")).filter(|_| is_pair)
}

/// The catalog's one dagger pair that starts with a code which lacks its asterisk code.
pub(crate) fn with_asterisk(catalog: &Catalog, dagger: &str) -> Option<EntryId> {
    let mut pairs = catalog.starting_with(&format!("{}+", dagger.trim_end_matches(['+', '†'])));
    pairs.next().filter(|_| pairs.len() == 0)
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

/// The code in a cell, if it is one of the system's.
pub(super) fn code_in(system: &System, cell: &str) -> Option<String> {
    let code = (cell.len() <= CODE_BYTES).then(|| with_leading_zero(&tidy_code(cell)))?;
    system.code(&code).map(|_| code)
}

/// Whether a cell is a code with a point, or with what stands in for one in `C56xx02`, `G01*`
/// and `M81400/3`, which tells it from a serial number.
pub(crate) fn is_dotted_code(system: &System, cell: &str) -> bool {
    code_in(system, cell).is_some_and(|code| {
        code.contains(['.', 'x', 'X', '/', '+', '†', '*']) && !code.ends_with('.')
    })
}
