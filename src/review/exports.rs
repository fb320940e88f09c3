//! One export for all of a table's systems: where each column's results go.

use super::{
    Answer, Answers, Cell, Column, Export, Import, Shape, Wording,
    export::Block,
    fields,
    joined::{Added, Joined},
    titles::is_blank,
};
use crate::{
    coder::{Reason, Record},
    system::System,
    table,
};
use rustc_hash::FxHashSet;
use std::io;

/// How to write the results of several systems beside one table.
#[derive(Clone, Copy)]
pub struct Exports<'a> {
    /// One for each system that has columns. The first one's shape and wording hold for all.
    pub parts: &'a [(Export<'a>, &'a Answers)],
}

/// The same, ready to write.
struct Plan<'a> {
    import: &'a Import,
    shape: Shape,
    wording: Wording,
    parts: Vec<(&'static System, Block<'a>, &'a Answers)>,
    mixed: FxHashSet<&'a str>,
}

/// The columns that one sheet gets.
struct Sheet {
    titles: Vec<Added>,
    is_audited: bool,
    /// Whether its first added column names the column that a line is for.
    has_source: bool,
    /// For each part, and each of its columns, the position of each result.
    positions: Vec<Vec<Vec<usize>>>,
}

impl Exports<'_> {
    /// Fails if the table does not fit a workbook, whatever its answers will be.
    pub fn check_xlsx(&self, import: &Import) -> Result<(), table::Error> {
        self.join(import, |joined| joined.check_xlsx())
    }

    /// The whole workbook, with results beside the sheets that were coded.
    pub fn xlsx(&self, import: &Import) -> Result<Vec<u8>, table::Error> {
        self.join(import, |joined| joined.xlsx())
    }

    /// The coded sheets as one csv, each cell under its own title.
    pub fn csv(&self, import: &Import, out: impl io::Write) -> io::Result<()> {
        self.join(import, |joined| joined.csv(out))
    }

    fn join<T>(&self, import: &Import, write: impl FnOnce(Joined) -> T) -> T {
        let first = self.parts.first().map(|(export, _)| (export.shape, export.wording));
        let (shape, wording) = first.unwrap_or_default();
        let parts = self.parts.iter().map(|&(export, answers)| {
            (export.catalog.system(), Export { shape, wording, ..export }.block(), answers)
        });
        let plan = Plan { import, shape, wording, parts: parts.collect(), mixed: import.mixed() };
        let sheets: Vec<_> = (0..import.sheets.len()).map(|at| plan.sheet(at)).collect();
        write(Joined {
            import,
            titles: sheets.iter().map(|sheet| sheet.titles.clone()).collect(),
            lines: &|at, row| plan.lines(&sheets[at], import.row_cells(at, row)),
            is_one_to_one: shape == Shape::Input,
            has_notes: false,
        })
    }
}

impl Plan<'_> {
    fn part(&self, column: &Column) -> Option<usize> {
        self.parts.iter().position(|part| part.0 == column.system)
    }

    /// Gives each column of a sheet its own titles or, with a line for each entry, shared ones.
    fn sheet(&self, at: usize) -> Sheet {
        let columns = &self.import.layouts[at].columns;
        let is_audited = columns.iter().any(|column| column.code.is_some());
        let has_source = columns.len() > 1 && self.shape == Shape::Entry;
        let positions = vec![Vec::new(); self.parts.len()];
        let mut sheet = Sheet { titles: Vec::new(), is_audited, has_source, positions };
        sheet.titles.extend(has_source.then(|| Added::text(self.wording.say(fields::SOURCE))));
        let blocks: Vec<_> = self.parts.iter().map(|part| part.1.titles(is_audited)).collect();
        let is_taken = |prefix: &str| {
            let titles = blocks.iter().flatten().map(|added| format!("{prefix}{}", added.title));
            self.import.has_any_title(&Vec::from_iter(titles.map(|title| Added::text(&title))))
        };
        let has_prefix = self.wording == Wording::Chinese || columns.len() > 1 || is_taken("");
        let prefix = if has_prefix { self.wording.say(fields::PREFIX) } else { "" };
        // The results of another system may stand under these very titles.
        let has_suffix = !has_source && (columns.len() > 1 || is_taken(prefix));
        sheet.titles.iter_mut().for_each(|source| source.title.insert_str(0, prefix));
        for (column, part) in columns.iter().filter_map(|one| Some((one, self.part(one)?))) {
            let suffix = if has_suffix { self.suffix(at, column) } else { String::new() };
            let mut own = Vec::new();
            for added in &blocks[part] {
                let title = format!("{prefix}{}{suffix}", added.title);
                let shared = sheet.titles.iter().position(|known| known.title == title);
                own.push(shared.unwrap_or(sheet.titles.len()));
                sheet.titles.extend(shared.is_none().then_some(Added { title, ..*added }));
            }
            sheet.positions[part].push(own);
        }
        sheet
    }

    /// What tells a column's results from those of the others.
    fn suffix(&self, at: usize, column: &Column) -> String {
        let title = self.import.title(at, column.text);
        let is_namesake =
            |other: &Column| other != column && self.import.title(at, other.text) == title;
        match self.import.layouts[at].columns.iter().any(is_namesake) {
            true => format!(" ({title} {})", table::column_letters(column.text)),
            false => format!(" ({title})"),
        }
    }

    /// The added cells of each line that a row becomes.
    fn lines<'a>(&self, sheet: &Sheet, cells: impl Iterator<Item = Cell<'a>>) -> Vec<Vec<String>> {
        let (mut lines, nothing) = (Vec::new(), Answer::from(&Record::no_match("", Reason::Empty)));
        for cell in cells {
            let Some(part) = self.part(&cell.column) else { continue };
            let (_, block, answers) = &self.parts[part];
            let answer =
                if is_blank(cell.text) { Some(&nothing) } else { answers.get(cell.text.trim()) };
            let own =
                answer.filter(|answer| answer.confirmed && self.mixed.contains(cell.text.trim()));
            let own =
                own.and_then(|answer| answer.of_row(block.catalog(), cell.recorded, cell.text));
            let fixed = self.import.fixed.get(&(cell.sheet, cell.row, cell.column.text));
            let own = fixed.and_then(|entries| Answer::fixed(block.catalog(), entries)).or(own);
            let recorded = sheet.is_audited.then_some([cell.recorded, cell.text]);
            for results in block.results(own.as_ref().or(answer), recorded) {
                if lines.is_empty() || self.shape == Shape::Entry {
                    lines
                        .push(Vec::from_iter(sheet.has_source.then(|| self.import.title_of(cell))));
                }
                let (last, positions) = (lines.len() - 1, &sheet.positions[part][cell.nth]);
                let line: &mut Vec<String> = &mut lines[last];
                for (position, result) in positions.iter().zip(results) {
                    line.resize(line.len().max(position + 1), String::new());
                    line[*position] = result;
                }
            }
        }
        lines
    }
}
