//! Finds where a document defines its abbreviations: "atrial fibrillation (AF)", or the reverse.
//!
//! The letters are aligned from the right, after Schwartz and Hearst (2003).

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::token::Token;

const MAX_SHORT_TOKENS: usize = 4;
const MAX_SHORT_BYTES: usize = 10;
const MAX_LONG_TOKENS: usize = 16;

/// One use of an abbreviation that the document defines. Both fields are ranges of tokens.
#[derive(Clone, Debug)]
pub(crate) struct Abbreviation {
    pub short: Range<usize>,
    pub long: Range<usize>,
}

/// The short form as written, without a plural "s".
fn spelling(tokens: &[Token]) -> String {
    let mut text: String = tokens.iter().map(|token| token.text).collect();
    if text.ends_with('s') && text.len() > 2 {
        text.pop();
    }
    text
}

/// The lower-case letters and digits of `tokens`, if they can be a short form.
fn short_form(tokens: &[Token]) -> Option<Vec<char>> {
    let text = spelling(tokens);
    let letters: Vec<char> = text.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect();
    let plausible = letters.len() >= 2
        && text.len() <= MAX_SHORT_BYTES
        && text.contains(char::is_uppercase)
        && text.chars().all(|c| c.is_alphanumeric() || "-/".contains(c));
    plausible.then_some(letters)
}

/// Where in `before` the long form starts, if each letter occurs in order and the first begins a word.
fn align(letters: &[char], before: &[Token]) -> Option<usize> {
    let mut wanted = letters.len();
    for (at, token) in before.iter().enumerate().rev() {
        for (offset, character) in token.folded.char_indices().rev() {
            if character == letters[wanted - 1]
                && (wanted > 1 || (offset == 0 && token.word.is_some()))
            {
                wanted -= 1;
                if wanted == 0 {
                    return Some(at);
                }
            }
        }
    }
    None
}

/// The same for initials in any order, one of which may be missing: "myotonic dystrophy (DM)".
fn gather_initials(letters: &[char], before: &[Token]) -> Option<usize> {
    let mut unused = letters.to_vec();
    let mut start = None;
    for (at, token) in before.iter().enumerate().rev().filter(|(_, token)| token.word.is_some()) {
        let Some(found) = unused.iter().position(|&letter| token.folded.starts_with(letter)) else {
            break;
        };
        unused.swap_remove(found);
        start = Some(at);
    }
    start.filter(|_| unused.len() <= usize::from(letters.len() > 2))
}

/// The definition whose bracket opens at token `open`.
fn definition(tokens: &[Token], sentence: &Range<usize>, open: usize) -> Option<Abbreviation> {
    let mut inside = (open + 1..sentence.end).take(MAX_LONG_TOKENS);
    let inside = open + 1..inside.find(|&at| matches!(tokens[at].text, ")" | "]" | "," | ";"))?;
    let forward = || {
        let letters =
            short_form(&tokens[inside.clone()]).filter(|_| inside.len() <= MAX_SHORT_TOKENS)?;
        let window = (sentence.start..open).rev().take(MAX_LONG_TOKENS);
        let mut words_left = (letters.len() + 5).min(2 * letters.len());
        let earliest = window.take_while(|&at| {
            let allowed = words_left > 0 && !matches!(tokens[at].text, "(" | ")" | ";" | ":");
            words_left = words_left.saturating_sub(usize::from(tokens[at].word.is_some()));
            allowed
        });
        let earliest = earliest.last()?;
        let before = &tokens[earliest..open];
        let start = align(&letters, before).or_else(|| gather_initials(&letters, before))?;
        let is_longer = spelling(&before[start..]).len() > letters.len() + 2;
        is_longer.then(|| Abbreviation { short: inside.clone(), long: earliest + start..open })
    };
    let reverse = || {
        let short = open.checked_sub(1)?..open;
        tokens[short.start].word?.acronym?;
        let letters = short_form(&tokens[short.clone()])?;
        let is_longer = spelling(&tokens[inside.clone()]).len() > 2 * letters.len();
        (is_longer && align(&letters, &tokens[inside.clone()])? <= 1)
            .then(|| Abbreviation { short, long: inside.clone() })
    };
    forward().or_else(reverse)
}

/// Every use of a defined abbreviation, in order and without overlaps. A use takes the latest
/// definition before it, or else the first.
pub(crate) fn find(tokens: &[Token], sentences: &[Range<usize>]) -> Vec<Abbreviation> {
    let mut definitions: FxHashMap<String, Vec<Abbreviation>> = FxHashMap::default();
    for sentence in sentences {
        let brackets = sentence.clone().filter(|&at| matches!(tokens[at].text, "(" | "["));
        for found in brackets.filter_map(|open| definition(tokens, sentence, open)) {
            definitions.entry(spelling(&tokens[found.short.clone()])).or_default().push(found);
        }
    }
    let longest = definitions.values().flatten().map(|found| found.short.len()).max().unwrap_or(0);
    let mut uses = Vec::new();
    let mut start = 0;
    while start < tokens.len() {
        let found = (start + 1..=tokens.len().min(start + longest)).rev().find_map(|end| {
            let known = definitions.get(&spelling(&tokens[start..end]))?;
            let latest =
                known.partition_point(|found| found.short.start <= start).saturating_sub(1);
            Some(Abbreviation { short: start..end, long: known[latest].long.clone() })
        });
        start = found.as_ref().map_or(start + 1, |found| found.short.end);
        uses.extend(found);
    }
    uses
}
