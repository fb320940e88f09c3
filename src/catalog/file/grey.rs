//! Grey codes (灰码): entries of the insurance catalog that settlement refuses.

use super::{
    CodeFile, Error,
    codes::{code_in, is_dotted_code, is_lettered, with_asterisk, with_places},
};
use crate::{catalog::Catalog, diagnosis::is_morphology, system::Words, table::Sheet};
use rustc_hash::FxHashSet;

/// What a column or a sheet of them is called.
pub(super) const NAMES: Words = Words(&["灰码 灰色 置灰 grey gray"]);
const NO: Words = Words(&["否 0 n no f false 无 非 不是 非灰码 正常 - / — ×"]);
/// How many rows may stand above a header.
const HEADER_ROWS: usize = 10;

pub(super) fn is_named(name: &str) -> bool {
    NAMES.iter().any(|word| name.to_lowercase().contains(word))
}

/// Whether a cell in a column of remarks says that its row is grey.
pub(super) fn is_mark(cell: &str) -> bool {
    ["灰码", "医保灰码"].contains(&cell.trim())
}

/// Whether a cell under this title says so.
pub(super) fn is_set(title: &str, cell: &str) -> bool {
    let is_no = cell.is_empty() || NO.iter().any(|word| cell.eq_ignore_ascii_case(word));
    is_mark(cell) || is_named(title) && !is_no
}

/// Reads a list of grey codes, for [`Catalog::with_grey`]. It may be a catalog with a 灰码 column.
pub fn grey_codes(bytes: &[u8], catalog: &Catalog) -> Result<Vec<String>, Error> {
    CodeFile::read_for(catalog.system(), bytes)?.grey_codes(catalog)
}

impl CodeFile {
    /// The codes of `catalog` that it lists as grey.
    pub fn grey_codes(&self, catalog: &Catalog) -> Result<Vec<String>, Error> {
        known_codes(self.sheets(catalog.system())?, catalog)
    }
}

fn known_codes(sheets: &[Sheet], catalog: &Catalog) -> Result<Vec<String>, Error> {
    let listed: FxHashSet<_> = sheets.iter().flat_map(|sheet| listed(sheet, catalog)).collect();
    let count = listed.len();
    let mut known: Vec<_> =
        listed.into_iter().filter(|code| catalog.find_code(code).is_some()).collect();
    // A hospital may keep only a part of the catalog that the list is for.
    let is_part = known.len() * 20 >= catalog.entries().len();
    if count == 0 {
        return Err(Error::NoGreyCodes(catalog.system().classification));
    } else if known.is_empty() || known.len() * 2 < count && !is_part {
        return Err(Error::GreyMisfit(known.len(), count));
    } else if known.len() * 10 > catalog.entries().len() * 9 {
        return Err(Error::MostlyGrey);
    }
    known.sort_unstable();
    Ok(known)
}

/// The first code of each row that is not marked as other than grey.
pub(super) fn listed(sheet: &Sheet, catalog: &Catalog) -> Vec<String> {
    let system = catalog.system();
    let code_column = |row: usize| {
        let cells = || sheet.rows[row].iter();
        let is_short = |cell: &str| code_in(system, cell).is_some_and(|code| is_lettered(&code));
        cells().position(|cell| is_dotted_code(system, cell)).or_else(|| cells().position(is_short))
    };
    let rows: Vec<_> =
        (0..sheet.rows.len()).filter_map(|row| Some((row, code_column(row)?))).collect();
    let header = rows.first().map_or(0, |first| first.0);
    let mut titles =
        (header.saturating_sub(HEADER_ROWS)..header).rev().filter(|row| sheet.rows[*row].len() > 1);
    // A list may also be titled 灰码 and 灰码名称.
    let is_marks = |(column, title): &(usize, &str)| {
        is_named(title)
            && rows.iter().all(|(row, _)| sheet.cell(*row, *column).trim().chars().count() <= 5)
    };
    let marks = titles.next().and_then(|row| sheet.rows[row].iter().enumerate().find(is_marks));
    let is_grey = |row: usize| {
        marks.is_none_or(|(column, title)| is_set(title, sheet.cell(row, column).trim()))
    };
    let codes = rows.iter().filter(|(row, _)| is_grey(*row)).filter_map(|(row, column)| {
        let code = code_in(system, sheet.cell(*row, *column))?;
        if catalog.find_code(&code).is_none()
            && let Some(pair) = with_asterisk(catalog, &code)
        {
            return Some(catalog.entry(pair).code.clone());
        }
        // Nearly all end in zeros, which a spreadsheet drops.
        let padded = with_places(&code, 4);
        let was_padded = catalog.find_code(&code).is_none_or(|id| catalog.is_heading(id));
        Some(if was_padded && catalog.find_code(&padded).is_some() { padded } else { code })
    });
    codes.collect()
}

/// Whether the catalog looks like 医保版, and none of its codes is grey yet.
///
/// Of the catalogs with codes such as `51.2200x004`, only that one keeps traditional medicine at
/// 17.9x, with codes such as `17.91110`. Of those with codes such as `K80.100x001`, it follows the
/// later editions of ICD-10, which have K35.8, and it has no morphologies.
pub fn wants_grey(catalog: &Catalog) -> bool {
    let entries = catalog.entries();
    let has = |fits: fn(&str) -> bool| entries.iter().any(|entry| fits(&entry.code));
    let national = entries.iter().filter(|entry| entry.code.contains("00x0")).count();
    let has_traditional = has(|code| code.starts_with("17.9") && code.len() == "17.91110".len());
    let has_later_edition = has(|code| code.starts_with("K35.8")) && !has(is_morphology);
    national * 20 > entries.len()
        && (has_traditional || has_later_edition)
        && entries.iter().all(|entry| !entry.grey)
}
