//! The tokens that the networks read and write.

use crate::catalog::{Catalog, Code, EntryId};
use rustc_hash::FxHashMap;

/// A position in the vocabulary or, past its end, a character that it lacks. Such a character
/// keeps its identity, so that the pointer can still copy it.
pub type Token = u32;

/// Stands in for every character outside the vocabulary.
pub const UNKNOWN: Token = 0;
/// Ends the output.
pub const END: Token = 1;
/// Starts a mention.
pub const START: Token = 2;
/// Stands between the mention and the name that the re-ranker compares.
pub const SEPARATOR: Token = 3;
const FIRST_KIND: Token = 4;
const FIRST_LABEL: Token = FIRST_KIND + 3;
/// The first token that is text.
pub const FIRST_TEXT: Token = FIRST_LABEL + Code::CATEGORIES as Token;

/// The label of a category.
pub fn label(category: u8) -> Token {
    FIRST_LABEL + Token::from(category)
}

/// The category that `token` is the label of.
pub fn category(token: Token) -> Option<u8> {
    (FIRST_LABEL..FIRST_TEXT).contains(&token).then(|| (token - FIRST_LABEL) as u8)
}

/// The naming style of a catalog, which the decoder is told before it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Codes of up to four digits, like the built-in catalog.
    Standard,
    /// Codes of six digits, like PUMCH's.
    Extended,
    /// Many codes like `00.0200x001`, as in 国家临床版 and 医保版.
    National,
}

impl Kind {
    /// Tells the kind from the shape of the codes, so that it works for unseen catalogs.
    pub fn of(catalog: &Catalog) -> Self {
        let entries = catalog.entries();
        let common =
            |length| entries.iter().filter(|e| e.code.len() > length).count() * 10 > entries.len();
        match (common("51.23".len()), common("51.2300".len())) {
            (_, true) => Self::National,
            (true, _) => Self::Extended,
            _ => Self::Standard,
        }
    }

    /// The decoder's first token.
    pub fn token(self) -> Token {
        FIRST_KIND + self as Token
    }
}

/// Tokens by their spelling, and back.
pub struct Vocabulary {
    tokenizer: tokenizers::Tokenizer,
    spellings: Vec<String>,
    /// The tokenizer's characters again, since decoding looks up thousands for each mention.
    chars: FxHashMap<char, Token>,
}

impl Vocabulary {
    /// Reads a `tokenizer.json`.
    pub fn from_json(json: &str) -> candle_core::Result<Self> {
        let tokenizer = tokenizers::from_str(json).map_err(candle_core::Error::msg)?;
        let mut tokens: Vec<_> = tokenizer.get_vocab(false).collect();
        tokens.sort_unstable_by_key(|token| token.1);
        let chars =
            tokens.iter().filter_map(|(text, id)| Some((text.parse().ok()?, *id))).collect();
        Ok(Self { tokenizer, spellings: tokens.into_iter().map(|token| token.0).collect(), chars })
    }

    /// The `tokenizer.json` of the special tokens and labels, followed by `texts`.
    #[cfg(feature = "train")]
    pub fn json(texts: impl IntoIterator<Item = String>) -> String {
        let special =
            ["<unk>", "<end>", "<start>", "<sep>", "<standard>", "<extended>", "<national>"];
        let labels = (0..Code::CATEGORIES).map(|category| format!("<{category:02}>"));
        let tokens = special.map(String::from).into_iter().chain(labels).chain(texts);
        let vocab: serde_json::Map<_, _> = tokens.zip((0..).map(serde_json::Value::from)).collect();
        let model = serde_json::json!({"type": "WordLevel", "unk_token": "<unk>", "vocab": vocab});
        serde_json::json!({"version": "1.0", "added_tokens": [], "model": model}).to_string()
    }

    /// How many tokens have an embedding.
    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    /// The token of a character.
    pub fn token(&self, char: char) -> Token {
        self.chars.get(&char).copied().unwrap_or(self.len() as Token + Token::from(char))
    }

    /// The tokens of some characters.
    pub fn tokens(&self, chars: &[char]) -> Vec<Token> {
        chars.iter().map(|char| self.token(*char)).collect()
    }

    /// The token with this spelling: a character, a label such as `<51>`, or `<end>`.
    pub fn parse(&self, spelling: &str) -> Option<Token> {
        self.tokenizer.token_to_id(spelling).or_else(|| Some(self.token(spelling.parse().ok()?)))
    }

    /// The inverse of [`Vocabulary::parse`].
    pub fn spell(&self, token: Token) -> String {
        let outside = || char::from_u32(token - self.len() as Token).map(String::from);
        self.spellings.get(token as usize).cloned().or_else(outside).unwrap_or_default()
    }
}

/// The output that writes `entries`: `label name label name … end`.
pub fn spell_entries(
    vocabulary: &Vocabulary,
    catalog: &Catalog,
    entries: &[EntryId],
) -> Vec<Token> {
    let mut tokens = Vec::new();
    for id in entries {
        tokens.push(label(catalog.code(*id).category()));
        tokens.extend(vocabulary.tokens(catalog.key(*id)));
    }
    tokens.push(END);
    tokens
}

/// The row of an embedding table with `rows` rows that stands for `token`.
pub fn embedded(token: Token, rows: usize) -> u32 {
    if (token as usize) < rows { token } else { UNKNOWN }
}
