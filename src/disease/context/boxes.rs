//! Reads a form's check boxes as the words that they stand for.

use super::backward::is_separator;
use super::cues::{Piece, Role::*};

fn is_box(piece: &Piece) -> bool {
    piece.is_any([Ticked, Unticked])
}

/// Leaves only the ticked answer of each "☐ Yes ☑ No", after a colon.
pub(super) fn keep_ticked_answers(pieces: &mut Vec<Piece>) {
    if !pieces.iter().any(is_box) {
        return;
    }
    let trails = pieces.last().is_some_and(is_box);
    let (mut kept, mut rest) = (Vec::with_capacity(pieces.len()), &pieces[..]);
    while let [first, after @ ..] = rest {
        let pair = after.first().map(|next| if trails { (next, first) } else { (first, next) });
        let Some((tick, answer)) =
            pair.filter(|(tick, answer)| is_box(tick) && matches!(answer.text, "yes" | "no"))
        else {
            kept.push(*first);
            rest = after;
            continue;
        };
        if tick.is(Ticked) {
            let is_led = kept.last().is_none_or(is_separator);
            kept.extend([Piece::mark(":"), *answer].into_iter().skip(usize::from(is_led)));
        }
        rest = &after[1..];
    }
    *pieces = kept;
}

/// Whether an empty box opens a task, as in "☐ Diabetes education", and so denies nothing.
pub(super) fn opens_task(piece: &Piece, after: &[Piece]) -> bool {
    piece.is(Unticked) && after.get(1).is_some_and(|next| !is_box(next) && !next.is_punctuation())
}
