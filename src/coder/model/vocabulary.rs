//! The tokens that the networks read and write.

use crate::{
    catalog::{Catalog, EntryId},
    system::Category,
};
use rustc_hash::FxHashMap;
use std::ops::Range;
use tokenizers::{EncodeOptions, Tokenizer};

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
/// The tokens from here to the labels stand for the naming styles of catalogs.
const FIRST_STYLE: Token = 4;

/// Tokens by their spelling, and back.
pub struct Vocabulary {
    tokenizer: Tokenizer,
    /// The tokens after these are text.
    pub labels: Range<Token>,
    spellings: Vec<String>,
    /// The tokens of single characters, which the constraint looks up by the thousand.
    chars: FxHashMap<char, Token>,
}

impl Vocabulary {
    /// Reads a `tokenizer.json`, of whose tokens `labels` are those of the categories.
    pub fn from_json(json: &str, labels: Range<Token>) -> candle_core::Result<Self> {
        let tokenizer = tokenizers::from_str(json).map_err(candle_core::Error::msg)?;
        let mut tokens: Vec<_> = tokenizer.get_vocab(false).collect();
        tokens.sort_unstable_by_key(|token| token.1);
        let chars =
            tokens.iter().filter_map(|(text, id)| Some((text.parse().ok()?, *id))).collect();
        let spellings = tokens.into_iter().map(|token| token.0).collect();
        Ok(Self { tokenizer, labels, spellings, chars })
    }

    /// The `tokenizer.json` of the special tokens, so many styles, the system's labels and `texts`,
    /// with the tokens that its labels get.
    #[cfg(feature = "train")]
    pub fn json(
        system: &crate::system::System,
        styles: usize,
        texts: impl IntoIterator<Item = String>,
    ) -> (String, Range<Token>) {
        use serde_json::{Map, Value, json};
        let special = ["<unk>", "<end>", "<start>", "<sep>"].map(String::from).into_iter();
        let labels =
            system.categories.all().map(|one| format!("<{}>", system.categories.label(one)));
        let first_label = FIRST_STYLE + styles as Token;
        let label_tokens = first_label..first_label + labels.len() as Token;
        let tokens = special.chain((0..styles).map(|style| format!("<style {style}>")));
        let vocab: Map<_, _> =
            tokens.chain(labels).chain(texts).zip((0..).map(Value::from)).collect();
        let tokenizer = json!({
            "version": "1.0",
            "added_tokens": [],
            "pre_tokenizer": {"type": "FixedLength", "length": 1},
            "model": {"type": "WordLevel", "unk_token": "<unk>", "vocab": vocab},
        });
        (tokenizer.to_string(), label_tokens)
    }

    /// The token that tells the networks a catalog's naming style.
    pub fn style(&self, catalog: &Catalog) -> Token {
        (FIRST_STYLE + catalog.style() as Token).min(self.labels.start - 1)
    }

    /// The label of a category.
    pub fn label(&self, category: Category) -> Token {
        self.labels.start + Token::from(category.0)
    }

    /// The category that `token` is the label of.
    pub fn category(&self, token: Token) -> Option<Category> {
        self.labels.contains(&token).then(|| Category((token - self.labels.start) as u16))
    }

    /// How many tokens have an embedding.
    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    /// The token of a character.
    pub fn token(&self, char: char) -> Token {
        self.chars.get(&char).copied().unwrap_or(self.len() as Token + Token::from(char))
    }

    /// The tokens of a text, one for each character.
    pub fn tokens(&self, chars: &[char]) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(chars.len());
        self.tokenizer
            .encode_into(&String::from_iter(chars), &EncodeOptions::no_specials(), &mut tokens)
            .expect("a vocabulary with an unknown token encodes any text");
        let known_or_itself = |(token, char): (tokenizers::Token, &char)| match token.id() {
            UNKNOWN => self.token(*char),
            known => known,
        };
        tokens.into_iter().zip(chars).map(known_or_itself).collect()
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

    /// The output that writes `entries`: `label name label name … end`.
    pub fn spell_entries(&self, catalog: &Catalog, entries: &[EntryId]) -> Vec<Token> {
        let mut tokens = Vec::new();
        for id in entries {
            tokens.push(self.label(catalog.category_of(*id)));
            tokens.extend(catalog.key(*id).iter().map(|char| self.token(*char)));
        }
        tokens.push(END);
        tokens
    }
}

/// The row of an embedding table with `rows` rows that stands for `token`.
pub fn embedded(token: Token, rows: usize) -> u32 {
    if (token as usize) < rows { token } else { UNKNOWN }
}
