//! What the training annotations taught about short terms: how often each meant which concept.

use rustc_hash::FxHashMap;

use super::index::{ConceptId, Index, Source};
use super::vocabulary::Vocabulary;
use super::words::{Key, PhraseReader};

/// The id column's value where a term occurred outside every mention.
pub(crate) const UNMARKED: &str = "-";

/// Its value where the annotators found no concept.
pub(crate) const UNLINKED: &str = "-1";

/// Counts of documents for one term.
#[derive(Default)]
pub(crate) struct Counts {
    /// Where it was a mention.
    pub marked: u32,
    /// Where it occurred outside every mention.
    pub unmarked: u32,
    /// Where it was a mention of no concept.
    pub unlinked: u32,
    /// Where it meant each concept, or each set of concepts.
    pub senses: Vec<(Vec<ConceptId>, u32)>,
}

impl Counts {
    /// Where it meant just this concept.
    pub fn meant(&self, concept: ConceptId) -> u32 {
        self.senses.iter().filter(|sense| sense.0 == [concept]).map(|sense| sense.1).sum()
    }

    /// From -1 for a term that was never a mention to 1 for one that always was.
    pub fn leaning(&self) -> f32 {
        (self.marked as f32 - self.unmarked as f32) / (self.marked + self.unmarked + 1) as f32
    }
}

pub(crate) struct Usage {
    /// The terms that meant a single concept.
    pub terms: Index,
    /// By a term's key: in all documents, in those not about genetics, and in those about it.
    counts: FxHashMap<u64, [Counts; 3]>,
    popularity: FxHashMap<ConceptId, u32>,
}

impl Usage {
    /// Reads lines of a term, its ids joined by `|`, a count outside genetics, and a count in it.
    pub fn new(table: &str, vocabulary: &Vocabulary) -> Self {
        let mut usage = Self {
            terms: Index::with_capacity(table.lines().count()),
            counts: FxHashMap::default(),
            popularity: FxHashMap::default(),
        };
        let mut reader = PhraseReader::new(&vocabulary.english.normalizer);
        let rows = table.lines().filter_map(|line| {
            let mut cells = line.split('\t');
            let (text, ids) = (cells.next()?, cells.next()?);
            let mut count = || cells.next()?.parse::<u32>().ok();
            let (general, genetic) = (count()?, count()?);
            Some((text, ids, [general + genetic, general, genetic]))
        });
        for (text, ids, counts) in rows {
            let words = reader.read(text);
            let concepts: Option<Vec<_>> = ids.split('|').map(|id| vocabulary.find(id)).collect();
            if let Some(&[concept]) = concepts.as_deref() {
                usage.terms.add(concept, Source::Training, text, words);
                *usage.popularity.entry(concept).or_default() += counts[0];
            }
            let totals = usage.counts.entry(Key::of(words).exact()).or_default();
            for (total, count) in totals.iter_mut().zip(counts).filter(|(_, count)| *count > 0) {
                *if ids == UNMARKED { &mut total.unmarked } else { &mut total.marked } += count;
                total.unlinked += if ids == UNLINKED { count } else { 0 };
                total.senses.extend(concepts.clone().map(|concepts| (concepts, count)));
            }
        }
        usage
    }

    pub fn counts(&self, key: Key) -> Option<&Counts> {
        self.counts.get(&key.exact()).map(|counts| &counts[0])
    }

    /// The counts in documents of one field.
    pub fn counts_in(&self, key: Key, is_genetic: bool) -> Option<&Counts> {
        self.counts.get(&key.exact()).map(|counts| &counts[1 + usize::from(is_genetic)])
    }

    /// How often any term meant `concept`.
    pub fn popularity(&self, concept: ConceptId) -> u32 {
        self.popularity.get(&concept).copied().unwrap_or(0)
    }
}
