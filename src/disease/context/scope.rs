//! How far a cue reaches, and what ends the reach of any kind of cue.

use super::backward;
use super::cues::{Piece, Role::*};

/// How many plain words a cue reaches across. In a list, the count starts anew at each member.
pub(super) const DENIAL_REACH: u8 = 9;
pub(super) const DOUBT_REACH: u8 = 5;
pub(super) const PAST_REACH: u8 = 7;
pub(super) const FAMILY_REACH: u8 = 14;
/// How many plain words may come between a subject and its verb.
pub(super) const SUBJECT_REACH: u8 = 8;

/// What these are "of" is denied with them, however far away it stands.
pub(super) const EVIDENCE: [&str; 3] = ["evidence", "sign", "signs"];

/// How far a cue has come. Each number is the plain words that it may still cross.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Closed,
    /// After "not": it opens if a disease or a verb of having comes at once.
    BeforeVerb,
    /// After "no patient" or "her father": it opens at a verb of having.
    InSubject(u8),
    Open(u8),
    /// In a phrase such as "from his gout", which is not the cue's.
    Aside(u8),
    /// After "no change": only the next comma leads back to what is denied.
    InAspect,
    /// After "not think that": it opens at the verb, if the subject is the patient or a pronoun.
    InClause,
    /// After "no opacity is seen": only an inference leads back to what is denied.
    InPredicate,
}

use Scope::{Aside as InAside, BeforeVerb, Closed, InSubject, Open};

impl Scope {
    pub fn opened_if(is_open: bool, reach: u8) -> Self {
        if is_open { Open(reach) } else { Closed }
    }

    pub fn covers(self) -> bool {
        matches!(self, Open(_) | BeforeVerb)
    }

    pub fn after_word(self) -> Self {
        match self {
            Open(left @ 1..) => Open(left - 1),
            InAside(left @ 1..) => InAside(left - 1),
            InSubject(left @ 1..) => InSubject(left - 1),
            _ => Closed,
        }
    }
}

/// A piece with its neighbours.
pub(super) struct Place<'a> {
    pub before: &'a [Piece<'a>],
    pub piece: Piece<'a>,
    pub after: &'a [Piece<'a>],
}

impl<'a> Place<'a> {
    pub fn follows(&self, test: impl Fn(&Piece<'a>) -> bool) -> bool {
        self.before.last().is_some_and(test)
    }

    pub fn precedes(&self, test: impl Fn(&Piece<'a>) -> bool) -> bool {
        self.after.first().is_some_and(test)
    }

    pub fn has_near<const N: usize>(&self, words: [&str; N]) -> bool {
        self.before.iter().rev().take(backward::MAX_GAP).any(|piece| words.contains(&piece.text))
    }

    /// Whether this colon ends a new heading, and not the cue's own: "Denies: fever".
    pub fn ends_heading(&self) -> bool {
        self.piece.text == ":" && self.follows(Piece::is_plain_word)
    }

    /// Whether a new statement starts here, which ends a scope that is a noun phrase.
    pub fn starts_claim(&self) -> bool {
        let piece = self.piece;
        // "Denies having", "no history of being" and "may have had" go on.
        let continues_cue = piece.text.ends_with("ing")
            || self.follows(|cue| cue.is_any([Denial, Doubt, Having, Auxiliary, VerbOfBoth]));
        // So do "no evidence of sustained tachycardia" and "no seen or reported bleeding".
        let is_adjective = piece.text.ends_with("ed")
            && self.follows(|last| matches!(last.text, "of" | "or" | "any"));
        let is_past_tense = piece.is_plain_word()
            && piece.text.ends_with("ed")
            && self.follows(|last| last.mention.is_some());
        // "No pain reported or swelling seen".
        let goes_on = piece.text.ends_with("ed") && self.precedes(|next| next.text == "or");
        // "1) No varices 2) Gastritis".
        let numbers_item = piece.is_number()
            && self.precedes(|next| next.text == ")")
            && !self.has_near(["("])
            && !self.before.is_empty();
        piece.is_any([Contrast, NewClaim])
            || piece.is(Patient) && !piece.is(Past)
            || numbers_item
            || self.ends_heading()
            || is_past_tense && !goes_on
            || (piece.is_any([Auxiliary, Having])
                && !continues_cue
                && !is_adjective
                && !goes_on
                && !self.is_cause_noun())
    }

    /// "Cause", "report" and their like are nouns before "of".
    fn is_cause_noun(&self) -> bool {
        self.precedes(|next| next.text == "of")
    }

    /// Whether the cue here is about what came before it: "gout was ruled out", "Gout: no".
    pub fn looks_back(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(backward::MAX_GAP);
        let subject = earlier.find(|piece| !piece.is_any([Auxiliary, Bridge]));
        let is_passive = self.follows(|last| last.is(Auxiliary))
            && !self.precedes(|next| next.mention.is_some());
        (self.piece.is_any([LaterDenial, LaterDoubt, LaterPast])
            && (is_passive || !backward::has_object(self.after))
            && subject.is_some_and(|subject| subject.mention.is_some())
            && !matches!(self.piece.text, "vs" | "versus")
            && !self.precedes(|next| matches!(next.text, "due" | "secondary")))
            || (self.piece.is(Answer)
                && self.follows(backward::is_separator)
                && backward::ends_item(self.after))
    }

    /// Moves on a scope that covers a noun phrase, or a list of them.
    pub fn phrase(&self, scope: Scope, reach: u8) -> Scope {
        let piece = self.piece;
        match scope {
            Open(_) | InAside(_) if self.starts_claim() => Closed,
            Open(_) | InAside(_) if piece.is_conjunction() => match scope {
                // "No pain from his gout and arthritis" lists causes.
                InAside(_)
                    if piece.text == "and" && self.follows(|last| last.mention.is_some()) =>
                {
                    scope
                }
                _ => Open(reach),
            },
            // "No evidence on this scan of pneumonia".
            Open(left) | InAside(left) if self.resumes_evidence() => Open(left),
            // "Denies at this time any pain".
            InAside(_) if piece.text == "any" && !self.follows(|last| last.is(Aside)) => {
                Open(reach)
            }
            Open(left) if piece.is(Aside) => InAside(left),
            _ if piece.is_plain_word() => scope.after_word(),
            _ => scope,
        }
    }

    /// Whether this belongs to a noun some way back: "no evidence was found at this time *of*".
    pub fn resumes_evidence(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(backward::MAX_GAP);
        match self.piece.text {
            "of" => self.has_near(EVIDENCE) || self.has_near(["history"]),
            "for" => (earlier.find(|piece| piece.text == "of" || piece.text == "evidence"))
                .is_some_and(|lead| lead.text == lead.last && lead.text == "evidence"),
            _ => false,
        }
    }

    pub fn lists_alternatives(&self) -> bool {
        let rest = self.after.iter().take(2 * usize::from(DOUBT_REACH));
        let mut list = rest.take_while(|piece| !piece.is_any([Contrast, NewClaim, Denial]));
        list.any(|piece| matches!(piece.text, "or" | "vs" | "versus"))
            || self.before.iter().rev().take(4 * usize::from(DOUBT_REACH)).any(|piece| {
                matches!(
                    piece.text,
                    "differential" | "ddx" | "possibilities" | "call" | "return" | "seek"
                )
            })
    }
}
