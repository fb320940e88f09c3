//! The float matrix products of training.

use super::kernel::Rows;

/// A matrix or its transpose.
#[derive(Clone, Copy)]
pub enum Factor<'a> {
    Plain(Rows<'a>),
    Transposed(Rows<'a>),
}

impl<'a> Factor<'a> {
    /// The data, the shape, and the strides between rows and between columns.
    fn parts(self) -> (&'a [f32], [usize; 2], [isize; 2]) {
        match self {
            Self::Plain(m) => (m.data, [m.len(), m.width], [m.width as isize, 1]),
            Self::Transposed(m) => (m.data, [m.width, m.len()], [1, m.width as isize]),
        }
    }
}

/// `a × b` in full precision.
pub fn exact_product(a: Factor, b: Factor) -> Vec<f32> {
    let ((a, [m, k], a_strides), (b, [depth, n], b_strides)) = (a.parts(), b.parts());
    assert_eq!(k, depth);
    let mut output = vec![0.0; m * n];
    // SAFETY: the shapes and strides describe the three slices.
    unsafe {
        let ([a_row, a_column], [b_row, b_column]) = (a_strides, b_strides);
        #[rustfmt::skip]
        gemm::gemm(
            m, n, k,
            output.as_mut_ptr(), 1, n as isize, false,
            a.as_ptr(), a_column, a_row,
            b.as_ptr(), b_column, b_row,
            0.0, 1.0, false, false, false, gemm::Parallelism::None,
        );
    }
    output
}

/// `a × b`, with the factors rounded to bfloat16 where the CPU multiplies those faster.
pub fn product(a: Factor, b: Factor) -> Vec<f32> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bf16") {
        // SAFETY: the CPU has the feature.
        return unsafe { bfloat::product(a, b) };
    }
    exact_product(a, b)
}

#[cfg(target_arch = "x86_64")]
mod bfloat {
    use super::Factor;
    use std::{arch::x86_64::*, mem::transmute};

    const TILE_ROWS: usize = 6;
    const PANEL: usize = 64;

    #[derive(Clone, Copy)]
    #[repr(align(64))]
    struct PanelRow([u32; PANEL]);

    /// Two neighbours along the summed dimension, as the instruction takes them.
    #[inline(always)]
    fn pair(low: f32, high: f32) -> u32 {
        (low.to_bits().wrapping_add(0x8000) >> 16)
            | (high.to_bits().wrapping_add(0x8000) & 0xffff_0000)
    }

    /// Pairs neighbours within each row, or else those of adjacent rows. An odd end gets a zero.
    #[target_feature(enable = "avx512f,avx512bw")]
    fn pairs(data: &[f32], width: usize, within_rows: bool) -> Vec<u32> {
        let mut paired = Vec::with_capacity(data.len() / 2 + data.len() / width + width);
        for rows in data.chunks(if within_rows { width } else { 2 * width }) {
            let start = paired.len();
            paired.resize(start + if within_rows { width.div_ceil(2) } else { width }, 0);
            let slots = &mut paired[start..];
            if within_rows {
                slots[slots.len() - 1] = pair(rows[width - 1], 0.0);
                for (slot, [low, high]) in slots.iter_mut().zip(rows.as_chunks().0) {
                    *slot = pair(*low, *high);
                }
            } else if rows.len() == width {
                slots.iter_mut().zip(rows).for_each(|(slot, low)| *slot = pair(*low, 0.0));
            } else {
                for (slot, (low, high)) in slots.iter_mut().zip(rows.iter().zip(&rows[width..])) {
                    *slot = pair(*low, *high);
                }
            }
        }
        paired
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512bf16")]
    pub fn product(a: Factor, b: Factor) -> Vec<f32> {
        let ([m, k], [b_rows, n]) = (a.parts().1, b.parts().1);
        assert_eq!(k, b_rows);
        let depth = k.div_ceil(2);
        let (left, row_stride, step_stride) = match a {
            Factor::Plain(a) => (pairs(a.data, k, true), depth, 1),
            Factor::Transposed(a) => (pairs(a.data, m, false), 1, m),
        };
        let right = match b {
            Factor::Plain(b) => pairs(b.data, n, false),
            Factor::Transposed(b) => pairs(b.data, k, true),
        };
        let mut output = vec![0.0f32; m * n];
        let mut panel = vec![PanelRow([0; PANEL]); depth];
        for column in (0..n).step_by(PANEL) {
            let columns = PANEL.min(n - column);
            for (step, PanelRow(slots)) in panel.iter_mut().enumerate() {
                match b {
                    Factor::Plain(_) => {
                        slots[..columns].copy_from_slice(&right[step * n + column..][..columns])
                    }
                    Factor::Transposed(_) => {
                        (0..columns).for_each(|c| slots[c] = right[(column + c) * depth + step])
                    }
                }
            }
            for row in (0..m).step_by(TILE_ROWS) {
                // Past the last row, the tile repeats it.
                let starts: [usize; TILE_ROWS] =
                    std::array::from_fn(|r| (row + r).min(m - 1) * row_stride);
                let mut sums = [[_mm512_setzero_ps(); 4]; TILE_ROWS];
                for (step, weights) in panel.iter().enumerate() {
                    // SAFETY: the vector types are plain bits of the same size, and `left` holds
                    // `depth` steps for each of `m` rows.
                    unsafe {
                        let weights = transmute::<PanelRow, [__m512bh; 4]>(*weights);
                        for r in 0..TILE_ROWS {
                            let value = *left.get_unchecked(starts[r] + step * step_stride);
                            let value =
                                transmute::<__m512i, __m512bh>(_mm512_set1_epi32(value as i32));
                            for v in 0..4 {
                                sums[r][v] = _mm512_dpbf16_ps(sums[r][v], weights[v], value);
                            }
                        }
                    }
                }
                // SAFETY: as above.
                let sums = unsafe {
                    transmute::<[[__m512; 4]; TILE_ROWS], [[f32; PANEL]; TILE_ROWS]>(sums)
                };
                for (r, sums) in sums.iter().enumerate().take(m - row) {
                    output[(row + r) * n + column..][..columns].copy_from_slice(&sums[..columns]);
                }
            }
        }
        output
    }
}

#[cfg(test)]
mod tests {
    use super::{Factor::*, *};
    use rand::prelude::*;

    #[test]
    fn the_fast_product_is_close_to_the_exact_one() {
        let mut rng = StdRng::seed_from_u64(4);
        for (m, k, n) in [(1, 1, 1), (7, 33, 65), (13, 64, 128)] {
            let [a, b] =
                [m * k, k * n].map(|len| Vec::from_iter((0..len).map(|_| rng.random::<f32>())));
            let rows = |data, width| Rows { data, width };
            for left in [Plain(rows(&a, k)), Transposed(rows(&a, m))] {
                for right in [Plain(rows(&b, n)), Transposed(rows(&b, k))] {
                    for (fast, exact) in product(left, right).iter().zip(exact_product(left, right))
                    {
                        assert!((fast / exact - 1.0).abs() < 0.01);
                    }
                }
            }
        }
    }
}
