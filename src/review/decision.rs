//! One answer that a person gave.

use crate::{
    catalog::{Catalog, EntryId},
    coder::{Entity, Reason, Record, Status},
    text::clean_name,
};
use serde::{Deserialize, Serialize};

/// A code, with the name that it had when it was chosen.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Coded {
    /// The code.
    pub code: String,
    /// The name.
    pub name: String,
}

impl Coded {
    /// A copy of a code and its name.
    pub fn new(code: &str, name: &str) -> Self {
        Self { code: code.to_owned(), name: name.to_owned() }
    }
}

impl From<&Entity> for Coded {
    fn from(entity: &Entity) -> Self {
        Self::new(&entity.code, &entity.name)
    }
}

/// How a decision was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    /// The person agreed with the engine.
    #[default]
    Accepted,
    /// The person chose other entries. The engine learns from these.
    Corrected,
    /// The person accepted many rows at once.
    Bulk,
}

/// Why a decision does not fit a catalog, with the code at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misfit {
    /// The catalog lacks the code.
    #[error("{0} is not in this catalog")]
    Missing(String),
    /// The catalog gives the code this other name.
    #[error("{0} is now named {1}")]
    Renamed(String, String),
    /// The catalog has finer entries below the code.
    #[error("{0} is a heading in this catalog")]
    Heading(String),
    /// Settlement refuses the code.
    #[error("{0} is a grey code")]
    Grey(String),
}

/// A person's answer for one text in one catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The name of the code system.
    #[serde(default = "system_of_version_1")]
    pub system: String,
    /// The text, trimmed.
    pub text: String,
    /// The one row that it holds for, if not for every row with the text. Decisions are stored
    /// and passed around, so this is a digest and never a record number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// Its entries. None means that the text gets no code.
    pub entries: Vec<Coded>,
    /// The [identity](Catalog::identity) of the catalog that was in use.
    pub catalog: String,
    /// When, in milliseconds since 1970.
    #[serde(default)]
    pub at: u64,
    /// How.
    #[serde(default)]
    pub how: How,
    /// Who, if they gave their name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub by: String,
}

fn system_of_version_1() -> String {
    "procedures".to_owned()
}

impl Decision {
    /// Whether a person looked at this very text, and did not just accept it among many.
    pub fn is_single(&self) -> bool {
        self.how != How::Bulk
    }

    /// Whether the decision informs similar wordings.
    pub fn is_lesson(&self) -> bool {
        self.how == How::Corrected && self.row.is_none()
    }

    /// Whether both answer one question, so that only one of them can be held.
    pub(super) fn has_subject_of(&self, other: &Self) -> bool {
        (&self.text, &self.catalog, &self.row, &self.system)
            == (&other.text, &other.catalog, &other.row, &other.system)
    }

    /// Whether both have the same entries, in any order.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        are_alike(&self.entries, &other.entries)
    }

    /// Of two decisions on one subject, the one with more of this stands.
    pub(super) fn weight(&self) -> (bool, u64) {
        (self.is_single(), self.at)
    }

    /// The decision's entries in `catalog`, whose identity is `identity`.
    pub(super) fn fit(&self, catalog: &Catalog, identity: &str) -> Result<Vec<EntryId>, Misfit> {
        let find = |entry: &Coded| match entry.find_in(catalog)? {
            id if catalog.entry(id).grey => Err(Misfit::Grey(entry.code.clone())),
            id if catalog.is_heading(id) && self.catalog != identity => {
                Err(Misfit::Heading(entry.code.clone()))
            }
            id => Ok(id),
        };
        self.entries.iter().map(find).collect()
    }
}

impl Coded {
    /// The entry with this code and this name. A code may have several names.
    pub fn find_in(&self, catalog: &Catalog) -> Result<EntryId, Misfit> {
        let Self { code, name } = self;
        let first = catalog.find_code(code).ok_or_else(|| Misfit::Missing(code.clone()))?;
        let later = (first.0..catalog.entries().len() as u32).map(EntryId);
        let mut named = later.take_while(|id| catalog.entry(*id).code.eq_ignore_ascii_case(code));
        (named.clone().find(|id| catalog.entry(*id).name == *name))
            .or_else(|| named.find(|id| catalog.key(*id) == clean_name(name)))
            .ok_or_else(|| Misfit::Renamed(code.clone(), catalog.entry(first).name.clone()))
    }
}

/// The entries of a record.
pub fn entries_of(record: &Record) -> Vec<Coded> {
    record.entities.iter().map(Coded::from).collect()
}

pub(super) fn are_alike(some: &[Coded], others: &[Coded]) -> bool {
    some.iter().all(|one| others.contains(one)) && others.iter().all(|one| some.contains(one))
}

/// The record of a text that was accepted in bulk as `accepted`, and for which the engine now has
/// `suggested`. Accepting many rows at once makes the engine no surer of any of them.
pub(super) fn accepted_in_bulk(accepted: Record, suggested: &Record) -> Record {
    if are_alike(&entries_of(&accepted), &entries_of(suggested)) {
        return Record { confirmed: true, ..suggested.clone() };
    }
    let score = |entity: &Entity| match suggested.entities.iter().any(|e| e.code == entity.code) {
        true => 1.0 - suggested.confidence,
        false => {
            let same = suggested.alternatives.iter().find(|other| other.code == entity.code);
            same.map_or(0.0, |same| same.score)
        }
    };
    match accepted.entities.iter().map(score).reduce(f32::min) {
        Some(confidence) => {
            Record { status: Status::Review, reason: Some(Reason::Unsure), confidence, ..accepted }
        }
        None => accepted,
    }
}
