//! A table read as stays, each coded and checked.
//!
//! [`Stays`] finds the columns' roles and gives each stay as a [`FrontPage`]. A [`Checker`] codes
//! what has no code, applies what people have decided, and runs the checks. A [`Summary`] and a
//! [`StayExport`] take the results one by one, so that a year's need not be held at once.
//!
//! ```
//! use guiyi::{coder::Options, review::{Bundled, Checker, Stays, Workspaces}};
//!
//! let stays = Stays::read("病案号,性别,主要手术编码\n007,男,74.1\n".as_bytes())?;
//! let workspaces = Workspaces::new(Bundled);
//! let mut checker = Checker::of(&workspaces);
//! checker.code(&workspaces, stays.pages(), &Options::default())?;
//! assert_eq!(stays.checked(0, &checker).findings[0].columns, ["性别", "主要手术编码"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod export;
mod fixes;
mod grouping;
mod page;
mod places;
mod reading;
mod roles;
mod slots;
mod summary;
mod table;

pub use checker::{Checked, Checker};
pub use export::StayExport;
pub use page::{FrontPage, Slot};
pub(super) use places::FixedCells;
pub use roles::Role;
pub use summary::{CheckedStays, Query, Summary, Tally};

use super::titles::plain;
use crate::{
    stay::{List, Part},
    table::{self as tables, Sheet, column_letters},
};
use page::Survey;
use std::sync::Arc;
use table::Table;

/// Why a table gives no stays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StayError {
    /// No title is that of a diagnosis or a procedure: the columns that there are.
    #[error("no column is titled like a diagnosis or a procedure; the columns are {0}")]
    NoColumns(String),
    /// The file has no cells.
    #[error("the table is empty")]
    Empty,
    /// The user named a column that the file lacks, and these are the columns.
    #[error("there is no column {0:?}; the columns are {1}")]
    Unknown(String, String),
}

/// A sheet's position and a row's.
type RowAt = (usize, usize);

/// Where a slot is.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Spot {
    sheet: usize,
    /// More than one where a join has repeated it.
    rows: Vec<usize>,
    /// The part and the slot of its columns.
    columns: (Part, u16),
}

/// A table, read as stays.
#[derive(Clone, Debug)]
pub struct Stays {
    sheets: Vec<Arc<Sheet>>,
    tables: Vec<Table>,
    /// The file, if it is a workbook that an export may add to.
    workbook: Option<Vec<u8>>,
    /// Each stay's rows, and how many earlier stays have its record number and dates.
    stays: Vec<(Vec<RowAt>, usize)>,
    survey: Survey,
}

impl Stays {
    /// Reads a file. [`Stays::check`] says if it has stays.
    pub fn read(bytes: &[u8]) -> Result<Self, tables::Error> {
        let stays = Self::new(tables::read(bytes)?);
        Ok(Self { workbook: bytes.starts_with(b"PK").then(|| bytes.to_vec()), ..stays })
    }

    /// Looks for stays in `sheets`. Hidden sheets, and those that an export added, are passed over.
    pub fn new(sheets: Vec<Sheet>) -> Self {
        Self::sharing(sheets.into_iter().map(Arc::new).collect())
    }

    pub(super) fn sharing(sheets: Vec<Arc<Sheet>>) -> Self {
        let mut tables = Vec::<Table>::new();
        for sheet in &sheets {
            let before = tables.iter().enumerate().rfind(|(_, table)| table.has_content());
            tables.push(if export::is_ours(sheet) {
                Table::default()
            } else {
                Table::find(sheet, before)
            });
        }
        let mut stays =
            Self { sheets, tables, workbook: None, stays: Vec::new(), survey: Survey::default() };
        stays.regroup();
        stays
    }

    /// Fails unless some column holds diagnoses or procedures.
    pub fn check(&self) -> Result<(), StayError> {
        match self.tables.iter().any(Table::has_content) {
            true => Ok(()),
            false if self.columns().next().is_none() => Err(StayError::Empty),
            false => Err(StayError::NoColumns(self.describe())),
        }
    }

    /// Every sheet, with the role of each of its columns.
    pub fn sheets(&self) -> impl Iterator<Item = (&Sheet, &[Role])> {
        self.sheets.iter().map(Arc::as_ref).zip(self.tables.iter().map(|table| &table.roles[..]))
    }

    /// A column's title, or its letters where it has none.
    pub fn title(&self, sheet: usize, column: usize) -> String {
        self.tables[sheet].layout.header.title_or_letters(column)
    }

    /// Gives columns their roles, each named by a sheet's position and its own. A column that had
    /// one of these roles loses it. The stays are then others.
    pub fn set_roles(&mut self, roles: &[(usize, usize, Role)]) {
        for &(sheet, column, role) in roles {
            let Some(table) = self.tables.get_mut(sheet).filter(|table| column < table.roles.len())
            else {
                continue;
            };
            table.roles.iter_mut().filter(|own| **own == role).for_each(|own| *own = Role::Ignored);
            table.roles[column] = role;
        }
        self.tables.iter_mut().zip(&self.sheets).for_each(|(table, sheet)| table.index(sheet));
        self.regroup();
    }

    /// The sheets and columns with this title or, failing that, these letters or this number.
    pub fn named(&self, name: &str) -> Result<Vec<(usize, usize)>, StayError> {
        let wanted = plain(name);
        let is_titled = |&(sheet, column): &(usize, usize)| {
            !wanted.is_empty() && plain(self.tables[sheet].layout.header.title(column)) == wanted
        };
        let is_placed = |&(_, column): &(usize, usize)| {
            column_letters(column).eq_ignore_ascii_case(name) || name.parse() == Ok(column + 1)
        };
        let titled: Vec<_> = self.columns().filter(is_titled).collect();
        let named =
            if titled.is_empty() { self.columns().filter(is_placed).collect() } else { titled };
        if named.is_empty() {
            Err(StayError::Unknown(name.to_owned(), self.describe()))
        } else {
            Ok(named)
        }
    }

    fn columns(&self) -> impl Iterator<Item = (usize, usize)> {
        let shown = self.sheets().enumerate().filter(|(_, (sheet, _))| !sheet.is_hidden());
        shown.flat_map(|(at, (_, roles))| (0..roles.len()).map(move |column| (at, column)))
    }

    fn describe(&self) -> String {
        const LISTED: usize = 20;
        let label = |(sheet, column): (usize, usize)| {
            Sheet::label(column, self.tables[sheet].layout.header.title(column))
        };
        let labels = self.columns().take(LISTED).map(label);
        labels
            .chain(self.columns().nth(LISTED).map(|_| "…".to_owned()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The parts of a front page, and the facts, that no column holds. What rests on them is not checked.
    pub fn lacks(&self) -> Vec<Role> {
        let has = |role: Role| self.tables.iter().any(|table| table.column(role).is_some());
        let facts = [Role::Id, Role::Sex, Role::Age, Role::Admitted, Role::Discharged].into_iter();
        let parts = Part::ALL.into_iter().filter(|part| !self.has(*part));
        facts.filter(|role| !has(*role)).chain(parts.map(|part| Role::Code(part, 0))).collect()
    }

    fn has(&self, part: Part) -> bool {
        let is_typed = |table: &Table| {
            table.is_long && table.column(Role::Kind).is_some() && part == Part::Procedure
        };
        self.tables.iter().any(|table| {
            table.has(part)
                || table.kinds[part as usize]
                || is_typed(table)
                    && table.title(&[Role::Kind]).is_some_and(|title| !title.contains("诊断"))
        })
    }

    /// How many stays there are.
    pub fn len(&self) -> usize {
        self.stays.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.stays.is_empty()
    }

    fn cell(&self, (sheet, row): RowAt, role: Role) -> &str {
        self.tables[sheet].cell(&self.sheets[sheet], row, role)
    }

    /// The first of some rows that has a cell for a role.
    fn row_with(&self, rows: &[RowAt], role: Role) -> Option<RowAt> {
        rows.iter().copied().find(|row| !self.cell(*row, role).is_empty())
    }

    fn fact(&self, rows: &[RowAt], role: Role) -> &str {
        self.row_with(rows, role).map_or("", |row| self.cell(row, role))
    }

    /// Every stay, as it was entered.
    pub fn pages(&self) -> impl Iterator<Item = FrontPage> {
        (0..self.len()).map(|at| self.page(at))
    }

    /// One stay, as it was entered.
    pub fn page(&self, at: usize) -> FrontPage {
        self.located(at).0
    }

    /// The positions of the stays that have a text in a list.
    pub fn with_text(&self, list: List, text: &str) -> Vec<usize> {
        let has_text = |page: &FrontPage| {
            page.slots().any(|(part, slot)| part.list() == list && slot.text == text.trim())
        };
        (0..self.len()).filter(|at| has_text(&self.page(*at))).collect()
    }
}
