//! A dictionary of terms, searchable by exact key, by loose key and by shared words.

use std::ops::Range;
use std::sync::OnceLock;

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

/// A piece of a term's text, and whether a space comes before it. The built-in terms share their
/// tokens, and few of them are ever spelled out.
#[derive(Clone, Copy)]
pub(crate) struct Part(u32);

impl Part {
    pub fn new(number: u32, is_spaced: bool) -> Self {
        Self(number << 1 | u32::from(is_spaced))
    }
}

/// One name of one concept.
pub(crate) struct Term {
    pub concept: ConceptId,
    pub source: Source,
    parts: Range<u32>,
    roots: Range<u32>,
    /// Its exact key and its loose key.
    keys: [u64; 2],
    /// The previous term in the bucket of each key.
    previous: [u32; 2],
    is_variant: bool,
    is_acronym: bool,
}

/// A term on its way into an [`Index`].
pub(crate) struct NewTerm<Parts, Words> {
    pub source: Source,
    /// Whether an earlier term of its concept has the same roots.
    pub is_variant: bool,
    pub parts: Parts,
    pub words: Words,
}

const EXACT: usize = 0;
const LOOSE: usize = 1;
/// The number of no term.
const NONE: u32 = u32::MAX;

/// The number of `buckets` is a power of two.
fn bucket(key: u64, buckets: &[u32]) -> usize {
    key as usize & (buckets.len() - 1)
}

/// A term that holds some word, with its length so that a first ranking need not visit it.
#[derive(Clone, Copy, Default)]
struct Posting {
    term: u32,
    words: u32,
}

/// The terms that hold each root, in one array.
struct Postings {
    by_root: FxHashMap<u32, Range<u32>>,
    all: Vec<Posting>,
}

impl Postings {
    fn new(index: &Index) -> Self {
        let mut by_root: FxHashMap<u32, Range<u32>> = FxHashMap::default();
        index.each_posting(|root, _| by_root.entry(root).or_default().end += 1);
        let mut total = 0;
        for list in by_root.values_mut() {
            (*list, total) = (total..total, total + list.end);
        }
        let mut all = vec![Posting::default(); total as usize];
        index.each_posting(|root, posting| {
            let list = by_root.entry(root).or_default();
            all[list.end as usize] = posting;
            list.end += 1;
        });
        Self { by_root, all }
    }
}

pub(crate) struct Index {
    terms: Vec<Term>,
    parts: Vec<Part>,
    /// The text of all distinct parts, and where each lies in it.
    texts: String,
    places: Vec<Range<u32>>,
    roots: Vec<u32>,
    /// The latest term in each bucket of exact keys, and of loose keys. Chaining through the terms
    /// takes half of a hash map's memory, and touching memory is much of the time to load.
    latest: [Vec<u32>; 2],
    /// Made when first needed after the latest term was added.
    postings: OnceLock<Postings>,
    stems: FxHashSet<u32>,
}

impl Index {
    /// An index that is quickest with up to about so many terms.
    pub fn with_capacity(terms: usize) -> Self {
        Self {
            terms: Vec::with_capacity(terms),
            parts: Vec::with_capacity(5 * terms),
            texts: String::new(),
            places: Vec::new(),
            roots: Vec::with_capacity(4 * terms),
            latest: [(); 2].map(|()| vec![NONE; terms.next_power_of_two()]),
            postings: OnceLock::new(),
            stems: FxHashSet::default(),
        }
    }

    /// Adds a term, unless the concept already has it from a source as good.
    pub fn add(&mut self, concept: ConceptId, source: Source, text: &str, words: &[Word]) {
        let key = Key::of(words);
        let covers = |term: &Term| term.concept == concept && term.source <= source;
        if words.is_empty() || self.exact(key).any(covers) {
            return;
        }
        let is_variant = self.loose(key).any(covers);
        let whole = Part::new(self.add_parts([text], words), false);
        self.extend(concept, [NewTerm { source, is_variant, parts: [whole], words }]);
    }

    /// Adds terms that are known to be new to their concept.
    pub fn extend<'a>(
        &mut self,
        concept: ConceptId,
        terms: impl IntoIterator<
            Item = NewTerm<impl IntoIterator<Item = Part>, impl IntoIterator<Item = &'a Word>>,
        >,
    ) {
        let first = self.terms.len();
        for NewTerm { source, is_variant, parts, words } in terms {
            let (parts_start, roots_start) = (self.parts.len() as u32, self.roots.len() as u32);
            self.parts.extend(parts);
            let key = Key::of(words.into_iter().inspect(|word| self.roots.push(word.root)));
            self.terms.push(Term {
                concept,
                source,
                parts: parts_start..self.parts.len() as u32,
                roots: roots_start..self.roots.len() as u32,
                keys: [key.exact(), key.loose()],
                previous: [NONE; 2],
                is_variant,
                is_acronym: key.is_acronym(),
            });
        }
        // In a loop of their own, the buckets' cache misses overlap.
        for (number, term) in (first as u32..).zip(&mut self.terms[first..]) {
            for kind in EXACT..=if term.is_variant { EXACT } else { LOOSE } {
                let latest = &mut self.latest[kind];
                let bucket = bucket(term.keys[kind], latest);
                term.previous[kind] = std::mem::replace(&mut latest[bucket], number);
            }
        }
        self.postings.take();
    }

    /// Adds the texts and the words that terms will be made of, and gives the first text's number.
    pub fn add_parts<'a>(
        &mut self,
        texts: impl IntoIterator<Item = &'a str>,
        words: impl IntoIterator<Item = &'a Word>,
    ) -> u32 {
        let first = self.places.len() as u32;
        for text in texts {
            let start = self.texts.len() as u32;
            self.texts.push_str(text);
            self.places.push(start..self.texts.len() as u32);
        }
        self.stems.extend(words.into_iter().map(|word| word.stem));
        first
    }

    fn chain(&self, kind: usize, key: u64) -> impl Iterator<Item = &Term> {
        let term = |number: u32| self.terms.get(number as usize);
        let first = term(self.latest[kind][bucket(key, &self.latest[kind])]);
        std::iter::successors(first, move |current| term(current.previous[kind]))
            .filter(move |term| term.keys[kind] == key)
    }

    fn each_posting(&self, mut visit: impl FnMut(u32, Posting)) {
        // An acronym resembles nothing.
        let terms = (0..).zip(&self.terms).filter(|(_, term)| !term.is_variant && !term.is_acronym);
        for (number, term) in terms {
            let roots = self.roots(term);
            for (at, &root) in roots.iter().enumerate() {
                if roots[..at].iter().all(|&earlier| earlier != root) {
                    visit(root, Posting { term: number, words: roots.len() as u32 });
                }
            }
        }
    }

    fn postings(&self, root: u32) -> &[Posting] {
        let Postings { by_root, all } = self.postings.get_or_init(|| Postings::new(self));
        by_root.get(&root).map_or(&[], |list| &all[list.start as usize..list.end as usize])
    }

    /// The terms with the same words in the same order.
    pub fn exact(&self, key: Key) -> impl Iterator<Item = &Term> {
        self.chain(EXACT, key.exact())
    }

    /// The terms with the same roots in any order.
    pub fn loose(&self, key: Key) -> impl Iterator<Item = &Term> {
        self.chain(LOOSE, key.loose())
    }

    pub fn spell(&self, parts: impl Iterator<Item = Part>) -> String {
        let pieces = parts.filter_map(|Part(code)| {
            let place = self.places.get(code as usize >> 1)?;
            let space = if code & 1 == 1 { " " } else { "" };
            Some([space, &self.texts[place.start as usize..place.end as usize]])
        });
        pieces.flatten().collect()
    }

    pub fn text(&self, term: &Term) -> String {
        self.spell(self.parts[term.parts.start as usize..term.parts.end as usize].iter().copied())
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
        self.postings(root).len()
    }

    #[cfg(feature = "train")]
    pub fn all(&self) -> &[Term] {
        &self.terms
    }

    /// Every term that holds `root`.
    #[cfg(feature = "train")]
    pub fn holding(&self, root: u32) -> impl Iterator<Item = &Term> {
        self.postings(root).iter().map(|posting| &self.terms[posting.term as usize])
    }

    /// Up to `limit` terms that share the most weight with `query`, a list of weighted roots.
    pub fn similar(&self, query: &[(u32, f32)], limit: usize) -> impl Iterator<Item = &Term> {
        /// A root in more terms than this ("syndrome") is not worth following.
        const COMMON: usize = 2500;
        /// What a word of the term that the query lacks is taken to cost.
        const EXTRA_WORD_WEIGHT: f32 = 3.0;
        let mut hits: Vec<(u32, f32, u32)> = Vec::new();
        for (root, weight) in query {
            let postings = Some(self.postings(*root)).filter(|postings| postings.len() <= COMMON);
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
