//! A user's table, and the distinct texts in it.

use super::{
    Column, Layout,
    columns::{is_blank, top_rows},
    titles::plain,
};
use crate::table::{self, Sheet, column_letters};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Why it is unclear what to code. Each variant lists the columns to choose from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ColumnError {
    /// Neither a title nor the content points to a column.
    #[error("no column is titled or reads like procedure names; the columns are {0}")]
    NotFound(String),
    /// No title is known, and several columns read like procedures.
    #[error("several columns read like procedure names: {0}")]
    Ambiguous(String),
    /// The user named a column that the file lacks.
    #[error("there is no column {0:?}; the columns are {1}")]
    Unknown(String, String),
}

/// One cell of procedure text.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    /// The sheet's position.
    pub sheet: usize,
    /// The row, from 0.
    pub row: usize,
    /// The column.
    pub column: Column,
    /// The text as the file has it.
    pub text: &'a str,
    /// The code that the file already gives for it, or nothing.
    pub recorded: &'a str,
}

/// The cells that have one text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// The text, trimmed.
    pub text: String,
    /// How many cells have it.
    pub count: usize,
    /// The addresses of the first few, such as `C12`.
    pub places: Vec<String>,
    /// The distinct codes that the file gives for them.
    pub recorded: Vec<String>,
}

/// A table, with the columns to code.
#[derive(Clone, Debug)]
pub struct Import {
    sheets: Vec<Sheet>,
    layouts: Vec<Layout>,
    /// Set while the columns are only a guess among several.
    is_ambiguous: bool,
}

impl Import {
    /// Reads a file and looks for its procedure columns. [`Import::check`] says if it found them.
    pub fn read(bytes: &[u8]) -> Result<Self, table::Error> {
        let import = Self::new(table::read(bytes)?);
        if !table::is_workbook(bytes) && !bytes.contains(&b'\t') && import.is_split_list() {
            return Ok(Self::new(vec![table::read_list(bytes)?]));
        }
        Ok(import)
    }

    /// Looks for the procedure columns of `sheets`.
    pub fn new(sheets: Vec<Sheet>) -> Self {
        let titled: Vec<_> = sheets.iter().map(Layout::by_title).collect();
        let any_titled = titled.iter().any(Option::is_some);
        let several_sheets = sheets.iter().filter(|sheet| !sheet.rows.is_empty()).count() > 1;
        let layouts = sheets.iter().zip(titled).map(|(sheet, titled)| {
            titled.unwrap_or_else(|| {
                let mut guess = Layout::by_content(sheet);
                // Beside a real table, a few lines in one column are a cover or a note.
                if any_titled || several_sheets && sheet.width() == 1 && sheet.rows.len() < 4 {
                    guess.columns.clear();
                }
                guess
            })
        });
        let layouts: Vec<_> = layouts.collect();
        let is_ambiguous = !any_titled && layouts.iter().any(|layout| layout.columns.len() > 1);
        Self { sheets, layouts, is_ambiguous }
    }

    /// Takes the column with the most text in each sheet as one of whole notes.
    pub fn of_notes(sheets: Vec<Sheet>) -> Self {
        let mut import = Self::new(sheets);
        let longest = import.sheets.iter().enumerate().filter_map(|(at, sheet)| {
            let mut lengths = vec![0; sheet.width()];
            for row in &sheet.rows {
                lengths.iter_mut().zip(row).for_each(|(length, cell)| *length += cell.len());
            }
            Some((at, (0..lengths.len()).max_by_key(|column| lengths[*column])?))
        });
        import.choose(&longest.collect::<Vec<_>>());
        import
    }

    /// Whether this is a list of mentions that was wrongly cut at their commas.
    fn is_split_list(&self) -> bool {
        let (sheet, layout) = (&self.sheets[0], &self.layouts[0]);
        let starts_with_text = layout.columns.first().is_some_and(|column| column.text == 0);
        let is_ragged = || sheet.rows.iter().any(|row| row.len() == 1);
        let has_number = || sheet.rows.iter().flatten().any(|cell| cell.parse::<f64>().is_ok());
        let is_untitled = layout.header.is_none() && (is_ragged() || !has_number());
        let is_titled_once = layout.header.is_some_and(|row| sheet.rows[row].len() == 1);
        sheet.width() > 1 && starts_with_text && (is_untitled || is_titled_once)
    }

    /// Fails unless it is clear which columns to code.
    pub fn check(&self) -> Result<(), ColumnError> {
        if self.is_ambiguous {
            let is_guessed =
                |sheet: usize, at| self.layouts[sheet].columns.iter().any(|c| c.text == at);
            Err(ColumnError::Ambiguous(self.describe(is_guessed)))
        } else if self.layouts.iter().all(|layout| layout.columns.is_empty())
            && self.sheets.iter().any(|sheet| sheet.width() > 0)
        {
            Err(ColumnError::NotFound(self.describe(|_, _| true)))
        } else {
            Ok(())
        }
    }

    /// Codes the columns with these titles, letters or numbers (from 1), in every sheet.
    pub fn choose_named(&mut self, names: &[String]) -> Result<(), ColumnError> {
        let mut chosen = Vec::new();
        for name in names {
            let (wanted, before) = (plain(name), chosen.len());
            for (at, sheet) in self.sheets.iter().enumerate() {
                for row in self.layouts[at].header.into_iter().chain(top_rows(sheet)) {
                    let is_named = |column: &usize| plain(sheet.cell(row, *column)) == wanted;
                    let named: Vec<_> = (0..sheet.rows[row].len()).filter(is_named).collect();
                    let is_position = wanted.len() <= 2 && Some(row) != self.layouts[at].header;
                    if !named.is_empty() && !wanted.is_empty() && !is_position {
                        self.layouts[at].header = Some(row);
                        chosen.extend(named.into_iter().map(|column| (at, column)));
                        break;
                    }
                }
            }
            if chosen.len() == before {
                let is_named = |column: &usize| {
                    column_letters(*column).eq_ignore_ascii_case(name)
                        || name.parse() == Ok(column + 1)
                };
                for (at, sheet) in self.sheets.iter().enumerate() {
                    chosen.extend((0..sheet.width()).find(is_named).map(|column| (at, column)));
                }
            }
            if chosen.len() == before {
                return Err(ColumnError::Unknown(name.clone(), self.describe(|_, _| true)));
            }
        }
        self.choose(&chosen);
        Ok(())
    }

    /// Codes these columns, each given as a sheet's position and a column's.
    pub fn choose(&mut self, chosen: &[(usize, usize)]) {
        for (at, (sheet, layout)) in self.sheets.iter().zip(&mut self.layouts).enumerate() {
            let texts = (0..sheet.width()).filter(|column| chosen.contains(&(at, *column)));
            *layout = Layout::with_columns(sheet, layout.header, texts.collect());
        }
        self.is_ambiguous = false;
    }

    /// Every sheet, with its layout.
    pub fn sheets(&self) -> impl Iterator<Item = (&Sheet, &Layout)> {
        self.sheets.iter().zip(&self.layouts)
    }

    /// A column's title, or its letters where it has none.
    pub fn title(&self, sheet: usize, column: usize) -> String {
        let header = self.layouts[sheet].header;
        match header.map_or("", |row| self.sheets[sheet].cell(row, column).trim()) {
            "" => column_letters(column),
            title => title.to_owned(),
        }
    }

    /// Whether the file is one text a line and nothing else.
    pub fn is_list(&self) -> bool {
        matches!(&self.sheets[..], [sheet] if sheet.width() <= 1)
            && self.layouts[0].header.is_none()
    }

    /// The cells of one row that a record is owed for: the first text column's and any other that
    /// is filled. An empty row, a total, a repeated header or a row of rules or units has none.
    pub fn row_cells(&self, at: usize, row: usize) -> impl Iterator<Item = Cell<'_>> {
        let (sheet, layout) = (&self.sheets[at], &self.layouts[at]);
        let is_header = layout.header.is_some_and(|header| sheet.rows[header] == sheet.rows[row]);
        let is_total = ["合计", "总计", "Total"].contains(&sheet.cell(row, 0).trim());
        let is_data =
            row >= layout.first_row() && !is_header && !is_total && layout.has_values(sheet, row);
        let columns = layout.columns.iter().enumerate().filter(move |_| is_data);
        columns.filter_map(move |(position, &column)| {
            let text = sheet.cell(row, column.text);
            let recorded = column.code.map_or("", |code| sheet.cell(row, code).trim());
            let recorded = if is_blank(recorded) { "" } else { recorded };
            let is_owed = position == 0 || !is_blank(text) || !recorded.is_empty();
            is_owed.then_some(Cell { sheet: at, row, column, text, recorded })
        })
    }

    /// The cells of every row, in the file's order.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.sheets.iter().enumerate().flat_map(move |(at, sheet)| {
            (0..sheet.rows.len()).flat_map(move |row| self.row_cells(at, row))
        })
    }

    /// The distinct texts, in the order of their first cells. Blank cells and dashes have none.
    pub fn groups(&self) -> Vec<Group> {
        const PLACES: usize = 5;
        const RECORDED: usize = 50;
        let several = self.layouts.iter().filter(|layout| !layout.columns.is_empty()).count() > 1;
        let (mut groups, mut by_text) = (Vec::new(), FxHashMap::default());
        for cell in self.cells().filter(|cell| !is_blank(cell.text)) {
            let at = *by_text.entry(cell.text.trim()).or_insert_with(|| {
                groups.push(Group { text: cell.text.trim().to_owned(), ..Group::default() });
                groups.len() - 1
            });
            let group = &mut groups[at];
            group.count += 1;
            if group.places.len() < PLACES {
                let sheet = if several { &self.sheets[cell.sheet].name } else { "" };
                let (mark, letters) =
                    (if several { "!" } else { "" }, column_letters(cell.column.text));
                group.places.push(format!("{sheet}{mark}{letters}{}", cell.row + 1));
            }
            let is_new = !group.recorded.iter().any(|code| code == cell.recorded);
            if is_new && !cell.recorded.is_empty() && group.recorded.len() < RECORDED {
                group.recorded.push(cell.recorded.to_owned());
            }
        }
        groups
    }

    /// Lists columns for a message.
    fn describe(&self, wanted: impl Fn(usize, usize) -> bool) -> String {
        const LISTED: usize = 20;
        let all = self.sheets.iter().enumerate();
        let all = all.flat_map(|(at, sheet)| (0..sheet.width()).map(move |column| (at, column)));
        let names = all.filter(|(at, column)| wanted(*at, *column)).map(|(at, column)| {
            let (letters, title) = (column_letters(column), self.title(at, column));
            let short: String = title.chars().take(20).filter(|c| !c.is_control()).collect();
            if letters == title { letters } else { format!("{letters} ({short})") }
        });
        let mut names: Vec<_> = names.take(LISTED + 1).collect();
        if let Some(last) = names.get_mut(LISTED) {
            *last = "…".to_owned();
        }
        names.join(", ")
    }
}
