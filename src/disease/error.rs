//! Limits, and why input is refused.

/// The longest document, in bytes: about a thousand pages.
pub const MAX_DOCUMENT_BYTES: usize = 4_000_000;

/// The largest file of terms, in bytes, after any unzipping. MEDIC has about 7 million.
pub const MAX_TERMS_BYTES: usize = 50 << 20;

/// Why a text, a file or a pack was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The document is longer than [`MAX_DOCUMENT_BYTES`].
    #[error("the document has {0} bytes and the limit is {MAX_DOCUMENT_BYTES}; split it")]
    TooLong(usize),
    /// The file holds something other than text.
    #[error("the file is not plain text; save it as .txt")]
    NotText,
    /// A line of a PubTator file or of a list of terms is malformed.
    #[error("line {number}: {flaw}")]
    Line {
        /// Counted from 1.
        number: usize,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// A file of terms is larger than [`MAX_TERMS_BYTES`].
    #[error("a file of terms may have at most {} MB", MAX_TERMS_BYTES >> 20)]
    TermsTooLarge,
    /// A file of terms cannot be unzipped.
    #[error("the gzip file is damaged")]
    DamagedGzip(#[source] std::io::Error),
    /// A file of terms is no table.
    #[error(transparent)]
    Table(#[from] crate::table::Error),
    /// A table has no terms.
    #[error(
        "found no terms: expected MEDIC's CTD_diseases.tsv, or a table with the columns `term` and `id`"
    )]
    NoTerms,
    /// The pack is damaged, or belongs to another release.
    #[error("the disease pack is damaged or from another release: cannot read {0}")]
    Pack(&'static str),
}

/// What is wrong with a line.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    /// A row of terms has only an id.
    #[error("the term is missing")]
    NoTerm,
    /// A term or a record has no id.
    #[error("the id is missing")]
    NoId,
    /// It is no line of the PubTator format.
    #[error("expected `id|t|title`, `id|a|abstract` or a tab-separated annotation")]
    NoRecordLine,
    /// The record with this id has not begun.
    #[error("this line does not follow the title line of its record, `{0}|t|…`")]
    NoTitle(String),
    /// The record with this id has its abstract already.
    #[error("record {0} has a second abstract")]
    SecondAbstract(String),
    /// These stand where an annotation's offsets should.
    #[error("the offsets `{0}` and `{1}` are not both numbers")]
    NoOffsets(String, String),
    /// An annotation lies outside its record.
    #[error("the offsets {start} to {end} are not a span of the record's {length} characters")]
    NoSpan {
        /// The annotation's start.
        start: usize,
        /// Its end.
        end: usize,
        /// The record's length.
        length: usize,
    },
}
