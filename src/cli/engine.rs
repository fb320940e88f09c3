//! The arguments that choose a catalog, weights and a method.

use super::input::load;
use crate::{
    catalog::{Catalog, file},
    procedure::{Engine, Method, Model, Options, SYSTEM},
    train::FineTuner,
};
use anyhow::Result;
use std::{fs, path::PathBuf, sync::Arc};

/// Arguments shared by the commands that code procedures.
#[derive(clap::Args)]
pub struct EngineArgs {
    /// A table of codes and names to use instead of the built-in catalog; repeat it to merge several
    #[arg(long, value_name = "FILE")]
    pub catalog: Vec<PathBuf>,
    /// A list of the catalog's grey codes (灰码), which are never given; it may be repeated
    #[arg(long, value_name = "FILE")]
    pub grey: Vec<PathBuf>,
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
        let mut engine = Engine::new(model, self.load_catalog()?);
        if self.method == Method::FineTuned {
            let weights = self.model.as_ref().map_or(Ok(Model::BUNDLED.to_vec()), fs::read)?;
            engine.set_refiner(Arc::new(FineTuner::new(&weights, self.data.folder()?)?));
        }
        Ok(engine)
    }

    /// Loads the chosen catalogs as one, and says what was understood of each.
    fn load_catalog(&self) -> Result<Catalog> {
        let mut catalogs = Vec::new();
        for path in &self.catalog {
            let (catalog, summary) = load(path, |bytes| file::read(&SYSTEM, bytes))?;
            eprintln!("guiyi: {}: {summary}", path.display());
            catalogs.push(catalog);
        }
        let mut catalog =
            if catalogs.is_empty() { Catalog::builtin() } else { file::merged(catalogs)? };
        for path in &self.grey {
            let codes = load(path, |bytes| file::grey_codes(bytes, &catalog))?;
            eprintln!("guiyi: {}: {} grey codes", path.display(), codes.len());
            catalog = catalog.with_grey(codes.iter().map(String::as_str));
        }
        if file::wants_grey(&catalog) {
            eprintln!(
                "guiyi: this looks like 医保版; give its grey codes (灰码) with --grey, or answers may hold codes that settlement refuses"
            );
        }
        Ok(catalog)
    }

    /// The files that are read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.catalog.iter().chain(&self.grey).chain(&self.model)
    }

    /// The options of the chosen method.
    pub fn options(&self) -> Options {
        Options { beam: self.beam, ..self.method.options() }
    }
}
