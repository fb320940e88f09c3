//! Where every reader puts its cells. It counts them against the limits, so that a refusal comes
//! before the memory is spent.

use super::{
    Error, MAX_AREA, MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, MAX_SHEETS, MAX_TEXT_BYTES,
    Merge, Row, Sheet, Value, Visibility, number, sheet::Kind,
};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, ops::Range};

/// Excel's own limit on a number format.
const FORMAT_CHARS: usize = 255;

#[derive(Default)]
pub(super) struct Builder {
    sheets: Vec<Sheet>,
    /// The positions of the last sheet's formats.
    formats: FxHashMap<String, u32>,
    cells: usize,
    bytes: usize,
}

impl Builder {
    pub fn for_file(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_FILE_BYTES {
            return Err(Error::Limit(MAX_FILE_BYTES >> 20, "MB"));
        }
        Ok(Self::default())
    }

    /// Starts the sheet that later calls fill.
    pub fn start(&mut self, name: &str, visibility: Visibility) -> Result<(), Error> {
        within(self.sheets.len() + 1, MAX_SHEETS, "sheets")?;
        self.sheets.push(Sheet { name: name.to_owned(), visibility, ..Sheet::default() });
        self.formats.clear();
        Ok(())
    }

    pub fn sheet(&mut self) -> &mut Sheet {
        if self.sheets.is_empty() {
            self.sheets.push(Sheet::default());
        }
        self.sheets.last_mut().expect("there is a sheet")
    }

    pub fn put(&mut self, row: usize, column: usize, value: Value) -> Result<(), Error> {
        let (text, kind) = match value {
            Value::Text(text) => (Cow::from(text), Kind::Text),
            Value::Untyped(text) => (text.into(), Kind::Untyped),
            Value::Error(text) => (text.into(), Kind::Error),
            Value::Truth(truth) => (if truth { "TRUE" } else { "FALSE" }.into(), Kind::Truth),
            Value::Number(value, _) if !value.is_finite() => ("#NUM!".into(), Kind::Error),
            Value::Number(value, format) => {
                let format = if format.chars().nth(FORMAT_CHARS).is_some() { "" } else { format };
                let kind = Kind::Number { value, format: self.format(format) };
                (number::shown(value, format).into(), kind)
            }
        };
        self.put_text(row, column, &text, kind)
    }

    /// The same for a reader without numbers, which then need not link their formatting.
    pub fn put_text(
        &mut self,
        row: usize,
        column: usize,
        text: &str,
        kind: Kind,
    ) -> Result<(), Error> {
        if text.is_empty() {
            return Ok(());
        }
        self.reach(row.saturating_add(1))?;
        within(column.saturating_add(1), MAX_COLUMNS, "columns")?;
        let length = self.sheet().rows[row].len();
        self.spend((column + 1).saturating_sub(length))?;
        self.bytes += text.len();
        text_within(self.bytes)?;
        self.sheet().rows[row].set(column, text, kind);
        Ok(())
    }

    /// Grows the sheet to at least `rows` rows. An empty row counts as a cell.
    pub fn reach(&mut self, rows: usize) -> Result<(), Error> {
        let held = self.sheet().rows.len();
        if rows > held {
            within(rows, MAX_ROWS, "rows")?;
            self.spend(rows - held)?;
            self.sheet().rows.last_mut().map(Row::shrink_to_fit);
            self.sheet().rows.resize(rows, Row::default());
        }
        Ok(())
    }

    pub fn merge(&mut self, merge: Merge) -> Result<(), Error> {
        let Merge { left, top, right, bottom } = merge;
        if left <= right && top <= bottom && (left, top) != (right, bottom) && left < MAX_COLUMNS {
            self.spend(1)?;
            let (right, bottom) = (right.min(MAX_COLUMNS), bottom.min(MAX_ROWS).max(top));
            self.sheet().merges.push(Merge { right, bottom, ..merge });
        }
        Ok(())
    }

    pub fn hide_rows(&mut self, rows: Range<usize>) -> Result<(), Error> {
        let rows = rows.start..rows.end.min(MAX_ROWS);
        self.spend(rows.len())?;
        self.sheet().hidden_rows.extend(rows);
        Ok(())
    }

    pub fn hide_columns(&mut self, columns: Range<usize>) -> Result<(), Error> {
        let columns = columns.start..columns.end.min(MAX_COLUMNS);
        self.spend(columns.len())?;
        self.sheet().hidden_columns.extend(columns);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Sheet>, Error> {
        let mut area = 0usize;
        for sheet in &mut self.sheets {
            let (height, width) = (sheet.rows.len(), sheet.width());
            area = area.saturating_add(height.saturating_mul(width));
            sheet.merges.sort_unstable();
            for &Merge { left, top, bottom, .. } in &sheet.merges {
                // It is read, and may be written, once for each row.
                let copies = bottom.min(height).saturating_sub(top);
                self.bytes =
                    self.bytes.saturating_add(copies.saturating_mul(sheet.cell(top, left).len()));
            }
            sheet.hidden_rows.split_off(&height);
            sheet.hidden_columns.split_off(&width);
        }
        within(area, MAX_AREA, "cells")?;
        text_within(self.bytes)?;
        self.sheet();
        Ok(self.sheets)
    }

    fn format(&mut self, format: &str) -> u32 {
        if let Some(known) = self.formats.get(format) {
            return *known;
        }
        let position = self.formats.len() as u32;
        self.bytes += 2 * format.len();
        self.formats.insert(format.to_owned(), position);
        self.sheet().formats.push(format.to_owned());
        position
    }

    fn spend(&mut self, cells: usize) -> Result<(), Error> {
        self.cells += cells;
        within(self.cells, MAX_CELLS, "cells")
    }
}

pub(super) fn text_within(bytes: usize) -> Result<(), Error> {
    within(bytes.div_ceil(1 << 20), MAX_TEXT_BYTES >> 20, "MB of text")
}

pub(super) fn within(amount: usize, limit: usize, unit: &'static str) -> Result<(), Error> {
    if amount > limit { Err(Error::Limit(limit, unit)) } else { Ok(()) }
}
