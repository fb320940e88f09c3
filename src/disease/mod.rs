//! Finds diseases in English text and links them to MeSH.
//!
//! The stages, each in the module of its name: `tokens` and `words` normalize the text,
//! `abbreviations` finds its definitions, `features` feeds the CRF, `link` and `composite` look
//! spans up, `spans` picks the mentions, and `context` marks those that are denied,
//! doubted, past or a relative's.
//!
//! ```
//! let recognizer = guiyi::disease::Recognizer::bundled()?;
//! let report = recognizer.annotate("Her father had gout.")?;
//! assert_eq!(report.mentions[0].id.as_deref(), Some("D006073"));
//! assert!(report.mentions[0].family);
//! # Ok::<(), guiyi::disease::Error>(())
//! ```

pub(crate) mod abbreviations;
mod cause;
pub(crate) mod composite;
mod context;
pub(crate) mod document;
pub(crate) mod english;
mod error;
mod export;
pub(crate) mod features;
pub(crate) mod import;
pub(crate) mod index;
pub(crate) mod link;
mod own_terms;
pub(crate) mod pack;
pub mod pubtator;
mod report;
pub(crate) mod scorer;
pub(crate) mod spans;
mod spelling;
mod token;
mod tokens;
pub(crate) mod usage;
pub(crate) mod vocabulary;
pub(crate) mod words;

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::tagger::Crf;
use document::Document;
pub use error::{Error, Flaw, MAX_DOCUMENT_BYTES, MAX_TERMS_BYTES};
pub use export::{Exporter, Format};
pub use import::{TermCount, count_terms};
pub use index::Source;
use link::Linker;
pub use link::Rule;
pub use own_terms::AmbiguousTerm;
pub use report::{Link, Mention, Report};
use scorer::Scorers;
use spans::Pool;
use usage::Usage;
use vocabulary::Vocabulary;

/// The text of an English file, in whichever encoding it was saved.
///
/// # Errors
/// If it is no text, as a PDF or a Word file is not.
pub fn decode(file: &[u8]) -> Result<Cow<'_, str>, Error> {
    // Unlike a table, this is given no hint of Chinese: its stray bytes are mostly Windows quotes.
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(file, true);
    let text = detector.guess(None, Utf8Detection::Allow).decode(file).0;
    // A stray NUL is what a database export leaves, and many are a binary format.
    let is_binary = text.matches('\0').count() > 8 + text.len() / 500;
    if is_binary || crate::table::is_workbook(file) || text.starts_with("%PDF-") {
        Err(Error::NotText)
    } else {
        Ok(text)
    }
}

/// What training produces.
pub(crate) struct Model {
    pub crf: Crf,
    pub scorers: Scorers,
    pub usage: Usage,
}

impl Model {
    pub fn annotate(&self, vocabulary: &Vocabulary, text: &str) -> Vec<Mention> {
        let document = Document::new(text, vocabulary);
        let linker = Linker::new(vocabulary, &self.usage, &self.scorers.links, &document);
        let found = Pool::new(&document, &self.crf, linker).select(&self.scorers.spans);
        report::mentions(&document, vocabulary, &found)
    }
}

/// The disease pipeline with its vocabulary and weights. Load it once and use it for many documents.
pub struct Recognizer {
    pub(crate) vocabulary: Vocabulary,
    pub(crate) model: Model,
}

impl Recognizer {
    /// Finds and links the diseases of one document.
    ///
    /// # Errors
    /// If the text is longer than [`MAX_DOCUMENT_BYTES`].
    pub fn annotate(&self, text: &str) -> Result<Report, Error> {
        if text.len() > MAX_DOCUMENT_BYTES {
            return Err(Error::TooLong(text.len()));
        }
        Ok(Report { text: text.into(), mentions: self.model.annotate(&self.vocabulary, text) })
    }
}
