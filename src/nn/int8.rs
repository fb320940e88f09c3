//! The matrix product of inference: 8-bit weights times activations rounded to 14 bits.
//!
//! WebAssembly's one fast integer product, `i32x4.dot_i16x8_s`, takes 16-bit lanes, so the
//! activations keep more than 8 bits at no cost. The sums are exact, so every machine agrees.

use super::math::{ROUNDER, larger};
use wide::{
    bytemuck::{cast, cast_slice},
    f32x4, f32x8, i16x8, i32x4, i32x8,
};

/// The largest rounded activation. With it, rows of up to 2,048 weights cannot overflow.
const ACTIVATION_PEAK: f32 = 8191.0;

/// A vector of 32-bit sums, each fed by a pair of 16-bit products.
trait Lanes: Copy {
    const COUNT: usize;
    /// Widens the first `2 * COUNT` weights.
    fn load(weights: &[i8]) -> Self;
    fn splat(pair: [i16; 2]) -> Self;
    fn add_products(self, a: Self, b: Self) -> Self;
    /// Adds each sum, times its own scale and `scale`, to the first `COUNT` of `output`.
    fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32);
}

#[inline(always)]
fn joined(pair: [i16; 2]) -> i32 {
    cast(pair)
}

/// WebAssembly SIMD, NEON and SSE2.
impl Lanes for i32x4 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn load(weights: &[i8]) -> Self {
        let weights: &[i8; 8] = weights.first_chunk().expect("panels are whole");
        // SAFETY: this reads the eight bytes of `weights`, and needs no alignment.
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        return unsafe { std::arch::wasm32::i16x8_load_extend_i8x8(weights.as_ptr()) }.into();
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        cast(weights.map(i16::from))
    }

    #[inline(always)]
    fn splat(pair: [i16; 2]) -> Self {
        Self::splat(joined(pair))
    }

    #[inline(always)]
    fn add_products(self, a: Self, b: Self) -> Self {
        self + i16x8::dot(cast(a), cast(b))
    }

    #[inline(always)]
    fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32) {
        let load =
            |values: &[f32]| f32x4::from_array(*values.first_chunk().expect("vectors are whole"));
        let sum = load(output) + f32x4::from_i32x4(self) * (load(scales) * f32x4::splat(scale));
        output[..4].copy_from_slice(&sum.to_array());
    }
}

/// A module whose `multiply` runs the kernel on one width of x86 vectors.
macro_rules! x86_kernel {
    ($module:ident, $feature:literal, $vector:ty, $load:ident, $widen:ident, $splat:ident, $products:ident, $add:ident) => {
        #[cfg(target_arch = "x86_64")]
        mod $module {
            use std::arch::x86_64::*;

            #[target_feature(enable = $feature)]
            pub fn multiply(
                matrix: &super::Matrix,
                pairs: &[[i16; 2]],
                scales: &[f32],
                output: &mut [f32],
            ) {
                matrix.multiply_with::<$vector>(pairs, scales, output);
            }

            // SAFETY: these methods only run inside `multiply`, whose caller has checked for the
            // feature. Loads are unaligned, and stay inside slices of checked length.
            impl super::Lanes for $vector {
                const COUNT: usize = size_of::<Self>() / 4;

                #[inline(always)]
                fn load(weights: &[i8]) -> Self {
                    unsafe { $widen($load(weights[..2 * Self::COUNT].as_ptr().cast())) }
                }

                #[inline(always)]
                fn splat(pair: [i16; 2]) -> Self {
                    unsafe { $splat(super::joined(pair)) }
                }

                #[inline(always)]
                fn add_products(self, a: Self, b: Self) -> Self {
                    unsafe { $add(self, $products(a, b)) }
                }

                #[inline(always)]
                fn add_scaled_to(self, output: &mut [f32], scales: &[f32], scale: f32) {
                    let sums: [i32; Self::COUNT] = unsafe { std::mem::transmute(self) };
                    let mut scaled = [0.0; Self::COUNT];
                    for lane in 0..Self::COUNT {
                        scaled[lane] = output[..Self::COUNT][lane]
                            + sums[lane] as f32 * (scales[..Self::COUNT][lane] * scale);
                    }
                    output[..Self::COUNT].copy_from_slice(&scaled);
                }
            }
        }
    };
}

x86_kernel!(
    avx2,
    "avx2",
    __m256i,
    _mm_loadu_si128,
    _mm256_cvtepi8_epi16,
    _mm256_set1_epi32,
    _mm256_madd_epi16,
    _mm256_add_epi32
);
x86_kernel!(
    avx512,
    "avx512bw",
    __m512i,
    _mm256_loadu_si256,
    _mm512_cvtepi8_epi16,
    _mm512_set1_epi32,
    _mm512_madd_epi16,
    _mm512_add_epi32
);

/// The vectors that a matrix is packed for. The value is the outputs in a panel: two vectors' worth.
#[derive(Clone, Copy)]
enum Vectors {
    Portable = 8,
    #[cfg(target_arch = "x86_64")]
    Avx2 = 16,
    #[cfg(target_arch = "x86_64")]
    Avx512 = 32,
}

impl Vectors {
    /// Those that this CPU has, widest first.
    fn supported() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wide = [
            is_x86_feature_detected!("avx512bw").then_some(Self::Avx512),
            is_x86_feature_detected!("avx2").then_some(Self::Avx2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let wide: [Option<Self>; 0] = [];
        wide.into_iter().flatten().chain([Self::Portable])
    }
}

/// A weight matrix with a scale for each output, packed in the order that the kernel reads it.
pub struct Matrix {
    /// Panels of outputs. In a panel, each pair of inputs has its weights for all outputs.
    packed: Vec<i8>,
    scales: Vec<f32>,
    inputs: usize,
    vectors: Vectors,
}

impl Matrix {
    /// Packs row-major `weights`, a row for each scale. Their number is a multiple of 16, and
    /// their length a multiple of 8, up to 2,048.
    pub fn new(weights: &[i8], scales: Vec<f32>) -> Self {
        Self::pack(weights, scales, Vectors::supported().next().unwrap_or(Vectors::Portable))
    }

    fn pack(weights: &[i8], scales: Vec<f32>, vectors: Vectors) -> Self {
        let (inputs, panel) = (weights.len() / scales.len(), vectors as usize);
        assert!(scales.len().is_multiple_of(16) && inputs.is_multiple_of(8) && inputs <= 2048);
        let mut packed = vec![[0; 2]; scales.len().next_multiple_of(panel) * inputs / 2];
        for (output, row) in weights.chunks(inputs).enumerate() {
            let start = output / panel * panel * inputs / 2 + output % panel;
            for (slot, pair) in packed[start..].iter_mut().step_by(panel).zip(row.as_chunks().0) {
                *slot = *pair;
            }
        }
        Self { packed: packed.into_flattened(), scales, inputs, vectors }
    }

    /// How many outputs each row of a product has.
    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    /// Adds the product of each of `rows` with the weights to the same row of `output`.
    pub fn add_product(&self, rows: &[f32], output: &mut [f32]) {
        let mut rounded = Vec::with_capacity(rows.len() / 8);
        let scales: Vec<_> = rows.chunks(self.inputs).map(|row| round(row, &mut rounded)).collect();
        let pairs = cast_slice(&rounded);
        match self.vectors {
            Vectors::Portable => self.multiply_with::<i32x4>(pairs, &scales, output),
            // SAFETY: a matrix is only packed for vectors that the CPU has.
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => unsafe { avx2::multiply(self, pairs, &scales, output) },
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => unsafe { avx512::multiply(self, pairs, &scales, output) },
        }
    }

    #[inline(always)]
    fn multiply_with<L: Lanes>(&self, pairs: &[[i16; 2]], scales: &[f32], output: &mut [f32]) {
        for column in (0..self.outputs()).step_by(2 * L::COUNT) {
            let mut row = 0;
            while row < scales.len() {
                let at = (row, column);
                row += match scales.len() - row {
                    1 => self.tile::<L, 1>(at, pairs, scales, output),
                    2 => self.tile::<L, 2>(at, pairs, scales, output),
                    3 | 5 | 6 => self.tile::<L, 3>(at, pairs, scales, output),
                    _ => self.tile::<L, 4>(at, pairs, scales, output),
                };
            }
        }
    }

    /// Multiplies `ROWS` rows by one panel, with all sums in registers. Returns `ROWS`.
    #[inline(always)]
    fn tile<L: Lanes, const ROWS: usize>(
        &self,
        (row, column): (usize, usize),
        pairs: &[[i16; 2]],
        scales: &[f32],
        output: &mut [f32],
    ) -> usize {
        let (depth, panel) = (self.inputs / 2, 2 * L::COUNT);
        let weights = &self.packed[column * self.inputs..][..depth * 2 * panel];
        let rows: [&[[i16; 2]]; ROWS] =
            std::array::from_fn(|r| &pairs[(row + r) * depth..][..depth]);
        let mut sums = [[L::splat([0; 2]); 2]; ROWS];
        for (step, weights) in (0..depth).zip(weights.chunks_exact(2 * panel)) {
            let (left, right) = (L::load(weights), L::load(&weights[panel..]));
            for r in 0..ROWS {
                let pair = L::splat(rows[r][step]);
                sums[r] =
                    [sums[r][0].add_products(pair, left), sums[r][1].add_products(pair, right)];
            }
        }
        for (r, sums) in sums.into_iter().enumerate() {
            let output = &mut output[(row + r) * self.outputs()..][..self.outputs()];
            for (start, sums) in [column, column + L::COUNT].into_iter().zip(sums) {
                let lanes = start..start + L::COUNT;
                // The last panel may be padded.
                if let Some(output) = output.get_mut(lanes.clone()) {
                    sums.add_scaled_to(output, &self.scales[lanes], scales[row + r]);
                }
            }
        }
        ROWS
    }
}

/// Appends `row` rounded to integers, and returns what one step of them is worth.
///
/// The vectors are spelled out, since the compiler leaves these loops scalar in WebAssembly.
fn round(row: &[f32], rounded: &mut Vec<i16x8>) -> f32 {
    let vectors = row.as_chunks::<8>().0.iter().map(|values| f32x8::from_array(*values));
    let peaks = vectors.clone().fold(f32x8::ZERO, |peaks, values| peaks.fast_max(values.abs()));
    let peak = peaks.to_array().into_iter().fold(1e-20, larger);
    let (factor, rounder) = (f32x8::splat(ACTIVATION_PEAK / peak), f32x8::splat(ROUNDER));
    rounded.extend(vectors.map(|values| {
        i16x8::from_i32x8_saturate(
            cast::<_, i32x8>(values * factor + rounder) - cast::<_, i32x8>(rounder),
        )
    }));
    peak / ACTIVATION_PEAK
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::prelude::*;

    #[test]
    fn matches_a_plain_product_and_every_kernel_gives_the_same_bits() {
        let mut rng = StdRng::seed_from_u64(3);
        for (rows, inputs, outputs) in (1..10).map(|rows| (rows, 64 * rows, 48)) {
            let weights: Vec<i8> =
                (0..inputs * outputs).map(|_| rng.random_range(-127..=127)).collect();
            let scales: Vec<f32> = (0..outputs).map(|_| rng.random_range(0.001..0.002)).collect();
            let x: Vec<f32> = (0..rows * inputs).map(|_| rng.random_range(-1.0..1.0)).collect();
            let mut products = Vectors::supported().map(|vectors| {
                let mut output = vec![1.0; rows * outputs];
                Matrix::pack(&weights, scales.clone(), vectors).add_product(&x, &mut output);
                output
            });
            let native = products.next().unwrap();
            assert!(products.all(|other| other == native));
            for (at, found) in native.iter().enumerate() {
                let (x, row) =
                    (&x[at / outputs * inputs..], &weights[at % outputs * inputs..][..inputs]);
                let plain: f32 = row.iter().zip(x).map(|(w, x)| f32::from(*w) * x).sum();
                assert!((found - 1.0 - plain * scales[at % outputs]).abs() < 1e-3);
            }
        }
    }
}
