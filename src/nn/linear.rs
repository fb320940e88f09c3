//! A linear layer, fused with the step before it and the residual sum after it.

#[cfg(feature = "train")]
use super::{
    dense::{self, Factor::*},
    math::{dot, larger, vectorized},
};
use super::{
    int8,
    kernel::{Kernel, Rows},
};
use candle_core::{Result, Tensor};
#[cfg(feature = "train")]
use std::borrow::Cow;
use std::sync::Arc;

/// What is done to each row before the product.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Plain,
    /// Scaled to a root mean square of one. The weights take the place of a learned gain.
    Normalized,
    Rectified,
}

/// The source of training's dropout masks. The default drops nothing.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(feature = "train"), allow(dead_code))]
pub struct Dropout {
    pub rate: f32,
    pub seed: u32,
}

#[derive(Clone)]
enum Weights {
    Int8(Arc<int8::Matrix>),
    #[cfg(feature = "train")]
    Float(Tensor, Input),
}

/// `residual + dropout(input(x) × weightsᵀ)`.
#[derive(Clone)]
pub struct Linear {
    weights: Weights,
}

impl Linear {
    pub fn int8(matrix: int8::Matrix) -> Self {
        Self { weights: Weights::Int8(Arc::new(matrix)) }
    }

    #[cfg(feature = "train")]
    pub fn float(matrix: Tensor, input: Input) -> Self {
        Self { weights: Weights::Float(matrix, input) }
    }

    pub fn forward(&self, x: &Tensor) -> Result<Tensor> {
        self.run(&[x], Dropout::default())
    }

    /// Adds the layer's output to `residual`.
    pub fn add_to(&self, residual: &Tensor, x: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        dropout.seed = dropout.seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        self.run(&[x, residual], *dropout)
    }

    fn run(&self, inputs: &[&Tensor], dropout: Dropout) -> Result<Tensor> {
        let op = Product { layer: self.clone(), dropout };
        match &self.weights {
            Weights::Int8(_) => op.apply(inputs),
            #[cfg(feature = "train")]
            Weights::Float(weights, _) => op.apply(&[inputs, &[weights]].concat()),
        }
    }
}

/// What normalizes a row of `width` values, given the sum of their squares.
#[inline(always)]
pub fn inverse_rms_of(squares: f32, width: usize) -> f32 {
    1.0 / (squares / width as f32 + 1e-5).sqrt()
}

#[cfg(feature = "train")]
#[inline(always)]
fn inverse_rms(row: &[f32]) -> f32 {
    inverse_rms_of(dot(row, row), row.len())
}

#[cfg(feature = "train")]
impl Input {
    pub(super) fn apply<'a>(self, x: Rows<'a>) -> Cow<'a, [f32]> {
        if self == Self::Plain {
            return Cow::Borrowed(x.data);
        }
        let mut output = x.data.to_vec();
        vectorized(
            #[inline(always)]
            || {
                for row in output.chunks_mut(x.width) {
                    let (scale, floor) = match self {
                        Self::Normalized => (inverse_rms(row), f32::MIN),
                        _ => (1.0, 0.0),
                    };
                    for value in row {
                        *value = larger(*value * scale, floor);
                    }
                }
            },
        );
        Cow::Owned(output)
    }

    /// Turns the gradient of this step's output into that of `x`.
    #[inline(always)]
    fn backward(self, x: &[f32], gradient: &mut [f32]) {
        match self {
            Self::Plain => {}
            Self::Rectified => {
                for (gradient, x) in gradient.iter_mut().zip(x) {
                    *gradient = if *x > 0.0 { *gradient } else { 0.0 };
                }
            }
            Self::Normalized => {
                let scale = inverse_rms(x);
                let along = dot(gradient, x) * scale * scale / x.len() as f32;
                for (gradient, x) in gradient.iter_mut().zip(x) {
                    *gradient = (*gradient - along * x) * scale;
                }
            }
        }
    }
}

#[cfg(feature = "train")]
impl Dropout {
    /// The mask is a hash of the position, so the backward pass need not store it.
    fn apply(self, values: &mut [f32]) {
        let (threshold, scale) = ((self.rate * u32::MAX as f32) as u32, 1.0 / (1.0 - self.rate));
        vectorized(
            #[inline(always)]
            || {
                for (position, value) in values.iter_mut().enumerate() {
                    let hash = (position as u32 ^ self.seed).wrapping_mul(0x9e37_79b1);
                    let hash = (hash ^ (hash >> 15)).wrapping_mul(0x85eb_ca6b);
                    *value *= if hash < threshold { 0.0 } else { scale };
                }
            },
        );
    }
}

/// The op. Its inputs are `x`, then the residual if there is one, then float weights.
struct Product {
    layer: Linear,
    #[cfg_attr(not(feature = "train"), allow(dead_code))]
    dropout: Dropout,
}

impl Kernel for Product {
    fn forward(&self, inputs: &[Rows]) -> (Vec<f32>, usize) {
        match &self.layer.weights {
            Weights::Int8(matrix) => {
                let zeros = || vec![0.0; inputs[0].len() * matrix.outputs()];
                let mut output =
                    inputs.get(1).map_or_else(zeros, |residual| residual.data.to_vec());
                matrix.add_product(inputs[0].data, &mut output);
                (output, matrix.outputs())
            }
            #[cfg(feature = "train")]
            Weights::Float(tensor, input) => {
                let x = input.apply(inputs[0]);
                let (x, weights) = (Rows { data: &x, ..inputs[0] }, inputs[inputs.len() - 1]);
                let product = if tensor.track_op() { dense::product } else { dense::exact_product };
                let mut output = product(Plain(x), Transposed(weights));
                if let [_, residual, _] = inputs {
                    self.dropout.apply(&mut output);
                    super::math::add_scaled(&mut output, 1.0, residual.data);
                }
                (output, weights.len())
            }
        }
    }

    #[cfg(feature = "train")]
    fn backward(&self, inputs: &[Rows], gradient: Rows) -> Vec<Vec<f32>> {
        let Weights::Float(_, input) = self.layer.weights else {
            unreachable!("int8 layers are never trained")
        };
        let (x, weights) = (inputs[0], inputs[inputs.len() - 1]);
        let mut kept = Cow::Borrowed(gradient.data);
        if self.dropout.rate > 0.0 {
            self.dropout.apply(kept.to_mut());
        }
        let kept = Rows { data: &kept, ..gradient };
        let prepared = input.apply(x);
        let of_weights = dense::product(Transposed(kept), Plain(Rows { data: &prepared, ..x }));
        let mut of_x = dense::product(Plain(kept), Plain(weights));
        vectorized(
            #[inline(always)]
            || {
                for (row, gradient) in x.data.chunks(x.width).zip(of_x.chunks_mut(x.width)) {
                    input.backward(row, gradient);
                }
            },
        );
        match inputs.len() {
            3 => vec![of_x, gradient.data.to_vec(), of_weights],
            _ => vec![of_x, of_weights],
        }
    }
}
