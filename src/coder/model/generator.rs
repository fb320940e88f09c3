//! The encoder-decoder that writes `label name label name … end`.
//!
//! One softmax spans the vocabulary and the mention's characters, so a character can be written
//! from memory or copied. A second head on the encoder scores the standard codes, which
//! all catalogs share.

use super::vocabulary::{self, START, Token, Vocabulary};
use crate::nn::{
    Cache, DecoderLayer, Dropout, Encoder, Input, Linear, Reach, Tokens, WIDTH, math,
    weights::Weights,
};
use crate::system::Category;
use candle_core::{Result, Tensor};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub const ENCODER_LAYERS: usize = 3;
const DECODER_LAYERS: usize = 2;
const CODE_WIDTH: usize = 128;
/// The width of the pointer's queries and keys.
const POINTER_WIDTH: usize = 64;
pub const POINTER_SCALE: f32 = 0.25;

/// The sizes that depend on the training data. The last two are multiples of 16.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sizes {
    /// The tokens that have an embedding.
    pub tokens: usize,
    /// The first so many of them can be written without copying.
    pub writable: usize,
    /// The rows of the code head.
    pub codes: usize,
}

/// Where a decoder token stands in the output.
#[derive(Clone, Copy, Default)]
pub struct Place {
    entry: u32,
    offset: u32,
    /// The category of the latest label.
    pub category: Option<Category>,
}

impl Place {
    /// The place of `token`, which follows the one at this place.
    pub fn after(self, token: Token, vocabulary: &Vocabulary) -> Self {
        match vocabulary.category(token) {
            category @ Some(_) => Self { entry: self.entry + 1, offset: 0, category },
            None => Self { offset: self.offset + 1, ..self },
        }
    }
}

/// A batch of mentions, encoded.
pub struct Encoded {
    /// The state of each mention's start token.
    pub summaries: Tensor,
    /// The pointer's key for each token.
    pub keys: Tensor,
    pub caches: Vec<Cache>,
}

/// The decoder's view of the next token, a row for each token decoded.
pub struct Decoded {
    /// What the output layer reads.
    pub features: Tensor,
    /// The pointer's queries.
    pub queries: Tensor,
}

pub struct Generator {
    pub sizes: Sizes,
    encoder: Encoder,
    marks: Tensor,
    layers: Vec<DecoderLayer>,
    features: Linear,
    output: Linear,
    queries: Linear,
    keys: Linear,
    code_features: Linear,
    codes: Linear,
}

impl Generator {
    pub fn new(weights: &Weights, sizes: Sizes) -> Result<Self> {
        let (encoder, decoder) = (weights.under("encoder"), weights.under("decoder"));
        let head = |name, outputs| weights.linear(name, (outputs, WIDTH), Input::Normalized);
        let layers = (0..DECODER_LAYERS).map(|index| DecoderLayer::new(&decoder.under(index)));
        Ok(Self {
            sizes,
            encoder: Encoder::new(&encoder, sizes.tokens, ENCODER_LAYERS)?,
            marks: Tokens::marks(&decoder)?,
            layers: layers.collect::<Result<_>>()?,
            features: head("features", WIDTH)?,
            output: encoder.leading_rows(
                "embedding",
                (sizes.tokens, WIDTH),
                sizes.writable,
                Input::Plain,
            )?,
            queries: head("queries", POINTER_WIDTH)?,
            keys: head("keys", POINTER_WIDTH)?,
            code_features: head("code_features", CODE_WIDTH)?,
            codes: weights.linear("code_embedding", (sizes.codes, CODE_WIDTH), Input::Plain)?,
        })
    }

    /// Adds a mention to the encoder's batch.
    pub fn add_mention(&self, batch: &mut Tokens, mention: &[Token]) {
        for (position, token) in (0..).zip([START].iter().chain(mention)) {
            batch.push(vocabulary::embedded(*token, self.sizes.tokens), position, 0);
        }
        batch.end_sequence();
    }

    /// Adds a token to the decoder's batch.
    pub fn add_output(&self, batch: &mut Tokens, token: Token, place: Place) {
        batch.push(vocabulary::embedded(token, self.sizes.tokens), place.offset, place.entry);
    }

    pub fn encode(&self, mentions: &Tokens, dropout: &mut Dropout) -> Result<Encoded> {
        let states = self.encoder.forward(mentions, dropout)?;
        let caches = self.layers.iter().map(|layer| layer.cache(&states)).collect::<Result<_>>()?;
        Ok(Encoded {
            summaries: mentions.firsts(&states)?,
            keys: self.keys.forward(&states)?,
            caches,
        })
    }

    /// For each mention, what the code head reads.
    pub fn code_features(&self, encoded: &Encoded) -> Result<Tensor> {
        self.code_features.forward(&encoded.summaries)
    }

    /// For each mention, a logit for each standard code: positive where the mention holds it.
    pub fn code_logits(&self, features: &Tensor) -> Result<Tensor> {
        self.codes.forward(features)
    }

    /// Decodes more tokens. `reach` tells which earlier tokens and which mention each one sees.
    pub fn decode(
        &self,
        encoded: &mut Encoded,
        tokens: &Tokens,
        reach: &[Arc<Reach>; 2],
        dropout: &mut Dropout,
    ) -> Result<Decoded> {
        let mut x = tokens.embed(&self.encoder.embedding, &self.marks)?;
        for (layer, cache) in self.layers.iter().zip(&mut encoded.caches) {
            x = layer.forward(&x, reach, cache, dropout)?;
        }
        Ok(Decoded { features: self.features.forward(&x)?, queries: self.queries.forward(&x)? })
    }

    /// The logit of each writable token.
    pub fn logits(&self, features: &Tensor) -> Result<Tensor> {
        self.output.forward(features)
    }
}

/// The logit of copying the character with this key.
#[inline(always)]
pub fn copy_logit(query: &[f32], key: &[f32]) -> f32 {
    math::dot(query, key) * POINTER_SCALE
}
