//! `guiyi diseases`: English text in, MeSH ids out.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::output::{refuse_inputs, write_to};
use crate::disease::pubtator::{self, Article};
use crate::disease::{self, AmbiguousTerm, Exporter, Format, Recognizer};

/// The largest input, which is read whole: about half a million abstracts.
const MAX_INPUT_BYTES: u64 = 1 << 30;
/// How many documents are annotated, on all cores, between two writes.
const BATCH: usize = 256;
/// How many terms with several ids are named one by one.
const MAX_WARNINGS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum InputFormat {
    /// The whole input is one document
    Text,
    /// Each line is a document
    Lines,
    /// Records of a title line and an abstract line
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
        let ambiguous = recognizer.ambiguous_terms();
        for AmbiguousTerm { term, ids } in ambiguous.iter().take(MAX_WARNINGS) {
            eprintln!(
                "warning: the term {term:?} has several ids, and gets them all: {}",
                ids.join(", ")
            );
        }
        if ambiguous.len() > MAX_WARNINGS {
            eprintln!("warning: {} more terms have several ids", ambiguous.len() - MAX_WARNINGS);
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
    let articles = match format {
        InputFormat::Text => vec![Article::numbered(1, &text)],
        InputFormat::Lines => {
            (1..).zip(text.lines()).map(|(number, line)| Article::numbered(number, line)).collect()
        }
        InputFormat::Pubtator => pubtator::parse(&text)?,
    };
    Ok((articles, format))
}

pub fn run(args: Args) -> Result<()> {
    refuse_inputs(args.output.as_deref(), args.file.iter().chain(&args.vocabulary.terms))?;
    let path = args.file.as_deref().filter(|path| *path != Path::new("-"));
    let source = || path.map_or("standard input".into(), |path| path.display().to_string());
    let (articles, input_format) = read(path, args.input_format).with_context(source)?;
    let recognizer = args.vocabulary.recognizer()?;
    let annotate = |article: &Article| {
        let report = recognizer.annotate(&article.text());
        report.with_context(|| format!("{}, document {}", source(), article.id))
    };
    write_to(args.output.as_deref(), |out| {
        let mut file = Exporter::new(out, args.format, input_format == InputFormat::Pubtator)?;
        for batch in articles.chunks(BATCH) {
            let reports: Vec<_> = batch.par_iter().map(annotate).collect();
            for (article, report) in batch.iter().zip(reports) {
                file.add(article, &report?)?;
            }
        }
        Ok(file.finish()?)
    })
}
