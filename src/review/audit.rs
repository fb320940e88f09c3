//! Checking the codes that a file already has.

use super::{Coded, recorded_codes, recorded_entry};
use crate::{
    catalog::{Catalog, EntryId},
    diagnosis::is_morphology,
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
    let codes = recorded_codes(catalog, recorded);
    let mut checked: Vec<_> =
        codes.iter().map(|code| (code, recorded_entry(catalog, code))).collect();
    // Most catalogs leave morphologies to a list of their own.
    checked.retain(|(code, _)| !is_morphology(code) || has_category(catalog, code));
    let agrees =
        |id| answer.iter().any(|one| one.code.eq_ignore_ascii_case(&catalog.entry(id).code));
    let finding = |id| match id {
        None => Some(Finding::NotInCatalog),
        Some(id) if catalog.is_heading(id) => Some(Finding::Heading),
        Some(id) => (!agrees(id)).then_some(Finding::Disagrees),
    };
    checked.into_iter().map(|(_, id)| (id, finding(id))).collect()
}

fn has_category(catalog: &Catalog, code: &str) -> bool {
    catalog.system().category_of(code).is_some_and(|category| catalog.category(category).len() > 0)
}
