//! What the engine takes from a user's decisions.

use super::{
    Engine, Error, Options,
    decoder::{Decoder, Settings},
    engine::Run,
    lexicon::prepare,
};
use crate::{
    catalog::{
        Catalog, EntryId,
        retrieval::{self, Index},
    },
    nn::math::dot,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A decision informs texts whose n-gram cosine with it is above this.
const SIMILAR_TEXT: f32 = 0.6;
/// What a decision on nearly the same text adds to the score of each of its entries.
const PRECEDENT_WEIGHT: f32 = 4.0;
/// An adapter's unit fires for texts whose features have a cosine with its own above this.
const SIMILAR_FEATURES: f32 = 0.6;
/// How far a correction moves the right set past the wrong one.
const LEARNING_MARGIN: f32 = 4.0;

/// A person's decision on one text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmed {
    /// The text.
    pub text: String,
    /// Its codes in the catalog in use. None means that it is no procedure.
    pub codes: Vec<String>,
}

impl Confirmed {
    fn entries(&self, catalog: &Catalog) -> Option<Vec<EntryId>> {
        self.codes.iter().map(|code| catalog.find_code(code)).collect()
    }
}

/// What [`Engine::learn`] drew from a user's corrections.
///
/// It is a rectified layer over the frozen encoder's features, with a unit for each mistake. Units
/// are stored as texts and codes, so they outlast a change of weights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adapter {
    #[serde(default)]
    units: Vec<StoredUnit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct StoredUnit {
    text: String,
    trigger: Vec<String>,
    weights: Vec<(String, f32)>,
}

#[derive(Clone)]
struct Unit {
    /// Of length one.
    features: Vec<f32>,
    /// What the generator wrote for the corrected text. The unit fires only where it writes one of
    /// these again, so that a habit does not spread to neighbouring procedures.
    trigger: Vec<EntryId>,
    weights: Vec<(EntryId, f32)>,
}

#[derive(Default)]
struct Precedents {
    entries: Vec<Vec<EntryId>>,
    by_text: FxHashMap<Vec<char>, usize>,
    index: Index,
}

/// A user's decisions and adapter, ready for use.
#[derive(Clone, Default)]
pub struct Habits {
    precedents: Arc<Precedents>,
    units: Arc<Vec<Unit>>,
}

fn ramp(similarity: f32, from: f32) -> f32 {
    ((similarity - from) / (1.0 - from)).max(0.0)
}

impl Habits {
    /// The confirmed entries of this prepared text.
    pub fn decided(&self, text: &[char]) -> Option<&[EntryId]> {
        Some(&self.precedents.entries[*self.precedents.by_text.get(text)?])
    }

    /// What to add to the score of a set for each of these entries that it holds, largest first.
    pub fn leanings(
        &self,
        text: &[char],
        features: &[f32],
        written: &[EntryId],
    ) -> Vec<(EntryId, f32)> {
        let mut leanings = std::collections::BTreeMap::<EntryId, f32>::new();
        let similarity = self.precedents.index.scores(text, retrieval::Weighting::Cosine);
        for nearest in retrieval::best(&similarity, 1) {
            let entries = &self.precedents.entries[nearest];
            let weight =
                PRECEDENT_WEIGHT * ramp(similarity[nearest], SIMILAR_TEXT) / entries.len() as f32;
            leanings.extend(entries.iter().map(|id| (*id, weight)));
        }
        let length = dot(features, features).sqrt();
        let is_triggered = |unit: &&Unit| {
            unit.trigger == written || unit.trigger.iter().any(|id| written.contains(id))
        };
        for unit in self.units.iter().filter(is_triggered) {
            let activation = ramp(dot(&unit.features, features) / length, SIMILAR_FEATURES);
            unit.weights
                .iter()
                .for_each(|(id, weight)| *leanings.entry(*id).or_default() += activation * weight);
        }
        let mut leanings: Vec<_> =
            leanings.into_iter().filter(|leaning| leaning.1 != 0.0).collect();
        leanings.sort_by(|a, b| b.1.total_cmp(&a.1));
        leanings
    }
}

impl Engine {
    /// Replaces the decisions that answer the same text at once and inform similar text. Those
    /// with a code that the catalog lacks are not used.
    pub fn set_confirmed(&mut self, decisions: &[Confirmed]) {
        let usable = decisions
            .iter()
            .filter_map(|d| Some((prepare(&d.text).chars, d.entries(self.catalog())?)));
        let (texts, entries): (Vec<_>, _) =
            usable.filter(|decision| !decision.0.is_empty()).unzip();
        let index = Index::new(texts.iter().map(Vec::as_slice));
        self.habits.precedents =
            Arc::new(Precedents { entries, by_text: texts.into_iter().zip(0..).collect(), index });
    }

    /// Refines an adapter in one pass over a user's corrections. Each one that is still answered
    /// wrongly moves the adapter just far enough to answer it rightly.
    pub fn learn(&self, corrections: &[Confirmed]) -> Result<Adapter, Error> {
        let mut learner = self.clone();
        learner.habits = Habits::default();
        let (mut adapter, options) = (Adapter::default(), Options::default());
        for correction in corrections.iter().filter(|c| c.text.chars().count() <= super::MAX_CHARS)
        {
            let Some(right) = correction.entries(self.catalog()) else { continue };
            let right: Vec<_> =
                right.into_iter().map(|id| self.catalog().most_specific(id)).collect();
            let text = prepare(&correction.text);
            let Run { candidates, mut search, .. } =
                learner.run(text.clone(), &options, Some(&right), false)?;
            let trigger = search.outputs.swap_remove(0).entries;
            let chosen = &candidates[0];
            let Some(wanted) = candidates
                .iter()
                .find(|c| c.holds_only(&right))
                .filter(|_| !chosen.holds_only(&right))
            else {
                continue;
            };
            let missing =
                right.iter().filter(|id| !chosen.entries.contains(id)).map(|id| (*id, 1.0));
            let surplus =
                chosen.entries.iter().filter(|id| !right.contains(id)).map(|id| (*id, -1.0));
            let mut weights: Vec<(EntryId, f32)> = missing.chain(surplus).collect();
            let score = |candidate| super::chooser::score(&self.model().chooser.cheap, candidate);
            let step =
                ((score(chosen) - score(wanted)).max(0.0) + LEARNING_MARGIN) / weights.len() as f32;
            weights.iter_mut().for_each(|weight| weight.1 *= step);
            let stored = weights
                .iter()
                .map(|(id, weight)| (self.catalog().entry(*id).code.clone(), *weight));
            adapter.units.push(StoredUnit {
                text: correction.text.clone(),
                trigger: trigger.iter().map(|id| self.catalog().entry(*id).code.clone()).collect(),
                weights: stored.collect(),
            });
            Arc::make_mut(&mut learner.habits.units).push(Unit {
                features: self.features(&text.chars)?,
                trigger,
                weights,
            });
        }
        Ok(adapter)
    }

    /// Applies an adapter from [`Engine::learn`], or reverts to none.
    pub fn set_adapter(&mut self, adapter: Option<Adapter>) {
        let unit = |stored: StoredUnit| {
            let weights = stored
                .weights
                .iter()
                .map(|(code, weight)| Some((self.catalog().find_code(code)?, *weight)));
            let text = Some(prepare(&stored.text).chars)
                .filter(|text| text.len() <= 4 * super::MAX_CHARS)?;
            Some(Unit {
                trigger: stored
                    .trigger
                    .iter()
                    .filter_map(|code| self.catalog().find_code(code))
                    .collect(),
                weights: weights.collect::<Option<_>>()?,
                features: self.features(&text).ok()?,
            })
        };
        self.habits.units =
            Arc::new(adapter.unwrap_or_default().units.into_iter().filter_map(unit).collect());
    }

    fn features(&self, text: &[char]) -> Result<Vec<f32>, Error> {
        let settings = Settings { kind: self.kind, refine: false, traced: false };
        let (features, _) =
            Decoder::new(self.model(), &self.model().vocabulary.tokens(text), settings)?.codes()?;
        let length = dot(&features, &features).sqrt();
        Ok(features.into_iter().map(|feature| feature / length).collect())
    }
}
