//! What the engine says about one text.

use crate::{
    catalog::{Catalog, Detail, Entry, EntryId},
    rules::RuleTitle,
    system::Cue,
    text::Span,
};
use serde::{Deserialize, Serialize};

/// How far an answer can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Status {
    /// Sure enough to accept without a look.
    Confident,
    /// A person should check it.
    Review,
    /// The text has no code. Only this status has no entities.
    NoMatch,
}

/// Why an answer is not [`Status::Confident`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub enum Reason {
    /// The text is blank, or a placeholder such as a dash.
    Empty,
    /// The text has more than 500 characters, and was not read.
    TooLong,
    /// The text is not of the system: no procedure or, for diagnoses, no diagnosis.
    NotProcedure,
    /// The text says that a procedure was not done, or denies a diagnosis.
    Negated,
    /// The text says that a procedure is only planned.
    Planned,
    /// The text speaks of an earlier procedure.
    Past,
    /// The text says that a diagnosis is only suspected.
    Doubtful,
    /// No entry accounts for one of the clauses.
    UncoveredClause,
    /// An entry is a heading with finer entries below it.
    Heading,
    /// A coding rule needs something that the text does not say. The record's questions ask for it,
    /// and nothing else is in doubt.
    NeedsDetail,
    /// An entry says the opposite of a word in the text.
    Contradicted,
    /// No entry accounts for a word that may change the code.
    Unexplained,
    /// Another answer is nearly as likely, or none fits well.
    Unsure,
}

impl From<Cue> for Reason {
    fn from(cue: Cue) -> Self {
        match cue {
            Cue::Negated => Self::Negated,
            Cue::Planned => Self::Planned,
            Cue::Past => Self::Past,
            Cue::Doubtful => Self::Unsure,
            Cue::Suspected => Self::Doubtful,
        }
    }
}

/// A catalog entry in an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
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
    /// The catalog's other columns, such as 手术级别.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Detail>,
    /// The id of the coding rule that added it or, among the omitted, took it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The characters of the text that this entry accounts for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spans: Vec<Span>,
}

impl Entity {
    /// The entity for a catalog's entry.
    pub fn new(catalog: &Catalog, id: EntryId) -> Self {
        let Entry { code, name, english, code_also, details, .. } = catalog.entry(id).clone();
        Self { code, name, english, code_also, details, ..Self::default() }
    }
}

/// What a coding rule needs to know. The chosen entry joins the answer, in place of any other choice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Question {
    /// The rule's id.
    pub rule: String,
    /// The question, in Chinese.
    pub chinese: String,
    /// The same in English.
    pub english: String,
    /// The entries to choose one from.
    pub choices: Vec<Entity>,
}

/// An entry that was considered and not chosen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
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
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Record {
    /// The text as it was given.
    pub text: String,
    /// How far to trust the answer.
    pub status: Status,
    /// The estimated probability that `entities` is exactly right; 0 where there are none. Only the
    /// default stages are calibrated: after any other run it is a raw score.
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
    /// Whether a person's decision on a similar text spoke for the answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub learned: bool,
    /// The entries that a coding rule took out, each with its rule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub omitted: Vec<Entity>,
    /// What the coding rules need to know, and the text does not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<Question>,
    /// The coding rules that the entities, the omitted entries and the questions name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<RuleTitle>,
    /// The parts of the text that were left out, since it denies them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub denied: Vec<Span>,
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
            learned: false,
            omitted: Vec::new(),
            questions: Vec::new(),
            rules: Vec::new(),
            denied: Vec::new(),
        }
    }
}
