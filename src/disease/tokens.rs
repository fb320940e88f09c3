//! Splits English text into tokens and sentences.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// A line at least this long was probably wrapped by an editor, not ended by its author.
const WRAPPED_LINE_BYTES: usize = 50;

/// A wrapped sentence's full stop is looked for across so many line ends.
const WRAPPED_LINES: usize = 5;

/// Words whose full stop does not end a sentence.
const SHORTENED: [&str; 11] =
    ["vs", "Dr", "Mr", "Mrs", "Ms", "St", "Fig", "al", "approx", "spp", "var"];

/// No sentence ends in these, so a line that does was wrapped.
const UNFINISHED: [&str; 14] = [
    ",", "of", "for", "or", "nor", "and", "with", "without", "any", "the", "to", "has", "had",
    "have",
];
/// The same, unless they answer an item of a form.
const DENIALS: [&str; 5] = ["no", "not", "never", "denies", "denied"];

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
    // Nearly every word is ASCII, which is quicker to test.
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

/// Whether the full stop at the end of `before` ends a sentence, with `gap` and `following` after it.
fn is_full_stop(before: &str, gap: &str, following: &str) -> bool {
    let is_small = following.starts_with(char::is_lowercase);
    let is_word = |token: &str| token.chars().all(char::is_alphabetic);
    match gap {
        _ if SHORTENED.contains(&before) => false,
        // "No fever.Vomiting", and not "2.5", "i.v." or "p.Arg12".
        "" if is_small => before.len() > 3 && following.len() > 2 && is_word(following),
        "" => is_word(following) && following.len() > 1 && (before.len() > 1 || !is_word(before)),
        _ => !is_small || before.len() > 2,
    }
}

/// Whether the sentence so far, `before`, goes on over a line break into the `rest`.
fn is_wrapped(text: &str, before: &[Range<usize>], line: &str, rest: &str) -> bool {
    let mut lines = rest.split(['\n', '\r']).take(WRAPPED_LINES).filter(|line| !line.is_empty());
    let after = lines.next().unwrap_or("");
    let later = lines.take_while(|line| line.starts_with(char::is_lowercase));
    let has_stop = |line: &str| line.trim_end().ends_with('.') || line.contains(". ");
    let mut earlier = before.iter().rev().map(|token| &text[token.clone()]);
    let (last, second_last) = (earlier.next().unwrap_or(""), earlier.next().unwrap_or(""));
    let is_among = |words: &[&str], word: &str| words.iter().any(|w| w.eq_ignore_ascii_case(word));
    let mut opening = split(after).map(|token| &after[token]).take(4);
    let first = opening.next().unwrap_or("");
    let is_small = first.starts_with(char::is_lowercase);
    let is_item = !first.starts_with(char::is_alphabetic)
        || opening.enumerate().any(|(at, token)| token == ":" || at == 0 && token == ")");
    // A list's lines are all alike, and a sentence has a capital at its start and a stop at its end.
    let is_prose = before.len() > 2
        && text[before[0].clone()].starts_with(char::is_uppercase)
        && std::iter::once(after).chain(later).any(has_stop);
    let is_shouted = !line.contains(char::is_lowercase) && !after.contains(char::is_lowercase);
    let dangles = is_among(&UNFINISHED, last)
        || is_among(&DENIALS, last)
            && !matches!(second_last, ":" | "-" | "?" | "=" | "")
            && is_small;
    let is_long = line.len() >= WRAPPED_LINE_BYTES;
    !is_item
        && last != ":"
        && (dangles
            || is_among(&["or", "nor", "and", "of"], first)
            || is_small && (is_prose || is_long)
            || is_shouted && is_prose && is_long)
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
        let full_stop = match &text[last.clone()] {
            "." => next < 2 || is_full_stop(&text[tokens[next - 2].clone()], gap, following),
            // "?Pneumonia" is a query.
            "?" | "!" => !gap.is_empty() || next > 1 && tokens[next - 2].end == last.start,
            mark => mark == "。",
        };
        let wraps = || {
            let rest = &text[tokens[next].start..];
            line_breaks == 1
                && is_wrapped(text, &tokens[start..next], &text[line_start..last.end], rest)
        };
        if full_stop || (line_breaks > 0 && !wraps()) {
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
            ("No fever.Vomiting, p.Arg12", "No fever . | Vomiting , p . Arg12"),
            ("NO SIGN OF\nGOUT", "NO SIGN OF GOUT"),
            ("Gout: no\nasthma: yes", "Gout : no | asthma : yes"),
            ("He denies chest\npain.", "He denies chest pain ."),
            ("He denies chest\npain or bad\ngout.", "He denies chest pain or bad gout ."),
            ("患有gout多年", "患 有 gout 多 年"),
        ] {
            assert_eq!(outline(text), expected);
        }
        assert!(!outline(&format!("{} heart\nfailure", "word ".repeat(12))).contains('|'));
    }
}
