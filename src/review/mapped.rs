//! A record with what a mapping gives for it, as every interface's JSON has it.

use super::{Coded, Mapping};
use crate::coder::Record;
use serde::{Deserialize, Serialize};

/// What a mapping gives for each entity of a record.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Mapped {
    /// With a mapping, the insurance entries of each entity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub insurance: Option<Vec<Vec<Coded>>>,
    /// The same where the mapping leads from insurance codes to clinical ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clinical: Option<Vec<Vec<Coded>>>,
}

impl Mapped {
    /// Looks up each entity. Without a mapping there is nothing.
    pub fn new(record: &Record, mapping: Option<&Mapping>) -> Self {
        let entries = |gives_clinical: bool| {
            let mapping = mapping.filter(|own| own.direction().gives_clinical == gives_clinical)?;
            Some(record.entities.iter().map(|one| mapping.get(&one.code).to_vec()).collect())
        };
        Self { insurance: entries(false), clinical: entries(true) }
    }
}

/// The answer for one text, as `guiyi normalize` prints it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct MappedRecord {
    /// The engine's record.
    #[serde(flatten)]
    pub record: Record,
    /// What the mapping adds.
    #[serde(flatten)]
    pub mapped: Mapped,
}

impl MappedRecord {
    /// A record, with what `mapping` gives for it.
    pub fn new(record: Record, mapping: Option<&Mapping>) -> Self {
        Self { mapped: Mapped::new(&record, mapping), record }
    }
}
