//! The shape of a system's codes.

use rustc_hash::FxHashSet;
use std::{array::from_fn, fmt};

/// How a system spells its codes.
pub struct Syntax {
    /// A full code, to show in messages.
    pub example: &'static str,
    /// Takes a code apart, or gives `None` for anything else.
    pub split: fn(&str) -> Option<Parts<'_>>,
    /// Whether the classification itself ends in this code.
    pub is_standard: fn(&str) -> bool,
    /// The length of the code that some folded characters start with, if they do.
    pub length_in_text: fn(&[char]) -> Option<usize>,
    /// The position of a catalog's naming style among the model's, told from its codes. The
    /// generator is given it before it writes.
    pub style: fn(&[Parts]) -> usize,
}

/// A code's place in the hierarchy. Each of `group` and `standard` starts the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts<'a> {
    /// The label of its category: `51` in `51.2300`.
    pub label: &'a str,
    /// The level at which codes are alternatives to each other: `51.2`.
    pub group: &'a str,
    /// What the classification defines, and all catalogs share: `51.23`.
    pub standard: &'a str,
    /// What a catalog has added: `00`.
    pub extension: &'a str,
}

/// A classification's final codes.
pub(crate) struct FinalCodes(FxHashSet<Code>);

impl FinalCodes {
    const WIDTH: usize = 5;

    /// Reads codes that are padded to five characters. All first characters come first, then all
    /// second ones, and so on, which compresses to a fraction.
    pub fn from_columns(columns: &[u8]) -> Self {
        let count = columns.len() / Self::WIDTH;
        let byte = |at: usize| columns.get(at).copied().filter(|byte| *byte != b' ').unwrap_or(0);
        Self((0..count).map(|row| Code(from_fn(|column| byte(column * count + row)))).collect())
    }

    pub fn contains(&self, code: &str) -> bool {
        Code::new(code).is_some_and(|code| self.0.contains(&code))
    }
}

/// A code of the classification itself, or the start of one. Codes sort as they are spelled.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Code([u8; 8]);

impl Code {
    /// The code with this spelling, if it is up to eight ASCII characters.
    pub(crate) fn new(spelling: &str) -> Option<Self> {
        let mut bytes = [0; 8];
        bytes.get_mut(..spelling.len())?.copy_from_slice(spelling.as_bytes());
        bytes.make_ascii_uppercase();
        spelling.is_ascii().then_some(Self(bytes))
    }

    /// Its spelling.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }

    /// Whether `other` is this code or a longer one that starts with it.
    pub fn covers(self, other: Self) -> bool {
        self.0.iter().zip(other.0).all(|(own, other)| *own == 0 || *own == other)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

#[cfg(test)]
mod tests {
    use crate::{catalog::Catalog, diagnosis};

    #[test]
    fn the_final_codes_are_those_of_the_built_in_catalogs() {
        for catalog in [Catalog::builtin(), diagnosis::catalog()] {
            let is_standard = catalog.system().syntax.is_standard;
            for id in catalog.ids() {
                let code = &catalog.entry(id).code;
                assert_eq!(is_standard(code), !catalog.is_heading(id), "{code}");
                assert!(!is_standard(&format!("{code} ")) && !is_standard(&format!("{code}x")));
            }
        }
    }
}
