//! What a worker keeps between requests.

use crate::{Failure, FailureKind, SystemName};
use guiyi::{
    catalog::Catalog,
    coder::{Engine, Model},
    review::Workspace,
};
use std::{
    any::{Any, TypeId},
    collections::HashMap,
};

/// One worker's memory. It starts empty, and again after each restart.
#[derive(Default)]
pub struct State {
    assets: HashMap<String, Vec<u8>>,
    workspaces: HashMap<&'static str, Workspace>,
    slots: HashMap<TypeId, Box<dyn Any>>,
    pub(crate) revision: Revision,
}

/// How often the workspaces have changed, for what is worked out from them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Revision {
    /// The catalogs, mappings, rules and learning.
    pub setup: u32,
    pub decisions: u32,
}

impl State {
    /// Hands the worker an asset that it asked for.
    pub fn supply(&mut self, name: String, bytes: Vec<u8>) {
        self.assets.insert(name, bytes);
    }

    /// Takes the bytes of an asset in `www/assets.json`. If they are not here, pass the failure
    /// on: the caller then supplies them and repeats the request.
    pub fn take_asset(&mut self, name: &str) -> Result<Vec<u8>, Failure> {
        self.assets.remove(name).ok_or_else(|| missing(name))
    }

    /// Like [`State::take_asset`], but leaves the bytes here.
    fn asset(&self, name: &str) -> Result<&[u8], Failure> {
        self.assets.get(name).map(Vec::as_slice).ok_or_else(|| missing(name))
    }

    /// A system's built-in catalog. Only the default system's is inside the module.
    pub(crate) fn builtin_catalog(&self, system: SystemName) -> Result<Catalog, Failure> {
        if system == SystemName::default() {
            return Ok(Catalog::builtin());
        }
        let rows = self.asset(&format!("{}-catalog", system.0.name))?;
        let rows = str::from_utf8(rows).map_err(Failure::damaged)?;
        Catalog::from_rows(system.0, rows).map_err(Failure::damaged)
    }

    /// A system's workspace, on its built-in catalog until a request replaces that. Its weights
    /// are the asset of its name, and are loaded when it is first asked for.
    pub fn workspace(&mut self, system: SystemName) -> Result<&mut Workspace, Failure> {
        let name = system.0.name;
        if !self.workspaces.contains_key(name) {
            // The weights are asked for first, since that makes the pool send the system's settings.
            self.asset(name)?;
            let catalog = self.builtin_catalog(system)?;
            let model = Model::from_bytes(&self.take_asset(name)?).map_err(Failure::damaged)?;
            self.workspaces.insert(name, Workspace::new(Engine::new(model, catalog)));
        }
        Ok(self.workspaces.get_mut(name).expect("it was just made"))
    }

    /// A feature's own state: the one value of type `T` in this worker.
    pub fn slot<T: Default + 'static>(&mut self) -> &mut T {
        let slot = self.slots.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        slot.downcast_mut().expect("slots are keyed by their type")
    }
}

fn missing(asset: &str) -> Failure {
    Failure { kind: FailureKind::NeedsAsset, message: asset.to_owned() }
}
