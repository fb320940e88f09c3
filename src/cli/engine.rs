//! The arguments that choose catalogs, weights and a method.

use super::{input::load, routing::Router};
use crate::{
    catalog::{Catalog, file},
    coder::{Engine, Error, Method, Model, Options},
    procedure,
    review::{Bundled, Supplier, Workspaces},
    system::System,
    train::FineTuner,
};
use anyhow::{Result, bail, ensure};
use std::{fs, path::PathBuf, sync::Arc};

/// Arguments shared by the commands that code procedures or diagnoses.
#[derive(clap::Args)]
pub struct EngineArgs {
    /// A table of codes and names to use instead of the built-in catalog; repeat it to merge several, or for each system
    #[arg(long, value_name = "FILE")]
    pub catalog: Vec<PathBuf>,
    /// A list of the catalog's grey codes (灰码), which are never given; it may be repeated
    #[arg(long, value_name = "FILE")]
    pub grey: Vec<PathBuf>,
    /// Weights to use instead of the built-in ones; repeat it for each system
    #[arg(long, value_name = "FILE")]
    pub model: Vec<PathBuf>,
    /// How to find the entries
    #[arg(long, value_enum, default_value_t)]
    pub method: Method,
    /// How many hypotheses the beam keeps
    #[arg(long, default_value_t = Options::default().beam)]
    pub beam: usize,
    #[command(flatten)]
    pub(super) data: super::data::DataArgs,
}

/// The weights that were chosen, and the bundled ones for the other systems.
struct Weights {
    chosen: Vec<Arc<Model>>,
    tuner: Option<Arc<FineTuner>>,
}

impl Supplier for Weights {
    fn catalog(&self, system: &'static System) -> Catalog {
        Bundled.catalog(system)
    }

    fn engine(&self, catalog: Arc<Catalog>) -> Result<Engine, Error> {
        let system = catalog.system();
        let mut engine = match self.chosen.iter().find(|model| model.system == system.name) {
            Some(model) => Engine::new(model.clone(), catalog),
            None => Bundled.engine(catalog)?,
        };
        if let Some(tuner) = self.tuner.clone().filter(|_| *system == procedure::SYSTEM) {
            engine.set_refiner(tuner);
        }
        Ok(engine)
    }
}

impl EngineArgs {
    /// Loads one system's weights and catalog.
    pub fn engine(&self, system: &'static System) -> Result<Engine> {
        Ok(self.workspaces(&mut Router::new(&[system]))?.get(system)?.engine().clone())
    }

    /// Loads the chosen files of the systems in use, and says what was understood of each.
    pub(super) fn workspaces(&self, router: &mut Router) -> Result<Workspaces> {
        let catalogs = router.code_files(&self.catalog)?;
        let mut workspaces = Workspaces::new(self.weights(router)?);
        catalogs.each(|system, file| Ok(workspaces.add_catalog(system, file)?))?;
        router.code_files(&self.grey)?.each(|system, file| {
            Ok(format!("{} grey codes", workspaces.add_grey(system, file)?))
        })?;
        for system in router.used().iter().filter(|system| workspaces.has_own_catalog(system)) {
            if file::wants_grey(workspaces.catalog(system)) {
                eprintln!(
                    "guiyi: this looks like 医保版 for {}; give its grey codes (灰码) with --grey, or answers may hold codes that settlement refuses",
                    system.name
                );
            }
        }
        Ok(workspaces)
    }

    fn weights(&self, router: &mut Router) -> Result<Weights> {
        let (mut chosen, mut found) = (Vec::<Arc<Model>>::new(), Vec::new());
        for path in &self.model {
            let model = load(path, Model::from_bytes)?;
            let (file, name) = (path.display(), &model.system);
            let Some(system) = crate::SYSTEMS.into_iter().find(|system| system.name == name) else {
                bail!("{file}: the model codes {name}, which is no system of this program");
            };
            let is_first = chosen.iter().all(|other| other.system != *name);
            ensure!(is_first, "{file}: a model for {name} is given already");
            found.push((path.as_path(), vec![system]));
            chosen.push(model.into());
        }
        router.admit(&found)?;
        let mut tuner = None;
        if self.method == Method::FineTuned {
            ensure!(router.used().contains(&&procedure::SYSTEM), "only procedures are fine-tuned");
            let own = found.iter().find(|(_, systems)| *systems[0] == procedure::SYSTEM);
            let weights = own.map_or(Ok(Model::BUNDLED.to_vec()), |(path, _)| fs::read(path))?;
            tuner = Some(Arc::new(FineTuner::new(&weights, self.data.folder()?)?));
        }
        Ok(Weights { chosen, tuner })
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
