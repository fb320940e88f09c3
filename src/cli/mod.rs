//! The command line: arguments, files and terminals around the engine.

mod check;
mod data;
mod diseases;
mod download;
mod engine;
mod eval;
mod explain;
mod input;
mod normalize;
mod output;
mod routing;
mod serve;
mod system;
mod taggers;
mod terminal;
mod train;

mod workspace;

pub use engine::EngineArgs;
pub use system::SystemArg;
pub use workspace::WorkspaceArgs;

use clap::{CommandFactory, Parser};
use std::{io, process::ExitCode};

/// Turns medical text into standard codes. Nothing leaves this machine.
#[derive(Parser)]
#[command(name = "guiyi", version)]
enum Command {
    /// Code Chinese procedures with ICD-9-CM-3, and diagnoses with ICD-10
    Normalize(normalize::Args),
    /// Check front pages, stay by stay
    Check(check::Args),
    /// Show how one text is decoded, step by step
    Explain(explain::Args),
    /// Find diseases in English text and link them to MeSH
    Diseases(diseases::Args),
    /// Answer JSON requests over HTTP, on loopback by default
    Serve(serve::Args),
    /// Download the labelled data that training and scoring read
    Download(download::Args),
    /// Train the procedure model
    Train(train::Args),
    /// Score the procedure model on a labelled file
    Eval(eval::Args),
    /// Print our results beside the procedure paper's Tables 3 to 7
    Tables(eval::TablesArgs),
    /// Train and score the disease and note taggers
    Taggers(taggers::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Normalize(args) => normalize::run(args),
        Command::Check(args) => check::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Diseases(args) => diseases::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Download(args) => download::run(args),

        Command::Train(args) => train::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Tables(args) => eval::tables(args),
        Command::Taggers(args) => taggers::run(args),
        Command::Completions { shell } => completions(shell),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("guiyi: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    // The generator panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "guiyi", &mut script);
    Ok(io::Write::write_all(&mut io::stdout(), &script)?)
}

/// A reader that has seen enough, as in `guiyi … | head`, is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let json = || cause.downcast_ref::<serde_json::Error>()?.io_error_kind();
        let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind).or_else(json);
        kind == Some(io::ErrorKind::BrokenPipe)
    })
}
