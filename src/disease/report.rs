//! What the pipeline returns.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::context::Cues;
use super::document::Document;
use super::link::Choice;
use super::spans::Candidate;
use super::vocabulary::Vocabulary;
use super::{Rule, Source};
use crate::table::CsvWriter;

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

impl Report {
    /// A table for spreadsheets, with a row for each link, and one for each mention that has none.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut table = CsvWriter::new(out)?;
        table.row(
            "start end text negated family id name rule synonym source confidence".split(' '),
        )?;
        for Mention { start, end, text, negated, family, links, .. } in &self.mentions {
            let own = [
                start.to_string(),
                end.to_string(),
                text.clone(),
                negated.to_string(),
                family.to_string(),
            ];
            let mut tails: Vec<[String; 6]> = links.iter().map(Link::cells).collect();
            tails.resize(links.len().max(1), Default::default());
            for tail in tails {
                table.row(own.iter().chain(&tail).map(String::as_str))?;
            }
        }
        table.flush()
    }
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

impl Link {
    fn cells(&self) -> [String; 6] {
        let word = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let Self { id, name, rule, synonym, source, confidence } = self.clone();
        [id, name, word(json!(rule)), synonym, word(json!(source)), confidence.to_string()]
    }
}

fn rounded(probability: f32) -> f32 {
    (probability * 1000.0).round() / 1000.0
}

fn link(choice: &Choice, vocabulary: &Vocabulary) -> Link {
    let concept = vocabulary.concept(choice.concept);
    Link {
        id: concept.id.to_string(),
        name: concept.name.to_string(),
        rule: choice.rule,
        synonym: choice.term.into(),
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
    let cues = Cues::new(document, found.iter().map(|mention| mention.tokens.clone()));
    let (mut byte, mut code_point) = (0, 0);
    let mut advance_to = |next: usize| {
        code_point += document.text[byte..next].chars().count();
        byte = next;
        code_point
    };
    let describe = |Candidate { tokens, choices, probability }: &Candidate| {
        let bytes = document.bytes(tokens.clone());
        // A term of several concepts splits the probability among them, and one of them is right.
        let likely = choices.iter().filter(|choice| {
            choice.probability >= MIN_LINK_PROBABILITY
                || (choice.rule == Rule::Exact && choice.source < Source::Narrower)
        });
        let links: Vec<Link> = likely.map(|choice| link(choice, vocabulary)).collect();
        let ids: Vec<String> = links.iter().map(|link| link.id.clone()).collect();
        let abbreviation =
            document.abbreviation_at(tokens.start).filter(|found| found.short == *tokens);
        Mention {
            start: advance_to(bytes.start),
            end: advance_to(bytes.end),
            text: document.text[bytes].into(),
            id: ids.first().cloned(),
            ids,
            negated: cues.is_negated(tokens),
            family: cues.is_family(tokens),
            confidence: rounded(*probability),
            long_form: abbreviation
                .map(|found| document.text[document.bytes(found.long.clone())].into()),
            links,
        }
    };
    found.iter().map(describe).collect()
}
