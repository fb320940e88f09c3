//! What the training annotations taught about short terms: how often each meant which concept.

use rustc_hash::FxHashMap;

use super::index::{ConceptId, Index, Source};
use super::vocabulary::Vocabulary;
use super::words::{Key, PhraseReader};

/// The id column's value where a term occurred outside every mention.
pub(crate) const UNMARKED: &str = "-";

/// Counts of documents for one term.
#[derive(Default)]
pub(crate) struct Counts {
    /// Where it was a mention.
    pub marked: u32,
    /// Where it occurred outside every mention.
    pub unmarked: u32,
    /// Where it meant each concept, or each set of concepts.
    pub senses: Vec<(Vec<ConceptId>, u32)>,
}

#[derive(Default)]
pub(crate) struct Usage {
    /// The terms that meant a single concept.
    pub terms: Index,
    counts: FxHashMap<u64, Counts>,
    popularity: FxHashMap<ConceptId, u32>,
}

impl Usage {
    /// Reads lines of a term, its ids joined by `|`, and a count.
    pub fn new(table: &str, vocabulary: &Vocabulary) -> Self {
        let mut usage = Self::default();
        let mut reader = PhraseReader::new(&vocabulary.english.normalizer);
        let rows = table.lines().filter_map(|line| {
            let mut cells = line.split('\t');
            Some((cells.next()?, cells.next()?, cells.next()?.parse::<u32>().ok()?))
        });
        for (text, ids, count) in rows {
            let words = reader.read(text);
            let counts = usage.counts.entry(Key::of(words).exact()).or_default();
            if ids == UNMARKED {
                counts.unmarked += count;
                continue;
            }
            counts.marked += count;
            let Some(concepts) =
                ids.split('|').map(|id| vocabulary.find(id)).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            if let [concept] = concepts[..] {
                usage.terms.add(concept, Source::Training, text, words);
                *usage.popularity.entry(concept).or_default() += count;
            }
            counts.senses.push((concepts, count));
        }
        usage
    }

    pub fn counts(&self, key: Key) -> Option<&Counts> {
        self.counts.get(&key.exact())
    }

    /// How often any term meant `concept`.
    pub fn popularity(&self, concept: ConceptId) -> u32 {
        self.popularity.get(&concept).copied().unwrap_or(0)
    }
}
