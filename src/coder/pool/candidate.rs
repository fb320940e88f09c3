//! A possible answer.

use crate::{
    catalog::EntryId,
    coder::{choose::evidence::Evidence, trace::Source},
};

/// A set of entries that may be the answer.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// In the order of the text.
    pub entries: Vec<EntryId>,
    /// Names outside the catalog, which only an unconstrained run writes.
    pub invented: Vec<String>,
    pub source: Source,
    pub evidence: Evidence,
    /// What the user's decisions add to its score.
    pub leaning: f32,
    /// Its place and probability before re-ranking.
    pub rank_before: usize,
    pub pooled: f32,
    /// The last nodes, in a traced beam, of the outputs that wrote it.
    pub outputs: Vec<usize>,
    pub generator: Option<f32>,
    pub reranker: Option<f32>,
    pub probability: f32,
}

impl Candidate {
    pub fn new(entries: Vec<EntryId>, source: Source) -> Self {
        Self {
            entries,
            invented: Vec::new(),
            source,
            evidence: Evidence::default(),
            leaning: 0.0,
            rank_before: 0,
            pooled: 0.0,
            outputs: Vec::new(),
            generator: None,
            reranker: None,
            probability: 0.0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.invented.is_empty()
    }

    /// Whether it has exactly these entries, in any order.
    pub fn holds_only(&self, entries: &[EntryId]) -> bool {
        self.entries.len() == entries.len() && entries.iter().all(|id| self.entries.contains(id))
    }
}

/// Shares `mass` among the candidates by the softmax of `score`, and sorts them, best first.
pub fn rank(candidates: &mut [Candidate], mass: f32, score: impl Fn(&Candidate) -> f32) {
    let scores: Vec<f32> = candidates.iter().map(score).collect();
    let total = crate::nn::math::log_sum_exp(&scores);
    for (candidate, score) in candidates.iter_mut().zip(scores) {
        candidate.probability = mass * (score - total).min(0.0).exp();
    }
    candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
}

/// Notes each candidate's present place and probability.
pub fn note_ranks(candidates: &mut [Candidate]) {
    for (rank, candidate) in candidates.iter_mut().enumerate() {
        (candidate.rank_before, candidate.pooled) = (rank, candidate.probability);
    }
}
