//! `guiyi explain`: the trace of one text, as tables for a terminal or as JSON.

use super::terminal::table;
use super::{SystemArg, WorkspaceArgs, output::write_to};
use crate::{
    coder::{
        Entity, Options, Trace,
        trace::{Fate, Likelihood, Meaning, Step, Token},
    },
    system::System,
};
use anyhow::Result;
use serde::Serialize;
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Args {
    /// The text of a procedure or a diagnosis
    text: String,
    /// How to print the trace
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Start the output with these tokens, as in '<51>胆囊'
    #[arg(long, value_name = "TOKENS", default_value = "", hide_default_value = true)]
    force: String,
    #[command(flatten)]
    system: SystemArg,
    #[command(flatten)]
    workspace: WorkspaceArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Tables of the steps, the beam and the candidates
    #[default]
    Text,
    /// The whole trace, as one object
    Json,
}

pub fn run(args: Args) -> Result<()> {
    let prefix = Token::split(&args.force).iter().map(Token::to_string).collect();
    let options = Options { prefix, ..args.workspace.options() };
    let workspaces = args.workspace.workspaces(&[args.system.get()])?;
    let workspace = workspaces.get(args.system.get())?;
    let trace = workspace.explain(&args.text, &options)?;
    write_to(None, |out| match args.format {
        Format::Text => Ok(print(out, workspace.system(), &trace)?),
        Format::Json => Ok(writeln!(out, "{}", serde_json::to_string(&trace)?)?),
    })
}

fn print(out: &mut dyn Write, system: &System, trace: &Trace) -> io::Result<()> {
    let record = &trace.record;
    let mut summary = vec![["Text".to_owned(), record.text.clone()]];
    let read: String = trace.input.iter().map(|input| input.char).collect();
    if !read.is_empty() && read != record.text {
        summary.push(["Read as".into(), read]);
    }
    for entity in &record.entities {
        let gloss = entity.english.as_deref().unwrap_or_default();
        summary.push(["Answer".into(), format!("{}  {gloss}", entry(entity))]);
    }
    let reason = record.reason.map(|reason| format!(" ({})", word(reason))).unwrap_or_default();
    let confidence = percent(record.confidence);
    summary.push(["Status".into(), format!("{}{reason}, {confidence}", word(record.status))]);
    table(out, &summary)?;
    if trace.steps.is_empty() {
        return Ok(());
    }
    writeln!(out, "\nSteps, with the model's probabilities before the mask")?;
    table(out, &steps(system, trace))?;
    writeln!(out, "\nBeam")?;
    table(out, &finished(trace))?;
    let pruned = trace.beam.iter().filter(|node| node.fate == Fate::Pruned).count();
    writeln!(out, "  Pruned: {pruned}")?;
    writeln!(out, "\nCandidates")?;
    table(out, &candidates(trace))?;
    let bytes: usize = trace.tries.iter().map(|trie| trie.bytes).sum();
    writeln!(out, "\nTries loaded: {}, in {} KB", trace.tries.len(), bytes.div_ceil(1000))
}

fn steps(system: &System, trace: &Trace) -> Vec<[String; 7]> {
    let titles = ["Token", "Probability", "Choice", "Runner-up", "Masked", "Looked at", ""];
    let row = |step: &Step| {
        let choice = match step.allowed.len() {
            _ if step.given => "given".to_owned(),
            0 => "free".to_owned(),
            1 => "forced".to_owned(),
            count => format!("1 of {count}"),
        };
        let runner_up = step.likeliest.iter().find(|other| other.token != step.token);
        let label = step.category.filter(|_| matches!(step.token.meaning(), Meaning::Label(_)));
        let category = label.map(|category| system.categories.name(category).english);
        let notes = [step.overruled.then_some("! the mask overruled the model"), category];
        [
            step.token.to_string(),
            bar(step.probability),
            choice,
            rival(runner_up),
            rival(step.masked.first()),
            looked_at(trace, step),
            notes.into_iter().flatten().collect::<Vec<_>>().join("; "),
        ]
    };
    [titles.map(String::from)].into_iter().chain(trace.steps.iter().map(row)).collect()
}

/// A token that was not taken, if it had any chance.
fn rival(token: Option<&Likelihood>) -> String {
    let token = token.filter(|token| token.probability >= 0.001);
    token.map(|token| format!("{} {}", token.token, percent(token.probability))).unwrap_or_default()
}

fn looked_at(trace: &Trace, step: &Step) -> String {
    let seen = trace.input.iter().zip(&step.attention).filter(|seen| *seen.1 >= 0.15);
    let seen: String = seen.map(|seen| seen.0.char).collect();
    if step.copied > 0.5 { format!("{seen} (copy)").trim_start().to_owned() } else { seen }
}

/// The hypotheses that wrote `<end>`, best first.
fn finished(trace: &Trace) -> Vec<[String; 2]> {
    let mut ends: Vec<_> = trace.beam.iter().filter(|node| node.fate == Fate::Finished).collect();
    ends.sort_by(|a, b| b.score.total_cmp(&a.score));
    let rows = ends.into_iter().map(|end| {
        let path = std::iter::successors(Some(end), |node| Some(&trace.beam[node.parent?]));
        let tokens: Vec<_> = path.map(|node| &*node.token).collect();
        [bar(end.score.exp()), tokens.into_iter().rev().collect()]
    });
    rows.collect()
}

fn candidates(trace: &Trace) -> Vec<[String; 6]> {
    let titles = ["Rank", "Probability", "Source", "Generator", "Re-ranker", "Entries"];
    let rows = trace.candidates.iter().enumerate().map(|(rank, candidate)| {
        let entries: Vec<_> = candidate.entities.iter().map(entry).collect();
        [
            match candidate.rank_before {
                before if before == rank => (rank + 1).to_string(),
                before => format!("{} (was {})", rank + 1, before + 1),
            },
            bar(candidate.probability),
            word(candidate.source),
            candidate.generator.map(|score| percent(score.exp())).unwrap_or_default(),
            candidate.reranker.map(|score| format!("{score:+.1}")).unwrap_or_default(),
            if entries.is_empty() { "(no code)".into() } else { entries.join(" + ") },
        ]
    });
    [titles.map(String::from)].into_iter().chain(rows).collect()
}

fn entry(entity: &Entity) -> String {
    let code = if entity.code.is_empty() { "(not in the catalog)" } else { &entity.code };
    format!("{code} {}", entity.name)
}

/// An enum's variant as the JSON spells it, with spaces.
fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().replace('_', " ")
}

fn percent(probability: f32) -> String {
    format!("{:.1}%", probability * 100.0)
}

fn bar(probability: f32) -> String {
    let filled = "#".repeat((probability * 10.0).round() as usize);
    format!("{filled:.<10} {:>6}", percent(probability))
}
