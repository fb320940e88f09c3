//! What changes the engine: a catalog, decisions and an adapter.

use super::json_lines;
use crate::{Bytes, Failure, Request, State};
use guiyi::{
    catalog::Catalog,
    procedure::{Adapter, Confirmed, Engine},
};
use serde::{Deserialize, Serialize};

/// What must be applied again when the catalog changes. A new worker may get these first.
#[derive(Default)]
struct Learned {
    decisions: Vec<Confirmed>,
    adapter: Option<Adapter>,
}

/// Codes against a catalog file, or against the built-in catalog. Replies with its size.
#[derive(Serialize, Deserialize)]
pub struct UseCatalog {
    /// The file.
    pub bytes: Option<Bytes>,
}

impl Request for UseCatalog {
    const NAME: &'static str = "use_catalog";
    type Reply = usize;

    fn run(self, state: &mut State) -> Result<usize, Failure> {
        let model = state.engine()?.model().clone();
        let catalog = self.bytes.map(|bytes| Catalog::from_file(&bytes)).transpose()?;
        let mut engine = Engine::new(model, catalog.unwrap_or_else(Catalog::builtin));
        let learned = state.slot::<Learned>();
        engine.set_confirmed(&learned.decisions);
        engine.set_adapter(learned.adapter.clone());
        let size = engine.catalog().entries().len();
        *state.engine()? = engine;
        Ok(size)
    }
}

/// Lists the entries of the catalog in use, as JSON Lines.
#[derive(Serialize, Deserialize)]
pub struct CatalogEntries {}

impl Request for CatalogEntries {
    const NAME: &'static str = "catalog_entries";
    type Reply = Bytes;

    fn run(self, state: &mut State) -> Result<Bytes, Failure> {
        json_lines(state.engine()?.catalog().entries())
    }
}

/// Replaces the decisions that answer the same text and inform similar text.
#[derive(Serialize, Deserialize)]
pub struct UseDecisions {
    /// The decisions, oldest first.
    pub decisions: Vec<Confirmed>,
}

impl Request for UseDecisions {
    const NAME: &'static str = "use_decisions";
    type Reply = ();

    fn run(self, state: &mut State) -> Result<(), Failure> {
        state.engine()?.set_confirmed(&self.decisions);
        state.slot::<Learned>().decisions = self.decisions;
        Ok(())
    }
}

/// Refines an adapter on corrections, and replies with it as JSON. The engine is left as it was.
#[derive(Serialize, Deserialize)]
pub struct Learn {
    /// The corrections.
    pub corrections: Vec<Confirmed>,
}

impl Request for Learn {
    const NAME: &'static str = "learn";
    const PATIENCE_SECONDS: u32 = 600;
    type Reply = Bytes;

    fn run(self, state: &mut State) -> Result<Bytes, Failure> {
        Ok(serde_json::to_vec(&state.engine()?.learn(&self.corrections)?)?.into())
    }
}

/// Applies the reply to a [`Learn`], or reverts to the shipped model.
#[derive(Serialize, Deserialize)]
pub struct UseAdapter {
    /// The adapter.
    pub adapter: Option<Bytes>,
}

impl Request for UseAdapter {
    const NAME: &'static str = "use_adapter";
    type Reply = ();

    fn run(self, state: &mut State) -> Result<(), Failure> {
        let adapter =
            self.adapter.map(|json| serde_json::from_slice::<Adapter>(&json)).transpose()?;
        state.engine()?.set_adapter(adapter.clone());
        state.slot::<Learned>().adapter = adapter;
        Ok(())
    }
}
