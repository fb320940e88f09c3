//! Writing a stay's codes back into the front page's own slots.

use super::{Checked, Role, Spot, Stays, table::Table};
use crate::stay::{Line, Origin, Part};

/// A cell that gets another text.
pub(super) struct Rewrite {
    pub sheet: usize,
    pub row: usize,
    pub column: usize,
    pub text: String,
}

/// What is to stand in one slot.
struct Content<'a> {
    /// The slot whose other cells come along.
    from: Option<&'a Spot>,
    /// The line to write. Without one, the slot stays as it is.
    line: Option<&'a Line>,
    part: Part,
}

impl Stays {
    /// The cells that change for one stay, and the lines that find no room. A code that still needs
    /// a look is not written. `lengths` are the sheets', which grow by a row for each line that is
    /// added in long form.
    pub(super) fn rewrites(
        &self,
        at: usize,
        stay: &Checked,
        lengths: &mut [usize],
    ) -> (Vec<Rewrite>, Vec<String>) {
        let ((page, spots), rows) = (self.located(at), &self.stays[at].0);
        let parts: Vec<_> = page.slots().map(|slot| slot.0).collect();
        let lines = || stay.diagnoses.iter().chain(&stay.procedures);
        let is_new = |line: &Line| matches!(line.origin, Origin::Decided | Origin::Confident);
        let (mut contents, mut seen) = (Vec::new(), Vec::new());
        for line in lines() {
            let is_first = line.slot.is_some_and(|slot| !seen.contains(&slot));
            seen.extend(line.slot);
            let part = if page.part(line.part).is_some() {
                line.part
            } else {
                line.part.list().main_part()
            };
            match line.slot.filter(|_| is_first) {
                Some(slot) => contents.push(Content {
                    from: Some(&spots[slot]),
                    line: is_new(line).then_some(line),
                    part: parts[slot],
                }),
                // A morphology that we gave has no business among the diagnoses.
                None if is_new(line) && (part == line.part || line.part == Part::Cause) => {
                    contents.push(Content { from: None, line: Some(line), part });
                }
                None => {}
            }
        }
        let (mut rewrites, mut unwritten) = (Vec::new(), Vec::new());
        for part in Part::ALL {
            let mut contents: Vec<_> =
                contents.iter().filter(|content| content.part == part).collect();
            // What is new goes last, so that nothing moves for its sake, unless it is the principal.
            if let Some((_, others)) = contents.split_first_mut() {
                others.sort_by_key(|content| content.from.is_none());
            }
            let mut places: Vec<_> = spots
                .iter()
                .zip(&parts)
                .filter(|one| *one.1 == part)
                .map(|one| one.0.clone())
                .collect();
            let (filled, mut vacancies) = (places.len(), self.vacancies(rows, &spots, part));
            let is_headed = page.headless.contains(&part.list())
                && part == part.list().main_part()
                && stay.decided;
            if is_headed
                && !vacancies.is_empty()
                && !stay
                    .findings
                    .iter()
                    .chain(&stay.hints)
                    .any(|one| one.fields == [crate::stay::Field::Vacant(part)])
            {
                places.insert(0, vacancies.remove(0));
            }
            let last = places.last().filter(|_| filled > 0).map(|spot| spot.columns.1);
            vacancies.retain(|spot| page.headless.is_empty() || Some(spot.columns.1) > last);
            places.extend(vacancies.into_iter().take(contents.len().saturating_sub(places.len())));
            while places.len() < contents.len() {
                match self.further_row(at, part, &places, lengths, &mut rewrites) {
                    Some(spot) => places.push(spot),
                    None => {
                        let Some(spare) =
                            contents.iter().rposition(|content| content.from.is_none())
                        else {
                            break;
                        };
                        unwritten.extend(contents.remove(spare).line.map(Line::label));
                    }
                }
            }
            for (nth, place) in places.iter().enumerate() {
                self.write(place, contents.get(nth).copied(), &mut rewrites, &mut unwritten);
            }
        }
        (rewrites, unwritten)
    }

    /// In long form, a new row at the end of the sheet, with the stay's facts.
    fn further_row(
        &self,
        at: usize,
        part: Part,
        places: &[Spot],
        lengths: &mut [usize],
        rewrites: &mut Vec<Rewrite>,
    ) -> Option<Spot> {
        let rows = &self.stays[at].0;
        let own = places.last().map(|spot| (spot.sheet, spot.columns));
        let (sheet, columns) = own.or_else(|| {
            let holds = |table: &Table| table.has(part) || table.kinds[part as usize];
            let sheet = self.tables.iter().position(holds)?;
            let own = if self.tables[sheet].has(part) { part } else { Part::Diagnosis };
            Some((sheet, (own, *self.tables[sheet].slots[own as usize].first()?)))
        })?;
        let table = &self.tables[sheet];
        // One more row would make a join's repeats look like duplicates.
        let is_joined =
            self.located(at).1.iter().any(|spot| spot.sheet == sheet && spot.rows.len() > 1);
        if !table.is_long
            || !table.is_long_in(columns.0)
            || is_joined
            || self.fact(rows, Role::Id).is_empty()
        {
            return None;
        }
        let row = lengths[sheet];
        lengths[sheet] += 1;
        for (column, role) in table.roles.iter().enumerate() {
            let text = match role {
                Role::Rank(list) if *list == columns.0.list() => (places.len() + 1).to_string(),
                Role::Kind => {
                    ["其他诊断", "损伤中毒", "病理诊断", "其他手术"][part as usize].to_owned()
                }
                Role::Ignored | Role::Rank(_) | Role::Flag(_) => continue,
                role if role.slot().is_some() => continue,
                role => self.fact(rows, *role).to_owned(),
            };
            rewrites.push(Rewrite { sheet, row, column, text });
        }
        Some(Spot { sheet, rows: vec![row], columns })
    }

    /// Fills one place, or empties it.
    fn write(
        &self,
        place: &Spot,
        content: Option<&Content>,
        rewrites: &mut Vec<Rewrite>,
        unwritten: &mut Vec<String>,
    ) {
        let (table, (from, line)) =
            (&self.tables[place.sheet], content.map_or((None, None), |one| (one.from, one.line)));
        let has_code = table.column(Role::Code(place.columns.0, place.columns.1)).is_some();
        let is_writable = has_code || from.is_none();
        unwritten.extend(line.filter(|_| !is_writable).map(Line::label));
        // Where a row's kind says what it holds, the date is that of the row's one slot.
        let is_dated = table.kinds[Part::Procedure as usize] && !table.has(Part::Procedure);
        let own = table.roles.iter().enumerate().filter(|(_, role)| {
            role.slot() == Some(place.columns) || is_dated && **role == Role::Date(0)
        });
        for (column, role) in own {
            let carried = from.and_then(|from| {
                let column = self.tables[from.sheet].column(role.in_slot(from.columns.1))?;
                Some(self.sheets[from.sheet].cell(from.rows[0], column))
            });
            let text = match (role, line) {
                (Role::Code(..), Some(line)) => &line.code,
                // What the doctor wrote stays. A line that came with no words of its own gets its name.
                (Role::Text(..), Some(line))
                    if from.is_none() || line.text.is_empty() || line.renamed =>
                {
                    &line.name
                }
                (Role::Date(_), Some(line)) if from.is_none() => &line.date,
                _ => carried.unwrap_or_default(),
            };
            let is_left_blank =
                |row: usize| text.is_empty() && self.cell((place.sheet, row), *role).is_empty();
            let rows = place.rows.iter().filter(|row| {
                self.sheets[place.sheet].cell(**row, column) != text && !is_left_blank(**row)
            });
            rewrites.extend(rows.map(|&row| Rewrite {
                sheet: place.sheet,
                row,
                column,
                text: text.to_owned(),
            }));
        }
    }
}
