//! A user's table, and the distinct texts in it.

use super::{
    Column, Decisions, Layout, Role, Stays, Wording,
    columns::Finder,
    header::{Header, top_rows},
    stays::FixedCells,
    titles::{is_blank, plain},
};
use crate::{
    system::System,
    table::{self, Sheet, column_letters},
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Beside other sheets, fewer lines in one column are a cover or a note.
const COVER_ROWS: usize = 4;

/// Why it is unclear what to code. Each variant ends with the columns to choose from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ColumnError {
    /// Neither a title nor the content points to a column of such things.
    #[error("no column is titled or reads like {0} names; the columns are {1}")]
    NotFound(String, String),
    /// The only columns of text are titled for this system, which is not looked for.
    #[error("found no column of {0} names; there are {noun} names in {2}", noun = .1.noun.english)]
    OtherSystem(String, &'static System, String),
    /// No title is known, and several columns read like such things.
    #[error("several columns read like {0} names: {1}")]
    Ambiguous(String, String),
    /// The user named a column that the file lacks.
    #[error("there is no column {0:?}; the columns are {1}")]
    Unknown(String, String),
    /// The user named more columns of codes than there are columns to code.
    #[error("there are more columns of codes than columns to code, which are {0}")]
    Unpaired(String),
}

/// One cell of text to code.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    /// The sheet's position.
    pub sheet: usize,
    /// The row, from 0.
    pub row: usize,
    /// The column.
    pub column: Column,
    /// Its position among the coded columns of its system.
    pub nth: usize,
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
    /// The systems that columns are looked for in.
    pub(super) sought: Vec<&'static System>,
    pub(super) sheets: Vec<Arc<Sheet>>,
    pub(super) layouts: Vec<Layout>,
    /// The file, if it is a workbook that an export may add its columns to.
    pub(super) workbook: Option<Vec<u8>>,
    /// What an export says of single cells, in place of their text's answer.
    pub(super) fixed: FixedCells,
    /// Set while the columns are only a guess among several.
    is_ambiguous: bool,
}

impl Import {
    /// Reads a file and looks for a system's columns. [`Import::check`] says if it found them.
    pub fn read(system: &'static System, bytes: &[u8]) -> Result<Self, table::Error> {
        Self::read_for(&[system], bytes)
    }

    /// The same for several systems. Each column's title, or else its content, gives its system.
    pub fn read_for(systems: &[&'static System], bytes: &[u8]) -> Result<Self, table::Error> {
        let mut import = Self::new_for(systems, table::read(bytes)?);
        if table::is_text(bytes) && !bytes.contains(&b'\t') && import.is_split_list() {
            return Ok(Self::new_for(systems, vec![table::read_list(bytes)?]));
        }
        import.workbook = bytes.starts_with(b"PK").then(|| bytes.to_vec());
        Ok(import)
    }

    /// A table whose layouts are known.
    pub(super) fn laid_out(
        sheets: Vec<Arc<Sheet>>,
        layouts: Vec<Layout>,
        workbook: Option<Vec<u8>>,
    ) -> Self {
        let (sought, fixed) = Default::default();
        Self { sought, sheets, layouts, workbook, fixed, is_ambiguous: false }
    }

    /// The same table, read as stays.
    pub fn stays(&self) -> Stays {
        Stays::sharing(self.sheets.clone())
    }

    /// Has an export show the codes that people fixed in single stays. `roles` are those that
    /// [`Stays::set_roles`] was given.
    pub fn use_fixes(&mut self, decisions: &Decisions, roles: &[(usize, usize, Role)]) {
        if decisions.iter().any(|one| one.row.is_some()) {
            let mut stays = self.stays();
            if !roles.is_empty() {
                stays.set_roles(roles);
            }
            self.fixed = stays.fixed_cells(decisions);
        }
    }

    /// Looks for a system's columns in `sheets`. Hidden sheets are passed over.
    pub fn new(system: &'static System, sheets: Vec<Sheet>) -> Self {
        Self::new_for(&[system], sheets)
    }

    /// The same for several systems.
    pub fn new_for(systems: &[&'static System], sheets: Vec<Sheet>) -> Self {
        let mut sought = Vec::new();
        systems.iter().for_each(|system| add_new(&mut sought, system));
        let finders: Vec<_> = sheets.iter().map(|sheet| Finder::new(&sought, sheet)).collect();
        let titled: Vec<_> = finders.iter().map(Finder::by_title).collect();
        let any_titled = sheets
            .iter()
            .zip(&titled)
            .any(|(sheet, titled)| titled.is_some() && !sheet.is_hidden());
        let several =
            sheets.iter().filter(|sheet| !sheet.rows.is_empty() && !sheet.is_hidden()).count() > 1;
        let (mut layouts, mut is_ambiguous) = (Vec::<Layout>::new(), false);
        for ((sheet, finder), titled) in sheets.iter().zip(&finders).zip(titled) {
            let before = layouts.iter().enumerate().rfind(|(_, layout)| !layout.columns.is_empty());
            let mut layout = titled.or_else(|| finder.continuing(before?)).unwrap_or_else(|| {
                let mut guess = finder.by_content();
                let is_cover = several
                    && finder.own().count() == 1
                    && (sheet.rows.len() < COVER_ROWS
                        || any_titled && finder.by_cells(0, 0).is_none());
                // Codes beside each column show that all of them are meant.
                let is_unclear = guess.columns.iter().any(|column| {
                    column.code.is_none() && guess.columns_of(column.system).count() > 1
                });
                if is_cover || is_unclear && any_titled {
                    guess.columns.clear();
                }
                is_ambiguous |= is_unclear && !any_titled && !sheet.is_hidden();
                guess
            });
            if sheet.is_hidden() {
                layout.columns.clear();
            }
            layouts.push(layout);
        }
        let sheets = sheets.into_iter().map(Arc::new).collect();
        Self { sought, is_ambiguous, ..Self::laid_out(sheets, layouts, None) }
    }

    /// Takes the column with the most text in each sheet as one of whole notes.
    pub fn of_notes(system: &'static System, sheets: Vec<Sheet>) -> Self {
        let mut import = Self::new(system, sheets);
        let longest = import.shown().filter_map(|(at, sheet)| {
            let mut lengths = vec![0; sheet.width()];
            for row in &sheet.rows {
                lengths.iter_mut().zip(row.iter()).for_each(|(length, cell)| *length += cell.len());
            }
            let own =
                (0..lengths.len()).filter(|column| !import.layouts[at].earlier.contains(column));
            Some((at, own.max_by_key(|column| lengths[*column])?))
        });
        import.choose(&longest.collect::<Vec<_>>());
        import
    }

    /// Whether this is a list of mentions that was wrongly cut at their commas.
    fn is_split_list(&self) -> bool {
        let (sheet, layout) = (&self.sheets[0], &self.layouts[0]);
        let starts_with_text = layout.columns.first().is_some_and(|column| column.text == 0);
        let is_ragged = || sheet.rows.iter().any(|row| row.len() == 1);
        let has_number =
            || sheet.rows.iter().flat_map(|row| row.iter()).any(|cell| cell.parse::<f64>().is_ok());
        let is_untitled = layout.header_row().is_none() && (is_ragged() || !has_number());
        let is_titled_once = layout.header_row().is_some_and(|row| sheet.rows[row].len() == 1);
        sheet.width() > 1 && starts_with_text && (is_untitled || is_titled_once)
    }

    /// Fails unless it is clear which columns to code.
    pub fn check(&self) -> Result<(), ColumnError> {
        let noun = self.noun(Wording::English);
        if self.is_ambiguous {
            Err(ColumnError::Ambiguous(noun, self.describe(|sheet, at| self.is_coded(sheet, at))))
        } else if self.layouts.iter().all(|layout| layout.columns.is_empty())
            && self.sheets.iter().any(|sheet| sheet.width() > 0)
        {
            let foreign = self.shown().find_map(|(_, sheet)| {
                let Layout { columns, header, .. } = Finder::new(&self.sought, sheet).foreign();
                let first = columns.first()?;
                Some((first.system, Sheet::label(first.text, header.title(first.text))))
            });
            Err(match foreign {
                Some((system, column)) => ColumnError::OtherSystem(noun, system, column),
                None => ColumnError::NotFound(noun, self.describe(|_, _| true)),
            })
        } else {
            Ok(())
        }
    }

    /// What the things that are looked for are called.
    pub(super) fn noun(&self, wording: Wording) -> String {
        let nouns = self.sought.iter().map(|system| [system.noun.english, system.noun.chinese]);
        Vec::from_iter(nouns.map(|noun| wording.say(noun))).join(wording.say([" or ", "或"]))
    }

    /// The systems that have columns to code, in the order in which they were asked for.
    pub fn systems(&self) -> Vec<&'static System> {
        let is_coded = |system: &&System| {
            self.layouts.iter().any(|layout| layout.columns_of(system).next().is_some())
        };
        self.sought.iter().copied().filter(is_coded).collect()
    }

    /// Codes the columns with these titles, letters or numbers (from 1), in every shown sheet.
    pub fn choose_named(&mut self, names: &[String]) -> Result<(), ColumnError> {
        let mut chosen = Vec::new();
        for name in names {
            self.adopt_header(name);
            chosen.extend(self.named(name)?);
        }
        self.choose(&chosen);
        Ok(())
    }

    /// Audits the columns with these titles, letters or numbers: the first against the leftmost
    /// column that is coded, and so on. `none` stands for no column.
    pub fn pair_named(&mut self, names: &[String]) -> Result<(), ColumnError> {
        if self.layouts.iter().all(|layout| layout.columns.len() < names.len()) {
            return Err(ColumnError::Unpaired(self.describe(|sheet, at| self.is_coded(sheet, at))));
        }
        for (nth, name) in names.iter().enumerate() {
            let named = if name == "none" { Vec::new() } else { self.named(name)? };
            for (at, layout) in self.layouts.iter_mut().enumerate() {
                if let Some(column) = layout.columns.get_mut(nth) {
                    column.code = named.iter().find(|place| place.0 == at).map(|place| place.1);
                }
            }
        }
        Ok(())
    }

    /// Codes these columns, each given as a sheet's position and a column's. Among several
    /// systems, a column's title or else its content chooses.
    pub fn choose(&mut self, chosen: &[(usize, usize)]) {
        let mut all = Vec::new();
        for (at, (sheet, layout)) in self.sheets().enumerate() {
            let finder = Finder::new(&self.sought, sheet);
            let own = chosen.iter().filter(|place| place.0 == at);
            all.extend(own.map(|place| (at, place.1, finder.system_of(&layout.header, place.1))));
        }
        self.choose_for(&all);
    }

    /// The same, with each column's system.
    pub fn choose_for(&mut self, chosen: &[(usize, usize, &'static System)]) {
        chosen.iter().for_each(|place| add_new(&mut self.sought, place.2));
        for (at, (sheet, layout)) in self.sheets.iter().zip(&mut self.layouts).enumerate() {
            let texts = (0..sheet.width()).filter_map(|column| {
                let place = chosen.iter().find(|place| (place.0, place.1) == (at, column))?;
                Some((column, place.2))
            });
            let chosen =
                Finder::new(&self.sought, sheet).layout(layout.header.clone(), texts.collect());
            *layout = Layout { continues: layout.continues, ..chosen };
        }
        self.is_ambiguous = false;
    }

    /// Audits the column `code`, or none, against a column that is coded.
    pub fn pair(&mut self, sheet: usize, text: usize, code: Option<usize>) {
        let columns =
            self.layouts.get_mut(sheet).into_iter().flat_map(|layout| &mut layout.columns);
        columns.filter(|column| column.text == text).for_each(|column| column.code = code);
    }

    /// Audits no column.
    pub fn unpair(&mut self) {
        self.layouts
            .iter_mut()
            .flat_map(|layout| &mut layout.columns)
            .for_each(|column| column.code = None);
    }

    /// In each sheet that has the title `name` near its top and not in its header, makes that row
    /// the header.
    fn adopt_header(&mut self, name: &str) {
        let wanted = plain(name);
        // A short name may be a column's letters or number.
        let is_named = |title: &str| wanted.len() > 2 && plain(title) == wanted;
        for (sheet, layout) in self.sheets.iter().zip(&mut self.layouts) {
            if !layout.header.titles.iter().any(|title| is_named(title))
                && let Some(row) = top_rows(sheet).find(|row| sheet.rows[*row].iter().any(is_named))
                && !layout.header.rows.contains(&row)
            {
                (layout.header, layout.continues) = (Header::at(&self.sought, sheet, row), None);
            }
        }
    }

    /// The sheets and columns that a title names or, failing that, letters or a number.
    fn named(&self, name: &str) -> Result<Vec<(usize, usize)>, ColumnError> {
        let wanted = plain(name);
        let all = || {
            self.shown().flat_map(|(at, sheet)| (0..sheet.width()).map(move |column| (at, column)))
        };
        let is_titled = |&(at, column): &(usize, usize)| {
            let header = &self.layouts[at].header;
            let cells = header.rows.clone().map(|row| self.sheets[at].cell(row, column));
            !wanted.is_empty()
                && cells.chain([header.title(column)]).any(|title| plain(title) == wanted)
        };
        let is_placed = |&(_, column): &(usize, usize)| {
            column_letters(column).eq_ignore_ascii_case(name) || name.parse() == Ok(column + 1)
        };
        let titled: Vec<_> = all().filter(is_titled).collect();
        let named = if titled.is_empty() { all().filter(is_placed).collect() } else { titled };
        match named.is_empty() {
            true => Err(ColumnError::Unknown(name.to_owned(), self.describe(|_, _| true))),
            false => Ok(named),
        }
    }

    fn shown(&self) -> impl Iterator<Item = (usize, &Sheet)> {
        self.sheets.iter().map(Arc::as_ref).enumerate().filter(|(_, sheet)| !sheet.is_hidden())
    }

    fn is_coded(&self, sheet: usize, at: usize) -> bool {
        self.layouts[sheet].columns.iter().any(|column| column.text == at)
    }

    /// Every sheet, with its layout.
    pub fn sheets(&self) -> impl Iterator<Item = (&Sheet, &Layout)> {
        self.sheets.iter().map(Arc::as_ref).zip(&self.layouts)
    }

    /// A column's title, or its letters where it has none.
    pub fn title(&self, sheet: usize, column: usize) -> String {
        self.layouts[sheet].header.title_or_letters(column)
    }

    /// The same for a cell's column, by the header that the cell stands under.
    pub fn title_of(&self, cell: Cell) -> String {
        self.layouts[cell.sheet].at(cell.row).0.title_or_letters(cell.column.text)
    }

    /// Whether the file is one text a line and nothing else.
    pub fn is_list(&self) -> bool {
        matches!(&self.sheets[..], [sheet] if sheet.width() <= 1)
            && self.layouts[0].header_row().is_none()
    }

    /// The cells of one row that a record is owed for: those of each system's first column, and any
    /// other that is filled. A row that is no record, such as a total or a repeated header, has none.
    pub fn row_cells(&self, at: usize, row: usize) -> impl Iterator<Item = Cell<'_>> {
        let (sheet, layout) = (&self.sheets[at], &self.layouts[at]);
        let is_record = !layout.columns.is_empty() && layout.is_record(sheet, row);
        let columns = if is_record { layout.at(row).1 } else { &[] };
        let mut counts = vec![0; self.sought.len()];
        columns.iter().filter_map(move |&column| {
            let count = &mut counts[self.sought.iter().position(|one| *one == column.system)?];
            let nth = std::mem::replace(count, *count + 1);
            let text = sheet.cell_or_above(row, column.text);
            let recorded = column.code.map_or("", |code| sheet.cell_or_above(row, code).trim());
            let recorded = if is_blank(recorded) { "" } else { recorded };
            let is_owed = nth == 0 || !is_blank(text) || !recorded.is_empty();
            is_owed.then_some(Cell { sheet: at, row, column, nth, text, recorded })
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
        self.grouped(self.cells())
    }

    /// The same for the columns of one system.
    pub fn groups_of(&self, system: &System) -> Vec<Group> {
        self.grouped(self.cells().filter(|cell| cell.column.system == system))
    }

    fn grouped<'a>(&self, cells: impl Iterator<Item = Cell<'a>>) -> Vec<Group> {
        const PLACES: usize = 5;
        const RECORDED: usize = 50;
        let several = self.layouts.iter().filter(|layout| !layout.columns.is_empty()).count() > 1;
        let (mut groups, mut by_text) = (Vec::new(), FxHashMap::default());
        for cell in cells.filter(|cell| !is_blank(cell.text)) {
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

    /// The texts whose rows hold different codes.
    pub fn mixed(&self) -> FxHashSet<&str> {
        let (mut firsts, mut mixed) = (FxHashMap::default(), FxHashSet::default());
        for Cell { text, recorded, .. } in self.cells().filter(|cell| !cell.recorded.is_empty()) {
            if !firsts.entry(text.trim()).or_insert(recorded).eq_ignore_ascii_case(recorded) {
                mixed.insert(text.trim());
            }
        }
        mixed
    }

    /// Lists columns for a message.
    fn describe(&self, wanted: impl Fn(usize, usize) -> bool) -> String {
        const LISTED: usize = 20;
        let all =
            self.shown().flat_map(|(at, sheet)| (0..sheet.width()).map(move |column| (at, column)));
        let names = all.filter(|(at, column)| wanted(*at, *column));
        let names =
            names.map(|(at, column)| Sheet::label(column, self.layouts[at].header.title(column)));
        let mut names: Vec<_> = names.take(LISTED + 1).collect();
        if let Some(last) = names.get_mut(LISTED) {
            *last = "…".to_owned();
        }
        let hidden = self.sheets.iter().filter(|sheet| sheet.is_hidden()).count();
        let note = if hidden > 0 {
            format!(", and {hidden} hidden sheets were passed over")
        } else {
            String::new()
        };
        names.join(", ") + &note
    }
}

fn add_new(systems: &mut Vec<&'static System>, system: &'static System) {
    if !systems.contains(&system) {
        systems.push(system);
    }
}
