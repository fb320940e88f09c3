//! Writing csv that a spreadsheet can open safely.

use std::{borrow::Cow, io};

/// Writes CSV in which no cell can turn into a formula.
pub struct CsvWriter<W: io::Write>(csv::Writer<W>);

impl<W: io::Write> CsvWriter<W> {
    /// Starts with a byte-order mark, without which Excel garbles Chinese.
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all("\u{feff}".as_bytes())?;
        Ok(Self(csv::WriterBuilder::new().flexible(true).from_writer(out)))
    }

    /// Writes one row.
    pub fn row<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) -> io::Result<()> {
        let unwrap = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => cause,
            other => io::Error::other(format!("{other:?}")),
        };
        for cell in cells {
            self.0.write_field(inert(cell).as_bytes()).map_err(unwrap)?;
        }
        self.0.write_record(None::<&[u8]>).map_err(unwrap)
    }

    /// Hands what is buffered to the writer below.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Puts an apostrophe before what a spreadsheet would run. Numbers and dashes cannot run.
pub fn inert(cell: &str) -> Cow<'_, str> {
    let text = cell.trim_start();
    let harmless = text.bytes().all(|byte| byte == b'-') || text.parse::<f64>().is_ok();
    if text.starts_with(['=', '+', '-', '@']) && !harmless {
        format!("'{cell}").into()
    } else {
        cell.into()
    }
}
