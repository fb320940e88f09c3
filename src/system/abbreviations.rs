//! Spells out Latin abbreviations and eponyms, so that the networks read plain Chinese.

use crate::text::{Cleaned, clean_name};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// The most characters that a term takes in a text, with its hyphens and spaces.
const LONGEST_TERM: usize = 24;

/// A system's Latin terms, each with the Chinese that replaces it.
pub struct Abbreviations {
    table: &'static str,
    expansions: OnceLock<FxHashMap<String, Vec<char>>>,
}

fn key(chars: &[char]) -> String {
    chars.iter().filter(|char| char.is_ascii_alphanumeric()).collect()
}

impl Abbreviations {
    /// The terms of a table with a term, a tab and its expansion on each line.
    pub const fn new(table: &'static str) -> Self {
        Self { table, expansions: OnceLock::new() }
    }

    pub(super) fn expand(&self, mut text: Cleaned) -> Cleaned {
        let mut at = 0;
        while at < text.chars.len() {
            let word = text.chars[at..].iter().take_while(|c| c.is_ascii_alphanumeric()).count();
            match (word > 0).then(|| self.longest_term(&text.chars[at..])).flatten() {
                Some((length, expansion)) => {
                    text.replace(at..at + length, expansion);
                    at += expansion.len();
                }
                None => at += word.max(1),
            }
        }
        text
    }

    /// The length and expansion of the longest term of whole words that starts `chars`.
    fn longest_term(&self, chars: &[char]) -> Option<(usize, &[char])> {
        let expansions = self.expansions.get_or_init(|| {
            let rows = self.table.lines().filter_map(|row| row.split_once('\t'));
            rows.map(|(term, expansion)| (key(&clean_name(term)), clean_name(expansion))).collect()
        });
        let in_term = |char: &&char| char.is_ascii_alphanumeric() || "- ".contains(**char);
        let in_word = |at: usize| chars.get(at).is_some_and(char::is_ascii_alphanumeric);
        let ends = 1..=chars.iter().take(LONGEST_TERM).take_while(in_term).count();
        let mut ends = ends.rev().filter(|end| in_word(end - 1) && !in_word(*end));
        ends.find_map(|end| Some((end, expansions.get(&key(&chars[..end]))?.as_slice())))
    }
}

#[cfg(test)]
mod tests {
    use crate::{procedure::SYSTEM, text::Span};

    #[test]
    fn expands_whole_words_and_keeps_their_origin() {
        let prepared = SYSTEM.prepare("急诊ＬＣ");
        assert!(prepared.text().starts_with("急诊腹腔镜"));
        assert!(prepared.origins[2..].iter().all(|origin| *origin == Span::new(2, 4)));
        assert_eq!(SYSTEM.prepare("TVT-O").text(), SYSTEM.prepare("tvto").text());
        assert_eq!(SYSTEM.prepare("lcx1").text(), "lcx1");
    }
}
