//! Cues that act on what follows them.

use super::Marks;
use super::backward;
use super::cues::{Piece, Role::*};
use super::scope::Scope::{self, Closed, InSubject, Open};
use super::scope::{DENIAL_REACH, DOUBT_REACH, FAMILY_REACH, PAST_REACH, Place, SUBJECT_REACH};

impl Place<'_> {
    fn doubt(&self, scope: Scope) -> Scope {
        // "?Pneumonia" is a note's shorthand, and "favor pneumonia" a report's.
        let is_query = matches!(self.piece.text, "?" | "favor" | "favour")
            && self.precedes(|next| next.mention.is_some());
        // "Whether her gout is controlled" takes the gout as known.
        let names_known = matches!(self.piece.text, "her" | "his" | "the")
            && !self.piece.is(Patient)
            && self.follows(|cue| cue.is(Doubt) && matches!(cue.last, "whether" | "if" | "for"));
        match scope {
            _ if self.looks_back() || names_known => Closed,
            _ if self.piece.is(Doubt) || is_query => Open(DOUBT_REACH),
            _ if self.piece.is_any([Denial, Past]) => Closed,
            Open(_) if self.leads_to_doubted_cause() || self.opens_question() => scope,
            // "Possible pneumonia, diabetes" lists a second problem, unless it goes on to an "or".
            Open(_) if self.piece.text == "," && !self.lists_alternatives() => Closed,
            _ => self.phrase(scope, DOUBT_REACH),
        }
    }

    /// Whether this is the link in "likely *due to* gout".
    fn leads_to_doubted_cause(&self) -> bool {
        const LINKS: [&str; 6] = ["due", "secondary", "from", "related", "caused", "by"];
        let mut words = std::iter::once(&self.piece).chain(self.before.iter().rev().take(2));
        let lead = words.find(|piece| !LINKS.contains(&piece.text));
        LINKS.contains(&self.piece.text) && lead.is_some_and(|lead| lead.is(Doubt))
    }

    /// Whether this is the subject or the verb in "unclear whether *she has* gout".
    fn opens_question(&self) -> bool {
        let is_part = |piece: &Piece| {
            piece.is_any([Patient, Having, Auxiliary]) || matches!(piece.text, "there" | "this")
        };
        let lead = self.before.iter().rev().take(4).find(|piece| !is_part(piece));
        is_part(&self.piece) && lead.is_some_and(|lead| matches!(lead.last, "whether" | "if"))
    }

    /// Whether this leads from a history to its items: "history *is notable for* gout".
    fn leads_to_history(&self) -> bool {
        let lists = |piece: &Piece| {
            matches!(
                piece.text,
                "significant" | "notable" | "remarkable" | "positive" | "pertinent"
            )
        };
        lists(&self.piece) && self.follows(|last| last.is_any([Past, Auxiliary]))
            || self.piece.is(Auxiliary)
                && self.follows(|last| last.is(Past))
                && self.after.iter().take(2).any(lists)
    }

    fn past(&self, scope: Scope) -> Scope {
        match scope {
            Open(_) if self.leads_to_history() => scope,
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
