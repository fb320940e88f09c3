//! Disease concepts and all their names.

use rustc_hash::FxHashMap;

use super::english::English;
use super::index::{ConceptId, Index, Source};
use super::words::{self, Key, PhraseReader, Word};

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

    /// Whether this is a supplementary record: a rare disease outside MeSH's main headings.
    pub fn is_supplementary(&self) -> bool {
        self.id.starts_with('C')
    }
}

pub(crate) struct Vocabulary {
    pub english: English,
    pub terms: Index,
    concepts: Vec<Concept>,
    by_id: FxHashMap<Box<str>, ConceptId>,
}

/// The source that a letter stands for in the vocabulary file.
fn source(letter: &str) -> Option<Source> {
    Some(match letter {
        "N" => Source::Name,
        "S" => Source::Synonym,
        "L" => Source::OntologyLabel,
        "O" => Source::OntologySynonym,
        "B" => Source::Narrower,
        _ => return None,
    })
}

/// A concept as a file gives it. The first term names it.
pub(crate) struct Record<'a> {
    pub id: &'a str,
    pub trees: &'a str,
    pub terms: Vec<(Source, &'a str)>,
}

impl<'a> Record<'a> {
    /// Reads the pack's vocabulary: lines of an id, trees, and terms that each follow a source letter.
    pub fn built_in(table: &'a str) -> impl Iterator<Item = Self> {
        table.lines().filter_map(|line| {
            let mut cells = line.split('\t');
            let (id, trees) = (cells.next()?, cells.next()?);
            let terms = cells.filter_map(|cell| Some((source(cell.get(..1)?)?, &cell[1..])));
            Some(Self { id, trees, terms: terms.collect() })
        })
    }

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
            concepts: Vec::new(),
            by_id: FxHashMap::default(),
        }
    }

    /// Adds the records' terms to their concepts, which are created if they are new.
    pub fn extend<'a>(&mut self, records: impl IntoIterator<Item = Record<'a>>) {
        let mut reader = PhraseReader::new(&self.english.normalizer);
        for Record { id, trees, terms } in records {
            let Some(&(_, name)) = terms.first() else { continue };
            let concept = *self.by_id.entry(id.into()).or_insert_with(|| {
                self.concepts.push(Concept {
                    id: id.into(),
                    name: name.into(),
                    trees: trees.into(),
                });
                ConceptId(self.concepts.len() as u32 - 1)
            });
            for (source, text) in terms {
                self.terms.add(concept, source, text, reader.read(text));
            }
        }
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
        &self.concepts[id.0 as usize]
    }

    pub fn find(&self, id: &str) -> Option<ConceptId> {
        self.by_id.get(id).copied()
    }

    /// How much sharing this root says: its inverse document frequency among the terms.
    pub fn weight(&self, root: u32) -> f32 {
        const ROUGH_TERM_COUNT: f32 = 100_000.0;
        (ROUGH_TERM_COUNT / (self.terms.frequency(root) as f32 + 5.0)).ln().max(1.0)
    }

    /// For a long word that no term holds: a word that some term does hold, one typing error away
    /// or else at its end ("polyradiculopathy" ends in "radiculopathy").
    pub fn respell(&self, folded: &str) -> Option<Word> {
        const LENGTHS: std::ops::Range<usize> = 7..40;
        if !LENGTHS.contains(&folded.len()) || !folded.is_ascii() {
            return None;
        }
        let stem = words::stem(folded);
        // The first letters are left alone: they tell "hypo" from "hyper".
        let splits = || (3..stem.len() - 1).map(|at| stem.split_at(at));
        let deleted = splits().map(|(head, tail)| [head, &tail[1..]].concat());
        let swapped =
            splits().map(|(head, tail)| [head, &tail[1..2], &tail[..1], &tail[2..]].concat());
        let vowels = splits().flat_map(|(head, tail)| {
            let replaced =
                ["a", "e", "i", "o", "y"].map(|vowel| [head, vowel, &tail[1..]].concat());
            let inserted =
                ["a", "e", "i", "o", "h", &tail[..1]].map(|letter| [head, letter, tail].concat());
            replaced.into_iter().chain(inserted)
        });
        let endings = (2..stem.len().saturating_sub(5)).map(|at| stem[at..].to_owned());
        (deleted.chain(swapped).chain(vowels).chain(endings))
            .filter_map(|spelling| self.english.normalizer.word(&spelling, &spelling))
            .find(|word| self.terms.frequency(word.root) > 0)
    }
}
