//! What a worker keeps between requests.

use crate::{Failure, FailureKind};
use guiyi::{
    catalog::Catalog,
    procedure::{Engine, Model},
};
use std::{
    any::{Any, TypeId},
    collections::HashMap,
};

/// One worker's memory. It starts empty, and again after each restart.
#[derive(Default)]
pub struct State {
    assets: HashMap<String, Vec<u8>>,
    engine: Option<Engine>,
    slots: HashMap<TypeId, Box<dyn Any>>,
}

impl State {
    /// Hands the worker an asset that it asked for.
    pub fn supply(&mut self, name: String, bytes: Vec<u8>) {
        self.assets.insert(name, bytes);
    }

    /// Takes the bytes of an asset in `www/assets.json`. If they are not here, pass the failure
    /// on: the caller then supplies them and repeats the request.
    pub fn take_asset(&mut self, name: &str) -> Result<Vec<u8>, Failure> {
        let missing = || Failure { kind: FailureKind::NeedsAsset, message: name.to_owned() };
        self.assets.remove(name).ok_or_else(missing)
    }

    /// The procedure engine, on the built-in catalog until a request replaces it.
    pub fn engine(&mut self) -> Result<&mut Engine, Failure> {
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => {
                let model = Model::from_bytes(&self.take_asset("procedures")?);
                Engine::new(model.map_err(Failure::damaged)?, Catalog::builtin())
            }
        };
        Ok(self.engine.insert(engine))
    }

    /// A feature's own state: the one value of type `T` in this worker.
    pub fn slot<T: Default + 'static>(&mut self) -> &mut T {
        let slot = self.slots.entry(TypeId::of::<T>()).or_insert_with(|| Box::<T>::default());
        slot.downcast_mut().expect("slots are keyed by their type")
    }
}
