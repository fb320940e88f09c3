//! Finding a sheet's columns of text.

use super::{
    Column, Layout,
    earlier::Earlier,
    header::{Header, filled, first_full_row, has_values, share, top_rows},
    layout::Section,
    pairing::{holds_codes, holds_only_codes, pair},
    titles::{Title, classify, classify_any, is_numbered, reads_like_text},
};
use crate::{SYSTEMS, system::System, table::Sheet};
use std::cmp::Reverse;

/// The most headers in a sheet that differ from its first.
const SECTIONS: usize = 1_000;

/// A column's position, and the system of its texts.
pub(super) type Text = (usize, &'static System);

/// Looks at one sheet for some systems' columns.
pub(super) struct Finder<'a> {
    systems: &'a [&'static System],
    sheet: &'a Sheet,
    width: usize,
    earlier: Earlier,
}

impl<'a> Finder<'a> {
    pub fn new(systems: &'a [&'static System], sheet: &'a Sheet) -> Self {
        Self { systems, sheet, width: sheet.width(), earlier: Earlier::find(systems, sheet) }
    }

    /// The columns that are the table's own.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|column| !self.earlier.has(*column))
    }

    /// The layout that a known title gives.
    pub fn by_title(&self) -> Option<Layout> {
        let first = first_full_row(self.sheet)?;
        let titled = |row: usize| {
            let header = Header::at(self.systems, self.sheet, row);
            // Below the first full row, 手术 is likelier a value than a title.
            let texts = self.titled(&header, row <= first);
            (!texts.is_empty()).then(|| self.layout(header, texts))
        };
        let is_heading = |row: usize| row < first && self.sheet.rows[row].len() == 1;
        top_rows(self.sheet).filter(|row| !is_heading(*row)).find_map(titled)
    }

    /// The columns that a header names. Unless it `is_likely` one, it must have a sure title.
    fn titled(&self, header: &Header, is_likely: bool) -> Vec<Text> {
        let top = header.rows.end;
        let titles: Vec<_> = self
            .own()
            .map(|column| (column, classify_any(self.systems, header.title(column))))
            .collect();
        let is_sure = titles.iter().any(|title| matches!(title.1, Title::Names(_)));
        let is_alone = filled(self.sheet, header.rows.start) == 1 + self.earlier.count()
            && !header.title(0).is_empty();
        // 其他操作 may hold only 导尿, and is no column of yes and no.
        let is_further = |column: usize| {
            let (words, all) = share(self.sheet, top, column, |cell| {
                cell.chars().filter(|c| c.is_alphabetic()).count() > 1
            });
            is_sure && is_numbered(header.title(column)) && words * 2 > all
        };
        let found = titles.iter().filter_map(|&(column, ref title)| {
            let system = self.titled_system(header, column)?;
            let is_text = match title {
                Title::Names(_) => true,
                Title::MaybeNames(_) if is_sure || is_likely => {
                    is_alone || self.holds_texts(top, (column, system)) || is_further(column)
                }
                _ => false,
            };
            let is_text = is_text && !holds_only_codes(system, self.sheet, top, column);
            is_text.then_some((column, system))
        });
        found.collect()
    }

    /// The system whose names a column's title announces. Its cells decide among several.
    fn titled_system(&self, header: &Header, column: usize) -> Option<&'static System> {
        let named = self.systems.iter().copied().filter(|system| {
            let title = classify(system, header.title(column));
            matches!(title, Title::Names(_) | Title::MaybeNames(_))
        });
        self.likeliest(named, header.rows.end, column)
    }

    /// The system of a column that the user wants coded.
    pub fn system_of(&self, header: &Header, column: usize) -> &'static System {
        let by_cells = || self.likeliest(self.systems.iter().copied(), header.rows.end, column);
        self.titled_system(header, column).or_else(by_cells).unwrap_or(SYSTEMS[0])
    }

    /// The system that most of a column's cells read like. A tie goes to the default, since a
    /// procedure's name often holds a disease's, and seldom the other way round.
    fn likeliest(
        &self,
        systems: impl Iterator<Item = &'static System>,
        top: usize,
        column: usize,
    ) -> Option<&'static System> {
        let mut systems: Vec<_> = systems.collect();
        systems.sort_by_cached_key(|system| {
            (Reverse(self.alike(top, (column, system)).0), *system != SYSTEMS[0])
        });
        systems.first().copied()
    }

    /// The column, if its cells from row `top` down read like the texts of one of the systems.
    pub fn by_cells(&self, top: usize, column: usize) -> Option<Text> {
        let rivals = self.systems.iter().copied().chain([SYSTEMS[0]]);
        let system = self.likeliest(rivals, top, column)?;
        (self.systems.contains(&system) && self.holds_texts(top, (column, system)))
            .then_some((column, system))
    }

    /// The layout that titles give for the systems that are not looked for.
    pub fn foreign(&self) -> Layout {
        let others: Vec<_> =
            SYSTEMS.into_iter().filter(|one| !self.systems.contains(one)).collect();
        Finder::new(&others, self.sheet).by_title().unwrap_or_default()
    }

    /// The layout of a sheet without a known title: every column that reads like a system's texts.
    pub fn by_content(&self) -> Layout {
        let first = first_full_row(self.sheet).filter(|first| first + 1 < self.sheet.rows.len());
        let is_value = |cell: &str| {
            self.systems.iter().any(|system| reads_like_text(system, cell))
                || cell.parse::<f64>().is_ok()
        };
        let titles =
            first.filter(|row| self.width > 1 && !self.sheet.rows[*row].iter().any(is_value));
        let header =
            self.earlier.header.or(titles).map(|row| Header::at(self.systems, self.sheet, row));
        let header = header.unwrap_or_default();
        let (is_only, foreign) = (self.own().count() == 1, self.foreign().columns);
        let free = self.own().filter(|column| foreign.iter().all(|other| other.text != *column));
        let texts = free.filter_map(|column| match is_only {
            true => Some((column, self.system_of(&header, column))),
            false => self.by_cells(header.rows.end, column),
        });
        let texts = texts.collect();
        self.layout(header, texts)
    }

    /// The layout of a sheet that has no titles and goes on where the one at `at` stopped.
    pub fn continuing(&self, (at, before): (usize, &Layout)) -> Option<Layout> {
        let (titles, first) = (&before.header.titles, first_full_row(self.sheet)?);
        let is_known =
            |cell: &str| !cell.is_empty() && titles.iter().any(|title| title == cell.trim());
        let has_digit = |cell: &str| cell.contains(|char: char| char.is_ascii_digit());
        let cells = || self.sheet.rows[first].iter();
        let is_data = has_values(self.systems, self.sheet, first)
            || cells().any(has_digit) && !cells().any(is_known);
        // A short last page may have only abbreviations.
        let is_alike = || {
            let has_shape = self.width > 1 && self.width == titles.len();
            has_shape && has_digit(self.sheet.cell(0, 0)) && self.by_content().columns.is_empty()
        };
        let has_texts =
            before.columns.iter().any(|column| self.holds_texts(0, (column.text, column.system)));
        if !is_data || self.own().any(|column| column >= titles.len()) || !(has_texts || is_alike())
        {
            return None;
        }
        let own = &self.earlier.columns;
        let is_same = own.first().is_some_and(|first| before.earlier.first() == Some(first));
        let earlier = if is_same { &before.earlier } else { own }.clone();
        Some(Layout {
            columns: before.columns.clone(),
            header: Header { rows: 0..0, titles: titles.clone() },
            sections: Vec::new(),
            continues: Some(before.continues.unwrap_or(at)),
            copies: self.earlier.copies(self.sheet, &earlier),
            earlier,
        })
    }

    /// The layout with these text columns, each paired with its codes.
    pub fn layout(&self, header: Header, texts: Vec<Text>) -> Layout {
        let mut layout =
            Layout { columns: self.paired(&header, &texts), header, ..Layout::default() };
        // A column that the user wants coded is theirs, wherever it came from.
        if !texts.iter().any(|text| self.earlier.columns.contains(&text.0)) {
            layout.earlier.clone_from(&self.earlier.columns);
            layout.copies = self.earlier.copies(self.sheet, &layout.earlier);
        }
        layout.sections = self.sections(&layout);
        layout
    }

    fn paired(&self, header: &Header, texts: &[Text]) -> Vec<Column> {
        let others: Vec<_> =
            self.own().filter(|column| texts.iter().all(|text| text.0 != *column)).collect();
        let of_system = |system: &&'static System| {
            let own = texts.iter().filter(|text| text.1 == *system).map(|text| text.0);
            pair(system, self.sheet, header, &Vec::from_iter(own), others.clone())
        };
        let mut columns: Vec<_> = self.systems.iter().flat_map(of_system).collect();
        columns.sort_by_key(|column| column.text);
        columns
    }

    /// Looks for the headers of further tables, which have a title of the first one's.
    fn sections(&self, layout: &Layout) -> Vec<Section> {
        let (mut sections, mut row, mut unlike) = (Vec::<Section>::new(), layout.first_row(), 0);
        let coded = layout.columns.first().map_or("", |column| layout.header.title(column.text));
        if layout.header.titles.len() < 2 || classify_any(self.systems, coded) == Title::Other {
            return sections;
        }
        let known = [layout.header.title(0), coded];
        while row < self.sheet.rows.len() && unlike < SECTIONS {
            let is_header =
                self.sheet.rows[row].iter().any(|cell| !cell.is_empty() && known.contains(&cell))
                    && filled(self.sheet, row) > 1
                    && !has_values(self.systems, self.sheet, row);
            if is_header && layout.repeats_header(self.sheet, row) {
                if sections.last().is_some_and(|last| last.columns.is_some()) {
                    sections.push(Section {
                        header: Header { rows: row..row + 1, ..layout.header.clone() },
                        columns: None,
                    });
                }
            } else if is_header {
                let header = Header::at(self.systems, self.sheet, row);
                let mut texts = self.titled(&header, true);
                if texts.is_empty() {
                    texts.extend(self.own().filter_map(|column| {
                        match header.title(column) == coded {
                            true => Some((column, layout.columns[0].system)),
                            false => self.by_cells(header.rows.end, column),
                        }
                    }));
                }
                // Their results go where those of the sheet's own columns do.
                let mut places: Vec<_> = layout.columns.iter().map(|own| own.system).collect();
                texts.retain(|text| {
                    let place = places.iter().position(|system| *system == text.1);
                    place.map(|at| places.remove(at)).is_some()
                });
                (row, unlike) = (header.rows.end - 1, unlike + 1);
                sections.push(Section { columns: Some(self.paired(&header, &texts)), header });
            }
            row += 1;
        }
        sections
    }

    /// The columns that a layout leaves out, though they look like texts or codes.
    pub fn passed_over(&self, layout: &Layout) -> Vec<usize> {
        let all = || {
            layout
                .columns
                .iter()
                .chain(layout.sections.iter().flat_map(|section| section.columns.iter().flatten()))
        };
        let is_used = |at: usize| all().any(|column| column.text == at || column.code == Some(at));
        let is_notable = |column: &usize| {
            let has_codes =
                |system: &&System| holds_codes(system, self.sheet, &layout.header, *column);
            self.titled_system(&layout.header, *column).is_some()
                || self.by_cells(layout.first_row(), *column).is_some()
                || self.systems.iter().any(has_codes)
        };
        self.own().filter(|column| !is_used(*column)).filter(is_notable).collect()
    }

    fn holds_texts(&self, top: usize, text: Text) -> bool {
        let (alike, all) = self.alike(top, text);
        alike > 0 && alike * 3 >= all
    }

    /// How many of a column's first cells read like the system's texts, and how many there are.
    fn alike(&self, top: usize, (column, system): Text) -> (usize, usize) {
        share(self.sheet, top, column, |cell| reads_like_text(system, cell))
    }
}
