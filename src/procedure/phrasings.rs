//! Our own everyday wordings of procedures, as the lexicon of a search.

/// Rows of codes, a tab, and their wordings with `|` between them.
pub static PHRASINGS: &str = concat!(
    include_str!("../../kb/procedures/phrases/00.tsv"),
    include_str!("../../kb/procedures/phrases/01-05.tsv"),
    include_str!("../../kb/procedures/phrases/06-07.tsv"),
    include_str!("../../kb/procedures/phrases/08-16.tsv"),
    include_str!("../../kb/procedures/phrases/17.tsv"),
    include_str!("../../kb/procedures/phrases/18-20.tsv"),
    include_str!("../../kb/procedures/phrases/21-29.tsv"),
    include_str!("../../kb/procedures/phrases/30-34.tsv"),
    include_str!("../../kb/procedures/phrases/35-39.tsv"),
    include_str!("../../kb/procedures/phrases/40-41.tsv"),
    include_str!("../../kb/procedures/phrases/42-54.tsv"),
    include_str!("../../kb/procedures/phrases/55-59.tsv"),
    include_str!("../../kb/procedures/phrases/60-64.tsv"),
    include_str!("../../kb/procedures/phrases/65-71.tsv"),
    include_str!("../../kb/procedures/phrases/72-75.tsv"),
    include_str!("../../kb/procedures/phrases/76-84.tsv"),
    include_str!("../../kb/procedures/phrases/85-86.tsv"),
    include_str!("../../kb/procedures/phrases/87-99.tsv"),
);
