//! Which texts count as the same, and which as similar.
//!
//! Both depend on the two texts alone, so a page can tell exactly which rows a decision reaches.

use crate::{
    coder::{self, MAX_CHARS},
    system::System,
    text::clean_name,
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The share of their characters and character pairs that similar texts have in common.
const SIMILAR: f32 = 0.5;

/// What texts share that are one wording, typed in different ways.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Key {
    cleaned: Arc<str>,
    /// Cleaning drops a code that the text quotes, but a person may have decided by it.
    digits: Box<str>,
}

impl Key {
    pub fn of(system: &System, text: &str) -> Self {
        if text.chars().nth(MAX_CHARS).is_some() {
            // The engine does not read such a text, so it has no other spelling and no likeness.
            return Self { cleaned: "".into(), digits: text.into() };
        }
        let digits = clean_name(text).into_iter().filter(char::is_ascii_digit).collect();
        Self { cleaned: coder::key(system, text).into(), digits }
    }

    fn grams(&self) -> Vec<(char, char)> {
        let chars = || self.cleaned.chars();
        let singles = chars().map(|char| (char, '\0'));
        let mut grams: Vec<_> = singles.chain(chars().zip(chars().skip(1))).collect();
        grams.sort_unstable();
        grams.dedup();
        grams
    }
}

/// Wordings, among which to find those that resemble another.
#[derive(Debug, Default)]
pub struct Wordings {
    keys: Vec<(Key, usize)>,
    holders: FxHashMap<(char, char), Vec<usize>>,
}

impl Wordings {
    pub(super) fn new(keys: impl IntoIterator<Item = Key>) -> Self {
        let mut wordings = Self::default();
        for (at, key) in keys.into_iter().enumerate() {
            let grams = key.grams();
            wordings.keys.push((key, grams.len()));
            grams.into_iter().for_each(|gram| wordings.holders.entry(gram).or_default().push(at));
        }
        wordings
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The positions of the wordings that are similar to `key` but not the same, nearest first.
    pub(super) fn similar_to(&self, key: &Key) -> Vec<usize> {
        let (grams, mut shared) = (key.grams(), vec![0u16; self.keys.len()]);
        for at in grams.iter().filter_map(|gram| self.holders.get(gram)).flatten() {
            shared[*at] += 1;
        }
        let likeness =
            |at: usize| 2.0 * f32::from(shared[at]) / (grams.len() + self.keys[at].1) as f32;
        let is_similar = |at: &usize| likeness(*at) >= SIMILAR && self.keys[*at].0 != *key;
        let mut similar: Vec<_> = (0..self.keys.len()).filter(is_similar).collect();
        similar.sort_by(|a, b| likeness(*b).total_cmp(&likeness(*a)));
        similar
    }
}
