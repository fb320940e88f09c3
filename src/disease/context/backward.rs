//! Cues that act on the mention before them, and on the list that it ends.

use super::Marks;
use super::cues::{Piece, Role::*};

/// The most pieces between a mention and such a cue.
pub(super) const MAX_GAP: usize = 6;

/// Whether it parts a form's item from its answer.
pub(super) fn is_separator(piece: &Piece) -> bool {
    matches!(piece.text, ":" | "-" | "?" | "=" | "(" | "—" | "|")
}

/// Whether it says that there is nothing to report.
pub(super) fn is_empty_answer(piece: &Piece) -> bool {
    piece.is_any([Answer, NoFindings])
}

/// Whether an answer is complete before `rest`. "Asthma: no wheeze" denies the wheeze.
pub(super) fn ends_item(rest: &[Piece]) -> bool {
    match rest {
        [] => true,
        [_, next, ..] if next.text == ":" => true,
        [next, ..] => next.is_punctuation() && !matches!(next.text, "/" | ":"),
    }
}

/// Whether `pieces` start with a lone "no".
pub(super) fn is_answer(pieces: &[Piece]) -> bool {
    pieces.split_first().is_some_and(|(first, rest)| first.is(Answer) && ends_item(rest))
}

/// Whether a mention comes at once in `rest`, so that a cue before it is about that mention.
pub(super) fn has_object(rest: &[Piece]) -> bool {
    let mut near = rest.iter().take(3);
    let next = near.find(|piece| !(piece.is_plain_word() || piece.is_any([Bridge, Possessive])));
    next.is_some_and(|piece| piece.mention.is_some())
}

/// `rest` from its first piece that is not to be skipped.
fn skip<'a>(rest: &'a [Piece<'a>], skipped: impl Fn(&Piece) -> bool) -> &'a [Piece<'a>] {
    &rest[rest.iter().take(MAX_GAP).take_while(|piece| skipped(piece)).count()..]
}

fn is_dated(rest: &[Piece]) -> bool {
    let is_year = |piece: &Piece| {
        piece.is_number() && piece.text.len() == 4 && matches!(&piece.text[..2], "19" | "20")
    };
    let is_filler = |piece: &Piece| {
        !is_year(piece)
            && (piece.is_plain_word()
                || piece.is_any([Auxiliary, Bridge, Possessive]) && !piece.is(LaterPast)
                || piece.text == "(")
            && !matches!(piece.text, "since" | "began" | "started")
    };
    match skip(rest, is_filler) {
        [cue, after @ ..] if cue.is(LaterPast) => {
            // "In the past week" is the present, and "history of" looks ahead.
            !after.first().is_some_and(|next| next.is_plain_word() || next.mention.is_some())
        }
        [lead, year, ..] if lead.text == "in" => is_year(year),
        _ => matches!(rest, [open, year, ..] if open.text == "(" && is_year(year)),
    }
}

fn is_adverb(piece: &Piece) -> bool {
    piece.is_any([Auxiliary, Bridge]) || piece.is_plain_word() && piece.text.ends_with("ly")
}

/// Whether a mention is denied after its site: "the effusion at the left base has resolved".
fn is_denied_after_site(rest: &[Piece]) -> bool {
    let [lead, site @ ..] = rest else { return false };
    let verb =
        skip(site, |piece| piece.is_plain_word() || piece.is(Possessive) || piece.text == "of");
    matches!(lead.text, "in" | "on" | "at" | "of" | "within")
        && verb.first().is_some_and(|first| first.is(Auxiliary))
        // It is a test that is negative, and people who are excluded.
        && skip(verb, is_adverb).first().is_some_and(|cue| {
            cue.is(LaterDenial)
                && matches!(cue.last, "resolved" | "seen" | "present" | "identified" | "absent")
        })
}

/// Whether a mention names a test that was negative: "the hepatitis panel was negative".
fn has_negative_test(rest: &[Piece]) -> bool {
    let [test, result @ ..] = rest else { return false };
    test.is(Test) && skip(result, is_adverb).first().is_some_and(|cue| cue.text == "negative")
}

/// The subject, if a sentence opens with a list and denies it all: "Ulcers and masses are not seen".
fn denied_subject<'a>(pieces: &'a [Piece<'a>]) -> &'a [Piece<'a>] {
    let is_listed = |piece: &&Piece| {
        piece.mention.is_some()
            || piece.is_conjunction()
            || piece.is_plain_word() && !piece.text.ends_with("ed")
    };
    match pieces.split_at(pieces.iter().take_while(is_listed).count()) {
        (subject, [verb, cue, ..])
            if matches!(verb.text, "are" | "were")
                && cue.is(LaterDenial)
                && matches!(cue.text, "not" | "absent")
                && subject.iter().any(|piece| matches!(piece.text, "and" | "or")) =>
        {
            subject
        }
        _ => &[],
    }
}

/// Whether `rest` denies the very heading that `piece` is: "Allergies: no known drug allergies".
fn denies_heading(piece: &Piece, rest: &[Piece], marks: &[Marks]) -> bool {
    let mut others = rest.iter().filter_map(|other| Some((other.mention?, other.last)));
    rest.first().is_some_and(|next| next.text == ":")
        && others.next().is_some_and(|(other, last)| marks[other].negated && last == piece.text)
        && others.next().is_none()
}

/// Whether a mention only tells who is left out: "patients with cancer were excluded".
fn describes_excluded(before: &[Piece], rest: &[Piece]) -> bool {
    let is_listed =
        |piece: &&Piece| piece.mention.is_some() || piece.is_conjunction() || piece.is_plain_word();
    let lead = before.iter().rev().take(3 * MAX_GAP).find(|piece| !is_listed(piece));
    skip(rest, is_adverb).first().is_some_and(|cue| cue.text == "excluded")
        && lead.is_some_and(|lead| lead.text == "with" || lead.is(Having))
        // "In those with fever, malaria was excluded".
        && !before[0].is(Aside)
        && !before.iter().rev().take(3 * MAX_GAP).any(|piece| piece.is(Contrast) || piece.is(Patient))
}

/// What the pieces after a mention say of it.
fn said(rest: &[Piece]) -> Marks {
    let rest = skip(rest, |piece| piece.text == ")");
    let mut marks = Marks { historical: is_dated(rest), ..Marks::default() };
    if let [cue, after @ ..] = skip(rest, is_adverb) {
        let is_passive = rest[0].is(Auxiliary) && !cue.is(VerbOfBoth);
        let is_own =
            is_passive || !has_object(after) || cue.is(Sign) && !cue.is_any([Denial, VerbDenial]);
        marks.negated =
            cue.is(LaterDenial) && is_own || is_denied_after_site(rest) || has_negative_test(rest);
        // "Asthma is likely to recur" doubts the verb.
        let has_verb = after.first().is_some_and(|next| {
            next.text == "to" || next.is(NewClaim) || next.text.ends_with("ed")
        });
        marks.uncertain =
            cue.is(LaterDoubt) && (is_own && !has_verb || matches!(cue.text, "vs" | "versus"));
    }
    let is_link = |piece: &Piece| {
        piece.is(Possessive) || matches!(piece.text, "in" | "(" | ":" | "-" | "—" | "runs")
    };
    let owner = skip(rest, |piece| is_link(piece) && !piece.is(FamilyHistory));
    marks.family = owner.first().is_some_and(|piece| {
        piece.is(Relative) && owner.len() < rest.len()
            || piece.is(FamilyHistory) && piece.text.starts_with("run")
    });
    marks
}

/// Adds to the marks of a sentence's mentions.
pub(super) fn mark(pieces: &[Piece], marks: &mut [Marks]) {
    for mention in denied_subject(pieces).iter().filter_map(|piece| piece.mention) {
        marks[mention].negated = true;
    }
    let mut shared = Marks::default();
    // "Has asthma, pneumonia was ruled out" is no list: a list has its "and" or its "or".
    let mut is_list = false;
    for (at, piece) in pieces.iter().enumerate().rev() {
        let rest = &pieces[at + 1..];
        let Some(mention) = piece.mention else {
            is_list |= piece.is_conjunction() && piece.text != ",";
            let is_bracket = matches!(piece.text, "(" | ")") && !piece.is(Sign);
            let joins = piece.is_conjunction() && is_list || is_bracket;
            if !joins {
                (shared, is_list) = (Marks::default(), false);
            }
            continue;
        };
        // "She has asthma and pneumonia was ruled out": the asthma has a verb of its own.
        if at > 0 && pieces[at - 1].is(Having) && rest.first().is_some_and(Piece::is_conjunction) {
            shared = Marks { family: shared.family, ..Marks::default() };
        }
        let own = said(rest);
        shared.negated |= own.negated && !describes_excluded(&pieces[..at], rest);
        shared.uncertain |= own.uncertain;
        shared.family |= own.family;
        let is_answered = matches!(skip(rest, |piece| piece.text == ")"),
            [separator, answer @ ..] if is_separator(separator) && is_answer(answer));
        let is_answered = is_answered || denies_heading(piece, rest, marks);
        let marks = &mut marks[mention];
        marks.negated |= shared.negated || is_answered;
        // "Suspected pneumonia was confirmed", or was ruled out.
        let is_confirmed = matches!(skip(rest, is_adverb), [cue, after @ ..]
            if cue.is(Confirmation) && !has_object(after)
                && !pieces[..at].iter().rev().take(MAX_GAP).any(|piece| matches!(piece.text, "if" | "whether")));
        marks.uncertain = marks.uncertain && !is_confirmed && !shared.negated || shared.uncertain;
        marks.historical |= own.historical;
        marks.family |= shared.family;
    }
}
