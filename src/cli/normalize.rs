//! `guiyi normalize`: lines or a table in, codes out.

mod coder;
mod lines;
mod notes;
mod sink;
mod tables;

use super::{
    WorkspaceArgs,
    input::{load, read_capped},
    output::{refuse_inputs, write_to},
    system,
};
use crate::{
    SYSTEMS,
    coder::{Reason, Record},
    review::{
        Answer, Answers, Cell, ColumnError, Export, Exports, Import, Shape, Wording, Workspace,
        audit,
    },
    system::System,
    table,
};
use anyhow::{Context, Result, anyhow, bail, ensure};
use coder::Coder;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lines::Lines;
use notes::Annotator;
use sink::Sink;
use std::{
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
};
use tables::cells;

/// How many of a table's texts are coded between two updates of the output.
const BATCH: usize = 256;
/// How many records are kept for a table's later cells, about 150 MB at most. A year's texts fit.
const REMEMBERED_CELLS: usize = 100_000;
/// The same for a stream, which may never end. The common texts stay, in a few megabytes.
const REMEMBERED_LINES: usize = 4_000;
const ONE_SYSTEM: &str = "a list has no titles to tell its systems apart; give one --system";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// One JSON record a line
    Jsonl,
    /// The table's own columns, with the results beside them
    Csv,
    /// The same as a workbook, whose codes keep their zeros in Excel
    Xlsx,
    /// Aligned columns, to read on a terminal
    Table,
}

#[derive(clap::Args)]
pub struct Args {
    /// A table (xlsx, xls, ods, dbf, csv, tsv) or a list [default: standard input, one text a line]
    file: Option<PathBuf>,
    /// What the texts are about. For a table it may be repeated, and each column's title gives its system
    #[arg(long, value_parser = system::parser(), ignore_case = true, value_delimiter = ',', default_value = SYSTEMS[0].name)]
    system: Vec<&'static System>,
    /// A column to code, by title, letter or number; repeat it for several [default: detected]
    #[arg(long)]
    column: Vec<String>,
    /// The column of recorded codes to audit, or `none`; repeat it for each coded column, from the left [default: detected]
    #[arg(long, value_name = "COLUMN", conflicts_with = "notes")]
    code_column: Vec<String>,
    /// Take each line or cell as a whole note, and code its procedures and diagnoses
    #[arg(long)]
    notes: bool,
    /// The output's format [default: the output file's extension, table on a terminal, else jsonl]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write here instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What a row of csv or xlsx stands for
    #[arg(long, value_enum, default_value_t)]
    row_per: Shape,
    #[command(flatten)]
    workspace: WorkspaceArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = Format::chosen(args.format, args.output.as_deref())?;
    refuse_inputs(args.output.as_deref(), args.file.iter().chain(args.workspace.files()))?;
    let systems = args.systems();
    // A note has codes of every system.
    let workspaces = args.workspace.workspaces(if args.notes { &SYSTEMS } else { &systems })?;
    let (source, options) = (args.source(&systems)?, args.workspace.options());
    let coded = match &source {
        Source::Table(import) if !import.systems().is_empty() => import.systems(),
        _ => vec![systems[0]],
    };
    let used = coded.iter().map(|system| workspaces.get(system)).collect::<Result<Vec<_>, _>>()?;
    let exports: Vec<_> = used.iter().map(|workspace| args.export(workspace)).collect();
    if let Source::Table(import) = &source {
        announce(import, &exports, format)?;
    }
    // A bar would tangle with results on the same terminal.
    let progress = progress_bar(args.output.is_some() || !io::stdout().is_terminal());
    let coders = |remembered| {
        Vec::from_iter(used.iter().map(|workspace| Coder::new(workspace, &options, remembered)))
    };
    let mut refusal = None;
    let outcome = write_to(args.output.as_deref(), |out| match (source, format) {
        (source, _) if args.notes => {
            refusal = Annotator::new(&workspaces, &options, &progress)?
                .run(source, format, exports[0], out)?;
            Ok(())
        }
        (Source::Table(import), Format::Csv | Format::Xlsx) => {
            let answers = tables::answers(&import, coders(0), &progress)?;
            progress.finish_and_clear();
            let parts: Vec<_> = exports.iter().copied().zip(&answers).collect();
            announce_flags(&import, &parts);
            match format {
                Format::Csv => Ok(Exports { parts: &parts }.csv(&import, out)?),
                _ => Ok(out.write_all(&Exports { parts: &parts }.xlsx(&import)?)?),
            }
        }
        (Source::Table(import), _) => {
            let sink = Sink::of_systems(format, &exports, systems.len() > 1, out)?;
            tables::list(&import, coders(REMEMBERED_CELLS), sink, &progress)
        }
        (Source::Lines(mut lines), _) => {
            let mut sink = Sink::new(format, exports[0], out, false)?;
            let mut coder = Coder::new(used[0], &options, REMEMBERED_LINES);
            while let Some(batch) = lines.next_batch().context("cannot read standard input")? {
                for record in coder.code(&batch)? {
                    sink.write(&record, None)?;
                }
                sink.flush()?;
                progress.inc(batch.len() as u64);
            }
            sink.finish()
        }
    });
    progress.finish_and_clear();
    outcome.and(refusal.map_or(Ok(()), Err))
}

/// Says what will be coded and what will not, or fails if the format cannot hold the table.
fn announce(import: &Import, exports: &[Export], format: Format) -> Result<()> {
    let mut lines = if import.is_list() { Vec::new() } else { import.coverage(Wording::English) };
    let none = Answers::default();
    let parts: Vec<_> = exports.iter().map(|export| (*export, &none)).collect();
    match format {
        Format::Xlsx => Exports { parts: &parts }.check_xlsx(import)?,
        Format::Csv => lines.extend(import.csv_cautions(Wording::English)),
        Format::Jsonl | Format::Table => {}
    }
    lines.iter().for_each(|line| eprintln!("guiyi: {line}"));
    Ok(())
}

fn announce_flags(import: &Import, parts: &[(Export, &Answers)]) {
    let nothing = Answer::from(&Record::no_match("", Reason::Empty));
    let is_flagged = |cell: &Cell| {
        let mut own = parts.iter().filter(|part| part.0.catalog.system() == cell.column.system);
        own.any(|(export, answers)| {
            let answer = answers.get(cell.text.trim()).unwrap_or(&nothing);
            audit(export.catalog, cell.recorded, cell.text, answer)
                .iter()
                .any(|check| check.1.is_some())
        })
    };
    match import.cells().filter(is_flagged).count() {
        0 => {}
        count => eprintln!("guiyi: the audit flags {count} of the cells of recorded codes"),
    }
}

enum Source {
    Lines(Lines<Box<dyn Read>>),
    Table(Import),
}

impl Format {
    /// The format that was asked for, or else the one that suits the output.
    pub(super) fn chosen(asked: Option<Self>, output: Option<&Path>) -> Result<Self> {
        let extension = output.and_then(Path::extension);
        let extension = extension.map(|extension| extension.to_string_lossy().to_lowercase());
        let on_terminal = output.is_none() && io::stdout().is_terminal();
        match (asked, extension.as_deref()) {
            (Some(Format::Xlsx), _) if on_terminal => bail!("a workbook needs --output FILE"),
            (Some(format), _) => Ok(format),
            (None, Some("csv")) => Ok(Format::Csv),
            (None, Some("xlsx")) => Ok(Format::Xlsx),
            (None, Some(other @ ("xls" | "ods" | "tsv"))) => {
                bail!("cannot write {other}; name the output .xlsx, .csv or .jsonl")
            }
            (None, _) => Ok(if on_terminal { Format::Table } else { Format::Jsonl }),
        }
    }
}

impl Args {
    /// The chosen systems, each once. The mentions in a note are procedures.
    fn systems(&self) -> Vec<&'static System> {
        match self.notes {
            true => vec![SYSTEMS[0]],
            false => SYSTEMS.into_iter().filter(|system| self.system.contains(system)).collect(),
        }
    }

    fn export<'a>(&self, workspace: &'a Workspace) -> Export<'a> {
        let (catalog, mapping) = (&**workspace.catalog(), workspace.mapping());
        Export { catalog, mapping, shape: self.row_per, wording: Wording::English }
    }

    fn source(&self, systems: &[&'static System]) -> Result<Source> {
        if let Some(path) = self.file.as_deref().filter(|path| *path != Path::new("-")) {
            return load(path, |bytes| self.import(systems, bytes)).map(Source::Table);
        }
        if io::stdin().is_terminal() {
            ensure!(systems.len() == 1, ONE_SYSTEM);
            eprintln!("Type one {} a line. End with Ctrl-D.", systems[0].noun.english);
        }
        let mut start = vec![0; 4096];
        let length = io::stdin().read(&mut start)?;
        start.truncate(length);
        let is_table = !table::is_text(&start)
            || systems.len() > 1
            || !self.column.is_empty()
            || !self.code_column.is_empty();
        // An end of input on a terminal comes once, so it must not be asked for again.
        let rest = io::stdin().take(if length == 0 { 0 } else { u64::MAX });
        let input = io::Cursor::new(start).chain(rest);
        if is_table {
            self.import(systems, &read_capped(input)?).map(Source::Table)
        } else {
            Ok(Source::Lines(Lines::new(Box::new(input))))
        }
    }

    fn import(&self, systems: &[&'static System], bytes: &[u8]) -> Result<Import> {
        let extension = self.file.as_deref().and_then(Path::extension).unwrap_or_default();
        let is_table = !table::is_text(bytes)
            || ["csv", "tsv", "xls"].iter().any(|name| extension.eq_ignore_ascii_case(name));
        let mut import = match self.notes && self.column.is_empty() {
            // Notes are full of commas.
            true if !is_table => Import::new(systems[0], vec![table::read_list(bytes)?]),
            true => Import::of_notes(systems[0], table::read(bytes)?),
            false => Import::read_for(systems, bytes)?,
        };
        if !self.column.is_empty() {
            import.choose_named(&self.column)?;
        }
        import.check().map_err(|cause| match cause {
            ColumnError::OtherSystem(_, System { name, .. }, _) => {
                anyhow!("{cause}. Give --system {name}, or choose with --column")
            }
            _ => anyhow!("{cause}. Choose with --column"),
        })?;
        ensure!(systems.len() == 1 || !import.is_list() || import.systems().is_empty(), ONE_SYSTEM);
        match self.notes {
            true => import.unpair(),
            false => import.pair_named(&self.code_column)?,
        }
        Ok(import)
    }
}

pub(super) fn progress_bar(is_shown: bool) -> ProgressBar {
    let target = if is_shown { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
    ProgressBar::with_draw_target(None, target).with_style(style("{human_pos} lines, {elapsed}"))
}

pub(super) fn set_total(progress: &ProgressBar, total: usize) {
    progress.set_style(style("{wide_bar} {human_pos}/{human_len}, {eta} left"));
    progress.set_length(total as u64);
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
