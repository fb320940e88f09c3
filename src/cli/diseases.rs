//! `guiyi diseases`: English text in, MeSH ids out.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::Serialize;

use super::output::write_to;
use crate::disease::pubtator::{self, Article};
use crate::disease::{self, Recognizer, Report};

/// The largest input, which is read whole: about half a million abstracts.
const MAX_INPUT_BYTES: u64 = 1 << 30;
/// How many documents are annotated, on all cores, between two writes.
const BATCH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum InputFormat {
    /// The whole input is one document
    Text,
    /// Each line is a document
    Lines,
    /// Records of a title line and an abstract line
    Pubtator,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// One JSON record a document
    #[default]
    Jsonl,
    /// Each document's text, then a line for each mention
    Pubtator,
}

/// The arguments that choose a disease vocabulary.
#[derive(clap::Args)]
pub struct VocabularyArgs {
    /// MEDIC's CTD_diseases.tsv(.gz), or a table of your own terms and ids; repeat it for several
    #[arg(long, value_name = "FILE")]
    terms: Vec<PathBuf>,
}

impl VocabularyArgs {
    pub fn recognizer(&self) -> Result<Recognizer> {
        let mut recognizer = Recognizer::bundled()?;
        for path in &self.terms {
            let mut import = || anyhow::Ok(recognizer.import(&fs::read(path)?)?);
            import().with_context(|| path.display().to_string())?;
        }
        Ok(recognizer)
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// A text or PubTator file [default: standard input]
    file: Option<PathBuf>,
    /// [default: pubtator if the input starts with `id|t|`, else text]
    #[arg(long, value_enum)]
    input_format: Option<InputFormat>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    vocabulary: VocabularyArgs,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(flatten)]
    report: &'a Report,
}

fn read(path: Option<&Path>, format: Option<InputFormat>) -> Result<(Vec<Article>, InputFormat)> {
    if path.is_none() && io::stdin().is_terminal() {
        eprintln!("Type or paste English text. End with Ctrl-D.");
    }
    let input: Box<dyn Read> = match path {
        Some(path) => Box::new(File::open(path)?),
        None => Box::new(io::stdin()),
    };
    let mut bytes = Vec::new();
    let length = input.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= MAX_INPUT_BYTES, "the input is larger than 1 GB; split it");
    let text = disease::decode(&bytes)?;
    let format = format.unwrap_or(if pubtator::is_pubtator(&text) {
        InputFormat::Pubtator
    } else {
        InputFormat::Text
    });
    let numbered = |(number, text): (usize, &str)| Article {
        id: number.to_string(),
        title: text.into(),
        ..Article::default()
    };
    let articles = match format {
        InputFormat::Text => vec![numbered((1, &text))],
        InputFormat::Lines => (1..).zip(text.lines()).map(numbered).collect(),
        InputFormat::Pubtator => pubtator::parse(&text)?,
    };
    Ok((articles, format))
}

pub fn run(args: Args) -> Result<()> {
    let path = args.file.as_deref().filter(|path| *path != Path::new("-"));
    let source = || path.map_or("standard input".into(), |path| path.display().to_string());
    let (articles, input_format) = read(path, args.input_format).with_context(source)?;
    let recognizer = args.vocabulary.recognizer()?;
    let answer = |article: &Article| {
        let report = recognizer
            .annotate(&article.text())
            .with_context(|| format!("{}, document {}", source(), article.id))?;
        let id = (input_format == InputFormat::Pubtator).then_some(article.id.as_str());
        anyhow::Ok(match args.format {
            Format::Jsonl => serde_json::to_string(&Line { id, report: &report })? + "\n",
            Format::Pubtator => article.write(&report.mentions),
        })
    };
    write_to(args.output.as_deref(), |out| {
        for batch in articles.chunks(BATCH) {
            for record in batch.par_iter().map(answer).collect::<Vec<_>>() {
                out.write_all(record?.as_bytes())?;
            }
        }
        Ok(())
    })
}
