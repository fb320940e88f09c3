//! A table from the catalog's codes to those of another, as a rule the insurance catalog.

use super::{Coded, titles::is_blank};
use crate::{
    catalog::{
        Catalog,
        file::{
            CodeFile, OtherSystem, is_dotted_code, pair_of, tidy_code, with_leading_zero,
            with_places,
        },
    },
    system::System,
    table::{self, Place, Sheet},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The most entries that one code maps to.
const TARGETS: usize = 50;
/// How many rows decide which columns hold codes.
const SAMPLE_ROWS: usize = 200;

/// Why a file is no mapping table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MappingError {
    /// The file is no table.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// The file is another system's.
    #[error(transparent)]
    OtherSystem(#[from] OtherSystem),
    /// No sheet has two columns of this classification's codes.
    #[error("found no two columns of {0} codes, clinical and insurance")]
    NoColumns(&'static str),
    /// The row at this place maps a code to something that is none of this classification's.
    #[error("{0}: {1:?} is no code of {2}")]
    Code(Place, String, &'static str),
    /// Neither side has the catalog's codes: one of the file's, and one of the catalog's.
    #[error(
        "the mapping does not fit this catalog: it has codes such as {0}, and the catalog such as {1}; choose the catalog that it belongs to"
    )]
    Misfit(String, String),
}

/// Which way a mapping table is read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Direction {
    /// The column of the catalog's codes, by its letters and title.
    pub from: String,
    /// The column that they map to.
    pub to: String,
    /// Whether the titles say that this leads from insurance codes to clinical ones.
    pub gives_clinical: bool,
}

impl fmt::Display for Direction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "maps the catalog's codes in column {} to column {}", self.from, self.to)
    }
}

/// The entries that each code maps to. Their names are empty where the table has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mapping {
    targets: FxHashMap<String, Vec<Coded>>,
    direction: Direction,
}

impl Mapping {
    /// Reads a table with two columns of codes, from the side that fits `catalog`.
    pub fn read(bytes: &[u8], catalog: &Catalog) -> Result<Self, MappingError> {
        Self::of_file(&CodeFile::read_for(catalog.system(), bytes)?, catalog)
    }

    /// The same for a file that has been read.
    pub fn of_file(file: &CodeFile, catalog: &Catalog) -> Result<Self, MappingError> {
        let (mut mapping, mut misfit) = (Self::default(), None);
        for sheet in file.sheets(catalog.system())? {
            match Sides::find(catalog.system(), sheet).map(|sides| sides.read(catalog)) {
                Some(Ok(more)) => mapping.extend(more),
                Some(Err(cause @ MappingError::Misfit(..))) => misfit = misfit.or(Some(cause)),
                Some(Err(cause)) => return Err(cause),
                None => {}
            }
        }
        match mapping.targets.is_empty() {
            true => Err(misfit.unwrap_or(MappingError::NoColumns(catalog.system().classification))),
            false => Ok(mapping),
        }
    }

    /// Adds another table's rows.
    pub fn extend(&mut self, other: Self) {
        if self.targets.is_empty() {
            *self = other;
            return;
        }
        for (code, entries) in other.targets {
            entries.into_iter().for_each(|entry| self.add(&code, entry));
        }
    }

    /// The entries that a code maps to; none where the table lacks it.
    pub fn get(&self, code: &str) -> &[Coded] {
        let key = key(code);
        // A table may leave the asterisk code out of a pair.
        let dagger = key.split('+').next().unwrap_or_default();
        self.targets.get(&key).or_else(|| self.targets.get(dagger)).map_or(&[], Vec::as_slice)
    }

    /// Which way the table is read.
    pub fn direction(&self) -> &Direction {
        &self.direction
    }

    fn add(&mut self, code: &str, entry: Coded) {
        let targets = self.targets.entry(key(code)).or_default();
        if targets.len() < TARGETS && targets.iter().all(|known| known.code != entry.code) {
            targets.push(entry);
        }
    }
}

fn key(code: &str) -> String {
    code.to_ascii_lowercase().replace('†', "+").trim_end_matches('+').to_owned()
}

/// A sheet's two columns of codes.
struct Sides<'a> {
    system: &'static System,
    sheet: &'a Sheet,
    /// The first row of codes.
    start: usize,
    /// The clinical one first, as far as titles and custom tell.
    columns: [usize; 2],
    /// Whether the file went through a spreadsheet that took its codes for numbers.
    lost_zeros: bool,
}

impl<'a> Sides<'a> {
    fn find(system: &'static System, sheet: &'a Sheet) -> Option<Self> {
        // An asterisk code alone belongs to the code before it.
        let is_code = |cell: &str| {
            let is_half = cell.trim().ends_with('*') && !cell.contains(['+', '†']);
            is_dotted_code(system, cell) && !is_half
        };
        let start = sheet
            .rows
            .iter()
            .position(|row| row.iter().filter(|cell| is_code(cell)).count() > 1)?;
        let count = |column: usize| {
            (start..start + SAMPLE_ROWS).filter(|row| is_code(sheet.cell(*row, column))).count()
        };
        let counts: Vec<_> = (0..sheet.width()).map(count).collect();
        let mut sorted = counts.clone();
        sorted.sort_unstable();
        // A column such as 附加编码 has only a few.
        let second = *sorted.iter().nth_back(1)?;
        let full: Vec<_> =
            (0..counts.len()).filter(|column| counts[*column] * 2 > second).collect();
        let mut sides = Self {
            system,
            sheet,
            start,
            columns: [*full.first()?, *full.get(1)?],
            lost_zeros: false,
        };
        let rank = |column: &usize| {
            i8::from(sides.says(*column, "医保")) - i8::from(sides.says(*column, "临床"))
        };
        let clinical = full.iter().copied().min_by_key(rank)?;
        let insurance =
            full.iter().copied().rev().filter(|column| *column != clinical).max_by_key(rank)?;
        sides.columns = [clinical, insurance];
        let mut codes =
            sheet.rows.iter().flat_map(|row| sides.columns.map(|column| row.get(column))).flatten();
        sides.lost_zeros = codes.any(|code| code.trim().find('.') == Some(1) && is_code(code));
        Some(sides)
    }

    /// A column's own title. A heading above the table names both catalogs.
    fn title(&self, column: usize) -> String {
        let filled = |row: &usize| {
            self.sheet.rows[*row].iter().filter(|cell| !cell.trim().is_empty()).count()
        };
        let rows = (self.start.saturating_sub(3)..self.start).filter(|row| filled(row) > 1);
        // Over a code and its name may stand one title for both.
        let group = |row: usize| {
            (0..=column)
                .rev()
                .take(2)
                .map(|at| self.sheet.cell(row, at).trim())
                .find(|cell| !cell.is_empty())
        };
        rows.filter_map(group).collect()
    }

    fn says(&self, column: usize, word: &str) -> bool {
        self.title(column).contains(word)
    }

    /// Whether a column is one for the second half of dagger pairs.
    fn has_asterisks(&self, column: usize) -> bool {
        let mut cells = (self.start..self.sheet.rows.len()).map(|row| self.sheet.cell(row, column));
        self.says(column, "附加") && cells.all(|cell| cell.is_ascii())
    }

    fn code(&self, row: usize, column: usize) -> Option<String> {
        let code = with_leading_zero(&tidy_code(self.sheet.cell_or_above(row, column)));
        self.system.code(&code)?;
        let code = pair_of(self.system, &code, self.sheet.cell(row, column + 1)).unwrap_or(code);
        Some(if self.lost_zeros || self.sheet.is_number(row, column) {
            with_places(&code, 4)
        } else {
            code
        })
    }

    fn read(&self, catalog: &Catalog) -> Result<Mapping, MappingError> {
        let rows = self.start..self.sheet.rows.len();
        let codes = self.columns.map(|column| {
            rows.clone().filter_map(|row| self.code(row, column)).collect::<FxHashSet<_>>()
        });
        let known = codes.each_ref().map(|codes| {
            codes.iter().filter_map(|code| catalog.find_code(code)).collect::<FxHashSet<_>>()
        });
        // Both sides share most codes, so only the entries that one side lacks tell them apart.
        let only = |side: usize| known[side].difference(&known[1 - side]).count();
        let side = usize::from(only(1) > 2 * only(0));
        let (from, to) = (self.columns[side], self.columns[1 - side]);
        if known[side].len() * 5 < codes[side].len().min(catalog.entries().len()).max(1) {
            let own = self.code(self.start, from).unwrap_or_default();
            let alike = self.system.code(&own).and_then(|code| catalog.under(code).next());
            let other = alike.map_or(&catalog.entries()[0], |id| catalog.entry(id));
            return Err(MappingError::Misfit(own, other.code.clone()));
        }
        let direction = Direction {
            from: Sheet::label(from, &self.title(from)),
            to: Sheet::label(to, &self.title(to)),
            gives_clinical: !self.says(to, "医保")
                && (self.says(from, "医保") || self.says(to, "临床")),
        };
        let mut mapping = Mapping { direction, ..Mapping::default() };
        // Names follow their codes, unless the table starts with one.
        let is_name = |cell: &str| !cell.is_ascii();
        let last = from.max(to);
        let last = last + usize::from(self.has_asterisks(last + 1));
        let names_lead = !is_name(self.sheet.cell(self.start, last + 1))
            && self
                .columns
                .iter()
                .all(|column| *column > 0 && is_name(self.sheet.cell(self.start, column - 1)));
        let follows = to + 1 + usize::from(self.has_asterisks(to + 1));
        for row in rows {
            let target = self.sheet.cell(row, to).trim();
            match (self.code(row, from), self.code(row, to)) {
                (Some(source), Some(code)) => {
                    let name =
                        self.sheet.cell(row, if names_lead { to - 1 } else { follows }).trim();
                    mapping.add(&source, Coded::new(&code, if is_name(name) { name } else { "" }));
                }
                (Some(_), None) if !is_blank(target) => {
                    let (place, cell) = (self.sheet.place(row), target.chars().take(30).collect());
                    return Err(MappingError::Code(place, cell, self.system.classification));
                }
                _ => {}
            }
        }
        Ok(mapping)
    }
}
