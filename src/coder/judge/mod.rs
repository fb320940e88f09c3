//! From ranked candidates to a record: its entities, alternatives, confidence and status.

mod spans;

use super::{
    Alternative, Engine, Entity, Reason, Record, Status,
    pool::candidate::Candidate,
    prepare::{clauses::Clause, cues},
    run::Run,
    trace::Source,
};
use crate::{
    catalog::{Catalog, EntryId, retrieval},
    text::Cleaned,
};

const ALTERNATIVES: usize = 4;
/// A text is `no_match` once the empty set is this likely. Below that, a person sees the best guess.
const NO_PROCEDURE: f32 = 0.6;

/// A candidate's entities, without their spans.
pub fn entities(catalog: &Catalog, candidate: &Candidate) -> Vec<Entity> {
    let invented =
        candidate.invented.iter().map(|name| Entity { name: name.clone(), ..Entity::default() });
    candidate.entries.iter().map(|id| Entity::new(catalog, *id)).chain(invented).collect()
}

/// Four decimals are all that a probability here means, and keep every platform's output equal.
fn rounded(probability: f32) -> f32 {
    (probability.min(1.0) * 1e4).round() / 1e4
}

impl Engine {
    /// The `confident` record of a candidate, with no alternatives yet.
    fn plain_record(
        &self,
        text: &str,
        prepared: &Cleaned,
        decoded: &[Clause],
        chosen: &Candidate,
    ) -> Record {
        let mut entities = entities(self.catalog(), chosen);
        for (entity, spans) in entities.iter_mut().zip(spans::spans(
            prepared,
            decoded,
            self.catalog(),
            &chosen.entries,
        )) {
            entity.spans = spans;
        }
        match chosen.is_empty() {
            true => Record::no_match(text, Reason::NotProcedure),
            false => Record {
                status: Status::Confident,
                confidence: 1.0,
                entities,
                reason: None,
                ..Record::no_match(text, Reason::Unsure)
            },
        }
    }

    /// The record of a text that a person has decided.
    pub(super) fn decided_record(
        &self,
        text: &str,
        prepared: &Cleaned,
        chosen: &Candidate,
    ) -> Record {
        Record { confirmed: true, ..self.plain_record(text, prepared, &[], chosen) }
    }
}

impl Run<'_> {
    /// The candidate that the record shows, or `None` for `no_match`.
    pub(crate) fn chosen(&self) -> Option<&Candidate> {
        let best = self.candidates.first()?;
        let is_no_procedure = best.is_empty() && best.probability >= NO_PROCEDURE;
        self.candidates.iter().find(|candidate| !candidate.is_empty()).filter(|_| !is_no_procedure)
    }

    /// The calibrated confidence in the chosen candidate, where there is one.
    pub(super) fn calibrated(&self) -> Option<f32> {
        let chosen = self.chosen().filter(|chosen| chosen.source != Source::ExactName)?;
        self.options.is_calibrated().then(|| self.engine.model().chooser.confidence(chosen))
    }

    pub(super) fn record(&self, text: &str, cue: Option<Reason>) -> Record {
        let Some(chosen) = self.chosen() else {
            let record = Record::no_match(text, cue.unwrap_or(Reason::NotProcedure));
            return Record { alternatives: self.alternatives(&[], false), ..record };
        };
        let (catalog, chooser) = (self.constraint.catalog, &self.engine.model().chooser);
        // Only the default method is calibrated, so the others are never confident.
        let is_calibrated = self.options.is_calibrated();
        let is_learned = is_calibrated && chosen.source != Source::ExactName;
        let confidence = if is_learned { chooser.confidence(chosen) } else { chosen.probability };
        let uncovered = is_learned && chosen.evidence.uncovered_clauses > 0.0;
        let lacks_action =
            is_learned && !cues::has_hallmark(&catalog.system().cues, &self.text.chars);
        let reason = cue
            .or(self.candidates[0].is_empty().then_some(Reason::NotProcedure))
            .or(uncovered.then_some(Reason::UncoveredClause))
            .or(chosen.entries.iter().any(|id| catalog.is_heading(*id)).then_some(Reason::Heading))
            .or((!is_calibrated || lacks_action || confidence < chooser.threshold)
                .then_some(Reason::Unsure));
        Record {
            status: if reason.is_some() { Status::Review } else { Status::Confident },
            confidence: rounded(confidence),
            alternatives: self.alternatives(&chosen.entries, true),
            reason,
            learned: is_learned && self.is_swayed(chosen),
            ..self.engine.plain_record(text, &self.text, &self.clauses, chosen)
        }
    }

    /// The likeliest other entries. With `fill`, similar names make up for too few, at a score of 0.
    fn alternatives(&self, chosen: &[EntryId], fill: bool) -> Vec<Alternative> {
        let catalog = self.constraint.catalog;
        let mut scored: Vec<(EntryId, f32)> = Vec::new();
        let mut add = |id: EntryId, probability| match scored.iter_mut().find(|old| old.0 == id) {
            Some(old) => old.1 += probability,
            None => scored.extend((!chosen.contains(&id)).then_some((id, probability))),
        };
        for candidate in
            self.candidates.iter().filter(|candidate| fill || candidate.probability > 0.01)
        {
            candidate.entries.iter().for_each(|id| add(*id, candidate.probability));
        }
        if fill {
            let similar = retrieval::best(self.similarity(), ALTERNATIVES + 1).into_iter();
            similar.for_each(|at| add(catalog.most_specific(EntryId(at as u32)), 0.0));
        }
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let alternative = |(id, score): (EntryId, f32)| {
            let Entity { code, name, english, .. } = Entity::new(catalog, id);
            Alternative { code, name, english, score: rounded(score) }
        };
        scored.into_iter().take(ALTERNATIVES).map(alternative).collect()
    }
}
