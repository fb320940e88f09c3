//! From ranked candidates to a record: its entities, alternatives, confidence and status.

mod conventions;
mod spans;

use super::{
    Alternative, Engine, Entity, Reason, Record, Status,
    choose::evidence::SAME_WORDING,
    pool::candidate::Candidate,
    prepare::{Reading, clauses::Clause, cues},
    run::Run,
    trace::Source,
};
use crate::catalog::{Catalog, EntryId, distinct, retrieval};

const ALTERNATIVES: usize = 4;
/// A text is `no_match` once the empty set is this likely. Below that, a person sees the best guess.
const NO_PROCEDURE: f32 = 0.6;
/// A sibling that accounts for so much more of the text has a word of it that the answer lacks.
const UNEXPLAINED: f32 = 0.12;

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
        reading: &Reading,
        decoded: &[Clause],
        chosen: &Candidate,
    ) -> Record {
        let mut entities = entities(self.catalog(), chosen);
        for (entity, spans) in entities.iter_mut().zip(spans::spans(
            &reading.text,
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
                denied: reading.denied.clone(),
                ..Record::no_match(text, Reason::Unsure)
            },
        }
    }

    /// The record of a text that a person has decided.
    pub(super) fn decided_record(
        &self,
        text: &str,
        reading: &Reading,
        chosen: &Candidate,
    ) -> Record {
        Record { confirmed: true, ..self.plain_record(text, reading, &[], chosen) }
    }
}

impl Run<'_> {
    /// The candidate that the record shows, or `None` for `no_match`.
    pub(crate) fn chosen(&self) -> Option<&Candidate> {
        let best = self.candidates.first()?;
        let is_no_procedure =
            best.is_empty() && best.probability >= NO_PROCEDURE && !self.has_sure_clause();
        self.candidates.iter().find(|candidate| !candidate.is_empty()).filter(|_| !is_no_procedure)
    }

    /// The calibrated confidence in the chosen candidate, where there is one.
    pub(super) fn calibrated(&self) -> Option<f32> {
        let chosen = self.chosen().filter(|chosen| chosen.source != Source::ExactName)?;
        self.options.is_calibrated().then(|| self.engine.chooser().confidence(chosen))
    }

    pub(super) fn record(&self, text: &str) -> Record {
        let Some(chosen) = self.chosen() else {
            let record = Record::no_match(text, self.reading.cue.unwrap_or(Reason::NotProcedure));
            let denied = self.reading.denied.clone();
            return Record { alternatives: self.alternatives(&[], false), denied, ..record };
        };
        let mut shown = chosen.clone();
        let is_ruled = self.options.is_calibrated();
        if is_ruled {
            let left_out =
                self.clauses.iter().filter_map(|clause| self.omissible(clause, &chosen.entries));
            shown.entries = distinct(chosen.entries.iter().copied().chain(left_out).collect());
        }
        let mut record = Record {
            confidence: rounded(self.calibrated().unwrap_or(chosen.probability)),
            alternatives: self.alternatives(&chosen.entries, true),
            learned: self.calibrated().is_some() && self.is_swayed(chosen),
            ..self.engine.plain_record(text, &self.reading, &self.clauses, &shown)
        };
        if is_ruled {
            // What a person taught, or a name spells out, is not the rules' to take away.
            let is_settled = chosen.source == Source::ExactName
                || record.learned && shown.entries == chosen.entries;
            let outcome = self.engine.ruled(&self.reading, &shown.entries, is_settled);
            self.engine.apply(&mut record, &shown.entries, outcome);
        }
        record.reason = self.doubt(chosen, !record.questions.is_empty());
        record.status = if record.reason.is_some() { Status::Review } else { Status::Confident };
        record
    }

    /// Why a person should look at the answer, if so.
    fn doubt(&self, chosen: &Candidate, has_questions: bool) -> Option<Reason> {
        let (catalog, evidence) = (self.constraint.catalog, &chosen.evidence);
        // Only the default method is calibrated, so the others are never confident.
        let confidence = self.calibrated().unwrap_or(chosen.probability);
        let is_unsure =
            !self.options.is_calibrated() || confidence < self.engine.chooser().threshold;
        let is_weighed = self.calibrated().is_some();
        let has_hallmark = cues::has_hallmark(&catalog.system().cues, &self.reading.text.chars);
        let is_unexplained = evidence.finer_fits.max(evidence.neighbour_fits) > UNEXPLAINED
            && evidence.wording < SAME_WORDING;
        let doubts = [
            (
                self.candidates[0].is_empty() || is_weighed && evidence.foreign > 0.0,
                Reason::NotProcedure,
            ),
            (
                is_weighed && evidence.uncovered_clauses + evidence.unanswered > 0.0,
                Reason::UncoveredClause,
            ),
            (is_weighed && evidence.contradictions > 0.0, Reason::Contradicted),
            (chosen.entries.iter().any(|id| catalog.is_heading(*id)), Reason::Heading),
            (is_weighed && is_unexplained, Reason::Unexplained),
            (is_unsure || is_weighed && !has_hallmark, Reason::Unsure),
            (is_weighed && self.outnumbers_clauses(&chosen.entries), Reason::Unsure),
            (is_weighed && self.stands_for_both_sides(&chosen.entries), Reason::Unsure),
            (self.lacks_context(&chosen.entries), Reason::Unsure),
            // Last, so that it says that the questions are the only doubt.
            (has_questions, Reason::NeedsDetail),
        ];
        self.reading.cue.or(doubts.into_iter().find(|doubt| doubt.0).map(|doubt| doubt.1))
    }

    /// The likeliest other entries. With `fill`, similar names make up for too few, at a score of 0.
    fn alternatives(&self, chosen: &[EntryId], fill: bool) -> Vec<Alternative> {
        let catalog = self.constraint.catalog;
        let mut scored: Vec<(EntryId, f32)> = Vec::new();
        let mut add = |id: EntryId, probability| match scored.iter_mut().find(|old| old.0 == id) {
            Some(old) => old.1 += probability,
            None => scored.extend(
                (!chosen.contains(&id) && !catalog.entry(id).grey).then_some((id, probability)),
            ),
        };
        for candidate in
            self.candidates.iter().filter(|candidate| fill || candidate.probability > 0.01)
        {
            candidate.entries.iter().for_each(|id| add(*id, candidate.probability));
        }
        if fill {
            self.recalled.iter().flat_map(|one| &one.entries).take(3).for_each(|id| add(*id, 0.0));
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
