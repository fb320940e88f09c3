//! Marks mentions that are denied, or that belong to a relative.
//!
//! As in NegEx and ConText, a cue reaches forward until something ends its scope, and a few cues
//! act on what comes just before them.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::document::Document;
use super::tokens;

/// How many words outside mentions a cue reaches across.
const DENIAL_REACH: usize = 7;
const FAMILY_REACH: usize = 14;
/// How many tokens may stand between a mention and a cue that follows it.
const LOOK_AHEAD: usize = 6;
/// The most tokens in a heading such as "Past medical history:".
const MAX_HEADING_TOKENS: usize = 5;

/// What a cue phrase does. `cues.txt` lists the phrases under these names, and explains them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Denial,
    FalseDenial,
    LaterDenial,
    FormDenial,
    Auxiliary,
    Contrast,
    NewClaim,
    Relative,
    Informant,
    Companion,
    Patient,
    OwnerLink,
}

/// Cue phrases as lists of tokens, by their first token.
type Lexicon = FxHashMap<&'static str, Vec<(Role, Vec<&'static str>)>>;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    for (name, phrases) in
        include_str!("../../kb/diseases/cues.txt").lines().filter_map(|line| line.split_once('\t'))
    {
        let role = match name {
            "denial" => Role::Denial,
            "false-denial" => Role::FalseDenial,
            "later-denial" => Role::LaterDenial,
            "form-denial" => Role::FormDenial,
            "auxiliary" => Role::Auxiliary,
            "contrast" => Role::Contrast,
            "new-claim" => Role::NewClaim,
            "relative" => Role::Relative,
            "informant" => Role::Informant,
            "companion" => Role::Companion,
            "patient" => Role::Patient,
            "owner-link" => Role::OwnerLink,
            _ => unreachable!("cues.txt names an unknown role, {name}"),
        };
        for phrase in phrases.split('|') {
            let words: Vec<_> = tokens::split(phrase).map(|range| &phrase[range]).collect();
            lexicon.entry(words[0]).or_default().push((role, words));
        }
    }
    lexicon
});

/// The scopes of one document's cues, as a flag for each token.
pub(super) struct Cues<'a> {
    document: &'a Document<'a>,
    in_mention: Vec<bool>,
    denied: Vec<bool>,
    of_relative: Vec<bool>,
}

impl<'a> Cues<'a> {
    pub fn new(document: &'a Document<'a>, mentions: impl Iterator<Item = Range<usize>>) -> Self {
        let flags = vec![false; document.tokens.len()];
        let mut cues =
            Self { document, in_mention: flags.clone(), denied: flags.clone(), of_relative: flags };
        mentions.for_each(|tokens| cues.in_mention[tokens].fill(true));
        let mut in_family_section = false;
        for sentence in &document.sentences {
            in_family_section = cues.is_family_section(sentence, in_family_section);
            cues.of_relative[sentence.clone()].fill(in_family_section);
            if cues.in_mention[sentence.clone()].contains(&true) {
                cues.spread_forward(sentence);
                cues.spread_backward(sentence);
            }
        }
        cues
    }

    pub fn is_negated(&self, mention: &Range<usize>) -> bool {
        self.denied[mention.start]
    }

    pub fn is_family(&self, mention: &Range<usize>) -> bool {
        self.of_relative[mention.start]
    }

    /// The end of the longest cue of `role` that starts at token `at`, outside every mention.
    fn cue(&self, role: Role, at: usize, sentence: &Range<usize>) -> Option<usize> {
        let rest = self
            .document
            .tokens
            .get(at..sentence.end)
            .filter(|rest| !rest.is_empty() && !self.in_mention[at])?;
        let phrases =
            LEXICON.get(rest[0].folded.as_str())?.iter().filter(|phrase| phrase.0 == role);
        let fitting = phrases.filter(|(_, words)| {
            rest.iter()
                .map(|token| token.folded.as_str())
                .take(words.len())
                .eq(words.iter().copied())
        });
        fitting.map(|(_, words)| at + words.len()).max()
    }

    /// Steps over cues of `role`.
    fn skip(&self, role: Role, at: usize, sentence: &Range<usize>) -> usize {
        std::iter::successors(Some(at), |&at| self.cue(role, at, sentence))
            .take(LOOK_AHEAD)
            .last()
            .unwrap_or(at)
    }

    /// A "Family history" heading holds until the next heading or blank line.
    fn is_family_section(&self, sentence: &Range<usize>, was: bool) -> bool {
        let tokens = &self.document.tokens;
        let colon = sentence.clone().take(MAX_HEADING_TOKENS).find(|&at| tokens[at].text == ":");
        let names_family =
            matches!(tokens[sentence.start].folded.as_str(), "family" | "fh" | "fhx");
        if names_family && (colon.is_some() || sentence.len() <= 2) {
            return true;
        }
        let previous_end = sentence.start.checked_sub(1).map_or(0, |last| tokens[last].bytes.end);
        let line_breaks = tokens::line_breaks(
            &self.document.text[previous_end..tokens[sentence.start].bytes.start],
        );
        let relative = self.skip(Role::OwnerLink, sentence.start, sentence);
        let is_item = self.in_mention[sentence.clone()].iter().take(2).any(|&inside| inside)
            || self.cue(Role::Relative, relative, sentence).is_some();
        let is_plain_line = || {
            let about_patient =
                sentence.clone().any(|at| self.cue(Role::Patient, at, sentence).is_some());
            line_breaks == 1 && colon.is_none() && sentence.len() <= FAMILY_REACH && !about_patient
        };
        was && line_breaks < 2 && (is_item || is_plain_line())
    }

    fn spread_forward(&mut self, sentence: &Range<usize>) {
        let (mut denial, mut family) = (0usize, 0usize);
        // The tokens of a cue are not read again as other cues.
        let mut resume = sentence.start;
        let mut after_mention = false;
        for at in sentence.clone() {
            self.denied[at] = denial > 0;
            self.of_relative[at] |= family > 0;
            if self.in_mention[at] || at < resume {
                after_mention |= self.in_mention[at];
                continue;
            }
            let cue = |role| self.cue(role, at, sentence);
            let is_answer = at > sentence.start && self.is_form_denial(at - 1, sentence);
            if let Some(end) = cue(Role::FalseDenial) {
                (denial, resume) = (0, end);
            } else if let Some(end) = cue(Role::Denial).filter(|&end| {
                !is_answer && cue(Role::LaterDenial).is_none_or(|later| later <= end)
            }) {
                (denial, resume, after_mention) = (DENIAL_REACH, end, false);
            } else if let Some(end) = cue(Role::Relative) {
                let is_informant = self.cue(Role::Informant, end, sentence).is_some();
                (family, resume) = (if is_informant { 0 } else { FAMILY_REACH }, end);
            } else if let Some(end) = cue(Role::Companion) {
                resume = end;
            } else if cue(Role::Contrast).or(cue(Role::Patient)).is_some() {
                (denial, family) = (0, 0);
            } else if cue(Role::NewClaim).is_some()
                || (after_mention && cue(Role::Auxiliary).is_some())
            {
                denial = 0;
            } else if self.document.tokens[at].word.is_some()
                && !self.document.tokens[at].is_conjunction()
            {
                (denial, family) = (denial.saturating_sub(1), family.saturating_sub(1));
            }
        }
    }

    /// Whether token `at` starts the ": no" of a form's item.
    fn is_form_denial(&self, at: usize, sentence: &Range<usize>) -> bool {
        let tokens = &self.document.tokens[..sentence.end];
        let has_separator = tokens.get(at).is_some_and(|token| {
            matches!(token.folded.as_str(), ":" | "-" | "?" | "=" | "(" | "—")
        });
        // "Asthma: no wheeze" denies the wheeze.
        let stands_alone = |end: usize| {
            tokens.get(end).is_none_or(|next| {
                next.word.is_none() && next.text != "/"
                    || tokens.get(end + 1).is_some_and(|token| token.text == ":")
            })
        };
        has_separator && self.cue(Role::FormDenial, at + 1, sentence).is_some_and(stands_alone)
    }

    /// Applies cues that follow a mention to it, and to the list that it ends.
    fn spread_backward(&mut self, sentence: &Range<usize>) {
        let (mut denied, mut of_relative) = (false, false);
        for at in sentence.clone().rev() {
            let token = &self.document.tokens[at];
            if !self.in_mention[at] {
                if !(token.is_conjunction() || matches!(token.text, "(" | ")")) {
                    (denied, of_relative) = (false, false);
                }
                continue;
            }
            let next = at
                + 1
                + usize::from(
                    self.document.tokens.get(at + 1).is_some_and(|next| next.text == ")"),
                );
            let verb = self.skip(Role::Auxiliary, next, sentence);
            // "gout, negative for asthma" denies the asthma.
            let is_later =
                |end| self.cue(Role::Denial, verb, sentence).is_none_or(|forward| forward <= end);
            denied |= self.cue(Role::LaterDenial, verb, sentence).is_some_and(is_later);
            let owner = self.skip(Role::OwnerLink, next, sentence);
            of_relative |= owner > next && self.cue(Role::Relative, owner, sentence).is_some();
            self.denied[at] |= denied;
            self.of_relative[at] |= of_relative;
            if self.is_form_denial(next, &(sentence.start..self.answer_end(next, sentence))) {
                let inside =
                    (sentence.start..=at).rev().take_while(|&at| self.in_mention[at]).last();
                self.denied[inside.unwrap_or(at)] = true;
            }
        }
    }

    /// "Asthma? No" is two sentences, so the answer to a question lies just past this one's end.
    fn answer_end(&self, at: usize, sentence: &Range<usize>) -> usize {
        let sentences = &self.document.sentences;
        let following =
            sentences.get(sentences.partition_point(|other| other.start < sentence.end));
        let is_question = at + 1 == sentence.end && self.document.tokens[at].text == "?";
        following.filter(|_| is_question).map_or(sentence.end, |following| following.end)
    }
}
