//! Cleaning that keeps offsets into the original text.

mod clean;
pub(crate) mod cue_words;
mod patterns;
mod span;

pub(crate) use clean::clean;
pub use clean::{Cleaned, clean_name, fold};
pub(crate) use patterns::{compile, pattern};
pub use span::Span;
