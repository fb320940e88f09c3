//! What the pipeline returns.

use serde::{Deserialize, Serialize};

use super::context::{self, Marks};
use super::document::Document;
use super::link::Choice;
use super::spans::Candidate;
use super::vocabulary::Vocabulary;
use super::{Rule, Source};

/// A mention whose best link is less likely than this gets no concept.
const MIN_LINK_PROBABILITY: f32 = 0.5;

/// The diseases of one document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "DiseaseReport"))]
pub struct Report {
    /// The document, unchanged.
    pub text: String,
    /// In reading order. They do not overlap.
    pub mentions: Vec<Mention>,
}

/// One place where a document names a disease.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "DiseaseMention"))]
pub struct Mention {
    /// Where it starts, in code points.
    pub start: usize,
    /// Where it ends, exclusive.
    pub end: usize,
    /// The words as the document has them.
    pub text: String,
    /// The first of [`ids`](Self::ids).
    pub id: Option<String>,
    /// Its concepts: several for a composite mention, and none if no concept is likely enough.
    pub ids: Vec<String>,
    /// Whether the text says that the disease is absent.
    pub negated: bool,
    /// Whether it is a relative's disease.
    pub family: bool,
    /// Whether it is only suspected, looked for, or warned of.
    pub uncertain: bool,
    /// Whether the text puts it in a history: the patient's or, with `family`, the family's.
    pub historical: bool,
    /// The estimated probability that this very span is a mention.
    pub confidence: f32,
    /// For an abbreviation that the document defines, what it stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub long_form: Option<String>,
    /// The reason for each of its concepts.
    pub links: Vec<Link>,
}

/// A concept, and why a mention was linked to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Link {
    /// A MeSH id, or the id that the user gave a term of their own.
    pub id: String,
    /// The concept's preferred name.
    pub name: String,
    /// How the mention matched [`synonym`](Self::synonym).
    pub rule: Rule,
    /// The term of the vocabulary that it matched.
    pub synonym: String,
    /// Where that term comes from.
    pub source: Source,
    /// The estimated probability that the concept is right.
    pub confidence: f32,
}

fn rounded(probability: f32) -> f32 {
    (probability * 1000.0).round() / 1000.0
}

fn link(choice: &Choice, is_mended: bool, vocabulary: &Vocabulary) -> Link {
    let concept = vocabulary.concept(choice.concept);
    Link {
        id: concept.id.to_string(),
        name: concept.name.to_string(),
        rule: if is_mended { choice.rule.max(Rule::Variant) } else { choice.rule },
        synonym: choice.term.text(),
        source: choice.source,
        confidence: rounded(choice.probability),
    }
}

/// Describes `found`, which is in reading order.
pub(super) fn mentions(
    document: &Document,
    vocabulary: &Vocabulary,
    found: &[Candidate],
) -> Vec<Mention> {
    let spans: Vec<_> = found.iter().map(|mention| mention.tokens.clone()).collect();
    let (mut byte, mut code_point) = (0, 0);
    let mut advance_to = |next: usize| {
        code_point += document.text[byte..next].chars().count();
        byte = next;
        code_point
    };
    let describe = |(candidate, marks): (&Candidate, Marks)| {
        let Candidate { tokens, choices, probability } = candidate;
        let bytes = document.bytes(tokens.clone());
        // A term of several concepts splits the probability among them, and one of them is right.
        let likely = choices.iter().filter(|choice| {
            choice.probability >= MIN_LINK_PROBABILITY
                || (choice.rule == Rule::Exact && choice.source < Source::Narrower)
        });
        let is_mended = document.tokens[tokens.clone()].iter().any(|token| token.is_mended);
        let links: Vec<Link> = likely.map(|choice| link(choice, is_mended, vocabulary)).collect();
        let ids: Vec<String> = links.iter().map(|link| link.id.clone()).collect();
        let abbreviation =
            document.abbreviation_at(tokens.start).filter(|found| found.short == *tokens);
        Mention {
            start: advance_to(bytes.start),
            end: advance_to(bytes.end),
            text: document.text[bytes].into(),
            id: ids.first().cloned(),
            ids,
            negated: marks.negated,
            family: marks.family,
            uncertain: marks.uncertain,
            historical: marks.historical,
            confidence: rounded(*probability),
            long_form: abbreviation
                .map(|found| document.text[document.bytes(found.long.clone())].into()),
            links,
        }
    };
    found.iter().zip(context::marks(document, &spans)).map(describe).collect()
}
