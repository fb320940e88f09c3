//! Draws noisy training samples from the corpus's sources, in fixed shares.

use super::{
    corpus::{BUILTIN, Corpus, Example, NATIONAL, PUMCH},
    noise::Noise,
    siblings,
};
use crate::catalog::{EntryId, distinct};
use rand::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
enum Source {
    Pair,
    /// A pair with several entries or clauses, which are rare and hard.
    LongPair,
    /// A pair with several entries, each in the words of another pair.
    Recombined,
    Sibling,
    Phrase,
    Name(usize),
    /// Unrelated texts joined by a separator.
    Join,
    /// Two wordings of the same entry.
    Restated,
    NotProcedure,
}

/// Each source's share, in hundredths.
const SHARES: [(Source, u32); 11] = [
    (Source::Pair, 25),
    (Source::LongPair, 4),
    (Source::Recombined, 3),
    (Source::Sibling, 7),
    (Source::Phrase, 30),
    (Source::Name(BUILTIN), 2),
    (Source::Name(PUMCH), 12),
    (Source::Name(NATIONAL), 7),
    (Source::Join, 6),
    (Source::Restated, 1),
    (Source::NotProcedure, 3),
];

const SEPARATORS: &[&str] =
    &["+", "+", "+", "+", "+", "+", "+", ",", ",", "、", ";", "并", "及", "联合", "加", "", "/"];

pub struct Sampler<'a> {
    pub corpus: &'a Corpus,
    pub noise: &'a Noise,
    long_pairs: Vec<Example>,
    siblings: Vec<Example>,
    /// Pairs and clauses of pairs that have one entry, by that entry.
    wordings: FxHashMap<EntryId, Vec<Example>>,
    /// Everyday texts with one entry, sorted by code: neighbours are operated on together.
    parts: Vec<Example>,
}

impl<'a> Sampler<'a> {
    pub fn new(corpus: &'a Corpus, noise: &'a Noise) -> Self {
        let mut rng = StdRng::seed_from_u64(0);
        let is_single = |example: &&Example| example.own_entries().len() == 1;
        let long_pairs: Vec<_> = corpus
            .pairs
            .iter()
            .filter(|p| !is_single(p) || p.text.contains('+'))
            .cloned()
            .collect();
        let clauses: Vec<_> = long_pairs.iter().flat_map(|pair| clauses(corpus, pair)).collect();
        let mut wordings: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for example in corpus.pairs.iter().filter(is_single).chain(&clauses) {
            wordings.entry(example.own_entries()[0]).or_default().push(example.clone());
        }
        let everyday = [&corpus.pairs, &clauses, &corpus.phrases].into_iter().flatten();
        let parts = everyday.chain(corpus.names[PUMCH].iter().step_by(2)).filter(is_single);
        let mut parts: Vec<_> = parts.filter(|part| !part.text.contains('+')).cloned().collect();
        parts.sort_by_key(|part| corpus.catalogs[part.home].code(part.own_entries()[0]));
        let siblings = siblings::carry_over(corpus, &corpus.pairs, &mut rng);
        Self { corpus, noise, long_pairs, siblings, wordings, parts }
    }

    /// A sample: what the networks read, and the example that holds its entries.
    pub fn draw(&self, rng: &mut StdRng) -> (Vec<char>, Example) {
        loop {
            let source = SHARES.choose_weighted(rng, |share| share.1).map_or(Source::Pair, |s| s.0);
            if let Some(mut example) = self.draw_from(source, rng) {
                self.corpus.apply_coding_rules(&mut example);
                return (self.noise.finish(example.text.clone(), rng), example);
            }
        }
    }

    fn draw_from(&self, source: Source, rng: &mut StdRng) -> Option<Example> {
        let corpus = self.corpus;
        let (examples, strength) = match source {
            Source::Pair => (&corpus.pairs, 0.4),
            Source::LongPair => (&self.long_pairs, 0.6),
            Source::Sibling => (&self.siblings, 0.3),
            Source::Phrase => (&corpus.phrases, 0.6),
            Source::Name(catalog) => (&corpus.names[catalog], 1.0),
            Source::NotProcedure if rng.random_bool(0.08) => {
                return Some(Example::nothing(&self.noise.gibberish(rng.random_range(1..12), rng)));
            }
            Source::NotProcedure => return corpus.not_procedures.choose(rng).cloned(),
            Source::Recombined => return self.recombined(rng),
            Source::Join => return corpus.reconciled(self.neighbours(rng)?),
            Source::Restated => return self.restated(rng),
        };
        Some(self.reworded(examples.choose(rng)?, strength, rng))
    }

    fn reworded(&self, example: &Example, strength: f64, rng: &mut StdRng) -> Example {
        Example {
            text: self.noise.reword(self.corpus, &example.text, strength, rng),
            ..example.clone()
        }
    }

    fn recombined(&self, rng: &mut StdRng) -> Option<Example> {
        let entries = self.long_pairs.choose(rng)?.own_entries();
        let mut parts: Vec<_> =
            entries.iter().filter_map(|id| self.wordings.get(id)?.choose(rng)).collect();
        if rng.random_bool(0.2) {
            parts.shuffle(rng);
        }
        if parts.len() > 2 && rng.random() {
            parts.remove(rng.random_range(0..parts.len()));
        }
        (parts.len() > 1).then(|| self.joined(&parts, rng))
    }

    fn neighbours(&self, rng: &mut StdRng) -> Option<Example> {
        let count = *[2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 5].choose(rng)?;
        let reach = self.parts.len() / [1, 12, 40, 40].choose(rng)?;
        let start = rng.random_range(0..self.parts.len().max(1));
        let mut near =
            || self.parts.get((start + rng.random_range(0..=reach)) % self.parts.len().max(1));
        let parts: Vec<_> = (0..count).map(|_| near()).collect::<Option<_>>()?;
        // Two procedures of one three-digit group often have one combined entry.
        let group = |part: &&Example| self.corpus.catalogs[part.home].group(part.own_entries()[0]);
        (distinct(parts.iter().map(group).collect()).len() == count)
            .then(|| self.joined(&parts, rng))
    }

    fn restated(&self, rng: &mut StdRng) -> Option<Example> {
        let first = self.parts.choose(rng)?;
        let name = &self.corpus.catalogs[PUMCH].entry(first.entries[PUMCH].as_ref()?[0]).name;
        let [a, b] = [&first.text, name].map(|text| self.noise.reword(self.corpus, text, 0.5, rng));
        let text = if rng.random() { format!("{a}({b})") } else { format!("{b}({a})") };
        Some(Example { text, ..first.clone() })
    }

    fn joined(&self, parts: &[&Example], rng: &mut StdRng) -> Example {
        let texts: Vec<_> = parts.iter().map(|part| self.reworded(part, 0.4, rng).text).collect();
        let entries = [BUILTIN, PUMCH, NATIONAL].map(|catalog| {
            let lists = parts.iter().map(|part| part.entries[catalog].clone());
            lists.collect::<Option<Vec<_>>>().map(|lists| distinct(lists.concat()))
        });
        let home = if entries[PUMCH].is_some() { PUMCH } else { BUILTIN };
        let text = texts.join(SEPARATORS.choose(rng).unwrap_or(&"+"));
        match entries[home] {
            Some(_) => Example { text, entries, home },
            None => parts[0].clone(),
        }
    }
}

/// The clauses of a pair as examples, if each plainly goes with one of its entries.
fn clauses(corpus: &Corpus, pair: &Example) -> Vec<Example> {
    let catalog = &corpus.catalogs[PUMCH];
    let clauses: Vec<Vec<char>> =
        pair.text.split(['+', ',', ';']).map(|c| c.chars().collect()).collect();
    let fit = |clause: &[char], id: &EntryId| catalog.index().coverage(clause, catalog.key(*id));
    let best = |clause: &[char]| {
        pair.own_entries().iter().max_by(|a, b| fit(clause, a).total_cmp(&fit(clause, b)))
    };
    if !clauses.iter().map(|clause| best(clause)).eq(pair.own_entries().iter().map(Some)) {
        return Vec::new();
    }
    clauses
        .iter()
        .zip(pair.own_entries())
        .map(|(clause, id)| corpus.example(clause, vec![*id], PUMCH))
        .collect()
}
