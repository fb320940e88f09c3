//! Muon for the linear maps and Adam for the tables, both with decoupled weight decay.
//!
//! Muon (Jordan et al., 2024) orthogonalizes each matrix's momentum before applying it.

use super::parameters::{Parameters, is_table};
use crate::nn::{
    Rows,
    dense::{Factor::*, product},
    math::{add_scaled, vectorized},
    with_rows,
};
use candle_core::{Device, Result, Tensor};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap};

const MOMENTUM: f32 = 0.92;
const SQUARE_MOMENTUM: f32 = 0.998;
const WEIGHT_DECAY: f32 = 0.1;
/// The token embeddings start from a pretrained model, and a full step would soon erase that.
const EMBEDDING_RATE: f32 = 0.4;
const STATE_PREFIX: &str = "optimizer.";

/// Running means of the gradients and, after them for tables, of their squares.
#[derive(Default)]
pub struct Optimizer(BTreeMap<String, Vec<f32>>);

impl Optimizer {
    /// Takes the optimizer's state out of a checkpoint.
    pub fn restore(checkpoint: &HashMap<String, Tensor>) -> Result<Self> {
        let state =
            checkpoint.iter().filter_map(|(name, t)| Some((name.strip_prefix(STATE_PREFIX)?, t)));
        Ok(Self(state.map(|(name, t)| Ok((name.to_owned(), t.to_vec1()?))).collect::<Result<_>>()?))
    }

    /// The state, named for a checkpoint.
    pub fn state(&self) -> Result<Vec<(String, Tensor)>> {
        let tensor = |values: &[f32]| Tensor::new(values, &Device::Cpu);
        self.0
            .iter()
            .map(|(name, values)| Ok((format!("{STATE_PREFIX}{name}"), tensor(values)?)))
            .collect()
    }

    /// Takes step number `step`, from 0. `gradients` are in the order of `parameters`.
    pub fn step(
        &mut self,
        parameters: &Parameters,
        gradients: Vec<Vec<f32>>,
        step: usize,
        rate: f32,
    ) -> Result<()> {
        let work = parameters.0.iter().zip(gradients).map(|((name, variable), gradient)| {
            let size = gradient.len() * if is_table(name) { 2 } else { 1 };
            (name, variable, gradient, self.0.remove(name).unwrap_or_else(|| vec![0.0; size]))
        });
        let work = work.collect::<Vec<_>>().into_par_iter().with_max_len(1);
        let states = work.map(|(name, variable, mut update, mut state)| {
            let (rows, columns) = variable.dims2()?;
            let (means, squares) = state.split_at_mut(update.len());
            let rate = if name.ends_with(".embedding") { rate * EMBEDDING_RATE } else { rate };
            let correction = (1.0 - SQUARE_MOMENTUM.powi(step as i32 + 1)).sqrt();
            vectorized(
                #[inline(always)]
                || {
                    // The tiny terms keep the state of unused rows from decaying into denormals.
                    for (square, gradient) in squares.iter_mut().zip(&update) {
                        *square +=
                            (1.0 - SQUARE_MOMENTUM) * (gradient * gradient - *square) + 1e-20;
                    }
                    for (mean, gradient) in means.iter_mut().zip(&mut update) {
                        *mean += (1.0 - MOMENTUM) * (*gradient - *mean) + 1e-18;
                        *gradient = MOMENTUM * *mean + (1.0 - MOMENTUM) * *gradient;
                    }
                    for (square, gradient) in squares.iter().zip(&mut update) {
                        *gradient *= correction / (square.sqrt() + 1e-7);
                    }
                },
            );
            let mut scale = 1.0;
            if !is_table(name) {
                update = orthogonalized(update, columns);
                // This gives the update the size of Adam's, so that one rate serves both.
                scale = 0.2 * (rows.max(columns) as f32).sqrt();
            }
            with_rows(&[variable], |old| {
                for (new, old) in update.iter_mut().zip(old[0].data) {
                    *new = old * (1.0 - rate * WEIGHT_DECAY) - rate * scale * *new;
                }
            })?;
            variable.set(&Tensor::from_vec(update, (rows, columns), &Device::Cpu)?)?;
            Ok((name.clone(), state))
        });
        self.0 = states.collect::<Result<_>>()?;
        Ok(())
    }
}

/// Brings the singular values near one, by Newton-Schulz iteration.
fn orthogonalized(mut x: Vec<f32>, width: usize) -> Vec<f32> {
    let scale = 1.0 / (crate::nn::math::dot(&x, &x).sqrt() + 1e-12);
    x.iter_mut().for_each(|value| *value *= scale);
    let is_wide = x.len() / width <= width;
    let side = width.min(x.len() / width);
    for _ in 0..5 {
        let matrix = Rows { data: &x, width };
        let gram = match is_wide {
            true => product(Plain(matrix), Transposed(matrix)),
            false => product(Transposed(matrix), Plain(matrix)),
        };
        let square = Rows { data: &gram, width: side };
        let mut factor = product(Plain(square), Plain(square));
        factor.iter_mut().for_each(|value| *value *= 2.0315);
        add_scaled(&mut factor, -4.775, &gram);
        factor.iter_mut().step_by(side + 1).for_each(|diagonal| *diagonal += 3.4445);
        let factor = Plain(Rows { data: &factor, width: side });
        x = if is_wide { product(factor, Plain(matrix)) } else { product(Plain(matrix), factor) };
    }
    x
}
