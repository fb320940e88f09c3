//! The user's own terms, which are matched as they are written and overrule the models.
//!
//! Case, number, stop words and most punctuation do not count. Signs do: "HER2+" is not "HER2-".

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::index::ConceptId;
use super::token::Token;
use super::tokens;
use super::words::{self, hash};
use crate::tagger::Feature;

const EMPTY: Feature = Feature::new("");

/// A term that the user's files give several ids. Its mentions get them all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AmbiguousTerm {
    /// The term, as it was first written.
    pub term: String,
    /// Its ids, in the order of the files.
    pub ids: Vec<String>,
}

/// The same for terms that differ only in spacing and case, unless the term is one acronym.
fn spelling<'a>(tokens: impl ExactSizeIterator<Item = &'a str>) -> u64 {
    let is_alone = tokens.len() == 1;
    let add = |key: Feature, token| match words::acronym(token).filter(|_| is_alone) {
        Some(_) => key.text(token),
        None => key.text(&words::fold(token)),
    };
    tokens.fold(EMPTY, add).key()
}

/// Those of `terms`, each with an id, that have several ids.
pub(super) fn ambiguous<'a>(terms: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<AmbiguousTerm> {
    let mut by_spelling: FxHashMap<u64, (&str, BTreeMap<&str, usize>)> = FxHashMap::default();
    for (row, (term, id)) in terms.enumerate() {
        let tokens: Vec<&str> = tokens::split(term).map(|range| &term[range]).collect();
        let known =
            by_spelling.entry(spelling(tokens.into_iter())).or_insert((term, BTreeMap::new()));
        known.1.entry(id).or_insert(row);
    }
    let mut found: Vec<_> = by_spelling.into_values().filter(|(_, ids)| ids.len() > 1).collect();
    found.sort_by_key(|(_, ids)| ids.values().copied().min());
    let describe = |(term, ids): (&str, BTreeMap<&str, usize>)| {
        let mut ids = Vec::from_iter(ids);
        ids.sort_by_key(|&(_, row)| row);
        AmbiguousTerm { term: term.into(), ids: ids.into_iter().map(|id| id.0.into()).collect() }
    };
    found.into_iter().map(describe).collect()
}

/// What a token adds to a term's key. "HER2+", "HER2+ve" and "HER2-positive" add the same.
fn part(before: Option<&Token>, token: &Token, after: Option<&Token>) -> Option<u32> {
    let is_minus = || {
        before.is_some_and(|before| before.bytes.end == token.bytes.start)
            && after.is_none_or(|after| {
                after.bytes.start > token.bytes.end
                    || after.folded == "ve"
                    || !after.text.starts_with(char::is_alphanumeric)
            })
    };
    match token.folded.as_str() {
        "+" => Some(hash("positive")),
        "ve" if before.is_some_and(|sign| matches!(sign.text, "+" | "-" | "−")) => None,
        "−" => Some(hash("negative")),
        "-" if is_minus() => Some(hash("negative")),
        sign @ ("<" | ">" | "≤" | "≥" | "±" | "%") => Some(hash(sign)),
        typed if token.is_mended => Some(hash(&words::stem(typed))),
        _ => token.word.map(|word| word.stem),
    }
}

fn parts(tokens: &[&Token]) -> impl Iterator<Item = u32> {
    (0..tokens.len()).filter_map(|at| {
        part(at.checked_sub(1).map(|last| tokens[last]), tokens[at], tokens.get(at + 1).copied())
    })
}

fn sole_acronym(tokens: &[&Token]) -> Option<u32> {
    match tokens {
        [only] => only.word?.acronym,
        _ => None,
    }
}

/// The tokens from the first that adds to the key to the last.
fn core<'a, 't>(tokens: &'a [&'a Token<'t>]) -> &'a [&'a Token<'t>] {
    let counts = |token: &&Token| token.word.is_some() || "+-−<>≤≥±%".contains(&token.folded);
    let start = tokens.iter().position(counts).unwrap_or(0);
    &tokens[start..tokens.iter().rposition(counts).map_or(0, |last| last + 1)]
}

pub(crate) struct OwnTerm {
    pub text: Box<str>,
    pub concept: ConceptId,
    spelling: u64,
    acronym: Option<u32>,
}

#[derive(Default)]
pub(crate) struct OwnTerms {
    /// In the order of the files.
    pub all: Vec<OwnTerm>,
    /// The terms of each key. A key that only begins some has none, which makes this a trie.
    by_key: FxHashMap<u64, Vec<u32>>,
}

impl OwnTerms {
    /// `tokens` are those of `text`.
    pub fn add(&mut self, text: &str, tokens: &[&Token], concept: ConceptId) {
        let mut key = EMPTY;
        for part in parts(tokens) {
            key = key.with(part);
            self.by_key.entry(key.key()).or_default();
        }
        if let Some(terms) = self.by_key.get_mut(&key.key()) {
            terms.push(self.all.len() as u32);
            let spelling = spelling(core(tokens).iter().map(|token| token.text));
            let acronym = sole_acronym(tokens);
            self.all.push(OwnTerm { text: text.into(), concept, spelling, acronym });
        }
    }

    /// The terms that are this phrase, one for each id. One spelled just so goes before the others.
    pub fn of(&self, phrase: &[&Token]) -> Vec<&OwnTerm> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let key = parts(phrase).fold(EMPTY, Feature::with);
        let numbers = self.by_key.get(&key.key()).into_iter().flatten();
        let mut terms: Vec<_> = numbers.map(|&number| &self.all[number as usize]).collect();
        terms.retain(|term| term.acronym.is_none() || term.acronym == sole_acronym(phrase));
        let written = spelling(core(phrase).iter().map(|token| token.text));
        // Only a term that has it may reach over such a mark.
        let is_broken =
            phrase.iter().any(|token| matches!(token.text, "." | ";" | ":" | "?" | "|"));
        if is_broken || terms.iter().any(|term| term.spelling == written) {
            terms.retain(|term| term.spelling == written);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        terms.retain(|term| seen.insert(term.concept));
        terms
    }

    /// The longest term that starts at each token of a document, with the brackets that it needs.
    pub fn find(
        &self,
        tokens: &[Token],
        sentences: &[Range<usize>],
    ) -> Vec<(Range<usize>, Vec<&OwnTerm>)> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let part_at = |at: usize| {
            part(at.checked_sub(1).map(|last| &tokens[last]), &tokens[at], tokens.get(at + 1))
        };
        let longest_from = |start: usize, sentence: &Range<usize>| {
            part_at(start)?;
            let (mut key, mut longest, mut idle) = (EMPTY, None, 0);
            // A full stop inside a term may have been taken for the end of a sentence.
            let goes_on = |at: usize| at != sentence.end || tokens[at - 1].text == ".";
            for at in (start..tokens.len()).take_while(|&at| goes_on(at)) {
                let Some(part) = part_at(at) else {
                    idle += 1;
                    if idle > MAX_IDLE_TOKENS {
                        break;
                    }
                    continue;
                };
                (key, idle) = (key.with(part), 0);
                let Some(numbers) = self.by_key.get(&key.key()) else { break };
                if !numbers.is_empty() {
                    let terms = self.of(&Vec::from_iter(&tokens[start..=at]));
                    longest = (!terms.is_empty()).then_some((start..at + 1, terms)).or(longest);
                }
            }
            longest.map(|(span, terms)| (with_brackets(tokens, span), terms))
        };
        let starts =
            sentences.iter().flat_map(|sentence| sentence.clone().map(move |at| (at, sentence)));
        starts.filter_map(|(start, sentence)| longest_from(start, sentence)).collect()
    }
}

/// The most stop words and marks in a row inside a term.
const MAX_IDLE_TOKENS: usize = 5;

/// Widens a span over the brackets next to it whose partners are inside.
fn with_brackets(tokens: &[Token], mut span: Range<usize>) -> Range<usize> {
    let (mut unclosed, mut unopened) = (0usize, 0usize);
    for token in &tokens[span.clone()] {
        match (token.folded.as_str(), unclosed) {
            ("(" | "[", _) => unclosed += 1,
            (")" | "]", 0) => unopened += 1,
            (")" | "]", _) => unclosed -= 1,
            _ => {}
        }
    }
    let after = tokens[span.end..].iter().take(unclosed);
    span.end += after.take_while(|token| matches!(token.folded.as_str(), ")" | "]")).count();
    let before = tokens[..span.start].iter().rev().take(unopened);
    span.start -= before.take_while(|token| matches!(token.folded.as_str(), "(" | "[")).count();
    span
}
