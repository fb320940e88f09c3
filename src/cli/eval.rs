//! `guiyi eval` and `guiyi tables`.

use super::{EngineArgs, SystemArg, data::DataArgs};
use crate::{
    coder::{Engine, Model},
    diagnosis::is_morphology,
    eval::{
        labelled::{self, Grain, Labelled},
        learning::Simulation,
        paper,
        phrases::{self, Split},
        reliability,
        report::Report,
    },
    train::{
        FineTuner,
        granularity::{Experiment, Unit},
    },
};
use anyhow::{Context, Result, ensure};
use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
};

const PUMCH: &str = "yidu-n7k/code.txt";

#[derive(clap::Args)]
pub struct Args {
    /// A table with a header, then a text and its answer in each row: codes separated by commas, or
    /// names separated by `##`. A folder of phrasings under `kb` gives those that are held out
    file: PathBuf,
    #[command(flatten)]
    system: SystemArg,
    #[command(flatten)]
    engine: EngineArgs,
    /// The catalog of the file's names, if the one in use lacks some; codes are then compared to
    /// four digits [default: Yidu-N7K's, in the data folder]
    #[arg(long, value_name = "FILE")]
    names_from: Option<PathBuf>,
    /// With phrasings: score the phrasings that tuning uses, not those kept for reports
    #[arg(long)]
    validation: bool,
    /// Count the entries that coding rules add, for a file that labels them
    #[arg(long)]
    companions: bool,
    /// Compare only the classification's own part of each code
    #[arg(long)]
    standard: bool,
    /// Also print the accuracy in each chapter
    #[arg(long)]
    by_chapter: bool,
    /// Also print every wrong answer
    #[arg(long)]
    errors: bool,
    /// Instead, simulate a hospital's own habits, and score learning from its corrections
    #[arg(long)]
    habits: bool,
    /// Write a reliability plot
    #[arg(long, value_name = "SVG")]
    plot: Option<PathBuf>,
}

impl Args {
    fn rows(&self, engine: &Engine) -> Result<(Vec<Labelled>, Grain)> {
        if self.file.is_dir() {
            let split = if self.validation { Split::Validation } else { Split::Test };
            let (mut rows, catalog) = (phrases::read(&self.file, split)?, engine.catalog());
            if !catalog.entries().iter().any(|entry| is_morphology(&entry.code)) {
                let is_site = |l: &labelled::Label| !l.code.as_deref().is_some_and(is_morphology);
                rows.iter_mut().for_each(|row| row.labels.retain(is_site));
            }
            let is_known = |label: &labelled::Label| {
                label.code.as_ref().and_then(|code| catalog.find_code(code)).is_some()
            };
            let grain = if rows.iter().flat_map(|row| &row.labels).all(is_known) {
                Grain::Entry
            } else {
                Grain::Standard
            };
            return Ok((rows, grain));
        }
        let unknown = |rows: &[Labelled]| {
            rows.iter().flat_map(|row| &row.labels).find(|l| l.code.is_none())?.name.clone()
        };
        let rows = labelled::read(&self.file, engine.catalog())?;
        ensure!(!rows.is_empty(), "{} has no rows below its header", self.file.display());
        // Some of CHIP-CDN's labels are outside its own vocabulary, and count as missed.
        let is_json = self.file.extension().is_some_and(|extension| extension == "json");
        let Some(name) = unknown(&rows).filter(|_| !is_json || self.names_from.is_some()) else {
            let any_fine = rows
                .iter()
                .flat_map(|row| &row.labels)
                .any(|label| label.is_fine(engine.catalog().system()));
            return Ok((rows, if any_fine { Grain::Entry } else { Grain::Standard }));
        };
        let missing = || {
            format!(
                "the catalog has no entry named {name:?}; give the names' own with --names-from"
            )
        };
        let path = match &self.names_from {
            Some(path) => path.clone(),
            None => self.engine.data.folder().with_context(missing)?.join(PUMCH),
        };
        let rows =
            labelled::read(&self.file, &labelled::read_catalog(engine.catalog().system(), &path)?)?;
        ensure!(
            unknown(&rows).is_none(),
            "{} has no entry named {:?}",
            path.display(),
            unknown(&rows).unwrap_or_default()
        );
        Ok((rows, Grain::Standard))
    }
}

pub fn run(args: Args) -> Result<()> {
    let engine = args.engine.engine(args.system.get())?;
    let (rows, grain) = args.rows(&engine)?;
    let grain = match (args.companions, args.standard || grain == Grain::Standard) {
        (true, true) => Grain::StandardCompanions,
        (true, false) => Grain::Companions,
        (false, true) => Grain::Standard,
        (false, false) => grain,
    };
    let mut out = io::stdout().lock();
    if args.habits {
        return Ok(write!(out, "{}", Simulation::run(&engine, &rows)?)?);
    }
    let report = Report::new(&engine, &args.engine.options(), &rows, grain)?;
    for scored in report.rows.iter().filter(|row| args.errors && !row.judgement.is_exact()) {
        let spell = |code: Option<&str>, name: Option<&str>| {
            format!("{}{}", code.unwrap_or_default(), name.unwrap_or_default())
        };
        let right: Vec<_> =
            scored.row.labels.iter().map(|l| spell(l.code.as_deref(), l.name.as_deref())).collect();
        let given: Vec<_> =
            scored.record.entities.iter().map(|e| spell(Some(&e.code), Some(&e.name))).collect();
        let (status, confidence) = (scored.record.status, scored.record.confidence);
        writeln!(
            out,
            "{}\tright: {}\t{status:?} {confidence:.2}: {}",
            scored.row.text,
            right.join(" "),
            given.join(" ")
        )?;
    }
    write!(out, "{report}")?;
    for (chapter, share) in
        report.by_chapter(engine.catalog().system()).into_iter().filter(|_| args.by_chapter)
    {
        writeln!(out, "{:<6}{:<46}{share}", chapter.range(), chapter.title.english)?;
    }
    Ok(args.plot.map_or(Ok(()), |path| fs::write(path, reliability::plot(&report)))?)
}

#[derive(clap::Args)]
pub struct TablesArgs {
    /// Yidu-N7K rows to score [default: the test half in the data folder]
    file: Option<PathBuf>,
    #[command(flatten)]
    data: DataArgs,
    /// The steps of each of Table 7's four training runs; 0 leaves that table out
    #[arg(long, default_value_t = 300)]
    steps: usize,
}

pub fn tables(args: TablesArgs) -> Result<()> {
    let data = args.data.folder()?;
    let catalog = labelled::read_catalog(&crate::procedure::SYSTEM, &data.join(PUMCH))?;
    let rows = labelled::read(
        &args.file.unwrap_or_else(|| data.join("yidu-n7k/test-half.tsv")),
        &catalog,
    )?;
    let mut engine = Engine::new(Model::bundled()?, catalog);
    engine.set_refiner(Arc::new(FineTuner::new(Model::BUNDLED, data)?));
    let mut out = io::stdout();
    writeln!(out, "Percentages on {} rows. The paper's are in brackets.", rows.len())?;
    paper::write_methods(&mut out, &engine, &rows)?;
    if args.steps > 0 {
        let experiment = Experiment::new(data)?;
        let unit = |is_word| if is_word { Unit::Word } else { Unit::Character };
        paper::write_granularity(&mut out, |words| experiment.accuracy(words.map(unit), args.steps))
    } else {
        Ok(())
    }
}
