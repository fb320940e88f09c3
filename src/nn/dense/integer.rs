//! The product in 16-bit integers, which AVX2 multiplies twice as fast as floats.
//!
//! Each row of the left factor and each column of the right one is scaled to one length, under
//! which no sum of products can overflow 32 bits.

use super::Factor;
use crate::nn::{Rows, math::dot};
use std::{arch::x86_64::*, mem::transmute};

const LENGTH: f32 = 32_000.0;
const TILE_ROWS: usize = 6;
const PANEL: usize = 16;

/// Two neighbours along the summed dimension, as the instruction takes them.
#[inline(always)]
fn pair(low: f32, high: f32) -> u32 {
    // Adding this rounds a small float to an integer, and leaves that in its lowest bits.
    const ROUND: f32 = 12_582_912.0;
    ((low + ROUND).to_bits() & 0xffff) | ((high + ROUND).to_bits() << 16)
}

fn gain(squared_length: f32) -> f32 {
    LENGTH / squared_length.max(1e-30).sqrt()
}

/// Pairs neighbours within each row, or else those of adjacent rows, and gives the gain of each row,
/// or else of each column. An odd end gets a zero.
#[target_feature(enable = "avx2,fma")]
fn pairs(Rows { data, width }: Rows, within_rows: bool) -> (Vec<u32>, Vec<f32>) {
    let mut paired = Vec::with_capacity(data.len() / 2 + data.len() / width + width);
    if within_rows {
        let mut gains = Vec::with_capacity(data.len() / width);
        for row in data.chunks(width) {
            let (whole, rest) = row.split_at(width / 16 * 16);
            let squares = dot(whole, whole) + rest.iter().map(|value| value * value).sum::<f32>();
            let (gain, (twos, odd)) = (*gains.push_mut(gain(squares)), row.as_chunks());
            paired.extend(twos.iter().map(|[low, high]| pair(low * gain, high * gain)));
            paired.extend(odd.iter().map(|low| pair(low * gain, 0.0)));
        }
        return (paired, gains);
    }
    let (mut gains, zeros) = (vec![0.0; width], vec![0.0; width]);
    for row in data.chunks(width) {
        gains.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * value);
    }
    gains.iter_mut().for_each(|sum| *sum = gain(*sum));
    for rows in data.chunks(2 * width) {
        let (lows, highs) = rows.split_at(width);
        let columns = lows.iter().zip(if highs.is_empty() { &zeros } else { highs }).zip(&gains);
        paired.extend(columns.map(|((low, high), gain)| pair(low * gain, high * gain)));
    }
    (paired, gains)
}

#[target_feature(enable = "avx2,fma")]
pub fn product(a: Factor, b: Factor) -> Vec<f32> {
    let ([m, k], [b_rows, n]) = (a.parts().1, b.parts().1);
    assert_eq!(k, b_rows);
    let depth = k.div_ceil(2);
    let ((left, mut row_scales), row_stride, step_stride) = match a {
        Factor::Plain(a) => (pairs(a, true), depth, 1),
        Factor::Transposed(a) => (pairs(a, false), 1, m),
    };
    let (right, mut column_scales) = match b {
        Factor::Plain(b) => pairs(b, false),
        Factor::Transposed(b) => pairs(b, true),
    };
    row_scales.iter_mut().chain(&mut column_scales).for_each(|gain| *gain = gain.recip());
    column_scales.resize(n.next_multiple_of(PANEL), 0.0);

    let mut tiles = vec![[0; TILE_ROWS]; m.div_ceil(TILE_ROWS) * depth];
    for (tile, row) in tiles.chunks_mut(depth).zip((0..m).step_by(TILE_ROWS)) {
        for (r, row) in (row..m).take(TILE_ROWS).enumerate() {
            for (step, slots) in tile.iter_mut().enumerate() {
                slots[r] = left[row * row_stride + step * step_stride];
            }
        }
    }
    let (mut output, mut panel) = (vec![0.0f32; m * n], vec![[0; PANEL]; depth]);
    for (column, scales) in (0..n).step_by(PANEL).zip(column_scales.as_chunks::<PANEL>().0) {
        let columns = PANEL.min(n - column);
        b.fill_panel(&right, column..column + columns, &mut panel);
        for (tile, row) in tiles.chunks(depth).zip((0..m).step_by(TILE_ROWS)) {
            for (row, sums) in (row..m).zip(sums(tile, &panel)) {
                let scale = row_scales[row];
                let values: [f32; PANEL] =
                    std::array::from_fn(|c| sums[c] as f32 * scales[c] * scale);
                match output[row * n + column..][..columns].first_chunk_mut() {
                    Some(whole) => *whole = values,
                    None => {
                        output[row * n + column..][..columns].copy_from_slice(&values[..columns])
                    }
                }
            }
        }
    }
    output
}

#[target_feature(enable = "avx2")]
fn sums(tile: &[[u32; TILE_ROWS]], panel: &[[u32; PANEL]]) -> [[i32; PANEL]; TILE_ROWS] {
    let mut sums = [[_mm256_setzero_si256(); 2]; TILE_ROWS];
    for (values, weights) in tile.iter().zip(panel) {
        // SAFETY: both types are plain bits of the same size.
        let weights = unsafe { transmute::<[u32; PANEL], [__m256i; 2]>(*weights) };
        for r in 0..TILE_ROWS {
            let value = _mm256_set1_epi32(values[r] as i32);
            for v in 0..2 {
                sums[r][v] = _mm256_add_epi32(sums[r][v], _mm256_madd_epi16(weights[v], value));
            }
        }
    }
    // SAFETY: as above.
    unsafe { transmute(sums) }
}
