//! Fits a [`Scorer`] by the log loss of a choice among rivals.

use std::array::from_fn;

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use rustc_hash::FxHashMap;

use crate::disease::scorer::{Evidence, HIDDEN, Network, Scorer, share};

/// How many networks are averaged, which evens out the luck of each one's start.
const NETWORKS: u64 = 4;
const EPOCHS: usize = 8;
const RATE: f32 = 0.02;
const DECAY: f32 = 2e-5;
/// Facts are sparse, and would fit the noise of a few examples if they moved as freely.
const FACT_RATE: f32 = 0.04;
const FACT_DECAY: f32 = 0.02;
const SMALLEST_FACT_WEIGHT: f32 = 0.03;

/// Candidates of which at most one is right.
pub struct Rivals {
    pub evidence: Vec<Evidence>,
    pub right: Option<usize>,
}

struct Learner {
    network: Network,
    facts: FxHashMap<u32, f32>,
}

impl Learner {
    /// `remaining` is the share of training that is still to come.
    fn step(&mut self, rivals: &Rivals, remaining: f32) {
        /// A rival that is already judged this well is not worth an update.
        const NEGLIGIBLE: f32 = 1e-3;
        let Self { network, facts } = self;
        let layers: Vec<_> =
            rivals.evidence.iter().map(|one| network.hidden(&one.measures)).collect();
        let log_odds = |(evidence, hidden): (&Evidence, _)| {
            let known: f32 = evidence.facts.iter().filter_map(|fact| facts.get(&fact.id())).sum();
            network.combine(hidden) + known
        };
        let mut shares: Vec<f32> = rivals.evidence.iter().zip(&layers).map(log_odds).collect();
        share(&mut shares);
        for (at, (evidence, hidden)) in rivals.evidence.iter().zip(&layers).enumerate() {
            let error = f32::from(rivals.right == Some(at)) - shares[at];
            if error.abs() < NEGLIGIBLE {
                continue;
            }
            for fact in &evidence.facts {
                let weight = facts.entry(fact.id()).or_default();
                *weight += FACT_RATE * remaining * (error - FACT_DECAY * *weight);
            }
            let rate = RATE * remaining;
            let blame: [f32; HIDDEN] =
                from_fn(|unit| if hidden[unit] > 0.0 { error * network.output[unit] } else { 0.0 });
            let nudge = |row: &mut [f32; HIDDEN], gradient: &[f32; HIDDEN], scale: f32| {
                *row =
                    from_fn(|unit| row[unit] + rate * (gradient[unit] * scale - DECAY * row[unit]));
            };
            for (row, &measure) in network.input.iter_mut().zip(&evidence.measures) {
                nudge(row, &blame, measure);
            }
            nudge(&mut network.hidden_bias, &blame, 1.0);
            nudge(&mut network.output, hidden, error);
            network.bias += rate * error;
        }
    }
}

/// Plain stochastic gradient descent, with a rate that falls to zero.
fn learn(examples: &[Rivals], seed: u64) -> Learner {
    let mut random = SmallRng::seed_from_u64(seed);
    let mut row = || -> [f32; HIDDEN] { from_fn(|_| random.random_range(-0.25..0.25)) };
    let first = examples.iter().flat_map(|rivals| &rivals.evidence).next();
    let input = (0..first.map_or(0, |evidence| evidence.measures.len())).map(|_| row()).collect();
    let network = Network { input, output: row(), ..Network::default() };
    let mut learner = Learner { network, facts: FxHashMap::default() };
    let mut order: Vec<_> = examples.iter().collect();
    for epoch in 0..EPOCHS {
        order.shuffle(&mut random);
        for (step, rivals) in order.iter().enumerate() {
            let done = (epoch as f32 + step as f32 / order.len() as f32) / EPOCHS as f32;
            learner.step(rivals, 1.0 - done);
        }
    }
    learner
}

pub fn fit(examples: &[Rivals]) -> Scorer {
    // The file holds the weights as text, so they are rounded.
    let round = |weight: &mut f32, steps: f32| *weight = (*weight * steps).round() / steps;
    let mut scorer = Scorer::default();
    for seed in 0..NETWORKS {
        let Learner { mut network, facts } = learn(examples, seed);
        let rows = network.input.iter_mut().chain([&mut network.hidden_bias, &mut network.output]);
        rows.flatten().for_each(|weight| round(weight, 200.0));
        scorer.networks.push(network);
        for (id, weight) in facts {
            *scorer.facts.entry(id).or_default() += weight / NETWORKS as f32;
        }
    }
    scorer.facts.retain(|_, weight| weight.abs() >= SMALLEST_FACT_WEIGHT);
    scorer.facts.values_mut().for_each(|weight| round(weight, 100.0));
    scorer
}
