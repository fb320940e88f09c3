//! How well "learn from my corrections" picks up a simulated hospital's own ways.
//!
//! The hospital codes some common procedures with a neighbouring entry. It corrects some of its
//! rows, and the engine is then scored on its other wordings, and on all other rows.

use super::{
    labelled::{Grain, Label, Labelled},
    report::{Report, Share},
};
use crate::coder::{Engine, Error, Options, Precedent};
use std::{collections::BTreeMap, fmt};

const CORRECTIONS: usize = 200;
/// An entry with at least so many rows is coded in its own way, and half of them are corrected.
const FEWEST_ROWS: usize = 4;

/// The strict accuracy without the corrections and with them.
pub struct Simulation {
    /// How many procedures the hospital codes in its own way.
    pub procedures: usize,
    /// How many rows it corrected.
    pub corrections: usize,
    /// On new wordings of those procedures.
    pub new_wordings: [Share; 2],
    /// On all other rows.
    pub others: [Share; 2],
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
        let (mut corrections, mut new_wordings, mut others, mut procedures) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for (entry, rows) in &by_entry {
            let is_common = rows.len() >= FEWEST_ROWS && corrections.len() < CORRECTIONS;
            let neighbour = entry.filter(|_| is_common).and_then(|id| {
                let unused = catalog.category(catalog.category_of(id)).filter(|other| {
                    !catalog.is_heading(*other) && !by_entry.contains_key(&Some(*other))
                });
                unused.min_by_key(|other| other.0.abs_diff(id.0))
            });
            let Some(own) = neighbour else {
                others.extend(rows.iter().copied().cloned());
                continue;
            };
            procedures += 1;
            for (at, row) in rows.iter().enumerate() {
                let text = row.text.clone();
                match at % 2 == 0 && corrections.len() < CORRECTIONS {
                    true => corrections.push(Precedent { text, entries: vec![own] }),
                    false => new_wordings.push(Labelled {
                        text,
                        labels: vec![Label {
                            name: None,
                            code: Some(catalog.entry(own).code.clone()),
                        }],
                    }),
                }
            }
        }
        let mut adapted = engine.clone();
        adapted.set_precedents(&corrections);
        let accuracy = |engine, rows| {
            Ok::<_, Error>(
                Report::new(engine, &Options::default(), rows, Grain::Entry)?.accuracy(|_| true),
            )
        };
        let compare = |rows| Ok::<_, Error>([accuracy(engine, rows)?, accuracy(&adapted, rows)?]);
        Ok(Self {
            procedures,
            corrections: corrections.len(),
            new_wordings: compare(&new_wordings)?,
            others: compare(&others)?,
        })
    }
}

impl fmt::Display for Simulation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} corrections of {} procedures", self.corrections, self.procedures)?;
        for (name, [before, after]) in
            [("new wordings", self.new_wordings), ("other rows", self.others)]
        {
            writeln!(out, "{name:<14}before {before}  after {after}")?;
        }
        Ok(())
    }
}
