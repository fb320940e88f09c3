//! Cleaning that keeps offsets into the original text.

mod clean;
pub(crate) mod cue_words;
mod span;

pub(crate) use clean::clean;
pub use clean::{Cleaned, clean_name, fold};
pub use span::Span;
