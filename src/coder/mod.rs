//! Text to catalog entries, for any [code system](crate::system). Each stage has a folder:
//!
//! ```text
//! text ─ prepare ─ generate ─ pool ─ choose ─ judge ─ record
//!                     └─────────┴───────┴───────┴──── trace
//! ```
//!
//! `model` holds the networks that the stages share.

pub(crate) mod choose;

mod engine;
pub(crate) mod generate;
mod judge;
pub(crate) mod model;
mod options;
pub(crate) mod pool;
mod prepare;
mod record;
mod run;
pub mod trace;

pub use crate::rules::RuleTitle;

pub use engine::Engine;
#[cfg(feature = "train")]
pub(crate) use engine::Refiner;
pub use model::Model;
pub use options::{Candidates, Method, Options};
pub use pool::Precedent;
pub use prepare::key;
pub use record::{Alternative, Entity, Question, Reason, Record, Status};
pub use trace::Trace;

/// The most characters in one mention. Real ones reach about 120.
pub const MAX_CHARS: usize = 500;

/// Why the engine could not load or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The weights are cut short, altered, or not Guiyi's.
    #[error("the model file is damaged: {0}")]
    DamagedModel(String),
    /// The model was trained for another code system than the catalog's.
    #[error("the model codes {model}, and the catalog holds {catalog}")]
    Mismatch {
        /// The name of the model's system.
        model: String,
        /// The name of the catalog's.
        catalog: &'static str,
    },
    /// [`Options::beam`] is out of range.
    #[error("the beam must keep 1 to {max} hypotheses, not {0}", max = Options::MAX_BEAM)]
    Beam(usize),
    /// This token of [`Options::prefix`] cannot stand where it does.
    #[error("{0:?} is not allowed at that step")]
    Prefix(String),
    /// [`Options::fine_tune`] is set, and the engine has no training pairs.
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
