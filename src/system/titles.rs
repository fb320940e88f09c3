//! What tables call a system's columns.

use super::Words;

/// The titles of a system's columns, and what such columns hold. Titles are compared without case,
/// spaces and punctuation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Titles {
    /// The words of a title that name the subject, such as 手术.
    pub subjects: Words,
    /// The words that make such a title about something else, such as 医师.
    pub others: Words,
    /// Words beside a subject that say which of several it is, such as 出院. With one, a title surely
    /// heads a column of text.
    pub qualifiers: Words,
    /// Titles that may head a column of text with no subject.
    pub generic: Words,
    /// What a title that names the classification starts with.
    pub classification: &'static str,
    /// The prefixes of numbered front-page fields: that of the names, and that of their codes.
    pub fields: &'static [(&'static str, &'static str)],
    /// Fields that are known only by their whole names, paired likewise.
    pub whole_fields: &'static [(&'static str, &'static str)],
    /// Most texts of this system have one of these, and few others do.
    pub content: Words,
    /// A cell with one of these only speaks about such a thing, as 术后 does.
    pub asides: Words,
}
