//! Chooses an answer entry by entry, where lists are common and the pool holds few of their sets.

use super::chooser::{Picker, weighted};
use crate::{
    catalog::{EntryId, distinct, retrieval},
    coder::{Error, pool::candidate::Candidate, run::Run, trace::Source},
    nn::math::sigmoid,
};

/// A set that is this likely needs no second look.
const SURE_SET: f32 = 0.9;
/// The most entries that are weighed beside those of the best set.
const OTHERS: usize = 6;
/// An entry that no likelier candidate holds is weighed if the code head gives its code this logit.
const CODE_FLOOR: f32 = -2.0;

/// An entry, with what speaks for it.
#[derive(Clone, Debug)]
pub struct Weighed {
    pub id: EntryId,
    pub signs: Vec<f32>,
}

fn logit(probability: f32) -> f32 {
    let probability = probability.clamp(2e-3, 0.998);
    (probability / (1.0 - probability)).ln()
}

impl Run<'_> {
    /// The probability of the candidates that hold an entry.
    fn support(&self, id: EntryId, probability: impl Fn(&Candidate) -> f32) -> f32 {
        self.candidates.iter().filter(|one| one.entries.contains(&id)).map(probability).sum()
    }

    /// The best set's entries, and then the likeliest others.
    fn contenders(&self, code_logits: &[f32]) -> Vec<EntryId> {
        let (catalog, similarity) = (self.constraint.catalog, self.similarity());
        let best = &self.candidates[0].entries;
        let mut others: Vec<_> = self.candidates.iter().flat_map(|c| c.entries.clone()).collect();
        others.extend(self.pieces.iter().flat_map(|piece| &piece.entries));
        others.extend(self.recalled.iter().flat_map(|one| &one.entries));
        let shifted: Vec<_> = code_logits.iter().map(|logit| logit - CODE_FLOOR).collect();
        for row in retrieval::best(&shifted, best.len() + 3) {
            let under = catalog.under(self.decoder.model.codes[row]);
            let nearest = (under.filter(|id| catalog.is_answer(*id)))
                .min_by(|a, b| similarity[b.index()].total_cmp(&similarity[a.index()]));
            others.extend(nearest.map(|id| catalog.most_specific(id)));
        }
        let appeal = |id: EntryId| {
            let by_code = sigmoid(self.code_logit(id, code_logits)) * similarity[id.index()];
            (
                self.support(id, |candidate| candidate.probability)
                    + 0.05 * f32::from(self.is_of_piece(id))
                    + 0.3 * by_code
                    + 0.1 * self.nearest_with(id)[0].powi(3),
                id,
            )
        };
        let others =
            distinct(others).into_iter().filter(|id| !best.contains(id) && !self.is_misgraded(*id));
        let mut others: Vec<_> = others.map(appeal).filter(|other| other.0 > 0.015).collect();
        others.sort_by(|a, b| b.0.total_cmp(&a.0));
        best.iter().copied().chain(others.iter().take(OTHERS).map(|other| other.1)).collect()
    }

    fn weigh(&mut self, code_logits: &[f32]) -> Result<Vec<Weighed>, Error> {
        let ids = self.contenders(code_logits);
        let scores = self.cross_encode(ids.clone())?;
        let (catalog, text) = (self.constraint.catalog, &self.reading.text.chars);
        let index = catalog.index();
        let pooled = |id| self.support(id, |candidate| candidate.probability);
        let written = |id| self.support(id, |one| one.generator.map_or(0.0, f32::exp));
        let weighed = |&(id, score): &(EntryId, f32)| {
            // Entries that the pool never gives together are readings of the same words.
            let is_rival = |other: &&(EntryId, f32)| {
                let is_beside =
                    |one: &Candidate| f32::from(one.entries.contains(&other.0)) * one.probability;
                let is_alike = catalog.group(other.0) == catalog.group(id)
                    || index.coverage(catalog.key(id), catalog.key(other.0)) > 0.5;
                other.0 != id && is_alike && self.support(id, is_beside) <= 0.5 * pooled(id)
            };
            let rivals = || scores.iter().filter(is_rival);
            let rest = || self.candidates[0].entries.iter().filter(|other| **other != id);
            let added = index.coverage(text, &catalog.joined_keys(rest().chain([&id])))
                - index.coverage(text, &catalog.joined_keys(rest()));
            let in_clause = self.clauses.iter().filter(|clause| clause.entries.contains(&id));
            let code = self.code_logit(id, code_logits);
            let [own_wording, code_wording] = self.nearest_with(id);
            let signs = vec![
                own_wording,
                own_wording.powi(4),
                code_wording,
                f32::from(self.is_of_piece(id)),
                f32::from(self.is_misgraded(id)),
                1.0,
                logit(pooled(id)),
                pooled(id),
                logit(written(id)),
                written(id).min(1.0),
                code.clamp(-8.0, 8.0),
                sigmoid(code),
                score.clamp(-8.0, 8.0),
                sigmoid(score),
                rivals().map(|rival| (rival.1 - score).min(6.0)).fold(0.0, f32::max),
                rivals().map(|rival| pooled(rival.0)).fold(0.0, f32::max),
                index.coverage(catalog.key(id), text),
                f32::from(text.windows(catalog.key(id).len()).any(|run| run == catalog.key(id))),
                added,
                in_clause.map(|clause| clause.probability).fold(0.0, f32::max),
                f32::from(self.candidates[0].entries.contains(&id)),
                f32::from(catalog.is_heading(id)),
                (text.len() as f32).ln(),
            ];
            Weighed { id, signs }
        };
        Ok(scores.iter().map(weighed).collect())
    }

    /// Puts first the set of the entries that are each likely enough, unless a set is sure already.
    pub(super) fn choose_entries(
        &mut self,
        picker: &Picker,
        code_logits: &[f32],
    ) -> Result<(), Error> {
        let (catalog, best) = (self.constraint.catalog, &self.candidates[0]);
        let is_swayed = self.candidates.iter().any(|candidate| candidate.leaning != 0.0);
        if best.is_empty() || best.probability >= SURE_SET || is_swayed {
            return Ok(());
        }
        self.weighed = self.weigh(code_logits)?;
        if picker.weights.is_empty() {
            return Ok(());
        }
        let chances =
            self.weighed.iter().map(|one| (one.id, sigmoid(weighted(&picker.weights, &one.signs))));
        let kept = picker.keep(chances.collect(), |a, b| self.are_rivals(a, b));
        let mass = self.candidates[0].probability;
        let at = match self.candidates.iter().position(|old| old.holds_only(&kept)) {
            Some(0) => return Ok(()),
            Some(at) => at,
            None => {
                let (at, mut kept) = (self.candidates.len(), kept);
                catalog.sort_by_mention(&self.reading.text.chars, &mut kept);
                self.candidates
                    .push(Candidate { rank_before: at, ..Candidate::new(kept, Source::Retrieval) });
                self.weigh_candidates(at, code_logits)?;
                at
            }
        };
        self.candidates[at].probability += mass;
        self.candidates[at].evidence.assembled = 1.0;
        self.candidates.iter_mut().for_each(|candidate| candidate.probability /= 1.0 + mass);
        self.candidates[..=at].rotate_right(1);
        Ok(())
    }

    /// Whether two entries share a group, and no likely candidate has them both.
    fn are_rivals(&self, a: EntryId, b: EntryId) -> bool {
        let beside = |one: &Candidate| f32::from(one.entries.contains(&b)) * one.probability;
        let catalog = self.constraint.catalog;
        catalog.group(a) == catalog.group(b) && self.support(a, beside) < 0.1
    }
}
