//! One text, analysed once for all later stages: tokens, sentences, abbreviations, dictionary matches.

mod widen;

use std::ops::Range;

use super::abbreviations::{self, Abbreviation};
use super::index::{ConceptId, Source, Term};
use super::spelling;
use super::token::Token;
use super::tokens;
use super::vocabulary::Vocabulary;
use super::words::Key;

/// The most tokens in a phrase that is looked up.
const MAX_PHRASE_TOKENS: usize = 12;
/// The most tokens in a phrase that is linked, which a run of abbreviations could otherwise multiply.
const MAX_SPELLED_TOKENS: usize = 24;

/// The most tokens in the mean sentence of a note. An abstract has twice as many.
const TERSE_SENTENCE_TOKENS: usize = 12;
/// A document is about genetics if it has two of these words, and one more for so many tokens.
const TOKENS_PER_GENETIC_WORD: usize = 400;
#[rustfmt::skip]
const GENETIC_WORDS: [&str; 22] = [
    "gene", "genes", "genetic", "mutation", "mutations", "allele", "alleles", "locus", "loci",
    "chromosome", "linkage", "exon", "autosomal", "inherited", "hereditary", "homozygous",
    "heterozygous", "deletion", "families", "kindred", "proband", "recessive",
];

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
    /// A list of terms that share their ending or their start: "breast and ovarian cancer".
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
    /// Whether it is about genetics, where a disease's name is drawn wider and often names a gene.
    pub is_genetic: bool,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, vocabulary: &Vocabulary) -> Self {
        let ranges: Vec<_> = tokens::split(text).collect();
        let sentences = tokens::sentences(text, &ranges);
        let mut tokens: Vec<_> =
            ranges.into_iter().map(|bytes| vocabulary.token(text, bytes)).collect();
        spelling::complete_prefixes(vocabulary, &mut tokens);
        spelling::mend_names(vocabulary, &mut tokens);
        let abbreviations = abbreviations::find(&tokens, &sentences);
        let mut other_terms = vec![None; tokens.len()];
        let mut matches = Vec::new();
        let is_genetic =
            tokens.iter().filter(|token| GENETIC_WORDS.contains(&&*token.folded)).count()
                > 1 + tokens.len() / TOKENS_PER_GENETIC_WORD;
        let document = Self {
            is_genetic,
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
                // "Type 1 *diabetes and type 2* diabetes" only has the words of a term.
                let has_and =
                    document.tokens[tokens.clone()].iter().any(|token| token.folded == "and");
                if has_and && !vocabulary.terms.text(term).to_ascii_lowercase().contains(" and ") {
                    continue;
                }
                let fit = if exact.is_some() { Fit::Exact } else { Fit::Loose };
                matches.push(Match { tokens, concept: term.concept, source: term.source, fit });
            }
        }
        let lists = matches.iter().flat_map(|member| {
            [
                document.list_ending_in(member, vocabulary),
                document.list_of_prefixes(member),
                document.list_starting_with(member, vocabulary),
            ]
        });
        let lists: Vec<Match> = lists.flatten().collect();
        let clipped: Vec<Match> = matches
            .iter()
            .filter_map(|last| document.clipped_name_ending_in(last, vocabulary))
            .collect();
        matches.extend(lists.into_iter().chain(clipped));
        matches.sort_by_key(|found| (found.tokens.start, found.tokens.end));
        matches.dedup_by_key(|found| found.tokens.clone());
        Self { matches, other_terms, ..document }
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

    /// Whether its sentences are short, as a note's are and an abstract's are not.
    pub fn is_terse(&self) -> bool {
        self.tokens.len() <= TERSE_SENTENCE_TOKENS * self.sentences.len() + TERSE_SENTENCE_TOKENS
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
