//! Applies the rules to one answer.

use super::{
    Rule, RuleTitle, Rules,
    row::{Codes, Condition, Row, Target},
};
use crate::catalog::{Catalog, EntryId, distinct};

/// A question of a rule.
pub(crate) struct Asked<'a> {
    pub rule: &'a RuleTitle,
    pub words: &'a RuleTitle,
    pub choices: Vec<EntryId>,
}

/// An answer after the rules.
#[derive(Default)]
pub(crate) struct Outcome<'a> {
    /// Each with the rule that added it, if one did.
    pub entries: Vec<(EntryId, Option<&'a RuleTitle>)>,
    pub omitted: Vec<(EntryId, &'a RuleTitle)>,
    pub questions: Vec<Asked<'a>>,
    applied: Vec<&'a Row>,
}

impl Outcome<'_> {
    pub fn ids(&self) -> impl Iterator<Item = EntryId> {
        self.entries.iter().map(|entry| entry.0)
    }

    /// Whether a rule omitted an entry, so that what it added stands in for that and is no companion.
    pub fn has_omitted_by(&self, rule: &RuleTitle) -> bool {
        self.omitted.iter().any(|one| one.1 == rule)
    }

    /// Whether a rule that applied went by a word or a number in this part of the text.
    pub fn has_read(&self, part: &str) -> bool {
        self.applied.iter().flat_map(|row| &row.conditions).any(|condition| match condition {
            Condition::Words { words, is_wanted } => {
                *is_wanted && words.iter().any(|word| part.contains(word))
            }
            Condition::Count(counter, _) => (counter.count)(part).is_some(),
        })
    }
}

/// A text, with the catalog that its entries come from.
struct Case<'a> {
    catalog: &'a Catalog,
    /// The text as it was typed, cleaned, and then with its abbreviations spelled out.
    texts: [&'a str; 2],
    /// Whether the entries are a person's or an exact name's, which rules only add to.
    is_settled: bool,
}

impl Rules {
    /// Applies each rule in turn to `entries`. `texts` are the cleaned text, and the same with its
    /// abbreviations spelled out. A `settled` answer loses none of its entries.
    pub(crate) fn apply(
        &self,
        catalog: &Catalog,
        texts: [&str; 2],
        entries: &[EntryId],
        is_settled: bool,
    ) -> Outcome<'_> {
        let case = Case { catalog, texts, is_settled };
        let entries = entries.iter().map(|id| (*id, None)).collect();
        let mut outcome = Outcome { entries, ..Outcome::default() };
        for rule in &self.rules {
            if let Some(row) = rule.rows.iter().find(|row| case.fits(row, &outcome)) {
                case.apply(rule, row, &mut outcome);
                outcome.applied.push(row);
            }
        }
        outcome
    }
}

impl Case<'_> {
    fn is_among(&self, id: EntryId, codes: &Codes) -> bool {
        codes.holds(&self.catalog.entry(id).code)
    }

    fn is_under(&self, id: EntryId, target: &Target) -> bool {
        self.catalog
            .entry(id)
            .code
            .get(..target.code.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(&target.code))
    }

    fn has_words(&self, id: EntryId, target: &Target) -> bool {
        let length = target.words.len();
        length > 0 && self.catalog.key(id).windows(length).any(|run| run == target.words)
    }

    fn fits(&self, row: &Row, outcome: &Outcome) -> bool {
        let mut used = Vec::new();
        let has_entry = |codes: &Codes| {
            let found = outcome.ids().find(|id| !used.contains(id) && self.is_among(*id, codes));
            used.extend(found);
            found.is_some()
        };
        let holds = |condition: &Condition| match condition {
            Condition::Words { words, is_wanted } => {
                *is_wanted
                    == words.iter().any(|word| self.texts.iter().any(|text| text.contains(word)))
            }
            Condition::Count(counter, range) => {
                (counter.count)(self.texts[0]).is_some_and(|count| range.contains(&count))
            }
        };
        row.codes.iter().all(has_entry)
            && row.conditions.iter().all(holds)
            && row.add.as_ref().is_none_or(|target| self.entry(target).is_some())
    }

    /// The catalog's entry for a target: the shortest with its words, or else the one that the text
    /// bears out best, or else the first.
    fn entry(&self, target: &Target) -> Option<EntryId> {
        let (catalog, text) = (self.catalog, Vec::from_iter(self.texts[1].chars()));
        let options = catalog.starting_with(&target.code).filter(|id| catalog.is_answer(*id));
        let options: Vec<_> = options.collect();
        let borne_out = |id: &EntryId| catalog.index().coverage(catalog.key(*id), &text);
        let floor = borne_out(options.first()?).max(0.75);
        let fit = |id: &&EntryId| {
            f32::from(borne_out(id) >= floor) * catalog.index().coverage(&text, catalog.key(**id))
        };
        let best = || options.iter().rev().max_by(|a, b| fit(a).total_cmp(&fit(b)));
        let worded = options.iter().filter(|id| self.has_words(**id, target));
        worded.min_by_key(|id| catalog.key(**id).len()).or_else(best).copied()
    }

    fn apply<'r>(&self, rule: &'r Rule, row: &'r Row, outcome: &mut Outcome<'r>) {
        // A rule that can ask is a choice of one among its entries.
        let is_choice = rule.rows.iter().any(|row| row.question.is_some());
        let choices = || rule.rows.iter().filter_map(|row| row.add.as_ref()).filter(|_| is_choice);
        let is_chosen = |id: &EntryId| choices().any(|target| self.is_under(*id, target));
        let chosen: Vec<_> = outcome.ids().filter(is_chosen).collect();
        if self.is_settled && !chosen.is_empty() {
            return;
        }
        // An entry that merely set the rule off was the model's guess, and answers nothing.
        let is_answered = chosen.iter().any(|id| !self.is_among(*id, &row.codes[0]));
        let added = row.add.as_ref().and_then(|target| self.entry(target));
        let is_target = |id: EntryId| {
            // An entry gives way to a sibling that has the words which it lacks.
            let gives_way = |add: &Target| {
                !is_choice
                    && row.omit.as_ref().is_some_and(|codes| self.is_among(id, codes))
                    && added.is_some_and(|added| self.has_words(added, add))
                    && !self.has_words(id, add)
            };
            row.add.as_ref().is_some_and(|add| self.is_under(id, add) && !gives_way(add))
        };
        let is_surplus = |id: EntryId| {
            row.omit.as_ref().is_some_and(|codes| self.is_among(id, codes))
                || chosen.contains(&id) && row.add.is_some() && row.question.is_none()
        };
        let surplus = |entry: &mut (EntryId, _)| {
            !self.is_settled && is_surplus(entry.0) && !is_target(entry.0)
        };
        let omitted: Vec<_> = outcome.entries.extract_if(.., surplus).collect();
        // Where nothing may go, an entry that would stand in for others is not added either.
        let is_in_place = self.is_settled && row.omit.is_some() && !is_choice;
        outcome.omitted.extend(omitted.into_iter().map(|entry| (entry.0, &rule.title)));
        if !outcome.ids().any(is_target) && !is_in_place {
            outcome.entries.extend(added.map(|id| (id, Some(&rule.title))));
        }
        if let Some(words) = row.question.as_ref().filter(|_| !is_answered) {
            let mut choices = distinct(choices().filter_map(|target| self.entry(target)).collect());
            choices.sort_unstable();
            if choices.len() > 1 {
                outcome.questions.push(Asked { rule: &rule.title, words, choices });
            }
        }
    }
}
