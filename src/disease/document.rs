//! One text, analysed once for all later stages: tokens, sentences, abbreviations, dictionary matches.

use std::ops::Range;

use super::abbreviations::{self, Abbreviation};
use super::english::WordClass;
use super::index::{ConceptId, Source, Term};
use super::tokens;
use super::vocabulary::Vocabulary;
use super::words::{self, Key, Word};

/// The most tokens in a phrase that is looked up.
const MAX_PHRASE_TOKENS: usize = 12;
/// The most tokens in a member of a list, before the ending that all share.
const MAX_MEMBER_TOKENS: usize = 3;
/// The most tokens in a name whose last word is left out.
const MAX_CLIPPED_TOKENS: usize = 5;
/// The most tokens in a phrase that is linked, which a run of abbreviations could otherwise multiply.
const MAX_SPELLED_TOKENS: usize = 24;

pub(crate) struct Token<'a> {
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub folded: String,
    /// `None` for punctuation and stop words.
    pub word: Option<Word>,
    pub class: WordClass,
}

impl<'a> Token<'a> {
    fn new(text: &'a str, bytes: Range<usize>, vocabulary: &Vocabulary) -> Self {
        let text = &text[bytes.clone()];
        let folded = words::fold(text);
        let class = vocabulary.english.class(&folded);
        let mut word = vocabulary.english.normalizer.word(text, &folded);
        if let Some(word) = &mut word {
            // "GOUT" is a word in capitals, unless the vocabulary knows it as an acronym.
            let may_be_word = word.acronym.is_some() && text.len() > 3 && class.lemma != 0;
            if may_be_word && vocabulary.terms.exact(Key::of([&*word])).next().is_none() {
                word.acronym = None;
            }
        }
        Self { text, bytes, folded, word, class }
    }

    /// Whether this token separates the members of a list.
    pub fn is_conjunction(&self) -> bool {
        matches!(self.folded.as_str(), "and" | "or" | "," | "/")
    }
}

/// A run of tokens that is a term of the vocabulary.
#[derive(Clone)]
pub(crate) struct Match {
    pub tokens: Range<usize>,
    /// The concept of the term from the best source.
    pub concept: ConceptId,
    pub source: Source,
    pub fit: Fit,
}

/// How closely a [`Match`] follows its term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fit {
    /// The same roots in any order.
    Loose,
    /// The term's own words, in its order, perhaps without a final "syndrome".
    Exact,
    /// A list of terms that share their ending: "breast and ovarian cancer".
    Coordinated,
}

/// The best term with the roots of `key`. The ontologies list a few organs, organisms and drugs
/// ("lung") among a disease's synonyms, and MeSH's word that they are something else prevails.
fn loose_term(vocabulary: &Vocabulary, key: Key) -> Option<&Term> {
    let is_thing = || matches!(vocabulary.english.other_tree(key), Some(b'A' | b'B' | b'D'));
    let best = vocabulary.terms.loose(key).min_by_key(|term| term.source);
    best.filter(|term| term.source < Source::OntologySynonym || !is_thing())
}

pub(crate) struct Document<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub sentences: Vec<Range<usize>>,
    pub abbreviations: Vec<Abbreviation>,
    /// Ordered by start, then by end.
    pub matches: Vec<Match>,
    /// For each token, the MeSH tree and the length of the longest non-disease term around it.
    pub other_terms: Vec<Option<(u8, usize)>>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, vocabulary: &Vocabulary) -> Self {
        let ranges: Vec<_> = tokens::split(text).collect();
        let sentences = tokens::sentences(text, &ranges);
        let tokens: Vec<_> =
            ranges.into_iter().map(|bytes| Token::new(text, bytes, vocabulary)).collect();
        let abbreviations = abbreviations::find(&tokens, &sentences);
        let mut other_terms = vec![None; tokens.len()];
        let mut matches = Vec::new();
        let document = Self {
            text,
            tokens,
            sentences,
            abbreviations,
            matches: Vec::new(),
            other_terms: Vec::new(),
        };
        for (tokens, key) in document.phrases() {
            if let Some(tree) = vocabulary.english.other_tree(key) {
                for slot in &mut other_terms[tokens.clone()] {
                    *slot = (*slot)
                        .filter(|&(_, length)| length > tokens.len())
                        .or(Some((tree, tokens.len())));
                }
            }
            // Whatever matches exactly also matches loosely, and most phrases do neither.
            if let Some(loose) = loose_term(vocabulary, key) {
                let exact = vocabulary.terms.exact(key).min_by_key(|term| term.source);
                let term = exact.unwrap_or(loose);
                let fit = if exact.is_some() { Fit::Exact } else { Fit::Loose };
                matches.push(Match { tokens, concept: term.concept, source: term.source, fit });
            }
        }
        let lists: Vec<Match> =
            matches.iter().filter_map(|last| document.list_ending_in(last, vocabulary)).collect();
        let clipped: Vec<Match> = matches
            .iter()
            .filter_map(|last| document.clipped_name_ending_in(last, vocabulary))
            .collect();
        matches.extend(lists.into_iter().chain(clipped));
        matches.sort_by_key(|found| (found.tokens.start, found.tokens.end));
        matches.dedup_by_key(|found| found.tokens.clone());
        Self { matches, other_terms, ..document }
    }

    /// Extends a match leftwards to a term that lacks only its final "syndrome" or "disease".
    fn clipped_name_ending_in(&self, last: &Match, vocabulary: &Vocabulary) -> Option<Match> {
        let syndrome = vocabulary.english.normalizer.word("syndrome", "syndrome")?;
        let starts = (last.tokens.end.saturating_sub(MAX_CLIPPED_TOKENS)..last.tokens.start).rev();
        let starts = starts.take_while(|&start| self.tokens[start].word.is_some());
        let longer = starts.filter_map(|start| {
            let term = vocabulary
                .terms
                .exact(self.key(start..last.tokens.end).then(&syndrome))
                .min_by_key(|term| term.source)?;
            Some(Match {
                tokens: start..last.tokens.end,
                concept: term.concept,
                source: term.source,
                fit: Fit::Exact,
            })
        });
        longer.last()
    }

    /// Extends a match leftwards over words that its last word would also complete into terms.
    fn list_ending_in(&self, last: &Match, vocabulary: &Vocabulary) -> Option<Match> {
        let own = &self.tokens[last.tokens.clone()];
        let head =
            own.last()?.word.filter(|_| own.len() > 1 && !own.iter().any(Token::is_conjunction))?;
        let is_term = |key| loose_term(vocabulary, key).is_some();
        let earliest = last.tokens.end.saturating_sub(MAX_PHRASE_TOKENS);
        let member_before = |&start: &usize| {
            let separators =
                (earliest..start).rev().take_while(|&at| self.tokens[at].is_conjunction());
            let end = separators.last()?;
            let run = (earliest..end).rev().take(MAX_MEMBER_TOKENS);
            let run =
                run.take_while(|&at| self.tokens[at].word.is_some() || self.tokens[at].text == "-");
            let starts = run.filter(|&at| self.tokens[at].word.is_some());
            starts
                .filter(|&at| is_term(self.key(at..end).then(&head)) && !is_term(self.key(at..end)))
                .last()
        };
        let start =
            std::iter::successors(member_before(&last.tokens.start), member_before).last()?;
        let joins = self.tokens[start..last.tokens.start]
            .iter()
            .any(|token| token.is_conjunction() && token.text != ",");
        joins.then(|| Match {
            tokens: start..last.tokens.end,
            fit: Fit::Coordinated,
            ..last.clone()
        })
    }

    /// Every short run of tokens that starts and ends with a word and crosses no strong punctuation.
    pub fn phrases(&self) -> impl Iterator<Item = (Range<usize>, Key)> {
        self.sentences.iter().flat_map(move |sentence| {
            let starts = sentence.clone().filter(|&start| self.tokens[start].word.is_some());
            starts.flat_map(move |start| {
                let run = self.tokens[start..sentence.end].iter().take(MAX_PHRASE_TOKENS);
                let run = run
                    .take_while(|token| !matches!(token.text, "(" | ")" | ";" | ":" | "\"" | "|"));
                let mut key = Key::EMPTY;
                run.zip(start + 1..).filter_map(move |(token, end)| {
                    key = key.then(token.word.as_ref()?);
                    Some((start..end, key))
                })
            })
        })
    }

    pub fn key(&self, tokens: Range<usize>) -> Key {
        Key::of(self.tokens[tokens].iter().filter_map(|token| token.word.as_ref()))
    }

    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].bytes.start..self.tokens[tokens.end - 1].bytes.end
    }

    /// The use of a defined abbreviation that holds token `at`.
    pub fn abbreviation_at(&self, at: usize) -> Option<&Abbreviation> {
        let next = self.abbreviations.partition_point(|found| found.short.end <= at);
        self.abbreviations.get(next).filter(|found| found.short.contains(&at))
    }

    /// The dictionary matches that overlap `tokens`.
    pub fn matches_around(&self, tokens: Range<usize>) -> impl Iterator<Item = &Match> {
        let first = self
            .matches
            .partition_point(|found| found.tokens.start + MAX_PHRASE_TOKENS <= tokens.start);
        let near =
            self.matches[first..].iter().take_while(move |found| found.tokens.start < tokens.end);
        near.filter(move |found| found.tokens.end > tokens.start)
    }

    /// The tokens of a span with its abbreviations spelled out, and without bracketed asides.
    pub fn spelled_out(&self, tokens: Range<usize>) -> Vec<&Token<'a>> {
        let mut spelled = Vec::new();
        let mut in_brackets = false;
        for at in tokens {
            match (self.tokens[at].text, self.abbreviation_at(at)) {
                (bracket @ ("(" | ")"), _) => in_brackets = bracket == "(",
                _ if in_brackets => {}
                (_, Some(found)) if found.short.start == at => {
                    spelled.extend(&self.tokens[found.long.clone()])
                }
                (_, Some(_)) => {}
                (_, None) => spelled.push(&self.tokens[at]),
            }
        }
        spelled.truncate(MAX_SPELLED_TOKENS);
        spelled
    }
}
