//! How well "learn from my corrections" picks up a simulated hospital's habits.
//!
//! The hospital codes some common procedures with a neighbouring entry. It corrects some of its
//! rows, and the adapter is then scored on its other wordings, and on all other rows.

use super::{
    labelled::{Grain, Label, Labelled},
    report::{Report, Share},
};
use crate::procedure::{Confirmed, Engine, Error, Options};
use std::{
    collections::BTreeMap,
    fmt,
    time::{Duration, Instant},
};

const CORRECTIONS: usize = 200;
/// An entry with at least so many rows becomes a habit, and half of them are corrected.
const FEWEST_ROWS: usize = 4;

/// The strict accuracy without the adapter and with it.
pub struct Simulation {
    /// How many procedures the hospital codes in its own way.
    pub habits: usize,
    /// How many rows it corrected.
    pub corrections: usize,
    /// On new wordings of those procedures.
    pub new_wordings: [Share; 2],
    /// On all other rows.
    pub others: [Share; 2],
    /// How long learning took.
    pub time: Duration,
}

impl Simulation {
    /// Simulates a hospital on `rows`, which are labelled in the engine's catalog.
    pub fn run(engine: &Engine, rows: &[Labelled]) -> Result<Self, Error> {
        let catalog = engine.catalog();
        let mut by_entry = BTreeMap::<_, Vec<&Labelled>>::new();
        for row in rows {
            let single = row.labels.first().filter(|_| row.labels.len() == 1);
            by_entry
                .entry(single.and_then(|label| catalog.find_code(label.code.as_ref()?)))
                .or_default()
                .push(row);
        }
        let (mut corrections, mut new_wordings, mut others, mut habits) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for (entry, rows) in &by_entry {
            let is_common = rows.len() >= FEWEST_ROWS && corrections.len() < CORRECTIONS;
            let neighbour = entry.filter(|_| is_common).and_then(|id| {
                let unused = catalog.category(catalog.code(id).category()).filter(|other| {
                    !catalog.is_heading(*other) && !by_entry.contains_key(&Some(*other))
                });
                unused.min_by_key(|other| other.0.abs_diff(id.0))
            });
            let Some(code) = neighbour.map(|id| catalog.entry(id).code.clone()) else {
                others.extend(rows.iter().copied().cloned());
                continue;
            };
            habits += 1;
            for (at, row) in rows.iter().enumerate() {
                let text = row.text.clone();
                match at % 2 == 0 && corrections.len() < CORRECTIONS {
                    true => corrections.push(Confirmed { text, codes: vec![code.clone()] }),
                    false => new_wordings.push(Labelled {
                        text,
                        labels: vec![Label { name: None, code: Some(code.clone()) }],
                    }),
                }
            }
        }
        let (mut adapted, started) = (engine.clone(), Instant::now());
        adapted.set_adapter(Some(engine.learn(&corrections)?));
        let time = started.elapsed();
        let accuracy = |engine, rows| {
            Ok::<_, Error>(
                Report::new(engine, &Options::default(), rows, Grain::Entry)?.accuracy(|_| true),
            )
        };
        let compare = |rows| Ok::<_, Error>([accuracy(engine, rows)?, accuracy(&adapted, rows)?]);
        Ok(Self {
            habits,
            corrections: corrections.len(),
            new_wordings: compare(&new_wordings)?,
            others: compare(&others)?,
            time,
        })
    }
}

impl fmt::Display for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "{} corrections of {} procedures, learned in {:.1?}",
            self.corrections, self.habits, self.time
        )?;
        for (name, [before, after]) in
            [("new wordings", self.new_wordings), ("other rows", self.others)]
        {
            writeln!(out, "{name:<14}before {before}  after {after}")?;
        }
        Ok(())
    }
}
