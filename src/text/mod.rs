//! Cleaning that keeps offsets into the original text.

mod clean;
mod span;

pub use clean::{Cleaned, clean, clean_name, fold};
pub use span::Span;
