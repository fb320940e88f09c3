//! The stages of a run, and the paper's methods as choices of them.

use serde::{Deserialize, Serialize};

/// Where candidates come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Candidates {
    /// The name at the least edit distance.
    EditDistance,
    /// BM25's ten best names.
    Bm25,
    /// The generator's beam. Re-ranking keeps as many entries as greedy decoding gives.
    Beam,
    /// The beam pooled with retrieval. The best set is chosen.
    Pool,
}

/// Which stages run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Options {
    /// Where candidates come from.
    pub candidates: Candidates,
    /// Whether the tries mask the generator. Without them it may invent names, and its best output
    /// is the answer: nothing is pooled or re-ranked.
    pub constrain: bool,
    /// Whether each category's adapter refines the generator.
    pub refine: bool,
    /// Whether a generator is fine-tuned for the text's categories, as in the paper's Algorithm 3.
    pub fine_tune: bool,
    /// Whether the cross-encoder re-ranks the candidates.
    pub rerank: bool,
    /// How many hypotheses the beam keeps, from 1 to 16.
    pub beam: usize,
    /// Tokens that every hypothesis must start with, spelled as in a trace.
    pub prefix: Vec<String>,
}

impl Options {
    /// The widest beam.
    pub const MAX_BEAM: usize = 16;

    /// Whether these are the default method's stages, with nothing forced. Only such a run has a
    /// calibrated confidence, and only it follows decisions and coding rules.
    pub fn is_calibrated(&self) -> bool {
        self.candidates == Candidates::Pool && self.constrain && self.prefix.is_empty()
    }
}

impl Default for Options {
    fn default() -> Self {
        let (candidates, prefix) = (Candidates::Pool, Vec::new());
        Self {
            candidates,
            constrain: true,
            refine: false,
            fine_tune: false,
            rerank: true,
            beam: 5,
            prefix,
        }
    }
}

/// The rows of the paper's Table 3, and our own method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The nearest name by edit distance
    EditDistance,
    /// BM25 candidates, re-ranked
    Bm25,
    /// The generator alone, which may invent names
    Unconstrained,
    /// The generator, masked by the catalog's tries
    Constrained,
    /// Constrained, with each category's adapter
    Refined,
    /// Constrained, after one pass over the matching training pairs; needs the data folder
    FineTuned,
    /// Refined, and the beam's entries re-ranked
    Reranked,
    /// The beam pooled with retrieval, re-ranked, and the best set chosen
    #[default]
    Default,
}

impl Method {
    /// The stages that make up this method.
    pub fn options(self) -> Options {
        let plain = Options { candidates: Candidates::Beam, rerank: false, ..Options::default() };
        match self {
            Self::EditDistance => Options { candidates: Candidates::EditDistance, ..plain },
            Self::Bm25 => Options { candidates: Candidates::Bm25, rerank: true, ..plain },
            Self::Unconstrained => Options { constrain: false, ..plain },
            Self::Constrained => plain,
            Self::Refined => Options { refine: true, ..plain },
            Self::FineTuned => Options { fine_tune: true, ..plain },
            Self::Reranked => Options { refine: true, rerank: true, ..plain },
            Self::Default => Options::default(),
        }
    }
}
