//! The shapes of ICD-9-CM-3 codes, in the classification and in hospitals' catalogs.

use crate::system::{FinalCodes, Parts, Syntax};
use std::sync::LazyLock;

pub(super) const SYNTAX: Syntax =
    Syntax { example: "51.2300", split, is_standard, length_in_text, style };

fn is_standard(code: &str) -> bool {
    const COLUMNS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/procedure-codes.txt"));
    static CODES: LazyLock<FinalCodes> = LazyLock::new(|| FinalCodes::from_columns(COLUMNS));
    CODES.contains(code)
}

/// Reads `51`, `51.2`, `51.23`, `51.2300`, `74.1x01`, `00.0200x001`, `74.1002` and `06.4 001`.
fn split(code: &str) -> Option<Parts<'_>> {
    let (label, tail) = code.split_once('.').unwrap_or((code, ""));
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    // Some catalogs put a space where a three-digit code lacks its fourth digit.
    let is_filler = |at: usize, byte: u8| byte == b' ' && at == 1 && tail.len() > 2;
    let mut bytes = tail.bytes().enumerate();
    if (label.len(), digits(label)) != (2, 2)
        || !bytes.all(|(at, byte)| byte.is_ascii_alphanumeric() || is_filler(at, byte))
    {
        return None;
    }
    let up_to = |count: usize| &code[..if count == 0 { 2 } else { 3 + count }];
    let group = up_to(digits(tail).min(1));
    // Others put a zero there, which only the classification tells from a real digit.
    let count = if is_standard(group) { 1 } else { digits(tail).min(2) };
    Some(Parts { label, group, standard: up_to(count), extension: &tail[count..] })
}

/// The length of a leading code such as `51.2300` or `74.1x01`. `12.5mm` is a measure.
fn length_in_text(chars: &[char]) -> Option<usize> {
    let ['0'..='9', '0'..='9', '.', tail @ ..] = chars else { return None };
    let length = tail.iter().take_while(|c| c.is_ascii_digit() || **c == 'x').count();
    let is_measure = tail.get(length).is_some_and(|c| c.is_ascii_alphabetic() || *c == '%');
    (tail.first()?.is_ascii_digit() && !is_measure).then_some(3 + length)
}

/// The families of catalogs, which name the same operation differently.
enum Style {
    /// The classification's own codes, like the built-in catalog.
    Standard,
    /// Codes of six digits, like PUMCH's.
    Extended,
    /// Many codes like `00.0200x001`, as in 国家临床版 and 医保版.
    National,
    /// Codes like `51.23001`, as in 北京版.
    Regional,
}

fn style(codes: &[Parts]) -> usize {
    let is_common =
        |fits: fn(&&Parts) -> bool| codes.iter().filter(fits).count() * 10 > codes.len();
    let style = if is_common(|code| code.extension.len() > 3) {
        Style::National
    } else if is_common(|code| code.extension.len() == 3 && code.standard.len() == 5) {
        Style::Regional
    } else if is_common(|code| !code.extension.is_empty()) {
        Style::Extended
    } else {
        Style::Standard
    };
    style as usize
}

#[cfg(test)]
mod tests {
    use crate::procedure::SYSTEM;

    #[test]
    fn cuts_codes_to_their_standard_part() {
        for (code, expected) in [
            ("51.2300", Some("51.23")),
            ("74.1x01", Some("74.1")),
            ("00.0200x001", Some("00.02")),
            ("51.23001", Some("51.23")),
            ("74.1002", Some("74.1")),
            ("06.4 001", Some("06.4")),
            ("51.224", Some("51.22")),
            ("17.972E0", Some("17.97")),
            ("74", Some("74")),
            ("5.1", None),
            ("K80.1", None),
            ("51.23 胆", None),
            ("", None),
        ] {
            assert_eq!(SYSTEM.code(code).map(|code| code.to_string()).as_deref(), expected);
        }
    }

    #[test]
    fn every_code_has_its_category_and_every_category_its_chapter() {
        for number in 0..100 {
            let category = SYSTEM.category_of(&format!("{number:02}.1")).unwrap();
            assert_eq!(category.0, number);
            assert!(SYSTEM.chapter_of(category).is_some());
        }
    }
}
