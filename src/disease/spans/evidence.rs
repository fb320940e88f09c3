//! What the scorer is told about each span that may be a mention.

use std::ops::Range;

use super::{Candidate, Pool, encloses};
use crate::disease::document::Fit;
use crate::disease::index::Source;
use crate::disease::link::Rule;
use crate::disease::scorer::Evidence;
use crate::disease::usage::Counts;
use crate::disease::vocabulary::Concept;
use crate::disease::words::hash;
use crate::tagger::Feature;

impl Pool<'_, '_> {
    pub fn evidence(&self, candidate: &Candidate) -> Evidence {
        let Candidate { tokens, choices, probability } = candidate;
        let document = self.document;
        let key = document.key(tokens.clone());
        let wording = self.by_wording[&key.exact()];
        let counts = self.linker.usage.counts(key);
        let in_field = |key| self.linker.usage.counts_in(key, document.is_genetic);
        let leaning =
            |tokens: Range<usize>| in_field(document.key(tokens)).map_or(0.0, Counts::leaning);
        let (marked, unmarked) = counts.map_or((0, 0), |counts| (counts.marked, counts.unmarked));
        let choice = choices.first();
        let is_name = |other: &Candidate| {
            other.choices.first().is_some_and(|choice| choice.rule <= Rule::Variant)
        };
        let longer = || self.rivals(tokens).filter(|other| encloses(&other.tokens, tokens));
        let shorter = || self.rivals(tokens).filter(|other| encloses(tokens, &other.tokens));
        let was_marked = |other: &Candidate| {
            self.linker
                .usage
                .counts(document.key(other.tokens.clone()))
                .is_some_and(|counts| counts.marked > 0)
        };
        let same_concept = |other: &Candidate| {
            other.choices.first().map(|choice| choice.concept)
                == choice.map(|choice| choice.concept)
        };
        let is_long_form = |other: &Range<usize>| {
            document.abbreviation_at(other.end + 1).is_some_and(|found| found.long == *other)
        };
        let link_probability =
            |other: &Candidate| other.choices.first().map_or(0.0, |choice| choice.probability);
        let concept = choice.map(|choice| self.linker.vocabulary.concept(choice.concept));
        let coverage = |at: usize| self.coverage.get(at).copied().unwrap_or(0.0);
        let listed = document.matches_around(tokens.clone()).find(|found| found.tokens == *tokens);
        let (before, after) = (tokens.start.wrapping_sub(1), tokens.end);

        let mut evidence = Evidence::default();
        evidence.measures.extend([
            *probability,
            ((probability + 0.005) / (1.005 - probability)).ln() / 3.0,
            tokens.clone().map(coverage).fold(1.0, f32::min),
            tokens.clone().map(coverage).fold(0.0, f32::max),
            coverage(before),
            coverage(after),
            wording.sum / wording.count as f32,
            wording.top,
            choice.map_or(0.0, |choice| self.by_concept[&choice.concept].top),
            choices.iter().map(|choice| choice.probability).reduce(f32::min).unwrap_or(0.0),
            counts.map_or(0.0, Counts::leaning),
            leaning(tokens.clone()),
            leaning(tokens.end - 1..tokens.end),
            longer().map(|other| leaning(other.tokens.clone())).fold(0.0, f32::max),
            shorter().map(|other| leaning(other.tokens.clone())).fold(0.0, f32::max),
            longer().map(link_probability).fold(0.0, f32::max),
            shorter().map(link_probability).fold(0.0, f32::max),
            longer().map(|other| other.probability).fold(0.0, f32::max),
            shorter().map(|other| other.probability).fold(0.0, f32::max),
        ]);
        evidence.counts([marked, unmarked, wording.count.min(12), tokens.len() as u32]);
        evidence.counts(in_field(key).map_or([0; 2], |counts| [counts.marked, counts.unmarked]));
        evidence.counts([choice.map_or(0, |choice| self.linker.usage.popularity(choice.concept))]);
        evidence.flags(
            [Rule::Exact, Rule::Variant, Rule::Expanded, Rule::Head]
                .map(|rule| choice.is_some_and(|choice| choice.rule == rule)),
        );
        evidence.flags(
            [Source::Name, Source::Synonym, Source::OntologySynonym, Source::Narrower]
                .map(|source| listed.is_some_and(|found| found.source <= source)),
        );
        evidence.flags([
            listed.is_some_and(|found| found.fit == Fit::Exact),
            listed.is_some_and(|found| found.fit == Fit::Coordinated),
            document
                .matches_around(tokens.clone())
                .any(|found| found.fit == Fit::Coordinated && found.tokens != *tokens),
            choices.len() > 1,
            concept.is_some_and(Concept::is_supplementary),
            concept.is_some_and(Concept::is_recent),
            key.is_acronym(),
            document.is_genetic,
            document.is_terse(),
            document.abbreviation_at(tokens.start).is_some(),
            is_long_form(tokens),
            self.rivals(tokens).any(|other| is_long_form(&other.tokens)),
            document.other_terms[tokens.start].is_some_and(|(_, length)| length > tokens.len()),
            document.tokens[tokens.clone()].iter().any(|token| token.is_conjunction()),
            longer().any(is_name),
            longer().any(|other| is_name(other) && !same_concept(other)),
            longer().any(was_marked),
            longer().any(|other| other.choices.len() > 1),
            shorter().any(is_name),
            shorter().any(|other| is_name(other) && same_concept(other)),
            shorter().any(was_marked),
        ]);
        let word = |at: usize| {
            document
                .tokens
                .get(at)
                .map_or(0, |token| token.word.map_or_else(|| hash(&token.folded), |word| word.stem))
        };
        evidence.facts.extend([
            const { Feature::new("before") }.with(word(before)),
            const { Feature::new("first") }
                .with(word(tokens.start))
                .with((tokens.len() > 1).into()),
            const { Feature::new("last") }.with(word(after - 1)).with((tokens.len() > 1).into()),
            const { Feature::new("branch") }
                .text(concept.map_or("", Concept::branch))
                .with(document.is_genetic.into()),
            const { Feature::new("concept") }.text(concept.map_or("", |concept| &concept.id)),
            const { Feature::new("after") }.with(word(after)),
            const { Feature::new("in field") }
                .with(key.exact() as u32)
                .with(document.is_genetic.into()),
        ]);
        evidence
    }
}
