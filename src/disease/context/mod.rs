//! Marks mentions that are denied, doubted, past, or a relative's.
//!
//! As in NegEx and ConText, a cue reaches `forward` until something ends its `scope`, and some act
//! `backward` on what comes just before them. A heading opens a `section`, whose items it governs.

mod backward;
mod boxes;
mod cues;
mod denial;
mod forward;
mod scope;
mod section;

use std::ops::Range;

use super::document::Document;
use super::tokens;
use section::Section;

/// What its context says of a mention.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Marks {
    pub negated: bool,
    pub uncertain: bool,
    pub historical: bool,
    pub family: bool,
}

/// The marks of `mentions`, which are ranges of tokens in reading order.
pub(super) fn marks(document: &Document, mentions: &[Range<usize>]) -> Vec<Marks> {
    let Document { text, tokens, sentences, .. } = document;
    let mut marks = vec![Marks::default(); mentions.len()];
    let mut section = Section::default();
    let mut sentences = sentences
        .iter()
        .map(|sentence| (sentence.start, cues::pieces(tokens, sentence.clone(), mentions)))
        .peekable();
    while let Some((start, mut pieces)) = sentences.next() {
        // "Asthma? No" is two sentences, and one item of a form.
        let is_question = pieces.last().is_some_and(|last| last.text == "?");
        let answer = sentences.next_if(|(_, next)| is_question && backward::is_answer(next));
        pieces.extend(answer.into_iter().flat_map(|(_, pieces)| pieces));

        let gap = start.checked_sub(1).map_or(0, |last| tokens[last].bytes.end);
        let line_breaks = tokens::line_breaks(&text[gap..tokens[start].bytes.start]);
        let inherited = section.advance(&pieces, line_breaks);
        if pieces.iter().any(|piece| piece.mention.is_some()) {
            forward::mark(&pieces, inherited, &mut marks);
            backward::mark(&pieces, &mut marks);
        }
    }
    marks
}
