//! When work runs: after the engine is ready, between frames, and only for the latest question.

mod frames;
mod latest;
mod readiness;

pub use frames::{breathe, painted};
pub use latest::{Latest, follow};
pub use readiness::{engine_ready, set_engine_ready};
