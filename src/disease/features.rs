//! What the CRF sees of each token.

use std::ops::Range;

use super::document::{Document, Fit, Match};
use super::index::Source;
use super::token::Token;
use super::vocabulary::Vocabulary;
use super::words::hash;
use crate::tagger::{Feature, Sequence, without_overlaps};

/// Which features to use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FeatureSet {
    /// Those of Jonnagaddala et al.: word, part of speech, lemma, affixes, shape and gazetteer.
    #[cfg_attr(
        not(feature = "train"),
        expect(dead_code, reason = "only the paper's tables use it")
    )]
    Paper,
    /// Those, with word meanings, the quality of each dictionary match, and abbreviations.
    Full,
}

/// A template, hashed at compile time.
macro_rules! template {
    ($name:literal) => {
        const { Feature::new($name) }
    };
}

/// The hashed properties of one token, computed once and seen from its neighbours too.
#[derive(Clone, Copy, Default)]
struct Traits {
    word: u32,
    stem: u32,
    lemma: u32,
    /// The possible parts of speech; a word that WordNet lacks shows its ending instead.
    grammar: u32,
    shape: u32,
    meaning: u32,
    prefixes: [u32; 4],
    suffixes: [u32; 4],
    /// The token's BIESO position in the longest dictionary match, or 0.
    position: u32,
    match_length: u32,
    match_quality: u32,
    /// How many terms hold the word, on a logarithmic scale.
    familiarity: u32,
}

/// Letter classes with repeats collapsed: "Xx" for "Diabetes", "XdX" for "G6PD".
fn shape(text: &str) -> u32 {
    let mut shape = template!("shape");
    let mut last = ' ';
    for character in text.chars() {
        let class = match character {
            'α'..='ω' => 'g',
            _ if character.is_uppercase() => 'X',
            _ if character.is_lowercase() => 'x',
            _ if character.is_numeric() => 'd',
            _ => character,
        };
        if std::mem::replace(&mut last, class) != class {
            shape = shape.with(class.into());
        }
    }
    shape.id()
}

/// 1 to 4 for the first, a middle, the last and the only token of `span`.
fn position(at: usize, span: &Range<usize>) -> u32 {
    match (at == span.start, at + 1 == span.end) {
        (true, false) => 1,
        (false, false) => 2,
        (false, true) => 3,
        (true, true) => 4,
    }
}

fn quality(found: &Match, document: &Document) -> u32 {
    let is_list = document.tokens[found.tokens.clone()].iter().any(Token::is_conjunction);
    let is_acronym = document.key(found.tokens.clone()).is_acronym();
    let flags = found.fit as u32 | u32::from(is_list) << 2 | u32::from(is_acronym) << 3;
    let source = match found.source {
        _ if found.fit == Fit::Coordinated => Source::Name,
        // Training meets too few of these to learn their worth.
        Source::Lexicon => Source::Name,
        source => source,
    };
    (source as u32) << 4 | flags
}

/// Describes the sentences of one document to the CRF.
pub(crate) struct Describer<'a> {
    document: &'a Document<'a>,
    vocabulary: &'a Vocabulary,
    set: FeatureSet,
    traits: Vec<Traits>,
}

impl<'a> Describer<'a> {
    pub fn new(document: &'a Document<'a>, vocabulary: &'a Vocabulary, set: FeatureSet) -> Self {
        let describe = |(token, other): (&Token, &Option<(u8, usize)>)| {
            let folded = token.folded.as_str();
            let affix = |range| {
                folded.get(range).filter(|affix: &&str| affix.len() < folded.len()).map_or(0, hash)
            };
            let suffixes =
                [2, 3, 4, 5].map(|length| affix(folded.len().saturating_sub(length)..folded.len()));
            let is_number = folded.bytes().all(|byte| byte.is_ascii_digit());
            let word = hash(if is_number { "0" } else { folded });
            let is_listed = token.class.lemma != 0;
            Traits {
                word,
                stem: token.word.filter(|_| !is_number).map_or(word, |word| word.root),
                lemma: if is_listed { token.class.lemma } else { word },
                grammar: match token.word {
                    Some(_) if is_listed => token.class.parts_of_speech,
                    Some(_) if folded.len() > 5 => suffixes[0],
                    Some(_) => shape(token.text),
                    None => word,
                },
                shape: shape(token.text),
                meaning: token.class.kind
                    ^ other
                        .map_or(0, |(tree, length)| u32::from(tree) << 1 | u32::from(length > 1)),
                prefixes: [2, 3, 4, 5].map(|length| affix(0..length)),
                suffixes,
                familiarity: token
                    .word
                    .map_or(0, |word| 1 + (vocabulary.terms.frequency(word.root) + 1).ilog(3)),
                ..Traits::default()
            }
        };
        let mut traits: Vec<Traits> =
            document.tokens.iter().zip(&document.other_terms).map(describe).collect();
        let matches = document
            .matches
            .iter()
            .filter(|found| found.fit == Fit::Exact || set == FeatureSet::Full);
        let longest = |found: &&Match| {
            let is_list = document.tokens[found.tokens.clone()].iter().any(Token::is_conjunction);
            (
                found.tokens.clone(),
                if is_list && found.fit == Fit::Loose { 0.0 } else { found.tokens.len() as f32 },
            )
        };
        for found in without_overlaps(matches.collect(), longest) {
            for at in found.tokens.clone() {
                traits[at].position = position(at, &found.tokens);
                traits[at].match_length = found.tokens.len().min(5) as u32;
                traits[at].match_quality = quality(found, document);
            }
        }
        Self { document, vocabulary, set, traits }
    }

    pub fn sequence(&self, sentence: Range<usize>) -> Sequence {
        let mut sequence = Sequence::default();
        let edge = Traits::default();
        for at in sentence.clone() {
            let window = [-2, -1, 0, 1, 2].map(|offset| {
                let neighbour =
                    at.checked_add_signed(offset).filter(|neighbour| sentence.contains(neighbour));
                neighbour.map_or(&edge, |neighbour| &self.traits[neighbour])
            });
            add_paper_features(&mut sequence, window);
            if self.set == FeatureSet::Full {
                add_context_features(&mut sequence, window);
                self.add_document_features(&mut sequence, at);
            }
            sequence.advance();
        }
        sequence
    }

    fn add_document_features(&self, sequence: &mut Sequence, at: usize) {
        let document = self.document;
        for found in document.matches_around(at..at + 1) {
            let place = position(at, &found.tokens);
            let concept = self.vocabulary.concept(found.concept);
            sequence.add(template!("any match").with(place).with(quality(found, document)));
            sequence.add(
                template!("branch")
                    .with(place)
                    .text(concept.branch())
                    .with(concept.is_supplementary().into()),
            );
        }
        let own = &self.traits[at];
        let field = template!("field").with(document.is_genetic.into());
        sequence.add(field.with(own.stem));
        sequence.add(field.with(own.position).with(own.match_quality));
        sequence.add(field.with(own.meaning).with(own.grammar));
        if let Some(found) = document.abbreviation_at(at) {
            let place = position(at, &found.short);
            let (first, last) = (&self.traits[found.long.start], &self.traits[found.long.end - 1]);
            sequence.add(
                template!("long form match").with(place).with(first.position).with(last.position),
            );
            sequence.add(template!("long form quality").with(place).with(last.match_quality));
            sequence.add(template!("long form head").with(last.stem));
            sequence.add(template!("long form ending").with(last.suffixes[2]));
            sequence.add(template!("long form meaning").with(last.meaning));
        } else if document.tokens[at].word.is_some_and(|word| word.acronym.is_some()) {
            sequence.add(
                template!("undefined acronym")
                    .with(own.match_quality)
                    .with(document.tokens[at].text.len() as u32),
            );
        }
    }
}

fn add_paper_features(sequence: &mut Sequence, [_, before, own, after, _]: [&Traits; 5]) {
    sequence.add(template!("bias"));
    for (side, token) in (0..).zip([before, own, after]) {
        sequence.add(template!("word").with(side).with(token.word));
        sequence.add(template!("lemma").with(side).with(token.lemma));
        sequence.add(template!("grammar").with(side).with(token.grammar));
        sequence.add(template!("shape").with(side).with(token.shape));
        sequence.add(template!("match").with(side).with(token.position));
        for &prefix in token.prefixes.iter().filter(|&&prefix| prefix != 0) {
            sequence.add(template!("prefix").with(side).with(prefix));
        }
        for &suffix in token.suffixes.iter().filter(|&&suffix| suffix != 0) {
            sequence.add(template!("suffix").with(side).with(suffix));
        }
    }
    sequence.add(template!("match length").with(own.position).with(own.match_length));
    sequence.add(template!("pair before").with(before.word).with(own.word));
    sequence.add(template!("pair after").with(own.word).with(after.word));
    sequence
        .add(template!("grammar run").with(before.grammar).with(own.grammar).with(after.grammar));
}

fn add_context_features(sequence: &mut Sequence, window: [&Traits; 5]) {
    for (side, token) in (0..).zip(window) {
        sequence.add(template!("root").with(side).with(token.stem));
        sequence.add(template!("meaning").with(side).with(token.meaning));
        sequence
            .add(template!("quality").with(side).with(token.position).with(token.match_quality));
    }
    let [far_before, before, own, after, far_after] = window;
    for (side, token) in (0..).zip([before, after]) {
        sequence.add(template!("root by match").with(side).with(own.stem).with(token.position));
        sequence.add(template!("match by root").with(side).with(own.position).with(token.stem));
        sequence.add(template!("root by meaning").with(side).with(own.stem).with(token.meaning));
        sequence.add(template!("meaning by root").with(side).with(own.meaning).with(token.stem));
        sequence.add(template!("meanings").with(side).with(own.meaning).with(token.meaning));
        sequence.add(
            template!("familiarities").with(side).with(own.familiarity).with(token.familiarity),
        );
    }
    sequence.add(template!("root in match").with(own.stem).with(own.position));
    sequence.add(template!("familiarity").with(own.familiarity).with(own.grammar));
    sequence
        .add(template!("matches").with(before.position).with(own.position).with(after.position));
    sequence.add(
        template!("list before").with(far_before.position).with(before.word).with(own.meaning),
    );
    sequence
        .add(template!("list after").with(own.meaning).with(after.word).with(far_after.position));
    sequence.add(template!("two before").with(far_before.stem).with(before.stem));
    sequence.add(template!("two after").with(after.stem).with(far_after.stem));
}
