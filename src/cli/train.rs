//! `guiyi train`.

use super::data::DataArgs;
use crate::train::{Project, Schedule, Stage};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    data: DataArgs,
    /// The code system whose model is trained
    #[arg(long, default_value = "procedures", value_parser = crate::SYSTEMS.map(|one| one.name))]
    system: String,
    /// Train only this network, and export nothing
    #[arg(long, value_enum)]
    stage: Option<Stage>,
    /// Train nothing: fit the confidence and export the checkpoints as they are
    #[arg(long, conflicts_with = "stage")]
    export: bool,
    /// The stage's steps in all, counting those of a resumed run
    #[arg(long, requires = "stage")]
    steps: Option<usize>,
    /// The parts of a step's batch, and so the most cores that it can use
    #[arg(long, requires = "stage", value_parser = clap::value_parser!(u64).range(1..=256))]
    parts: Option<u64>,
    /// The stage's highest learning rate
    #[arg(long, requires = "stage")]
    rate: Option<f32>,
    /// The share of each block's output that is dropped
    #[arg(long, requires = "stage")]
    dropout: Option<f32>,
    /// Another seed for the first weights and the batches
    #[arg(long)]
    seed: Option<u32>,
    /// Start from random embeddings, not from those of bert-base-chinese in the data folder
    #[arg(long)]
    no_bert: bool,
    /// Start from the networks of this weight file, not from new ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Export the mean of the trained generator and that of --from, which has this share in it
    #[arg(long, value_name = "SHARE", requires = "from", conflicts_with = "stage")]
    keep: Option<f64>,
    /// The lexicons and phrasings
    #[arg(long, value_name = "DIR", default_value = "kb")]
    kb: PathBuf,
    /// The checkpoints. A run goes on from what is there
    #[arg(long, value_name = "DIR", default_value = "target/training")]
    run: PathBuf,
    /// Where the int8 weights go
    #[arg(long, value_name = "DIR", default_value = "models")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let data = args.data.folder()?;
    let system = crate::SYSTEMS.into_iter().find(|system| system.name == args.system);
    let mut project =
        Project::open(system.context("there is no such system")?, data, &args.kb, &args.run)?;
    if let Some(path) = &args.from {
        project.start_from(&std::fs::read(path).with_context(|| path.display().to_string())?)?;
        project.keep_of_start(args.keep.unwrap_or_default())?;
    }
    let bert = (!args.no_bert).then(|| data.join("bert-base-chinese"));
    for stage in Stage::ALL
        .into_iter()
        .filter(|stage| !args.export && args.stage.is_none_or(|only| only == *stage))
    {
        let usual = stage.schedule();
        let schedule = Schedule {
            steps: args.steps.unwrap_or(usual.steps),
            parts: args.parts.unwrap_or(usual.parts),
            rate: args.rate.unwrap_or(usual.rate),
            dropout: args.dropout.unwrap_or(usual.dropout),
            seed: args.seed.map_or(usual.seed, |seed| u64::from(seed) + stage as u64),
            ..usual
        };
        ensure!(schedule.rate > 0.0, "the rate must be positive");
        ensure!((0.0..1.0).contains(&schedule.dropout), "the dropout must be from 0 to below 1");
        eprintln!("{stage:?}: {} steps", schedule.steps);
        project.train(stage, schedule, bert.as_deref())?;
    }
    if args.stage.is_none() { project.export(&args.out) } else { Ok(()) }
}
