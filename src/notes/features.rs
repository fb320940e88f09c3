//! What the CRF sees of each character of a note.

use std::ops::Range;

use crate::tagger::{Feature, Sequence};

/// Stands before and after a sentence.
const EDGE: char = '\n';

/// One plain character for each code point of `note`, so that positions are offsets.
///
/// 上 and 下, and 双 and 两, become one character each. The training notes have them swapped
/// (全麻上行), and this way the tagger reads both spellings alike.
pub(crate) fn plain(note: &str) -> Vec<char> {
    let plain = |original: char| {
        let mut first = None;
        crate::text::fold(original, |folded| first = first.or(Some(folded)));
        // Folding drops quotation marks, which here show where a name starts and ends.
        match first.unwrap_or('"') {
            _ if matches!(original, '\n' | '\r') => EDGE,
            '0'..='9' => '0',
            '上' => '下',
            '两' => '双',
            '\\' => '"',
            other => other,
        }
    };
    note.chars().map(plain).collect()
}

/// The [`plain`] characters that the tagger reads of a note, and where each stands in it.
#[cfg(feature = "train")]
pub(crate) fn running_text(note: &str) -> (Vec<char>, Vec<usize>) {
    let flow = super::flow::Flow::new(note);
    let positions =
        flow.text.char_indices().map(|(at, char)| flow.span(at..at + char.len_utf8()).start);
    (plain(&flow.written(0..flow.text.len())), positions.collect())
}

/// Splits after each full stop and line.
pub(crate) fn sentences(characters: &[char]) -> impl Iterator<Item = Range<usize>> {
    let pieces =
        characters.split_inclusive(|&character| matches!(character, '。' | '!' | '?' | EDGE));
    pieces.scan(0, |start, piece| Some(std::mem::replace(start, *start + piece.len())..*start))
}

fn class(character: char) -> char {
    match character {
        'a'..='z' => 'a',
        _ if character.is_alphabetic() => '字',
        _ => character,
    }
}

fn ends_clause(character: char) -> bool {
    matches!(character, ',' | '。' | ';' | ':' | '"' | EDGE)
}

/// The nearest landmark on one side of a character. Names run to dozens of characters, far past
/// any window, and this tells their middles whether a 行 came before and a 术 follows.
#[derive(Clone, Copy)]
struct Landmark {
    /// The landmark's own character, and the one beyond it.
    characters: [char; 2],
    distance: u32,
}

impl Landmark {
    /// The landmark for each of `characters`, among those that come before it in that order.
    fn scan(
        characters: impl Iterator<Item = char>,
        is_landmark: impl Fn(char) -> bool,
    ) -> Vec<Self> {
        let mut nearest = Self { characters: [EDGE; 2], distance: 0 };
        let mut previous = EDGE;
        let step = |character| {
            let seen = nearest;
            nearest.distance += 1;
            if is_landmark(character) {
                nearest = Self { characters: [character, previous], distance: 0 };
            }
            previous = character;
            seen
        };
        characters.map(step).collect()
    }

    fn add_to(self, sequence: &mut Sequence, name: Feature, own: char) {
        let near = name.with(self.characters[0].into());
        sequence.add(near.with(0).with((self.distance + 1).ilog2()));
        sequence.add(near.with(1).with(self.characters[1].into()));
        sequence.add(near.with(2).with(own.into()));
    }
}

/// Describes one sentence of [`plain`] characters.
pub(crate) fn describe(sentence: &[char]) -> Sequence {
    let behind = Landmark::scan(sentence.iter().copied(), |c| {
        ends_clause(c) || matches!(c, '行' | '术' | '予')
    });
    let ahead = Landmark::scan(sentence.iter().rev().copied(), |c| {
        ends_clause(c) || matches!(c, '行' | '术')
    });
    let mut sequence = Sequence::default();
    let mut in_brackets = false;
    for (at, (behind, ahead)) in behind.into_iter().zip(ahead.into_iter().rev()).enumerate() {
        let own = sentence[at];
        let near = |offset: isize| {
            at.checked_add_signed(offset).and_then(|at| sentence.get(at)).copied().unwrap_or(EDGE)
        };
        let run = |name: Feature, offsets: Range<isize>, view: fn(char) -> char| {
            offsets.clone().fold(name.with(offsets.start as u32), |feature, offset| {
                feature.with(view(near(offset)).into())
            })
        };
        for (length, starts) in [(1, -3..4), (2, -3..3), (3, -3..2)] {
            for start in starts {
                sequence.add(run(
                    const { Feature::new("characters") },
                    start..start + length,
                    |c| c,
                ));
            }
        }
        for start in -2..1 {
            sequence.add(run(const { Feature::new("classes") }, start..start + 3, class));
        }
        behind.add_to(&mut sequence, const { Feature::new("behind") }, own);
        ahead.add_to(&mut sequence, const { Feature::new("ahead") }, own);
        let between = const { Feature::new("between") }
            .with(behind.characters[0].into())
            .with(ahead.characters[0].into());
        sequence.add(between);
        sequence.add(between.with(ahead.characters[1].into()));
        sequence.add(between.with(class(own).into()).with(class(near(1)).into()));
        in_brackets = own == '(' || (in_brackets && near(-1) != ')');
        sequence.add(
            const { Feature::new("brackets") }.with(in_brackets.into()).with(class(own).into()),
        );
        sequence.advance();
    }
    sequence
}
