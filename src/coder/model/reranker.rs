//! The cross-encoder, which reads a mention and a name together.

use super::{
    generator::ENCODER_LAYERS,
    vocabulary::{self, SEPARATOR, Token, Vocabulary},
};
use crate::{
    catalog::{Catalog, EntryId},
    nn::{Dropout, Encoder, Input, Linear, Tokens, WIDTH, weights::Weights},
};
use candle_core::{Result, Tensor};

/// The int8 kernel's narrowest matrix. The score is the sum of its outputs.
const SCORE_ROWS: usize = 16;

pub struct Reranker {
    encoder: Encoder,
    score: Linear,
}

impl Reranker {
    pub fn new(weights: &Weights, tokens: usize) -> Result<Self> {
        Ok(Self {
            encoder: Encoder::new(&weights.under("encoder"), tokens, ENCODER_LAYERS)?,
            score: weights.linear("score", (SCORE_ROWS, WIDTH), Input::Normalized)?,
        })
    }

    /// For each pair of the batch, a logit that is positive where the entry belongs in the answer.
    pub fn scores(&self, pairs: &Tokens, dropout: &mut Dropout) -> Result<Tensor> {
        self.score.forward(&self.encoder.summarize(pairs, dropout)?)?.sum_keepdim(1)? * 0.5
    }
}

/// Adds a pair of the mention and each of `entries` to a batch.
pub fn add_pairs(
    batch: &mut Tokens,
    vocabulary: &Vocabulary,
    mention: &[char],
    catalog: &Catalog,
    entries: &[EntryId],
) {
    let mention = vocabulary.tokens(mention);
    for id in entries {
        let name = vocabulary.tokens(catalog.key(*id));
        let label = vocabulary.label(catalog.category_of(*id));
        let sides = [
            (&[vocabulary.style(catalog)][..], &mention, &name),
            (&[SEPARATOR, label], &name, &mention),
        ];
        for (side, (opening, own, other)) in (0..).zip(sides) {
            opening.iter().for_each(|token| batch.push(*token, 0, 3 * side));
            for (at, token) in own.iter().enumerate() {
                let row = vocabulary::embedded(*token, vocabulary.len());
                batch.push(row, at as u32 + 1, 3 * side + sharing(own, at, other));
            }
        }
        batch.end_sequence();
    }
}

/// 1 if the other side has this character too, and 2 if it has it with the same neighbour.
fn sharing(own: &[Token], at: usize, other: &[Token]) -> u32 {
    let mut pairs = own[at.saturating_sub(1)..own.len().min(at + 2)].windows(2);
    u32::from(other.contains(&own[at]))
        + u32::from(pairs.any(|pair| other.windows(2).any(|o| o == pair)))
}
