//! From what the checks say back to the table's columns.

use super::{Checked, Checker, Role, RowAt, Spot, Stays, fixes::RowDecisions};
use crate::{
    review::{Coded, Decisions},
    stay::{Field, Part},
};
use rustc_hash::FxHashMap;

/// The entries that people have decided for single cells of text, by sheet, row and column.
pub(in crate::review) type FixedCells = FxHashMap<(usize, usize, usize), Vec<Coded>>;

impl Stays {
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

    /// The cells whose slots have one of these decisions.
    pub(in crate::review) fn fixed_cells(&self, decisions: &Decisions) -> FixedCells {
        let (mut on_rows, mut fixed) =
            (RowDecisions::new(Default::default()), FixedCells::default());
        on_rows.replace(decisions);
        for (page, spots) in (0..self.len()).map(|at| self.located(at)) {
            let own = on_rows.of(&page);
            for (nth, Spot { sheet, rows, columns }) in spots.into_iter().enumerate() {
                let column = self.tables[sheet].column(Role::Text(columns.0, columns.1));
                if let Some((column, entries)) = column.zip(own.on_slot(nth)) {
                    fixed.extend(rows.iter().map(|row| ((sheet, *row, column), entries.to_vec())));
                }
            }
        }
        fixed
    }

    /// The empty slots of a part in some rows, given their filled ones.
    pub(super) fn vacancies(&self, rows: &[RowAt], spots: &[Spot], part: Part) -> Vec<Spot> {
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
}
