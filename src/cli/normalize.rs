//! `guiyi normalize`: lines or a table in, codes out.

mod coder;
mod lines;
mod notes;
mod sink;

use super::{EngineArgs, output::write_to};
use crate::{
    procedure::Engine,
    review::{Answer, Decisions, Export, Import, Mapping, Shape, Wording},
    table,
};
use anyhow::{Context, Result, anyhow, bail};
use coder::Coder;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lines::Lines;
use rustc_hash::FxHashMap;
use sink::{Place, Sink};
use std::{
    fs::File,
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
    /// A table (xlsx, xls, csv, tsv) or a list [default: standard input, one text a line]
    file: Option<PathBuf>,
    /// A column to code, by title, letter or number; repeat it for several [default: detected]
    #[arg(long)]
    column: Vec<String>,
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
    /// Decisions exported from the workbench; repeat it to merge several
    #[arg(long, value_name = "FILE")]
    decisions: Vec<PathBuf>,
    /// A table from clinical to insurance codes, to give both
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> Result<()> {
    let format = args.format()?;
    let source = args.source()?;
    let mapping = args.mapping.as_deref().map(|path| load(path, Mapping::from_file)).transpose()?;
    let mut engine = args.engine.engine()?;
    use_decisions(&mut engine, &args.decisions)?;
    let (catalog, mapping) = (&**engine.catalog(), mapping.as_ref());
    let export = Export { catalog, mapping, shape: args.row_per, wording: Wording::English };
    // A bar would tangle with results on the same terminal.
    let shows_progress = args.output.is_some() || !io::stdout().is_terminal();
    let progress = progress_bar(shows_progress);
    let options = args.engine.options();
    let coder = |remembered| Coder::new(&engine, &options, remembered);
    let mut refusal = None;
    let outcome = write_to(args.output.as_deref(), |out| match (source, format) {
        (source, _) if args.notes => {
            refusal = notes::run(source, (&engine, &options), (format, export, out), &progress)?;
            Ok(())
        }
        (Source::Table(import), Format::Csv | Format::Xlsx) => {
            let answers = code_table(&import, coder(0), &progress)?;
            match format {
                Format::Csv => Ok(export.csv(&import, &answers, out)?),
                _ => Ok(out.write_all(&export.xlsx(&import, &answers)?)?),
            }
        }
        (Source::Table(import), _) => {
            let sink = Sink::new(format, export, out, &["text"])?;
            list_cells(&import, coder(REMEMBERED_CELLS), sink, &progress)
        }
        (Source::Lines(mut lines), _) => {
            let mut sink = Sink::new(format, export, out, &["text"])?;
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

    fn source(&self) -> Result<Source> {
        if let Some(path) = self.file.as_deref().filter(|path| *path != Path::new("-")) {
            return load(path, |bytes| self.import(bytes)).map(Source::Table);
        }
        if io::stdin().is_terminal() {
            eprintln!("Type one procedure a line. End with Ctrl-D.");
        }
        let mut start = vec![0; 4096];
        let length = io::stdin().read(&mut start)?;
        start.truncate(length);
        let is_table = table::is_workbook(&start) || !self.column.is_empty();
        // An end of input on a terminal comes once, so it must not be asked for again.
        let rest = io::stdin().take(if length == 0 { 0 } else { u64::MAX });
        let input = io::Cursor::new(start).chain(rest);
        if is_table {
            self.import(&read_capped(input)?).map(Source::Table)
        } else {
            Ok(Source::Lines(Lines::new(Box::new(input))))
        }
    }

    fn import(&self, bytes: &[u8]) -> Result<Import> {
        let extension = self.file.as_deref().and_then(Path::extension).unwrap_or_default();
        let is_table = table::is_workbook(bytes)
            || ["csv", "tsv"].iter().any(|name| extension.eq_ignore_ascii_case(name));
        let mut import = match self.notes && self.column.is_empty() {
            // Notes are full of commas.
            true if !is_table => Import::new(vec![table::read_list(bytes)?]),
            true => Import::of_notes(table::read(bytes)?),
            false => Import::read(bytes)?,
        };
        if !self.column.is_empty() {
            import.choose_named(&self.column)?;
        }
        import.check().map_err(|cause| anyhow!("{cause}. Choose with --column"))?;
        Ok(import)
    }
}

/// Parses the file at `path`, and names it in any error.
pub(super) fn load<T, E: Into<anyhow::Error>>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    let read = || parse(&read_capped(File::open(path)?)?).map_err(Into::into);
    read().with_context(|| path.display().to_string())
}

/// Reads no more than it takes for a parser to see that the input is too large.
fn read_capped(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(table::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn use_decisions(engine: &mut Engine, paths: &[PathBuf]) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let mut decisions = Decisions::default();
    for path in paths {
        decisions.merge(&load(path, Decisions::from_file)?);
    }
    for (decision, misfit) in decisions.misfits(engine.catalog()) {
        eprintln!(
            "guiyi: not using the decision on {:?}: {}",
            decision.text,
            sink::tame(&misfit.to_string())
        );
    }
    let answers = decisions.answers(engine.catalog());
    engine.set_confirmed(&answers.iter().map(|decision| decision.confirmed()).collect::<Vec<_>>());
    Ok(())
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

/// Writes a record for each line of a list, or for each procedure cell of a table.
fn list_cells(
    import: &Import,
    mut coder: Coder,
    mut sink: Sink<impl Write>,
    progress: &ProgressBar,
) -> Result<()> {
    let sheets: Vec<_> = import.sheets().map(|(sheet, _)| sheet).collect();
    let cells: Vec<_> = if import.is_list() {
        (0..sheets[0].rows.len()).map(|row| (sheets[0].cell(row, 0), None)).collect()
    } else {
        import.cells().map(|cell| (cell.text, Some(cell))).collect()
    };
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
