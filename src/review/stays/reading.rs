//! From a stay's rows to its front page.

use super::{FrontPage, Role, RowAt, Slot, Spot, Stays};
use crate::stay::{Part, Patient};
use rustc_hash::{FxHashMap, FxHashSet};

impl Stays {
    /// One stay as it was entered, with the place of each of its slots.
    pub(super) fn located(&self, at: usize) -> (FrontPage, Vec<Spot>) {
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
            ..FrontPage::default()
        };
        for part in Part::ALL.into_iter().filter(|part| self.has(*part)) {
            *page.part_mut(part) = Some(Vec::new());
        }
        let mut spots = Vec::new();
        for (part, slot, spot) in self.filled(rows) {
            let slots = page.part_mut(part).get_or_insert_default();
            let is_headless = slots.is_empty()
                && self.tables[spot.sheet].slots[spot.columns.0 as usize][0] != spot.columns.1;
            slots.push(slot);
            page.headless
                .extend(Some(part.list()).filter(|list| is_headless && part == list.main_part()));
            if self.tables[spot.sheet].is_coded[part as usize] && !page.coded.contains(&part) {
                page.coded.push(part);
            }
            spots.push(spot);
        }
        self.survey.mark(&mut page);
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
