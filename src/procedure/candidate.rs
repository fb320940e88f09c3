//! A possible answer, and the evidence for it.

use super::trace::Source;
use crate::catalog::EntryId;
use serde::{Deserialize, Serialize};

/// Declares [`Evidence`], so that its fields and their order as a vector are written once.
macro_rules! evidence {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// What speaks for and against a set of entries. The chooser's weights have this form too.
        #[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Evidence {
            $($(#[$doc])* pub $field: f32,)*
        }

        impl Evidence {
            pub fn values(&self) -> Vec<f32> {
                vec![$(self.$field),*]
            }

            #[cfg(feature = "train")]
            pub fn from_values(values: &[f32]) -> Self {
                let mut values = values.iter().copied();
                Self { $($field: values.next().unwrap_or_default()),* }
            }
        }
    };
}

evidence! {
    /// The generator's log probability.
    generator,
    /// The same on a logarithmic scale, since very low ones say little more than low ones.
    generator_softened,
    /// The log probability with each step renormalized over the allowed tokens, softened too.
    masked_generator,
    /// The softened one again, for catalogs of the kind that the real pairs were labelled in.
    home_generator,
    /// The code head's logits of the distinct standard codes, summed.
    codes,
    /// The log of the code head's probability that each code is right, summed.
    code_certainty,
    /// The share of each name that the text lacks, summed.
    unsaid,
    /// The share of the text that the names hold.
    said,
    /// The entries after the first.
    extra_entries,
    /// 1 for the empty set: the text is no procedure.
    empty,
    /// The entries that are headings.
    headings,
    /// The entries that come first under their standard code, and so are its general one.
    general_entries,
    /// The log of how many entries share each entry's standard code, summed.
    siblings,
    /// 1 if only one of the text and the names speaks of a scope (镜).
    other_approach,
    /// 1 for a catalog of the kind that the real pairs were labelled in.
    home,
    /// 1 for a catalog of the national kind, which no real pair was labelled in.
    national,
    /// The entries that share their standard code with an earlier one.
    repeated_codes,
    /// The probability of each clause's own answer that the set holds, summed.
    clause_entries,
    /// The clauses that no entry accounts for.
    uncovered_clauses,
    /// The cross-encoder's logits, summed.
    reranker,
    /// The log of the cross-encoder's probability that each entry is right, summed.
    reranker_certainty,
}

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
    pub habit: f32,
    /// Its place before re-ranking.
    pub rank_before: usize,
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
            habit: 0.0,
            rank_before: 0,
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

/// Notes each candidate's present place.
pub fn note_ranks(candidates: &mut [Candidate]) {
    candidates.iter_mut().enumerate().for_each(|(rank, candidate)| candidate.rank_before = rank);
}
