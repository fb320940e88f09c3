//! A table read as stays, each coded and checked.
//!
//! [`Stays`] finds the columns' roles and gives each stay as a [`FrontPage`]. A [`Checker`] codes
//! what has no code, applies what people have decided, and runs the checks. A [`Summary`] and a
//! [`StayExport`] take the results one by one, so that a year's need not be held at once.
//!
//! ```
//! use guiyi::{coder::Options, review::{Bundled, Checker, Stays, Workspaces}};
//!
//! let stays = Stays::read("病案号,性别,主要手术编码\n007,男,74.1\n".as_bytes())?;
//! let workspaces = Workspaces::new(Bundled);
//! let mut checker = Checker::of(&workspaces);
//! checker.code(&workspaces, stays.pages(), &Options::default())?;
//! assert_eq!(stays.checked(0, &checker).findings[0].columns, ["性别", "主要手术编码"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checker;
mod export;
mod fixes;
mod page;
mod roles;
mod slots;
mod summary;
mod table;

pub use checker::{Checked, Checker};
pub use export::StayExport;
pub use page::{FrontPage, Slot};
pub use roles::Role;
pub use summary::{Query, Summary, Tally};

use super::titles::plain;
use crate::{
    stay::{Field, List, Part, Patient},
    table::{self as tables, Sheet, column_letters},
};
use rustc_hash::{FxHashMap, FxHashSet};
use table::Table;

/// Why a table gives no stays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StayError {
    /// No title is that of a diagnosis or a procedure: the columns that there are.
    #[error("no column is titled like a diagnosis or a procedure; the columns are {0}")]
    NoColumns(String),
    /// The user named a column that the file lacks, and these are the columns.
    #[error("there is no column {0:?}; the columns are {1}")]
    Unknown(String, String),
}

/// A sheet's position and a row's.
type RowAt = (usize, usize);

/// Where a slot is.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Spot {
    sheet: usize,
    /// More than one where a join has repeated it.
    rows: Vec<usize>,
    /// The part and the slot of its columns.
    columns: (Part, u16),
}

/// A table, read as stays.
#[derive(Clone, Debug)]
pub struct Stays {
    sheets: Vec<Sheet>,
    tables: Vec<Table>,
    /// The file, if it is a workbook that an export may add to.
    workbook: Option<Vec<u8>>,
    /// Each stay's rows, and how many earlier stays have its record number and dates.
    stays: Vec<(Vec<RowAt>, usize)>,
    /// The texts of each list whose rows hold different codes.
    mixed: [FxHashSet<String>; 2],
    /// Whether some procedure code ends in a zero, which a spreadsheet would have dropped.
    has_zeros: bool,
}

impl Stays {
    /// Reads a file. [`Stays::check`] says if it has stays.
    pub fn read(bytes: &[u8]) -> Result<Self, tables::Error> {
        let stays = Self::new(tables::read(bytes)?);
        Ok(Self { workbook: bytes.starts_with(b"PK").then(|| bytes.to_vec()), ..stays })
    }

    /// Looks for stays in `sheets`. Hidden sheets, and those that an export added, are passed over.
    pub fn new(sheets: Vec<Sheet>) -> Self {
        let mut tables = Vec::<Table>::new();
        for sheet in &sheets {
            let before = tables.iter().enumerate().rfind(|(_, table)| table.has_content());
            tables.push(if export::is_ours(sheet) {
                Table::default()
            } else {
                Table::find(sheet, before)
            });
        }
        let mut stays = Self {
            sheets,
            tables,
            workbook: None,
            stays: Vec::new(),
            mixed: Default::default(),
            has_zeros: false,
        };
        stays.regroup();
        stays
    }

    /// Fails unless some column holds diagnoses or procedures.
    pub fn check(&self) -> Result<(), StayError> {
        match self.tables.iter().any(Table::has_content) {
            true => Ok(()),
            false => Err(StayError::NoColumns(self.describe())),
        }
    }

    /// Every sheet, with the role of each of its columns.
    pub fn sheets(&self) -> impl Iterator<Item = (&Sheet, &[Role])> {
        self.sheets.iter().zip(self.tables.iter().map(|table| &table.roles[..]))
    }

    /// A column's title, or its letters where it has none.
    pub fn title(&self, sheet: usize, column: usize) -> String {
        self.tables[sheet].layout.header.title_or_letters(column)
    }

    /// Gives columns their roles, each named by a sheet's position and its own. A column that had
    /// one of these roles loses it. The stays are then others.
    pub fn set_roles(&mut self, roles: &[(usize, usize, Role)]) {
        for &(sheet, column, role) in roles {
            let Some(table) = self.tables.get_mut(sheet).filter(|table| column < table.roles.len())
            else {
                continue;
            };
            table.roles.iter_mut().filter(|own| **own == role).for_each(|own| *own = Role::Ignored);
            table.roles[column] = role;
        }
        self.tables.iter_mut().zip(&self.sheets).for_each(|(table, sheet)| table.index(sheet));
        self.regroup();
    }

    /// The sheets and columns with this title or, failing that, these letters or this number.
    pub fn named(&self, name: &str) -> Result<Vec<(usize, usize)>, StayError> {
        let wanted = plain(name);
        let is_titled = |&(sheet, column): &(usize, usize)| {
            !wanted.is_empty() && plain(self.tables[sheet].layout.header.title(column)) == wanted
        };
        let is_placed = |&(_, column): &(usize, usize)| {
            column_letters(column).eq_ignore_ascii_case(name) || name.parse() == Ok(column + 1)
        };
        let titled: Vec<_> = self.columns().filter(is_titled).collect();
        let named =
            if titled.is_empty() { self.columns().filter(is_placed).collect() } else { titled };
        if named.is_empty() {
            Err(StayError::Unknown(name.to_owned(), self.describe()))
        } else {
            Ok(named)
        }
    }

    fn columns(&self) -> impl Iterator<Item = (usize, usize)> {
        let shown = self.sheets().enumerate().filter(|(_, (sheet, _))| !sheet.is_hidden());
        shown.flat_map(|(at, (_, roles))| (0..roles.len()).map(move |column| (at, column)))
    }

    fn describe(&self) -> String {
        const LISTED: usize = 20;
        let label = |(sheet, column): (usize, usize)| {
            Sheet::label(column, self.tables[sheet].layout.header.title(column))
        };
        let labels = self.columns().take(LISTED).map(label);
        labels
            .chain(self.columns().nth(LISTED).map(|_| "…".to_owned()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The parts of a front page, and the facts, that no column holds. What rests on them is not checked.
    pub fn lacks(&self) -> Vec<Role> {
        let has = |role: Role| self.tables.iter().any(|table| table.column(role).is_some());
        let facts = [Role::Id, Role::Sex, Role::Age, Role::Admitted, Role::Discharged].into_iter();
        let parts = Part::ALL.into_iter().filter(|part| !self.has(*part));
        facts.filter(|role| !has(*role)).chain(parts.map(|part| Role::Code(part, 0))).collect()
    }

    fn has(&self, part: Part) -> bool {
        let is_typed = |table: &Table| {
            table.is_long && table.column(Role::Kind).is_some() && part == Part::Procedure
        };
        self.tables.iter().any(|table| {
            table.has(part)
                || is_typed(table)
                    && table.title(&[Role::Kind]).is_some_and(|title| !title.contains("诊断"))
        })
    }

    /// How many stays there are.
    pub fn len(&self) -> usize {
        self.stays.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.stays.is_empty()
    }

    fn cell(&self, (sheet, row): RowAt, role: Role) -> &str {
        self.tables[sheet].cell(&self.sheets[sheet], row, role)
    }

    /// The first of some rows that has a cell for a role.
    fn row_with(&self, rows: &[RowAt], role: Role) -> Option<RowAt> {
        rows.iter().copied().find(|row| !self.cell(*row, role).is_empty())
    }

    fn fact(&self, rows: &[RowAt], role: Role) -> &str {
        self.row_with(rows, role).map_or("", |row| self.cell(row, role))
    }

    /// Sorts the rows into stays.
    fn regroup(&mut self) {
        const OCCASION: [Role; 3] = [Role::Visit, Role::Admitted, Role::Discharged];
        /// How many of a patient's latest stays a row may belong to.
        const RECENT: usize = 50;
        let (mut stays, mut by_id) =
            (Vec::<(Vec<RowAt>, usize)>::new(), FxHashMap::<_, Vec<usize>>::default());
        let mut namesakes = FxHashMap::<_, usize>::default();
        // A sheet of patients only adds its facts to the stays of others.
        let mut order: Vec<_> = (0..self.tables.len()).collect();
        order.sort_by_key(|at| !self.tables[*at].has_content());
        for at in order {
            let (sheet, table, mut last) = (&self.sheets[at], &self.tables[at], None);
            let is_read = table.has_content() || table.column(Role::Id).is_some();
            for row in
                (0..sheet.rows.len()).filter(|row| is_read && table.layout.is_record(sheet, *row))
            {
                let (id, occasion) = (
                    self.cell((at, row), Role::Id),
                    OCCASION.map(|role| self.cell((at, row), role)),
                );
                let may_join = |stay: &usize| {
                    let rows = &stays[*stay].0;
                    let is_apart = |&(other, _): &RowAt| match other == at {
                        true => table.is_long,
                        false => {
                            Part::ALL
                                .iter()
                                .all(|part| !table.has(*part) || !self.tables[other].has(*part))
                                || table.is_long
                                    && self.tables[other].is_long
                                    && table.layout.continues.is_some()
                        }
                    };
                    let fits = |(role, own): (&Role, &&str)| {
                        own.is_empty() || ["", *own].contains(&self.fact(&rows[..1], *role))
                    };
                    rows.first().into_iter().chain(rows.last()).all(is_apart)
                        && OCCASION.iter().zip(&occasion).all(fits)
                };
                // In long form, the record number may stand only in a stay's first row.
                let known = match id {
                    "" => last.filter(|_| table.is_long).filter(may_join),
                    id => by_id
                        .get(id)
                        .and_then(|known| known.iter().rev().take(RECENT).copied().find(may_join)),
                };
                if known.is_none() && table.has_content() {
                    let earlier = namesakes.entry((id, occasion[1], occasion[2])).or_default();
                    stays.push((Vec::with_capacity(1), std::mem::replace(earlier, *earlier + 1)));
                    by_id.entry(id).or_default().push(stays.len() - 1);
                }
                last = known.or(stays.len().checked_sub(1).filter(|_| table.has_content()));
                last.inspect(|stay| stays[*stay].0.push((at, row)));
            }
        }
        (self.stays, self.mixed) = (stays, Default::default());
        let mut codes: [FxHashMap<String, String>; 2] = Default::default();
        let mut mixed: [FxHashSet<String>; 2] = Default::default();
        let mut has_zeros = false;
        for page in self.pages() {
            for (part, Slot { text, code, .. }) in
                page.slots().filter(|(_, slot)| !slot.code.is_empty())
            {
                has_zeros |= part == Part::Procedure
                    && code.ends_with('0')
                    && code.contains('.')
                    && code.parse::<f64>().is_ok();
                match codes[part.list() as usize].get(text) {
                    None => drop(codes[part.list() as usize].insert(text.clone(), code.clone())),
                    Some(other) if other.eq_ignore_ascii_case(code) => {}
                    Some(_) => drop(mixed[part.list() as usize].insert(text.clone())),
                }
            }
        }
        (self.mixed, self.has_zeros) = (mixed, has_zeros);
    }

    /// Every stay, as it was entered.
    pub fn pages(&self) -> impl Iterator<Item = FrontPage> {
        (0..self.len()).map(|at| self.page(at))
    }

    /// One stay, as it was entered.
    pub fn page(&self, at: usize) -> FrontPage {
        self.located(at).0
    }

    /// The same, with the place of each of its slots.
    fn located(&self, at: usize) -> (FrontPage, Vec<Spot>) {
        let (rows, namesakes) = &self.stays[at];
        let fact = |role| self.fact(rows, role).to_owned();
        let date = |role| {
            let row = self.row_with(rows, role);
            row.map(|(sheet, row)| self.tables[sheet].date(&self.sheets[sheet], row, role))
                .unwrap_or_default()
        };
        let patient = Patient {
            sex: fact(Role::Sex),
            age: self.age(rows),
            born: date(Role::Born),
            admitted: date(Role::Admitted),
            discharged: date(Role::Discharged),
            days: fact(Role::Days),
        };
        let (id, department, doctor) = (fact(Role::Id), fact(Role::Department), fact(Role::Doctor));
        let mut page = FrontPage {
            id,
            department,
            doctor,
            patient,
            namesakes: *namesakes,
            has_zeros: self.has_zeros,
            ..FrontPage::default()
        };
        for part in Part::ALL.into_iter().filter(|part| self.has(*part)) {
            *page.part_mut(part) = Some(Vec::new());
        }
        let mut spots = Vec::new();
        for (part, mut slot, spot) in self.filled(rows) {
            let slots = page.part_mut(part).get_or_insert_default();
            let is_headless = slots.is_empty()
                && self.tables[spot.sheet].slots[spot.columns.0 as usize][0] != spot.columns.1;
            slot.is_mixed = self.mixed[part.list() as usize].contains(&slot.text);
            slots.push(slot);
            page.headless
                .extend(Some(part.list()).filter(|list| is_headless && part == list.main_part()));
            spots.push(spot);
        }
        (page, spots)
    }

    /// An infant's age stands in columns of its own.
    fn age(&self, rows: &[RowAt]) -> String {
        let years = self.fact(rows, Role::Age);
        let finer = [(Role::AgeDays, "天"), (Role::AgeMonths, "月")].into_iter().find_map(
            |(role, unit)| {
                let number =
                    self.fact(rows, role).split(|char: char| !char.is_ascii_digit()).next()?;
                (!number.trim_matches('0').is_empty()).then(|| format!("{number}{unit}"))
            },
        );
        finer.filter(|_| ["", "0"].contains(&years)).unwrap_or_else(|| years.to_owned())
    }

    /// The filled slots of some rows, in the order of a front page.
    fn filled(&self, rows: &[RowAt]) -> Vec<(Part, Slot, Spot)> {
        let mut filled = Vec::new();
        for &(sheet, row) in rows {
            let (table, cells) = (&self.tables[sheet], &self.sheets[sheet]);
            for own in Part::ALL {
                for &nth in &table.slots[own as usize] {
                    let [text, code] = [Role::Text(own, nth), Role::Code(own, nth)]
                        .map(|role| table.cell(cells, row, role));
                    if text.is_empty() && code.is_empty() {
                        continue;
                    }
                    let Some((part, rank)) = table.placed(cells, row, own) else { continue };
                    let date = if part == Part::Procedure {
                        table.date(cells, row, Role::Date(nth))
                    } else {
                        String::new()
                    };
                    let spot = Spot { sheet, rows: vec![row], columns: (own, nth) };
                    filled.push(((part, rank), Slot { date, ..Slot::new(text, code) }, spot));
                }
            }
        }
        if rows.len() > 1 {
            filled = without_repeats(filled, rows);
        }
        filled.sort_by_key(|one| one.0);
        filled.into_iter().map(|((part, _), slot, spot)| (part, slot, spot)).collect()
    }

    /// One stay, coded and checked, with the titles of the columns that its findings are about.
    pub fn checked(&self, at: usize, checker: &Checker) -> Checked {
        let ((page, spots), rows) = (self.located(at), &self.stays[at].0);
        let mut checked = checker.check(&page);
        (checked.sheet, checked.row) = (self.sheets[rows[0].0].name.clone(), rows[0].1 + 1);
        let of_slot = |slot: Option<usize>, first: fn(Part, u16) -> Role| {
            let Spot { sheet, columns: (part, nth), .. } = spots[slot?];
            self.tables[sheet].title(&[
                first(part, nth),
                Role::Code(part, nth),
                Role::Text(part, nth),
            ])
        };
        let slots = [&checked.diagnoses, &checked.procedures]
            .map(|lines| Vec::from_iter(lines.iter().map(|line| line.slot)));
        let of_fact = |roles: &[Role]| rows.iter().find_map(|row| self.tables[row.0].title(roles));
        let title = |field: &Field| match *field {
            Field::Sex => of_fact(&[Role::Sex]),
            Field::Age => of_fact(&[Role::Age, Role::AgeDays, Role::AgeMonths, Role::Born]),
            Field::Born => of_fact(&[Role::Born]),
            Field::Admitted => of_fact(&[Role::Admitted]),
            Field::Discharged => of_fact(&[Role::Discharged]),
            Field::Days => of_fact(&[Role::Days]),
            Field::Code(at) => of_slot(slots[at.list as usize][at.index], Role::Code),
            Field::Text(at) => of_slot(slots[at.list as usize][at.index], Role::Text),
            Field::Date(at) => of_slot(slots[at.list as usize][at.index], |_, nth| Role::Date(nth)),
            Field::Vacant(part) => {
                let Spot { sheet, columns: (part, nth), .. } =
                    self.vacancies(rows, &spots, part).into_iter().next()?;
                self.tables[sheet].title(&[Role::Code(part, nth), Role::Text(part, nth)])
            }
        };
        for finding in checked.findings.iter_mut().chain(&mut checked.hints) {
            finding.columns =
                crate::catalog::distinct(finding.fields.iter().filter_map(title).collect());
        }
        for line in checked.diagnoses.iter_mut().chain(&mut checked.procedures) {
            line.column = of_slot(line.slot, Role::Text).unwrap_or_default();
        }
        checked
    }

    /// The empty slots of a part in some rows, given their filled ones.
    fn vacancies(&self, rows: &[RowAt], spots: &[Spot], part: Part) -> Vec<Spot> {
        let mut vacancies = Vec::<Spot>::new();
        for &(sheet, row) in rows {
            let table = &self.tables[sheet];
            for &nth in &table.slots[part as usize] {
                let is_same = |spot: &Spot| spot.sheet == sheet && spot.columns == (part, nth);
                let is_empty = [Role::Text(part, nth), Role::Code(part, nth)]
                    .iter()
                    .all(|role| self.cell((sheet, row), *role).is_empty());
                // Where rows repeat what is not in long form, they all get what is added.
                let is_repeated =
                    rows.len() > 1 && !table.is_long_in(part) || part != part.list().main_part();
                match vacancies.iter_mut().find(|spot| is_repeated && is_same(spot)) {
                    _ if !is_empty || is_repeated && spots.iter().any(is_same) => {}
                    Some(spot) => spot.rows.push(row),
                    None => vacancies.push(Spot { sheet, rows: vec![row], columns: (part, nth) }),
                }
            }
        }
        vacancies
    }

    /// The positions of the stays that have a text in a list.
    pub fn with_text(&self, list: List, text: &str) -> Vec<usize> {
        let has_text = |page: &FrontPage| {
            page.slots().any(|(part, slot)| part.list() == list && slot.text == text.trim())
        };
        (0..self.len()).filter(|at| has_text(&self.page(*at))).collect()
    }
}

type Filled = ((Part, u32), Slot, Spot);

/// A join of diagnoses with procedures repeats each of them equally often, and leaves no row's
/// slot empty. Only there is a repeat no duplicate.
fn without_repeats(filled: Vec<Filled>, rows: &[RowAt]) -> Vec<Filled> {
    let mut counts = FxHashMap::<_, FxHashMap<_, usize>>::default();
    for (_, slot, spot) in &filled {
        *counts
            .entry((spot.sheet, spot.columns))
            .or_default()
            .entry((&slot.text, &slot.code, &slot.date))
            .or_default() += 1;
    }
    let is_full = |sheet: usize, counts: &FxHashMap<_, usize>| {
        counts.values().sum::<usize>() == rows.iter().filter(|row| row.0 == sheet).count()
    };
    let is_joined = |&(&(sheet, columns), own): &(&(usize, (Part, u16)), &FxHashMap<_, usize>)| {
        let mut others =
            counts.iter().filter(|(key, _)| key.0 == sheet && key.1.0.list() != columns.0.list());
        let is_even = own.values().min() == own.values().max();
        let is_aside = columns.0 != columns.0.list().main_part();
        is_full(sheet, own) && is_even && (is_aside || others.any(|other| is_full(sheet, other.1)))
    };
    let joined: FxHashSet<_> = counts.iter().filter(is_joined).map(|one| *one.0).collect();
    let (mut kept, mut firsts) = (Vec::<Filled>::new(), FxHashMap::default());
    for (order, slot, spot) in filled {
        let key = (spot.sheet, spot.columns);
        let first = *firsts
            .entry((key, slot.text.clone(), slot.code.clone(), slot.date.clone()))
            .or_insert(kept.len());
        match kept.get_mut(first).filter(|_| joined.contains(&key)) {
            Some(first) => first.2.rows.extend(spot.rows),
            None => kept.push((order, slot, spot)),
        }
    }
    kept
}
