//! Puts the coding rules' work into a record.

use crate::{
    catalog::{EntryId, distinct},
    coder::{
        Engine, Entity, Question, Record,
        prepare::{Reading, clauses::Clause},
        run::Run,
    },
    rules::{Asked, Outcome, RuleTitle},
    text::Span,
};

impl Engine {
    /// What the rules make of `entries`. Those of a `settled` answer all stay.
    pub(in crate::coder) fn ruled(
        &self,
        reading: &Reading,
        entries: &[EntryId],
        is_settled: bool,
    ) -> Outcome<'_> {
        self.rules.apply(
            self.catalog(),
            [&reading.typed, &reading.text.text()],
            entries,
            is_settled,
        )
    }

    /// What the rules make of the entries of several texts together: those that they take out, and
    /// those that they put in their place.
    pub(crate) fn combine(&self, text: &str, entries: &[EntryId]) -> (Vec<EntryId>, Vec<Entity>) {
        let reading = Reading::whole(self.catalog().system(), text);
        let outcome = self.ruled(&reading, entries, false);
        let stand_ins = outcome.entries.iter().filter_map(|(id, rule)| {
            let rule = rule.filter(|rule| outcome.has_omitted_by(rule))?;
            Some(Entity { rule: Some(rule.id.clone()), ..Entity::new(self.catalog(), *id) })
        });
        (outcome.omitted.iter().map(|one| one.0).collect(), stand_ins.collect())
    }

    /// Changes a record, whose entities are `entries`, as `outcome` says.
    pub(in crate::coder) fn apply(
        &self,
        record: &mut Record,
        entries: &[EntryId],
        outcome: Outcome,
    ) {
        let (catalog, written) = (self.catalog(), std::mem::take(&mut record.entities));
        let entity = |id: EntryId, rule: Option<&RuleTitle>| {
            let own = entries.iter().position(|other| *other == id).map(|at| written[at].clone());
            Entity {
                rule: rule.map(|rule| rule.id.clone()),
                ..own.unwrap_or_else(|| Entity::new(catalog, id))
            }
        };
        record.omitted = outcome.omitted.iter().map(|(id, rule)| entity(*id, Some(rule))).collect();
        record.entities = outcome.entries.iter().map(|(id, rule)| entity(*id, *rule)).collect();
        // An entry that stands in for others accounts for their text.
        for added in record.entities.iter_mut().filter(|entity| entity.rule.is_some()) {
            let replaced = record.omitted.iter().filter(|omitted| omitted.rule == added.rule);
            added.spans = Span::merged(replaced.flat_map(|one| one.spans.clone()).collect());
        }
        record
            .alternatives
            .retain(|other| record.entities.iter().all(|own| own.code != other.code));
        let question = |asked: &Asked| Question {
            rule: asked.rule.id.clone(),
            chinese: asked.words.chinese.clone(),
            english: asked.words.english.clone(),
            choices: asked.choices.iter().map(|id| Entity::new(catalog, *id)).collect(),
        };
        record.questions = outcome.questions.iter().map(question).collect();
        let named = (outcome.entries.iter().filter_map(|entry| entry.1))
            .chain(outcome.omitted.iter().map(|omitted| omitted.1))
            .chain(outcome.questions.iter().map(|asked| asked.rule));
        record.rules = distinct(named.cloned().collect());
    }
}

impl Run<'_> {
    /// A candidate's entries after the rules, less those that a rule added in place of none.
    #[cfg(feature = "train")]
    pub(crate) fn without_companions(
        &self,
        candidate: &crate::coder::pool::candidate::Candidate,
    ) -> Vec<EntryId> {
        let outcome = self.engine.ruled(&self.reading, &candidate.entries, false);
        let is_own =
            |rule: Option<&RuleTitle>| rule.is_none_or(|rule| outcome.has_omitted_by(rule));
        outcome.entries.iter().filter(|entry| is_own(entry.1)).map(|entry| entry.0).collect()
    }

    /// Whether a clause names nothing to code, and tells a rule what it needs, as `各1枚` does.
    pub(in crate::coder) fn is_for_rules(&self, clause: &Clause, entries: &[EntryId]) -> bool {
        let part = String::from_iter(&self.reading.text.chars[clause.range.clone()]);
        !part.contains(|char| self.constraint.catalog.system().cues.hallmarks.contains(char))
            && self.engine.ruled(&self.reading, entries, false).has_read(&part)
    }

    /// The entry that a clause gives alone, if the rules would omit it beside `entries`. The
    /// generator often leaves such an entry out by itself, and the record should still say why.
    pub(in crate::coder) fn omissible(
        &self,
        clause: &Clause,
        entries: &[EntryId],
    ) -> Option<EntryId> {
        let [own] = clause.entries[..] else { return None };
        let outcome = self.engine.ruled(&self.reading, &[entries, &[own]].concat(), false);
        let is_omitted = outcome.omitted.iter().any(|omitted| omitted.0 == own);
        let changes_nothing = entries.iter().all(|id| outcome.ids().any(|kept| kept == *id));
        (is_omitted && changes_nothing && !entries.contains(&own)).then_some(own)
    }
}
