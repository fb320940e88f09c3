//! Checking the codes that a file already has.

use super::Coded;
use crate::catalog::{
    Catalog, EntryId,
    file::{tidy_code, with_leading_zero, with_places},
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
    let is_separator = |char: char| char.is_whitespace() || "+,;|/、，；＋#".contains(char);
    // A comma in a cell without a point is a decimal comma.
    let recorded = if recorded.contains('.') { recorded.into() } else { tidy_code(recorded) };
    let codes = recorded.split(is_separator).filter(|code| !code.is_empty());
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
    (catalog.find_code(&code))
        .or_else(|| catalog.find_code(&with_places(&code, 4)))
        .or_else(|| catalog.find_code(&with_places(&code, 2)))
        .or_else(|| catalog.find_code(&standard.to_string()).filter(|_| is_coarse()))
}
