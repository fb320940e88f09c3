//! Linear models that choose the best set and say how sure that is. Validation rows fit them.

use super::evidence::Evidence;
use crate::{
    catalog::EntryId,
    coder::{generate::constraint::MAX_ENTRIES, pool::candidate::Candidate},
    nn::math::sigmoid,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chooser {
    /// Ranks the whole pool, without the cross-encoder.
    pub cheap: Evidence,
    /// Ranks the candidates that were still close, once they are cross-encoded.
    pub full: Evidence,
    /// The weights of [`signs`] in the logit of the confidence.
    pub confidence: Vec<f32>,
    /// The confidence from which an answer is `confident`.
    pub threshold: f32,
    /// For a style whose unsure answers are chosen entry by entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entries: Option<Picker>,
}

/// A logistic model of whether one entry belongs in the answer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picker {
    /// The weights of an entry's signs. Until they are fitted, entries are only weighed.
    pub weights: Vec<f32>,
    /// The probability from which an entry is kept.
    pub threshold: f32,
}

impl Picker {
    /// The likeliest of some entries, and each other that is likely enough and no rival of one kept.
    pub fn keep(
        &self,
        mut chances: Vec<(EntryId, f32)>,
        are_rivals: impl Fn(EntryId, EntryId) -> bool,
    ) -> Vec<EntryId> {
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut kept = Vec::new();
        for (id, chance) in chances.into_iter().take(MAX_ENTRIES) {
            if kept.is_empty()
                || chance >= self.threshold && !kept.iter().any(|k| are_rivals(*k, id))
            {
                kept.push(id);
            }
        }
        kept
    }
}

/// Until it is fitted, the chooser follows the generator and the code head, and trusts no answer.
impl Default for Chooser {
    fn default() -> Self {
        let cheap = Evidence { generator: 0.6, code_certainty: 0.4, ..Evidence::default() };
        Self { cheap, full: cheap, confidence: vec![0.0, 1.0], threshold: 1.0, entries: None }
    }
}

/// The sum of each value times its weight.
pub fn weighted(weights: &[f32], values: &[f32]) -> f32 {
    weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
}

/// A candidate's score under `weights`.
pub fn score(weights: &Evidence, candidate: &Candidate) -> f32 {
    weighted(&weights.values(), &candidate.evidence.values()) + candidate.leaning
}

/// What tells whether the chosen candidate is right. Its probability alone does not, since the
/// pool may lack the right set.
pub fn signs(chosen: &Candidate) -> Vec<f32> {
    let probability = chosen.probability.clamp(1e-3, 0.9995);
    let evidence = &chosen.evidence;
    vec![
        1.0,
        (probability / (1.0 - probability)).ln(),
        evidence.generator_softened,
        -(-evidence.code_certainty).ln_1p(),
        evidence.unsaid / chosen.entries.len().max(1) as f32,
        evidence.said,
        evidence.extra_entries.min(3.0),
        evidence.headings,
        evidence.uncovered_clauses.min(2.0),
        evidence.siblings.min(4.0),
        evidence.unshared_markers,
        evidence.masked_generator,
        evidence.finer_fits,
        evidence.neighbour_fits,
        evidence.unnamed_extra,
        evidence.named / chosen.entries.len().max(1) as f32,
        evidence.residuals.min(1.0),
        evidence.general_entries.min(1.0),
        evidence.contradictions.min(1.0),
        evidence.repeated_codes.min(1.0),
        evidence.assembled,
        evidence.piece_entries / chosen.entries.len().max(1) as f32,
        evidence.foreign,
        evidence.same_wording,
        evidence.entry_wording,
        evidence.same_code_wording,
        evidence.nearer_wording,
    ]
}

impl Chooser {
    /// The probability that the chosen candidate is exactly right.
    pub fn confidence(&self, chosen: &Candidate) -> f32 {
        sigmoid(weighted(&self.confidence, &signs(chosen)))
    }
}
