//! When work runs: after the engine is ready, between frames, and only for the latest question.

mod frames;
mod latest;
mod readiness;

pub use frames::{breathe, painted};
pub use latest::{Latest, follow, follow_in};
pub use readiness::{engine_ready, is_ready, is_wanted, set_ready, want};
