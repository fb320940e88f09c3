//! Loops over floats that the compiler vectorizes.
//!
//! Sums use a fixed order and no fused multiply-add, so that every machine gets the same bits.

const LANES: usize = 16;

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

#[inline(always)]
fn fold_lanes(mut lanes: [f32; LANES], join: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            lanes[lane] = join(lanes[lane], lanes[lane + half]);
        }
    }
    lanes[0]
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

/// The dot product of slices whose length is a multiple of 16.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    fold_lanes(lanes, |a, b| a + b)
}

/// `target += factor * values`.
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
