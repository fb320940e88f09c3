//! Pre-norm Transformer layers.

use super::{
    Attention, Dropout, Gather, HEADS, Input, Linear, Reach, WIDTH, kernel::Kernel,
    weights::Weights, with_rows,
};
use candle_core::{DType, Device, Result, Tensor};
use std::{ops::Range, sync::Arc};

const HIDDEN: usize = 3 * WIDTH;
/// Later positions share the last embedding.
const POSITIONS: u32 = 64;
const ROLES: u32 = 16;
/// Embeddings are stored small, since they are also the output layer.
const EMBEDDING_GAIN: f64 = 8.0;

/// A batch of sequences laid end to end.
#[derive(Default, serde::Serialize)]
pub struct Tokens {
    ids: Vec<u32>,
    positions: Vec<u32>,
    roles: Vec<u32>,
    /// The rows of each finished sequence.
    pub sequences: Vec<Range<u32>>,
}

impl Tokens {
    /// Adds a token. What its `role` means is up to the network.
    pub fn push(&mut self, id: u32, position: u32, role: u32) {
        self.ids.push(id);
        self.positions.push(position.min(POSITIONS - 1));
        self.roles.push(POSITIONS + role.min(ROLES - 1));
    }

    /// Makes the tokens since the last call a sequence.
    pub fn end_sequence(&mut self) {
        let start = self.sequences.last().map_or(0, |last| last.end);
        self.sequences.push(start..self.ids.len() as u32);
    }

    /// Each sequence's first row of `states`.
    pub fn firsts(&self, states: &Tensor) -> Result<Tensor> {
        Gather::groups(states, self.sequences.iter().map(|rows| rows.start).collect(), 1)
    }

    /// Loads the table of positions and roles that [`Tokens::embed`] takes.
    pub fn marks(weights: &Weights) -> Result<Tensor> {
        weights.table("marks", (POSITIONS + ROLES) as usize)
    }

    /// The sum of each token's, position's and role's embedding.
    pub fn embed(&self, embedding: &Tensor, marks: &Tensor) -> Result<Tensor> {
        let marks = (Gather::rows(marks, &self.positions)? + Gather::rows(marks, &self.roles)?)?;
        (Gather::rows(embedding, &self.ids)? + marks)? * EMBEDDING_GAIN
    }
}

/// Two linear layers around attention or a rectifier.
struct Block {
    expand: Linear,
    output: Linear,
}

impl Block {
    fn attention(weights: &Weights, projections: usize) -> Result<Self> {
        let expand = weights.linear("expand", (projections * WIDTH, WIDTH), Input::Normalized)?;
        Ok(Self { expand, output: weights.linear("output", (WIDTH, WIDTH), Input::Plain)? })
    }

    fn feed_forward(weights: &Weights, inputs: usize, hidden: usize) -> Result<Self> {
        let expand = weights.linear("expand", (hidden, inputs), Input::Normalized)?;
        Ok(Self { expand, output: weights.linear("output", (WIDTH, hidden), Input::Rectified)? })
    }

    fn transform(&self, x: &Tensor, dropout: &mut Dropout) -> Result<Tensor> {
        self.output.add_to(x, &self.expand.forward(x)?, dropout)
    }

    fn attend(
        &self,
        x: &Tensor,
        inputs: &[&Tensor],
        reach: &Arc<Reach>,
        dropout: &mut Dropout,
    ) -> Result<Tensor> {
        self.output.add_to(x, &Attention(reach.clone()).apply(inputs)?, dropout)
    }
}

/// Embeddings, a width-3 convolution, and layers of self-attention.
pub struct Encoder {
    /// A row for each token.
    pub embedding: Tensor,
    marks: Tensor,
    convolution: Block,
    layers: Vec<[Block; 2]>,
}

impl Encoder {
    pub fn new(weights: &Weights, tokens: usize, layers: usize) -> Result<Self> {
        let layer = |index: usize| {
            let weights = weights.under(index);
            let attention = Block::attention(&weights.under("attention"), 3)?;
            Ok([attention, Block::feed_forward(&weights.under("feed_forward"), WIDTH, HIDDEN)?])
        };
        Ok(Self {
            embedding: weights.table("embedding", tokens)?,
            marks: Tokens::marks(weights)?,
            convolution: Block::feed_forward(&weights.under("convolution"), 3 * WIDTH, WIDTH)?,
            layers: (0..layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// A state for each token.
    pub fn forward(&self, tokens: &Tokens, dropout: &mut Dropout) -> Result<Tensor> {
        self.run(tokens, false, dropout)
    }

    /// The state of each sequence's first token, which spares most of the last layer.
    pub fn summarize(&self, tokens: &Tokens, dropout: &mut Dropout) -> Result<Tensor> {
        self.run(tokens, true, dropout)
    }

    fn run(&self, tokens: &Tokens, firsts_only: bool, dropout: &mut Dropout) -> Result<Tensor> {
        let (mut reach, mut windows) = (Reach::default(), Vec::new());
        for rows in &tokens.sequences {
            reach.add_mutual(rows.clone());
            let neighbours = rows.clone().flat_map(|row| [row.wrapping_sub(1), row, row + 1]);
            windows.extend(
                neighbours.map(|row| if rows.contains(&row) { row } else { Gather::NOTHING }),
            );
        }
        let reach = Arc::new(reach);
        let mut x = tokens.embed(&self.embedding, &self.marks)?;
        let windows = self.convolution.expand.forward(&Gather::groups(&x, windows, 3)?)?;
        x = self.convolution.output.add_to(&x, &windows, dropout)?;
        for (index, [attention, feed_forward]) in self.layers.iter().enumerate() {
            let projected = attention.expand.forward(&x)?;
            x = if firsts_only && index + 1 == self.layers.len() {
                let mut reach = Reach::default();
                tokens.sequences.iter().for_each(|rows| reach.add_first(rows.clone()));
                attention.attend(
                    &tokens.firsts(&x)?,
                    &[&tokens.firsts(&projected)?, &projected],
                    &Arc::new(reach),
                    dropout,
                )?
            } else {
                attention.attend(&x, &[&projected], &reach, dropout)?
            };
            x = feed_forward.transform(&x, dropout)?;
        }
        Ok(x)
    }
}

/// One decoder layer's keys and values.
pub struct Cache {
    /// Those of the encoder's states.
    source: Tensor,
    /// Those of the rows decoded so far, with room to grow, and how many there are.
    own: Option<(Tensor, usize)>,
    /// The latest rows' queries to the source.
    queries: Option<Tensor>,
}

impl Cache {
    /// Adds `rows`, and returns all so far.
    fn extend(&mut self, rows: Tensor) -> Result<Tensor> {
        let Some((buffer, filled)) = &mut self.own else {
            self.own = Some((rows.clone(), rows.dim(0)?));
            return Ok(rows);
        };
        let needed = *filled + rows.dim(0)?;
        if needed > buffer.dim(0)? {
            let larger = Tensor::zeros((2 * needed + 32, 3 * WIDTH), DType::F32, &Device::Cpu)?;
            larger.slice_set(buffer, 0, 0)?;
            *buffer = larger;
        }
        buffer.slice_set(&rows, 0, *filled)?;
        *filled = needed;
        buffer.narrow(0, 0, needed)
    }

    /// For each of the latest rows, its attention on the source, averaged over the heads.
    pub fn attention(&self, across: &Arc<Reach>) -> Result<Vec<Vec<f32>>> {
        let Some(queries) = &self.queries else { return Ok(Vec::new()) };
        let (attention, mut weights) = (Attention(across.clone()), Vec::new());
        with_rows(&[queries, &self.source], |rows| {
            let mean = |index| {
                attention.weigh(index, rows[0].row(index), rows[1], &mut weights);
                weights.iter().map(|heads| heads.iter().sum::<f32>() / HEADS as f32).collect()
            };
            (0..rows[0].len()).map(mean).collect()
        })
    }
}

/// Self-attention, attention on the encoder's states, and a feed-forward block.
pub struct DecoderLayer {
    own: Block,
    across: Block,
    source: Linear,
    feed_forward: Block,
}

impl DecoderLayer {
    pub fn new(weights: &Weights) -> Result<Self> {
        Ok(Self {
            own: Block::attention(&weights.under("attention"), 3)?,
            across: Block::attention(&weights.under("across"), 1)?,
            source: weights.linear("source", (2 * WIDTH, WIDTH), Input::Normalized)?,
            feed_forward: Block::feed_forward(&weights.under("feed_forward"), WIDTH, HIDDEN)?,
        })
    }

    /// A cache for decoding against the encoder's `states`.
    pub fn cache(&self, states: &Tensor) -> Result<Cache> {
        Ok(Cache { source: self.source.forward(states)?, own: None, queries: None })
    }

    /// Decodes new rows, which see the cache's rows by `own` and the encoder's by `across`.
    pub fn forward(
        &self,
        x: &Tensor,
        [own, across]: &[Arc<Reach>; 2],
        cache: &mut Cache,
        dropout: &mut Dropout,
    ) -> Result<Tensor> {
        let x = self.own.attend(x, &[&cache.extend(self.own.expand.forward(x)?)?], own, dropout)?;
        let queries = cache.queries.insert(self.across.expand.forward(&x)?);
        let x = self.across.attend(&x, &[queries, &cache.source], across, dropout)?;
        self.feed_forward.transform(&x, dropout)
    }
}
