//! One admission's codes, and the checks that they must pass. Nothing here knows of files or views.
//!
//! ```
//! use guiyi::{catalog::Catalog, diagnosis, stay::{Checks, Line, Part, Stay}};
//!
//! let checks = Checks::new(diagnosis::catalog().into(), Catalog::builtin().into());
//! let mut stay = Stay::default();
//! stay.patient.sex = "男".into();
//! stay.procedures.push(Line::coded(Part::Procedure, "74.1", "子宫下段剖宫产术"));
//! assert_eq!(checks.run(&stay).findings[0].rule, "sex");
//! ```

mod agreement;
mod case;
mod checks;
mod contrast;
mod finding;
mod knowledge;
mod line;
mod order;
mod patient;
mod recorded;
mod settle;

pub use agreement::{Agreement, Opinion, Trust, agreement, plainly_agrees};
pub use checks::{CHECKS, Check, Checks, Report, UnknownCheck};
pub use finding::{Change, Field, Finding, Fix};
pub use line::{At, Line, List, Origin, Part};
pub use order::Order;
pub use patient::Patient;
pub(crate) use patient::year_last;
pub use recorded::{Recorded, recorded, recorded_codes, recorded_entry};
pub use settle::completed;

use serde::{Deserialize, Serialize};

/// What a front page says of one admission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stay {
    /// The patient and the dates.
    pub patient: Patient,
    /// The principal diagnosis first, and external causes and morphologies last.
    pub diagnoses: Vec<Line>,
    /// The principal procedure first.
    pub procedures: Vec<Line>,
    /// The parts that the source has a place for. Only there is an absence a fault.
    pub parts: Vec<Part>,
    /// The parts whose texts as a rule come with a code, so that one without was left out.
    #[serde(default)]
    pub coded: Vec<Part>,
    /// The lists whose principal place is blank, though others are filled.
    pub headless: Vec<List>,
    /// Whether no spreadsheet has dropped the zeros of its procedure codes, so that a short one is short.
    pub has_zeros: bool,
}

impl Stay {
    /// The lines of one list.
    pub fn list(&self, list: List) -> &[Line] {
        match list {
            List::Diagnoses => &self.diagnoses,
            List::Procedures => &self.procedures,
        }
    }

    /// The same, to change.
    pub fn list_mut(&mut self, list: List) -> &mut Vec<Line> {
        match list {
            List::Diagnoses => &mut self.diagnoses,
            List::Procedures => &mut self.procedures,
        }
    }

    /// The line at a place.
    pub fn line(&self, at: At) -> &Line {
        &self.list(at.list)[at.index]
    }

    /// Makes a fix's changes, whose places are those before any of them.
    pub fn apply(&mut self, fix: &Fix) {
        for list in List::BOTH {
            let mut lines: Vec<_> = self.list_mut(list).drain(..).map(Some).collect();
            let (mut order, mut added) = (Vec::new(), Vec::new());
            for change in fix.changes.iter().filter(|change| change.list() == list) {
                match change {
                    Change::Replace { at, code, name } => {
                        if let Some(Some(line)) = lines.get_mut(at.index) {
                            line.decide(code, name);
                        }
                    }
                    Change::Remove { at } => drop(lines.get_mut(at.index).map(Option::take)),
                    Change::Add { part, code, name } => {
                        added.push(Line {
                            origin: Origin::Decided,
                            ..Line::coded(*part, code, name)
                        });
                    }
                    Change::Order { first, .. } => order.clone_from(first),
                }
            }
            self.headless.retain(|headless| *headless != list || order.is_empty());
            let ordered = order.into_iter().chain(0..lines.len());
            let kept = self.list_mut(list);
            kept.extend(ordered.filter_map(|index| lines.get_mut(index)?.take()).chain(added));
            kept.sort_by_key(|line| line.part);
        }
    }
}
