//! Minimal pairs: carries a text's wording over to entries whose names differ from its own in one
//! place.
//!
//! `左锁骨钢板取出` for 锁骨内固定装置去除术 gives `左髌骨钢板取出` for 髌骨内固定装置去除术.

use super::corpus::{Corpus, Example};
use crate::catalog::EntryId;
use rand::prelude::*;
use rustc_hash::FxHashMap;

/// The longest part of a name that is swapped.
const LONGEST_SWAP: usize = 6;
/// So that an entry with many wordings and many siblings does not crowd out the rest.
const MOST_FOR_ENTRY: usize = 8;
/// Where so many trusted examples show how an entry is worded, guesses would only blur that.
const ENOUGH_WORDINGS: usize = 4;

/// New examples from those of `sources` that have one entry in a catalog.
pub fn carry_over(corpus: &Corpus, sources: &[Example], index: usize) -> Vec<Example> {
    let (catalog, counterparts) = (&corpus.catalogs[index], &corpus.counterparts);
    let is_wanted = |id: &EntryId| {
        counterparts.attestations(index, *id) < ENOUGH_WORDINGS
            && catalog.most_specific(*id) == *id
            && !catalog.is_heading(*id)
            && !counterparts.last_resorts.contains(&(index, *id))
    };
    let mut swaps: FxHashMap<EntryId, Vec<(String, String, EntryId)>> = FxHashMap::default();
    let mut made = vec![Vec::new(); catalog.entries().len()];
    // A second clause would go on speaking of the old entry.
    for source in sources.iter().filter(|source| !source.text.contains(['(', '+', ','])) {
        let Some(&[own]) = source.entries[index].as_deref() else { continue };
        let swaps = swaps.entry(own).or_insert_with(|| {
            let swap = |id| difference(catalog.key(own), catalog.key(id)).map(|(a, b)| (a, b, id));
            catalog.category(catalog.category_of(own)).filter(is_wanted).filter_map(swap).collect()
        });
        let is_marked = source.text.contains(|c| corpus.system().cues.markers.contains(c));
        for (from, to, sibling) in swaps.iter() {
            if from.is_empty() && !is_marked && !source.text.contains(|c| to.contains(c)) {
                made[sibling.index()].push(format!("{to}{}", source.text));
            } else if !from.is_empty()
                && source.text.matches(from).count() == 1
                && (to.is_empty() || !source.text.contains(to))
            {
                made[sibling.index()].push(source.text.replace(from, to));
            }
        }
    }
    let (mut examples, mut rng) = (Vec::new(), StdRng::seed_from_u64(0));
    for (id, texts) in catalog.ids().zip(made) {
        let chosen = texts.choose_multiple(&mut rng, MOST_FOR_ENTRY);
        examples.extend(chosen.map(|text| corpus.labelled(text, vec![id], index)));
    }
    examples.retain(|example| catalog.named(&example.chars()).is_empty());
    counterparts.carry(examples)
}

/// The parts in which two mostly equal names differ. One is empty if the other opens its name.
fn difference(a: &[char], b: &[char]) -> Option<(String, String)> {
    let prefix = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let suffix =
        a[prefix..].iter().rev().zip(b[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [from, to] = [a, b].map(|name| &name[prefix..name.len() - suffix]);
    let [shorter, longer] = [from.len().min(to.len()), from.len().max(to.len())];
    let is_swap =
        (1..=LONGEST_SWAP).contains(&longer) && (shorter > 0 || prefix == 0 && longer > 1);
    // Sharing only a verb such as 切除术 does not make two entries alike.
    (is_swap && prefix + suffix >= 4).then(|| (from.iter().collect(), to.iter().collect()))
}
