//! Disease concepts and all their names.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::english::English;
use super::index::{ConceptId, Index, Source};
use super::own_terms::OwnTerms;
use super::token::Token;
use super::tokens;
use super::words::{self, Key, PhraseReader};

pub(crate) struct Concept {
    pub id: Box<str>,
    pub name: Box<str>,
    /// MeSH tree numbers, joined by `|`.
    trees: Box<str>,
}

impl Concept {
    pub fn trees(&self) -> impl Iterator<Item = &str> {
        self.trees.split('|').filter(|tree| !tree.is_empty())
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.trees()
            .any(|own| other.trees().any(|above| own.len() > above.len() && own.starts_with(above)))
    }

    /// The top of its first tree, such as `C04` for neoplasms.
    pub fn branch(&self) -> &str {
        self.trees.get(..3).unwrap_or_default()
    }

    /// Whether MeSH added it after the training corpora were labelled. Such ids are longer.
    pub fn is_recent(&self) -> bool {
        self.id.len() > "D000000".len() && self.id.starts_with('D')
    }

    /// Whether this is a supplementary record: a rare disease outside MeSH's main headings.
    pub fn is_supplementary(&self) -> bool {
        self.id.starts_with('C')
    }
}

pub(crate) struct Vocabulary {
    pub english: English,
    pub terms: Index,
    pub own_terms: OwnTerms,
    concepts: Concepts,
}

#[derive(Default)]
struct Concepts {
    all: Vec<Concept>,
    by_id: FxHashMap<Box<str>, ConceptId>,
}

impl Concepts {
    fn find_or_add(&mut self, id: &str, name: &str, trees: &str) -> ConceptId {
        *self.by_id.entry(id.into()).or_insert_with(|| {
            self.all.push(Concept { id: id.into(), name: name.into(), trees: trees.into() });
            ConceptId(self.all.len() as u32 - 1)
        })
    }
}

/// A concept as a file gives it. The first term names it.
pub(crate) struct Record<'a> {
    pub id: &'a str,
    pub trees: &'a str,
    pub terms: Vec<(Source, &'a str)>,
}

impl<'a> Record<'a> {
    /// Reads Guiyi's lexicon: lines of an id, a tab, and terms joined by `|`.
    pub fn lexicon(table: &'a str) -> impl Iterator<Item = Self> {
        table.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
            let (id, terms) = line.split_once('\t')?;
            Some(Self {
                id,
                trees: "",
                terms: terms.split('|').map(|term| (Source::Lexicon, term)).collect(),
            })
        })
    }
}

impl Vocabulary {
    pub fn new(english: English, expected_terms: usize) -> Self {
        Self {
            english,
            terms: Index::with_capacity(expected_terms),
            own_terms: OwnTerms::default(),
            concepts: Concepts::default(),
        }
    }

    /// Analyses the token at `bytes` of `text`.
    pub fn token<'a>(&self, text: &'a str, bytes: Range<usize>) -> Token<'a> {
        let text = &text[bytes.clone()];
        let folded = words::fold(text);
        let class = self.english.class(&folded);
        let mut word = self.english.normalizer.word(text, &folded);
        if let Some(word) = &mut word {
            // "GOUT" is a word in capitals, unless the vocabulary knows it as an acronym.
            let may_be_word = word.acronym.is_some() && text.len() > 3 && class.lemma != 0;
            if may_be_word && self.terms.exact(Key::of([&*word])).next().is_none() {
                word.acronym = None;
            }
        }
        Token { text, bytes, folded, word, class, is_mended: false }
    }

    /// The concept with this id, which gets the name and the trees only if it is new.
    pub fn find_or_add(&mut self, id: &str, name: &str, trees: &str) -> ConceptId {
        self.concepts.find_or_add(id, name, trees)
    }

    /// Adds the records' terms to their concepts, which are created if they are new.
    pub fn extend<'a>(&mut self, records: impl IntoIterator<Item = Record<'a>>) {
        let mut reader = PhraseReader::new(&self.english.normalizer);
        for Record { id, trees, terms } in records {
            let Some(&(_, name)) = terms.first() else { continue };
            let concept = self.concepts.find_or_add(id, name, trees);
            for (source, text) in terms {
                self.terms.add(concept, source, text, reader.read(text));
            }
        }
    }

    /// Adds a term of the user's. It also names its concept, if that is new.
    pub fn add_own_term(&mut self, term: &str, id: &str) {
        let concept = self.concepts.find_or_add(id, term, "");
        let tokens: Vec<_> = tokens::split(term).map(|bytes| self.token(term, bytes)).collect();
        self.own_terms.add(term, &Vec::from_iter(&tokens), concept);
    }

    /// Where a concept's name is in a WordNet synset (a line of `synsets`), adds the synset's other
    /// members that are not yet the name of anything.
    pub fn add_wordnet_synonyms(&mut self, synsets: &str) {
        for synset in synsets.lines() {
            let members: Vec<_> = synset
                .split('\t')
                .map(|text| (text, self.english.normalizer.phrase(text)))
                .collect();
            let mut terms = members.iter().flat_map(|(_, words)| self.terms.exact(Key::of(words)));
            let Some(concept) =
                terms.find(|term| term.source == Source::Name).map(|term| term.concept)
            else {
                continue;
            };
            drop(terms);
            for (text, words) in &members {
                if self.terms.exact(Key::of(words)).next().is_none() {
                    self.terms.add(concept, Source::Wordnet, text, words);
                }
            }
        }
    }

    pub fn concept(&self, id: ConceptId) -> &Concept {
        &self.concepts.all[id.0 as usize]
    }

    pub fn find(&self, id: &str) -> Option<ConceptId> {
        self.concepts.by_id.get(id).copied()
    }

    /// How much sharing this root says: its inverse document frequency among the terms.
    pub fn weight(&self, root: u32) -> f32 {
        const ROUGH_TERM_COUNT: f32 = 100_000.0;
        (ROUGH_TERM_COUNT / (self.terms.frequency(root) as f32 + 5.0)).ln().max(1.0)
    }
}
