//! The shape of an ICD-9-CM-3 code.

use std::fmt;

/// The standard part of a code: two digits of category and up to two more.
///
/// Hospital catalogs extend it (`51.2300`, `74.1x01`, `00.0200x001`); this is what they share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code {
    category: u8,
    third: Option<u8>,
    fourth: Option<u8>,
}

impl Code {
    /// How many categories there are.
    pub const CATEGORIES: usize = 100;

    /// Reads `51`, `51.2`, `51.23`, `51.2300` or `74.1x01`.
    pub fn parse(code: &str) -> Option<Self> {
        let digit = |byte: &u8| byte.is_ascii_digit().then(|| byte - b'0');
        let (category, tail) = code.split_once('.').unwrap_or((code, ""));
        let [tens, ones] = category.as_bytes() else { return None };
        if !tail.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return None;
        }
        let third = tail.as_bytes().first().and_then(digit);
        let fourth = third.and(tail.as_bytes().get(1)).and_then(digit);
        Some(Self { category: digit(tens)? * 10 + digit(ones)?, third, fourth })
    }

    /// The first two digits: the label that the generator writes before a name.
    pub fn category(self) -> u8 {
        self.category
    }

    /// Whether `other` is this code or a longer one that starts with it.
    pub fn covers(self, other: Self) -> bool {
        let agrees = |own: Option<u8>, other| own.is_none() || own == other;
        self.category == other.category
            && agrees(self.third, other.third)
            && agrees(self.fourth, other.fourth)
    }

    /// The third and fourth digits, where the code has them.
    pub fn detail(self) -> [Option<u8>; 2] {
        [self.third, self.fourth]
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:02}{}", self.category, if self.third.is_some() { "." } else { "" })?;
        self.detail().iter().flatten().try_for_each(|digit| write!(out, "{digit}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_codes_to_their_standard_part() {
        for (code, expected) in [
            ("51.2300", Some("51.23")),
            ("74.1x01", Some("74.1")),
            ("00.0200x001", Some("00.02")),
            ("74", Some("74")),
            ("5.1", None),
            ("K80.1", None),
            ("51.23 胆", None),
            ("", None),
        ] {
            assert_eq!(Code::parse(code).map(|code| code.to_string()).as_deref(), expected);
        }
    }
}
