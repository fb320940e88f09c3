//! `guiyi normalize`: lines or a table in, codes out.

mod coder;
mod lines;
mod notes;
mod sink;

use super::{
    SystemArg, WorkspaceArgs,
    input::{load, read_capped},
    output::{refuse_inputs, write_to},
};
use crate::{
    review::{Answer, Cell, Export, Import, Shape, Wording, audit},
    system::System,
    table,
};
use anyhow::{Context, Result, anyhow, bail};
use coder::Coder;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lines::Lines;
use notes::Annotator;
use rustc_hash::FxHashMap;
use sink::{Place, Sink};
use std::{
    io::{self, IsTerminal, Read, Write},
    path::{Path, PathBuf},
};

/// How many of a table's texts are coded between two updates of the output.
const BATCH: usize = 256;
/// How many records are kept for a table's later cells, about 150 MB at most. A year's texts fit.
const REMEMBERED_CELLS: usize = 100_000;
/// The same for a stream, which may never end. The common texts stay, in a few megabytes.
const REMEMBERED_LINES: usize = 4_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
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
    /// A column to code, by title, letter or number; repeat it for several [default: detected]
    #[arg(long)]
    column: Vec<String>,
    /// The column of recorded codes to audit, or `none`; repeat it for each coded column, from the left [default: detected]
    #[arg(long, value_name = "COLUMN", conflicts_with = "notes")]
    code_column: Vec<String>,
    /// Take each line or cell as a whole note, and find the procedures in it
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
    system: SystemArg,
    #[command(flatten)]
    workspace: WorkspaceArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.format()?;
    refuse_inputs(args.output.as_deref(), args.file.iter().chain(args.workspace.files()))?;
    let used = if args.notes { crate::SYSTEMS.to_vec() } else { vec![args.system.get()] };
    let (workspaces, options) = (args.workspace.workspaces(&used)?, args.workspace.options());
    let workspace = workspaces.get(used[0])?;
    let source = args.source(workspace.system())?;
    let (catalog, mapping) = (&**workspace.catalog(), workspace.mapping());
    let export = Export { catalog, mapping, shape: args.row_per, wording: Wording::English };
    if let Source::Table(import) = &source {
        announce(import, export, format)?;
    }
    // A bar would tangle with results on the same terminal.
    let progress = progress_bar(args.output.is_some() || !io::stdout().is_terminal());
    let coder = |remembered| Coder::new(workspace, &options, remembered);
    let mut refusal = None;
    let outcome = write_to(args.output.as_deref(), |out| match (source, format) {
        (source, _) if args.notes => {
            refusal =
                Annotator::new(workspace, &options, &progress)?.run(source, format, export, out)?;
            Ok(())
        }
        (Source::Table(import), Format::Csv | Format::Xlsx) => {
            let answers = code_table(&import, coder(0), &progress)?;
            progress.finish_and_clear();
            announce_flags(&import, export, &answers);
            match format {
                Format::Csv => Ok(export.csv(&import, &answers, out)?),
                _ => Ok(out.write_all(&export.xlsx(&import, &answers)?)?),
            }
        }
        (Source::Table(import), _) => {
            let sink = Sink::new(format, export, out, false)?;
            list_cells(&import, coder(REMEMBERED_CELLS), sink, &progress)
        }
        (Source::Lines(mut lines), _) => {
            let mut sink = Sink::new(format, export, out, false)?;
            let mut coder = coder(REMEMBERED_LINES);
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
fn announce(import: &Import, export: Export, format: Format) -> Result<()> {
    let mut lines = if import.is_list() { Vec::new() } else { import.coverage(Wording::English) };
    match format {
        Format::Xlsx => export.check_xlsx(import)?,
        Format::Csv => lines.extend(import.csv_cautions(Wording::English)),
        Format::Jsonl | Format::Table => {}
    }
    lines.iter().for_each(|line| eprintln!("guiyi: {line}"));
    Ok(())
}

fn announce_flags(import: &Import, export: Export, answers: &FxHashMap<String, Answer>) {
    let is_flagged = |cell: &Cell| {
        let entries = answers.get(cell.text.trim()).map_or(&[][..], |answer| &answer.entries);
        audit(export.catalog, cell.recorded, entries).iter().any(|check| check.1.is_some())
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

impl Args {
    fn format(&self) -> Result<Format> {
        let extension = self.output.as_deref().and_then(Path::extension);
        let extension = extension.map(|extension| extension.to_string_lossy().to_lowercase());
        let on_terminal = self.output.is_none() && io::stdout().is_terminal();
        match (self.format, extension.as_deref()) {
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

    fn source(&self, system: &'static System) -> Result<Source> {
        if let Some(path) = self.file.as_deref().filter(|path| *path != Path::new("-")) {
            return load(path, |bytes| self.import(system, bytes)).map(Source::Table);
        }
        if io::stdin().is_terminal() {
            eprintln!("Type one {} a line. End with Ctrl-D.", system.noun.english);
        }
        let mut start = vec![0; 4096];
        let length = io::stdin().read(&mut start)?;
        start.truncate(length);
        let is_table =
            !table::is_text(&start) || !self.column.is_empty() || !self.code_column.is_empty();
        // An end of input on a terminal comes once, so it must not be asked for again.
        let rest = io::stdin().take(if length == 0 { 0 } else { u64::MAX });
        let input = io::Cursor::new(start).chain(rest);
        if is_table {
            self.import(system, &read_capped(input)?).map(Source::Table)
        } else {
            Ok(Source::Lines(Lines::new(Box::new(input))))
        }
    }

    fn import(&self, system: &'static System, bytes: &[u8]) -> Result<Import> {
        let extension = self.file.as_deref().and_then(Path::extension).unwrap_or_default();
        let is_table = !table::is_text(bytes)
            || ["csv", "tsv", "xls"].iter().any(|name| extension.eq_ignore_ascii_case(name));
        let mut import = match self.notes && self.column.is_empty() {
            // Notes are full of commas.
            true if !is_table => Import::new(system, vec![table::read_list(bytes)?]),
            true => Import::of_notes(system, table::read(bytes)?),
            false => Import::read(system, bytes)?,
        };
        if !self.column.is_empty() {
            import.choose_named(&self.column)?;
        }
        import.check().map_err(|cause| anyhow!("{cause}. Choose with --column"))?;
        match self.notes {
            true => import.unpair(),
            false => import.pair_named(&self.code_column)?,
        }
        Ok(import)
    }
}

fn progress_bar(is_shown: bool) -> ProgressBar {
    let target = if is_shown { ProgressDrawTarget::stderr() } else { ProgressDrawTarget::hidden() };
    ProgressBar::with_draw_target(None, target).with_style(style("{human_pos} lines, {elapsed}"))
}

fn set_total(progress: &ProgressBar, total: usize) {
    progress.set_style(style("{wide_bar} {human_pos}/{human_len}, {eta} left"));
    progress.set_length(total as u64);
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

fn code_table(
    import: &Import,
    mut coder: Coder,
    progress: &ProgressBar,
) -> Result<FxHashMap<String, Answer>> {
    let texts: Vec<_> = import.groups().into_iter().map(|group| group.text).collect();
    set_total(progress, texts.len());
    let mut answers = FxHashMap::default();
    for batch in texts.chunks(BATCH) {
        let records = coder.code(batch)?;
        answers.extend(batch.iter().cloned().zip(records.iter().map(|one| Answer::from(&**one))));
        progress.inc(batch.len() as u64);
    }
    Ok(answers)
}

/// Each line of a list, blank ones too, or each of a table's cells that is owed a record.
fn cells(import: &Import) -> Vec<(&str, Option<Cell<'_>>)> {
    match import.sheets().next().filter(|_| import.is_list()) {
        Some((list, _)) => (0..list.rows.len()).map(|row| (list.cell(row, 0), None)).collect(),
        None => import.cells().map(|cell| (cell.text, Some(cell))).collect(),
    }
}

/// Writes a record for each of the [`cells`].
fn list_cells(
    import: &Import,
    mut coder: Coder,
    mut sink: Sink<impl Write>,
    progress: &ProgressBar,
) -> Result<()> {
    let cells = cells(import);
    set_total(progress, cells.len());
    for batch in cells.chunks(BATCH) {
        let texts: Vec<_> = batch.iter().map(|(text, _)| text).collect();
        for (record, (_, cell)) in coder.code(&texts)?.iter().zip(batch) {
            sink.write(record, cell.map(|cell| Place::of(import, cell)))?;
        }
        sink.flush()?;
        progress.inc(batch.len() as u64);
    }
    sink.finish()
}
