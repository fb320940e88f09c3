//! Everyday wordings with their codes, which a weight file may carry beside its networks.
//!
//! A small network half learns tens of thousands of wordings. Looked up, they give it a second
//! opinion that errs in other places.

use crate::catalog::retrieval::{self, Index, Weighting};
use serde::{Deserialize, Serialize};
use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    ops::Range,
    sync::OnceLock,
};

/// Wordings that are labelled in one catalog.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lexicon {
    /// The naming styles of the catalogs that share its full codes.
    pub styles: Vec<usize>,
    /// Codes with commas between them, a tab, and prepared texts with `|` between them.
    pub rows: String,
}

/// A wording that is like a text.
pub(crate) struct Neighbour<'a> {
    pub codes: &'a str,
    pub styles: &'a [usize],
    /// The n-gram cosine.
    pub similarity: f32,
}

struct Indexed {
    index: Index,
    /// For each wording, its lexicon and the bytes there that hold its codes.
    labels: Vec<(usize, Range<usize>)>,
    /// The wordings' positions, by their hashes in order.
    by_hash: Vec<(u64, u32)>,
}

pub(crate) struct Wordings {
    pub lexicons: Vec<Lexicon>,
    indexed: OnceLock<Indexed>,
}

impl Wordings {
    pub fn new(lexicons: Vec<Lexicon>) -> Self {
        Self { lexicons, indexed: OnceLock::new() }
    }

    /// The `count` wordings that are most like `text`, the nearest first.
    pub fn near(&self, text: &[char], count: usize) -> impl Iterator<Item = Neighbour<'_>> {
        let scores = self.indexed().index.scores(text, Weighting::Cosine);
        retrieval::best(&scores, count).into_iter().map(move |at| self.neighbour(at, scores[at]))
    }

    /// The wordings that are `text` itself, one for each lexicon that has it.
    pub fn equal_to(&self, text: &[char]) -> impl Iterator<Item = Neighbour<'_>> {
        let (by_hash, hash) = (&self.indexed().by_hash, hash(text));
        let from = by_hash.partition_point(|other| other.0 < hash);
        let equal = by_hash[from..].iter().take_while(move |other| other.0 == hash);
        equal.map(|other| self.neighbour(other.1 as usize, 1.0))
    }

    fn neighbour(&self, at: usize, similarity: f32) -> Neighbour<'_> {
        let (lexicon, codes) = self.indexed().labels[at].clone();
        let Lexicon { styles, rows } = &self.lexicons[lexicon];
        Neighbour { codes: &rows[codes], styles, similarity: similarity.min(1.0) }
    }

    fn indexed(&self) -> &Indexed {
        self.indexed.get_or_init(|| self.index())
    }

    fn index(&self) -> Indexed {
        let (mut labels, mut texts) = (Vec::new(), Vec::<Vec<char>>::new());
        for (at, lexicon) in self.lexicons.iter().enumerate() {
            let mut start = 0;
            for row in lexicon.rows.split('\n') {
                let (codes, wordings) = row.split_once('\t').unwrap_or_default();
                for wording in wordings.split('|').filter(|wording| !wording.is_empty()) {
                    labels.push((at, start..start + codes.len()));
                    texts.push(wording.chars().collect());
                }
                start += row.len() + 1;
            }
        }
        let mut by_hash: Vec<_> = texts.iter().map(|text| hash(text)).zip(0..).collect();
        by_hash.sort_unstable();
        Indexed { index: Index::new(texts.iter().map(Vec::as_slice)), labels, by_hash }
    }
}

fn hash(text: &[char]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(text)
}
