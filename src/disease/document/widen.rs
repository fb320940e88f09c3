//! Extends a dictionary match to the list or the longer name that it is a part of.

use super::{Document, Fit, MAX_PHRASE_TOKENS, Match, loose_term};
use crate::disease::index::Source;
use crate::disease::spelling;
use crate::disease::token::Token;
use crate::disease::vocabulary::Vocabulary;
use crate::disease::words::Key;

/// The most tokens in a member of a list, before the ending that all share.
const MAX_MEMBER_TOKENS: usize = 3;
/// The most tokens in a name whose last word is left out.
const MAX_CLIPPED_TOKENS: usize = 5;

impl Document<'_> {
    /// Extends a match leftwards to a term that lacks only its final "syndrome" or "disease".
    pub(super) fn clipped_name_ending_in(
        &self,
        last: &Match,
        vocabulary: &Vocabulary,
    ) -> Option<Match> {
        let syndrome = vocabulary.english.normalizer.word("syndrome", "syndrome")?;
        let starts = (last.tokens.end.saturating_sub(MAX_CLIPPED_TOKENS)..last.tokens.start).rev();
        let starts = starts.take_while(|&start| self.tokens[start].word.is_some());
        let longer = starts.filter_map(|start| {
            let term = vocabulary
                .terms
                .exact(self.key(start..last.tokens.end).then(&syndrome))
                .min_by_key(|term| term.source)?;
            Some(Match {
                tokens: start..last.tokens.end,
                concept: term.concept,
                source: term.source,
                fit: Fit::Exact,
            })
        });
        longer.last()
    }

    /// Extends a match leftwards over words that its last word would also complete into terms.
    pub(super) fn list_ending_in(&self, last: &Match, vocabulary: &Vocabulary) -> Option<Match> {
        let own = &self.tokens[last.tokens.clone()];
        let head =
            own.last()?.word.filter(|_| own.len() > 1 && !own.iter().any(Token::is_conjunction))?;
        let is_term = |key| loose_term(vocabulary, key).is_some();
        let earliest = last.tokens.end.saturating_sub(MAX_PHRASE_TOKENS);
        let member_before = |&start: &usize| {
            let separators =
                (earliest..start).rev().take_while(|&at| self.tokens[at].is_conjunction());
            let end = separators.last()?;
            let run = (earliest..end).rev().take(MAX_MEMBER_TOKENS);
            let run =
                run.take_while(|&at| self.tokens[at].word.is_some() || self.tokens[at].text == "-");
            let starts = run.filter(|&at| self.tokens[at].word.is_some());
            starts
                .filter(|&at| {
                    // "Ischemic" alone has the root of a term, and is not one.
                    let is_adjective = self.tokens[end - 1].is_parallel_to(&own[0]);
                    is_term(self.key(at..end).then(&head))
                        && (is_adjective || !is_term(self.key(at..end)))
                })
                .last()
        };
        let start =
            std::iter::successors(member_before(&last.tokens.start), member_before).last()?;
        let joins = self.tokens[start..last.tokens.start]
            .iter()
            .any(|token| token.is_conjunction() && token.text != ",");
        joins.then(|| Match {
            tokens: start..last.tokens.end,
            fit: Fit::Coordinated,
            ..last.clone()
        })
    }

    /// Extends a match leftwards over a prefix that shares its word: "hypo- and hyperthyroidism".
    pub(super) fn list_of_prefixes(&self, last: &Match) -> Option<Match> {
        let joint =
            last.tokens.start.checked_sub(1).filter(|&at| self.tokens[at].is_conjunction())?;
        let start = (0..joint).rev().take(2).find(|&at| self.tokens[at].text != "-")?;
        spelling::is_completed_prefix(&self.tokens[start]).then(|| Match {
            tokens: start..last.tokens.end,
            fit: Fit::Coordinated,
            ..last.clone()
        })
    }

    /// Extends a match rightwards over words that can each take the place of its last word, and
    /// are no terms alone: "hepatitis B and C".
    pub(super) fn list_starting_with(
        &self,
        first: &Match,
        vocabulary: &Vocabulary,
    ) -> Option<Match> {
        let own = &self.tokens[first.tokens.clone()];
        if first.fit != Fit::Exact || own.len() < 2 || own.iter().any(Token::is_conjunction) {
            return None;
        }
        let shared = self.key(first.tokens.start..first.tokens.end - 1);
        let is_term = |key| vocabulary.terms.exact(key).any(|term| term.source < Source::Narrower);
        let latest = self.tokens.len().min(first.tokens.start + MAX_PHRASE_TOKENS);
        let member_after = |&end: &usize| {
            let at = (end..latest)
                .find(|&at| !self.tokens[at].is_conjunction())
                .filter(|&at| at > end)?;
            let word = self.tokens[at].word?;
            // "Hepatitis B and a rash".
            let is_member = is_term(shared.then(&word))
                && !is_term(Key::of([&word]))
                && self.tokens[at].text != "a";
            // The word may start a name of its own.
            let goes_on = self.tokens.get(at + 1).and_then(|next| next.word).is_some_and(|next| {
                vocabulary.terms.loose(Key::of([&word, &next])).next().is_some()
                    || is_term(Key::of([&next]))
            });
            (is_member && !goes_on).then_some(at + 1)
        };
        let end = std::iter::successors(member_after(&first.tokens.end), member_after).last()?;
        let joins = self.tokens[end - 2].text != ",";
        joins.then(|| Match {
            tokens: first.tokens.start..end,
            fit: Fit::Coordinated,
            ..first.clone()
        })
    }
}
