//! What people have confirmed, and the file that carries it.

use crate::{
    catalog::{Catalog, EntryId},
    procedure::Confirmed,
    table,
    text::clean_name,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const FORMAT: &str = "guiyi-decisions";

/// Why a file holds no decisions.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecisionsError {
    /// The file is larger than [`table::MAX_FILE_BYTES`].
    #[error("the file has more than {} MB, which is the limit", table::MAX_FILE_BYTES >> 20)]
    TooLarge,
    /// The file is damaged, or is something else.
    #[error("this is not a decisions file exported by Guiyi, or it is damaged ({0})")]
    Damaged(String),
    /// A later release wrote the file.
    #[error("the decisions have format version {0}; update Guiyi to read them")]
    Newer(u32),
}

/// A code, with the name that it had when it was chosen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
}

/// A person's answer for one text in one catalog.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// The text, trimmed.
    pub text: String,
    /// Its entries. None means that it is no procedure.
    pub entries: Vec<Coded>,
    /// The [identity](Catalog::identity) of the catalog that was in use.
    pub catalog: String,
    /// When, in milliseconds since 1970.
    #[serde(default)]
    pub at: u64,
    /// How.
    #[serde(default)]
    pub how: How,
}

impl Decision {
    /// The decision's entries in `catalog`, whose identity is `identity`.
    pub fn fit(&self, catalog: &Catalog, identity: &str) -> Result<Vec<EntryId>, Misfit> {
        let find = |Coded { code, name }: &Coded| {
            let first = catalog.find_code(code).ok_or_else(|| Misfit::Missing(code.clone()))?;
            let namesakes = (first.0..catalog.entries().len() as u32).map(EntryId);
            let mut namesakes =
                namesakes.take_while(|id| catalog.entry(*id).code.eq_ignore_ascii_case(code));
            let is_same = |id: &EntryId| {
                catalog.entry(*id).name == *name || catalog.key(*id) == clean_name(name)
            };
            match namesakes.find(is_same) {
                None => Err(Misfit::Renamed(code.clone(), catalog.entry(first).name.clone())),
                Some(id) if catalog.is_heading(id) && self.catalog != identity => {
                    Err(Misfit::Heading(code.clone()))
                }
                Some(id) => Ok(id),
            }
        };
        self.entries.iter().map(find).collect()
    }

    /// The decision as the engine takes it.
    pub fn confirmed(&self) -> Confirmed {
        let codes = self.entries.iter().map(|entry| entry.code.clone()).collect();
        Confirmed { text: self.text.clone(), codes }
    }
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    format: String,
    version: u32,
    decisions: T,
}

/// Decisions, at most one for each text and catalog. Changing catalogs drops none.
#[derive(Clone, Debug, Default)]
pub struct Decisions(FxHashMap<String, Vec<Arc<Decision>>>);

impl Decisions {
    /// The version of the format that this release writes.
    pub const VERSION: u32 = 1;

    /// Reads a file written by [`Decisions::to_file`].
    pub fn from_file(bytes: &[u8]) -> Result<Self, DecisionsError> {
        if bytes.len() > table::MAX_FILE_BYTES {
            return Err(DecisionsError::TooLarge);
        }
        let text = table::decode(bytes);
        let damaged = |cause: serde_json::Error| DecisionsError::Damaged(cause.to_string());
        let head: File<serde::de::IgnoredAny> = serde_json::from_str(&text).map_err(damaged)?;
        if head.format != FORMAT {
            return Err(DecisionsError::Damaged(format!("its format is not {FORMAT}")));
        }
        if head.version > Self::VERSION {
            return Err(DecisionsError::Newer(head.version));
        }
        let file: File<Vec<Decision>> = serde_json::from_str(&text).map_err(damaged)?;
        let mut decisions = Self::default();
        for decision in file.decisions {
            let decision = Decision { text: decision.text.trim().to_owned(), ..decision };
            if decisions.is_news(&decision) {
                decisions.insert(Arc::new(decision));
            }
        }
        Ok(decisions)
    }

    /// The decisions as JSON, oldest first and one a line, so that files compare well.
    pub fn to_file(&self) -> String {
        let lines = self.sorted().into_iter().filter_map(|one| serde_json::to_string(one).ok());
        let (lines, version) = (lines.collect::<Vec<_>>().join(",\n"), Self::VERSION);
        format!("{{\"format\":\"{FORMAT}\",\"version\":{version},\"decisions\":[\n{lines}\n]}}\n")
    }

    /// The decision on `text` that was made in the catalog with this identity.
    pub fn get(&self, text: &str, identity: &str) -> Option<&Arc<Decision>> {
        self.0.get(text)?.iter().find(|decision| decision.catalog == identity)
    }

    /// Adds a decision, in place of any on the same text in the same catalog.
    pub fn insert(&mut self, decision: Arc<Decision>) {
        let same_text = self.0.entry(decision.text.clone()).or_default();
        same_text.retain(|other| other.catalog != decision.catalog);
        same_text.reserve_exact(1);
        same_text.push(decision);
    }

    /// Forgets the decision on `text` in the catalog with this identity.
    pub fn remove(&mut self, text: &str, identity: &str) {
        if let Some(same_text) = self.0.get_mut(text) {
            same_text.retain(|other| other.catalog != identity);
        }
    }

    /// Whether merging would take `decision`: it is new, or later than the one held. A bulk
    /// acceptance never replaces a decision on one row, and always gives way to one.
    pub fn is_news(&self, decision: &Decision) -> bool {
        let held = self.get(&decision.text, &decision.catalog);
        held.is_none_or(|held| weight(decision) > weight(held))
    }

    /// Adds those of `other` that are [news](Decisions::is_news).
    pub fn merge(&mut self, other: &Self) {
        for decision in other.iter() {
            if self.is_news(decision) {
                self.insert(decision.clone());
            }
        }
    }

    /// Every decision, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Decision>> {
        self.0.values().flatten()
    }

    /// Every decision, oldest first.
    pub fn sorted(&self) -> Vec<&Arc<Decision>> {
        let mut all: Vec<_> = self.iter().collect();
        all.sort_unstable_by(|a, b| (a.at, &a.text, &a.catalog).cmp(&(b.at, &b.text, &b.catalog)));
        all
    }

    /// The decision that answers `text`: this catalog's own, else the weightiest that fits it.
    pub fn answer(&self, text: &str, catalog: &Catalog, identity: &str) -> Option<&Arc<Decision>> {
        let fitting = self.0.get(text)?.iter().filter(|one| one.fit(catalog, identity).is_ok());
        fitting.max_by_key(|one| (one.catalog == identity, weight(one)))
    }

    /// The decisions that answer their texts in `catalog`, oldest first.
    pub fn answers(&self, catalog: &Catalog) -> Vec<&Arc<Decision>> {
        let identity = catalog.identity();
        let answers = self.0.keys().filter_map(|text| self.answer(text, catalog, &identity));
        let mut answers: Vec<_> = answers.collect();
        answers.sort_unstable_by(|a, b| (a.at, &a.text).cmp(&(b.at, &b.text)));
        answers
    }

    /// The decisions that do not fit `catalog` and that no other has replaced, oldest first.
    pub fn misfits(&self, catalog: &Catalog) -> Vec<(&Arc<Decision>, Misfit)> {
        let identity = catalog.identity();
        let misfits = self.iter().filter_map(|one| Some((one, one.fit(catalog, &identity).err()?)));
        let is_open = |text: &str| self.answer(text, catalog, &identity).is_none();
        let mut misfits: Vec<_> = misfits.filter(|(one, _)| is_open(&one.text)).collect();
        misfits.sort_unstable_by(|a, b| (a.0.at, &a.0.text).cmp(&(b.0.at, &b.0.text)));
        misfits
    }
}

fn weight(decision: &Decision) -> (bool, u64) {
    (decision.how != How::Bulk, decision.at)
}
