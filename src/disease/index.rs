//! A dictionary of terms, searchable by exact key, by loose key and by shared words.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::words::{Key, Word};

/// A concept's place in its vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ConceptId(pub u32);

/// Where a term comes from, most trusted first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "TermSource"))]
pub enum Source {
    /// The user's own list of terms.
    User,
    /// Guiyi's lexicon of everyday names and acronyms.
    Lexicon,
    /// The concept's preferred name in MeSH or MEDIC.
    Name,
    /// A synonym in MeSH or MEDIC.
    Synonym,
    /// The label of an equivalent entry of MONDO, DOID, HP or EFO.
    OntologyLabel,
    /// A synonym of such an entry.
    OntologySynonym,
    /// A WordNet synonym of the concept's name.
    Wordnet,
    /// The name of a subtype that MeSH has no concept for.
    Narrower,
    /// A wording seen in the training annotations.
    Training,
}

/// One name of one concept.
pub(crate) struct Term {
    pub concept: ConceptId,
    pub source: Source,
    text: Range<u32>,
    roots: Range<u32>,
    /// The previous term with the same exact key, and the same loose key.
    previous: [Option<u32>; 2],
}

const EXACT: usize = 0;
const LOOSE: usize = 1;

/// A term that holds some word, with its length so that a first ranking need not visit it.
#[derive(Clone, Copy)]
struct Posting {
    term: u32,
    words: u32,
}

#[derive(Default)]
pub(crate) struct Index {
    terms: Vec<Term>,
    texts: String,
    roots: Vec<u32>,
    /// The latest term with each exact key, and with each loose key.
    latest: [FxHashMap<u64, u32>; 2],
    postings: FxHashMap<u32, Vec<Posting>>,
    stems: FxHashSet<u32>,
}

impl Index {
    pub fn with_capacity(terms: usize) -> Self {
        let mut index = Self::default();
        index.terms.reserve(terms);
        index.latest.iter_mut().for_each(|latest| latest.reserve(terms));
        index
    }

    /// Adds a term, unless the concept already has it from a source as good.
    pub fn add(&mut self, concept: ConceptId, source: Source, text: &str, words: &[Word]) {
        let key = Key::of(words);
        let covers = |term: &Term| term.concept == concept && term.source <= source;
        if words.is_empty() || self.exact(key).any(covers) {
            return;
        }
        let number = self.terms.len() as u32;
        let mut previous = [self.latest[EXACT].insert(key.exact(), number), None];
        if !self.loose(key).any(covers) {
            previous[LOOSE] = self.latest[LOOSE].insert(key.loose(), number);
            // An acronym resembles nothing.
            for word in words.iter().filter(|_| !key.is_acronym()) {
                let postings = self.postings.entry(word.root).or_default();
                if postings.last().is_none_or(|last| last.term != number) {
                    postings.push(Posting { term: number, words: words.len() as u32 });
                }
            }
        }
        let (text_start, roots_start) = (self.texts.len() as u32, self.roots.len() as u32);
        self.texts.push_str(text);
        self.stems.extend(words.iter().map(|word| word.stem));
        self.roots.extend(words.iter().map(|word| word.root));
        self.terms.push(Term {
            concept,
            source,
            text: text_start..self.texts.len() as u32,
            roots: roots_start..self.roots.len() as u32,
            previous,
        });
    }

    fn chain(&self, kind: usize, key: u64) -> impl Iterator<Item = &Term> {
        let term = |number: u32| &self.terms[number as usize];
        let first = self.latest[kind].get(&key).copied().map(term);
        std::iter::successors(first, move |current| current.previous[kind].map(term))
    }

    /// The terms with the same words in the same order.
    pub fn exact(&self, key: Key) -> impl Iterator<Item = &Term> {
        self.chain(EXACT, key.exact())
    }

    /// The terms with the same roots in any order.
    pub fn loose(&self, key: Key) -> impl Iterator<Item = &Term> {
        self.chain(LOOSE, key.loose())
    }

    pub fn text(&self, term: &Term) -> &str {
        &self.texts[term.text.start as usize..term.text.end as usize]
    }

    pub fn roots(&self, term: &Term) -> &[u32] {
        &self.roots[term.roots.start as usize..term.roots.end as usize]
    }

    /// Whether any term has a word with this stem.
    pub fn has_stem(&self, stem: u32) -> bool {
        self.stems.contains(&stem)
    }

    /// How many terms hold `root`.
    pub fn frequency(&self, root: u32) -> usize {
        self.postings.get(&root).map_or(0, Vec::len)
    }

    #[cfg(feature = "train")]
    pub fn all(&self) -> &[Term] {
        &self.terms
    }

    /// Every term that holds `root`.
    #[cfg(feature = "train")]
    pub fn holding(&self, root: u32) -> impl Iterator<Item = &Term> {
        let postings = self.postings.get(&root).into_iter().flatten();
        postings.map(|posting| &self.terms[posting.term as usize])
    }

    /// Up to `limit` terms that share the most weight with `query`, a list of weighted roots.
    pub fn similar(&self, query: &[(u32, f32)], limit: usize) -> impl Iterator<Item = &Term> {
        /// A root in more terms than this ("syndrome") is not worth following.
        const COMMON: usize = 2500;
        /// What a word of the term that the query lacks is taken to cost.
        const EXTRA_WORD_WEIGHT: f32 = 3.0;
        let mut hits: Vec<(u32, f32, u32)> = Vec::new();
        for (root, weight) in query {
            let postings = self.postings.get(root).filter(|postings| postings.len() <= COMMON);
            let gain = weight + EXTRA_WORD_WEIGHT;
            hits.extend(
                postings.into_iter().flatten().map(|posting| (posting.term, gain, posting.words)),
            );
        }
        // Each list is sorted already, and the stable sort only merges such runs.
        hits.sort_by_key(|hit| hit.0);
        let mut scored: Vec<(f32, u32)> = hits
            .chunk_by(|a, b| a.0 == b.0)
            .map(|run| {
                (
                    run.iter().map(|hit| hit.1).sum::<f32>() - run[0].2 as f32 * EXTRA_WORD_WEIGHT,
                    run[0].0,
                )
            })
            .collect();
        if scored.len() > limit {
            scored.select_nth_unstable_by(limit, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            scored.truncate(limit);
        }
        scored.into_iter().map(|(_, number)| &self.terms[number as usize])
    }
}
