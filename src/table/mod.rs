//! Tables as people save them, read into sheets and written back.
//!
//! ```
//! let sheets = guiyi::table::read("病案号;手术名称\n0012;阑尾切除术\n".as_bytes())?;
//! assert_eq!(sheets[0].rows[1], ["0012", "阑尾切除术"]);
//! # Ok::<(), guiyi::table::Error>(())
//! ```

mod builder;
mod csv_writer;
mod dbf;
mod delimited;
mod encoding;
mod html;
mod made;
mod number;
mod sheet;
mod spool;
mod untyped;
mod workbook;
pub(crate) mod xlsx;
mod xml;
mod xml2003;

pub use csv_writer::{CsvWriter, inert};
pub use encoding::decode;
#[cfg(feature = "cli")]
pub(crate) use encoding::encoding;
pub(crate) use made::Made;
pub(crate) use number::serial;
pub use sheet::{Merge, Place, Row, Sheet, Value, Visibility, column_letters};
pub(crate) use spool::Spool;
pub(crate) use untyped::Typing;

use builder::Builder;

/// The largest file, in bytes.
pub const MAX_FILE_BYTES: usize = 200 << 20;
/// The most bytes that a workbook may unpack to.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// The most sheets in a file.
pub const MAX_SHEETS: usize = 2_000;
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

/// How much of a file decides its format, its encoding and its separator.
const SAMPLE_BYTES: usize = 64 << 10;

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
    #[error("the file is damaged, or is not xlsx, xls, ods or dbf ({0})")]
    Damaged(String),
    /// The file is neither a workbook nor text.
    #[error("the file is neither a workbook nor text; save it as xlsx or csv")]
    Binary,
    /// The file is a web page or XML, and its cells are elsewhere or nowhere.
    #[error("the file is a web page or XML without a table; open it in Excel and save it as xlsx")]
    Markup,
    /// This field of a dbf only points into another file.
    #[error("the field {0:?} is a memo, whose text is in another file; save the table as xlsx")]
    Memo(String),
    /// A row does not fit a workbook: its place, the amount, and what it counts.
    #[error("{0}: a workbook holds no more than {1} {2}; export csv instead")]
    Excel(Place, usize, &'static str),
    /// The output could not be written.
    #[error("the table could not be written")]
    Write(#[from] std::io::Error),
}

impl Error {
    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Zip,
    Compound,
    Dbf,
    Mhtml,
    Html,
    Xml2003,
    Binary,
    Text,
}

impl Format {
    fn of(bytes: &[u8]) -> Self {
        if bytes.starts_with(b"PK\x03\x04") {
            return Self::Zip;
        } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Self::Compound;
        } else if dbf::starts(bytes) {
            return Self::Dbf;
        }
        let start = decode(&bytes[..bytes.len().min(SAMPLE_BYTES)]);
        // The sample may end within a character, and DOS ends a file with Ctrl-Z.
        let start = start.trim_end_matches(['\u{fffd}', '\u{1a}']);
        let is_noise = |char| matches!(char, '\u{1}'..='\u{8}' | '\u{10}'..='\u{1a}' | '\u{fffd}');
        if start.contains('\0') && start.contains(is_noise) || start.starts_with("%PDF") {
            return Self::Binary;
        }
        let start = start.trim_start().to_ascii_lowercase();
        if html::starts_archive(&start) {
            Self::Mhtml
        } else if xml2003::starts(&start) {
            Self::Xml2003
        } else if html::starts(&start) {
            Self::Html
        } else {
            Self::Text
        }
    }
}

/// Reads a workbook, a web page, a dbf file or delimited text, whichever the bytes are.
pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, Error> {
    let mut builder = Builder::for_file(bytes)?;
    match Format::of(bytes) {
        Format::Zip => match xlsx::Package::open(bytes)? {
            package if package.is_xlsx() => xlsx::read(package, &mut builder),
            package => workbook::read_zipped(package, bytes, &mut builder),
        },
        Format::Compound => workbook::read_xls(bytes, &mut builder),
        Format::Dbf => dbf::read(bytes, &mut builder),
        Format::Mhtml => html::read_archive(bytes, &mut builder),
        Format::Html => html::read(&decode(bytes), &mut builder),
        Format::Xml2003 => xml2003::read(&decode(bytes), &mut builder),
        Format::Binary => Err(Error::Binary),
        Format::Text => delimited::read(&decode(bytes), &mut builder),
    }?;
    builder.finish()
}

/// Reads text as one column, whatever separators its lines hold.
pub fn read_list(bytes: &[u8]) -> Result<Sheet, Error> {
    let mut builder = Builder::for_file(bytes)?;
    if !is_text(bytes) {
        return Err(Error::Binary);
    }
    delimited::read_list(&decode(bytes), &mut builder)?;
    Ok(builder.finish()?.remove(0))
}

/// Reads cells that were copied from a spreadsheet, which puts tabs between them.
pub fn read_pasted(text: &str) -> Result<Sheet, Error> {
    let mut builder = Builder::for_file(text.as_bytes())?;
    delimited::parse(text, b'\t', &mut builder)?;
    Ok(builder.finish()?.remove(0))
}

/// Whether a file that starts with these bytes is plain lines, and no other format.
pub fn is_text(start: &[u8]) -> bool {
    Format::of(start) == Format::Text
}

/// Whether the bytes start like a zip archive or a compound file.
pub fn is_workbook(start: &[u8]) -> bool {
    matches!(Format::of(start), Format::Zip | Format::Compound)
}
