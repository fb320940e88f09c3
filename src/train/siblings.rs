//! Carries a text's wording over to entries whose names differ from its own in one place.
//!
//! `左锁骨钢板取出` for 锁骨内固定装置去除术 gives `左髌骨钢板取出` for 髌骨内固定装置去除术.

use super::corpus::{Corpus, Example, PUMCH};
use crate::catalog::EntryId;
use rand::prelude::*;
use rustc_hash::FxHashMap;

/// The longest part of a name that is swapped.
const LONGEST_SWAP: usize = 6;
/// So that an entry with many wordings and many siblings does not crowd out the rest.
const MOST_FOR_ENTRY: usize = 12;

/// New examples from those of `sources` that have one PUMCH entry.
pub fn carry_over(corpus: &Corpus, sources: &[Example], rng: &mut StdRng) -> Vec<Example> {
    let catalog = &corpus.catalogs[PUMCH];
    let attested: FxHashMap<EntryId, usize> = corpus
        .pairs
        .iter()
        .flat_map(Example::own_entries)
        .fold(FxHashMap::default(), |mut counts, id| {
            *counts.entry(*id).or_default() += 1;
            counts
        });
    // Where real pairs show how an entry is worded, guesses would only blur that.
    let targets: Vec<_> = corpus.names[PUMCH]
        .iter()
        .map(|name| name.own_entries()[0])
        .filter(|id| attested.get(id).is_none_or(|count| *count < 3))
        .collect();
    let mut swaps: FxHashMap<EntryId, Vec<(String, String, EntryId)>> = FxHashMap::default();
    let mut made = vec![Vec::new(); catalog.entries().len()];
    // A second clause would go on speaking of the old entry.
    for source in sources.iter().filter(|source| !source.text.contains(['(', '+'])) {
        let Some(&[own]) = source.entries[PUMCH].as_deref() else { continue };
        let swaps = swaps.entry(own).or_insert_with(|| {
            let swap = |id: &EntryId| {
                difference(catalog.key(own), catalog.key(*id)).map(|(a, b)| (a, b, *id))
            };
            targets.iter().filter_map(swap).collect()
        });
        for (from, to, sibling) in swaps.iter() {
            if source.text.matches(from).count() == 1 && !source.text.contains(to) {
                made[sibling.index()].push(source.text.replace(from, to));
            }
        }
    }
    let mut examples = Vec::new();
    for (id, texts) in catalog.ids().zip(made) {
        for text in texts.choose_multiple(rng, MOST_FOR_ENTRY) {
            let text: Vec<char> = text.chars().collect();
            if catalog.named(&text).is_empty() {
                examples.extend(corpus.reconciled(corpus.example(&text, vec![id], PUMCH)));
            }
        }
    }
    examples
}

/// The parts in which two mostly equal names differ.
fn difference(a: &[char], b: &[char]) -> Option<(String, String)> {
    let prefix = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let suffix =
        a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [from, to] = [a, b].map(|name| &name[prefix..name.len() - suffix]);
    let is_swap = [from, to].iter().all(|part| (1..=LONGEST_SWAP).contains(&part.len()));
    // Sharing only a verb such as 切除术 does not make two procedures alike.
    (is_swap && prefix + suffix >= 4).then(|| (from.iter().collect(), to.iter().collect()))
}
