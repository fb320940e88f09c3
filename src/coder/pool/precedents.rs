//! What the engine takes from a person's decisions on similar texts.
//!
//! It is all derived from the decisions and the weights in use, so nothing learned is stored.

use super::candidate::Candidate;
use crate::{
    catalog::{EntryId, retrieval},
    coder::{Engine, Error, MAX_CHARS, Options, choose::chooser, prepare::Reading, run::Run},
    nn::math::dot,
    system::System,
};
use rustc_hash::FxHashMap;
use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

/// A decision favours its entries for texts that share more than this of their telling characters.
const SIMILAR_TEXT: f32 = 0.6;
/// What a decision on nearly the same text adds to the score of its entries.
const PRECEDENT_WEIGHT: f32 = 4.0;
/// The corrections of so many of the nearest decisions are looked at.
const NEAREST: usize = 8;
/// A correction reaches texts whose features have a cosine with its own above this.
const SIMILAR_FEATURES: f32 = 0.6;
/// How far a correction moves the right set past the wrong one.
const MARGIN: f32 = 6.0;

/// A person's correction, to inform texts like its own.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Precedent {
    /// The text.
    pub text: String,
    /// Its entries in the engine's catalog. None means that it has no code.
    pub entries: Vec<EntryId>,
}

/// What it takes to answer one corrected text rightly.
struct Correction {
    /// The encoder's view of the text, of length one.
    features: Vec<f32>,
    /// What the generator wrote for it. The correction applies only where it writes one of these
    /// again, so that it does not spread to neighbouring entries.
    trigger: Vec<EntryId>,
    weights: Vec<(EntryId, f32)>,
}

struct Known {
    precedent: Precedent,
    text: Vec<char>,
    /// `None` inside if the engine needs no correcting.
    correction: OnceLock<Option<Correction>>,
}

#[derive(Default)]
pub(crate) struct Precedents(Vec<Arc<Known>>);

impl Precedents {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `precedents`, with what has been worked out about them here.
    pub fn replaced(&self, system: &System, precedents: &[Precedent]) -> Self {
        let old: FxHashMap<_, _> = self.0.iter().map(|one| (&one.precedent, one)).collect();
        let know = |precedent: &Precedent| match old.get(precedent) {
            Some(known) => Arc::clone(known),
            None => Arc::new(Known {
                precedent: precedent.clone(),
                text: system.prepare(&precedent.text).chars,
                correction: OnceLock::new(),
            }),
        };
        let readable = precedents.iter().filter(|one| one.text.chars().nth(MAX_CHARS).is_none());
        Self(readable.map(know).collect())
    }
}

impl Known {
    fn correction(&self, engine: &Engine) -> Result<Option<&Correction>, Error> {
        if self.correction.get().is_none() {
            let mut untaught = engine.clone();
            untaught.precedents = Arc::default();
            let text = Reading::stated(engine.catalog().system(), &self.precedent.text);
            let correction = Correction::new(&untaught, text, &self.precedent.entries)?;
            self.correction.get_or_init(|| correction);
        }
        Ok(self.correction.get().and_then(Option::as_ref))
    }
}

impl Correction {
    fn new(engine: &Engine, text: Reading, right: &[EntryId]) -> Result<Option<Self>, Error> {
        let right: Vec<_> = right.iter().map(|id| engine.catalog().most_specific(*id)).collect();
        let options = Options::default();
        let mut run = Run::new(engine, text, &options, Some(&right), false)?;
        let chosen = &run.candidates[0];
        let wanted = run.candidates.iter().find(|candidate| candidate.holds_only(&right));
        let Some(wanted) = wanted.filter(|_| !chosen.holds_only(&right)) else { return Ok(None) };
        let missing = right.iter().filter(|id| !chosen.entries.contains(id)).map(|id| (*id, 1.0));
        let surplus = chosen.entries.iter().filter(|id| !right.contains(id)).map(|id| (*id, -1.0));
        let mut weights: Vec<(EntryId, f32)> = missing.chain(surplus).collect();
        let score = |candidate| chooser::score(&engine.chooser().cheap, candidate);
        let step = ((score(chosen) - score(wanted)).max(0.0) + MARGIN) / weights.len() as f32;
        weights.iter_mut().for_each(|weight| weight.1 *= step);
        let (mut features, _) = run.decoder.codes()?;
        let length = dot(&features, &features).sqrt();
        features.iter_mut().for_each(|feature| *feature /= length);
        Ok(Some(Self { features, trigger: run.search.outputs.swap_remove(0).entries, weights }))
    }
}

fn ramp(similarity: f32, from: f32) -> f32 {
    ((similarity - from) / (1.0 - from)).max(0.0)
}

impl Run<'_> {
    /// What to add to the score of a set for each of these entries that it holds, largest first.
    pub(super) fn leanings(&self, features: &[f32]) -> Result<Vec<(EntryId, f32)>, Error> {
        let (known, index) = (&self.engine.precedents.0, self.constraint.catalog.index());
        let likeness = |other: &Arc<Known>| {
            index.coverage(&self.reading.text.chars, &other.text)
                * index.coverage(&other.text, &self.reading.text.chars)
        };
        let similarity: Vec<_> = known.iter().map(likeness).collect();
        let (written, length) = (&self.search.outputs[0].entries, dot(features, features).sqrt());
        let mut leanings = BTreeMap::<EntryId, f32>::new();
        for (rank, at) in retrieval::best(&similarity, NEAREST).into_iter().enumerate() {
            let entries = &known[at].precedent.entries;
            if rank == 0 {
                let weight = PRECEDENT_WEIGHT * ramp(similarity[at], SIMILAR_TEXT);
                leanings.extend(entries.iter().map(|id| (*id, weight / entries.len() as f32)));
            }
            let is_triggered = |correction: &&Correction| {
                correction.trigger == *written
                    || correction.trigger.iter().any(|id| written.contains(id))
            };
            if let Some(correction) = known[at].correction(self.engine)?.filter(is_triggered) {
                let reach = ramp(dot(&correction.features, features) / length, SIMILAR_FEATURES);
                for (id, weight) in &correction.weights {
                    *leanings.entry(*id).or_default() += reach * weight;
                }
            }
        }
        let mut leanings: Vec<_> = leanings.into_iter().filter(|one| one.1 != 0.0).collect();
        leanings.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(leanings)
    }

    /// Whether decisions gave `chosen` its lead, or a good part of it.
    pub(in crate::coder) fn is_swayed(&self, chosen: &Candidate) -> bool {
        let is_close = |rival: &Candidate| {
            let lead = chosen.leaning - rival.leaning;
            lead != 0.0 && rival.probability * lead.max(0.0).exp() > 0.05 * chosen.probability
        };
        self.candidates.iter().any(is_close)
    }
}
