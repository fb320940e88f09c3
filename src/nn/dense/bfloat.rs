//! The product in bfloat16, for processors with AVX-512 BF16.

use super::Factor;
use std::{arch::x86_64::*, mem::transmute};

const TILE_ROWS: usize = 6;
const PANEL: usize = 64;

/// Two neighbours along the summed dimension, as the instruction takes them.
#[inline(always)]
fn pair(low: f32, high: f32) -> u32 {
    (low.to_bits().wrapping_add(0x8000) >> 16) | (high.to_bits().wrapping_add(0x8000) & 0xffff_0000)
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
    let mut aligned = vec![[_mm512_setzero_si512(); PANEL / 16]; depth];
    // SAFETY: vectors are plain bits.
    let panel = unsafe { aligned.align_to_mut::<[u32; PANEL]>() }.1;
    for column in (0..n).step_by(PANEL) {
        let columns = PANEL.min(n - column);
        b.fill_panel(&right, column..column + columns, panel);
        for row in (0..m).step_by(TILE_ROWS) {
            // Past the last row, the tile repeats it.
            let starts: [usize; TILE_ROWS] =
                std::array::from_fn(|r| (row + r).min(m - 1) * row_stride);
            let mut sums = [[_mm512_setzero_ps(); 4]; TILE_ROWS];
            for (step, weights) in panel.iter().enumerate() {
                // SAFETY: the vector types are plain bits of the same size, and `left` holds
                // `depth` steps for each of `m` rows.
                unsafe {
                    let weights = transmute::<[u32; PANEL], [__m512bh; 4]>(*weights);
                    for r in 0..TILE_ROWS {
                        let value = *left.get_unchecked(starts[r] + step * step_stride);
                        let value = transmute::<__m512i, __m512bh>(_mm512_set1_epi32(value as i32));
                        for v in 0..4 {
                            sums[r][v] = _mm512_dpbf16_ps(sums[r][v], weights[v], value);
                        }
                    }
                }
            }
            // SAFETY: as above.
            let sums =
                unsafe { transmute::<[[__m512; 4]; TILE_ROWS], [[f32; PANEL]; TILE_ROWS]>(sums) };
            for (r, sums) in sums.iter().enumerate().take(m - row) {
                output[(row + r) * n + column..][..columns].copy_from_slice(&sums[..columns]);
            }
        }
    }
    output
}
