//! The matrix product of inference: weights of six bits times activations of eight.
//!
//! The sums have only 16 bits, so a vector holds twice as many, and nothing is widened on the way.
//! They are exact all the same, and every machine agrees: a dot product is at most the product of
//! two lengths, and each row of activations is rounded to a length that keeps that within 16 bits.
//! The byte instructions take unsigned weights, so each has an offset, which wraps out again.

use super::{
    Input,
    lanes::{Job, Lanes, Rounded, Vectors},
    linear::inverse_rms_of,
    math::larger,
};
use std::array::from_fn;
use wide::{
    bytemuck::{Pod, Zeroable, cast_slice},
    f32x8, i16x8,
};

/// The largest weight, either way.
pub const WEIGHT_PEAK: i8 = 31;
const OFFSET: i8 = WEIGHT_PEAK + 1;
const ACTIVATION_PEAK: f32 = 127.0;
/// The most inputs. With more, the longest weights would leave the activations no length.
const MAX_INPUTS: usize = 1024;
/// The vectors in a panel of outputs.
const DENSE_PANEL: usize = 2;
/// The same after a rectifier, where rows go one by one and so leave more registers for sums.
const SPARSE_PANEL: usize = 6;

/// A weight matrix with a scale for each output, packed in the order that the kernel reads it.
pub struct Matrix {
    /// Panels of outputs. In a panel, each pair of inputs has a word of two weights for each output.
    packed: Vec<u16>,
    scales: Vec<f32>,
    inputs: usize,
    /// The greatest length of a row of activations before it is rounded.
    reach: f32,
    input: Input,
    vectors: Vectors,
}

impl Matrix {
    /// Packs row-major `weights`, a row for each scale. Their length is a multiple of 16, and none
    /// is beyond [`WEIGHT_PEAK`]. Products first apply `input` to each row.
    pub(super) fn pack(weights: &[i8], scales: Vec<f32>, input: Input, vectors: Vectors) -> Self {
        let inputs = weights.len() / scales.len();
        assert!(inputs.is_multiple_of(16) && inputs <= MAX_INPUTS);
        let panel =
            vectors.lanes() * if input == Input::Rectified { SPARSE_PANEL } else { DENSE_PANEL };
        let mut packed = vec![0; scales.len().next_multiple_of(panel) * inputs / 2];
        let mut longest = 1;
        for (output, row) in weights.chunks(inputs).enumerate() {
            let start = output / panel * panel * inputs / 2 + output % panel;
            for (slots, pair) in packed[start..].chunks_mut(panel).zip(row.as_chunks().0) {
                slots[0] = u16::from_le_bytes(pair.map(|weight| (weight + OFFSET) as u8));
            }
            longest = longest.max(row.iter().map(|weight| i32::from(*weight).pow(2)).sum());
        }
        // Rounding adds up to half a step to each activation.
        let reach = f32::from(i16::MAX) / (longest as f32).sqrt() - 0.51 * (inputs as f32).sqrt();
        Self { packed, scales, inputs, reach, input, vectors }
    }

    /// How many outputs each row of a product has.
    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    /// Adds the product of each of `rows` with the weights to the same row of `output`.
    pub fn add_product(&self, rows: &[f32], output: &mut [f32]) {
        self.vectors.run(Product { matrix: self, rows, output });
    }

    /// Rounds `row` to integers, and hands them to `keep` sixteen at a time.
    ///
    /// The vectors are spelled out, since the compiler leaves these loops scalar in WebAssembly.
    #[inline(always)]
    fn round<L: Lanes>(
        &self,
        row: &[f32],
        floor: f32,
        mut keep: impl FnMut(usize, Rounded<L::Pair>),
    ) -> Row {
        let load = |values: &[f32; 8]| f32x8::from_array(*values).fast_max(f32x8::splat(floor));
        let (mut peaks, mut squares) = (f32x8::ZERO, f32x8::ZERO);
        for values in row.as_chunks().0.iter().map(load) {
            (peaks, squares) = (peaks.fast_max(values.abs()), squares + values * values);
        }
        let peak = peaks.to_array().into_iter().fold(1e-20, larger);
        let squares: f32 = squares.to_array().into_iter().sum();
        let step = larger(peak / ACTIVATION_PEAK, squares.sqrt() / self.reach);
        let (factor, mut totals) = (1.0 / step, i16x8::ZERO);
        for (at, values) in row.as_chunks().0.iter().enumerate() {
            let rounded = L::round(values, floor, factor);
            totals += rounded.sums;
            keep(at, rounded);
        }
        // Rounding rescales the row anyway, so its norm only changes what a step is worth.
        let norm =
            if self.input == Input::Normalized { inverse_rms_of(squares, row.len()) } else { 1.0 };
        let total = totals.to_array().into_iter().fold(0, i16::wrapping_add);
        Row { scale: step * norm, first_sum: total.wrapping_mul((-OFFSET).into()) }
    }
}

/// What is known of a rounded row.
#[derive(Clone, Copy)]
struct Row {
    /// What one step is worth.
    scale: f32,
    /// What takes the weights' offsets out of a sum.
    first_sum: i16,
}

/// A product under way.
struct Product<'a> {
    matrix: &'a Matrix,
    rows: &'a [f32],
    output: &'a mut [f32],
}

impl Job for Product<'_> {
    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        match self.matrix.input {
            Input::Rectified => self.sparse::<L>(),
            _ => self.dense::<L>(),
        }
    }
}

impl Product<'_> {
    #[inline(always)]
    fn dense<L: Lanes>(&mut self) {
        let matrix = self.matrix;
        let mut pairs = vec![[L::Pair::zeroed(); 8]; self.rows.len() / 16];
        let mut rows = Vec::with_capacity(self.rows.len() / matrix.inputs);
        for (row, pairs) in
            self.rows.chunks(matrix.inputs).zip(pairs.chunks_mut(matrix.inputs / 16))
        {
            rows.push(matrix.round::<L>(
                row,
                f32::NEG_INFINITY,
                #[inline(always)]
                |at, rounded| pairs[at] = rounded.pairs,
            ));
        }
        let pairs = pairs.as_flattened();
        for column in (0..matrix.outputs()).step_by(DENSE_PANEL * L::COUNT) {
            let mut row = 0;
            while row < rows.len() {
                row += match rows.len() - row {
                    1 => self.tile::<L, 1>(pairs, &rows, row, column),
                    2 => self.tile::<L, 2>(pairs, &rows, row, column),
                    3 | 5 | 6 => self.tile::<L, 3>(pairs, &rows, row, column),
                    _ => self.tile::<L, 4>(pairs, &rows, row, column),
                };
            }
        }
    }

    /// Multiplies `ROWS` rows by one panel, with all sums in registers. Returns `ROWS`.
    #[inline(always)]
    fn tile<L: Lanes, const ROWS: usize>(
        &mut self,
        pairs: &[L::Pair],
        rows: &[Row],
        first: usize,
        column: usize,
    ) -> usize {
        let (depth, stride) = (self.matrix.inputs / 2, DENSE_PANEL * L::COUNT);
        let steps = self.matrix.packed[column * depth..][..depth * stride].chunks_exact(stride);
        let pairs: [_; ROWS] = from_fn(|r| &pairs[(first + r) * depth..][..steps.len()]);
        let mut sums = [[L::splat(0); DENSE_PANEL]; ROWS];
        for r in 0..ROWS {
            sums[r] = [L::splat(rows[first + r].first_sum); DENSE_PANEL];
        }
        // Unrolled by hand, this loop would be reordered until its sums spill from the registers.
        for (step, weights) in (0..steps.len()).zip(steps) {
            add_step(&mut sums, from_fn(|r| &pairs[r][step]), weights);
        }
        for r in 0..ROWS {
            self.store(&sums[r], rows[first + r].scale, first + r, column);
        }
        ROWS
    }

    /// A rectifier leaves about four pairs in five at zero. Those are skipped.
    #[inline(always)]
    fn sparse<L: Lanes>(&mut self) {
        let matrix = self.matrix;
        let (depth, stride) = (matrix.inputs / 2, SPARSE_PANEL * L::COUNT);
        let (mut active, mut rows) = (Vec::with_capacity(self.rows.len() / 6), Vec::new());
        let mut pairs = vec![[L::Pair::zeroed(); 8]; depth / 8];
        for row in self.rows.chunks(matrix.inputs) {
            // A branch on each pair could not be predicted, so they are read from bit masks.
            let mut masks = [0u8; MAX_INPUTS / 16];
            let row = matrix.round::<L>(
                row,
                0.0,
                #[inline(always)]
                |at, rounded| (pairs[at], masks[at]) = (rounded.pairs, rounded.active),
            );
            let start = active.len();
            for (block, bytes) in masks.as_chunks().0.iter().enumerate() {
                let mut mask = u64::from_le_bytes(*bytes);
                while mask != 0 {
                    let step = 64 * block + mask.trailing_zeros() as usize;
                    active.push(((step * stride) as u32, pairs.as_flattened()[step]));
                    mask &= mask - 1;
                }
            }
            rows.push((row, start..active.len()));
        }
        for column in (0..matrix.outputs()).step_by(stride) {
            let panel = &matrix.packed[column * depth..];
            for (at, (row, own)) in rows.iter().enumerate() {
                let mut sums = [[L::splat(row.first_sum); SPARSE_PANEL]];
                for (start, pair) in &active[own.clone()] {
                    add_step(&mut sums, [pair], &panel[*start as usize..][..stride]);
                }
                self.store(&sums[0], row.scale, at, column);
            }
        }
    }

    #[inline(always)]
    fn store<L: Lanes, const VECTORS: usize>(
        &mut self,
        sums: &[L; VECTORS],
        scale: f32,
        row: usize,
        column: usize,
    ) {
        let outputs = self.matrix.outputs();
        let output = &mut self.output[row * outputs..][column..outputs];
        let scales = &self.matrix.scales[column..];
        if output.len() < VECTORS * L::COUNT {
            return store_last(&sums.map(L::words), output, scales, scale);
        }
        let (output, scales) = (&mut output[..VECTORS * L::COUNT], &scales[..VECTORS * L::COUNT]);
        for (vector, sum) in sums.iter().enumerate() {
            let at = vector * L::COUNT;
            sum.add_scaled_to(&mut output[at..], &scales[at..], scale);
        }
    }
}

/// Stores a padded panel, which has more sums than outputs.
#[cold]
fn store_last(sums: &[impl Pod], output: &mut [f32], scales: &[f32], scale: f32) {
    let sums = cast_slice::<_, i16>(sums);
    for ((output, own), sum) in output.iter_mut().zip(scales).zip(sums) {
        *output += f32::from(*sum) * (own * scale);
    }
}

/// Adds the products of one pair of each row with one step of a panel.
#[inline(always)]
fn add_step<L: Lanes, const ROWS: usize, const VECTORS: usize>(
    sums: &mut [[L; VECTORS]; ROWS],
    pairs: [&L::Pair; ROWS],
    words: &[u16],
) {
    for (sums, pair) in sums.iter_mut().zip(pairs) {
        for (vector, sum) in sums.iter_mut().enumerate() {
            *sum = sum.add_products(L::load(&words[vector * L::COUNT..]), pair);
        }
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;
    use crate::nn::Rows;
    use rand::prelude::*;

    /// Checks every kernel against a product in floats, to within what rounding can change.
    fn check(weights: &[i8], x: &[f32], inputs: usize, input: Input) {
        let (outputs, rows) = (weights.len() / inputs, x.len() / inputs);
        let scales: Vec<f32> = (0..outputs).map(|at| 0.001 + at as f32 * 1e-5).collect();
        let mut products = Vectors::supported().map(|vectors| {
            let mut output = vec![1.0; rows * outputs];
            Matrix::pack(weights, scales.clone(), input, vectors).add_product(x, &mut output);
            output
        });
        let fastest = products.next().unwrap();
        assert!(products.all(|other| other == fastest));
        let x = input.apply(Rows { data: x, width: inputs });
        for (at, found) in fastest.iter().enumerate() {
            let x = &x[at / outputs * inputs..][..inputs];
            let row = weights[at % outputs * inputs..][..inputs].iter().map(|w| f32::from(*w));
            let plain: f32 = row.clone().zip(x).map(|(w, x)| w * x).sum();
            let most =
                (row.map(|w| w * w).sum::<f32>() * x.iter().map(|x| x * x).sum::<f32>()).sqrt();
            let error = ((found - 1.0) / scales[at % outputs] - plain).abs();
            assert!(error <= 0.03 * plain.abs().max(most / 1.5), "{error} of {plain} and {most}");
        }
    }

    #[test]
    fn matches_a_plain_product_and_every_kernel_gives_the_same_bits() {
        let mut rng = StdRng::seed_from_u64(3);
        let kinds = [Input::Plain, Input::Normalized, Input::Rectified];
        for (rows, input) in (1..10).flat_map(|rows| kinds.map(|input| (rows, input))) {
            let (inputs, outputs) = (64 * rows, 32 * rows + 16);
            let weight = |_| rng.random_range(-WEIGHT_PEAK..=WEIGHT_PEAK);
            let weights: Vec<i8> = (0..inputs * outputs).map(weight).collect();
            let x: Vec<f32> = (0..rows * inputs).map(|_| rng.random_range(-1.0..1.0)).collect();
            check(&weights, &x, inputs, input);
        }
    }

    #[test]
    fn no_sum_overflows_where_the_activations_equal_the_weights() {
        let mut rng = StdRng::seed_from_u64(4);
        for (inputs, sign) in [(64, 1.0), (128, -1.0), (192, 1.0), (192, -1.0)] {
            let weights: Vec<i8> = (0..inputs * 16).map(|_| rng.random_range(-31..=31)).collect();
            let x: Vec<f32> = weights.iter().map(|weight| sign * f32::from(*weight)).collect();
            check(&weights, &x, inputs, Input::Plain);
        }
    }
}
