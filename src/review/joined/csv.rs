//! The coded sheets as one csv.

use super::{Joined, own_title};
use crate::table::CsvWriter;
use rustc_hash::FxHashMap;
use std::io;

/// The columns of several sheets, each title once, in the order in which they first come.
#[derive(Default)]
struct Union<'a> {
    titles: Vec<&'a str>,
    /// The position of a title's first, second, … column. Untitled ones count as one title.
    positions: FxHashMap<(&'a str, usize), usize>,
}

impl<'a> Union<'a> {
    /// Takes one sheet's titles, and returns their positions.
    fn add(&mut self, titles: impl Iterator<Item = &'a str>) -> Vec<usize> {
        let mut seen = FxHashMap::<_, usize>::default();
        let position = |title| {
            let nth = *seen.entry(title).and_modify(|count| *count += 1).or_default();
            *self.positions.entry((title, nth)).or_insert_with(|| {
                self.titles.push(title);
                self.titles.len() - 1
            })
        };
        titles.map(position).collect()
    }
}

/// Where a sheet's cells go.
struct Places {
    sheet: usize,
    /// Each of its own columns, and its position.
    own: Vec<(usize, usize)>,
    added: Vec<usize>,
}

impl Joined<'_> {
    pub fn csv(&self, out: impl io::Write) -> io::Result<()> {
        let (mut own, mut added) = (Union::default(), Union::default());
        let written = self
            .import
            .sheets()
            .enumerate()
            .filter(|(_, (sheet, layout))| !sheet.is_hidden() && !layout.columns.is_empty());
        let places = written.map(|(at, (sheet, layout))| {
            let columns: Vec<_> =
                (0..sheet.width()).filter(|column| !layout.earlier.contains(column)).collect();
            let positions =
                own.add(columns.iter().map(|column| own_title(layout, columns.len(), *column)));
            let added = added.add(self.titles[at].iter().map(|added| added.title.as_str()));
            Places { sheet: at, own: columns.into_iter().zip(positions).collect(), added }
        });
        let places: Vec<_> = places.collect();
        let (width, mut writer) = (own.titles.len(), CsvWriter::new(out)?);
        let titles: Vec<_> = own.titles.into_iter().chain(added.titles).collect();
        for (nth, places) in places.iter().enumerate() {
            let (sheet, layout) =
                (&*self.import.sheets[places.sheet], &self.import.layouts[places.sheet]);
            // What stands above the first header stays there, and the other headers are left out.
            let top = if nth == 0 { 0 } else { layout.first_row() };
            if nth == 0 && layout.header_row().is_none() {
                writer.row(titles.iter().copied())?;
            }
            for row in top..sheet.rows.len() {
                if layout.header.rows.contains(&row) {
                    if row == layout.header.rows.start {
                        writer.row(titles.iter().copied())?;
                    }
                    continue;
                }
                for (line, results) in self.lines_of(places.sheet, row).iter().enumerate() {
                    let mut cells = vec![""; titles.len()];
                    for &(column, position) in &places.own {
                        let source = self.source((sheet, layout), row, column, line);
                        cells[position] = source.map_or("", |row| sheet.cell(row, column));
                    }
                    for (position, cell) in places.added.iter().zip(results) {
                        cells[width + position] = cell;
                    }
                    writer.row(cells)?;
                }
            }
        }
        writer.flush()
    }
}
