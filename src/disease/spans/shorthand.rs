//! Reads the acronyms that clinicians use without defining them.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Candidate, Pool};
use crate::disease::index::Source;
use crate::disease::link::{Choice, Rule, Synonym};
use crate::disease::token::{Token, starts_with_sign};
use crate::disease::words::Key;

/// No corpus has shorthand to learn from, so this is set and not estimated.
const PROBABILITY: f32 = 0.8;

/// A disease's name comes after these. The "o" ends "h/o", "c/o" and "r/o".
#[rustfmt::skip]
const LEADS: [&str; 26] = [
    "of", "with", "without", "has", "had", "have", "for", "no", "denies", "known", "possible",
    "suspected", "acute", "chronic", "severe", "o", "hx", "pmh", "pmhx", "dx", "diagnosis",
    "a", "an", "trace", "mild", "moderate",
];
/// Before any other word, an acronym may only describe that word: "RA pressure", "PE tubes".
#[rustfmt::skip]
const SEQUELS: [&str; 17] = [
    "or", "is", "was", "who", "since", "but", "s", "x", "presents", "presented", "presenting",
    "admitted", "here", "flare", "exacerbation", "are", "were",
];

/// A line of `shorthand.tsv`, which explains its columns.
struct Sense {
    id: &'static str,
    needs_place: bool,
    unless: Vec<&'static str>,
}

static SENSES: LazyLock<FxHashMap<&str, Vec<Sense>>> = LazyLock::new(|| {
    let mut senses: FxHashMap<_, Vec<_>> = FxHashMap::default();
    let lines = include_str!("../../../kb/diseases/shorthand.tsv").lines();
    for line in lines.filter(|line| !line.starts_with('#')) {
        let cells: Vec<_> = line.split('\t').collect();
        for spelling in cells[0].split('|') {
            let unless = cells[3..].iter().flat_map(|words| words.split(' ')).collect();
            let sense = Sense { id: cells[1], needs_place: cells[2] == "placed", unless };
            senses.entry(spelling).or_default().push(sense);
        }
    }
    senses
});

impl<'a> Pool<'a, '_> {
    /// Adds a note's shorthand to `mentions`, in place of what the models made of it.
    pub(super) fn add_shorthand(&self, mut mentions: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let document = self.document;
        if document.is_genetic {
            return mentions;
        }
        let words: FxHashSet<&str> = document.tokens.iter().map(|token| &*token.folded).collect();
        let mut lengths = vec![0; document.tokens.len()];
        for mention in &mentions {
            lengths[mention.tokens.clone()].fill(mention.tokens.len());
        }
        let mut read = Vec::new();
        for sentence in &document.sentences {
            let (tokens, lengths) =
                (&document.tokens[sentence.clone()], &lengths[sentence.clone()]);
            for (at, token) in tokens.iter().enumerate().filter(|&(at, _)| lengths[at] <= 1) {
                let fits = |sense: &&Sense| {
                    !sense.unless.iter().any(|word| words.contains(word))
                        && (!sense.needs_place || is_placed(tokens, lengths, at))
                };
                let choice = match SENSES.get_key_value(token.text) {
                    Some((term, senses)) => senses
                        .iter()
                        .find(fits)
                        .and_then(|sense| self.listed(Synonym::Written(term), sense.id)),
                    None => self.in_small_letters(token),
                };
                let at = sentence.start + at;
                read.extend(choice.map(|choice| Candidate {
                    tokens: at..at + 1,
                    choices: vec![choice],
                    probability: PROBABILITY,
                }));
            }
        }
        read.append(&mut mentions);
        // The sort is stable, so the shorthand's reading comes first and stays.
        read.sort_by_key(|mention| mention.tokens.start);
        read.dedup_by_key(|mention| mention.tokens.clone());
        read
    }

    /// The least probability of a name with a sign beside it, "-fever" or "fever (-)", which to the
    /// models looks like a part of a longer word.
    pub(super) fn floor_beside_sign(&self, candidate: &Candidate) -> f32 {
        let (all, own) = (&self.document.tokens, &candidate.tokens);
        let has_bare_sign = matches!(&all[..=own.start],
            [.., comma, sign, first] if matches!(comma.text, "," | ";" | ":")
                && matches!(sign.text, "-" | "+")
                && sign.bytes.end == first.bytes.start);
        let is_signed = has_bare_sign
            || all[..own.start].last().is_some_and(Token::is_check_box)
            || starts_with_sign(&all[own.end..])
            || starts_with_sign(&all[own.start.saturating_sub(3)..own.start]);
        let is_name =
            |choice: &Choice| choice.rule == Rule::Exact && choice.source <= Source::Synonym;
        if is_signed && candidate.choices.iter().any(is_name) { PROBABILITY } else { 0.0 }
    }

    fn listed(&self, term: Synonym<'a>, id: &str) -> Option<Choice<'a>> {
        let (concept, source) = (self.linker.vocabulary.find(id)?, Source::Lexicon);
        Some(Choice { concept, rule: Rule::Exact, term, source, probability: PROBABILITY })
    }

    /// An acronym of the lexicon that is typed without its capitals, and is no word: "htn", "Afib".
    fn in_small_letters(&self, token: &Token) -> Option<Choice<'a>> {
        let vocabulary = self.linker.vocabulary;
        // "Tia" and "Nash" are people, and "Htn" has too few vowels to be one.
        let is_name = token.text.starts_with(char::is_uppercase)
            && token.folded[token.folded.ceil_char_boundary(1)..]
                .contains(['a', 'e', 'i', 'o', 'u']);
        if token.word?.acronym.is_some()
            || token.class.lemma != 0
            || token.text.len() < 3
            || is_name
        {
            return None;
        }
        let word = vocabulary.english.normalizer.word(&token.text.to_uppercase(), &token.folded)?;
        word.acronym?;
        let term = (vocabulary.terms.exact(Key::of([&word])))
            .find(|term| term.source == Source::Lexicon)?;
        self.listed(Synonym::Indexed(&vocabulary.terms, term), &vocabulary.concept(term.concept).id)
    }
}

/// Whether token `at` of a sentence stands where a disease does: after a lead, or in a list of
/// diseases. `lengths` gives the length of the mention that each token is in.
fn is_placed(tokens: &[Token], lengths: &[usize], at: usize) -> bool {
    let is_complete = tokens.get(at + 1).is_none_or(|next| {
        next.word.is_none() && !matches!(next.text, ":" | "=" | "-")
            || SEQUELS.contains(&&*next.folded)
    });
    let lead = tokens[..at].iter().rev().take(2).find(|token| !matches!(token.text, ":" | "/"));
    let is_led = lead.is_some_and(|lead| LEADS.contains(&&*lead.folded) || lead.text == "w");
    let is_listed = |step: isize| {
        let near = (1..=3).map_while(|steps| at.checked_add_signed(steps * step));
        let mut near = near.take_while(|&other| other < tokens.len());
        near.find(|&other| !tokens[other].is_conjunction()).is_some_and(|other| {
            other.abs_diff(at) > 1
                && (lengths[other] > 0 || SENSES.contains_key(tokens[other].text))
        })
    };
    // "98% on RA, no wheeze" and "ESRD on HD, diabetes".
    let is_means = lead.is_some_and(|lead| lead.folded == "on" || lead.text == "%");
    is_complete && !is_means && (is_led || is_listed(-1) || is_listed(1))
}
