//! One decoding, and the questions that the figures ask of it.

use guiyi::procedure::{
    Entity, Trace,
    trace::{Candidate, Step},
};
use guiyi_worker::trace::{Explain, Illustrated, Name};

pub use guiyi_worker::trace::label_of;

pub const END: &str = "<end>";

pub struct Run {
    pub query: Explain,
    pub trace: Trace,
    pub names: Vec<Name>,
    pub endings: Vec<Vec<Entity>>,
}

impl Run {
    pub fn new(query: Explain, Illustrated { trace, names, endings }: Illustrated) -> Self {
        Self { query, trace, names, endings }
    }

    pub fn is_constrained(&self) -> bool {
        self.query.options.constrain
    }

    /// The name whose trie decides a step. The first label comes before any, and gets its own.
    pub fn name_at(&self, step: usize) -> Option<&Name> {
        self.names.iter().find(|name| name.steps.contains(&step.saturating_sub(1)))
    }

    /// The prefix that takes `token` at `step`.
    pub fn forcing(&self, step: usize, token: &str) -> Vec<String> {
        let before = self.trace.steps[..step].iter().map(|step| step.token.as_str());
        before.chain([token]).map(str::to_owned).collect()
    }

    /// The step to open on: the first that the mask overruled, or else the closest choice.
    pub fn telling_step(&self) -> usize {
        let steps = &self.trace.steps;
        let certainty = |at: usize| after_mask(&steps[at], steps[at].probability);
        let closest = || (1..steps.len()).min_by(|a, b| certainty(*a).total_cmp(&certainty(*b)));
        steps.iter().position(|step| step.overruled).or_else(closest).unwrap_or(0)
    }

    /// The candidate that became the answer.
    pub fn chosen(&self) -> Option<&Candidate> {
        let answer = &self.trace.record.entities;
        self.trace.candidates.iter().find(|candidate| same_entries(&candidate.entities, answer))
    }

    /// Whether the steps spell the answer.
    pub fn wrote_the_answer(&self) -> bool {
        let written: Vec<_> = self.names.iter().map(|name| name.entity.clone()).collect();
        same_entries(&written, &self.trace.record.entities)
    }
}

pub fn holds(entities: &[Entity], entity: &Entity) -> bool {
    entities.iter().any(|other| other.code == entity.code && other.name == entity.name)
}

pub fn same_entries(a: &[Entity], b: &[Entity]) -> bool {
    a.iter().all(|entity| holds(b, entity)) && b.iter().all(|entity| holds(a, entity))
}

/// The share of the allowed tokens' probability that `probability` is.
pub fn after_mask(step: &Step, probability: f32) -> f32 {
    let listed: f32 = step.likeliest.iter().map(|likely| likely.probability).sum();
    // Where nearly all is masked, subtracting it from 1 leaves only rounding error.
    let is_whole = step.allowed.len() == step.likeliest.len();
    let kept = if is_whole { listed } else { listed.max(1.0 - step.masked_probability) };
    (probability / kept.max(f32::MIN_POSITIVE)).min(1.0)
}
