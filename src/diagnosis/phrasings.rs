//! Our own everyday wordings of diagnoses, as the lexicon of a search.

/// Rows of codes, a tab, and their wordings with `|` between them.
pub static PHRASINGS: &str = include_str!(concat!(env!("OUT_DIR"), "/diagnosis-phrasings.tsv"));
