//! Cues that act on what follows them.

use super::Marks;
use super::backward;
use super::cues::{Piece, Role::*};

/// How many plain words a cue reaches across. In a list, the count starts anew at each member.
const DENIAL_REACH: u8 = 9;
const DOUBT_REACH: u8 = 5;
const PAST_REACH: u8 = 7;
const FAMILY_REACH: u8 = 14;
/// How many plain words may come between a subject and its verb.
const SUBJECT_REACH: u8 = 8;

/// What these are "of" is denied with them, however far away it stands.
const EVIDENCE: [&str; 3] = ["evidence", "sign", "signs"];
/// So is what these are of, though it was there before: "no recurrence of the pain".
const RETURNS: [&str; 3] = ["recurrence", "return", "residue"];

/// How far a cue has come. Each number is the plain words that it may still cross.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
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

use Scope::{
    Aside as InAside, BeforeVerb, Closed, InAspect, InClause, InPredicate, InSubject, Open,
};

impl Scope {
    fn opened_if(is_open: bool, reach: u8) -> Self {
        if is_open { Open(reach) } else { Closed }
    }

    fn covers(self) -> bool {
        matches!(self, Open(_) | BeforeVerb)
    }

    fn after_word(self) -> Self {
        match self {
            Open(left @ 1..) => Open(left - 1),
            InAside(left @ 1..) => InAside(left - 1),
            InSubject(left @ 1..) => InSubject(left - 1),
            _ => Closed,
        }
    }
}

/// Whether it can open a clause, and names no disease.
fn is_bare_subject(piece: &Piece) -> bool {
    piece.is(Patient) || matches!(piece.text, "that" | "this" | "there" | "it" | "patient")
}

/// A piece with its neighbours.
struct Place<'a> {
    before: &'a [Piece<'a>],
    piece: Piece<'a>,
    after: &'a [Piece<'a>],
}

impl<'a> Place<'a> {
    fn follows(&self, test: impl Fn(&Piece<'a>) -> bool) -> bool {
        self.before.last().is_some_and(test)
    }

    fn precedes(&self, test: impl Fn(&Piece<'a>) -> bool) -> bool {
        self.after.first().is_some_and(test)
    }

    fn has_near<const N: usize>(&self, words: [&str; N]) -> bool {
        self.before.iter().rev().take(backward::MAX_GAP).any(|piece| words.contains(&piece.text))
    }

    /// Whether this colon ends a new heading, and not the cue's own: "Denies: fever".
    fn ends_heading(&self) -> bool {
        self.piece.text == ":" && self.follows(Piece::is_plain_word)
    }

    /// Whether a new statement starts here, which ends a scope that is a noun phrase.
    fn starts_claim(&self) -> bool {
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
        let numbers_item =
            piece.is_number() && self.precedes(|next| next.text == ")") && !self.has_near(["("]);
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
    fn looks_back(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(backward::MAX_GAP);
        let subject = earlier.find(|piece| !piece.is_any([Auxiliary, Bridge]));
        let is_passive = self.follows(|last| last.is(Auxiliary))
            && !self.precedes(|next| next.mention.is_some());
        (self.piece.is_any([LaterDenial, LaterDoubt, LaterPast])
            && (is_passive || !backward::has_object(self.after))
            && subject.is_some_and(|subject| subject.mention.is_some())
            && !matches!(self.piece.text, "vs" | "versus"))
            || (self.piece.is(Answer)
                && self.follows(backward::is_separator)
                && backward::ends_item(self.after))
    }

    /// Moves on a scope that covers a noun phrase, or a list of them.
    fn phrase(&self, scope: Scope, reach: u8) -> Scope {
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
            InAside(left) if self.resumes_evidence() => Open(left),
            // "Denies at this time any pain".
            InAside(_) if piece.text == "any" && !self.follows(|last| last.is(Aside)) => {
                Open(reach)
            }
            Open(left) if piece.is(Aside) => InAside(left),
            _ if piece.is_plain_word() => scope.after_word(),
            _ => scope,
        }
    }

    fn denial(&self, scope: Scope) -> Scope {
        let piece = self.piece;
        let is_adverb = piece.is_any([Auxiliary, Bridge]) || piece.text.ends_with("ly");
        match scope {
            _ if piece.is(FalseDenial) || self.looks_back() => Closed,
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
            InClause if piece.is(Having) => Open(DENIAL_REACH),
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

    /// Whether a clause with a bare subject comes after this word: "think *that he* has".
    fn opens_clause(&self) -> bool {
        self.piece.is(Belief)
            && self.precedes(is_bare_subject)
            && self.after.iter().take(4).any(|next| next.is_any([Auxiliary, Having]))
    }

    /// Whether this belongs to a noun some way back: "no evidence was found at this time *of*".
    fn resumes_evidence(&self) -> bool {
        let mut earlier = self.before.iter().rev().take(backward::MAX_GAP);
        match self.piece.text {
            "of" => self.has_near(EVIDENCE) || self.has_near(["history"]),
            "for" => (earlier.find(|piece| piece.text == "of" || piece.text == "evidence"))
                .is_some_and(|lead| lead.text == lead.last && lead.text == "evidence"),
            _ => false,
        }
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

    /// Whether this comma is no list's: "Without a vaccine, measles spreads", "no appetite, and nausea".
    fn ends_phrase_at_comma(&self) -> bool {
        let is_opening = self
            .before
            .first()
            .is_some_and(|first| matches!(first.text, "without" | "despite" | "with" | "in"))
            && self.before.iter().take(3).any(|piece| piece.is(Denial));
        let joins_clauses = self.precedes(|next| next.text == "and") && !self.has_near([","]);
        // "No known drug allergies" and "no acute distress" are complete in themselves.
        let is_formula = self
            .follows(|last| matches!(last.last, "allergies" | "allergy" | "distress"))
            && self.has_near(["known", "acute", "apparent"]);
        // So is "diabetes without complications".
        let ends_name = matches!(self.before, [.., name, cue, last]
            if name.mention.is_some() && cue.text == "without" && last.is_plain_word());
        self.piece.text == ","
            && (is_opening || joins_clauses || is_formula || ends_name)
            && !self.lists_alternatives()
    }

    /// Whether a graded finding comes next: "no stenosis, mild regurgitation".
    fn starts_finding(&self) -> bool {
        matches!(self.piece.text, "," | "and")
            && self.precedes(|next| next.is(Degree))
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
    fn names_remedy(&self) -> bool {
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
    fn follows_minus(&self, has_signs: bool) -> bool {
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

    fn doubt(&self, scope: Scope) -> Scope {
        // "?Pneumonia" is a note's shorthand.
        let is_query = self.piece.text == "?" && self.precedes(|next| next.mention.is_some());
        match scope {
            _ if self.looks_back() => Closed,
            _ if self.piece.is(Doubt) || is_query => Open(DOUBT_REACH),
            _ if self.piece.is_any([Denial, Past]) => Closed,
            // "Possible pneumonia, diabetes" lists a second problem, unless it goes on to an "or".
            Open(_) if self.piece.text == "," && !self.lists_alternatives() => Closed,
            _ => self.phrase(scope, DOUBT_REACH),
        }
    }

    fn lists_alternatives(&self) -> bool {
        let rest = self.after.iter().take(2 * usize::from(DOUBT_REACH));
        let mut list = rest.take_while(|piece| !piece.is_any([Contrast, NewClaim, Denial]));
        list.any(|piece| matches!(piece.text, "or" | "vs" | "versus"))
            || self.before.iter().rev().take(4 * usize::from(DOUBT_REACH)).any(|piece| {
                matches!(piece.text, "differential" | "ddx" | "possibilities" | "call" | "return")
            })
    }

    fn past(&self, scope: Scope) -> Scope {
        match scope {
            // "Prior resection and atelectasis" dates only the resection.
            Open(_)
                if self.follows(|cue| {
                    cue.is(Past) && matches!(cue.text, "prior" | "previous" | "status" | "s")
                }) && self.piece.is_plain_word() =>
            {
                Open(1)
            }
            _ if self.piece.is(FalsePast) || self.looks_back() => Closed,
            // A bare "History:" heads the present complaint.
            _ if self.piece.text == "history"
                && self.before.is_empty()
                && self.precedes(|next| next.text == ":") =>
            {
                Closed
            }
            _ if self.piece.is(Past) => Open(PAST_REACH),
            _ => self.phrase(scope, PAST_REACH),
        }
    }

    fn family(&self, scope: Scope) -> Scope {
        let piece = self.piece;
        let is_companion = || {
            let mut earlier = self.before.iter().rev().take(backward::MAX_GAP);
            let lead = earlier.find(|piece| !piece.is(Possessive));
            lead.is_some_and(|lead| lead.is(Companion)) && !self.precedes(|next| next.text == "who")
        };
        let leads_to_disease = piece.is(Having)
            || piece.mention.is_some()
            || matches!(piece.text, "with" | ":" | "-" | "—" | "(" | "'s" | "died");
        match scope {
            _ if piece.is(FamilyHistory) => Open(FAMILY_REACH),
            _ if piece.is_any([Contrast, Patient]) => Closed,
            // "Family history: negative, gout flared".
            Open(_) if backward::is_empty_answer(&piece) && backward::ends_item(self.after) => {
                if self.follows(backward::is_separator) {
                    Closed
                } else {
                    scope
                }
            }
            Closed if piece.is(Relative) && !is_companion() => InSubject(SUBJECT_REACH),
            InSubject(_) if piece.is_any([Informant, VerbDenial]) && !self.denies_having() => {
                Closed
            }
            InSubject(_) if leads_to_disease => Open(FAMILY_REACH),
            InSubject(_) if piece.is(Aside) && piece.text != "at" => Closed,
            _ if self.ends_heading() => Closed,
            Open(_) if piece.is(Relative) => Open(FAMILY_REACH),
            _ if piece.is_plain_word() => scope.after_word(),
            _ => scope,
        }
    }

    fn denies_having(&self) -> bool {
        self.piece.is(VerbDenial) && self.precedes(|next| next.is(Having))
    }
}

/// Marks the mentions of a sentence, at whose start the `inherited` marks hold.
pub(super) fn mark(pieces: &[Piece], inherited: Marks, marks: &mut [Marks]) {
    let mut denial = Scope::opened_if(inherited.negated, DENIAL_REACH);
    let mut doubt = Scope::opened_if(inherited.uncertain, DOUBT_REACH);
    let (mut past, mut family) = (Closed, Closed);
    let has_signs = pieces.windows(3).any(|run| {
        let is_sign = match run[1].text {
            "+" => run[1].leans_forward || run[0].is_punctuation(),
            "-" | "−" => run[1].leans_forward && run[0].text == ",",
            _ => false,
        };
        is_sign && run[2].mention.is_some()
    }) || pieces.first().is_some_and(|first| first.text == "+");
    for (at, &piece) in pieces.iter().enumerate() {
        let place = Place { before: &pieces[..at], piece, after: &pieces[at + 1..] };
        family = place.family(family);
        if let Some(mention) = piece.mention {
            let is_prefixed = matches!(place.before, [.., non, hyphen] if (non.text, hyphen.text) == ("non", "-"));
            marks[mention] = Marks {
                negated: denial.covers() && !place.names_remedy()
                    || place.follows_minus(has_signs)
                    || (is_prefixed && piece.text.ends_with("ic")),
                uncertain: doubt.covers() && !denial.covers(),
                historical: inherited.historical || past.covers(),
                family: inherited.family || family.covers(),
            };
        }
        (denial, doubt, past) = (place.denial(denial), place.doubt(doubt), place.past(past));
    }
}
