//! Draws noisy training samples from the corpus's sources, in fixed shares.

use super::{
    corpus::{Corpus, Example},
    noise::Noise,
};
use crate::catalog::{EntryId, distinct};
use rand::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
enum Origin {
    /// The source at this position.
    Source(usize),
    List,
    Recombined,
    Restated,
    Gibberish,
}

pub struct Sampler<'a> {
    pub corpus: &'a Corpus,
    pub noise: &'a Noise,
    shares: Vec<(Origin, u32)>,
    /// The examples with several entries that may be put in other words.
    lists: Vec<&'a Example>,
    /// Texts with few entries, sorted by code: neighbours occur together.
    parts: Vec<&'a Example>,
    /// Those with one, by the catalog that they were labelled in, and their entry.
    wordings: FxHashMap<(usize, EntryId), Vec<&'a Example>>,
}

impl<'a> Sampler<'a> {
    pub fn new(corpus: &'a Corpus, noise: &'a Noise) -> Self {
        let joined = corpus.sources.iter().flat_map(|one| std::iter::repeat_n(one, one.in_lists));
        let joined = joined.flat_map(|source| &source.examples);
        let lists = joined.clone().filter(|example| example.own_entries().len() > 1).collect();
        let is_part = |e: &&Example| (1..=corpus.longest_part).contains(&e.own_entries().len());
        let mut parts: Vec<_> = joined.filter(is_part).collect();
        parts.retain(|part| !part.text.contains('+'));
        parts.sort_by_cached_key(|part| {
            corpus.catalogs[part.labelled_in].code(part.own_entries()[0])
        });
        let mut wordings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for part in parts.iter().filter(|part| part.own_entries().len() == 1) {
            wordings.entry((part.labelled_in, part.own_entries()[0])).or_default().push(*part);
        }
        let sources = corpus.sources.iter().enumerate();
        let mut shares: Vec<_> = sources.map(|(at, one)| (Origin::Source(at), one.share)).collect();
        shares.extend([
            (Origin::List, corpus.made_up.lists),
            (Origin::Recombined, corpus.made_up.recombined),
            (Origin::Restated, corpus.made_up.restated),
            (Origin::Gibberish, corpus.made_up.gibberish),
        ]);
        Self { corpus, noise, shares, lists, parts, wordings }
    }

    /// A sample: what the networks read, and the example that holds its entries.
    pub fn draw(&self, rng: &mut StdRng) -> (Vec<char>, Example) {
        let origin =
            self.shares.choose_weighted(rng, |share| share.1).expect("a share is positive");
        let example = (0..20).find_map(|_| self.draw_from(origin.0, rng));
        match example {
            Some(example) => (self.noise.finish(self.corpus, example.text.clone(), rng), example),
            None => self.draw(rng),
        }
    }

    /// A catalog, other than its own, that has the example's entries.
    pub fn other_catalog(&self, example: &Example, rng: &mut StdRng) -> Option<usize> {
        let others = (0..example.entries.len())
            .filter(|at| *at != example.labelled_in && example.entries[*at].is_some());
        let others: Vec<_> = others.collect();
        others.choose_weighted(rng, |at| self.corpus.catalog_shares[*at]).ok().copied()
    }

    fn draw_from(&self, origin: Origin, rng: &mut StdRng) -> Option<Example> {
        match origin {
            Origin::Source(at) => {
                let source = &self.corpus.sources[at];
                Some(self.reworded(source.examples.choose(rng)?, source.rewording, rng))
            }
            Origin::List => self.neighbours(rng),
            Origin::Recombined => self.recombined(rng),
            Origin::Restated => self.restated(rng),
            Origin::Gibberish => {
                Some(self.corpus.uncoded(&self.noise.gibberish(rng.random_range(1..12), rng)))
            }
        }
    }

    fn reworded(&self, example: &Example, strength: f64, rng: &mut StdRng) -> Example {
        Example { text: self.noise.reword(self.corpus, example, strength, rng), ..example.clone() }
    }

    fn recombined(&self, rng: &mut StdRng) -> Option<Example> {
        let list = self.lists.choose(rng)?;
        let wording =
            |id: &EntryId| self.wordings.get(&(list.labelled_in, *id))?.choose(rng).copied();
        let mut parts: Vec<_> = list.own_entries().iter().filter_map(wording).collect();
        if rng.random_bool(0.2) {
            parts.shuffle(rng);
        }
        if parts.len() > 2 && rng.random() {
            parts.remove(rng.random_range(0..parts.len()));
        }
        self.joined(&parts, rng).filter(|_| parts.len() > 1)
    }

    fn neighbours(&self, rng: &mut StdRng) -> Option<Example> {
        let count = *[2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5].choose(rng)?;
        let reach = self.parts.len() / [1, 12, 40, 40].choose(rng)?;
        let start = rng.random_range(0..self.parts.len().max(1));
        let mut near =
            || self.parts.get((start + rng.random_range(0..=reach)) % self.parts.len().max(1));
        let parts: Vec<_> = (0..count).map(|_| near().copied()).collect::<Option<_>>()?;
        // Two entries of one group often have one combined entry.
        let group =
            |part: &&Example| self.corpus.catalogs[part.labelled_in].group(part.own_entries()[0]);
        let is_varied = distinct(parts.iter().map(group).collect()).len() == count;
        let list = self.joined(&parts, rng).filter(|_| is_varied)?;
        // Coders have conventions, such as no entry for the nodes taken with a lung lobe, and
        // made-up lists far outnumber theirs.
        let counterparts = &self.corpus.counterparts;
        (!counterparts.is_overruled(&list.chars(), list.labelled_in, list.own_entries()))
            .then_some(list)
    }

    fn restated(&self, rng: &mut StdRng) -> Option<Example> {
        let first = self.parts.choose(rng)?;
        let second =
            self.wordings.get(&(first.labelled_in, first.own_entries()[0]))?.choose(rng)?;
        let [a, b] = [first, second].map(|part| self.reworded(part, 0.5, rng).text);
        (first.text != second.text)
            .then(|| Example { text: format!("{a}({b})"), ..(*first).clone() })
    }

    fn joined(&self, parts: &[&Example], rng: &mut StdRng) -> Option<Example> {
        let in_catalog = |catalog: usize| {
            let lists = parts.iter().map(|part| part.entries[catalog].clone());
            lists.collect::<Option<Vec<_>>>().map(|lists| distinct(lists.concat()))
        };
        let entries: Vec<_> = (0..self.corpus.catalogs.len()).map(in_catalog).collect();
        let labelled_in =
            parts.iter().map(|part| part.labelled_in).find(|at| entries[*at].is_some())?;
        let texts: Vec<_> = parts.iter().map(|part| self.reworded(part, 0.4, rng).text).collect();
        let text = texts.join(self.noise.surroundings.separators.choose(rng).unwrap_or(&"+"));
        Some(Example { text, entries, labelled_in })
    }
}
