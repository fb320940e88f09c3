//! Every sheet as a workbook: the user's own with our columns added, or else a new one.

use super::{Joined, own_title};
use crate::{
    SYSTEMS,
    review::{
        Layout,
        pairing::{holds_codes, holds_full_codes},
        titles::{is_amount, is_identifier},
    },
    table::{
        Error, Merge, Sheet, Typing, Value,
        xlsx::{self, Addition, Look, Writer},
    },
};
use std::ops::Range;

/// One sheet's added columns.
struct Columns<'a> {
    joined: &'a Joined<'a>,
    at: usize,
    sheet: &'a Sheet,
    layout: &'a Layout,
    /// Those of an earlier export, then as many free ones as are still needed.
    positions: Vec<usize>,
    titles: Vec<String>,
}

impl Addition for Columns<'_> {
    fn columns(&self) -> &[usize] {
        &self.positions
    }

    fn titles(&self) -> &[String] {
        &self.titles
    }

    fn rows(&self) -> Range<usize> {
        self.layout.header_row().unwrap_or(0)..self.sheet.rows.len()
    }

    fn header(&self) -> Option<usize> {
        self.layout.header_row()
    }

    fn sheet(&self) -> &Sheet {
        self.sheet
    }

    fn cells(&self, row: usize, put: &mut dyn FnMut(Value)) {
        if self.header() == Some(row) {
            return self.titles.iter().for_each(|title| put(Value::Text(title)));
        }
        for line in (self.joined.lines)(self.at, row) {
            self.joined.titles[self.at]
                .iter()
                .zip(&line)
                .for_each(|(added, cell)| put(added.value(cell)));
        }
    }
}

impl Joined<'_> {
    /// Fails if a sheet does not fit Excel, even with the fewest lines that its rows can become.
    pub fn check_xlsx(&self) -> Result<(), Error> {
        for columns in self.columns() {
            let Columns { at, sheet, .. } = columns;
            let last = columns.positions.last().copied().unwrap_or(0);
            xlsx::check((0, last), "", || sheet.place(columns.rows().start))?;
            let mut lines = 0;
            for (row, cells) in sheet.rows.iter().enumerate() {
                lines += if self.is_one_to_one {
                    1
                } else {
                    self.import.row_cells(at, row).count().max(1)
                };
                let longest = cells.iter().max_by_key(|cell| cell.len()).unwrap_or_default();
                xlsx::check((lines - 1, 0), longest, || sheet.place(row))?;
            }
        }
        Ok(())
    }

    pub fn xlsx(&self) -> Result<Vec<u8>, Error> {
        self.check_xlsx()?;
        if let Some(workbook) = self.import.workbook.as_ref().filter(|_| self.is_one_to_one) {
            let additions: Vec<_> = self
                .columns()
                .map(|columns| (!columns.titles.is_empty()).then_some(columns))
                .collect();
            if let Some(extended) = xlsx::extend(workbook, &additions, &self.import.sheets)? {
                return Ok(extended);
            }
        }
        let mut writer = Writer::default();
        self.columns().try_for_each(|columns| columns.write(&mut writer))?;
        writer.finish()
    }

    fn columns(&self) -> impl Iterator<Item = Columns<'_>> {
        let free = |at: usize| {
            self.import.sheets[at].free_column(self.import.layouts[at].header_row().unwrap_or(0))
        };
        self.import.sheets().enumerate().map(move |(at, (sheet, layout))| {
            let titles: Vec<_> = self.titles[at].iter().map(|added| added.title.clone()).collect();
            let mut positions = if titles.is_empty() { Vec::new() } else { layout.earlier.clone() };
            // A continuation has its results under the titles of the sheet that it continues.
            let free = layout
                .continues
                .map_or(0, free)
                .max(free(at))
                .max(positions.last().map_or(0, |last| last + 1));
            positions.extend((free..).take(titles.len().saturating_sub(positions.len())));
            Columns { joined: self, at, sheet, layout, positions, titles }
        })
    }
}

impl Columns<'_> {
    /// Writes the sheet anew.
    fn write(&self, writer: &mut Writer) -> Result<(), Error> {
        let Self { joined, at, sheet, layout, .. } = *self;
        let own_width = sheet.width();
        let width = self.positions.last().map_or(0, |last| last + 1).max(own_width);
        let lacks_header =
            layout.header_row().is_none() && layout.continues.is_none() && !self.titles.is_empty();
        // Below the header, rows that become several lines would tear their merges.
        let is_whole = |merge: &&Merge| {
            joined.is_one_to_one || self.titles.is_empty() || merge.bottom < layout.first_row()
        };
        let shift = usize::from(lacks_header);
        let merges: Vec<_> = (sheet.merges().iter().filter(is_whole))
            .map(|merge| Merge {
                top: merge.top + shift,
                bottom: merge.bottom + shift,
                right: merge.right.min(self.merge_edge(merge)),
                ..*merge
            })
            .collect();
        let mut titles: Vec<_> =
            (0..width).map(|column| own_title(layout, own_width, column)).collect();
        for (nth, position) in self.positions.iter().enumerate() {
            titles[*position] = self.titles.get(nth).map_or("", String::as_str);
        }
        let is_ours = |column: usize| self.positions.binary_search(&column).is_ok();
        let looks = titles.iter().enumerate().map(|(column, title)| {
            (xlsx::width_for(title), sheet.hidden_columns.contains(&column) && !is_ours(column))
        });
        let header = if lacks_header { Some(0) } else { layout.header_row() };
        writer.sheet(&Look {
            name: &sheet.name,
            visibility: sheet.visibility,
            columns: looks.collect(),
            header,
            merges: &merges,
        })?;
        if lacks_header {
            writer.row(titles.iter().map(|title| Value::Text(title)), false, || sheet.place(0))?;
        }
        let typings = self.typings();
        for row in 0..sheet.rows.len() {
            let is_header = layout.header_row() == Some(row);
            let lines =
                if is_header { vec![self.titles.clone()] } else { joined.lines_of(at, row) };
            for (line, results) in lines.iter().enumerate() {
                let own = |column: usize| {
                    let is_merged = joined.is_one_to_one || self.titles.is_empty();
                    let source = if is_merged {
                        Some(row)
                    } else {
                        joined.source((sheet, layout), row, column, line)
                    };
                    let value = source.map_or(Value::EMPTY, |row| sheet.value(row, column));
                    if row < layout.first_row() { value } else { typings[column].apply(value) }
                };
                let mut values: Vec<_> = (0..own_width).map(own).collect();
                values.resize(width, Value::EMPTY);
                for (nth, position) in
                    self.positions.iter().enumerate().filter(|_| self.rows().contains(&row))
                {
                    let added = joined.titles[at].get(nth).zip(results.get(nth));
                    values[*position] =
                        added.map_or(Value::EMPTY, |(added, cell)| added.value(cell));
                }
                writer.row(values, sheet.hidden_rows.contains(&row), || sheet.place(row))?;
            }
        }
        if let Some(made) = &sheet.made {
            for (row, cells) in (1..).zip(made.rows.rows()) {
                writer.row(made.values(&cells), false, || sheet.place(row))?;
            }
        }
        Ok(())
    }

    /// The last column that a merge may reach without covering one of ours.
    fn merge_edge(&self, merge: &Merge) -> usize {
        let ours = self
            .positions
            .iter()
            .find(|column| **column > merge.left && merge.bottom >= self.rows().start);
        ours.map_or(usize::MAX, |column| column - 1)
    }

    fn typings(&self) -> Vec<Typing> {
        let mut typings = Typing::of_columns(self.sheet, self.layout.first_row());
        for (at, typing) in typings.iter_mut().enumerate() {
            let is_coded = self
                .layout
                .columns
                .iter()
                .any(|column| column.text == at || column.code == Some(at));
            let header = &self.layout.header;
            // Procedure codes keep their zeros also where only diagnoses are coded.
            let has_codes = SYSTEMS.iter().chain(&self.joined.import.sought).any(|system| {
                holds_codes(system, self.sheet, header, at)
                    || !is_amount(header.title(at))
                        && holds_full_codes(system, self.sheet, header.rows.end, at)
            });
            if is_coded || has_codes || is_identifier(header.title(at)) {
                *typing = Typing::NO_NUMBERS;
            }
        }
        typings
    }
}
