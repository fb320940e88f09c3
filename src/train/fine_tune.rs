//! The paper's Algorithm 3: a generator of its own for each set of categories.

use super::{
    data::corpus::Corpus,
    generator::{self, MENTIONS, Teacher},
    optimizer::Optimizer,
    parameters::{self, Parameters, Precision, Tensors},
    procedures::{self, BUILTIN, Files, PUMCH},
    run,
};
use crate::{
    coder::{Error, Model, Refiner, model::Description},
    nn::Dropout,
    system::Category,
};
use anyhow::Result;
use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

const RATE: f32 = 1e-4;
/// A model takes about 10 MB, so only so many are kept.
const KEPT_MODELS: usize = 128;

/// Fine-tunes the whole generator in one pass over the training pairs of the given categories.
pub struct FineTuner {
    description: Description,
    tensors: Tensors,
    corpus: Corpus,
    models: Mutex<HashMap<Vec<Category>, Arc<Model>>>,
}

impl FineTuner {
    /// Starts from the weight file `weights`, with the training pairs in the folder `data`.
    pub fn new(weights: &[u8], data: &Path) -> Result<Self> {
        let (description, tensors) = parameters::import(weights)?;
        Ok(Self {
            description,
            tensors,
            corpus: procedures::pairs(&Files(data))?,
            models: Mutex::default(),
        })
    }

    fn tune(&self, categories: &[Category]) -> Result<Model> {
        let (model, parameters) =
            Parameters::build(&self.description, &self.tensors, "generator.", 0)?;
        let teacher = Teacher { corpus: &self.corpus, model: &model };
        let is_inside = |id: &_| categories.contains(&self.corpus.catalogs[PUMCH].category_of(*id));
        let pairs = self.corpus.all().filter(|pair| pair.own_entries().iter().all(is_inside));
        let lessons = pairs.map(|pair| teacher.lesson(&pair.chars(), pair, &[BUILTIN, PUMCH]));
        let mut optimizer = Optimizer::default();
        for (step, lessons) in lessons.collect::<Vec<_>>().chunks(MENTIONS).enumerate() {
            let loss = generator::loss(
                &model,
                lessons,
                false,
                &mut Dropout { rate: 0.1, seed: step as u32 },
            )?;
            optimizer.step(&parameters, run::gradients(&loss, &parameters)?, step, RATE)?;
        }
        let tensors = self.tensors.clone().into_iter().chain(parameters.values()).collect();
        Ok(Model::from_bytes(&parameters::export(&self.description, &tensors, Precision::Int8)?)?)
    }
}

impl Refiner for FineTuner {
    fn model_for(&self, categories: &[Category]) -> Result<Arc<Model>, Error> {
        let mut models = self.models.lock().unwrap_or_else(PoisonError::into_inner);
        if !models.contains_key(categories) {
            if models.len() == KEPT_MODELS {
                models.clear();
            }
            let model = self.tune(categories).map_err(|error| Error::Compute(error.to_string()))?;
            models.insert(categories.to_vec(), Arc::new(model));
        }
        Ok(models[categories].clone())
    }
}
