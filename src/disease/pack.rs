//! The pack: one zip archive with the vocabulary that the build derives, and our own files.
//!
//! The CLI embeds it. The page fetches it apart from the procedure model.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::english::English;
use super::usage::Usage;
use super::vocabulary::{Record, Vocabulary};
use super::{Error, Model, Recognizer};
use crate::tagger::Crf;

/// About how many distinct terms the built-in vocabulary has.
const EXPECTED_TERMS: usize = 140_000;

pub(crate) struct Pack<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Pack<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(|_| Error::Pack("its index"))
    }

    fn bytes(&mut self, name: &'static str) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut file = self.0.by_name(name).map_err(|_| Error::Pack(name))?;
        file.read_to_end(&mut bytes).map_err(|_| Error::Pack(name))?;
        Ok(bytes)
    }

    pub fn text(&mut self, name: &'static str) -> Result<String, Error> {
        String::from_utf8(self.bytes(name)?).map_err(|_| Error::Pack(name))
    }

    /// A vocabulary that knows English, but no disease yet.
    pub fn empty_vocabulary(&mut self) -> Result<Vocabulary, Error> {
        let english = English::new(
            &self.text("equivalents.txt")?,
            &self.text("word-classes.tsv")?,
            &self.text("other-terms.txt")?,
        );
        Ok(Vocabulary::new(english, EXPECTED_TERMS))
    }

    pub fn vocabulary(&mut self) -> Result<Vocabulary, Error> {
        let mut vocabulary = self.empty_vocabulary()?;
        vocabulary.extend(Record::built_in(&self.text("vocabulary.tsv")?));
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
    /// The pack that this build made. A program that never calls this does not carry it.
    pub fn bundled_pack() -> &'static [u8] {
        include_bytes!(concat!(env!("OUT_DIR"), "/diseases.pack"))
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
