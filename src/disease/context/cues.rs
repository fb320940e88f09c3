//! Reads a sentence as a row of mentions, cue phrases and other tokens.

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::boxes;
use crate::disease::token::Token;
use crate::disease::tokens;

/// Declares the roles, each with the name under which `cues.txt` lists and explains its phrases.
macro_rules! roles {
    ($($role:ident $name:literal)*) => {
        /// What a cue phrase does.
        #[derive(Clone, Copy)]
        pub(super) enum Role { $($role),* }
        const ROLE_NAMES: &[&str] = &[$($name),*];
    };
}

roles! {
    Denial "denial" VerbDenial "verb-denial" SubjectDenial "subject-denial" Having "having"
    FalseDenial "false-denial" Aspect "aspect" Bridge "bridge" Aside "aside"
    LaterDenial "later-denial" VerbOfBoth "verb-of-both" Auxiliary "auxiliary" Answer "answer"
    NoFindings "no-findings" LaterClaim "later-claim" Doubt "doubt" LaterDoubt "later-doubt"
    Past "past" FalsePast "false-past" LaterPast "later-past" Contrast "contrast"
    NewClaim "new-claim" FamilyHistory "family-history" Relative "relative" Informant "informant"
    Companion "companion" Possessive "possessive" Patient "patient"
    Inference "inference" Degree "degree" Confirmation "confirmation"
    Belief "belief" Sighting "sighting" Test "test" Remedy "remedy" Sign "sign"
    Ticked "ticked" Unticked "unticked"
}

/// A phrase's tokens, and a bit for each of its roles.
type Phrase = (Vec<&'static str>, u64);

/// The phrases by their first token, the longest first.
static PHRASES: LazyLock<FxHashMap<&str, Vec<Phrase>>> = LazyLock::new(|| {
    let mut by_first: FxHashMap<_, Vec<Phrase>> = FxHashMap::default();
    let lines = include_str!("../../../kb/diseases/cues.txt").lines();
    for (name, phrases) in lines.filter_map(|line| line.split_once('\t')) {
        let role = ROLE_NAMES.iter().position(|&known| known == name).expect("a known role");
        for phrase in phrases.split('|') {
            let words: Vec<_> = tokens::split(phrase).map(|range| &phrase[range]).collect();
            let known = by_first.entry(words[0]).or_default();
            match known.iter_mut().find(|other| other.0 == words) {
                Some(same) => same.1 |= 1 << role,
                None => known.push((words, 1 << role)),
            }
        }
    }
    for phrases in by_first.values_mut() {
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.0.len()));
    }
    by_first
});

/// A mention, a cue phrase, or any other token.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    /// The number of the mention that this is.
    pub mention: Option<usize>,
    /// Its first token, folded.
    pub text: &'a str,
    /// Its last token, folded.
    pub last: &'a str,
    /// Whether a space comes before it and none after it, as with the sign in "-fever".
    pub leans_forward: bool,
    roles: u64,
}

impl Piece<'_> {
    /// A punctuation mark that the text only implies.
    pub fn mark(text: &'static str) -> Self {
        Self { mention: None, text, last: text, leans_forward: false, roles: 0 }
    }

    pub fn is(&self, role: Role) -> bool {
        self.roles & 1 << role as u32 != 0
    }

    pub fn is_any<const N: usize>(&self, roles: [Role; N]) -> bool {
        roles.into_iter().any(|role| self.is(role))
    }

    pub fn is_punctuation(&self) -> bool {
        !self.text.starts_with(char::is_alphanumeric)
    }

    /// Whether it separates the members of a list.
    pub fn is_conjunction(&self) -> bool {
        self.roles == 0 && matches!(self.text, "and" | "or" | "," | "/" | "&")
    }

    /// Whether it is a word that is neither a mention nor a cue.
    pub fn is_plain_word(&self) -> bool {
        // These roles count only beside another cue.
        let weak = [Role::Degree, Role::Belief, Role::Sighting, Role::Test, Role::Remedy];
        self.mention.is_none()
            && weak.iter().fold(self.roles, |roles, &role| roles & !(1 << role as u32)) == 0
            && !self.is_punctuation()
            && !self.is_conjunction()
    }

    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}

/// The pieces of `sentence`. `mentions` are the document's, in reading order.
pub(super) fn pieces<'a>(
    tokens: &'a [Token],
    sentence: Range<usize>,
    mentions: &[Range<usize>],
) -> Vec<Piece<'a>> {
    let mut next = mentions.partition_point(|mention| mention.end <= sentence.start);
    let mut pieces = Vec::with_capacity(sentence.len());
    let mut at = sentence.start;
    while at < sentence.end {
        let text = tokens[at].folded.as_str();
        let touches_next = |at: usize| {
            tokens.get(at + 1).is_some_and(|next| next.bytes.start == tokens[at].bytes.end)
        };
        let leans_forward = touches_next(at) && (at == 0 || !touches_next(at - 1));
        let piece = |mention, end: usize, roles| Piece {
            mention,
            text,
            last: &tokens[end - 1].folded,
            leans_forward,
            roles,
        };
        let free = mentions.get(next).map_or(sentence.end, |found| found.start.min(sentence.end));
        if free <= at {
            pieces.push(piece(Some(next), mentions[next].end, 0));
            (at, next) = (mentions[next].end, next + 1);
            continue;
        }
        let rest = tokens[at..free].iter().map(|token| token.folded.as_str());
        let phrase = (PHRASES.get(text).into_iter().flatten())
            .find(|(words, _)| rest.clone().take(words.len()).eq(words.iter().copied()));
        let (length, roles) = phrase.map_or((1, 0), |phrase| (phrase.0.len(), phrase.1));
        pieces.push(piece(None, at + length, roles));
        at += length;
    }
    // Markdown's headings and bold type are no bullets.
    if let [first, second, ..] = pieces[..]
        && first.text == second.text
        && matches!(first.text, "*" | "#")
    {
        pieces.retain(|piece| piece.text != first.text);
    }
    boxes::keep_ticked_answers(&mut pieces);
    orient_signs(&mut pieces);
    pieces
}

/// Makes all signs of a list look the same way: "(+) cough (-) fever", or "cough (-) fever (+)".
fn orient_signs(pieces: &mut [Piece]) {
    let signs = Vec::from_iter((0..pieces.len()).filter(|&at| pieces[at].is(Role::Sign)));
    let &[first, .., last] = &signs[..] else { return };
    let lead = first == 0
        || pieces[first - 1].text == ":"
        || pieces.get(last + 1).is_some_and(|next| next.mention.is_some());
    for at in signs {
        let follows_mention = at > 0 && pieces[at - 1].mention.is_some();
        if lead && pieces.get(at + 1).is_some_and(|next| !next.is_punctuation()) {
            pieces[at].roles &= !(1 << Role::LaterDenial as u32);
        } else if follows_mention {
            pieces[at].roles &= !(1 << Role::Denial as u32 | 1 << Role::VerbDenial as u32);
        }
    }
}
