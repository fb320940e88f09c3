//! One decoding, and the questions that the figures ask of it.

use guiyi::{
    catalog::outline::Outline,
    coder::{
        Entity, Trace,
        trace::{Candidate, Name, Step, Token},
    },
    system::System,
};
use guiyi_worker::trace::{Explain, Illustrated};

pub struct Run {
    pub system: &'static System,
    pub query: Explain,
    pub trace: Trace,
    outlines: Vec<Vec<Outline>>,
}

impl Run {
    pub fn new(query: Explain, reply: Illustrated) -> Self {
        Self { system: query.system.0, query, trace: reply.trace, outlines: reply.outlines }
    }

    pub fn is_constrained(&self) -> bool {
        self.query.options.constrain
    }

    /// Whether its probabilities say anything about being right. A forced run has only the
    /// candidates that the user left it, however absurd.
    pub fn is_calibrated(&self) -> bool {
        self.query.options.is_calibrated()
    }

    /// The name whose trie decides a step, with the trie after each of its own steps. The first
    /// label comes before any name, and gets its own.
    pub fn name_at(&self, step: usize) -> Option<(&Name, &[Outline])> {
        let mut names = self.trace.names.iter().zip(self.outlines.iter().map(Vec::as_slice));
        names.find(|(name, _)| name.steps.contains(&step.saturating_sub(1)))
    }

    /// The prefix that takes `token` at `step`.
    pub fn forcing(&self, step: usize, token: &Token) -> Vec<String> {
        let before = self.trace.steps[..step].iter().map(|step| &step.token);
        before.chain([token]).map(Token::to_string).collect()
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
        self.trace.candidates.get(self.trace.chosen?)
    }

    /// Whether the steps spell the chosen candidate.
    pub fn wrote_the_answer(&self) -> bool {
        let is_best = |output: &usize| self.trace.beam[*output].best;
        self.chosen().is_some_and(|chosen| chosen.outputs.iter().any(is_best))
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
