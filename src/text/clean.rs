//! Reduces the many ways to type a phrase to one.

use super::Span;
use rustc_hash::FxHashMap;
use std::{str::Chars, sync::LazyLock};

/// The compatible parts of a character, simplified, where they are not that character itself.
static PLAIN: LazyLock<FxHashMap<char, &str>> = LazyLock::new(|| {
    let lines = include_str!(concat!(env!("OUT_DIR"), "/plain.txt")).split('\n').map(str::chars);
    let read = |last: &mut u32, mut line: Chars<'static>| {
        *last += u32::from(line.next()?) - u32::from(' ');
        Some((char::from_u32(*last)?, line.as_str()))
    };
    lines.scan(0, read).collect()
});

/// Cleaned characters, each with the part of the original text that it stands for.
///
/// `chars` and `origins` have the same length, and origins never go backwards.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cleaned {
    /// The characters.
    pub chars: Vec<char>,
    /// Where each came from.
    pub origins: Vec<Span>,
}

impl Cleaned {
    /// The characters as a string.
    pub fn text(&self) -> String {
        self.chars.iter().collect()
    }

    /// Puts `new` in the place of a non-empty `range`. Each new character stands for all of it.
    pub fn replace(&mut self, range: std::ops::Range<usize>, new: &[char]) {
        let origin = Span::new(self.origins[range.start].start, self.origins[range.end - 1].end);
        self.origins.splice(range.clone(), new.iter().map(|_| origin));
        self.chars.splice(range, new.iter().copied());
    }

    fn push(&mut self, char: char, origin: Span) {
        self.chars.push(char);
        self.origins.push(origin);
    }
}

/// Calls `emit` with the plain form of `char`: half-width, lower-case, simplified, and with one
/// kind of bracket. Invisible characters and quotation marks give nothing.
pub fn fold(char: char, mut emit: impl FnMut(char)) {
    if let '①'..='⑳' | '⒈'..='⒛' | '⑴'..='⒇' = char {
        return emit('+');
    }
    let mut emit_part = |part: char| match part {
        '[' | '【' | '〔' | '{' => emit('('),
        ']' | '】' | '〕' | '}' => emit(')'),
        '—' | '–' | '−' | '‐' => emit('-'),
        '➕' => emit('+'),
        '"' | '\'' | '“' | '”' | '‘' | '’' | '「' | '」' | '\u{300}'..='\u{36f}' => {}
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{fe0f}' | '\u{ad}' => {}
        _ if part.is_whitespace() || part.is_control() => emit(' '),
        '\u{4e00}'..='\u{9fff}' => emit(part),
        _ => part.to_lowercase().for_each(&mut emit),
    };
    match PLAIN.get(&char) {
        Some(parts) => parts.chars().for_each(emit_part),
        None => emit_part(char),
    }
}

/// Folds a catalog name. Unlike cleaning a mention, this takes no digits for a list number or a code.
pub fn clean_name(name: &str) -> Vec<char> {
    let mut chars = Vec::new();
    for char in name.chars() {
        fold(char, |part| chars.extend((part != ' ').then_some(part)));
    }
    chars
}

/// Cleans a mention: folds its characters, turns list numbers into `+`, and drops codes, spaces
/// other than those between Latin words, empty brackets and separators at either end.
/// `code_length` tells the length of a code at the start of some characters.
pub(crate) fn clean(text: &str, code_length: fn(&[char]) -> Option<usize>) -> Cleaned {
    let mut folded = Cleaned::default();
    for (position, char) in text.chars().enumerate() {
        fold(char, |part| folded.push(part, Span::new(position, position + 1)));
    }
    let mut cleaned = Cleaned::default();
    let mut next_number = 1;
    let mut at = 0;
    while at < folded.chars.len() {
        let (before, rest) = folded.chars.split_at(at);
        let after_word = before.last().is_some_and(|c| c.is_ascii_alphanumeric() || *c == '.');
        // A test's result would otherwise go as an empty bracket.
        if rest.starts_with(&['(', '-', ')']) {
            drop_trailing(&mut cleaned, |last| last == ' ');
            (at..at + 3).for_each(|at| cleaned.push(folded.chars[at], folded.origins[at]));
            at += 3;
            continue;
        }
        let (char, length) = match (code_length(rest), list_number_length(rest, next_number)) {
            (Some(length), _) if !after_word => (' ', length),
            (_, Some(length))
                if !after_word
                    && (next_number > 1 || matches!(cleaned.chars.last(), None | Some(':'))) =>
            {
                next_number += 1;
                ('+', length)
            }
            _ => (rest[0], 1),
        };
        let origin = Span::new(folded.origins[at].start, folded.origins[at + length - 1].end);
        append(&mut cleaned, char, origin);
        at += length;
    }
    drop_trailing(&mut cleaned, |char| is_separator(char) || char == '(');
    cleaned
}

fn append(cleaned: &mut Cleaned, char: char, origin: Span) {
    if !char.is_ascii_alphanumeric() {
        drop_trailing(cleaned, |last| last == ' ');
    }
    if char == ')' || char == '+' {
        drop_trailing(cleaned, is_separator);
    }
    match (cleaned.chars.last().copied(), char) {
        (Some('('), ')') => {
            cleaned.chars.pop();
            cleaned.origins.pop();
        }
        (last, ' ') if !last.is_some_and(|last| last.is_ascii_alphanumeric()) => {}
        (None | Some('(' | '+'), _) if is_separator(char) => {}
        _ => cleaned.push(char, origin),
    }
}

fn drop_trailing(cleaned: &mut Cleaned, unwanted: impl Fn(char) -> bool) {
    while cleaned.chars.pop_if(|last| unwanted(*last)).is_some() {
        cleaned.origins.pop();
    }
}

fn is_separator(char: char) -> bool {
    matches!(char, ' ' | '+' | ',' | '、' | ';' | '。' | '.' | ':' | '*' | '•' | '·' | '-' | '/')
}

fn digits(chars: &[char]) -> usize {
    chars.iter().take_while(|char| char.is_ascii_digit()).count()
}

/// The length of a leading `3.`, `3、`, `3)` or `(3)`. Only the `expected` number counts, which
/// keeps the vertebrae of `腰4、5` apart from list items.
fn list_number_length(chars: &[char], expected: u32) -> Option<usize> {
    let open = usize::from(chars[0] == '(');
    let end = open + digits(&chars[open..]).min(3);
    let number = chars[open..end].iter().fold(0, |n, c| n * 10 + c.to_digit(10).unwrap_or(0));
    let closed = matches!((open, chars.get(end)?), (_, ')') | (0, '.' | '、' | ',' | ':'));
    // `1.2型糖尿病` is the first item of a list.
    let goes_on = chars.get(end + 1).is_some_and(char::is_ascii_digit)
        && (chars[end], chars.get(end + 2)) != ('.', Some(&'型'));
    (number == expected && closed && !goes_on).then_some(end + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procedure::SYSTEM;
    use rand::prelude::*;

    #[test]
    fn cleans_what_people_type() {
        for (case, text, expected) in [
            ("full width", "ＴＵＲＰ＋活检", "turp+活检"),
            ("traditional", "腹腔鏡下闌尾切除術", "腹腔镜下阑尾切除术"),
            ("compatible forms", "⾻折Ⅱ度 5㎝ Café 兩", "骨折ii度5cm cafe两"),
            ("spaces", "  腹腔镜 胆囊切除术　", "腹腔镜胆囊切除术"),
            ("Latin words", "PHACO  IOL 植入", "phaco iol植入"),
            ("list", "1.阑尾切除； 2、肠粘连松解。", "阑尾切除+肠粘连松解"),
            ("bracketed list", "（1）清创(2)缝合", "清创+缝合"),
            ("circled list", "①清创②缝合", "清创+缝合"),
            ("vertebrae", "腰1、2椎体成形", "腰1、2椎体成形"),
            ("codes", "扩张术((56.9101+74.1x01))", "扩张术"),
            ("leading code", "51.23 胆囊切除", "胆囊切除"),
            ("measure", "置入12.5mm支架", "置入12.5mm支架"),
            ("only a dash", "——", ""),
        ] {
            assert_eq!(SYSTEM.clean(text).text(), expected, "{case}");
        }
    }

    #[test]
    fn origins_stay_in_order_and_point_at_their_characters() {
        let alphabet: Vec<char> = "12.、()（ ）+xＡ術胆😷Ⅲ①\u{200b}\t。".chars().collect();
        let mut rng = StdRng::seed_from_u64(1);
        for _ in 0..5000 {
            let length = rng.random_range(0..16);
            let text: Vec<char> =
                (0..length).map(|_| *alphabet.choose(&mut rng).unwrap()).collect();
            let cleaned = SYSTEM.clean(&String::from_iter(&text));
            assert_eq!(cleaned.chars.len(), cleaned.origins.len());
            assert!(cleaned.origins.is_sorted());
            for (char, origin) in cleaned.chars.iter().zip(&cleaned.origins) {
                let source = String::from_iter(&text[origin.start..origin.end]);
                assert!("+ ".contains(*char) || clean_name(&source).contains(char), "{text:?}");
            }
        }
    }
}
