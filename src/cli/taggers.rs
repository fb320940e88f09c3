//! `guiyi taggers`: training and scoring of the disease model and the notes tagger.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::eval::diseases::{self as eval, corpora};
use crate::eval::notes;
use crate::train::taggers as train;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of corpora
    #[arg(long, global = true, env = "GUIYI_DATA", default_value = "data", value_name = "FOLDER")]
    data: PathBuf,
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Train the disease model; the next build embeds it
    TrainDiseases {
        #[arg(long, default_value = "models", value_name = "FOLDER")]
        output: PathBuf,
    },
    /// Train the notes tagger; the next build embeds it
    TrainNotes {
        #[arg(long, default_value = "models", value_name = "FOLDER")]
        output: PathBuf,
    },
    /// Score the built-in disease model from bare text
    ScoreDiseases {
        /// A labelled PubTator file [default: BC5CDR's test half]
        file: Option<PathBuf>,
        /// Train anew on the training sets, and score on the development sets
        #[arg(long, conflicts_with = "file")]
        development: bool,
    },
    /// Score negation and history on the sentences of NegEx's test kit
    ScoreNegation,
    /// Score the built-in notes tagger on CCKS 2019's dev.json
    ScoreNotes,
    /// Score the codes that whole notes give for their stays
    ScoreStays {
        /// Labelled notes [default: those of kb/notes/held-out.txt]
        file: Option<PathBuf>,
        /// List the wrong answers
        #[arg(long)]
        errors: bool,
    },
    /// Reproduce the tables of Jonnagaddala et al. (2016), with MEDIC
    PaperTables,
}

pub fn run(Args { data, task }: Args) -> Result<()> {
    let report = match task {
        Task::TrainDiseases { output } => return train::train_diseases(&data, &output),
        Task::TrainNotes { output } => return train::train_notes(&data, &output),
        Task::ScoreDiseases { development: true, .. } => {
            let [cdr, ncbi] = train::score_development(&data)?;
            format!("BC5CDR\n{cdr}\nNCBI Disease\n{ncbi}")
        }
        Task::ScoreDiseases { file, .. } => {
            eval::score_file(&file.unwrap_or_else(|| data.join(corpora::CDR_TEST_HALF)))?
                .to_string()
        }
        Task::ScoreNegation => {
            let [tuned, held_out] = eval::score_marks(&data)?;
            format!("The part tuned on: {tuned}\nThe part held out: {held_out}")
        }
        Task::ScoreNotes => format!("spans  {}\n", eval::score_notes(&data)?),
        Task::ScoreStays { file, errors } => {
            let cases =
                file.map_or_else(|| Ok(notes::parse(notes::HELD_OUT)), |file| notes::read(&file))?;
            let scores = notes::score(&cases)?;
            let errors = scores.errors.iter().filter(|_| errors).map(|error| format!("{error}\n"));
            format!("{}{scores}\n", String::from_iter(errors))
        }
        Task::PaperTables => eval::paper_tables(&data)?,
    };
    Ok(io::stdout().write_all(report.as_bytes())?)
}
