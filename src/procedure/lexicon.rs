//! Spells out Latin abbreviations and eponyms, so that the networks read plain Chinese.

use crate::text::{Cleaned, clean, clean_name};
use rustc_hash::FxHashMap;
use std::sync::LazyLock;

/// The most characters that a term takes in a text, with its hyphens and spaces.
const LONGEST_TERM: usize = 24;

static EXPANSIONS: LazyLock<FxHashMap<String, Vec<char>>> = LazyLock::new(|| {
    let rows =
        include_str!("../../kb/abbreviations.tsv").lines().filter_map(|row| row.split_once('\t'));
    rows.map(|(term, expansion)| (key(&clean_name(term)), clean_name(expansion))).collect()
});

fn key(chars: &[char]) -> String {
    chars.iter().filter(|char| char.is_ascii_alphanumeric()).collect()
}

/// Cleans `text` and expands its abbreviations: the form that the networks read.
pub fn prepare(text: &str) -> Cleaned {
    let mut cleaned = clean(text);
    let mut at = 0;
    while at < cleaned.chars.len() {
        let word = cleaned.chars[at..].iter().take_while(|c| c.is_ascii_alphanumeric()).count();
        match longest_term(&cleaned.chars[at..]).filter(|_| word > 0) {
            Some((length, expansion)) => {
                cleaned.replace(at..at + length, expansion);
                at += expansion.len();
            }
            None => at += word.max(1),
        }
    }
    cleaned
}

/// The length and expansion of the longest term of whole words that starts `chars`.
fn longest_term(chars: &[char]) -> Option<(usize, &'static [char])> {
    let in_term = |char: &&char| char.is_ascii_alphanumeric() || "- ".contains(**char);
    let in_word = |at: usize| chars.get(at).is_some_and(char::is_ascii_alphanumeric);
    let ends = 1..=chars.iter().take(LONGEST_TERM).take_while(in_term).count();
    let mut ends = ends.rev().filter(|end| in_word(end - 1) && !in_word(*end));
    ends.find_map(|end| Some((end, EXPANSIONS.get(&key(&chars[..end]))?.as_slice())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Span;

    #[test]
    fn expands_whole_words_and_keeps_their_origin() {
        let prepared = prepare("急诊ＬＣ");
        assert!(prepared.text().starts_with("急诊腹腔镜"));
        assert!(prepared.origins[2..].iter().all(|origin| *origin == Span::new(2, 4)));
        assert_eq!(prepare("TVT-O").text(), prepare("tvto").text());
        assert_eq!(prepare("lcx1").text(), "lcx1");
    }
}
