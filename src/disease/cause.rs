//! Whether a document names a drug as the cause of a disease.
//!
//! MeSH has a drug-induced kind of hepatitis, allergy, akathisia and a few more, and a corpus about
//! side effects gives that kind to the plain name. Elsewhere it is right only with such a cause.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::token::Token;
use super::words::{self, hash};

/// How many words may stand between a drug and its verb, or the verb and the disease.
const REACH: usize = 7;
/// A drug that is named in this many sentences is what the document is about.
const SUBJECT_SENTENCES: u32 = 3;

/// The lists of `causes.txt`, which explains them, as stems.
struct Lists(FxHashMap<&'static str, FxHashSet<u32>>);

const FILE: &str = include_str!("../../kb/diseases/causes.txt");

fn rows() -> impl Iterator<Item = (&'static str, std::str::Split<'static, char>)> {
    FILE.lines()
        .filter_map(|line| line.split_once('\t'))
        .map(|(role, rest)| (role, rest.split(' ')))
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let stems = |word: &str| [hash(word), hash(&words::stem(word))];
    Lists(rows().map(|(role, words)| (role, words.flat_map(stems).collect())).collect())
});

static ENDINGS: LazyLock<Vec<&str>> =
    LazyLock::new(|| rows().filter(|row| row.0 == "ending").flat_map(|row| row.1).collect());

fn is(role: &str, token: &Token) -> bool {
    LISTS.0[role].contains(&token.word.map_or_else(|| hash(&token.folded), |word| word.stem))
}

/// Whether a concept is the drug-induced kind of some disease.
pub(crate) fn is_induced_kind(id: &str) -> bool {
    LISTS.0["induced"].contains(&hash(id))
}

fn is_drug(document: &Document, at: usize) -> bool {
    let token = &document.tokens[at];
    let is_unlisted = token.word.is_some() && token.class.lemma == 0;
    let has_ending = || ENDINGS.iter().any(|ending| token.folded.ends_with(ending));
    // A brand or a code that nothing lists: "Zorbex-induced".
    let induces = || {
        let mut next = document.tokens[at + 1..].iter().take(2);
        next.any(|next| next.folded == "induced") && document.other_terms[at].is_none()
    };
    let is_chemical = matches!(document.other_terms[at], Some((b'D', 1)));
    (is_chemical || is("drug", token) || is_unlisted && (has_ending() || induces()))
        && !is("no-drug", token)
        && !is("other-cause", token)
        && document.matches_around(at..at + 1).all(|found| found.tokens.len() > 1)
}

/// Walks away from a word to a cause that a `verb` joins to it, or that stands right before it
/// ("penicillin allergy"), and tells whether that cause is a drug. Each token says if it is one.
fn first_cause<'a>(walk: impl Iterator<Item = (&'a Token<'a>, bool)>, verb: &str) -> Option<bool> {
    let (mut is_adjacent, mut has_verb, mut words) = (verb == "causes", false, 0);
    for (token, is_drug) in walk.take(4 * REACH) {
        if (is_adjacent || has_verb) && (is_drug || is("other-cause", token)) {
            return Some(is_drug);
        }
        let ends_clause = matches!(&*token.folded, ";" | "but" | "he" | "she" | "has" | "takes");
        if matches!(&*token.folded, "not" | "never" | "unrelated") {
            return None;
        } else if is(verb, token) {
            (has_verb, words) = (true, 0);
        } else if words == REACH || !has_verb && (ends_clause || is("indication", token)) {
            return None;
        } else {
            is_adjacent &= token.text == "-";
            words += usize::from(token.word.is_some());
        }
    }
    None
}

/// What one document says of causes.
pub(crate) struct Causes {
    /// Whether the document opens with a drug, and keeps to it, as a report of side effects does.
    pub is_about_drug: bool,
    /// By the root of a word: whether a drug is named as its cause anywhere, and whether anything
    /// else is.
    by_root: FxHashMap<u32, [bool; 2]>,
}

impl Causes {
    pub fn new(document: &Document) -> Self {
        let drugs: Vec<bool> = (0..document.tokens.len()).map(|at| is_drug(document, at)).collect();
        let mut sentences: FxHashMap<u32, (u32, usize)> = FxHashMap::default();
        for (number, sentence) in document.sentences.iter().enumerate() {
            for word in
                sentence.clone().filter(|&at| drugs[at]).filter_map(|at| document.tokens[at].word)
            {
                let (count, latest) = sentences.entry(word.stem).or_insert((1, number));
                *count += u32::from(std::mem::replace(latest, number) != number);
            }
        }
        let mut title = document.sentences.first().cloned().unwrap_or_default();
        let is_about_drug = title.any(|at| {
            let count = document.tokens[at].word.and_then(|word| sentences.get(&word.stem));
            drugs[at] && count.is_some_and(|count| count.0 >= SUBJECT_SENTENCES)
        });
        let mut by_root: FxHashMap<u32, [bool; 2]> = FxHashMap::default();
        for sentence in &document.sentences {
            let is_cause = |at: usize| drugs[at] || is("other-cause", &document.tokens[at]);
            if !sentence.clone().any(is_cause) {
                continue;
            }
            for at in sentence.clone() {
                let Some(word) = document.tokens[at].word else { continue };
                let step = |at: usize| (&document.tokens[at], drugs[at]);
                let before = first_cause((sentence.start..at).rev().map(step), "causes");
                let after = || first_cause((at + 1..sentence.end).map(step), "caused-by");
                if let Some(is_drug) = before.or_else(after) {
                    by_root.entry(word.root).or_default()[usize::from(!is_drug)] = true;
                }
            }
        }
        Self { is_about_drug, by_root }
    }

    /// Whether a drug is named as the cause of what `phrase` names, in it or in the document.
    pub fn blame_drug(&self, phrase: &[&Token]) -> bool {
        let said = |side: usize| {
            let head = phrase.iter().rev().find_map(|token| token.word);
            head.and_then(|head| self.by_root.get(&head.root)).is_some_and(|found| found[side])
        };
        let is_toxic = |token: &&Token| is("toxic", token) || token.folded.contains("toxic");
        phrase.iter().any(is_toxic)
            || !phrase.iter().any(|token| is("other-cause", token))
                && (said(0) || self.is_about_drug && !said(1))
    }
}
