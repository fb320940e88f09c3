//! Finding diseases in English text.

use crate::{Bytes, Failure, Request, State, request::Route};
use guiyi::disease::{self, Recognizer, Report, pubtator::Article};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[
    Route::to::<FindDiseases>(),
    Route::to::<UseTerms>(),
    Route::to::<ReadText>(),
    Route::to::<ExportDiseases>(),
];

#[derive(Default)]
struct Diseases {
    /// Kept, so that the vocabulary can return to the built-in one.
    pack: Option<Vec<u8>>,
    /// The user's file of terms.
    terms: Option<Vec<u8>>,
    /// Loaded on first use, since batch workers get the setting and never need it.
    recognizer: Option<Recognizer>,
}

fn recognizer(state: &mut State) -> Result<&Recognizer, Failure> {
    if state.slot::<Diseases>().pack.is_none() {
        state.slot::<Diseases>().pack = Some(state.take_asset("diseases")?);
    }
    let Diseases { pack, terms, recognizer } = state.slot();
    let loaded = match recognizer.take() {
        Some(loaded) => loaded,
        None => {
            let mut loaded = Recognizer::from_pack(pack.as_deref().unwrap_or_default())
                .map_err(Failure::damaged)?;
            terms.iter().try_for_each(|file| loaded.import(file).map(drop))?;
            loaded
        }
    };
    Ok(recognizer.insert(loaded))
}

/// Finds and links the diseases of one document.
#[derive(Serialize, Deserialize)]
pub struct FindDiseases {
    /// The document.
    pub text: String,
}

impl Request for FindDiseases {
    const NAME: &'static str = "diseases";
    type Reply = Report;

    fn run(self, state: &mut State) -> Result<Report, Failure> {
        Ok(recognizer(state)?.annotate(&self.text)?)
    }
}

/// A setting: adds MEDIC or a table of terms to the built-in vocabulary, in place of any earlier
/// file. The reply is the number of terms in the file.
#[derive(Serialize, Deserialize)]
pub struct UseTerms {
    /// The file, or nothing for the built-in vocabulary alone.
    pub bytes: Option<Bytes>,
}

impl Request for UseTerms {
    const NAME: &'static str = "use_disease_terms";
    type Reply = usize;

    fn run(self, state: &mut State) -> Result<usize, Failure> {
        let terms = self.bytes.map(Bytes::into_vec);
        let count = terms.as_deref().map_or(Ok(0), disease::count_terms)?;
        let slot: &mut Diseases = state.slot();
        (slot.terms, slot.recognizer) = (terms, None);
        Ok(count)
    }
}

/// Reads a text file in whichever encoding it has.
#[derive(Serialize, Deserialize)]
pub struct ReadText {
    /// The file.
    pub bytes: Bytes,
}

impl Request for ReadText {
    const NAME: &'static str = "read_english_text";
    type Reply = String;

    fn run(self, _: &mut State) -> Result<String, Failure> {
        Ok(disease::decode(&self.bytes)?.into_owned())
    }
}

/// The kinds of file that [`ExportDiseases`] writes.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// A row for each link.
    Csv,
    /// The CLI's record.
    Json,
    /// One PubTator record.
    Pubtator,
}

/// Annotates a document and writes the result as a file.
#[derive(Serialize, Deserialize)]
pub struct ExportDiseases {
    /// The document.
    pub text: String,
    /// The kind of file.
    pub format: Format,
}

impl Request for ExportDiseases {
    const NAME: &'static str = "export_diseases";
    type Reply = Bytes;

    fn run(self, state: &mut State) -> Result<Bytes, Failure> {
        let report = recognizer(state)?.annotate(&self.text)?;
        let mut file = Vec::new();
        match self.format {
            Format::Csv => report.write_csv(&mut file)?,
            Format::Json => serde_json::to_writer(&mut file, &report)?,
            Format::Pubtator => {
                let article = Article { id: "1".into(), title: self.text, ..Article::default() };
                file = article.write(&report.mentions).into_bytes();
            }
        }
        Ok(file.into())
    }
}
