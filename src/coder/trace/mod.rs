//! The record of one decoding, for people to look at.

mod read;
mod token;
#[cfg(feature = "train")]
mod workload;

pub use token::{Meaning, Token};

use super::{Entity, Record};
use crate::{system::Category, text::Span};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Everything that led to an answer, recorded by the run that gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Trace {
    /// The answer, the same as without a trace.
    #[serde(flatten)]
    pub record: Record,
    /// The characters that the model read, after cleaning and expanding abbreviations.
    pub input: Vec<InputChar>,
    /// The steps of the beam's best hypothesis.
    pub steps: Vec<Step>,
    /// The names that those steps spell.
    pub names: Vec<Name>,
    /// Every hypothesis that the beam held or just missed, as a tree. Parents come first.
    pub beam: Vec<BeamNode>,
    /// The candidate answers, in their final order.
    pub candidates: Vec<Candidate>,
    /// The position in `candidates` of the one that became the answer.
    pub chosen: Option<usize>,
    /// How the confidence came about. A forced, unconstrained or baseline run has none, nor has an
    /// answer that a decision or an exact name settled.
    pub calibration: Option<Calibration>,
    /// The tries that this catalog has built so far.
    pub tries: Vec<LoadedTrie>,
}

/// A label and the characters after it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Name {
    /// Its steps, the label's too.
    pub steps: Range<usize>,
    /// The label's category.
    pub category: Category,
    /// Its entry, without a code if the catalog has no such name.
    pub entity: Entity,
}

/// The step from the chosen candidate's probability to the record's confidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Calibration {
    /// The logistic model's probability that the chosen candidate is exactly right.
    pub confidence: f32,
    /// The confidence from which an answer is `confident`.
    pub threshold: f32,
}

/// One character of the model's input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct InputChar {
    /// The character.
    pub char: char,
    /// The part of the original text that it stands for.
    pub origin: Span,
}

/// A token with the model's probability for it, before any mask.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Likelihood {
    /// The token.
    pub token: Token,
    /// Its probability. Divide by `1 - Step::masked_probability` for that after the mask.
    pub probability: f32,
}

/// One token of the best hypothesis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Step {
    /// The token taken.
    pub token: Token,
    /// Its probability before the mask.
    pub probability: f32,
    /// The category whose trie applies, or which this label enters. `None` for `<end>`.
    pub category: Option<Category>,
    /// Every token that the constraint allows here. Empty when the constraint is off.
    pub allowed: Vec<Token>,
    /// The likeliest allowed tokens.
    pub likeliest: Vec<Likelihood>,
    /// The likeliest tokens that the mask removed.
    pub masked: Vec<Likelihood>,
    /// All the probability that the mask removed.
    pub masked_probability: f32,
    /// Whether the trie left only one token.
    pub forced: bool,
    /// Whether the model's favourite token was masked.
    pub overruled: bool,
    /// Whether the token came from [`Options::prefix`](super::Options::prefix).
    pub given: bool,
    /// The last layer's attention on each of [`Trace::input`], averaged over its heads. The rest
    /// of 1 rests on no character.
    pub attention: Vec<f32>,
    /// The share of the token's probability that came from copying the input.
    pub copied: f32,
}

/// What became of a hypothesis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Fate {
    /// It went on.
    Extended,
    /// It fell out of the beam.
    Pruned,
    /// It wrote `<end>`.
    Finished,
}

/// One token of one hypothesis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct BeamNode {
    /// The position of the node before it in [`Trace::beam`].
    pub parent: Option<usize>,
    /// The token.
    pub token: Token,
    /// The log probability of the hypothesis up to here.
    pub score: f32,
    /// What became of it.
    pub fate: Fate,
    /// Whether it is on the path that [`Trace::steps`] follows.
    pub best: bool,
    /// The entries of the hypothesis that finished here, if one did.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub entities: Vec<Entity>,
}

/// Where a candidate came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Source {
    /// The generator's beam.
    Beam,
    /// Retrieval from the catalog.
    Retrieval,
    /// The text is this entry's name.
    ExactName,
    /// A confirmed decision on the same or a similar text.
    Decision,
}

/// One possible answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Candidate {
    /// Its entries. None means that the text is no procedure.
    pub entities: Vec<Entity>,
    /// Where it came from.
    pub source: Source,
    /// Its place before re-ranking, from 0.
    pub rank_before: usize,
    /// The generator's log probability, where the generator scored it.
    pub generator: Option<f32>,
    /// The finished nodes of [`Trace::beam`] that wrote it, in any order. `generator` is their sum.
    pub outputs: Vec<usize>,
    /// Its probability before re-ranking, and before a decision or an exact name settled the answer.
    pub pooled: f32,
    /// The cross-encoder's mean score for its entries, where the cascade asked for one.
    pub reranker: Option<f32>,
    /// Its final probability among the candidates.
    pub probability: f32,
}

/// A trie that has been built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct LoadedTrie {
    /// Its category.
    pub category: Category,
    /// How many names it holds.
    pub names: usize,
    /// How many nodes it has.
    pub nodes: usize,
    /// The memory that it takes.
    pub bytes: usize,
}
