//! Tables as people save them, read into sheets of text cells and written back.
//!
//! ```
//! let sheets = guiyi::table::read("病案号;手术名称\n0012;阑尾切除术\n".as_bytes())?;
//! assert_eq!(sheets[0].rows[1], ["0012", "阑尾切除术"]);
//! # Ok::<(), guiyi::table::Error>(())
//! ```

mod delimited;
mod workbook;
mod write;

pub use delimited::decode;
#[cfg(feature = "cli")]
pub(crate) use delimited::encoding;
pub use write::{CsvWriter, XlsxWriter, inert};

/// The largest file, in bytes.
pub const MAX_FILE_BYTES: usize = 200 << 20;
/// The most bytes that a workbook may unpack to.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// The most rows in a sheet. Excel holds 1,048,576.
pub const MAX_ROWS: usize = 1_000_000;
/// The most columns in a sheet. A full record front sheet has about 900.
pub const MAX_COLUMNS: usize = 4_000;
/// The most cells in a file, counting each row up to its last filled cell.
pub const MAX_CELLS: usize = 20_000_000;
/// The most cells in a file, counting each row as long as its sheet's longest, as an export does.
pub const MAX_AREA: usize = 200_000_000;
/// The most bytes of text in a file's cells. A workbook can repeat one string in many cells.
pub const MAX_TEXT_BYTES: usize = 400 << 20;

/// Why a table could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is past a limit: the amount, and what it counts.
    #[error("the file has more than {0} {1}, which is the limit; split it")]
    Limit(usize, &'static str),
    /// The workbook is encrypted.
    #[error("the workbook has a password; save a copy without one")]
    Password,
    /// The file starts like a workbook and is none.
    #[error("the workbook is damaged, or is not xlsx, xls or ods ({0})")]
    Damaged(String),
    /// The file is neither a workbook nor text.
    #[error("the file is neither a workbook nor text; save it as xlsx or csv")]
    Binary,
    /// Some systems export a web page and name it `.xls`.
    #[error("the file is a web page or XML, not a table; open it in Excel and save it as xlsx")]
    Markup,
    /// Quotation marks leave it unclear where cells end, from this line on.
    #[error("line {0}: a quotation mark opens a cell that never closes")]
    Quotes(usize),
    /// The output does not fit the format.
    #[error("the workbook could not be written ({0}); export csv instead")]
    Write(#[from] rust_xlsxwriter::XlsxError),
}

/// One sheet of a workbook, or the whole of a text file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    /// The sheet's name; empty for a text file.
    pub name: String,
    /// Every row from the first, empty ones too. A row ends at its last filled cell.
    pub rows: Vec<Vec<String>>,
    /// The sorted rows and columns of cells that a workbook stores as plain numbers.
    numbers: Vec<(u32, u32)>,
}

impl Sheet {
    /// A sheet of text cells.
    pub fn new(name: &str, rows: Vec<Vec<String>>) -> Self {
        Self { name: name.to_owned(), rows, numbers: Vec::new() }
    }

    /// The text of a cell; empty outside the sheet.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|cells| cells.get(column)).map_or("", String::as_str)
    }

    /// Whether the cell was stored as a number, and so may have lost zeros at either end.
    pub fn is_number(&self, row: usize, column: usize) -> bool {
        self.numbers.binary_search(&(row as u32, column as u32)).is_ok()
    }

    /// A row as its user counts it.
    pub fn place(&self, row: usize) -> Place {
        Place { sheet: self.name.clone(), row: row + 1 }
    }

    /// The length of the longest row.
    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(0)
    }
}

/// A row, for a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The sheet's name; empty for a text file.
    pub sheet: String,
    /// The row, from 1.
    pub row: usize,
}

impl std::fmt::Display for Place {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            out,
            "{}{}row {}",
            self.sheet,
            if self.sheet.is_empty() { "" } else { ", " },
            self.row
        )
    }
}

/// Reads a workbook (xlsx, xls, xlsb, ods) or delimited text, whichever the bytes are.
pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    check_size(bytes)?;
    let sheets =
        if is_workbook(bytes) { workbook::read(bytes)? } else { vec![delimited::read(bytes)?] };
    let areas = sheets.iter().map(|sheet| sheet.rows.len().saturating_mul(sheet.width()));
    within(areas.fold(0, usize::saturating_add), MAX_AREA, Error::Limit(MAX_AREA, "cells"))?;
    Ok(sheets)
}

/// Reads text as one column, whatever separators its lines hold.
pub fn read_list(bytes: &[u8]) -> Result<Sheet, Error> {
    check_size(bytes)?;
    delimited::read_list(bytes)
}

/// Whether the bytes start like a zip archive or a compound file.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// A column's letters in a spreadsheet: `A` for 0, `AA` for 26.
pub fn column_letters(column: usize) -> String {
    rust_xlsxwriter::utility::column_number_to_name(column as u16)
}

fn check_size(bytes: &[u8]) -> Result<(), Error> {
    within(bytes.len(), MAX_FILE_BYTES, Error::Limit(MAX_FILE_BYTES >> 20, "MB"))
}

fn within(amount: usize, limit: usize, refusal: Error) -> Result<(), Error> {
    if amount > limit { Err(refusal) } else { Ok(()) }
}

/// Stores cells while counting them against the limits, so that a refusal comes before the memory
/// is spent.
#[derive(Default)]
struct Budget {
    cells: usize,
    bytes: usize,
}

impl Budget {
    fn put(&mut self, sheet: &mut Sheet, at: (usize, usize), text: String) -> Result<(), Error> {
        let (row, column) = at;
        if text.is_empty() {
            return Ok(());
        }
        self.reach(sheet, row + 1)?;
        within(column + 1, MAX_COLUMNS, Error::Limit(MAX_COLUMNS, "columns"))?;
        let cells = &mut sheet.rows[row];
        self.cells += (column + 1).saturating_sub(cells.len());
        self.bytes += text.len();
        within(self.cells, MAX_CELLS, Error::Limit(MAX_CELLS, "cells"))?;
        within(self.bytes, MAX_TEXT_BYTES, Error::Limit(MAX_TEXT_BYTES >> 20, "MB of text"))?;
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = text;
        Ok(())
    }

    /// Grows the sheet to at least `rows` rows. An empty row costs as much memory as a cell.
    fn reach(&mut self, sheet: &mut Sheet, rows: usize) -> Result<(), Error> {
        within(rows, MAX_ROWS, Error::Limit(MAX_ROWS, "rows"))?;
        if rows > sheet.rows.len() {
            self.cells += rows - sheet.rows.len();
            if let Some(finished) = sheet.rows.last_mut() {
                finished.shrink_to_fit();
            }
            sheet.rows.resize(rows, Vec::new());
        }
        Ok(())
    }
}
