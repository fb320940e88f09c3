//! Chinese procedure text to catalog entries.
//!
//! ```text
//! text ─ lexicon ─ clauses ─┬─ generator ─ constraint ─ beam ─┐
//!                           ├─ retrieval and the code head ───┼─ pool ─ reranker ─ chooser ─ record
//!                           └─ habits ────────────────────────┘
//! ```

pub(crate) mod adapters;
mod approach;
mod baselines;
pub(crate) mod beam;
pub(crate) mod candidate;
pub(crate) mod chooser;
mod clauses;
pub(crate) mod constraint;
mod cues;
pub(crate) mod decoder;
mod engine;
mod explain;
pub(crate) mod generator;
mod habits;
pub(crate) mod lexicon;
pub(crate) mod model;
mod options;
mod pool;
mod record;
pub(crate) mod reranker;
pub mod trace;
mod verdict;
pub(crate) mod vocabulary;
#[cfg(feature = "train")]
mod workload;

pub use engine::{Engine, Refiner};
pub use habits::{Adapter, Confirmed};
pub use model::Model;
pub use options::{Candidates, Method, Options};
pub use record::{Alternative, Entity, Reason, Record, Status};
pub use trace::Trace;
#[cfg(feature = "train")]
pub use workload::Workload;

/// The most characters in one mention. Real ones reach about 120.
pub const MAX_CHARS: usize = 500;

/// Why the engine could not load or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The weights are cut short, altered, or not Guiyi's.
    #[error("the model file is damaged: {0}")]
    DamagedModel(String),
    /// [`Options::beam`] is out of range.
    #[error("the beam must keep 1 to {max} hypotheses, not {0}", max = Options::MAX_BEAM)]
    Beam(usize),
    /// This token of [`Options::prefix`] cannot stand where it does.
    #[error("{0:?} is not allowed at that step")]
    Prefix(String),
    /// [`Options::fine_tune`] is set, and the engine has no [`Refiner`].
    #[error("fine-tuning needs the training pairs, which only the command line reads")]
    NoRefiner,
    /// A network could not be computed.
    #[error("the model failed: {0}")]
    Compute(String),
}

impl From<candle_core::Error> for Error {
    fn from(error: candle_core::Error) -> Self {
        Self::Compute(error.to_string())
    }
}
