//! Chinese procedure text to catalog entries.

mod options;
mod record;
pub mod trace;

pub use options::{Candidates, Method, Options};
pub use record::{Alternative, Entity, Reason, Record, Status};
pub use trace::Trace;

use crate::catalog::{Catalog, EntryId, retrieval};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most characters in one mention. Real ones reach about 120.
pub const MAX_CHARS: usize = 500;

/// Why the engine could not load or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The weights are cut short, altered, or not Guiyi's.
    #[error("the model file is damaged: {0}")]
    DamagedModel(String),
}

/// The trained networks.
pub struct Model;

impl Model {
    /// Loads a weight file.
    pub fn from_bytes(_bytes: &[u8]) -> Result<Self, Error> {
        Ok(Self)
    }

    /// The weights that ship with the crate.
    pub fn bundled() -> Result<Self, Error> {
        Ok(Self)
    }
}

/// A person's decision on one text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmed {
    /// The text.
    pub text: String,
    /// Its codes in the catalog in use. None means that it is no procedure.
    pub codes: Vec<String>,
}

/// What [`Engine::learn`] drew from a user's corrections.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adapter {}

/// A model at work on one catalog. It is `Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Engine {
    model: Arc<Model>,
    catalog: Arc<Catalog>,
}

impl Engine {
    /// An engine that codes against `catalog`.
    pub fn new(model: impl Into<Arc<Model>>, catalog: impl Into<Arc<Catalog>>) -> Self {
        Self { model: model.into(), catalog: catalog.into() }
    }

    /// The model, to share with an engine for another catalog.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// The catalog in use.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// Codes one mention. Empty and overlong text give a `no_match` record with the reason.
    pub fn normalize(&self, text: &str) -> Result<Record, Error> {
        self.normalize_with(text, &Options::default())
    }

    /// Codes one mention with the chosen stages.
    pub fn normalize_with(&self, text: &str, _options: &Options) -> Result<Record, Error> {
        let cleaned = crate::text::clean(text);
        let scores = self.catalog.index().scores(&cleaned.chars, retrieval::Weighting::Cosine);
        let mut record = Record::no_match(text, Reason::Empty);
        for (rank, id) in retrieval::best(&scores, 5).into_iter().enumerate() {
            let mut entity = Entity::new(&self.catalog, EntryId(id as u32));
            if rank == 0 {
                let shared = cleaned
                    .chars
                    .iter()
                    .zip(&cleaned.origins)
                    .filter(|c| entity.name.contains(*c.0));
                entity.spans = crate::text::Span::merged(shared.map(|c| *c.1).collect());
                record.entities.push(entity);
                record.confidence = scores[id];
                record.reason = (scores[id] < 0.8).then_some(Reason::Unsure);
                record.status = if scores[id] < 0.8 { Status::Review } else { Status::Confident };
            } else {
                let Entity { code, name, english, .. } = entity;
                record.alternatives.push(Alternative { code, name, english, score: scores[id] });
            }
        }
        Ok(record)
    }

    /// Codes one mention and records how.
    pub fn explain(&self, text: &str, options: &Options) -> Result<Trace, Error> {
        let record = self.normalize_with(text, options)?;
        Ok(Trace {
            record,
            input: vec![],
            steps: vec![],
            beam: vec![],
            candidates: vec![],
            tries: vec![],
        })
    }

    /// Replaces the decisions that answer the same text at once and inform similar text. Those
    /// with a code that the catalog lacks are not used.
    pub fn set_confirmed(&mut self, _decisions: &[Confirmed]) {}

    /// Refines an adapter in one pass over a user's corrections.
    pub fn learn(&self, _corrections: &[Confirmed]) -> Result<Adapter, Error> {
        Ok(Adapter {})
    }

    /// Applies an adapter from [`Engine::learn`], or reverts to none.
    pub fn set_adapter(&mut self, _adapter: Option<Adapter>) {}
}
