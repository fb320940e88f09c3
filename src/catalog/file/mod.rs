//! Reading a catalog, or its list of grey codes, from a table.

mod codes;
mod columns;
mod entries;
mod grey;
mod systems;

pub(crate) use codes::{
    is_dotted_code, is_lettered, pair_of, tidy_code, with_asterisk, with_leading_zero, with_places,
    words,
};
pub use grey::{grey_codes, wants_grey};
pub use systems::{CodeFile, OtherSystem};

use super::{Catalog, Entry, MAX_NAME_CHARS};
use crate::{
    system::System,
    table::{self, Place, Sheet},
};
use columns::Columns;
use rustc_hash::FxHashSet;
use std::{cmp::Reverse, fmt};

/// How many bad rows a message names.
pub const NAMED_ROWS: usize = 5;

/// Why a file is no catalog, or no list of grey codes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is no table.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// The file is another system's.
    #[error(transparent)]
    OtherSystem(#[from] OtherSystem),
    /// No sheet has both columns.
    #[error("found no column of {} codes (such as {}) beside a column of names", .0.classification, .0.syntax.example)]
    NoColumns(&'static System),
    /// The file lists patients: the column that shows it, unless its repeated rows do.
    #[error("this is a table of patients, not a catalog: {}", match .0 {
        Some(title) => format!("it has the column {title}"),
        None => "most of its rows repeat others".to_owned(),
    })]
    Patients(Option<String>),
    /// Some rows are bad.
    #[error("{}", list(.0))]
    Rows(Vec<Fault>),
    /// The rows are good, and their number is not.
    #[error(transparent)]
    Entries(#[from] super::Error),
    /// A grey list has no code of this classification.
    #[error("found no {0} code in this grey list")]
    NoGreyCodes(&'static str),
    /// A grey list is for another catalog: how many of its codes this one has, and their number.
    #[error(
        "the catalog has only {0} of the {1} codes in this grey list; choose the catalog that it belongs to"
    )]
    GreyMisfit(usize, usize),
    /// A grey list would leave few entries to answer with.
    #[error("this lists most of the catalog, so it is no list of grey codes")]
    MostlyGrey,
}

/// A bad row.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Fault {
    /// Where it is.
    pub place: Place,
    /// What is wrong with it.
    pub cause: Cause,
}

/// What is wrong with a row, with its code.
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    /// It has a name and no code.
    #[error("the code is missing")]
    NoCode,
    /// Its code is none of this classification's.
    #[error("{0:?} is no code of {1}")]
    BadCode(String, &'static str),
    /// It has a code and no name.
    #[error("{0} has no name")]
    NoName(String),
    /// Its name is too long.
    #[error("the name has more than {MAX_NAME_CHARS} characters")]
    LongName,
    /// Its code could be either of two.
    #[error("{0} was saved as a number and has lost its zeros; format the codes as text")]
    LostZeros(String),
}

fn list(faults: &[Fault]) -> String {
    let named: Vec<_> = faults.iter().take(NAMED_ROWS).map(Fault::to_string).collect();
    match faults.len() - named.len() {
        0 => named.join("; "),
        more => format!("{}; and {more} more rows", named.join("; ")),
    }
}

/// What was understood of a catalog file. Columns go by their letters and titles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The sheets that gave entries, the longest first. The columns are that one's.
    pub sheets: Vec<String>,
    /// The column of codes.
    pub codes: String,
    /// The column of names.
    pub names: String,
    /// Whether the codes are the finest of several levels.
    pub has_levels: bool,
    /// The titles of the other columns that results carry.
    pub details: Vec<String>,
    /// How many entries there are.
    pub entries: usize,
    /// How many of them are grey.
    pub grey: usize,
    /// The code and name of a few.
    pub sample: Vec<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { entries, codes, names, .. } = self;
        let level = if self.has_levels { ", the finest level," } else { "" };
        let mut line =
            format!("{entries} entries, with codes from {codes}{level} and names from {names}");
        if self.sheets.len() > 1 {
            line += &format!("; sheets {}", self.sheets.join(", "));
        }
        if !self.details.is_empty() {
            line += &format!("; also {}", self.details.join(", "));
        }
        if self.grey > 0 {
            line += &format!("; {} grey", self.grey);
        }
        line += &format!("; for example {}", self.sample.join(", "));
        out.write_str(&line.replace(char::is_control, " "))
    }
}

impl Catalog {
    /// Reads a workbook or text file of codes and names, with or without a header.
    pub fn read(system: &'static System, bytes: &[u8]) -> Result<Self, Error> {
        Ok(read(system, bytes)?.0)
    }
}

/// Like [`Catalog::read`], and says what was understood.
pub fn read(system: &'static System, bytes: &[u8]) -> Result<(Catalog, Summary), Error> {
    CodeFile::read_for(system, bytes)?.catalog(system)
}

impl CodeFile {
    /// Its entries of one system, and what was understood.
    pub fn catalog(&self, system: &'static System) -> Result<(Catalog, Summary), Error> {
        of_sheets(system, self.sheets(system)?)
    }
}

fn of_sheets(system: &'static System, sheets: &[Sheet]) -> Result<(Catalog, Summary), Error> {
    let mut found: Vec<_> =
        sheets.iter().filter_map(|sheet| Columns::find(system, sheet)).collect();
    // The national catalog has a sheet of hints, which is no list of entries.
    let hints: Vec<_> =
        found.extract_if(.., |columns| columns.sheet.name.contains("另编码")).collect();
    let is_grey_list = |columns: &mut Columns| grey::is_named(&columns.sheet.name);
    found.sort_by_key(|columns| Reverse(columns.sheet.rows.len()));
    if found.len() > 1 {
        found.extract_if(1.., is_grey_list).for_each(drop);
    }
    let main = found.first().ok_or(Error::NoColumns(system))?;
    let lists = found.iter().map(entries::entries).collect::<Result<Vec<_>, _>>()?;
    let mut entries = first_of_each_code(lists);
    hints.iter().for_each(|columns| entries::add_hints(columns, &mut entries));
    let mut catalog = Catalog::of(system, entries)?;
    for sheet in sheets.iter().filter(|sheet| grey::is_named(&sheet.name)) {
        if !std::ptr::eq(sheet, main.sheet) {
            catalog = catalog.with_grey(grey::listed(sheet, &catalog).iter().map(String::as_str));
        }
    }
    let all = catalog.entries();
    let usable: Vec<_> = all.iter().filter(|entry| !entry.grey).collect();
    let mut sample: Vec<_> =
        [1, 3, 5].iter().filter_map(|sixths| usable.get(usable.len() * sixths / 6)).collect();
    sample.dedup();
    let summary = Summary {
        sheets: found.iter().map(|columns| columns.sheet.name.clone()).collect(),
        codes: main.label(main.finest().code),
        names: main.label(main.finest().name),
        has_levels: main.has_levels,
        details: main.details.iter().map(|column| main.title(*column).to_owned()).collect(),
        entries: all.len(),
        grey: all.iter().filter(|entry| entry.grey).count(),
        sample: sample.iter().map(|entry| format!("{} {}", entry.code, entry.name)).collect(),
    };
    Ok((catalog, summary))
}

/// Several catalogs of one system as one. For a code in several, the first wins.
pub fn merged(mut catalogs: Vec<Catalog>) -> Result<Catalog, super::Error> {
    if catalogs.len() < 2 {
        return catalogs.pop().ok_or(super::Error::Empty);
    }
    joined(catalogs[0].system(), &catalogs)
}

/// The same for catalogs that stay in use.
pub(crate) fn joined<'a>(
    system: &'static System,
    catalogs: impl IntoIterator<Item = &'a Catalog>,
) -> Result<Catalog, super::Error> {
    let lists = catalogs.into_iter().map(|catalog| catalog.entries().to_vec());
    Catalog::of(system, first_of_each_code(lists))
}

fn first_of_each_code(lists: impl IntoIterator<Item = Vec<Entry>>) -> Vec<Entry> {
    let (mut entries, mut known) = (Vec::new(), FxHashSet::default());
    for mut more in lists {
        more.retain(|entry| !known.contains(&entry.code.to_ascii_lowercase()));
        known.extend(more.iter().map(|entry| entry.code.to_ascii_lowercase()));
        entries.append(&mut more);
    }
    entries
}
