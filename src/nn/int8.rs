//! The matrix product of inference: 8-bit weights times activations rounded to 14 bits.
//!
//! WebAssembly's one fast integer product, `i32x4.dot_i16x8_s`, takes 16-bit lanes, so the
//! activations keep more than 8 bits at no cost. The sums are exact, so every machine agrees.
//!
//! Widening weights to 16 bits costs an instruction for each vector. So each word holds two, as
//! `256 * high + low + 128`, and only `high` is taken out. The sums of `low` are those of the whole
//! words, less 256 times those of `high` and 128 times the activations. They may wrap on the way.

use super::{
    Input,
    lanes::{Job, Lanes, Vectors},
    linear::inverse_rms,
    math::{ROUNDER, larger},
};
use std::array::from_fn;
use wide::{
    bytemuck::{cast, cast_slice},
    f32x8, i16x8, i32x4, i32x8,
};

/// The largest rounded activation. With it, rows of up to 2,048 weights cannot overflow.
const ACTIVATION_PEAK: f32 = 8191.0;
/// The vectors in a panel of outputs.
const DENSE_PANEL: usize = 2;
/// The same after a rectifier, where rows go one by one and so leave more registers for sums.
const SPARSE_PANEL: usize = 6;

/// A weight matrix with a scale for each output, packed in the order that the kernel reads it.
pub struct Matrix {
    /// Panels of outputs. In a panel, each pair of inputs has its weights for all outputs. A
    /// vector of words holds one vector of outputs in its high bytes, and the next in its low ones.
    packed: Vec<i16>,
    scales: Vec<f32>,
    inputs: usize,
    input: Input,
    vectors: Vectors,
}

impl Matrix {
    /// Packs row-major `weights`, a row for each scale. Their number is a multiple of 16, and
    /// their length a multiple of 8, up to 2,048.
    /// Products first apply `input` to each row.
    pub(super) fn pack(weights: &[i8], scales: Vec<f32>, input: Input, vectors: Vectors) -> Self {
        let inputs = weights.len() / scales.len();
        assert!(scales.len().is_multiple_of(16) && inputs.is_multiple_of(8) && inputs <= 2048);
        let panel =
            vectors.lanes() * if input == Input::Rectified { SPARSE_PANEL } else { DENSE_PANEL };
        let mut packed = vec![[0; 2]; scales.len().next_multiple_of(panel) * inputs / 4];
        for (output, row) in weights.chunks(inputs).enumerate() {
            let (vector, lane) = (output % panel / vectors.lanes(), output % vectors.lanes());
            let start = output / panel * panel * inputs / 4 + vector / 2 * vectors.lanes() + lane;
            let (factor, offset) = if vector % 2 == 0 { (256, 0) } else { (1, 128) };
            for (slots, [a, b]) in packed[start..].chunks_mut(panel / 2).zip(row.as_chunks().0) {
                slots[0][0] += i16::from(*a) * factor + offset;
                slots[0][1] += i16::from(*b) * factor + offset;
            }
        }
        Self { packed: packed.into_flattened(), scales, inputs, input, vectors }
    }

    /// How many outputs each row of a product has.
    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    /// Adds the product of each of `rows` with the weights to the same row of `output`.
    pub fn add_product(&self, rows: &[f32], output: &mut [f32]) {
        let mut rounded = vec![i16x8::ZERO; rows.len() / 8];
        let rows = rows.chunks(self.inputs).zip(rounded.chunks_mut(self.inputs / 8));
        let rows = rows.map(|(row, rounded)| match self.input {
            Input::Plain => round(row, |values| values, rounded),
            // Rounding rescales the row anyway, so its norm only changes what a step is worth.
            Input::Normalized => {
                let Row { scale, total } = round(row, |values| values, rounded);
                Row { scale: scale * inverse_rms(row), total }
            }
            Input::Rectified => round(row, |values| values.fast_max(f32x8::ZERO), rounded),
        });
        let rows = &rows.collect::<Vec<_>>();
        self.vectors.run(Product { matrix: self, pairs: cast_slice(&rounded), rows, output });
    }
}

/// What is known of a rounded row.
#[derive(Clone, Copy)]
struct Row {
    /// What one step is worth.
    scale: f32,
    /// The sum of its integers.
    total: i32,
}

/// Writes `row`, mapped and rounded to integers.
///
/// The vectors are spelled out, since the compiler leaves these loops scalar in WebAssembly.
#[inline(always)]
fn round(row: &[f32], map: impl Fn(f32x8) -> f32x8, rounded: &mut [i16x8]) -> Row {
    let vectors = || row.as_chunks::<8>().0.iter().map(|values| map(f32x8::from_array(*values)));
    let peaks = vectors().fold(f32x8::ZERO, |peaks, values| peaks.fast_max(values.abs()));
    let peak = peaks.to_array().into_iter().fold(1e-20, larger);
    let (factor, rounder) = (f32x8::splat(ACTIVATION_PEAK / peak), f32x8::splat(ROUNDER));
    let mut totals = i32x4::ZERO;
    for (rounded, values) in rounded.iter_mut().zip(vectors()) {
        *rounded = i16x8::from_i32x8_saturate(
            cast::<_, i32x8>(values * factor + rounder) - cast::<_, i32x8>(rounder),
        );
        totals += rounded.dot(i16x8::ONE);
    }
    Row { scale: peak / ACTIVATION_PEAK, total: totals.reduce_add() }
}

/// A product under way.
struct Product<'a> {
    matrix: &'a Matrix,
    /// The rounded rows, two activations in each number.
    pairs: &'a [i32],
    rows: &'a [Row],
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
        let count = self.rows.len();
        for column in (0..self.matrix.outputs()).step_by(DENSE_PANEL * L::COUNT) {
            let mut row = 0;
            while row < count {
                row += match count - row {
                    1 => self.tile::<L, 1>(row, column),
                    2 => self.tile::<L, 2>(row, column),
                    3 | 5 | 6 => self.tile::<L, 3>(row, column),
                    _ => self.tile::<L, 4>(row, column),
                };
            }
        }
    }

    /// Multiplies `ROWS` rows by one panel, with all sums in registers. Returns `ROWS`.
    #[inline(always)]
    fn tile<L: Lanes, const ROWS: usize>(&mut self, row: usize, column: usize) -> usize {
        let (matrix, pairs) = (self.matrix, self.pairs);
        let (depth, stride) = (matrix.inputs / 2, DENSE_PANEL * L::COUNT);
        let panel = &matrix.packed[column * depth..][..depth * stride];
        let steps = panel.chunks_exact(stride);
        let rows: [_; ROWS] = from_fn(|r| &pairs[(row + r) * depth..][..steps.len()]);
        let mut sums: [_; ROWS] = from_fn(|r| self.first_sums::<L, DENSE_PANEL>(row + r));
        for (step, weights) in (0..steps.len()).zip(steps) {
            add_step(&mut sums, from_fn(|r| rows[r][step]), weights);
        }
        for (r, sums) in sums.into_iter().enumerate() {
            self.store(sums, row + r, column);
        }
        ROWS
    }

    /// A rectifier leaves about four pairs in five at zero. Those are skipped.
    #[inline(always)]
    fn sparse<L: Lanes>(&mut self) {
        let matrix = self.matrix;
        let (depth, stride) = (matrix.inputs / 2, SPARSE_PANEL * L::COUNT);
        let (mut active, mut ends) = (Vec::with_capacity(self.pairs.len() / 3), vec![0]);
        for pairs in self.pairs.chunks(depth) {
            each_nonzero(pairs, |step| active.push((step * stride, pairs[step])));
            ends.push(active.len());
        }
        for column in (0..matrix.outputs()).step_by(SPARSE_PANEL * L::COUNT) {
            let panel = &matrix.packed[column * depth..];
            for (row, ends) in ends.windows(2).enumerate() {
                let mut sums = [self.first_sums::<L, SPARSE_PANEL>(row)];
                for &(start, pair) in &active[ends[0]..ends[1]] {
                    add_step(&mut sums, [pair], &panel[start..start + stride]);
                }
                self.store(sums[0], row, column);
            }
        }
    }

    /// Sums of high bytes and of whole words in turn. The latter start with the offset taken off.
    #[inline(always)]
    fn first_sums<L: Lanes, const VECTORS: usize>(&self, row: usize) -> [L; VECTORS] {
        let mut sums = [L::splat(0); VECTORS];
        for [_, whole] in sums.as_chunks_mut().0 {
            *whole = L::splat(self.rows[row].total.wrapping_mul(-128));
        }
        sums
    }

    #[inline(always)]
    fn store<L: Lanes, const VECTORS: usize>(
        &mut self,
        mut sums: [L; VECTORS],
        row: usize,
        column: usize,
    ) {
        let scale = self.rows[row].scale;
        for [high, whole] in sums.as_chunks_mut().0 {
            *whole = whole.less_256_times(*high);
        }
        let outputs = self.matrix.outputs();
        let output = self.output[row * outputs..][column..outputs].chunks_exact_mut(L::COUNT);
        let scales = self.matrix.scales[column..].chunks_exact(L::COUNT);
        // The last panel may be padded, and then has more sums than outputs.
        for (sums, (output, scales)) in sums.iter().zip(output.zip(scales)) {
            sums.add_scaled_to(output, scales, scale);
        }
    }
}

/// Visits the position of each pair that is not zero. A branch on each could not be predicted, so
/// this reads them from bit masks.
#[inline(always)]
fn each_nonzero(pairs: &[i32], mut visit: impl FnMut(usize)) {
    for (block, pairs) in pairs.chunks(64).enumerate() {
        let fours = pairs.as_chunks().0.iter().rev().map(|four| i32x4::from_array(*four));
        let zeros = fours.map(|four| four.simd_eq(i32x4::ZERO).to_bitmask());
        let mut bits = zeros.fold(0, |bits, zeros| bits << 4 | u64::from(zeros ^ 0xf));
        while bits != 0 {
            visit(64 * block + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// Adds the products of one pair of each row with one step of a panel.
#[inline(always)]
fn add_step<L: Lanes, const ROWS: usize, const VECTORS: usize>(
    sums: &mut [[L; VECTORS]; ROWS],
    pairs: [i32; ROWS],
    words: &[i16],
) {
    for vector in (0..VECTORS / 2).map(|half| 2 * half) {
        let whole = L::load(&words[vector * L::COUNT..]);
        let high = whole.high_bytes();
        for (sums, pair) in sums.iter_mut().zip(pairs) {
            sums[vector] = sums[vector].add_products(L::splat(pair), high);
            sums[vector + 1] = sums[vector + 1].add_products(L::splat(pair), whole);
        }
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;
    use crate::nn::Rows;
    use rand::prelude::*;

    #[test]
    fn matches_a_plain_product_and_every_kernel_gives_the_same_bits() {
        let mut rng = StdRng::seed_from_u64(3);
        let kinds = [Input::Plain, Input::Normalized, Input::Rectified];
        for (rows, input) in (1..10).flat_map(|rows| kinds.map(|input| (rows, input))) {
            let (inputs, outputs) = (64 * rows, 32 * rows + 16);
            let weights: Vec<i8> = (0..inputs * outputs).map(|_| rng.random()).collect();
            let scales: Vec<f32> = (0..outputs).map(|_| rng.random_range(0.001..0.002)).collect();
            let x: Vec<f32> = (0..rows * inputs).map(|_| rng.random_range(-1.0..1.0)).collect();
            let mut products = Vectors::supported().map(|vectors| {
                let mut output = vec![1.0; rows * outputs];
                Matrix::pack(&weights, scales.clone(), input, vectors).add_product(&x, &mut output);
                output
            });
            let native = products.next().unwrap();
            assert!(products.all(|other| other == native));
            let x = input.apply(Rows { data: &x, width: inputs });
            for (at, found) in native.iter().enumerate() {
                let (x, row) =
                    (&x[at / outputs * inputs..], &weights[at % outputs * inputs..][..inputs]);
                let plain: f32 = row.iter().zip(x).map(|(w, x)| f32::from(*w) * x).sum();
                assert!((found - 1.0 - plain * scales[at % outputs]).abs() < 2e-3);
            }
        }
    }
}
