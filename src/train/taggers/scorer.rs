//! Fits a [`Scorer`] by logistic loss.

use std::array::from_fn;

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use rustc_hash::FxHashMap;

use crate::disease::scorer::{Evidence, HIDDEN, Scorer};

const EPOCHS: usize = 12;
const RATE: f32 = 0.02;
const DECAY: f32 = 2e-5;
/// Facts are sparse, and would fit the noise of a few examples if they moved as freely.
const FACT_RATE: f32 = 0.04;
const FACT_DECAY: f32 = 0.02;
const SMALLEST_FACT_WEIGHT: f32 = 0.03;

/// Plain stochastic gradient descent, with a rate that falls to zero.
pub fn fit(examples: &[(Evidence, bool)]) -> Scorer {
    let mut random = SmallRng::seed_from_u64(1);
    let mut row = || -> [f32; HIDDEN] { from_fn(|_| random.random_range(-0.25..0.25)) };
    let measures = examples.first().map_or(0, |example| example.0.measures.len());
    let mut scorer = Scorer {
        input: (0..measures).map(|_| row()).collect(),
        output: row(),
        ..Scorer::default()
    };
    let mut facts: FxHashMap<u32, f32> = FxHashMap::default();
    let mut order: Vec<_> = examples.iter().collect();
    for epoch in 0..EPOCHS {
        order.shuffle(&mut random);
        for (step, (evidence, is_right)) in order.iter().enumerate() {
            let remaining = 1.0 - (epoch as f32 + step as f32 / order.len() as f32) / EPOCHS as f32;
            let hidden = scorer.hidden(&evidence.measures);
            let known: f32 = evidence.facts.iter().filter_map(|fact| facts.get(&fact.id())).sum();
            let error = f32::from(*is_right) - scorer.combine(&hidden, known);
            for fact in &evidence.facts {
                let weight = facts.entry(fact.id()).or_default();
                *weight += FACT_RATE * remaining * (error - FACT_DECAY * *weight);
            }
            let rate = RATE * remaining;
            let blame: [f32; HIDDEN] =
                from_fn(|unit| if hidden[unit] > 0.0 { error * scorer.output[unit] } else { 0.0 });
            let nudge = |row: &mut [f32; HIDDEN], gradient: &[f32; HIDDEN], scale: f32| {
                *row =
                    from_fn(|unit| row[unit] + rate * (gradient[unit] * scale - DECAY * row[unit]));
            };
            scorer
                .input
                .iter_mut()
                .zip(&evidence.measures)
                .for_each(|(row, &measure)| nudge(row, &blame, measure));
            nudge(&mut scorer.hidden_bias, &blame, 1.0);
            nudge(&mut scorer.output, &hidden, error);
            scorer.bias += rate * error;
        }
    }
    let useful = facts.into_iter().filter(|(_, weight)| weight.abs() >= SMALLEST_FACT_WEIGHT);
    scorer.facts = useful.map(|(id, weight)| (id, (weight * 100.0).round() / 100.0)).collect();
    scorer
}
