//! The generator at work on some mentions: for each, a growing tree of output prefixes.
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
    /// Which of the mentions it answers.
    pub source: usize,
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
    /// Each mention after its start token.
    pub sources: Vec<Vec<Token>>,
    mentions: Tokens,
    encoded: Option<Encoded>,
    pub nodes: Vec<Node>,
    /// How many nodes there were at each [`Decoder::compute`].
    pub batch_ends: Vec<usize>,
    children: FxHashMap<(Prefix, Token), Prefix>,
    /// For the nodes computed so far.
    next: Vec<Next>,
    attention: Vec<Vec<f32>>,
}

impl<'a> Decoder<'a> {
    /// The prefix before the first mention's first label. Those of the others follow it.
    pub const ROOT: Prefix = Prefix(0);

    /// A decoder of `mentions`, which it encodes when first asked about them.
    pub fn new(model: &'a Model, mentions: &[Vec<Token>], settings: Settings) -> Self {
        let (mut batch, token) = (Tokens::default(), settings.style);
        mentions.iter().for_each(|mention| model.generator.add_mention(&mut batch, mention));
        let place = Place::default().after(token, &model.vocabulary);
        let root = |source| Node { parent: None, token, place, source };
        Self {
            model,
            settings,
            sources: mentions.iter().map(|mention| [&[START], &mention[..]].concat()).collect(),
            mentions: batch,
            encoded: None,
            nodes: (0..mentions.len()).map(root).collect(),
            children: FxHashMap::default(),
            next: Vec::new(),
            batch_ends: Vec::new(),
            attention: Vec::new(),
        }
    }

    fn encoded(&mut self) -> Result<&mut Encoded> {
        match &mut self.encoded {
            Some(encoded) => Ok(encoded),
            empty => {
                let encoded =
                    self.model.generator.encode(&self.mentions, &mut Dropout::default())?;
                Ok(empty.insert(encoded))
            }
        }
    }

    /// The code head's features of the mentions, and each one's logits for the model's codes.
    pub fn codes(&mut self) -> Result<(Vec<f32>, Vec<f32>)> {
        let model = self.model;
        let features = model.generator.code_features(self.encoded()?)?;
        let logits = model.generator.code_logits(&features)?;
        with_rows(&[&features, &logits], |rows| {
            let logits = (0..rows[1].len()).map(|row| &rows[1].row(row)[..model.codes.len()]);
            (rows[0].data.to_vec(), logits.collect::<Vec<_>>().concat())
        })
    }

    /// The prefix that adds `token` to `parent`. [`Decoder::compute`] must run before it is read.
    pub fn extend(&mut self, parent: Prefix, token: Token) -> Prefix {
        *self.children.entry((parent, token)).or_insert_with(|| {
            let Node { place, source, .. } = self.nodes[parent.0 as usize];
            let place = place.after(token, &self.model.vocabulary);
            self.nodes.push(Node { parent: Some(parent), token, place, source });
            Prefix(self.nodes.len() as u32 - 1)
        })
    }

    /// The same prefix, if it has been computed.
    pub fn computed(&self, parent: Prefix, token: Token) -> Option<Prefix> {
        self.children.get(&(parent, token)).copied().filter(|at| (at.0 as usize) < self.next.len())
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
        let (model, first) = (self.model, self.next.len());
        if first == self.nodes.len() {
            return Ok(());
        }
        self.batch_ends.push(self.nodes.len());
        let (mut batch, mut own, mut across) =
            (Tokens::default(), Reach::default(), Reach::default());
        for (row, node) in (first as u32..).zip(&self.nodes[first..]) {
            model.generator.add_output(&mut batch, node.token, node.place);
            own.add_causal(self.path(Prefix(row)).into_iter().map(|prefix| prefix.0), 1);
            across.add_across(self.mentions.sequences[node.source].clone(), 1);
        }
        let (reach, is_traced) = ([own, across].map(Arc::new), self.settings.traced);
        let encoded = self.encoded()?;
        let mut decoded =
            model.generator.decode(encoded, &batch, &reach, &mut Dropout::default())?;
        let (keys, cache) = (encoded.keys.clone(), encoded.caches.last().filter(|_| is_traced));
        let attention = cache.map(|cache| cache.attention(&reach[1])).transpose()?;
        self.attention.extend(attention.into_iter().flatten());
        let new = &self.nodes[first..];
        if self.settings.refine {
            let categories = new.iter().map(|node| node.place.category);
            decoded.features = model.adapters.refine(&decoded.features, categories)?;
        }
        let logits = model.generator.logits(&decoded.features)?;
        with_rows(&[&logits, &decoded.queries, &keys], |rows| {
            for (row, node) in new.iter().enumerate() {
                let mut logits = rows[0].row(row).to_vec();
                let copy = |at: &u32| copy_logit(rows[1].row(row), rows[2].row(*at as usize));
                let copies: Vec<_> = reach[1].keys(row).iter().map(copy).collect();
                let log_total = log_add(log_sum_exp(&logits), log_sum_exp(&copies));
                for (token, copy) in self.sources[node.source].iter().zip(&copies) {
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
        let source = &self.sources[self.nodes[prefix.0 as usize].source];
        let copies = source.iter().zip(&next.copies).filter(|copy| *copy.0 == token);
        copies.map(|copy| (copy.1 - next.log_total).exp()).sum()
    }

    /// Every token that the generator can write or copy.
    pub fn repertoire(&self) -> Vec<Token> {
        let mut tokens: Vec<_> = (0..self.model.generator.sizes.writable as Token)
            .chain(self.sources.iter().flatten().copied())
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
