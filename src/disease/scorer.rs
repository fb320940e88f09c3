//! Turns evidence into a probability: the mean of a few small networks over measurements,
//! plus a weight for each discrete fact. One judges links and another judges spans.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::tagger::Feature;

/// The units in a network's one hidden layer.
pub(crate) const HIDDEN: usize = 24;

/// What is known about one candidate.
#[derive(Clone, Default)]
pub(crate) struct Evidence {
    /// Numbers of roughly unit size, the same ones in the same order for every candidate.
    pub measures: Vec<f32>,
    pub facts: Vec<Feature>,
}

impl Evidence {
    pub fn flags(&mut self, flags: impl IntoIterator<Item = bool>) {
        self.measures.extend(flags.into_iter().map(f32::from));
    }

    /// Adds counts, on a logarithmic scale.
    pub fn counts(&mut self, counts: impl IntoIterator<Item = u32>) {
        self.measures.extend(counts.into_iter().map(|count| (count as f32).ln_1p() / 2.0));
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Network {
    /// One row for each measure.
    pub input: Vec<[f32; HIDDEN]>,
    pub hidden_bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub bias: f32,
}

impl Network {
    pub fn hidden(&self, measures: &[f32]) -> [f32; HIDDEN] {
        let mut hidden = self.hidden_bias;
        for (row, measure) in self.input.iter().zip(measures) {
            hidden.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * measure);
        }
        hidden.map(|sum| sum.max(0.0))
    }

    /// The log odds, from the hidden layer.
    pub fn combine(&self, hidden: &[f32; HIDDEN]) -> f32 {
        self.bias + hidden.iter().zip(&self.output).map(|(unit, weight)| unit * weight).sum::<f32>()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scorer {
    pub networks: Vec<Network>,
    pub facts: BTreeMap<u32, f32>,
}

impl Scorer {
    pub fn log_odds(&self, evidence: &Evidence) -> f32 {
        let known: f32 = evidence.facts.iter().filter_map(|fact| self.facts.get(&fact.id())).sum();
        let measure = |network: &Network| network.combine(&network.hidden(&evidence.measures));
        known + self.networks.iter().map(measure).sum::<f32>() / self.networks.len() as f32
    }

    /// The probability of a candidate that has no rivals.
    pub fn probability(&self, evidence: &Evidence) -> f32 {
        1.0 / (1.0 + (-self.log_odds(evidence)).exp())
    }
}

/// Turns the log odds of rivals, of which at most one is right, into their probabilities.
pub(crate) fn share(log_odds: &mut [f32]) {
    let top = log_odds.iter().copied().fold(0.0, f32::max);
    log_odds.iter_mut().for_each(|value| *value = (*value - top).exp());
    let total = (-top).exp() + log_odds.iter().sum::<f32>();
    log_odds.iter_mut().for_each(|value| *value /= total);
}

/// The two trained scorers, as the pack stores them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scorers {
    pub links: Scorer,
    pub spans: Scorer,
}
