//! Finding a sheet's columns of text.

use super::{
    Column, Layout,
    earlier::Earlier,
    header::{Header, filled, first_full_row, has_values, share, top_rows},
    layout::Section,
    pairing::{holds_codes, pair},
    titles::{Title, classify, is_numbered, reads_like_text},
};
use crate::{system::System, table::Sheet};

/// The most headers in a sheet that differ from its first.
const SECTIONS: usize = 1_000;

/// Looks at one sheet for one system's columns.
pub(super) struct Finder<'a> {
    system: &'a System,
    sheet: &'a Sheet,
    width: usize,
    earlier: Earlier,
}

impl<'a> Finder<'a> {
    pub fn new(system: &'a System, sheet: &'a Sheet) -> Self {
        Self { system, sheet, width: sheet.width(), earlier: Earlier::find(sheet) }
    }

    /// The columns that are the table's own.
    pub fn own(&self) -> impl Iterator<Item = usize> {
        (0..self.width).filter(|column| self.earlier.columns.binary_search(column).is_err())
    }

    /// The layout that a known title gives.
    pub fn by_title(&self) -> Option<Layout> {
        let first = first_full_row(self.sheet)?;
        let titled = |row: usize| {
            let header = Header::at(self.system, self.sheet, row);
            // Below the first full row, 手术 is likelier a value than a title.
            let texts = self.titled(&header, row <= first);
            (!texts.is_empty()).then(|| self.layout(header, texts))
        };
        let is_heading = |row: usize| row < first && self.sheet.rows[row].len() == 1;
        top_rows(self.sheet).filter(|row| !is_heading(*row)).find_map(titled)
    }

    /// The columns that a header names. Unless it `is_likely` one, it must have a sure title.
    fn titled(&self, header: &Header, is_likely: bool) -> Vec<usize> {
        let titles: Vec<_> = self
            .own()
            .map(|column| (column, classify(self.system, header.title(column))))
            .collect();
        let is_sure = titles.iter().any(|title| matches!(title.1, Title::Names(_)));
        let is_alone = filled(self.sheet, header.rows.start) == 1 + self.earlier.columns.len()
            && !header.title(0).is_empty();
        // 其他操作 may hold only 导尿, and is no column of yes and no.
        let is_further = |column: usize| {
            let (words, all) = share(self.sheet, header.rows.end, column, |cell| {
                cell.chars().filter(|c| c.is_alphabetic()).count() > 1
            });
            is_sure && is_numbered(header.title(column)) && words * 2 > all
        };
        let found = titles.iter().filter(|(column, title)| match title {
            Title::Names(_) => true,
            Title::MaybeNames(_) if is_sure || is_likely => {
                is_alone || self.holds_texts(header.rows.end, *column) || is_further(*column)
            }
            _ => false,
        });
        found.map(|found| found.0).collect()
    }

    /// The layout of a sheet without a known title: every column that reads like the system's texts.
    pub fn by_content(&self) -> Layout {
        let first = first_full_row(self.sheet).filter(|first| first + 1 < self.sheet.rows.len());
        let is_value =
            |cell: &str| reads_like_text(self.system, cell) || cell.parse::<f64>().is_ok();
        let titles =
            first.filter(|row| self.width > 1 && !self.sheet.rows[*row].iter().any(is_value));
        let header =
            self.earlier.header.or(titles).map(|row| Header::at(self.system, self.sheet, row));
        let header = header.unwrap_or_default();
        let is_only = self.own().count() == 1;
        let texts =
            self.own().filter(|column| is_only || self.holds_texts(header.rows.end, *column));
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
        let is_data = has_values(self.system, self.sheet, first)
            || cells().any(has_digit) && !cells().any(is_known);
        // A short last page may have only abbreviations.
        let is_alike = || {
            let has_shape = self.width > 1 && self.width == titles.len();
            has_shape && has_digit(self.sheet.cell(0, 0)) && self.by_content().columns.is_empty()
        };
        let has_texts = before.columns.iter().any(|column| self.holds_texts(0, column.text));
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
    pub fn layout(&self, header: Header, texts: Vec<usize>) -> Layout {
        let mut layout =
            Layout { columns: self.paired(&header, &texts), header, ..Layout::default() };
        // A column that the user wants coded is theirs, wherever it came from.
        if !texts.iter().any(|text| self.earlier.columns.contains(text)) {
            layout.earlier.clone_from(&self.earlier.columns);
            layout.copies = self.earlier.copies(self.sheet, &layout.earlier);
        }
        layout.sections = self.sections(&layout);
        layout
    }

    fn paired(&self, header: &Header, texts: &[usize]) -> Vec<Column> {
        let others = self.own().filter(|column| !texts.contains(column));
        pair(self.system, self.sheet, header, texts, others.collect())
    }

    /// Looks for the headers of further tables, which have a title of the first one's.
    fn sections(&self, layout: &Layout) -> Vec<Section> {
        let (mut sections, mut row, mut unlike) = (Vec::<Section>::new(), layout.first_row(), 0);
        let coded = layout.columns.first().map_or("", |column| layout.header.title(column.text));
        if layout.header.titles.len() < 2 || classify(self.system, coded) == Title::Other {
            return sections;
        }
        let known = [layout.header.title(0), coded];
        while row < self.sheet.rows.len() && unlike < SECTIONS {
            let is_header =
                self.sheet.rows[row].iter().any(|cell| !cell.is_empty() && known.contains(&cell))
                    && filled(self.sheet, row) > 1
                    && !has_values(self.system, self.sheet, row);
            if is_header && layout.repeats_header(self.sheet, row) {
                if sections.last().is_some_and(|last| last.columns.is_some()) {
                    sections.push(Section {
                        header: Header { rows: row..row + 1, ..layout.header.clone() },
                        columns: None,
                    });
                }
            } else if is_header {
                let header = Header::at(self.system, self.sheet, row);
                let mut texts = self.titled(&header, true);
                if texts.is_empty() {
                    texts.extend(self.own().filter(|column| {
                        header.title(*column) == coded || self.holds_texts(header.rows.end, *column)
                    }));
                }
                texts.truncate(layout.columns.len());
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
            matches!(
                classify(self.system, layout.header.title(*column)),
                Title::Names(_) | Title::MaybeNames(_)
            ) || self.holds_texts(layout.first_row(), *column)
                || holds_codes(self.system, self.sheet, &layout.header, *column)
        };
        self.own().filter(|column| !is_used(*column)).filter(is_notable).collect()
    }

    pub fn holds_texts(&self, top: usize, column: usize) -> bool {
        let (alike, all) =
            share(self.sheet, top, column, |cell| reads_like_text(self.system, cell));
        alike > 0 && alike * 3 >= all
    }
}
