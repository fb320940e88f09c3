//! The trained networks, and the file that holds them.

pub(crate) mod adapters;
pub(crate) mod generator;
pub(crate) mod reranker;
pub(crate) mod vocabulary;
pub(crate) mod wordings;

use super::{Error, choose::chooser::Chooser};
use crate::{
    catalog::Catalog,
    nn::weights::{File, Weights},
    system::Code,
};
use adapters::Adapters;
use generator::{Generator, Sizes};
use reranker::Reranker;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use vocabulary::{Token, Vocabulary};
use wordings::{Lexicon, Wordings};

/// What a weight file holds besides tensors.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Description {
    /// The name of the code system that it was trained for.
    pub system: String,
    /// The tokens that are the system's labels, in the order of its categories.
    pub labels: Range<Token>,
    /// The text of `tokenizer.json`.
    pub tokenizer: String,
    pub sizes: Sizes,
    /// The standard code of each row of the code head, sorted and separated by spaces.
    pub codes: String,
    /// One for each naming style. Until they are fitted there are none.
    #[serde(default)]
    pub choosers: Vec<Chooser>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lexicons: Vec<Lexicon>,
}

/// The trained networks. One model serves every catalog of its code system.
pub struct Model {
    pub(crate) system: String,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) generator: Generator,
    pub(crate) reranker: Reranker,
    pub(crate) adapters: Adapters,
    pub(crate) codes: Vec<Code>,
    pub(crate) wordings: Wordings,
    choosers: Vec<Chooser>,
}

impl Model {
    /// Loads a weight file, such as `models/procedures.gguf`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let load = || {
            let file = File::read(bytes)?;
            let description =
                serde_json::from_slice(file.description).map_err(candle_core::Error::wrap)?;
            Self::new(&description, &file.weights())
        };
        load().map_err(|error| {
            // candle adds a backtrace on later lines.
            Error::DamagedModel(error.to_string().lines().next().unwrap_or_default().to_owned())
        })
    }

    pub(crate) fn new(description: &Description, weights: &Weights) -> candle_core::Result<Self> {
        Ok(Self {
            system: description.system.clone(),
            vocabulary: Vocabulary::from_json(&description.tokenizer, description.labels.clone())?,
            generator: Generator::new(&weights.under("generator"), description.sizes)?,
            reranker: Reranker::new(&weights.under("reranker"), description.sizes.tokens)?,
            adapters: Adapters::new(&weights.under("adapters"), description.labels.len())?,
            codes: description.codes.split(' ').filter_map(Code::new).collect(),
            wordings: Wordings::new(description.lexicons.clone()),
            choosers: match &description.choosers[..] {
                [] => vec![Chooser::default()],
                fitted => fitted.to_vec(),
            },
        })
    }

    /// The everyday wordings that the weights carry, if any, for a [search](crate::search::Search).
    pub fn phrasings(&self) -> &str {
        self.wordings.lexicons.first().map_or("", |lexicon| &lexicon.rows)
    }

    /// The chooser for a catalog's naming style.
    pub(crate) fn chooser(&self, catalog: &Catalog) -> &Chooser {
        &self.choosers[catalog.style().min(self.choosers.len() - 1)]
    }
}
