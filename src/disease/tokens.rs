//! Splits English text into tokens and sentences.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// A line at least this long was probably wrapped by an editor, not ended by its author.
const WRAPPED_LINE_BYTES: usize = 50;

/// Words whose full stop does not end a sentence.
const SHORTENED: [&str; 8] = ["vs", "Dr", "Mr", "Mrs", "Ms", "St", "Fig", "al"];

/// Chinese has no spaces, so a name written inside a Chinese note ends where the script changes.
fn is_word_part(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphanumeric();
    }
    (character.is_alphanumeric() && character < '\u{2e80}') || is_combining_mark(character)
}

/// The byte range of each token: a run of letters and digits, a possessive `'s`, or any other
/// visible character.
pub(crate) fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let start = text.len() - rest.len();
        end = start + token_length(rest)?;
        Some(start..end)
    })
}

fn token_length(text: &str) -> Option<usize> {
    // Loading the vocabulary splits millions of bytes, nearly all of them ASCII.
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let word = text.len() - text[ascii..].trim_start_matches(is_word_part).len();
    if word > 0 {
        return Some(word);
    }
    let mark = text.chars().next()?;
    let after_s = text[mark.len_utf8()..].strip_prefix(['s', 'S']);
    let is_possessive =
        matches!(mark, '\'' | '’') && after_s.is_some_and(|rest| !rest.starts_with(is_word_part));
    Some(mark.len_utf8() + usize::from(is_possessive))
}

/// Counts line ends of any platform.
pub(crate) fn line_breaks(text: &str) -> usize {
    let count = |end| text.bytes().filter(|&byte| byte == end).count();
    count(b'\n').max(count(b'\r'))
}

/// Groups `tokens` into sentences. A line of a list or a form is a sentence of its own.
pub(crate) fn sentences(text: &str, tokens: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let (mut start, mut line_start) = (0, 0);
    for next in 1..tokens.len() {
        let last = &tokens[next - 1];
        let gap = &text[last.end..tokens[next].start];
        let following = &text[tokens[next].clone()];
        let line_breaks = line_breaks(gap);
        let continues = following.starts_with(char::is_lowercase);
        let wrapped = line_breaks == 1 && continues && last.end - line_start >= WRAPPED_LINE_BYTES;
        let full_stop = match &text[last.clone()] {
            "." if next >= 2 && SHORTENED.contains(&&text[tokens[next - 2].clone()]) => false,
            "." => !gap.is_empty() && (!continues || next < 2 || tokens[next - 2].len() > 3),
            "?" | "!" => !gap.is_empty(),
            mark => mark == "。",
        };
        if full_stop || (line_breaks > 0 && !wrapped) {
            sentences.push(start..next);
            start = next;
        }
        if line_breaks > 0 {
            line_start = tokens[next].start;
        }
    }
    sentences.extend((start < tokens.len()).then_some(start..tokens.len()));
    sentences
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tokens joined by spaces, sentences by bars.
    fn outline(text: &str) -> String {
        let tokens: Vec<_> = split(text).collect();
        let words = |range: Range<usize>| {
            tokens[range].iter().map(|token| &text[token.clone()]).collect::<Vec<_>>()
        };
        let sentences: Vec<String> =
            sentences(text, &tokens).into_iter().map(|range| words(range).join(" ")).collect();
        sentences.join(" | ")
    }

    #[test]
    fn text_splits_into_tokens_and_sentences() {
        for (text, expected) in [
            ("", ""),
            ("Crohn’s G6PD-deficient 'son'", "Crohn ’s G6PD - deficient ' son '"),
            ("2.5 mg i.v. daily. No pain", "2 . 5 mg i . v . daily . | No pain"),
            ("asthma\r\ngout", "asthma | gout"),
            ("患有gout多年", "患 有 gout 多 年"),
        ] {
            assert_eq!(outline(text), expected);
        }
        assert!(!outline(&format!("{} heart\nfailure", "word ".repeat(12))).contains('|'));
    }
}
