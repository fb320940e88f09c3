//! Headings that govern the items after them: "Denies:", "Family history:", "Differential:".

use super::Marks;
use super::backward;
use super::cues::{Piece, Role::*};

/// The most pieces in a heading.
const MAX_HEADING_PIECES: usize = 8;
/// The most plain words in an item that has no bullet.
const MAX_ITEM_WORDS: usize = 4;

/// The heading in force.
#[derive(Default)]
pub(super) struct Section {
    marks: Marks,
    /// Whether nothing has followed the heading yet.
    is_empty: bool,
    /// Whether the latest line had a bullet or a number.
    in_bullets: bool,
}

fn is_bullet(pieces: &[Piece]) -> bool {
    match pieces {
        [first, ..] if first.is_punctuation() => true,
        [label, mark, ..] => {
            (label.is_number() || label.text.len() == 1) && matches!(mark.text, "." | ")")
        }
        _ => false,
    }
}

/// What a heading says of its items.
fn governs(heading: &[Piece]) -> Marks {
    let has = |role| heading.iter().any(|piece| piece.is(role));
    let cue = heading.iter().rposition(|piece| piece.is_any([Denial, VerbDenial, Doubt]));
    // "No acute distress:" has said what it denies.
    let open = cue.filter(|&at| {
        heading[at + 1..].iter().all(|piece| {
            piece.is_any([Bridge, Having, Past, Auxiliary])
                || matches!(piece.text, "of" | "for" | "evidence" | "signs" | "known" | "or")
        })
    });
    let is_family = heading.iter().all(|piece| piece.is(Relative) || piece.is(Possessive));
    Marks {
        negated: open.is_some_and(|at| !heading[at].is(Doubt)),
        uncertain: open.is_some_and(|at| heading[at].is(Doubt)),
        historical: has(Past)
            && !has(FalsePast)
            && (heading.len() > 1 || heading[0].text != "history"),
        family: has(FamilyHistory) || is_family && has(Relative),
    }
}

/// A sentence's heading and what follows it. One without a colon is a line of its own.
fn split_heading<'a>(pieces: &'a [Piece<'a>]) -> Option<(&'a [Piece<'a>], &'a [Piece<'a>])> {
    let colon = pieces.iter().take(MAX_HEADING_PIECES).position(|piece| piece.text == ":");
    let (heading, rest) = match (colon, pieces) {
        (Some(at), _) => (&pieces[..at], &pieces[at + 1..]),
        (None, [lead @ .., last]) if last.text == ":" => {
            let clause = lead.iter().rposition(|piece| piece.mention.is_some());
            (&lead[clause.map_or(0, |at| at + 1)..], &[][..])
        }
        // A lone "No" answers the line above.
        (None, [only]) if only.is(Answer) && !only.text.starts_with("denie") => return None,
        // "Former smoker" and "No family history" are statements.
        (None, [first, .., last]) if first.is(Denial) && !last.is(Bridge) => return None,
        (None, [.., last]) if pieces.len() <= 3 && !last.is_punctuation() => {
            (pieces.iter().all(|piece| !piece.is_plain_word()) || last.text == "history")
                .then_some((pieces, &[][..]))?
        }
        _ => return None,
    };
    let is_heading = !heading.is_empty() && heading.iter().all(|piece| piece.mention.is_none());
    is_heading.then_some((heading, rest))
}

impl Section {
    /// Moves on to a sentence that comes after `line_breaks`, and gives the marks that it inherits.
    pub fn advance(&mut self, pieces: &[Piece], line_breaks: usize) -> Marks {
        let has_bullet = line_breaks > 0 && is_bullet(pieces);
        if let Some((heading, rest)) = split_heading(pieces) {
            let marks = governs(heading);
            let has_colon = heading.len() < pieces.len();
            // "Father:" in a family history, and "- Cardiac:" in any list, stay inside it.
            let is_inner =
                has_bullet || self.marks.family && heading.iter().any(|piece| piece.is(Relative));
            let is_title =
                has_colon || marks != Marks::default() || !self.takes(pieces, line_breaks);
            if is_title && !(is_inner && self.marks != Marks::default()) {
                let is_answered = rest.split_first().is_some_and(|(first, after)| {
                    backward::is_empty_answer(first) && backward::ends_item(after)
                        || first.is(NoFindings)
                });
                // A denial or a doubt that has its items on its own line is complete.
                let lasting = Marks { negated: false, uncertain: false, ..marks };
                let marks = match rest {
                    [] => marks,
                    _ if is_answered => Marks::default(),
                    _ => lasting,
                };
                *self = Self { marks, is_empty: rest.is_empty(), in_bullets: false };
                return marks;
            }
        }
        let is_nothing =
            pieces.iter().all(|piece| backward::is_empty_answer(piece) || piece.is_punctuation());
        if is_nothing || !self.takes(pieces, line_breaks) {
            *self = Self::default();
        }
        self.in_bullets = has_bullet || self.in_bullets && line_breaks == 0;
        self.is_empty = false;
        self.marks
    }

    /// Whether a sentence is one more item.
    fn takes(&self, pieces: &[Piece], line_breaks: usize) -> bool {
        let has = |role| pieces.iter().any(|piece| piece.is(role));
        let is_claim = has(Auxiliary) || has(Having) || has(Contrast) || has(LaterClaim);
        let words = pieces.iter().filter(|piece| piece.is_plain_word()).count();
        let is_bare = !is_claim && !has(NewClaim) && words <= MAX_ITEM_WORDS;
        let mut content = pieces.iter().filter(|piece| !piece.is_punctuation());
        let is_short_of_verb = content.all(|piece| !piece.text.ends_with("ed"));
        match line_breaks {
            _ if has(Patient) && !(self.is_empty && self.marks.historical) => false,
            2.. if !(self.is_empty || self.in_bullets && is_bullet(pieces)) => false,
            1.. if is_bullet(pieces) => true,
            _ if self.marks.family && has(Relative) => true,
            1.. if self.in_bullets => false,
            _ if self.is_empty => is_bare || !self.marks.negated,
            0 => is_bare && (self.in_bullets || words <= 1 && is_short_of_verb),
            _ => is_bare,
        }
    }
}
