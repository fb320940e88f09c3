//! `guiyi check`: a table of front pages in, each stay's findings out.

use super::{
    WorkspaceArgs,
    input::{load, read_capped},
    normalize::{Format, progress_bar, set_total},
    output::{refuse_inputs, write_to},
};
use crate::{
    SYSTEMS,
    coder::Options,
    review::{Checked, Checker, Role, StayError, StayExport, Stays, Tally, Wording, Workspaces},
    stay::{CHECKS, List, Part},
};
use anyhow::{Context, Result, anyhow, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

/// How many texts are coded, or stays checked, between two updates of the output.
const BATCH: usize = 1_024;

#[derive(clap::Args)]
pub struct Args {
    /// A table of front pages (xlsx, xls, ods, dbf, csv, tsv), wide or long; - is standard input
    file: PathBuf,
    /// The output's format [default: the output file's extension, table on a terminal, else jsonl]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Switch a check off; it may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = ids())]
    no_check: Vec<String>,
    /// Say what a column holds, as in 患者号=id or H=procedure_code2; it may be repeated
    #[arg(long, value_name = "COLUMN=ROLE", value_parser = role, long_help = role_help())]
    role: Vec<(String, Role)>,
    /// In csv and xlsx, also write decided and confident codes into the table's own cells
    #[arg(long)]
    into_slots: bool,
    /// Write titles and messages in Chinese; jsonl always has both languages
    #[arg(long)]
    chinese: bool,
    #[command(flatten)]
    workspace: WorkspaceArgs,
}

fn ids() -> PossibleValuesParser {
    PossibleValuesParser::new(
        CHECKS.iter().map(|check| PossibleValue::new(check.id).help(check.title.english)),
    )
}

fn role(argument: &str) -> Result<(String, Role), String> {
    let read = argument
        .rsplit_once('=')
        .and_then(|(column, role)| Some((column.to_owned(), Role::parse(role)?)));
    read.ok_or_else(|| format!("the roles are {}", roles()))
}

fn roles() -> String {
    let names = Role::NAMED.map(|one| one.0).join(", ");
    format!(
        "{names}, ignored, procedure_date, and diagnosis, cause, morphology or procedure with _text or _code; a slot's number may follow, from 1"
    )
}

fn role_help() -> String {
    format!(
        "Say what a column holds, as in 患者号=id or H=procedure_code2; it may be repeated. The roles are {}",
        roles()
    )
}

pub fn run(args: Args) -> Result<()> {
    let format = Format::chosen(args.format, args.output.as_deref())?;
    let is_export = matches!(format, Format::Csv | Format::Xlsx);
    ensure!(is_export || !args.into_slots, "--into-slots needs --format csv or xlsx");
    refuse_inputs(args.output.as_deref(), [&args.file].into_iter().chain(args.workspace.files()))?;
    let workspaces = args.workspace.workspaces(&SYSTEMS)?;
    let stays = args.stays()?;
    announce(&stays, &workspaces);
    let mut checker = Checker::of(&workspaces);
    checker.switch_off(&args.no_check)?;
    let progress = progress_bar(args.output.is_some() || !io::stdout().is_terminal());
    let wording = if args.chinese { Wording::Chinese } else { Wording::English };
    let (mut total, mut rewritten) = (Tally::default(), (0, 0));
    let outcome = write_to(args.output.as_deref(), |out| {
        let mut export = StayExport::new(&stays, wording, args.into_slots);
        code(&mut checker, &stays, (&workspaces, &args.workspace.options()), &progress)?;
        set_total(&progress, stays.len());
        progress.set_position(0);
        for start in (0..stays.len()).step_by(BATCH) {
            let batch = start..stays.len().min(start + BATCH);
            let checked: Vec<_> =
                batch.clone().into_par_iter().map(|at| stays.checked(at, &checker)).collect();
            for (at, stay) in batch.zip(&checked) {
                match format {
                    Format::Csv | Format::Xlsx => export.add(at, stay),
                    Format::Table => list(stay, args.chinese, out)?,
                    Format::Jsonl => {
                        serde_json::to_writer(&mut *out, stay)?;
                        out.write_all(b"\n")?;
                    }
                }
                total.add(stay.findings.len(), stay.hints.len());
            }
            progress.inc(checked.len() as u64);
        }
        rewritten = export.rewritten();
        match format {
            Format::Csv => Ok(export.csv(out)?),
            Format::Xlsx => Ok(out.write_all(&export.xlsx()?)?),
            Format::Jsonl | Format::Table => Ok(()),
        }
    });
    progress.finish_and_clear();
    outcome?;
    eprintln!(
        "guiyi: {} of {} stays have a finding; {} findings and {} hints in all",
        total.faulty, total.stays, total.findings, total.hints
    );
    if args.into_slots {
        let (cells, unwritten) = rewritten;
        eprintln!(
            "guiyi: {cells} of the table's cells changed, and {unwritten} codes found no slot"
        );
    }
    Ok(())
}

impl Args {
    fn stays(&self) -> Result<Stays> {
        let mut stays = match self.file == Path::new("-") {
            true => Stays::read(&read_capped(io::stdin())?).context("standard input")?,
            false => load(&self.file, Stays::read)?,
        };
        let mut roles = Vec::new();
        for (name, role) in &self.role {
            roles.extend(
                stays.named(name)?.into_iter().map(|(sheet, column)| (sheet, column, *role)),
            );
        }
        if !roles.is_empty() {
            stays.set_roles(&roles);
        }
        stays.check().map_err(|cause| match cause {
            StayError::Empty => anyhow!("{}: {cause}", self.file.display()),
            _ => anyhow!("{}: {cause}. Say what they hold with --role", self.file.display()),
        })?;
        Ok(stays)
    }
}

/// Says how the table was read, and what cannot be checked.
fn announce(stays: &Stays, workspaces: &Workspaces) {
    for (at, (sheet, roles)) in stays.sheets().enumerate() {
        let name = if sheet.name.is_empty() {
            String::new()
        } else {
            format!("{}: ", sheet.name.escape_debug())
        };
        let named = Role::NAMED.iter().chain(&[("procedure_date", Role::Date(0))]);
        let facts = named.filter_map(|(name, role)| {
            Some(format!(
                "{name} from {}",
                stays.title(at, roles.iter().position(|own| own == role)?).escape_debug()
            ))
        });
        let slots = Part::ALL.into_iter().filter_map(|part| {
            let own = roles.iter().filter(|role| role.is_content()).filter_map(|role| role.slot());
            let last = own.filter(|slot| slot.0 == part).map(|slot| slot.1).max()?;
            Some(format!("{} for {}", last + 1, plural(part)))
        });
        let mut slots = slots.collect::<Vec<_>>().join(", ");
        if roles.contains(&Role::Kind) && slots == "1 for diagnoses" {
            slots = "1 in each row, for whatever its kind says".into();
        }
        let read: Vec<_> =
            facts.chain((!slots.is_empty()).then(|| format!("slots: {slots}"))).collect();
        if !read.is_empty() {
            eprintln!("guiyi: {name}{}", read.join("; "));
        }
    }
    let name = |role: &Role| {
        role.slot()
            .map(|slot| plural(slot.0))
            .or_else(|| Some(Role::NAMED.iter().find(|one| one.1 == *role)?.0))
    };
    let lacks: Vec<_> = stays.lacks().iter().filter_map(name).collect();
    if !lacks.is_empty() {
        eprintln!("guiyi: found no column for {}; --role names one", lacks.join(", "));
    }
    let builtin = List::BOTH
        .map(List::system)
        .into_iter()
        .filter(|system| !workspaces.has_own_catalog(system));
    for system in builtin {
        eprintln!(
            "guiyi: without a --catalog of {}, their codes are checked only to the classification's last digit",
            system.name
        );
    }
}

fn plural(part: Part) -> &'static str {
    ["diagnoses", "external causes", "morphologies", "procedures"][part as usize]
}

/// Codes each text that the checks need, once, on all cores.
fn code(
    checker: &mut Checker,
    stays: &Stays,
    (workspaces, options): (&Workspaces, &Options),
    progress: &ProgressBar,
) -> Result<()> {
    let wanted = checker.wanted(stays.pages());
    set_total(progress, wanted.len());
    for batch in wanted.chunks(BATCH) {
        let code = |(list, text): &(List, String)| {
            Ok((*list, workspaces.get(list.system())?.normalize(text, options)?))
        };
        for (list, record) in batch.par_iter().map(code).collect::<Result<Vec<_>>>()? {
            checker.learn(list, &record);
        }
        progress.inc(batch.len() as u64);
    }
    Ok(())
}

/// Writes a stay's findings and hints for a terminal, each on a line.
fn list(stay: &Checked, is_chinese: bool, out: &mut dyn Write) -> io::Result<()> {
    let all =
        stay.findings.iter().map(|one| (one, "")).chain(stay.hints.iter().map(|one| (one, "?")));
    for (finding, mark) in all {
        let words = if is_chinese { &finding.chinese } else { &finding.message };
        let line = format!(
            "{:>6}  {:<12} {:<18} {words}",
            stay.row,
            stay.id,
            format!("{}{mark}", finding.rule)
        );
        writeln!(out, "{}", line.replace(char::is_control, " "))?;
    }
    Ok(())
}
