//! Writing tables that a spreadsheet opens with every cell as it was.

use super::Error;
use rust_xlsxwriter::{Format, Workbook, Worksheet};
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

/// Writes a workbook whose text cells stay text, even when someone edits them.
pub struct XlsxWriter {
    sheets: Vec<Worksheet>,
    row: u32,
    text: Format,
    heading: Format,
}

impl Default for XlsxWriter {
    fn default() -> Self {
        let text = Format::new().set_num_format("@");
        Self { sheets: Vec::new(), row: 0, heading: text.clone().set_bold(), text }
    }
}

impl XlsxWriter {
    /// Starts a sheet. A name that Excel would refuse gives way to the default one.
    pub fn sheet(&mut self, name: &str) {
        let mut sheet = Worksheet::new();
        let _ = sheet.set_name(name);
        self.sheets.push(sheet);
        self.row = 0;
    }

    /// Writes a row in bold, and keeps it in view.
    pub fn header<'a>(&mut self, cells: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
        let (row, heading) = (self.row, self.heading.clone());
        for (column, cell) in (0..).zip(cells) {
            let width = if cell.contains("名称") || cell.contains("name") { 36 } else { 14 };
            self.current().write_string_with_format(row, column, cell, &heading)?;
            self.current().set_column_width(column, width)?;
        }
        self.current().set_freeze_panes(row + 1, 0)?;
        self.row += 1;
        Ok(())
    }

    /// Writes one row. The columns for which `is_number` holds become numbers.
    pub fn row<'a>(
        &mut self,
        cells: impl IntoIterator<Item = &'a str>,
        is_number: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        self.current();
        let last = self.sheets.len() - 1;
        let sheet = &mut self.sheets[last];
        for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
            // Excel shows a longer number, such as an id, with an exponent.
            let short = cell.len() < 12 && is_number(usize::from(column));
            match short.then(|| cell.parse::<f64>()) {
                Some(Ok(number)) => sheet.write_number(self.row, column, number)?,
                _ => sheet.write_string_with_format(self.row, column, cell, &self.text)?,
            };
        }
        self.row += 1;
        Ok(())
    }

    /// The workbook's bytes.
    pub fn finish(self) -> Result<Vec<u8>, Error> {
        let mut workbook = Workbook::new();
        for sheet in self.sheets {
            workbook.push_worksheet(sheet);
        }
        Ok(workbook.save_to_buffer()?)
    }

    fn current(&mut self) -> &mut Worksheet {
        if self.sheets.is_empty() {
            self.sheet("");
        }
        self.sheets.last_mut().expect("a sheet was just started")
    }
}
