//! Training each category's adapter under a frozen generator.

use super::{
    data::sampler::Sampler,
    generator::{self, MENTIONS, Teacher},
    parameters::Parameters,
    run::Task,
};
use crate::nn::Dropout;
use anyhow::Result;
use candle_core::Tensor;
use rand::prelude::*;

/// Keeps the adapter of a category with few pairs near zero.
const PENALTY: f64 = 1e-3;

pub struct AdapterTask<'a> {
    pub teacher: Teacher<'a>,
    pub sampler: &'a Sampler<'a>,
    pub parameters: &'a Parameters,
}

impl Task for AdapterTask<'_> {
    fn loss(&self, rng: &mut StdRng, dropout: &mut Dropout) -> Result<Tensor> {
        let lessons = (0..MENTIONS).map(|_| {
            let (text, example) = self.sampler.draw(rng);
            self.teacher.lesson(&text, &example, &[example.labelled_in])
        });
        let loss =
            generator::loss(self.teacher.model, &lessons.collect::<Vec<_>>(), true, dropout)?;
        let shifts = Tensor::cat(
            &self.parameters.0.values().map(|shift| shift.as_tensor()).collect::<Vec<_>>(),
            0,
        )?;
        Ok((loss + shifts.sqr()?.sum_all()? * PENALTY)?)
    }

    fn validate(&self) -> Result<String> {
        self.teacher.validate(true)
    }
}
