//! Checking the codes that a file already has.

use super::Coded;
use crate::catalog::{
    Catalog, EntryId,
    file::{tidy_code, with_leading_zero, with_places, words},
};
use serde::{Deserialize, Serialize};

/// What is wrong with a recorded code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    /// The catalog lacks it.
    NotInCatalog,
    /// It has finer entries below it.
    Heading,
    /// It is none of the text's entries.
    Disagrees,
}

/// Each code in the cell `recorded`: its entry, and what is wrong with it if the text means
/// `answer`.
pub fn audit(
    catalog: &Catalog,
    recorded: &str,
    answer: &[Coded],
) -> Vec<(Option<EntryId>, Option<Finding>)> {
    // A comma in a cell without a point is a decimal comma.
    let recorded = if recorded.contains('.') { recorded.into() } else { tidy_code(recorded) };
    let is_separator = |char: char| "+,;|/、，；＋#".contains(char);
    let codes = recorded.split(is_separator).flat_map(|part| words(catalog.system(), part));
    let mut checked: Vec<_> = codes.map(|code| (code, find(catalog, code))).collect();
    // `51.2300 腹腔镜下胆囊切除术` has one code, and no fault.
    if checked.iter().any(|(_, id)| id.is_some()) {
        checked.retain(|(code, id)| id.is_some() || code.is_ascii());
    }
    let agrees =
        |id| answer.iter().any(|one| one.code.eq_ignore_ascii_case(&catalog.entry(id).code));
    let finding = |id| match id {
        None => Some(Finding::NotInCatalog),
        Some(id) if catalog.is_heading(id) => Some(Finding::Heading),
        Some(id) => (!agrees(id)).then_some(Finding::Disagrees),
    };
    checked.into_iter().map(|(_, id)| (id, finding(id))).collect()
}

/// The entry that a recorded code means, though a spreadsheet may have dropped its zeros, and
/// though it may be finer than the catalog.
fn find(catalog: &Catalog, code: &str) -> Option<EntryId> {
    let code = with_leading_zero(&tidy_code(code));
    let standard = catalog.system().code(&code)?;
    let is_coarse =
        || catalog.under(standard).all(|id| catalog.entry(id).code == standard.as_str());
    // 北京版 has written a missing fourth digit both as a space and as a zero.
    let other_filler = || catalog.find_code(&code.replacen(' ', "0", 1));
    (catalog.find_code(&code))
        .or_else(other_filler)
        .or_else(|| catalog.find_code(&with_places(&code, 4)))
        .or_else(|| catalog.find_code(&with_places(&code, 2)))
        .or_else(|| catalog.find_code(&format!("{code}x00")))
        .or_else(|| catalog.find_code(&standard.to_string()).filter(|_| is_coarse()))
}
