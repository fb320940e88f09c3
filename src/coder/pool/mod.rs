//! Rivals for the beam's outputs: from each clause alone, from retrieval, and from decisions.

pub(crate) mod candidate;
mod clauses;
pub(super) mod pieces;
pub(super) mod precedents;
pub(super) mod recall;

pub use precedents::Precedent;

use super::{Error, generate::constraint::MAX_ENTRIES, run::Run, trace::Source};
use crate::{
    catalog::{EntryId, distinct, retrieval},
    system::Code,
};
use candidate::Candidate;
use std::ops::Range;

/// A beam whose best output is this likely, and has the code head's support, needs no rivals.
const SURE_GENERATOR: f32 = 0.8;
/// The most entries that the generator learned to write at once.
const LONGEST_LIST: usize = 5;
const RETRIEVED: usize = 3;
const TOP_CODES: usize = 3;
/// An entry whose code has a logit below this is not worth scoring as a rival.
const RIVAL_FLOOR: f32 = -5.0;
/// A name whose n-gram cosine with the text is above this is a rival whatever its code.
const NEAR_NAME: f32 = 0.7;
/// From this cosine the answer of a known wording is a rival.
const NEAR_WORDING: f32 = 0.5;

impl Run<'_> {
    /// Adds candidates from elsewhere to the beam's. Returns the code head's logits.
    pub(super) fn pool(&mut self) -> Result<Vec<f32>, Error> {
        let (features, code_logits) = self.decoder.codes()?;
        let leanings = self.leanings(&features)?;
        self.recalled.splice(0..0, self.recall(&self.reading.text.chars, true));
        // A forced prefix asks what follows from it, so other answers stay out.
        if self.options.prefix.is_empty() {
            self.add_rivals(&code_logits, &leanings);
        }
        for candidate in &mut self.candidates {
            let own = leanings.iter().filter(|(id, _)| candidate.entries.contains(id));
            candidate.leaning = own.map(|leaning| leaning.1).sum();
        }
        Ok(code_logits)
    }

    pub(super) fn add(&mut self, mut entries: Vec<EntryId>, source: Source) {
        entries = distinct(entries);
        entries.truncate(MAX_ENTRIES);
        if !self.candidates.iter().any(|candidate| candidate.holds_only(&entries)) {
            self.candidates.push(Candidate::new(entries, source));
        }
    }

    fn add_rivals(&mut self, code_logits: &[f32], leanings: &[(EntryId, f32)]) {
        let catalog = self.constraint.catalog;
        let best = self.candidates[0].entries.clone();
        let supported = best.iter().all(|id| self.code_logit(*id, code_logits) > 0.0);
        let is_sure =
            supported && !best.is_empty() && self.search.outputs[0].score > SURE_GENERATOR.ln();
        self.add(Vec::new(), Source::Beam);
        let by_clause = self.by_clause();
        if !by_clause.is_empty() {
            self.add(by_clause.clone(), Source::Beam);
        }
        let floor = NEAR_WORDING.max(self.nearest(|one| one.is_whole) - 0.25);
        let near = self.recalled.iter().filter(|one| one.is_whole && one.similarity > floor);
        let near: Vec<_> = near.take(RETRIEVED).map(|one| one.entries.clone()).collect();
        near.into_iter().for_each(|entries| self.add(entries, Source::Retrieval));
        // Two entries under one standard code are often two readings of the same words.
        for id in &best {
            if best.iter().any(|other| other != id && catalog.code(*other) == catalog.code(*id)) {
                self.add(best.iter().copied().filter(|other| other != id).collect(), Source::Beam);
            }
        }
        // Each entry from elsewhere may stand alone, or mend a set that has several.
        let mut others: Vec<_> = leanings
            .iter()
            .filter(|leaning| leaning.1 > 0.0)
            .map(|leaning| (leaning.0, Source::Decision))
            .collect();
        for id in &best {
            if self.is_misgraded(*id) {
                others.extend(self.regraded(*id).map(|id| (id, Source::Retrieval)));
            }
            let finer =
                [catalog.code(*id), catalog.group(*id)].map(|code| self.finer(&best, *id, code));
            others.extend(finer.into_iter().flatten().map(|finer| (finer.0, Source::Retrieval)));
        }
        let unanswered = self.pieces.iter().filter(|piece| !self.answers(&best, piece));
        others.extend(unanswered.flat_map(|piece| &piece.entries).map(|id| (*id, Source::Beam)));
        if !is_sure {
            others.extend(by_clause.iter().map(|id| (*id, Source::Beam)));
            let of_clauses =
                self.recalled.iter().filter(|one| !one.is_whole && one.similarity > NEAR_NAME);
            others
                .extend(of_clauses.flat_map(|one| &one.entries).map(|id| (*id, Source::Retrieval)));
            others.extend(self.retrieve(code_logits).into_iter().map(|id| (id, Source::Retrieval)));
        }
        // Every edit costs as much as the set is long, so long sets get none.
        let is_list = (best.len() > 1 || !self.clauses.is_empty() || self.pieces.len() > 1)
            && best.len() <= LONGEST_LIST;
        for (id, source) in
            distinct(others).into_iter().filter(|other| !best.contains(&other.0)).take(12)
        {
            if best.len() < 2 || source == Source::Decision {
                self.add(vec![id], source);
            }
            if is_list && source != Source::Retrieval || source == Source::Decision {
                self.add(self.in_clause_order([&best[..], &[id]].concat()), source);
            }
            let likeness = |other: &EntryId| {
                f32::from(catalog.group(*other) == catalog.group(id))
                    + catalog.index().coverage(catalog.key(*other), catalog.key(id))
            };
            let twin = best.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            if let Some(twin) = twin.filter(|twin| is_list && likeness(twin) > 0.3) {
                self.add(
                    best.iter().map(|other| if other == twin { id } else { *other }).collect(),
                    source,
                );
            }
        }
    }

    /// Moves the last of `entries` to where its clause stands, as the generator expects.
    fn in_clause_order(&self, mut entries: Vec<EntryId>) -> Vec<EntryId> {
        let clause =
            |id: &EntryId| self.clauses.iter().position(|clause| clause.entries.contains(id));
        if let Some(own) = entries.last().and_then(clause) {
            let at = entries.iter().position(|id| clause(id).is_some_and(|other| other > own));
            let at = at.unwrap_or(if own == 0 { 0 } else { entries.len() - 1 });
            entries[at..].rotate_right(1);
        }
        entries
    }

    /// The names most like the text: overall, and under each of the code head's favourites.
    fn retrieve(&self, code_logits: &[f32]) -> Vec<EntryId> {
        let catalog = self.constraint.catalog;
        let similarity = self.similarity();
        let mut found: Vec<_> = retrieval::best(similarity, RETRIEVED)
            .into_iter()
            .map(|at| EntryId(at as u32))
            .collect();
        // A vendor's catalog may keep a name under another code than the classification does.
        found.retain(|id| {
            self.code_logit(*id, code_logits) > RIVAL_FLOOR || similarity[id.index()] > NEAR_NAME
        });
        let shifted: Vec<_> = code_logits.iter().map(|logit| logit - RIVAL_FLOOR).collect();
        for (rank, row) in retrieval::best(&shifted, TOP_CODES).into_iter().enumerate() {
            let under =
                catalog.under(self.decoder.model.codes[row]).filter(|id| catalog.is_answer(*id));
            let mut under: Vec<_> = under.collect();
            let general = under.first().copied().filter(|_| rank == 0);
            under.sort_by(|a, b| similarity[b.index()].total_cmp(&similarity[a.index()]));
            found.extend(under.into_iter().take(if rank == 0 { 2 } else { 1 }).chain(general));
        }
        let found = found.into_iter().map(|id| catalog.most_specific(id));
        found.filter(|id| !catalog.entry(*id).grey).collect()
    }

    /// The entry of the same group that is most like `id` in name, and has no wrong grade.
    fn regraded(&self, id: EntryId) -> Option<EntryId> {
        let (catalog, text) = (self.constraint.catalog, &self.reading.text.chars);
        let (index, said) = (catalog.index(), [catalog.key(id), text].concat());
        let fit = |other: &EntryId| {
            index.coverage(catalog.key(id), catalog.key(*other))
                + index.coverage(catalog.key(*other), &said)
        };
        let group = catalog.starting_with(catalog.group(id).as_str());
        let others = group.filter(|other| catalog.is_answer(*other) && !self.is_misgraded(*other));
        others.max_by(|a, b| fit(a).total_cmp(&fit(b))).map(|id| catalog.most_specific(id))
    }

    /// The entry under `code` that would best take the place of `id` among `entries`, and how much
    /// more of the text they would then account for. The text must bear its name out hardly worse.
    pub(super) fn finer(
        &self,
        entries: &[EntryId],
        id: EntryId,
        code: Code,
    ) -> Option<(EntryId, f32)> {
        let (catalog, text) = (self.constraint.catalog, &self.reading.text.chars);
        let (index, mut under) = (catalog.index(), catalog.starting_with(code.as_str()).peekable());
        let first = under.peek()?.index();
        let similarity = &self.similarity()[first..first + under.len()];
        let said_with = |own: EntryId| {
            let entries = entries.iter().map(|other| if *other == id { &own } else { other });
            index.coverage(text, &catalog.joined_keys(entries))
        };
        let borne_out = |id: EntryId| index.coverage(catalog.key(id), text);
        let (said, floor) = (said_with(id), borne_out(id) - 0.2);
        let nearest =
            retrieval::best(similarity, 4).into_iter().map(|at| EntryId((first + at) as u32));
        let rivals = nearest.map(|rival| catalog.most_specific(rival)).filter(|rival| {
            catalog.is_answer(*rival) && !entries.contains(rival) && borne_out(*rival) >= floor
        });
        let gains =
            rivals.map(|rival| (rival, (said_with(rival) - said) * borne_out(rival).powi(2)));
        gains.filter(|gain| gain.1 > 0.01).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The code head's logit for an entry. A heading gets the best of those below it.
    pub(super) fn code_logit(&self, id: EntryId, code_logits: &[f32]) -> f32 {
        // A code newer than the model is neither favoured nor ruled out.
        code_logits[self.code_rows(id)].iter().copied().reduce(f32::max).unwrap_or(-4.0)
    }

    /// The code head's rows for an entry's code, and those below it.
    fn code_rows(&self, id: EntryId) -> Range<usize> {
        let (code, codes) = (self.constraint.catalog.code(id), &self.decoder.model.codes);
        let from = codes.partition_point(|other| *other < code);
        from..from + codes[from..].iter().take_while(|other| code.covers(**other)).count()
    }
}
