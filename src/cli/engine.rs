//! The arguments that choose a catalog, weights and a method.

use super::normalize::load;
use crate::{
    catalog::Catalog,
    procedure::{Engine, Method, Model, Options},
    train::FineTuner,
};
use anyhow::Result;
use std::{fs, path::PathBuf, sync::Arc};

/// Arguments shared by the commands that code procedures.
#[derive(clap::Args)]
pub struct EngineArgs {
    /// A table of codes and names to use instead of the built-in catalog
    #[arg(long, value_name = "FILE")]
    pub catalog: Option<PathBuf>,
    /// Weights to use instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// How to find the entries
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// How many hypotheses the beam keeps
    #[arg(long, default_value_t = Options::default().beam)]
    pub beam: usize,
    #[command(flatten)]
    pub(super) data: super::data::DataArgs,
}

impl EngineArgs {
    /// Loads the chosen weights and catalog.
    pub fn engine(&self) -> Result<Engine> {
        let model = match &self.model {
            Some(path) => load(path, Model::from_bytes)?,
            None => Model::bundled()?,
        };
        let catalog = match &self.catalog {
            Some(path) => load(path, Catalog::from_file)?,
            None => Catalog::builtin(),
        };
        let mut engine = Engine::new(model, catalog);
        if self.method == Method::FineTuned {
            let weights = self.model.as_ref().map_or(Ok(Model::BUNDLED.to_vec()), fs::read)?;
            engine.set_refiner(Arc::new(FineTuner::new(&weights, self.data.folder()?)?));
        }
        Ok(engine)
    }

    /// The options of the chosen method.
    pub fn options(&self) -> Options {
        Options { beam: self.beam, ..self.method.options() }
    }
}
