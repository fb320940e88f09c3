//! A small network that turns evidence into a probability: one hidden layer over measurements,
//! plus a weight for each discrete fact. One judges links and another judges spans.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::tagger::Feature;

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
pub(crate) struct Scorer {
    /// One row for each measure.
    pub input: Vec<[f32; HIDDEN]>,
    pub hidden_bias: [f32; HIDDEN],
    pub output: [f32; HIDDEN],
    pub bias: f32,
    pub facts: BTreeMap<u32, f32>,
}

impl Scorer {
    pub fn hidden(&self, measures: &[f32]) -> [f32; HIDDEN] {
        let mut hidden = self.hidden_bias;
        for (row, measure) in self.input.iter().zip(measures) {
            hidden.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * measure);
        }
        hidden.map(|sum| sum.max(0.0))
    }

    /// The probability, from the hidden layer and the summed weights of the facts.
    pub fn combine(&self, hidden: &[f32; HIDDEN], known: f32) -> f32 {
        let measured: f32 =
            hidden.iter().zip(&self.output).map(|(unit, weight)| unit * weight).sum();
        1.0 / (1.0 + (-self.bias - measured - known).exp())
    }

    pub fn probability(&self, evidence: &Evidence) -> f32 {
        let known = evidence.facts.iter().filter_map(|fact| self.facts.get(&fact.id())).sum();
        self.combine(&self.hidden(&evidence.measures), known)
    }
}

/// The two trained scorers, as the pack stores them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Scorers {
    pub links: Scorer,
    pub spans: Scorer,
}
