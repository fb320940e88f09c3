//! The pack: one zip archive with the vocabulary that the build derives, and our own files.
//!
//! The CLI embeds it. The page fetches it apart from the procedure model. The build has already
//! split, stemmed and hashed the vocabulary's words. Numbers are little-endian.
//!
//! | File | Holds |
//! |---|---|
//! | `tokens.txt`, `tokens.bin` | each distinct token of the terms; its stem and root, or zeros |
//! | `terms.bin` | the tokens of all terms, as 16-bit numbers |
//! | `concepts.tsv` | an id, its trees, and a character for each of its tokens: a source's letter opens a term, small if the term only varies an earlier one; a space stands for itself, and `+` for none |
//! | `classes.tsv`, `words.bin` | WordNet's parts of speech and kinds; each word's hash and 16-bit class |
//! | `other-terms.bin` | each key of a term that is no disease, and its tree's letter |

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::english::English;
use super::index::{NewTerm, Part};
use super::usage::Usage;
use super::vocabulary::{Record, Vocabulary};
use super::words::{Normalizer, Word, acronym, hash};
use super::{Error, Model, Recognizer, Source};
use crate::tagger::Crf;

/// Room for the built-in vocabulary's terms, which are a little fewer.
const EXPECTED_TERMS: usize = 140_000;
/// No file of the pack is larger, whatever a damaged index says.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The source that a letter of `concepts.tsv` stands for.
fn source(letter: u8) -> Source {
    match letter.to_ascii_uppercase() {
        b'N' => Source::Name,
        b'S' => Source::Synonym,
        b'L' => Source::OntologyLabel,
        b'O' => Source::OntologySynonym,
        _ => Source::Narrower,
    }
}

/// Adds the concepts of `concepts.tsv`, or gives `None` if the files do not fit one another.
fn add_concepts(
    vocabulary: &mut Vocabulary,
    table: &str,
    mut numbers: &[[u8; 2]],
    spellings: &str,
    words: &[Option<Word>],
) -> Option<()> {
    let first = vocabulary.terms.add_parts(spellings.lines(), words.iter().flatten());
    for line in table.lines() {
        let mut cells = line.split('\t');
        let (id, trees, joints) = (cells.next()?, cells.next()?, cells.next()?.as_bytes());
        let mut own = numbers.split_off(..joints.len())?;
        let terms = joints.chunk_by(|_, next| !next.is_ascii_alphabetic()).map_while(|joints| {
            let tokens =
                own.split_off(..joints.len())?.iter().map(|&bytes| u16::from_le_bytes(bytes));
            Some(NewTerm {
                source: source(joints[0]),
                is_variant: joints[0].is_ascii_lowercase(),
                parts: (tokens.clone().zip(joints))
                    .map(|(token, &joint)| Part::new(first + u32::from(token), joint == b' ')),
                words: tokens.filter_map(|token| words.get(usize::from(token))?.as_ref()),
            })
        });
        let mut terms = terms.peekable();
        let name = vocabulary.terms.spell(terms.peek()?.parts.clone());
        let concept = vocabulary.find_or_add(id, &name, trees);
        vocabulary.terms.extend(concept, terms);
    }
    Some(())
}

pub(crate) struct Pack<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Pack<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(|_| Error::Pack("its index"))
    }

    fn bytes(&mut self, name: &'static str) -> Result<Vec<u8>, Error> {
        let mut file = self.0.by_name(name).map_err(|_| Error::Pack(name))?;
        let mut bytes = Vec::with_capacity(file.size().min(MAX_FILE_BYTES) as usize);
        file.read_to_end(&mut bytes).map_err(|_| Error::Pack(name))?;
        Ok(bytes)
    }

    pub fn text(&mut self, name: &'static str) -> Result<String, Error> {
        String::from_utf8(self.bytes(name)?).map_err(|_| Error::Pack(name))
    }

    /// A vocabulary that knows English, but no disease yet.
    pub fn empty_vocabulary(&mut self) -> Result<Vocabulary, Error> {
        let classes = self.text("classes.tsv")?;
        let classes = classes.lines().filter_map(|line| line.split_once('\t'));
        let lemma = |&[word @ .., low, high]: &[u8; 6]| {
            (u32::from_le_bytes(word), u16::from_le_bytes([low, high]))
        };
        let other_term = |&[key @ .., tree]: &[u8; 9]| (u64::from_le_bytes(key), tree);
        let english = English {
            normalizer: Normalizer::new(&self.text("equivalents.txt")?),
            lemmas: self.bytes("words.bin")?.as_chunks().0.iter().map(lemma).collect(),
            classes: classes.map(|(parts, kind)| (hash(parts), hash(kind))).collect(),
            other_terms: self
                .bytes("other-terms.bin")?
                .as_chunks()
                .0
                .iter()
                .map(other_term)
                .collect(),
        };
        Ok(Vocabulary::new(english, EXPECTED_TERMS))
    }

    pub fn vocabulary(&mut self) -> Result<Vocabulary, Error> {
        let mut vocabulary = self.empty_vocabulary()?;
        let (spellings, forms) = (self.text("tokens.txt")?, self.bytes("tokens.bin")?);
        let forms =
            forms.as_chunks().0.as_chunks().0.iter().map(|pair| pair.map(u32::from_le_bytes));
        let words = spellings.lines().zip(forms).map(|(token, [stem, root])| {
            (stem != 0).then(|| Word { stem, root, acronym: acronym(token).map(hash) })
        });
        let (table, numbers) = (self.text("concepts.tsv")?, self.bytes("terms.bin")?);
        add_concepts(
            &mut vocabulary,
            &table,
            numbers.as_chunks().0,
            &spellings,
            &Vec::from_iter(words),
        )
        .ok_or(Error::Pack("the terms"))?;
        vocabulary.extend(Record::lexicon(&self.text("lexicon.tsv")?));
        vocabulary.add_wordnet_synonyms(&self.text("wordnet-synonyms.tsv")?);
        Ok(vocabulary)
    }

    fn model(&mut self, vocabulary: &Vocabulary) -> Result<Model, Error> {
        Ok(Model {
            crf: Crf::from_bytes(&self.bytes("diseases.crf")?).ok_or(Error::Pack("the tagger"))?,
            scorers: serde_json::from_slice(&self.bytes("diseases-scorers.json")?)
                .map_err(|_| Error::Pack("the scorers"))?,
            usage: Usage::new(&self.text("diseases-usage.tsv")?, vocabulary),
        })
    }
}

impl Recognizer {
    /// The pack that this build made, uncompressed. A program that never calls this does not carry it.
    pub fn bundled_pack() -> &'static [u8] {
        include_bytes!(concat!(env!("OUT_DIR"), "/diseases-stored.pack"))
    }

    /// Loads [`bundled_pack`](Self::bundled_pack).
    ///
    /// # Errors
    /// Only if the build was damaged.
    pub fn bundled() -> Result<Self, Error> {
        Self::from_pack(Self::bundled_pack())
    }

    /// Loads a pack that the caller has fetched.
    ///
    /// # Errors
    /// If the bytes are not a pack of this release.
    pub fn from_pack(bytes: &[u8]) -> Result<Self, Error> {
        let mut pack = Pack::open(bytes)?;
        let vocabulary = pack.vocabulary()?;
        Ok(Self { model: pack.model(&vocabulary)?, vocabulary })
    }
}
