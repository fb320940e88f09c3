//! Rewords a text as a surgeon might, without changing its entries.

use super::corpus::Corpus;
use crate::procedure::SYSTEM;
use anyhow::Result;
use rand::prelude::*;
use rustc_hash::FxHashMap;
use std::{fs, path::Path};

const SIDES: &[&str] = &["左", "右", "左侧", "右侧", "左侧", "右侧", "(左侧)", "(右侧)"];
const OPENINGS: &[&str] = &[
    "全麻下",
    "全麻下行",
    "局麻下",
    "局麻下行",
    "腰麻下行",
    "硬膜外麻醉下",
    "腰硬联合麻醉下行",
    "静脉麻醉下",
    "气管插管全麻下行",
    "臂丛麻醉下行",
    "行",
    "急诊",
    "急诊行",
    "择期行",
    "床旁",
    "予以",
    "已行",
    "手术名称:",
    "(其他微创)",
];
const CLOSINGS: &[&str] = &[
    "(左)",
    "(右)",
    "(左侧)",
    "(右侧)",
    "(全麻)",
    "(局麻)",
    "(急诊)",
    "(手术代码)",
    "1次",
    "(三级)",
    "(日间)",
    "(自费)",
    ",过程顺利",
];

/// Rewrites from `kb/`, and the characters that typos are made of.
#[derive(Default)]
pub struct Noise {
    /// By first character: a word, and what may replace it.
    rewrites: FxHashMap<char, Vec<(String, Vec<String>)>>,
    alphabet: Vec<char>,
}

impl Noise {
    pub fn read(kb: &Path, corpus: &Corpus) -> Result<Self> {
        let mut noise = Self {
            alphabet: corpus.all().flat_map(|e| e.text.chars()).collect(),
            ..Self::default()
        };
        noise.alphabet.sort_unstable();
        noise.alphabet.dedup();
        for (from, to) in fs::read_to_string(kb.join("procedures/rewrites.tsv"))?
            .lines()
            .filter_map(|l| l.split_once('\t'))
        {
            noise.add(from, to);
        }
        for group in fs::read_to_string(kb.join("procedures/synonyms.txt"))?.lines() {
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
        options.map(String::as_str).chain([SIDES, OPENINGS, CLOSINGS].concat())
    }

    /// Random characters, such as a maker's name.
    pub fn gibberish(&self, length: usize, rng: &mut StdRng) -> String {
        (0..length).filter_map(|_| self.alphabet.choose(rng)).collect()
    }

    /// Rewords one clause. `strength`, up to 1, is how much.
    pub fn reword(&self, corpus: &Corpus, text: &str, strength: f64, rng: &mut StdRng) -> String {
        let mut text = text.to_owned();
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
            text = [before, if rng.random() { inside } else { "" }, after].concat();
        }
        if rng.random_bool(0.2) {
            text = text.strip_suffix('术').map_or_else(|| format!("{text}术"), str::to_owned);
        }
        if !text.contains(['左', '右', '双', '两']) && rng.random_bool(0.35 * strength) {
            let after_approach =
                text.find("镜下").map(|at| at + "镜下".len()).filter(|_| rng.random());
            text.insert_str(after_approach.unwrap_or(0), SIDES.choose(rng).unwrap_or(&""));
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
    pub fn finish(&self, mut text: String, rng: &mut StdRng) -> Vec<char> {
        if rng.random_bool(0.06) {
            text.insert_str(0, OPENINGS.choose(rng).unwrap_or(&""));
        }
        if rng.random_bool(0.04) {
            text.push_str(CLOSINGS.choose(rng).unwrap_or(&""));
        } else if rng.random_bool(0.02) {
            text = format!("{text}({})", self.gibberish(rng.random_range(2..5), rng));
        }
        let mut chars = SYSTEM.prepare(&text).chars;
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
