//! Category refining, as a small adapter for each category.
//!
//! The paper fine-tunes the whole generator for every input, which is too slow for a page. An
//! adapter instead shifts the features that the output layer reads, which amounts to an output bias.

use crate::{
    nn::{
        WIDTH,
        weights::{Deferred, Weights},
    },
    system::Category,
};
use candle_core::{DType, Result, Tensor};

pub struct Adapters(Vec<Deferred>);

impl Adapters {
    pub fn new(weights: &Weights, categories: usize) -> Result<Self> {
        let adapter = |category| weights.under(category).deferred_table("shift", 1);
        Ok(Self((0..categories).map(adapter).collect::<Result<_>>()?))
    }

    /// Shifts each row of `features` by its category's adapter, which is loaded on first use.
    pub fn refine(
        &self,
        features: &Tensor,
        categories: impl Iterator<Item = Option<Category>>,
    ) -> Result<Tensor> {
        let none = Tensor::zeros((1, WIDTH), DType::F32, features.device())?;
        let shifts =
            categories.map(|category| category.map_or(Ok(&none), |c| self.0[c.index()].get()));
        features + Tensor::cat(&shifts.collect::<Result<Vec<_>>>()?, 0)?
    }
}
