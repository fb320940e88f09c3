//! The scope of a denial that comes before what it denies.

use super::backward;
use super::boxes;
use super::cues::{Piece, Role::*};
use super::scope::Scope::{
    self, Aside as InAside, BeforeVerb, Closed, InAspect, InClause, InPredicate, InSubject, Open,
};
use super::scope::{DENIAL_REACH, EVIDENCE, Place, SUBJECT_REACH};

/// What these are "of" is denied, though it was there before: "no recurrence of the pain".
const RETURNS: [&str; 3] = ["recurrence", "return", "residue"];

/// How far back the denial of a list is looked for.
const MAX_LIST_PIECES: usize = 24;

/// Whether it can open a clause, and names no disease.
fn is_bare_subject(piece: &Piece) -> bool {
    piece.is(Patient) || matches!(piece.text, "that" | "this" | "there" | "it" | "patient")
}

impl Place<'_> {
    pub fn denial(&self, scope: Scope) -> Scope {
        let piece = self.piece;
        let is_adverb = piece.is_any([Auxiliary, Bridge]) || piece.text.ends_with("ly");
        match scope {
            _ if piece.is(FalseDenial) || self.looks_back() || self.denies_twice() => Closed,
            _ if boxes::opens_task(&piece, self.after) => Closed,
            _ if self.inverts_clause() => InClause,
            _ if self.opens_clause() && (scope.covers() || piece.is(Denial)) => InClause,
            _ if piece.is_any([Denial, VerbOfBoth]) => Open(DENIAL_REACH),
            _ if piece.is(VerbDenial) => BeforeVerb,
            // "Negative edema", and not "Gram negative sepsis".
            _ if matches!(piece.text, "negative" | "neg")
                && (self.before.last())
                    .is_none_or(|last| matches!(last.text, "," | ":" | ";" | "with")) =>
            {
                let is_list = self.after.get(1).is_some_and(|next| next.text == ",");
                if is_list && self.lists_alternatives() { Open(DENIAL_REACH) } else { BeforeVerb }
            }
            // "Nothing in the history to suggest stroke".
            _ if piece.text == "nothing" => InPredicate,
            Closed if self.adds_to_denied_verb() => BeforeVerb,
            Open(_) if self.parts_denied_items() => Open(DENIAL_REACH),
            _ if self.ends_negative_test() => Open(DENIAL_REACH),
            _ if self.ends_bracketed_denial() => Closed,
            // "No filling defect in the arteries to suggest embolism".
            InAside(_) | InPredicate if piece.is(Inference) => Open(DENIAL_REACH),
            // But "no change in the opacity consistent with pneumonia" leaves it standing.
            InAspect
                if piece.is(Inference)
                    && (piece.text == "to" || self.follows(|last| last.is(Aspect))) =>
            {
                Open(DENIAL_REACH)
            }
            Open(_) | InAside(_) if self.starts_sighting() => InPredicate,
            InPredicate if self.resumes_evidence() => Open(DENIAL_REACH),
            InPredicate
                if piece.is_conjunction()
                    || piece.is_any([Contrast, NewClaim, Patient])
                    || matches!(piece.text, ":" | "with") =>
            {
                Closed
            }
            InClause if piece.is(Having) && !self.precedes(is_bare_subject) => Open(DENIAL_REACH),
            InClause if piece.is(Auxiliary) => BeforeVerb,
            InClause if !is_bare_subject(&piece) && !is_adverb => Closed,
            InClause | InPredicate => scope,
            _ if piece.is(SubjectDenial) => InSubject(SUBJECT_REACH),
            BeforeVerb | InSubject(_) if piece.is(Having) => Open(DENIAL_REACH),
            BeforeVerb if piece.mention.is_some() => Open(DENIAL_REACH),
            BeforeVerb if is_adverb => scope,
            BeforeVerb if is_bare_subject(&piece) && self.follows(|last| last.is(Auxiliary)) => {
                scope
            }
            // "There is not much edema", "not currently in pain".
            BeforeVerb if matches!(piece.text, "a" | "an" | "in" | "much" | "significant") => {
                Open(DENIAL_REACH)
            }
            BeforeVerb if EVIDENCE.contains(&piece.text) => Open(DENIAL_REACH),
            // "Did not uncover any bleeding".
            BeforeVerb if piece.is_plain_word() && self.precedes(|next| next.text == "any") => {
                Open(DENIAL_REACH)
            }
            BeforeVerb => Closed,
            Closed => self.resumed_list().unwrap_or(Closed),
            Open(_) if self.has_denied_subject() => Open(DENIAL_REACH),
            Open(left) if self.leads_to_known() => InAside(left),
            InSubject(_) if piece.is(Contrast) || piece.text == ":" => Closed,
            Open(_) if piece.is(Aspect) && !self.follows(|last| last.mention.is_some()) => {
                // "No ischemic change or effusion" goes on.
                let is_member = self.precedes(Piece::is_conjunction) || self.after.is_empty();
                if is_member { scope } else { InAspect }
            }
            InAspect if self.starts_claim() || self.starts_own_clause() => Closed,
            InAspect if piece.text == "," && self.lists_alternatives() => Open(DENIAL_REACH),
            // "No change in vision or headache", "no increase in size or new bleeding".
            InAspect
                if matches!(piece.text, "or" | ",")
                    && (self.follows(Piece::is_plain_word)
                        && self.has_near(["change", "changes"])
                        || self.precedes(|next| next.text == "new")) =>
            {
                Open(DENIAL_REACH)
            }
            Open(_) if self.ends_phrase_at_comma() => Closed,
            Open(_) | InAside(_) if self.starts_finding() => Closed,
            InAspect => scope,
            // "No fever, cough persists".
            Open(_) | InAside(_) if self.starts_own_clause() => Closed,
            _ => self.phrase(scope, DENIAL_REACH),
        }
    }

    /// Whether this "without" tells what an activity brings on: "cannot walk *without* pain".
    fn denies_twice(&self) -> bool {
        let earlier = self.before.iter().rev().take(2 * backward::MAX_GAP);
        let mut clause = earlier.take_while(|piece| {
            piece.mention.is_none()
                && !piece.is_any([Contrast, NewClaim])
                && !piece.is_conjunction()
        });
        self.piece.text == "without"
            && clause.any(|piece| {
                matches!(piece.text, "cannot" | "can" | "couldn" | "unable") && piece.is(VerbDenial)
            })
    }

    /// Whether a clause with a bare subject comes after this word: "think *that he* has".
    fn opens_clause(&self) -> bool {
        self.piece.is(Belief)
            && self.precedes(is_bare_subject)
            && self.after.iter().take(4).any(|next| next.is_any([Auxiliary, Having]))
    }

    /// Whether a verb and then its subject come after this denial: "*nor* does he have".
    fn inverts_clause(&self) -> bool {
        matches!(self.piece.last, "nor" | "neither" | "time" | "point")
            && self.piece.is(Denial)
            && matches!(self.after, [verb, subject, ..] if verb.is(Auxiliary) && is_bare_subject(subject))
    }

    /// Whether this is a verb of having, and its subject is denied: "neither kidney *shows*".
    fn has_denied_subject(&self) -> bool {
        let [first, subject @ ..] = self.before else { return false };
        self.piece.is(Having)
            && !self.piece.is(Auxiliary)
            && matches!(first.text, "no" | "neither")
            && (1..=3).contains(&subject.len())
            && subject.iter().all(Piece::is_plain_word)
    }

    /// Whether this leads to something that is taken as known: "no spread *of* the pain".
    fn leads_to_known(&self) -> bool {
        matches!(self.piece.text, "of" | "that")
            && self.precedes(|next| matches!(next.text, "the" | "his" | "her"))
            && !self.follows(|last| {
                last.is(Past) || [EVIDENCE, RETURNS].as_flattened().contains(&last.text)
            })
    }

    /// Whether this verb only says that the subject was seen: "no opacity *is* seen".
    fn starts_sighting(&self) -> bool {
        let is_relative = self.follows(|last| matches!(last.text, "that" | "would"));
        self.piece.is(Auxiliary)
            && self.precedes(|next| next.is(Sighting) || is_relative && next.is(Inference))
    }

    /// Whether this carries on a denial that seemed over: "did not fall *or* have a seizure",
    /// "without difficulty *or* dizziness".
    fn adds_to_denied_verb(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(backward::MAX_GAP);
        let lead = earlier.find(|piece| !piece.is_plain_word() && !piece.is(Possessive));
        let is_or = self.piece.text == "or";
        let is_listed = self.piece.text == "," && self.lists_alternatives();
        lead.is_some_and(|lead| {
            lead.is(VerbDenial)
                && (is_or || is_listed && self.precedes(|next| next.mention.is_some()))
                || lead.is(FalseDenial)
                    && lead.text == "without"
                    && lead.last != "contrast"
                    && (is_or || is_listed)
        })
    }

    /// The scope of a denied list that goes on here, after a member with a clause in it: "no pain
    /// when he walks, *or* numbness", "did not fall, faint *or* have a seizure".
    fn resumed_list(&self) -> Option<Scope> {
        let is_joint = self.piece.text == "or"
            || self.piece.text == ","
                && self.precedes(|next| next.mention.is_some())
                && self.lists_alternatives();
        // After a disease that stands, the list is that disease's.
        let member = self.before.iter().rfind(|piece| piece.text != ",")?;
        if !is_joint || member.mention.is_some() {
            return None;
        }
        let recent = &self.before[self.before.len().saturating_sub(MAX_LIST_PIECES)..];
        let at = recent.iter().rposition(|piece| piece.is_any([Denial, VerbDenial]))?;
        let starts_statement = |pair: &[Piece]| {
            pair[1].is_any([Contrast, Doubt])
                || pair[1].is_any([Auxiliary, Having, LaterClaim])
                    && pair[0].text != "that"
                    && !pair[1].text.ends_with("ing")
                || matches!(
                    pair[1].text,
                    "and" | "if" | ":" | "because" | "due" | "secondary" | "positive"
                )
        };
        match recent[at..].windows(2).any(starts_statement) {
            false if recent[at].is(Denial) => Some(Open(DENIAL_REACH)),
            false if self.precedes(|next| next.is(Having)) => Some(BeforeVerb),
            _ => None,
        }
    }

    /// Whether this semicolon is one of several in a list: "denies fever; chills; nausea".
    fn parts_denied_items(&self) -> bool {
        let mut item =
            self.after.iter().take(3).take_while(|piece| !matches!(piece.text, ";" | "."));
        let earlier = || self.before.iter().rev().take(MAX_LIST_PIECES);
        self.piece.text == ";"
            && item.all(|piece| piece.mention.is_some() || piece.text == "or")
            && earlier().chain(self.after.iter().take(3)).any(|piece| piece.text == ";")
            && earlier().any(|piece| matches!(piece.text, "denies" | "denied" | "negative"))
    }

    /// Whether this comma is no list's: "Without a vaccine, measles spreads", "no appetite, and nausea".
    fn ends_phrase_at_comma(&self) -> bool {
        let is_opening = self
            .before
            .first()
            .is_some_and(|first| matches!(first.text, "without" | "despite" | "with" | "in"))
            && self.before.iter().take(3).any(|piece| piece.is(Denial));
        let earlier = self.before.iter().rev().take(backward::MAX_GAP);
        let joins_clauses = self.precedes(|next| next.text == "and")
            && earlier.take_while(|piece| !piece.is(Denial)).all(|piece| piece.text != ",");
        // "No known drug allergies" and "no acute distress" are complete in themselves.
        let is_formula = self
            .follows(|last| matches!(last.last, "allergies" | "allergy" | "distress"))
            && self.has_near(["no", "known", "acute", "apparent"]);
        // So is "diabetes without complications".
        let ends_name = matches!(self.before, [.., name, cue, last]
            if name.mention.is_some() && cue.text == "without" && last.is_plain_word());
        self.piece.text == ","
            && (is_opening || joins_clauses || is_formula || ends_name)
            && !self.lists_alternatives()
    }

    /// Whether a graded or timed finding comes next: "no stenosis, mild regurgitation", "no fall,
    /// pain since Monday".
    fn starts_finding(&self) -> bool {
        let is_timed = self.follows(Piece::is_plain_word)
            && matches!(self.after, [name, lead, time, ..] if name.mention.is_some()
                && (matches!(lead.text, "since" | "twice") || matches!(lead.text, "for" | "x") && time.is_number()));
        matches!(self.piece.text, "," | "and")
            && (is_timed || self.precedes(|next| next.is(Degree)))
            && !self.lists_alternatives()
    }

    /// Whether this is the "for" of "a negative stress test for" or "was negative at rest for".
    fn ends_negative_test(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(backward::MAX_GAP + 2);
        let is_between = |piece: &&Piece| {
            piece.is_plain_word() || piece.text == "/" || matches!(piece.text, "at" | "on" | "by")
        };
        self.piece.text == "for"
            && earlier
                .find(|piece| !is_between(piece))
                .is_some_and(|piece| piece.text == "negative")
            && (self.follows(|last| last.is(Test))
                || earlier.next().is_some_and(|verb| verb.is(Auxiliary)))
    }

    /// Whether this mention only says what a remedy is for: "no *pain* medication".
    pub fn names_remedy(&self) -> bool {
        self.precedes(|next| next.is(Remedy))
    }

    /// Whether this bracket closes around a denial: "cough (no fever) and headache".
    fn ends_bracketed_denial(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(2 * backward::MAX_GAP);
        let mut inside = earlier.clone().take_while(|piece| piece.text != "(");
        self.piece.text == ")"
            && inside.any(|piece| piece.is(Denial))
            && earlier.any(|piece| piece.text == "(")
    }

    /// Whether a minus sign comes before this piece: "-fever, +cough". A dash that opens a line
    /// is a bullet, unless the sentence `has_signs`.
    pub fn follows_minus(&self, has_signs: bool) -> bool {
        let [earlier @ .., dash] = self.before else { return false };
        let opens_item = earlier.last().is_none_or(|last| matches!(last.text, "," | ";" | ":"));
        let is_sign = match earlier.last() {
            Some(last) if last.text == "," => dash.leans_forward || has_signs,
            _ => has_signs && (dash.leans_forward || opens_item && !earlier.is_empty()),
        };
        matches!(dash.text, "-" | "−") && is_sign
    }

    /// Whether this comma or "and" comes before a mention with a verb of its own.
    fn starts_own_clause(&self) -> bool {
        let mut rest = self.after.iter().take(backward::MAX_GAP);
        matches!(self.piece.text, "," | "and")
            && rest.find(|piece| !piece.is_plain_word()).is_some_and(|next| next.mention.is_some())
            && rest.find(|piece| !piece.is(Auxiliary)).is_some_and(|verb| verb.is(LaterClaim))
    }
}
