//! A hospital's files for every code system, each taken to the system of its codes.

use super::{Decisions, Direction, Mapping, MappingError, Workspace};
use crate::{
    SYSTEMS,
    catalog::{
        Catalog,
        file::{self, CodeFile, Summary},
    },
    coder::{self, Engine},
    rules::{self, Rules},
    system::System,
};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Where the built-in catalogs and the models come from. Each is asked for when it is first needed.
pub trait Supplier: Send + Sync {
    /// A system's catalog, for a hospital that gives none.
    fn catalog(&self, system: &'static System) -> Catalog;

    /// An engine on `catalog`, with a model of its system.
    fn engine(&self, catalog: Arc<Catalog>) -> Result<Engine, coder::Error>;
}

/// The catalogs and the weights that ship with the crate.
#[cfg(not(target_arch = "wasm32"))]
pub struct Bundled;

#[cfg(not(target_arch = "wasm32"))]
impl Bundled {
    /// A system's weight file.
    pub fn weights(system: &System) -> &'static [u8] {
        let is_diagnoses = *system == crate::diagnosis::SYSTEM;
        if is_diagnoses { crate::diagnosis::WEIGHTS } else { coder::Model::BUNDLED }
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl Supplier for Bundled {
    fn catalog(&self, system: &'static System) -> Catalog {
        let is_diagnoses = *system == crate::diagnosis::SYSTEM;
        if is_diagnoses { crate::diagnosis::catalog() } else { Catalog::builtin() }
    }

    fn engine(&self, catalog: Arc<Catalog>) -> Result<Engine, coder::Error> {
        Ok(Engine::new(coder::Model::from_bytes(Self::weights(catalog.system()))?, catalog))
    }
}

/// One [`Workspace`] for each of the [`SYSTEMS`], made when it is first asked for. It is `Sync`.
///
/// Add catalogs first: grey lists and mappings are read against them.
///
/// ```
/// use guiyi::{catalog::file::CodeFile, diagnosis, review::{Bundled, Workspaces}};
///
/// let mut workspaces = Workspaces::new(Bundled);
/// let file = CodeFile::read("K80.101,胆囊结石伴慢性胆囊炎\n".as_bytes())?;
/// for system in file.systems() {
///     workspaces.add_catalog(system, &file)?;
/// }
/// assert_eq!(workspaces.catalog(&diagnosis::SYSTEM).entries().len(), 1);
/// # Ok::<(), guiyi::catalog::file::Error>(())
/// ```
pub struct Workspaces {
    supplier: Box<dyn Supplier>,
    parts: [Part; SYSTEMS.len()],
    decisions: Decisions,
    is_learning: bool,
}

/// What belongs to one system.
#[derive(Default)]
struct Part {
    catalog: OnceLock<Arc<Catalog>>,
    has_own_catalog: bool,
    mapping: Option<Mapping>,
    /// Unset while they are the system's own.
    rules: Option<Rules>,
    workspace: OnceLock<Workspace>,
    /// Held while the workspace is made, so that threads that ask at once load one model.
    making: Mutex<()>,
}

impl Workspaces {
    /// Workspaces on the supplier's catalogs, with no decisions, and with learning on.
    pub fn new(supplier: impl Supplier + 'static) -> Self {
        let (supplier, parts) = (Box::new(supplier), Default::default());
        Self { supplier, parts, decisions: Decisions::default(), is_learning: true }
    }

    /// A system's workspace. The first call loads its model.
    ///
    /// # Panics
    /// Like every method here, if the system is none of the [`SYSTEMS`].
    pub fn get(&self, system: &'static System) -> Result<&Workspace, coder::Error> {
        let part = &self.parts[position(system)];
        let _alone = part.making.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(workspace) = part.workspace.get() {
            return Ok(workspace);
        }
        let engine = self.supplier.engine(self.catalog(system).clone())?;
        engine.check()?;
        let mut workspace = Workspace::new(engine);
        workspace.set_mapping(part.mapping.clone());
        part.rules.iter().for_each(|rules| workspace.set_rules(rules.clone()));
        workspace.set_learning(self.is_learning);
        workspace.set_decisions(self.decisions.clone());
        Ok(part.workspace.get_or_init(|| workspace))
    }

    /// A system's catalog. It needs no model.
    pub fn catalog(&self, system: &'static System) -> &Arc<Catalog> {
        self.parts[position(system)].catalog.get_or_init(|| self.supplier.catalog(system).into())
    }

    /// Whether that catalog came from a file.
    pub fn has_own_catalog(&self, system: &'static System) -> bool {
        self.parts[position(system)].has_own_catalog
    }

    /// A system's table of insurance codes.
    pub fn mapping(&self, system: &'static System) -> Option<&Mapping> {
        self.parts[position(system)].mapping.as_ref()
    }

    /// Takes a file's entries of one system instead of the built-in ones, or after earlier files'.
    pub fn add_catalog(
        &mut self,
        system: &'static System,
        file: &CodeFile,
    ) -> Result<Summary, file::Error> {
        let (mut catalog, summary) = file.catalog(system)?;
        if self.has_own_catalog(system) {
            catalog = file::joined(system, [&**self.catalog(system), &catalog])?;
        }
        let part = self.changed(system);
        (part.catalog, part.has_own_catalog) = (Arc::new(catalog).into(), true);
        Ok(summary)
    }

    /// Marks a file's codes of one system as grey, and says how many they are.
    pub fn add_grey(
        &mut self,
        system: &'static System,
        file: &CodeFile,
    ) -> Result<usize, file::Error> {
        let codes = file.grey_codes(self.catalog(system))?;
        let catalog = self.catalog(system).with_grey(codes.iter().map(String::as_str));
        self.changed(system).catalog = Arc::new(catalog).into();
        Ok(codes.len())
    }

    /// Adds a file's rows of one system to that system's mapping.
    pub fn add_mapping(
        &mut self,
        system: &'static System,
        file: &CodeFile,
    ) -> Result<Direction, MappingError> {
        let mapping = Mapping::of_file(file, self.catalog(system))?;
        let direction = mapping.direction().clone();
        self.changed(system).mapping.get_or_insert_default().extend(mapping);
        Ok(direction)
    }

    /// Adds a table of rules to the system whose codes it has, and says which that is.
    pub fn add_rules(&mut self, bytes: &[u8]) -> Result<&'static System, rules::Error> {
        let mut causes = Vec::new();
        for system in SYSTEMS {
            match self.rules(system).with_file(bytes) {
                Ok(rules) => {
                    self.changed(system).rules = Some(rules);
                    return Ok(system);
                }
                Err(cause) => causes.push(cause),
            }
        }
        // The fault is that of the system which could read the most.
        let reach = |cause: &rules::Error| match cause {
            rules::Error::Row(number, _) => *number,
            _ => 0,
        };
        Err(causes.into_iter().rev().max_by_key(reach).unwrap_or(rules::Error::Size))
    }

    /// Switches off the rules with this id, in whichever system has one.
    pub fn drop_rule(&mut self, id: &str) -> Result<(), rules::Error> {
        let (mut known, mut is_found) = (Vec::new(), false);
        for system in SYSTEMS {
            match self.rules(system).without(&[id]) {
                Ok(rules) => (self.changed(system).rules, is_found) = (Some(rules), true),
                Err(_) => known.extend(self.rules(system).titles().into_iter().map(|rule| rule.id)),
            }
        }
        if is_found { Ok(()) } else { Err(rules::Error::Unknown(id.to_owned(), known.join(", "))) }
    }

    /// Replaces the decisions. Each workspace uses those of its system.
    pub fn set_decisions(&mut self, decisions: Decisions) {
        for workspace in self.parts.iter_mut().filter_map(|part| part.workspace.get_mut()) {
            workspace.set_decisions(decisions.clone());
        }
        self.decisions = decisions;
    }

    /// See [`Workspace::set_learning`].
    pub fn set_learning(&mut self, is_on: bool) {
        for workspace in self.parts.iter_mut().filter_map(|part| part.workspace.get_mut()) {
            workspace.set_learning(is_on);
        }
        self.is_learning = is_on;
    }

    /// The decisions of every system.
    pub fn decisions(&self) -> &Decisions {
        &self.decisions
    }

    /// A system's coding rules.
    pub fn rules(&self, system: &'static System) -> Rules {
        self.parts[position(system)].rules.clone().unwrap_or_else(|| Rules::of(system))
    }

    /// A system's part, whose workspace must be made anew.
    fn changed(&mut self, system: &'static System) -> &mut Part {
        let part = &mut self.parts[position(system)];
        part.workspace.take();
        part
    }
}

fn position(system: &System) -> usize {
    SYSTEMS.iter().position(|known| *known == system).expect("the system ships with the crate")
}
