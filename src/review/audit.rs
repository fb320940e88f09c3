//! Checking the codes that a file already has.

use super::Answer;
use crate::{
    catalog::{Catalog, EntryId},
    diagnosis::is_morphology,
    stay::{Agreement, Recorded, Trust, agreement, recorded},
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
    /// Settlement refuses it.
    Grey,
    /// It [contradicts](crate::stay::agreement) the text. Being finer than the text is no fault.
    Disagrees,
}

/// Each code in the cell `cell`: its entry, and what is wrong with it beside `text`, for which we
/// have `answer`.
pub fn audit(
    catalog: &Catalog,
    cell: &str,
    text: &str,
    answer: &Answer,
) -> Vec<(Option<EntryId>, Option<Finding>)> {
    let mut codes = recorded(catalog, cell);
    // Most catalogs leave morphologies to a list of their own.
    codes.retain(|one| !is_morphology(&one.code) || has_category(catalog, &one.code));
    let trust = Trust::of(answer.status, answer.confidence, answer.confirmed);
    let contradicts = |one: &Recorded| {
        let ours = answer.entries.iter().map(|entry| entry.code.as_str());
        agreement(catalog, one, text, ours, trust) == Agreement::Contradicts
    };
    let finding = |one: &Recorded| match one.entry {
        None => Some(Finding::NotInCatalog),
        Some(id) if catalog.is_heading(id) => Some(Finding::Heading),
        Some(id) if catalog.entry(id).grey => Some(Finding::Grey),
        Some(_) => contradicts(one).then_some(Finding::Disagrees),
    };
    codes.iter().map(|one| (one.entry, finding(one))).collect()
}

fn has_category(catalog: &Catalog, code: &str) -> bool {
    catalog.system().category_of(code).is_some_and(|category| catalog.category(category).len() > 0)
}
