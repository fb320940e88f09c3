//! Which rows make one stay.

use super::{Role, RowAt, Stays, page::Survey};
use crate::stay::Part;
use rustc_hash::FxHashMap;

impl Stays {
    /// Sorts the rows into stays.
    pub(super) fn regroup(&mut self) {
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
        self.stays = stays;
        self.survey = Survey::of(self.pages());
    }
}
