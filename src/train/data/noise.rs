//! Rewords a text as a doctor might, without changing its entries.

use super::corpus::{Corpus, Example};
use crate::catalog::{Catalog, EntryId};
use anyhow::Result;
use rand::prelude::*;
use rustc_hash::FxHashMap;
use std::{fs, path::Path, sync::Arc};

const SIDES: &[&str] = &["左", "右", "左侧", "右侧", "左侧", "右侧", "(左侧)", "(右侧)"];

/// What people write around the texts of one system.
#[derive(Default)]
pub struct Surroundings {
    /// Come before a whole text.
    pub openings: &'static [&'static str],
    /// Come after it.
    pub closings: &'static [&'static str],
    /// Join the items of a list.
    pub separators: &'static [&'static str],
    /// The first and last label of some categories, and the organ that follows a side in them.
    pub organs: &'static [(&'static str, &'static str, &'static str)],
    /// An ending that texts have or lack at will.
    pub suffix: &'static str,
}

/// Rewrites from `kb/`, and the characters that typos are made of.
#[derive(Default)]
pub struct Noise {
    pub surroundings: Surroundings,
    /// By first character: a word, and what may replace it.
    rewrites: FxHashMap<char, Vec<(String, Vec<String>)>>,
    alphabet: Vec<char>,
}

impl Noise {
    pub fn read(kb: &Path, corpus: &Corpus, surroundings: Surroundings) -> Result<Self> {
        let mut noise = Self {
            surroundings,
            alphabet: corpus.all().flat_map(|e| e.text.chars()).collect(),
            ..Self::default()
        };
        noise.alphabet.sort_unstable();
        noise.alphabet.dedup();
        for (from, to) in
            fs::read_to_string(kb.join("rewrites.tsv"))?.lines().filter_map(|l| l.split_once('\t'))
        {
            noise.add(from, to);
        }
        for group in fs::read_to_string(kb.join("synonyms.txt"))?.lines() {
            group.split('|').for_each(|word| noise.add(word, group));
        }
        Ok(noise)
    }

    fn add(&mut self, from: &str, options: &str) {
        let options =
            options.split('|').filter(|option| *option != from).map(str::to_owned).collect();
        let from = from.to_lowercase();
        self.rewrites.entry(from.chars().next().unwrap_or(' ')).or_default().push((from, options));
    }

    /// The characters that rewording can bring in.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let options = self.rewrites.values().flatten().flat_map(|rewrite| &rewrite.1);
        options
            .map(String::as_str)
            .chain([SIDES, self.surroundings.openings, self.surroundings.closings].concat())
    }

    /// Random characters, such as a maker's name.
    pub fn gibberish(&self, length: usize, rng: &mut StdRng) -> String {
        (0..length).filter_map(|_| self.alphabet.choose(rng)).collect()
    }

    /// Rewords an example's text. `strength`, up to 1, is how much.
    pub fn reword(
        &self,
        corpus: &Corpus,
        example: &Example,
        strength: f64,
        rng: &mut StdRng,
    ) -> String {
        let mut text = example.text.clone();
        let (catalog, entries) = (&corpus.catalogs[example.labelled_in], example.own_entries());
        let names: String = entries.iter().flat_map(|id| catalog.key(*id)).collect();
        for _ in 0..3 {
            if rng.random_bool(0.55 * strength) {
                // A rewrite that lands on a name has changed the meaning, or teaches nothing.
                let is_new = |new: &String| {
                    let key: Vec<char> = new.chars().collect();
                    corpus.catalogs.iter().all(|catalog| catalog.named(&key).is_empty())
                };
                text = self.rewrite(&text, rng).filter(is_new).unwrap_or(text);
            }
        }
        if let Some((before, rest)) =
            text.split_once('(').filter(|_| rng.random_bool(0.4 * strength))
            && let Some((inside, after)) = rest.split_once(')')
        {
            // What a bracket says may decide the entry, so only a name's own remark can go.
            let is_remark = names.contains(&format!("({inside})")) && rng.random();
            text = [before, if is_remark { "" } else { inside }, after].concat();
        }
        let suffix = self.surroundings.suffix;
        if rng.random_bool(0.2) && !entries.is_empty() {
            text =
                text.strip_suffix(suffix).map_or_else(|| format!("{text}{suffix}"), str::to_owned);
        }
        // In the heart, and where a name has one, a side is no mere detail.
        let Some(first) = entries.first().filter(|_| !names.contains(['左', '右', '心'])) else {
            return text;
        };
        // Nor is it where a catalog has an entry for each side.
        let has_sides = |(catalog, entries): (&Arc<Catalog>, &Option<Vec<EntryId>>)| {
            let mut siblings =
                entries.iter().flatten().flat_map(|id| catalog.under(catalog.code(*id)));
            siblings
                .any(|id| catalog.key(id).windows(2).any(|w| matches!(w, ['左', _] | ['单', '侧'])))
        };
        if corpus.catalogs.iter().zip(&example.entries).any(has_sides) {
            return text;
        }
        if rng.random_bool(0.8 * strength) {
            let mirrored = |char| match char {
                '左' => '右',
                '右' => '左',
                other => other,
            };
            text = text.chars().map(mirrored).collect();
        }
        if !text.contains(['左', '右', '双', '两']) && rng.random_bool(0.4 * strength) {
            let label = corpus.system().categories.label(catalog.category_of(*first));
            let organ =
                self.surroundings.organs.iter().find(|organ| (organ.0..=organ.1).contains(&label));
            let side = match organ.filter(|_| rng.random_bool(0.7)) {
                Some(organ) => format!("{}{}", SIDES[rng.random_range(0..2)], organ.2),
                None => SIDES[rng.random_range(0..SIDES.len())].to_owned(),
            };
            let after_approach =
                text.find("镜下").map(|at| at + "镜下".len()).filter(|_| rng.random());
            text.insert_str(after_approach.unwrap_or(0), &side);
        }
        text
    }

    fn rewrite(&self, text: &str, rng: &mut StdRng) -> Option<String> {
        let rewrites = text.char_indices().flat_map(|(at, char)| {
            self.rewrites.get(&char).into_iter().flatten().map(move |r| (at, r))
        });
        let (at, (from, options)) =
            rewrites.filter(|(at, r)| text[*at..].starts_with(&r.0)).choose(rng)?;
        Some([&text[..at], options.choose(rng)?, &text[at + from.len()..]].concat())
    }

    /// Adds what surrounds a whole mention, and perhaps a typo. Gives what the networks read.
    pub fn finish(&self, corpus: &Corpus, mut text: String, rng: &mut StdRng) -> Vec<char> {
        if rng.random_bool(0.06) {
            text.insert_str(0, self.surroundings.openings.choose(rng).unwrap_or(&""));
        }
        if rng.random_bool(0.04) {
            text.push_str(self.surroundings.closings.choose(rng).unwrap_or(&""));
        } else if rng.random_bool(0.02) {
            text = format!("{text}({})", self.gibberish(rng.random_range(2..5), rng));
        }
        let mut chars = corpus.system().prepare(&text).chars;
        if chars.len() > 7 && rng.random_bool(0.1) {
            let at = rng.random_range(1..chars.len());
            match (rng.random_range(0..5), self.alphabet.choose(rng)) {
                (0, _) => chars.swap(at - 1, at),
                (1, Some(typo)) => chars[at] = *typo,
                (2, Some(typo)) => chars.insert(at, *typo),
                (3, _) => chars.insert(at, chars[at]),
                _ => drop(chars.remove(at)),
            }
        }
        chars
    }
}
