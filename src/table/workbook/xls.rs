//! The records of an xls that calamine passes over. Their numbers and layouts are those of MS-XLS.

use super::{Error, Extras, Formats, integer, number, utf16};
use rustc_hash::FxHashMap;
use std::io::{Cursor, Read};

const FORMULA: usize = 0x06;
const EOF: usize = 0x0a;
const CODE_PAGE: usize = 0x42;
const COLUMN_INFO: usize = 0x7d;
const BOUND_SHEET: usize = 0x85;
const MUL_RK: usize = 0xbd;
const RICH_LABEL: usize = 0xd6;
const XF: usize = 0xe0;
const MERGE_CELLS: usize = 0xe5;
const NUMBER: usize = 0x203;
const LABEL: usize = 0x204;
const ROW: usize = 0x208;
const RK: usize = 0x27e;
const FORMAT: usize = 0x41e;
const BOF: usize = 0x809;
/// The first version whose text is Unicode.
const BIFF8: usize = 0x600;
const GBK: u16 = 936;

pub(super) struct Records {
    stream: Vec<u8>,
    is_unicode: bool,
    code_page: Option<usize>,
    /// Where each sheet's records start.
    sheets: Vec<usize>,
    /// The id of each style's format.
    styles: Vec<usize>,
    formats: FxHashMap<usize, String>,
}

impl Records {
    pub fn open(bytes: &[u8]) -> Result<Self, Error> {
        let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(Error::damaged)?;
        // An xlsx with a password is wrapped in this kind of file.
        if file.is_stream("EncryptedPackage") {
            return Err(Error::Password);
        }
        let name = if file.is_stream("Workbook") { "Workbook" } else { "Book" };
        let mut stream = Vec::new();
        let part = file.open_stream(name).map_err(|_| Error::damaged("it holds no workbook"))?;
        part.take(bytes.len() as u64).read_to_end(&mut stream).map_err(Error::damaged)?;
        let is_unicode = integer::<2>(&stream, 4) >= BIFF8;
        let (mut code_page, mut sheets, mut styles, mut formats) =
            (None, Vec::new(), Vec::new(), FxHashMap::default());
        for (kind, data) in records(&stream).take_while(|record| record.0 != EOF) {
            match kind {
                CODE_PAGE => code_page = Some(integer::<2>(data, 0)),
                BOUND_SHEET => sheets.push(integer::<4>(data, 0)),
                XF => styles.push(integer::<2>(data, 2)),
                FORMAT => drop(formats.insert(integer::<2>(data, 0), format(data, is_unicode))),
                _ => {}
            }
        }
        if sheets.len() > crate::table::MAX_SHEETS {
            return Err(Error::Limit(crate::table::MAX_SHEETS, "sheets"));
        }
        Ok(Self { stream, is_unicode, code_page, sheets, styles, formats })
    }

    /// GBK, where an old file names no code page, or names the Western one and holds Chinese.
    pub fn true_code_page(&self) -> Option<u16> {
        if self.is_unicode || !matches!(self.code_page, None | Some(0 | 367 | 1200 | 1252)) {
            return None;
        }
        let labels = records(&self.stream).filter(|record| matches!(record.0, LABEL | RICH_LABEL));
        let texts = labels.filter_map(|(_, data)| data.get(8..8 + integer::<2>(data, 6)));
        // A Chinese character is two high bytes, and an accented letter stands alone.
        let (mut paired, mut high) = (0, 0);
        for run in texts.flat_map(|text| text.split(u8::is_ascii)) {
            high += run.len();
            paired += if run.len() > 1 { run.len() } else { 0 };
        }
        Some(if paired * 2 >= high { GBK } else { 1252 })
    }

    /// What each sheet hides, and how it shows its numbers.
    pub fn sheets(&self) -> Result<Vec<(Extras, Formats<&str>)>, Error> {
        let stream = |start: &usize| self.stream.get(*start..).unwrap_or_default();
        self.sheets.iter().map(|start| self.sheet(stream(start))).collect()
    }

    fn sheet(&self, stream: &[u8]) -> Result<(Extras, Formats<&str>), Error> {
        let (mut extras, mut formats) = (Extras::default(), FxHashMap::default());
        // A chart within a sheet has its own beginning and end.
        let mut depth = 0;
        for (kind, data) in records(stream) {
            let (first, second) = (integer::<2>(data, 0), integer::<2>(data, 2));
            let mut note =
                |column: usize, style_at: usize| match self.format(integer::<2>(data, style_at)) {
                    "" => {}
                    format => drop(formats.insert((first as u32, column as u32), format)),
                };
            match kind {
                BOF => depth += 1,
                EOF if depth <= 1 => break,
                EOF => depth -= 1,
                _ if depth > 1 => {}
                // calamine trusts the count, and would panic.
                MERGE_CELLS if data.len() < 2 + 8 * first => {
                    return Err(Error::damaged("a list of merged cells is cut short"));
                }
                NUMBER | RK | FORMULA => note(second, 4),
                MUL_RK => (0..data.len().saturating_sub(6) / 6)
                    .for_each(|at| note(second + at, 4 + 6 * at)),
                ROW if integer::<1>(data, 12) & 0x20 != 0 => {
                    extras.hidden_rows.push(first..first + 1)
                }
                COLUMN_INFO if integer::<1>(data, 8) & 1 != 0 || integer::<2>(data, 4) == 0 => {
                    extras.hidden_columns.push(first..second + 1);
                }
                _ => {}
            }
        }
        Ok((extras, formats))
    }

    fn format(&self, style: usize) -> &str {
        let id = self.styles.get(style).copied().unwrap_or(0);
        match self.formats.get(&id).map_or(number::builtin(id as u32), String::as_str) {
            "General" | "GENERAL" => "",
            format => format,
        }
    }
}

/// Each record's kind and data.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let header = stream.split_off(..4)?;
        Some((integer::<2>(header, 0), stream.split_off(..integer::<2>(header, 2))?))
    })
}

fn format(data: &[u8], is_unicode: bool) -> String {
    let text = |start: usize| data.get(start..).unwrap_or_default();
    match is_unicode {
        true if integer::<1>(data, 4) & 1 != 0 => utf16(text(5)),
        true => text(5).iter().copied().map(char::from).collect(),
        false => encoding_rs::GBK.decode_without_bom_handling(text(3)).0.into_owned(),
    }
}
