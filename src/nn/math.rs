//! Loops over floats that the compiler vectorizes.
//!
//! Sums use a fixed order and no fused multiply-add, so that every machine gets the same bits.

use std::array::from_fn;
use wide::{bytemuck::cast, f32x4};

pub const LANES: usize = 16;

/// Runs `work` compiled for the widest vectors of this CPU. Mark the closure `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512bw")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx2")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if is_x86_feature_detected!("avx512bw") {
            // SAFETY: the CPU has the feature, which implies AVX-512F.
            return unsafe { avx512(work) };
        } else if is_x86_feature_detected!("avx2") {
            // SAFETY: the CPU has the feature.
            return unsafe { avx2(work) };
        }
    }
    work()
}

/// Each halving is spelled out, since the compiler makes branches of a loop in WebAssembly.
#[inline(always)]
fn fold_lanes(lanes: [f32; LANES], join: impl Fn(f32, f32) -> f32) -> f32 {
    let eight: [f32; 8] = from_fn(|lane| join(lanes[lane], lanes[lane + 8]));
    let four: [f32; 4] = from_fn(|lane| join(eight[lane], eight[lane + 4]));
    join(join(four[0], four[2]), join(four[1], four[3]))
}

/// Joins `map(value)` over all `values`.
#[inline(always)]
fn reduce(
    values: &[f32],
    unit: f32,
    map: impl Fn(f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let mut lanes = [unit; LANES];
    let (chunks, rest) = values.as_chunks::<LANES>();
    for chunk in chunks {
        for lane in 0..LANES {
            lanes[lane] = join(lanes[lane], map(chunk[lane]));
        }
    }
    let mut total = fold_lanes(lanes, &join);
    for value in rest {
        total = join(total, map(*value));
    }
    total
}

/// The larger of two numbers, as one instruction: `f32::max` also handles NaN.
#[inline(always)]
pub fn larger(a: f32, b: f32) -> f32 {
    if a < b { b } else { a }
}

/// `sums + a * b`. In WebAssembly the compiler would fill only half of each vector, and elsewhere
/// spelled-out vectors would keep it from using the widest.
#[inline(always)]
pub fn add_products(sums: [f32; LANES], a: [f32; LANES], b: [f32; LANES]) -> [f32; LANES] {
    if cfg!(target_arch = "wasm32") {
        let [sums, a, b]: [[f32x4; 4]; 3] = cast([sums, a, b]);
        cast::<[f32x4; 4], _>(from_fn(|at| sums[at] + a[at] * b[at]))
    } else {
        from_fn(|at| sums[at] + a[at] * b[at])
    }
}

/// Four sums that add up to the dot product.
#[inline(always)]
fn partial_dots(a: &[f32], b: &[f32]) -> f32x4 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        sums = add_products(sums, *a, *b);
    }
    let sums: [f32x4; 4] = cast(sums);
    (sums[0] + sums[2]) + (sums[1] + sums[3])
}

/// The dot product of slices whose length is a multiple of 16.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let [a, b, c, d] = partial_dots(a, b).to_array();
    (a + c) + (b + d)
}

/// The [`dot`] of each quarter of `a` with the same quarter of `b`.
#[inline(always)]
pub fn quarter_dots<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32x4 {
    let mut partial = [f32x4::ZERO; 4];
    for (at, partial) in partial.iter_mut().enumerate() {
        *partial = partial_dots(&a[at * N / 4..][..N / 4], &b[at * N / 4..][..N / 4]);
    }
    let [a, b, c, d] = f32x4::transpose(partial);
    (a + c) + (b + d)
}

/// `target += factor * values`.
#[cfg(feature = "train")]
#[inline(always)]
pub fn add_scaled(target: &mut [f32], factor: f32, values: &[f32]) {
    for (target, value) in target.iter_mut().zip(values) {
        *target += factor * value;
    }
}

/// Adding this to a small float leaves its nearest integer in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

/// `e^x` for `x <= 0`, to about six digits.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    // The floor keeps products of probabilities away from denormals, which are slow.
    let power = larger(x, -40.0) * std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let r = (power - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// `ln Σ e^value`.
pub fn log_sum_exp(values: &[f32]) -> f32 {
    vectorized(
        #[inline(always)]
        || {
            let top = reduce(values, f32::MIN, |value| value, larger);
            top + reduce(values, 0.0, |value| exp(value - top), |a, b| a + b).ln()
        },
    )
}

/// `ln(e^a + e^b)`.
pub fn log_add(a: f32, b: f32) -> f32 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

/// The logistic function.
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let values: Vec<f32> = (0..301).map(|step| step as f32 * -0.13).collect();
        for value in &values {
            assert!((exp(*value) / value.exp() - 1.0).abs() < 1e-5, "{value}");
        }
        let expected = values.iter().map(|value| value.exp()).sum::<f32>().ln();
        assert!((log_sum_exp(&values) - expected).abs() < 1e-5);
    }
}
