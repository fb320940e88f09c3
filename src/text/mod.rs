//! Cleaning that keeps offsets into the original text.

mod clean;
pub(crate) mod cue_words;
mod span;

pub use clean::{Cleaned, clean, clean_name, fold};
pub use span::Span;
