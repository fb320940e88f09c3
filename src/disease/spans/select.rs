//! Picks the mentions, then completes them from the vocabulary, the user's terms and the
//! document's abbreviations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Candidate, Pool, encloses};
use crate::disease::composite;
use crate::disease::document::{Document, Fit, Match};
use crate::disease::index::Source;
use crate::disease::link::{Choice, Rule};
use crate::disease::scorer::Scorer;
use crate::tagger::without_overlaps;

/// A span is a mention if it is this likely together with the spans that overlap it…
const ACCEPT_FROM: f32 = 0.5;
/// …and this likely by itself.
const MIN_SHARE: f32 = 0.3;

/// These join a cause to a disease, and are no part of its name.
const VERBS: [&str; 7] =
    ["cause", "causes", "caused", "causing", "produced", "triggered", "developed"];

/// Before these, "a" is the article and no type.
const AFTER_ARTICLE: [&str; 9] =
    ["day", "week", "month", "year", "decade", "few", "couple", "long", "while"];

impl<'a> Pool<'a, '_> {
    /// A span without the "a" of "hepatitis a year ago", or else the whole span.
    fn before_article<'c>(&'c self, mention: &'c Candidate<'a>) -> &'c Candidate<'a> {
        let Range { start, end } = mention.tokens;
        let has_article = matches!(&self.document.tokens[end - 1..], [last, next, ..]
            if last.text == "a" && AFTER_ARTICLE.contains(&next.text));
        let is_rest = |other: &&Candidate| has_article && other.tokens == (start..end - 1);
        self.rivals(&mention.tokens).find(is_rest).unwrap_or(mention)
    }

    /// What follows the verb in a span such as "virus caused hepatitis", or else the whole span.
    fn after_verb<'c>(&'c self, mention: &'c Candidate<'a>) -> &'c Candidate<'a> {
        let Range { start, end } = mention.tokens;
        let tokens = &self.document.tokens;
        let is_verb =
            |&at: &usize| VERBS.contains(&&*tokens[at].folded) && tokens[at - 1].text != "-";
        let is_name = mention.choices.iter().any(|choice| choice.rule == Rule::Exact);
        let verb = (start + 1..end).find(is_verb).filter(|_| !is_name);
        let object =
            |verb| self.rivals(&mention.tokens).find(|other| other.tokens == (verb + 1..end));
        verb.and_then(object).unwrap_or(mention)
    }

    /// The probability that a candidate is a mention.
    fn judge(&self, candidate: &Candidate, scorer: &Scorer) -> f32 {
        if self.is_vetoed(candidate) {
            0.0
        } else {
            scorer.probability(&self.evidence(candidate)).max(self.floor_beside_sign(candidate))
        }
    }

    /// The mentions, in reading order.
    pub fn select(mut self, scorer: &Scorer) -> Vec<Candidate<'a>> {
        let judged: Vec<f32> =
            self.candidates.iter().map(|candidate| self.judge(candidate, scorer)).collect();
        self.candidates
            .iter_mut()
            .zip(judged)
            .for_each(|(candidate, judged)| candidate.probability = judged);
        // Doubt about where a mention starts is no doubt that there is one.
        let is_accepted = |candidate: &&Candidate| {
            let shared: f32 = self.rivals(&candidate.tokens).map(|rival| rival.probability).sum();
            candidate.probability >= MIN_SHARE && candidate.probability + shared >= ACCEPT_FROM
        };
        let mut accepted: Vec<_> = self.candidates.iter().filter(is_accepted).collect();
        // Of two spans that are equally sure, the longer comes first and so wins.
        accepted.sort_by_key(|candidate| std::cmp::Reverse(candidate.tokens.len()));
        let mentions = without_overlaps(accepted, |candidate| {
            (candidate.tokens.clone(), candidate.probability)
        });
        let mentions = mentions.into_iter().map(|mention| Candidate {
            probability: mention.probability,
            ..self.before_article(self.complete_name(self.after_verb(mention))).clone()
        });
        let mentions = self.add_own_terms(self.add_shorthand(mentions.collect()));
        self.follow_definitions(mentions)
    }

    /// The user's terms are mentions, unless they are a part of a longer name or of a list.
    fn add_own_terms(&self, mentions: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let Document { tokens, sentences, .. } = self.document;
        let own = self.linker.vocabulary.own_terms.find(tokens, sentences).into_iter();
        let own = own.map(|(tokens, terms)| Candidate {
            tokens,
            choices: Choice::own(&terms),
            probability: 1.0,
        });
        let is_name = |mention: &Candidate| {
            !mention.choices.is_empty()
                && (mention.choices.len() > 1 || mention.choices[0].rule <= Rule::Variant)
        };
        // Of two that are equally long, the first wins.
        without_overlaps(own.chain(mentions).collect(), |mention| {
            (
                mention.tokens.clone(),
                if is_name(mention) { mention.tokens.len() as f32 } else { 0.0 },
            )
        })
    }

    /// Widens a mention that is part of a list ("lung and *prostate cancer*") or of a longer name
    /// ("male *breast cancer*"), unless the training annotations have had their say on that phrase.
    fn complete_name<'c>(&'c self, mention: &'c Candidate<'a>) -> &'c Candidate<'a> {
        let document = self.document;
        let is_name = |found: &Match| {
            let is_other = mention.choices.iter().all(|choice| choice.concept != found.concept);
            // A word after a name seldom belongs to it, so that takes a better source.
            let trusted = match found.tokens.end > mention.tokens.end {
                true if is_other => Source::Synonym,
                true => Source::Name,
                false if is_other => Source::OntologySynonym,
                false => Source::OntologyLabel,
            };
            let tokens = &document.tokens[found.tokens.clone()];
            found.fit == Fit::Exact
                && found.source <= trusted
                && tokens.iter().all(|token| token.word.is_some() || token.text == "-")
        };
        let wider = document.matches_around(mention.tokens.clone()).filter(|found| {
            found.tokens != mention.tokens
                && encloses(&found.tokens, &mention.tokens)
                && self.linker.usage.counts(document.key(found.tokens.clone())).is_none()
        });
        let mut completions = wider.filter_map(|found| {
            let longer = self.rivals(&mention.tokens).find(|other| other.tokens == found.tokens)?;
            let is_list = found.fit == Fit::Coordinated && longer.choices.len() > 1;
            (is_list || is_name(found)).then_some(longer)
        });
        completions.next().unwrap_or(mention)
    }

    /// Makes each defined abbreviation a mention exactly if its long form ends in one.
    fn follow_definitions(&mut self, mentions: Vec<Candidate<'a>>) -> Vec<Candidate<'a>> {
        let document = self.document;
        let by_end: FxHashMap<usize, &Candidate> =
            mentions.iter().map(|mention| (mention.tokens.end, mention)).collect();
        let mut short_forms = Vec::new();
        for found in &document.abbreviations {
            let Some(long) = by_end.get(&found.long.end) else { continue };
            // "Duration of catatonia (DOC)" is about a disease, and is not one.
            let before =
                document.tokens.get(found.long.start..long.tokens.start).unwrap_or_default();
            if before
                .iter()
                .any(|token| token.word.is_none() && token.text.starts_with(char::is_alphabetic))
            {
                continue;
            }
            let spelled =
                composite::link(&mut self.linker, &document.spelled_out(found.long.clone()));
            let is_name = long.tokens.start != found.long.start
                && spelled.iter().any(|choice| choice.rule <= Rule::Variant);
            let own = Choice::own(
                &self
                    .linker
                    .vocabulary
                    .own_terms
                    .of(&Vec::from_iter(&document.tokens[found.short.clone()])),
            );
            let choices = match is_name {
                _ if !own.is_empty() => own,
                true => spelled,
                false => long.choices.clone(),
            };
            short_forms.push(Candidate {
                tokens: found.short.clone(),
                choices,
                probability: long.probability,
            });
        }
        let is_short_form = |tokens: &Range<usize>| {
            document
                .abbreviation_at(tokens.start)
                .is_some_and(|found| tokens.end <= found.short.end)
        };
        let is_users = |mention: &Candidate| {
            mention.choices.iter().any(|choice| choice.source == Source::User)
        };
        let kept =
            mentions.iter().filter(|mention| !is_short_form(&mention.tokens) || is_users(mention));
        short_forms.extend(kept.cloned());
        without_overlaps(short_forms, |mention| {
            (mention.tokens.clone(), mention.tokens.len() as f32)
        })
    }
}
