//! One sheet of stays: its header, its columns' roles, and what its rows say.

use super::roles::{self, Role};
use crate::{
    SYSTEMS,
    review::{
        Column, Layout,
        header::{Header, top_rows},
        titles::{is_blank, plain},
    },
    stay::{List, Part, year_last},
    table::Sheet,
};
use rustc_hash::FxHashMap;

/// What people write in a slot that they leave empty.
const NOTHING: [&str; 8] = ["无", "未做", "未查", "null", "none", "nan", "n/a", "\\n"];

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub layout: Layout,
    pub roles: Vec<Role>,
    columns: FxHashMap<Role, usize>,
    /// The slots of each part, in order.
    pub slots: [Vec<u16>; 4],
    /// Whether the month comes first in dates that end in the year, if any of them shows it.
    is_month_first: Option<bool>,
    /// Whether a stay may have several rows.
    pub is_long: bool,
    /// Whether some row's kind puts it in each part.
    pub kinds: [bool; 4],
    /// Whether most texts of each part have their code, so that one without it was left out.
    pub is_coded: [bool; 4],
}

impl Table {
    /// Finds the header that gives the most roles. A sheet without one may go on with `before`.
    pub fn find(sheet: &Sheet, before: Option<(usize, &Self)>) -> Self {
        let headers = top_rows(sheet).map(|row| Header::at(&SYSTEMS, sheet, row));
        let read = headers.map(|header| (roles::find(sheet, &header), header));
        let count = |roles: &[Role]| roles.iter().filter(|role| **role != Role::Ignored).count();
        let best = read.min_by_key(|(roles, _)| std::cmp::Reverse(count(roles)));
        let (mut roles, header) = best.unwrap_or_default();
        let mut layout = Layout { header, ..Layout::default() };
        let has_digit = |cell: &str| cell.contains(|char: char| char.is_ascii_digit());
        if let Some((at, before)) = before.filter(|_| count(&roles) == 0)
            && (before.roles.len() / 2 + 1..=before.roles.len()).contains(&sheet.width())
            && before.column(Role::Id).is_some_and(|column| has_digit(sheet.cell(0, column)))
        {
            layout.header = Header { rows: 0..0, ..before.layout.header.clone() };
            (layout.continues, roles) =
                (before.layout.continues.or(Some(at)), before.roles.clone());
        }
        roles.resize(roles.len().max(sheet.width()), Role::Ignored);
        if sheet.is_hidden() {
            roles.fill(Role::Ignored);
        }
        let mut table = Self { layout, roles, ..Self::default() };
        table.index(sheet);
        table
    }

    /// Works out all that follows from the roles.
    pub fn index(&mut self, sheet: &Sheet) {
        let roles = self.roles.iter().copied().enumerate().filter(|one| one.1 != Role::Ignored);
        self.columns = roles.map(|(column, role)| (role, column)).collect();
        self.slots = Part::ALL.map(|part| {
            let own =
                self.roles.iter().filter(|role| role.is_content()).filter_map(|role| role.slot());
            let mut slots: Vec<_> = own.filter(|slot| slot.0 == part).map(|slot| slot.1).collect();
            slots.sort_unstable();
            slots.dedup();
            slots
        });
        let content =
            self.roles.iter().enumerate().filter(|one| one.1.is_content() || *one.1 == Role::Id);
        self.layout.columns =
            content.map(|(text, _)| Column { text, code: None, system: SYSTEMS[0] }).collect();
        self.is_long = self.column(Role::Id).is_some()
            && List::BOTH.iter().any(|list| self.is_long_in(list.main_part()));
        let is_date = |role: &Role| {
            matches!(role, Role::Born | Role::Admitted | Role::Discharged | Role::Date(_))
        };
        let dated = self.columns.iter().filter(|one| is_date(one.0)).map(|one| *one.1);
        let dates = dated.flat_map(|column| {
            sheet.rows.iter().filter_map(move |row| year_last(row.get(column)?))
        });
        let shown = dates.fold([false; 2], |[day, month], [one, other, _]| {
            [day || one > 12, month || other > 12]
        });
        self.is_month_first = (shown[0] != shown[1]).then_some(shown[1]);
        let (mut kinds, mut lead) = ([false; 4], [0_isize; 4]);
        for row in self.layout.header.rows.end..sheet.rows.len() {
            for own in Part::ALL {
                for &slot in &self.slots[own as usize] {
                    let [has_text, has_code] = [Role::Text(own, slot), Role::Code(own, slot)]
                        .map(|role| !self.cell(sheet, row, role).is_empty());
                    if (has_text || has_code)
                        && let Some((part, _)) = self.placed(sheet, row, own)
                    {
                        kinds[part as usize] = true;
                        lead[part as usize] += if has_code { 1 } else { -1 };
                    }
                }
            }
        }
        (self.kinds, self.is_coded) = (kinds, lead.map(|lead| lead > 0));
    }

    /// Whether a part has one slot, which its title does not keep for the principal.
    pub fn is_long_in(&self, part: Part) -> bool {
        let [slot] = self.slots[part as usize][..] else { return false };
        let column = self.column(Role::Text(part, slot)).or(self.column(Role::Code(part, slot)));
        !column.is_some_and(|column| roles::is_principal(self.layout.header.title(column)))
    }

    pub fn has(&self, part: Part) -> bool {
        !self.slots[part as usize].is_empty()
    }

    pub fn has_content(&self) -> bool {
        Part::ALL.into_iter().any(|part| self.has(part))
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns.get(&role).copied()
    }

    /// The title of the first of these roles that a column has.
    pub fn title(&self, roles: &[Role]) -> Option<String> {
        let column = roles.iter().find_map(|role| self.column(*role))?;
        Some(self.layout.header.title_or_letters(column))
    }

    /// A row's cell for a role, or nothing if it only says that there is nothing.
    pub fn cell<'a>(&self, sheet: &'a Sheet, row: usize, role: Role) -> &'a str {
        let Some(column) = self.column(role) else { return "" };
        // A fact that is merged down holds for each row, and a slot that is stands once.
        let cell = if role.is_content() {
            sheet.cell(row, column)
        } else {
            sheet.cell_or_above(row, column)
        };
        let cell = cell.trim().trim_start_matches('\'');
        if is_blank(cell) || NOTHING.iter().any(|word| cell.eq_ignore_ascii_case(word)) {
            ""
        } else {
            cell
        }
    }

    /// The same for a date, with its year first if the sheet shows how to put it there.
    pub fn date(&self, sheet: &Sheet, row: usize, role: Role) -> String {
        let cell = self.cell(sheet, row, role);
        match self
            .is_month_first
            .and_then(|is_month_first| Some((is_month_first, year_last(cell)?)))
        {
            Some((true, [month, day, year]) | (false, [day, month, year])) => {
                format!("{year}-{month:02}-{day:02}")
            }
            None => cell.to_owned(),
        }
    }

    /// The part that a row's slot is of, if it is of the discharge at all, and its rank there.
    pub fn placed(&self, sheet: &Sheet, row: usize, part: Part) -> Option<(Part, u32)> {
        if !self.is_long || part != part.list().main_part() {
            return Some((part, 1));
        }
        let is_typed = part == Part::Diagnosis || !self.has(Part::Diagnosis);
        let kind = if is_typed { plain(self.cell(sheet, row, Role::Kind)) } else { String::new() };
        let says = |words: &str| words.split(' ').any(|word| kind.contains(word));
        let own = match part {
            Part::Diagnosis if says("入院 门诊 急诊 中医 术前 术后 初步") => {
                return None;
            }
            Part::Diagnosis if says("病理 形态 morph") => Part::Morphology,
            Part::Diagnosis if says("损伤 外部 外因 cause") => Part::Cause,
            Part::Diagnosis if says("手术 操作 procedure") && !self.has(Part::Procedure) => {
                Part::Procedure
            }
            part => part,
        };
        let flag = plain(self.cell(sheet, row, Role::Flag(part.list())));
        let is_principal = says("主 principal main")
            || ["1", "是", "y", "yes", "true", "主", "主要"].contains(&flag.as_str());
        let rank = self.cell(sheet, row, Role::Rank(part.list())).parse::<u32>();
        Some((
            own,
            if is_principal { 0 } else { rank.map_or(u32::MAX, |rank| rank.saturating_add(1)) },
        ))
    }
}
