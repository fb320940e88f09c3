//! The generator at work on one mention: a growing tree of output prefixes.
//!
//! Prefixes are added first and computed together later. So the beam's hypotheses, the runs that a
//! trie forces and the candidates from elsewhere share batches, and no prefix is computed twice.

use crate::coder::model::{
    Model,
    generator::{Encoded, Place, copy_logit},
    vocabulary::{START, Token},
};
use crate::nn::{
    Dropout, Reach, Tokens,
    math::{log_add, log_sum_exp},
    with_rows,
};
use candle_core::Result;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The logit of a character that can be neither written nor copied, relative to all tokens. It
/// keeps a name with such a character within reach.
const UNWRITABLE: f32 = -12.0;

/// A prefix of the output. It is also its row in the layers' caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Prefix(pub u32);

pub struct Node {
    pub parent: Option<Prefix>,
    pub token: Token,
    pub place: Place,
}

/// The distribution of the token after a prefix.
struct Next {
    /// For each writable token, writing and copying together.
    logits: Vec<f32>,
    /// For each token of the mention.
    copies: Vec<f32>,
    log_total: f32,
}

/// How a [`Decoder`] runs.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The token of the catalog's naming style.
    pub style: Token,
    pub refine: bool,
    /// Whether to keep what only a trace shows.
    pub traced: bool,
}

pub struct Decoder<'a> {
    pub model: &'a Model,
    pub settings: Settings,
    /// The mention after its start token.
    pub source: Vec<Token>,
    encoded: Encoded,
    pub nodes: Vec<Node>,
    /// How many nodes there were at each [`Decoder::compute`].
    pub batch_ends: Vec<usize>,
    children: FxHashMap<(Prefix, Token), Prefix>,
    /// For the nodes computed so far.
    next: Vec<Next>,
    attention: Vec<Vec<f32>>,
}

impl<'a> Decoder<'a> {
    /// The prefix before the first label.
    pub const ROOT: Prefix = Prefix(0);

    /// Encodes `mention`.
    pub fn new(model: &'a Model, mention: &[Token], settings: Settings) -> Result<Self> {
        let mut batch = Tokens::default();
        model.generator.add_mention(&mut batch, mention);
        let token = settings.style;
        Ok(Self {
            model,
            settings,
            source: [&[START], mention].concat(),
            encoded: model.generator.encode(&batch, &mut Dropout::default())?,
            nodes: vec![Node {
                parent: None,
                token,
                place: Place::default().after(token, &model.vocabulary),
            }],
            children: FxHashMap::default(),
            next: Vec::new(),
            batch_ends: Vec::new(),
            attention: Vec::new(),
        })
    }

    /// The code head's features of the mention, and its logit for each of the model's codes.
    pub fn codes(&self) -> Result<(Vec<f32>, Vec<f32>)> {
        let features = self.model.generator.code_features(&self.encoded)?;
        let logits = self.model.generator.code_logits(&features)?;
        with_rows(&[&features, &logits], |rows| {
            (rows[0].data.to_vec(), rows[1].data[..self.model.codes.len()].to_vec())
        })
    }

    /// The prefix that adds `token` to `parent`. [`Decoder::compute`] must run before it is read.
    pub fn extend(&mut self, parent: Prefix, token: Token) -> Prefix {
        *self.children.entry((parent, token)).or_insert_with(|| {
            let place = self.nodes[parent.0 as usize].place.after(token, &self.model.vocabulary);
            self.nodes.push(Node { parent: Some(parent), token, place });
            Prefix(self.nodes.len() as u32 - 1)
        })
    }

    /// The prefixes from the root to `prefix`.
    pub fn path(&self, prefix: Prefix) -> Vec<Prefix> {
        let mut path: Vec<_> =
            std::iter::successors(Some(prefix), |p| self.nodes[p.0 as usize].parent).collect();
        path.reverse();
        path
    }

    /// The last token of a prefix.
    pub fn token(&self, prefix: Prefix) -> Token {
        self.nodes[prefix.0 as usize].token
    }

    /// Computes every new prefix in one batch.
    pub fn compute(&mut self) -> Result<()> {
        let (generator, first) = (&self.model.generator, self.next.len());
        let new = &self.nodes[first..];
        if new.is_empty() {
            return Ok(());
        }
        self.batch_ends.push(self.nodes.len());
        let (mut batch, mut own, mut across) =
            (Tokens::default(), Reach::default(), Reach::default());
        for (row, node) in (first as u32..).zip(new) {
            generator.add_output(&mut batch, node.token, node.place);
            own.add_causal(self.path(Prefix(row)).into_iter().map(|prefix| prefix.0), 1);
        }
        across.add_across(0..self.source.len() as u32, new.len());
        let reach = [own, across].map(Arc::new);
        let mut decoded =
            generator.decode(&mut self.encoded, &batch, &reach, &mut Dropout::default())?;
        if self.settings.refine {
            decoded.features = self
                .model
                .adapters
                .refine(&decoded.features, new.iter().map(|n| n.place.category))?;
        }
        if let Some(cache) = self.encoded.caches.last().filter(|_| self.settings.traced) {
            self.attention.extend(cache.attention(&reach[1])?);
        }
        let logits = generator.logits(&decoded.features)?;
        with_rows(&[&logits, &decoded.queries, &self.encoded.keys], |rows| {
            for row in 0..new.len() {
                let mut logits = rows[0].row(row).to_vec();
                let copies: Vec<_> = (0..self.source.len())
                    .map(|at| copy_logit(rows[1].row(row), rows[2].row(at)))
                    .collect();
                let log_total = log_add(log_sum_exp(&logits), log_sum_exp(&copies));
                for (token, copy) in self.source.iter().zip(&copies) {
                    if let Some(logit) = logits.get_mut(*token as usize) {
                        *logit = log_add(*logit, *copy);
                    }
                }
                self.next.push(Next { logits, copies, log_total });
            }
        })
    }

    /// The log probability that `token` follows `prefix`.
    pub fn log_probability(&self, prefix: Prefix, token: Token) -> f32 {
        let next = &self.next[prefix.0 as usize];
        match next.logits.get(token as usize) {
            Some(logit) => (logit - next.log_total).min(0.0),
            None => self.copied(prefix, token).ln().clamp(UNWRITABLE, 0.0),
        }
    }

    /// The probability that `token` follows `prefix` as a copy.
    pub fn copied(&self, prefix: Prefix, token: Token) -> f32 {
        let next = &self.next[prefix.0 as usize];
        let copies = self.source.iter().zip(&next.copies).filter(|copy| *copy.0 == token);
        copies.map(|copy| (copy.1 - next.log_total).exp()).sum()
    }

    /// Every token that the generator can write or copy.
    pub fn repertoire(&self) -> Vec<Token> {
        let mut tokens: Vec<_> = (0..self.model.generator.sizes.writable as Token)
            .chain(self.source.iter().copied())
            .collect();
        tokens.sort_unstable();
        tokens.dedup();
        tokens
    }

    /// The last layer's attention on each character of the mention. Only a traced run has it.
    pub fn attention(&self, prefix: Prefix) -> &[f32] {
        &self.attention[prefix.0 as usize][1..]
    }
}
