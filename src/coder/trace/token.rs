//! A token, as a trace shows it.

use serde::{Deserialize, Serialize};
use std::{borrow::Borrow, fmt, ops::Deref};

/// One character, a label such as `<51>`, or `<end>`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(transparent)]
pub struct Token(String);

/// What a [`Token`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning<'a> {
    /// A character of a name.
    Char(char),
    /// The start of an entry in the category with this label.
    Label(&'a str),
    /// The end of the output.
    End,
}

impl Token {
    /// The tokens that a text such as `<51>胆囊` spells.
    pub fn split(mut text: &str) -> Vec<Self> {
        let next = || {
            let first = text.chars().next()?;
            let closing = text.find('>').filter(|_| first == '<');
            let token;
            (token, text) = text.split_at(closing.map_or(first.len_utf8(), |at| at + 1));
            Some(Self(token.to_owned()))
        };
        std::iter::from_fn(next).collect()
    }

    /// The token that ends the output.
    pub fn end() -> Self {
        Self("<end>".to_owned())
    }

    /// What it stands for.
    pub fn meaning(&self) -> Meaning<'_> {
        match self.0.parse() {
            Ok(char) => Meaning::Char(char),
            _ if self.0 == "<end>" => Meaning::End,
            _ => Meaning::Label(self.0.trim_matches(['<', '>'])),
        }
    }

    /// Its character, if it is one.
    pub fn char(&self) -> Option<char> {
        self.0.parse().ok()
    }
}

impl From<char> for Token {
    fn from(char: char) -> Self {
        Self(char.into())
    }
}

impl From<String> for Token {
    fn from(spelling: String) -> Self {
        Self(spelling)
    }
}

impl Deref for Token {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Token {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq<&str> for Token {
    fn eq(&self, spelling: &&str) -> bool {
        self.0 == *spelling
    }
}

impl fmt::Display for Token {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self)
    }
}
