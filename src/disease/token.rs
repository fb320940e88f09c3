//! A token with all that is known of it alone.

use std::ops::Range;

use super::english::WordClass;
use super::words::Word;

pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub folded: String,
    /// `None` for punctuation and stop words.
    pub word: Option<Word>,
    pub class: WordClass,
    /// Whether `word` is not the one typed, but the one that was meant.
    pub is_mended: bool,
}

/// Whether `tokens` start with "(-)" or "(+)".
pub(crate) fn starts_with_sign(tokens: &[Token]) -> bool {
    matches!(tokens, [open, sign, close, ..]
        if matches!((open.text, sign.text, close.text), ("(", "-" | "+", ")")))
}

impl Token<'_> {
    /// Whether this token separates the members of a list.
    pub fn is_conjunction(&self) -> bool {
        matches!(self.folded.as_str(), "and" | "or" | "," | "/")
    }

    /// Whether it is a form's box, with a tick or without.
    pub fn is_check_box(&self) -> bool {
        matches!(self.text, "☐" | "☑" | "☒")
    }

    /// Whether both are adjectives of one kind, which then share a noun: "ischemic or embolic stroke".
    pub fn is_parallel_to(&self, other: &Token) -> bool {
        self.folded.ends_with("ic") && other.folded.ends_with("ic")
    }
}
