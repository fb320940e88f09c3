//! Reads the vocabulary's words once, here, so that loading the pack only copies and counts.
//! `src/disease/pack.rs` describes the files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Context, Result};

use crate::tokens;
use crate::words::{Key, Normalizer, PhraseReader, fold, hash};

/// A file of the pack, by name.
type File = (&'static str, Vec<u8>);

/// Lays out lines of an id, trees, and terms that each follow a source letter, the best first.
pub fn terms(vocabulary: &str, normalizer: &Normalizer) -> Result<[File; 4]> {
    let mut reader = PhraseReader::new(normalizer);
    let (mut concepts, mut used) = (String::new(), Vec::new());
    for line in vocabulary.lines() {
        let mut cells = line.split('\t');
        cells.by_ref().take(2).for_each(|cell| concepts.extend([cell, "\t"]));
        let (mut exact, mut loose) = (HashSet::new(), HashSet::new());
        for (source, term) in cells.map(|cell| cell.split_at(1)) {
            let words = reader.read(term);
            let key = Key::of(words);
            if words.is_empty() || !exact.insert(key.exact()) {
                continue;
            }
            let letter = if loose.insert(key.loose()) { source } else { &source.to_lowercase() };
            let mut end = None;
            for token in tokens::split(term) {
                concepts += end.map_or(letter, |end| if end < token.start { " " } else { "+" });
                end = Some(token.end);
                used.push(&term[token]);
            }
        }
        concepts.push('\n');
    }

    // Small numbers for common tokens, and the rest in alphabetical order, compress best.
    let mut counts: HashMap<&str, usize> = HashMap::new();
    used.iter().for_each(|token| *counts.entry(token).or_default() += 1);
    let mut distinct: Vec<&str> = counts.keys().copied().collect();
    distinct.sort_by_cached_key(|&token| (Reverse(counts[token].ilog(8)), fold(token), token));
    let last = u16::try_from(distinct.len()).context("too many distinct tokens")?;
    let numbers: HashMap<&str, u16> = distinct.iter().copied().zip(0..last).collect();
    let forms = distinct.iter().flat_map(|token| {
        normalizer.word(token, &fold(token)).map_or([0; 2], |word| [word.stem, word.root])
    });
    Ok([
        ("concepts.tsv", concepts.into()),
        ("terms.bin", used.iter().flat_map(|token| numbers[token].to_le_bytes()).collect()),
        ("tokens.txt", distinct.join("\n").into()),
        ("tokens.bin", forms.flat_map(u32::to_le_bytes).collect()),
    ])
}

/// Lays out lines of a tree's letter and a term.
pub fn other_terms(lines: &str, normalizer: &Normalizer) -> File {
    let trees: BTreeMap<u64, u8> = (lines.lines())
        .map(|line| (Key::of(&normalizer.phrase(&line[1..])).exact(), line.as_bytes()[0]))
        .collect();
    let rows = trees.iter().flat_map(|(key, &tree)| key.to_le_bytes().into_iter().chain([tree]));
    ("other-terms.bin", rows.collect())
}

/// Lays out lines of a word, a tab and its class.
pub fn word_classes(lines: &str) -> Result<[File; 2]> {
    let (mut classes, mut words) = (Vec::new(), BTreeMap::new());
    let mut numbers = HashMap::new();
    for (word, class) in lines.lines().filter_map(|line| line.split_once('\t')) {
        let number = *numbers.entry(class).or_insert_with(|| {
            classes.push(class);
            classes.len() - 1
        });
        words.insert(hash(word), u16::try_from(number).context("too many word classes")?);
    }
    let rows = (words.iter())
        .flat_map(|(word, class)| word.to_le_bytes().into_iter().chain(class.to_le_bytes()));
    Ok([("classes.tsv", classes.join("\n").into()), ("words.bin", rows.collect())])
}
