//! Finds the texts that share characters and character pairs with a query.

use rustc_hash::FxHashMap;
use wide::f32x16;

/// How matches are weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weighting {
    /// The cosine of TF-IDF vectors, from 0 to 1.
    Cosine,
    /// Okapi BM25, the paper's baseline.
    Bm25,
}

/// A character (with `'\0'`), or two adjacent ones.
type Gram = (char, char);

/// An inverted index over short texts, which are known by their position.
#[derive(Debug, Default)]
pub struct Index {
    postings: FxHashMap<Gram, Vec<u32>>,
    rarities: FxHashMap<char, f32>,
    inverse_norms: Vec<f32>,
    lengths: Vec<f32>,
}

impl Index {
    /// Indexes `texts`.
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a [char]>) -> Self {
        let mut index = Self::default();
        for (id, text) in (0..).zip(texts) {
            grams(text).into_iter().for_each(|g| index.postings.entry(g).or_default().push(id));
            index.lengths.push(text.len() as f32);
        }
        let mut norms = vec![0.0; index.lengths.len()];
        for (gram, ids) in &index.postings {
            let weight = index.squared_weight(*gram, ids.len());
            ids.iter().for_each(|id| norms[*id as usize] += weight);
        }
        let chars = index.postings.iter().filter(|(gram, _)| gram.1 == '\0');
        index.rarities = chars.map(|(gram, ids)| (gram.0, index.idf(ids.len()))).collect();
        index.inverse_norms = norms.into_iter().map(|n: f32| n.max(1e-6).sqrt().recip()).collect();
        index
    }

    /// The score of every text for `query`.
    pub fn scores(&self, query: &[char], weighting: Weighting) -> Vec<f32> {
        let mut scores = vec![0.0; self.lengths.len()];
        let mut query_norm = 1e-6;
        for gram in grams(query) {
            let Some(ids) = self.postings.get(&gram) else { continue };
            let weight = match weighting {
                Weighting::Cosine => self.squared_weight(gram, ids.len()),
                Weighting::Bm25 => self.idf(ids.len()),
            };
            query_norm += weight;
            ids.iter().for_each(|id| scores[*id as usize] += weight);
        }
        match weighting {
            Weighting::Cosine => {
                let scale = query_norm.sqrt().recip();
                scores.iter_mut().zip(&self.inverse_norms).for_each(|(s, n)| *s *= n * scale);
            }
            Weighting::Bm25 => {
                // k1 = 1.2 and b = 0.75, with each gram counted once.
                let mean = self.lengths.iter().sum::<f32>() / self.lengths.len() as f32;
                let damping = |length: f32| 2.2 / (1.0 + 1.2 * (0.25 + 0.75 * length / mean));
                scores.iter_mut().zip(&self.lengths).for_each(|(s, l)| *s *= damping(*l));
            }
        }
        scores
    }

    /// How telling `char` is: high where few texts hold it, and zero where none does.
    pub fn rarity(&self, char: char) -> f32 {
        self.rarities.get(&char).copied().unwrap_or(0.0)
    }

    /// The share of `text` that also occurs in `other`, with each character weighed by its rarity.
    pub fn coverage(&self, text: &[char], other: &[char]) -> f32 {
        let (mut shared, mut total) = (0.0, 1e-6);
        for char in text {
            let rarity = self.rarity(*char);
            total += rarity;
            shared += if other.contains(char) { rarity } else { 0.0 };
        }
        shared / total
    }

    fn idf(&self, texts: usize) -> f32 {
        (1.0 + self.lengths.len() as f32 / texts as f32).ln()
    }

    /// Pairs count for less, since an inserted word breaks them.
    fn squared_weight(&self, gram: Gram, texts: usize) -> f32 {
        self.idf(texts).powi(2) * if gram.1 == '\0' { 1.0 } else { 0.3 }
    }
}

/// The positions of the `count` highest positive scores, best first.
pub fn best(scores: &[f32], count: usize) -> Vec<usize> {
    const CHUNK: usize = 16;
    let mut top: Vec<usize> = Vec::with_capacity(count + 1);
    let mut floor = 0.0;
    for (start, chunk) in (0..).step_by(CHUNK).zip(scores.chunks(CHUNK)) {
        if chunk
            .as_array()
            .is_some_and(|whole| !f32x16::from_array(*whole).simd_gt(f32x16::splat(floor)).any())
        {
            continue;
        }
        for (id, &score) in (start..).zip(chunk) {
            if score > floor {
                top.insert(top.partition_point(|other| scores[*other] >= score), id);
                top.truncate(count);
                if top.len() == count {
                    floor = top.last().map_or(f32::INFINITY, |last| scores[*last]);
                }
            }
        }
    }
    top
}

fn grams(text: &[char]) -> Vec<Gram> {
    let pairs = text.windows(2).map(|pair| (pair[0], pair[1]));
    let mut grams: Vec<Gram> = text.iter().map(|char| (*char, '\0')).chain(pairs).collect();
    grams.sort_unstable();
    grams.dedup();
    grams
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::clean_name;

    #[test]
    fn ranks_by_shared_characters_and_leaves_out_strangers() {
        let names = ["阑尾切除术", "胆囊切除术", "血液透析"].map(clean_name);
        let index = Index::new(names.iter().map(Vec::as_slice));
        for weighting in [Weighting::Cosine, Weighting::Bm25] {
            assert_eq!(best(&index.scores(&clean_name("切除胆囊"), weighting), 3), [1, 0]);
        }
        assert!((index.scores(&names[2], Weighting::Cosine)[2] - 1.0).abs() < 1e-4);
    }
}
