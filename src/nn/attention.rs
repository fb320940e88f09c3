//! Multi-head attention in which each query names the rows that it may see.
//!
//! That one form covers ragged batches, causal masks, and a beam whose hypotheses share one
//! cache of keys and values that is never reordered.

use super::{
    HEADS, WIDTH,
    kernel::{Kernel, Rows},
    math::{LANES, add_products, exp, quarter_dots, vectorized},
};
use std::{ops::Range, sync::Arc};
use wide::f32x4;

const HEAD: usize = WIDTH / HEADS;
/// `1 / sqrt(HEAD)`.
const SCALE: f32 = 0.144_337_57;
/// How much each head discounts a key for each step of distance (ALiBi). Distances, unlike learned
/// positions, carry over to text longer than any in training.
const SLOPES: [f32; HEADS] = [0.5, 0.125, 0.03125, 0.0];

/// Which keys each query sees.
#[derive(Clone, Default)]
pub struct Reach {
    keys: Vec<u32>,
    /// For each query, a range of `keys`, and its own place in that range if it is among them.
    queries: Vec<(Range<usize>, Option<usize>)>,
}

impl Reach {
    fn add_keys(&mut self, keys: impl IntoIterator<Item = u32>) -> Range<usize> {
        let start = self.keys.len();
        self.keys.extend(keys);
        start..self.keys.len()
    }

    /// Adds a sequence whose rows all see each other.
    pub fn add_mutual(&mut self, rows: Range<u32>) {
        let keys = self.add_keys(rows);
        self.queries.extend((0..keys.len()).map(|own| (keys.clone(), Some(own))));
    }

    /// Adds the first row of a sequence alone as a query that sees all of it.
    pub fn add_first(&mut self, rows: Range<u32>) {
        let keys = self.add_keys(rows);
        self.queries.push((keys, Some(0)));
    }

    /// Adds the last `count` rows of `path` as queries that see the path up to themselves.
    pub fn add_causal(&mut self, path: impl IntoIterator<Item = u32>, count: usize) {
        let keys = self.add_keys(path);
        let own = keys.len() - count..keys.len();
        self.queries.extend(own.map(|own| (keys.start..keys.start + own + 1, Some(own))));
    }

    /// Adds `count` queries that see `rows` of another sequence.
    pub fn add_across(&mut self, rows: Range<u32>, count: usize) {
        let keys = self.add_keys(rows);
        self.queries.extend((0..count).map(|_| (keys.clone(), None)));
    }

    /// The rows that a query sees.
    pub fn keys(&self, query: usize) -> &[u32] {
        &self.keys[self.queries[query].0.clone()]
    }
}

/// Attention over one input of `[query | key | value]` rows, whose last rows are the queries, or
/// over two inputs: queries, and `[key | value]` rows.
pub struct Attention(pub Arc<Reach>);

#[inline(always)]
fn state(values: &[f32]) -> &[f32; WIDTH] {
    values.first_chunk().expect("rows are whole")
}

#[inline(always)]
fn head(row: &[f32], head: usize) -> &[f32] {
    &row[head * HEAD..][..HEAD]
}

/// Where a row's key starts in the memory's data. Its value follows.
#[inline(always)]
fn key_at(memory: Rows, row: u32) -> usize {
    (row as usize + 1) * memory.width - 2 * WIDTH
}

impl Attention {
    /// Fills `weights` with each head's weight on each key of one query.
    #[inline(always)]
    pub fn weigh(
        &self,
        index: usize,
        query: &[f32],
        memory: Rows,
        weights: &mut Vec<[f32; HEADS]>,
    ) {
        let own = self.0.queries[index].1;
        let (mut top, mut total) = (f32x4::splat(f32::MIN), [0.0; HEADS]);
        weights.clear();
        for (place, &row) in self.0.keys(index).iter().enumerate() {
            let distance = own.map_or(0, |own| own.abs_diff(place)) as f32;
            let dots = quarter_dots(state(query), state(&memory.data[key_at(memory, row)..]));
            let scores = dots * SCALE - f32x4::from_array(SLOPES) * distance;
            top = top.fast_max(scores);
            weights.push(scores.to_array());
        }
        let top = top.to_array();
        for weight in weights.iter_mut() {
            for h in 0..HEADS {
                weight[h] = exp(weight[h] - top[h]);
                total[h] += weight[h];
            }
        }
        for weight in weights.iter_mut() {
            for h in 0..HEADS {
                weight[h] /= total[h];
            }
        }
    }
}

/// Adds each head's part of `values`, scaled by its factor, to the start of `target`.
#[cfg(feature = "train")]
#[inline(always)]
fn add_heads(target: &mut [f32], factors: [f32; HEADS], values: &[f32]) {
    for (h, factor) in factors.into_iter().enumerate() {
        super::math::add_scaled(&mut target[h * HEAD..][..HEAD], factor, head(values, h));
    }
}

impl Kernel for Attention {
    fn forward(&self, inputs: &[Rows]) -> (Vec<f32>, usize) {
        let (queries, memory) = (inputs[0], inputs[inputs.len() - 1]);
        let first = queries.len() - self.0.queries.len();
        let mut output = Vec::with_capacity(self.0.queries.len() * WIDTH);
        let mut weights = Vec::new();
        vectorized(
            #[inline(always)]
            || {
                for index in 0..self.0.queries.len() {
                    self.weigh(index, queries.row(first + index), memory, &mut weights);
                    // Head by head, the sums fit in registers.
                    for h in 0..HEADS {
                        let mut mixed = [[0.0; LANES]; HEAD / LANES];
                        for (&row, weight) in self.0.keys(index).iter().zip(&weights) {
                            let values = head(&memory.data[key_at(memory, row) + WIDTH..], h);
                            for (sums, values) in mixed.iter_mut().zip(values.as_chunks().0) {
                                *sums = add_products(*sums, *values, [weight[h]; LANES]);
                            }
                        }
                        output.extend_from_slice(mixed.as_flattened());
                    }
                }
            },
        );
        (output, WIDTH)
    }

    #[cfg(feature = "train")]
    fn backward(&self, inputs: &[Rows], gradient: Rows) -> Vec<Vec<f32>> {
        let last = inputs.len() - 1;
        let (queries, memory) = (inputs[0], inputs[last]);
        let mut found: Vec<_> = inputs.iter().map(|input| vec![0.0; input.data.len()]).collect();
        let (mut weights, mut effects) = (Vec::new(), Vec::new());
        vectorized(
            #[inline(always)]
            || {
                for index in 0..self.0.queries.len() {
                    let (query, gradient) = (queries.row(index), gradient.row(index));
                    self.weigh(index, query, memory, &mut weights);
                    let mut mean = [0.0; HEADS];
                    effects.clear();
                    for (&row, weight) in self.0.keys(index).iter().zip(&weights) {
                        let at = key_at(memory, row) + WIDTH;
                        let effect =
                            quarter_dots(state(gradient), state(&memory.data[at..])).to_array();
                        for h in 0..HEADS {
                            mean[h] += weight[h] * effect[h];
                        }
                        effects.push(effect);
                        add_heads(&mut found[last][at..], *weight, gradient);
                    }
                    let mut of_query = [0.0; WIDTH];
                    for (place, &row) in self.0.keys(index).iter().enumerate() {
                        let mut of_score = weights[place];
                        for h in 0..HEADS {
                            of_score[h] *= (effects[place][h] - mean[h]) * SCALE;
                        }
                        let at = key_at(memory, row);
                        add_heads(&mut of_query, of_score, &memory.data[at..]);
                        add_heads(&mut found[last][at..], of_score, query);
                    }
                    found[0][index * queries.width..][..WIDTH].copy_from_slice(&of_query);
                }
            },
        );
        found
    }
}
