//! Finding diseases in English text.

use crate::{Bytes, Failure, Json, Request, State, request::Route, workbench::Problem};
use guiyi::disease::{
    self, Error, Exporter, Flaw, Format, Recognizer, Report, TermCount,
    pubtator::{self, Article},
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub(crate) const ROUTES: &[Route] = &[
    Route::to::<FindDiseases>(),
    Route::to::<FindInTexts>(),
    Route::to::<CountTerms>(),
    Route::to::<UseTerms>(),
    Route::to::<ReadDocuments>(),
    Route::to::<ExportDiseases>(),
];

#[derive(Default)]
struct Diseases {
    /// The user's file of terms, until the recognizer has read it.
    terms: Option<Vec<u8>>,
    /// Loaded on first use, since batch workers get the setting and never need it.
    recognizer: Option<Recognizer>,
}

/// The pack is not kept: after a change of terms, the worker asks for it again.
fn recognizer(state: &mut State) -> Result<&Recognizer, Failure> {
    let loaded = match state.slot::<Diseases>().recognizer.take() {
        Some(loaded) => loaded,
        None => {
            let mut loaded =
                Recognizer::from_pack(&state.take_asset("diseases")?).map_err(Failure::damaged)?;
            let Diseases { terms, .. } = state.slot();
            terms.iter().try_for_each(|file| loaded.import(file).map(drop))?;
            *terms = None;
            loaded
        }
    };
    Ok(state.slot::<Diseases>().recognizer.insert(loaded))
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
        let count =
            terms.as_deref().map(disease::count_terms).transpose()?.unwrap_or_default().terms;
        let slot: &mut Diseases = state.slot();
        (slot.terms, slot.recognizer) = (terms, None);
        Ok(count)
    }
}

/// Checks a file for [`UseTerms`].
#[derive(Serialize, Deserialize)]
pub struct CountTerms {
    /// The file.
    pub bytes: Bytes,
}

impl Request for CountTerms {
    const NAME: &'static str = "count_disease_terms";
    type Reply = Result<TermCount, Problem>;

    fn run(self, _: &mut State) -> Result<Self::Reply, Failure> {
        Ok(disease::count_terms(&self.bytes).map_err(problem))
    }
}

/// [`FindDiseases`] for several documents.
#[derive(Serialize, Deserialize)]
pub struct FindInTexts {
    /// The documents.
    pub texts: Vec<String>,
}

impl Request for FindInTexts {
    const NAME: &'static str = "diseases_of_texts";
    type Reply = Json<Result<Vec<Report>, Problem>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let recognizer = recognizer(state)?;
        let reports = self.texts.iter().map(|text| recognizer.annotate(text).map_err(problem));
        Ok(Json(reports.collect()))
    }
}

/// Reads a text or a PubTator file, in whichever encoding it has.
#[derive(Serialize, Deserialize)]
pub struct ReadDocuments {
    /// The file.
    pub bytes: Bytes,
}

/// What [`ReadDocuments`] found.
#[derive(Serialize, Deserialize)]
pub enum Contents {
    /// One document.
    Text(String),
    /// The records of a PubTator file.
    Articles(Vec<Article>),
}

impl Request for ReadDocuments {
    const NAME: &'static str = "read_english_documents";
    type Reply = Json<Result<Contents, Problem>>;

    fn run(self, _: &mut State) -> Result<Self::Reply, Failure> {
        let contents = disease::decode(&self.bytes).and_then(|text| match text.len() {
            _ if pubtator::is_pubtator(&text) => pubtator::parse(&text).map(Contents::Articles),
            length if length > disease::MAX_DOCUMENT_BYTES => Err(Error::TooLong(length)),
            _ => Ok(Contents::Text(text.into_owned())),
        });
        Ok(Json(contents.map_err(problem)))
    }
}

/// Documents with their diseases.
#[derive(Serialize, Deserialize)]
pub struct Findings {
    /// The documents.
    pub articles: Arc<Vec<Article>>,
    /// A report for each.
    pub reports: Vec<Report>,
    /// Whether they are PubTator records, and so have ids of their own.
    pub are_records: bool,
}

/// Writes the file that the command would.
#[derive(Serialize, Deserialize)]
pub struct ExportDiseases {
    /// What to write.
    pub findings: Json<Arc<Findings>>,
    /// The kind of file.
    pub format: Format,
}

impl Request for ExportDiseases {
    const NAME: &'static str = "export_diseases";
    type Reply = Bytes;

    fn run(self, _: &mut State) -> Result<Bytes, Failure> {
        let Findings { articles, reports, are_records } = &*self.findings.0;
        let mut file = Vec::new();
        let mut exporter = Exporter::new(&mut file, self.format, *are_records)?;
        articles
            .iter()
            .zip(reports)
            .try_for_each(|(article, report)| exporter.add(article, report))?;
        exporter.finish()?;
        Ok(file.into())
    }
}

fn problem(error: Error) -> Problem {
    let chinese = match error {
        Error::Table(cause) => return cause.into(),
        Error::TooLong(_) => {
            format!("一篇文档不能超过 {} MB，请拆分后再试", disease::MAX_DOCUMENT_BYTES / 1_000_000)
        }
        Error::NotText => "这不是纯文本文件，请另存为 txt".into(),
        Error::TermsTooLarge => format!("术语文件不能超过 {} MB", disease::MAX_TERMS_BYTES >> 20),
        Error::DamagedGzip(_) => "gzip 文件已损坏".into(),
        Error::NoTerms => {
            "没有找到术语：需要 MEDIC 的 CTD_diseases.tsv，或有 term、id 两列的表格".into()
        }
        Error::Line { number, ref flaw } => format!("第 {number} 行：{}", flaw_in_chinese(flaw)),
        _ => error.to_string(),
    };
    Problem::new(chinese, error)
}

fn flaw_in_chinese(flaw: &Flaw) -> String {
    match flaw {
        Flaw::NoTerm => "缺少术语".into(),
        Flaw::NoId => "缺少编号".into(),
        Flaw::NoRecordLine => "应为 `id|t|标题`、`id|a|摘要` 或以制表符分隔的标注".into(),
        Flaw::NoTitle(id) => format!("前面没有这条记录的标题行 `{id}|t|…`"),
        Flaw::SecondAbstract(id) => format!("记录 {id} 有第二个摘要"),
        Flaw::NoOffsets(start, end) => format!("位置 `{start}` 和 `{end}` 不都是数字"),
        Flaw::NoSpan { start, end, length } => {
            format!("位置 {start} 至 {end} 不在这条记录的 {length} 个字符之内")
        }
    }
}
