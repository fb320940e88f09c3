//! Carries a label from the catalog that it was given in to the others.
//!
//! Each gets the entry under the same standard code that fits the text best, so that what one
//! source teaches reaches every catalog. In doubt it gets none: a guess would teach the wrong name.

use super::corpus::Example;
use crate::catalog::{
    Catalog, EntryId, distinct,
    retrieval::{self, Index, Weighting},
};
use crate::system::Category;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::{collections::BTreeSet, sync::Arc};

/// The share of a wording that a text must bear out for it to fit, and to raise a doubt.
const FITS: f32 = 0.88;
const MAY_FIT: f32 = 0.65;
/// How much better than an entry's namesake a sibling must fit to take its place.
const BETTER: f32 = 0.15;
/// The n-gram cosine from which two texts may mean the same.
const FAR_REACH: f32 = 0.55;

/// An entry of the catalog at some position.
type Place = (usize, EntryId);

/// The examples that settle how one catalog is used.
#[derive(Default)]
struct Authority {
    entries: Vec<Vec<EntryId>>,
    index: Index,
    /// The n-gram cosine from which its examples overrule a carried label.
    reach: f32,
}

pub struct Counterparts {
    catalogs: Vec<Arc<Catalog>>,
    authorities: Vec<Authority>,
    /// The authorities' texts for each entry that they have alone.
    wordings: FxHashMap<Place, Vec<Vec<char>>>,
    /// What an official mapping gives for an entry, in the catalog at some position.
    mapped: FxHashMap<(Place, usize), Vec<EntryId>>,
    /// Entries that are no answer where a finer one may fit.
    pub last_resorts: FxHashSet<Place>,
    /// Characters of a name that a text need not spell out.
    pub implied: Vec<char>,
    /// A category whose entries only add to others, so that a catalog may do without it.
    pub optional: Option<Category>,
}

impl Counterparts {
    pub fn new(catalogs: Vec<Arc<Catalog>>) -> Self {
        Self {
            authorities: catalogs.iter().map(|_| Authority::default()).collect(),
            catalogs,
            wordings: FxHashMap::default(),
            mapped: FxHashMap::default(),
            last_resorts: FxHashSet::default(),
            implied: Vec::new(),
            optional: None,
        }
    }

    /// Lets `examples` settle how a catalog is used, for texts within `reach` of them.
    pub fn trust(&mut self, catalog: usize, examples: &[Example], reach: f32) {
        let known = examples.iter().filter_map(|e| Some((e.chars(), e.entries[catalog].as_ref()?)));
        let (texts, entries): (Vec<_>, Vec<_>) = known.unzip();
        for (text, entries) in texts.iter().zip(&entries) {
            if let [entry] = entries[..] {
                self.wordings.entry((catalog, entry)).or_default().push(text.clone());
            }
        }
        self.authorities[catalog] = Authority {
            entries: entries.into_iter().cloned().collect(),
            index: Index::new(texts.iter().map(Vec::as_slice)),
            reach,
        };
    }

    /// Notes that an official mapping pairs two entries.
    pub fn link(&mut self, a: Place, b: Place) {
        for (from, (catalog, id)) in [(a, b), (b, a)] {
            let known = self.mapped.entry((from, catalog)).or_default();
            known.extend((!known.contains(&id)).then_some(id));
        }
    }

    /// How many trusted examples have this entry alone.
    pub fn attestations(&self, catalog: usize, id: EntryId) -> usize {
        self.wordings.get(&(catalog, id)).map_or(0, Vec::len)
    }

    /// Whether the nearest trusted examples are within reach, and all disagree with `entries`.
    pub fn is_overruled(&self, text: &[char], catalog: usize, entries: &[EntryId]) -> bool {
        let set = |ids: &[EntryId]| BTreeSet::from_iter(ids.iter().copied());
        self.all_differ(text, catalog, self.authorities[catalog].reach, |own| {
            set(own) != set(entries)
        })
    }

    /// Takes from `example` the carried labels whose very standard codes the nearest trusted
    /// examples dispute, even from afar. That is for a source with conventions of its own.
    pub fn confine(&self, example: &mut Example) {
        let text = example.chars();
        for (at, catalog) in
            self.catalogs.iter().enumerate().filter(|one| one.0 != example.labelled_in)
        {
            let codes =
                |ids: &[EntryId]| BTreeSet::from_iter(ids.iter().map(|id| catalog.code(*id)));
            example.entries[at].take_if(|carried| {
                self.all_differ(&text, at, FAR_REACH, |own| codes(own).is_disjoint(&codes(carried)))
            });
        }
    }

    fn all_differ(
        &self,
        text: &[char],
        catalog: usize,
        reach: f32,
        differs: impl Fn(&[EntryId]) -> bool,
    ) -> bool {
        let Authority { entries, index, .. } = &self.authorities[catalog];
        let similarity = index.scores(text, Weighting::Cosine);
        let nearest = retrieval::best(&similarity, 2);
        nearest.first().is_some_and(|at| similarity[*at] > reach)
            && nearest.iter().all(|at| differs(&entries[*at]))
    }

    /// `examples`, each with its entries in the other catalogs too.
    pub fn carry(&self, mut examples: Vec<Example>) -> Vec<Example> {
        examples.par_iter_mut().for_each(|example| {
            let (text, from) = (example.chars(), example.labelled_in);
            for target in 0..self.catalogs.len() {
                if example.entries[target].is_none() {
                    let is_wanted = |id: &&EntryId| {
                        let category = self.catalogs[from].category_of(**id);
                        self.optional != Some(category)
                            || self.catalogs[target].category(category).len() > 0
                    };
                    let own = example.own_entries().iter().filter(is_wanted);
                    let carried = own.map(|id| self.counterpart(&text, (from, *id), target));
                    let carried = carried.collect::<Option<_>>().map(distinct);
                    let carried =
                        carried.filter(|c| c.is_empty() == example.own_entries().is_empty());
                    example.entries[target] =
                        carried.filter(|entries| !self.is_overruled(&text, target, entries));
                }
            }
        });
        examples
    }

    fn counterpart(&self, text: &[char], (from, id): Place, target: usize) -> Option<EntryId> {
        let (source, catalog) = (&self.catalogs[from], &self.catalogs[target]);
        let options = self.mapped.get(&((from, id), target)).cloned().unwrap_or_else(|| {
            catalog.under(source.code(id)).filter(|id| !catalog.is_heading(*id)).collect()
        });
        let is_named = |name: &[char]| options.iter().copied().find(|id| catalog.key(*id) == name);
        if let Some(only) =
            is_named(text).or(options.first().copied().filter(|_| options.len() < 2))
        {
            return Some(catalog.most_specific(only));
        }
        // A standard code's name is that of all the entries below it, and speaks for none of them.
        let is_standard = source.entry(id).code == source.code(id).as_str();
        let source_name = if is_standard { &[] } else { source.key(id) };
        let said = [text, source_name, &self.implied].concat();
        let (index, markers) = (catalog.index(), catalog.system().cues.markers);
        // How much of a wording the text bears out, and how well they match both ways.
        let fit = |wording: &[char]| {
            let differs = markers.chars().any(|c| wording.contains(&c) && !said.contains(&c));
            let borne_out = if differs { 0.0 } else { index.coverage(wording, &said) };
            (borne_out, borne_out * (0.3 + index.coverage(text, wording)))
        };
        let is_last_resort = |id: &EntryId| self.last_resorts.contains(&(target, *id));
        // The first entry under a code is its general one, which every such text fits.
        let general = *options.first()?;
        let namesake = is_named(source_name).filter(|id| !is_last_resort(id));
        let (mut best, mut in_doubt) = (namesake.map(|id| (BETTER, id)), false);
        for option in options.iter().filter(|id| !is_last_resort(id)) {
            let wordings = self.wordings.get(&(target, *option)).into_iter().flatten();
            for (borne_out, score) in
                wordings.map(Vec::as_slice).chain([catalog.key(*option)]).map(fit)
            {
                let score = score + if namesake == Some(*option) { BETTER } else { 0.0 };
                in_doubt |= borne_out > MAY_FIT && *option != general;
                let fits = borne_out > if *option == general { MAY_FIT } else { FITS };
                if fits && best.is_none_or(|best| score > best.0) {
                    best = Some((score, *option));
                }
            }
        }
        let fallback = Some(general).filter(|id| !in_doubt && !is_last_resort(id));
        best.map(|best| best.1).or(fallback).map(|id| catalog.most_specific(id))
    }
}
