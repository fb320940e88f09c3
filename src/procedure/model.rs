//! The trained networks, and the file that holds them.

use super::{
    Error,
    adapters::Adapters,
    chooser::Chooser,
    generator::{Generator, Sizes},
    reranker::Reranker,
    vocabulary::Vocabulary,
};
use crate::{
    catalog::Code,
    nn::weights::{File, Weights},
};
use serde::{Deserialize, Serialize};

/// What a weight file holds besides tensors.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Description {
    /// The text of `tokenizer.json`.
    pub tokenizer: String,
    pub sizes: Sizes,
    /// The standard code of each row of the code head, sorted and separated by spaces.
    pub codes: String,
    #[serde(default)]
    pub chooser: Chooser,
}

/// The trained networks. One model serves every catalog.
pub struct Model {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) generator: Generator,
    pub(crate) reranker: Reranker,
    pub(crate) adapters: Adapters,
    pub(crate) codes: Vec<Code>,
    pub(crate) chooser: Chooser,
}

impl Model {
    /// Loads a weight file, such as `models/procedures.gguf`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let load = || {
            let file = File::read(bytes)?;
            let description =
                serde_json::from_str(&file.description).map_err(candle_core::Error::wrap)?;
            Self::new(&description, &file.weights())
        };
        load().map_err(|error| {
            // candle adds a backtrace on later lines.
            Error::DamagedModel(error.to_string().lines().next().unwrap_or_default().to_owned())
        })
    }

    pub(crate) fn new(description: &Description, weights: &Weights) -> candle_core::Result<Self> {
        Ok(Self {
            vocabulary: Vocabulary::from_json(&description.tokenizer)?,
            generator: Generator::new(&weights.under("generator"), description.sizes)?,
            reranker: Reranker::new(&weights.under("reranker"), description.sizes.tokens)?,
            adapters: Adapters::new(&weights.under("adapters"))?,
            codes: description.codes.split(' ').filter_map(Code::parse).collect(),
            chooser: description.chooser.clone(),
        })
    }
}

/// A page fetches the weights as a file of their own, so WebAssembly builds leave them out.
#[cfg(not(target_arch = "wasm32"))]
impl Model {
    /// The weight file that ships with the crate.
    pub const BUNDLED: &[u8] = {
        // A static is stored once, however many places use it.
        static BYTES: &[u8] = include_bytes!("../../models/procedures.gguf");
        BYTES
    };

    /// Loads the weights that ship with the crate.
    pub fn bundled() -> Result<Self, Error> {
        Self::from_bytes(Self::BUNDLED)
    }
}
