//! What the engine says about one text.

use crate::{
    catalog::{Catalog, EntryId},
    text::Span,
};
use serde::{Deserialize, Serialize};

/// How far an answer can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Sure enough to accept without a look.
    Confident,
    /// A person should check it.
    Review,
    /// The text is no procedure. Only this status has no entities.
    NoMatch,
}

/// Why an answer is not [`Status::Confident`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// The text is blank, or a placeholder such as a dash.
    Empty,
    /// The text has more than [`MAX_CHARS`](super::MAX_CHARS) characters, and was not read.
    TooLong,
    /// The text looks like a diagnosis, a drug or something else that is no procedure.
    NotProcedure,
    /// The text says that a procedure was not done.
    Negated,
    /// The text says that a procedure is only planned.
    Planned,
    /// The text speaks of an earlier procedure.
    Past,
    /// No entry accounts for one of the clauses.
    UncoveredClause,
    /// An entry is a heading with finer entries below it.
    Heading,
    /// Another answer is nearly as likely, or none fits well.
    Unsure,
}

/// A catalog entry in an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entity {
    /// The code, as the catalog spells it. Empty for a name that an unconstrained run invented.
    pub code: String,
    /// The name, as the catalog spells it.
    pub name: String,
    /// The English name, where the catalog has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub english: Option<String>,
    /// The catalog's "code also" hint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_also: Option<String>,
    /// The characters of the text that this entry accounts for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
}

impl Entity {
    /// The entity for a catalog's entry.
    pub fn new(catalog: &Catalog, id: EntryId) -> Self {
        let entry = catalog.entry(id).clone();
        let (english, code_also) = (entry.english, entry.code_also);
        Self { code: entry.code, name: entry.name, english, code_also, spans: Vec::new() }
    }
}

/// An entry that was considered and not chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    /// The code, as the catalog spells it.
    pub code: String,
    /// The name, as the catalog spells it.
    pub name: String,
    /// The English name, where the catalog has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub english: Option<String>,
    /// The probability that it belongs in the answer.
    pub score: f32,
}

/// The answer for one text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The text as it was given.
    pub text: String,
    /// How far to trust the answer.
    pub status: Status,
    /// The estimated probability that `entities` is exactly right; 0 where there are none.
    pub confidence: f32,
    /// The entries, in the order of the text.
    pub entities: Vec<Entity>,
    /// Other entries, likeliest first.
    pub alternatives: Vec<Alternative>,
    /// Why the status is not `confident`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Whether the answer is a person's confirmed decision on the same text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub confirmed: bool,
}

impl Record {
    /// The record of a text that gets no code.
    pub fn no_match(text: &str, reason: Reason) -> Self {
        Self {
            text: text.to_owned(),
            status: Status::NoMatch,
            confidence: 0.0,
            entities: Vec::new(),
            alternatives: Vec::new(),
            reason: Some(reason),
            confirmed: false,
        }
    }
}
