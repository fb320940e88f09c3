//! Chooses the best set in a cascade: a linear model first, and the cross-encoder only in doubt.

mod baselines;
pub(crate) mod chooser;
pub(crate) mod entries;
pub(crate) mod evidence;

use super::{
    Error,
    model::reranker,
    pool::candidate::{self, Candidate},
    run::Run,
    trace::Source,
};
use crate::{
    catalog::{EntryId, distinct},
    nn::{Dropout, Tokens},
};
use evidence::log_sigmoid;
use std::collections::BTreeSet;

/// Above this probability the cross-encoder is not asked.
const SURE_CHOICE: f32 = 0.95;
/// The cross-encoder reads at most so many candidates, and none less likely than this.
const SHORTLIST: (usize, f32) = (5, 0.015);
/// The share of their probability that other answers keep when the text is an entry's exact name.
const EXACT_NAME_DOUBT: f32 = 0.02;

impl Run<'_> {
    /// Ranks the pool, given the code head's logits.
    pub(super) fn choose(&mut self, code_logits: &[f32]) -> Result<(), Error> {
        self.weigh_candidates(0, code_logits)?;
        let weights = &self.engine.chooser().cheap;
        candidate::rank(&mut self.candidates, 1.0, |candidate| chooser::score(weights, candidate));
        candidate::note_ranks(&mut self.candidates);
        let shortlist = self.candidates.iter().take(SHORTLIST.0);
        let close = shortlist.filter(|candidate| candidate.probability > SHORTLIST.1).count();
        if self.options.rerank && self.candidates[0].probability < SURE_CHOICE && close > 1 {
            self.rerank(close)?;
        }
        if self.options.is_calibrated() {
            if let Some(picker) =
                self.engine.chooser().entries.as_ref().filter(|_| self.options.rerank)
            {
                self.choose_entries(picker, code_logits)?;
            }
            self.join_equals();
        }
        Ok(())
    }

    /// Gives each candidate the probability of those behind it that the rules make equal to it.
    fn join_equals(&mut self) {
        let mut outcomes: Vec<BTreeSet<EntryId>> = Vec::new();
        let mut kept: Vec<Candidate> = Vec::new();
        for candidate in std::mem::take(&mut self.candidates) {
            let outcome = match candidate.probability > SHORTLIST.1 {
                true => self.engine.ruled(&self.reading, &candidate.entries, false).ids().collect(),
                false => candidate.entries.iter().copied().collect(),
            };
            match outcomes.iter().position(|other| *other == outcome) {
                Some(at) if candidate.source != Source::Decision => {
                    kept[at].probability += candidate.probability
                }
                _ => {
                    outcomes.push(outcome);
                    kept.push(candidate);
                }
            }
        }
        kept.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        self.candidates = kept;
    }

    /// Cross-encodes the first `count` candidates, and shares their probability out anew.
    fn rerank(&mut self, count: usize) -> Result<(), Error> {
        let entries =
            self.candidates[..count].iter().flat_map(|candidate| candidate.entries.clone());
        let scores = self.cross_encode(entries.collect())?;
        let shortlist = &mut self.candidates[..count];
        for candidate in shortlist.iter_mut() {
            let own = scores.iter().filter(|score| candidate.entries.contains(&score.0));
            candidate.evidence.reranker = own.clone().map(|score| score.1).sum();
            candidate.evidence.reranker_certainty = own.map(|score| log_sigmoid(score.1)).sum();
            candidate.reranker =
                Some(candidate.evidence.reranker / candidate.entries.len().max(1) as f32);
        }
        let (mass, weights) =
            (shortlist.iter().map(|c| c.probability).sum(), &self.engine.chooser().full);
        candidate::rank(shortlist, mass, |candidate| chooser::score(weights, candidate));
        Ok(())
    }

    /// The cross-encoder's logit for each distinct entry.
    fn cross_encode(&mut self, entries: Vec<EntryId>) -> Result<Vec<(EntryId, f32)>, Error> {
        let (entries, model) = (distinct(entries), self.decoder.model);
        let known = |run: &Self, id| run.cross_encoded.iter().find(|old| old.0 == id).copied();
        let new: Vec<_> = entries.iter().copied().filter(|id| known(self, *id).is_none()).collect();
        if !new.is_empty() {
            let (mut pairs, text) = (Tokens::default(), &self.reading.text.chars);
            reranker::add_pairs(&mut pairs, &model.vocabulary, text, self.constraint.catalog, &new);
            let scores = model.reranker.scores(&pairs, &mut Dropout::default())?;
            self.cross_encoded.extend(new.into_iter().zip(scores.flatten_all()?.to_vec1::<f32>()?));
        }
        Ok(entries.into_iter().filter_map(|id| known(self, id)).collect())
    }

    /// Puts first what a decision or an exact name has settled, whatever the networks think.
    pub(super) fn settle(&mut self, mut settled: Vec<Candidate>) {
        let count = settled.len() as f32;
        for candidate in &mut settled {
            candidate.rank_before = self.candidates.len();
            if let Some(at) =
                self.candidates.iter().position(|old| old.holds_only(&candidate.entries))
            {
                *candidate = Candidate { source: candidate.source, ..self.candidates.remove(at) };
            }
        }
        let catalog = self.constraint.catalog;
        let is_heading =
            |candidate: &Candidate| candidate.entries.iter().any(|id| catalog.is_heading(*id));
        settled.sort_by(|a, b| {
            is_heading(a).cmp(&is_heading(b)).then(b.probability.total_cmp(&a.probability))
        });
        if !settled.is_empty() {
            let rest: f32 = self.candidates.iter().map(|candidate| candidate.probability).sum();
            self.candidates
                .iter_mut()
                .for_each(|candidate| candidate.probability *= EXACT_NAME_DOUBT);
            settled.iter_mut().for_each(|candidate| {
                candidate.probability = (1.0 - rest * EXACT_NAME_DOUBT) / count
            });
            self.candidates.splice(0..0, settled);
        }
    }
}
