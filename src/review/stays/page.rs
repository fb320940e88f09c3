//! One stay as it was entered, before anything is coded.

use crate::stay::{List, Part, Patient};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

/// One place for a diagnosis or a procedure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StaySlot"))]
pub struct Slot {
    /// What the doctor wrote.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The recorded code. Without one, the text is coded.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub code: String,
    /// The day of a procedure, year first.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub date: String,
    /// Whether other rows give the same text other codes.
    #[serde(skip)]
    pub(super) is_mixed: bool,
}

impl Slot {
    /// A slot with a text and a code, either of which may be empty.
    pub fn new(text: &str, code: &str) -> Self {
        Self { text: text.into(), code: code.into(), ..Self::default() }
    }
}

/// A front page. A part that is left out has no place on it, and is not missed. The first of a
/// list is the principal one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct FrontPage {
    /// The record number.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The department.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub department: String,
    /// The doctor.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doctor: String,
    /// The sex, the age and the dates.
    #[serde(skip_serializing_if = "is_unknown")]
    pub patient: Patient,
    /// The discharge diagnoses.
    pub diagnoses: Option<Vec<Slot>>,
    /// The external causes of an injury.
    pub causes: Option<Vec<Slot>>,
    /// The morphologies of a neoplasm.
    pub morphologies: Option<Vec<Slot>>,
    /// The procedures.
    pub procedures: Option<Vec<Slot>>,
    #[serde(skip)]
    pub(super) headless: Vec<List>,
    #[serde(skip)]
    pub(super) coded: Vec<Part>,
    #[serde(skip)]
    pub(super) has_zeros: bool,
    /// How many earlier stays of the table have the same record number and dates.
    #[serde(skip)]
    pub(super) namesakes: usize,
}

fn is_unknown(patient: &Patient) -> bool {
    *patient == Patient::default()
}

/// What only all the stays together show.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    /// The texts of each list whose slots hold different codes.
    mixed: [FxHashSet<String>; 2],
    /// Whether some procedure code ends in a zero, which a spreadsheet would have dropped.
    has_zeros: bool,
}

impl Survey {
    pub fn of(pages: impl Iterator<Item = FrontPage>) -> Self {
        let (mut survey, mut firsts) =
            (Self::default(), <[FxHashMap<String, String>; 2]>::default());
        for page in pages {
            for (part, Slot { text, code, .. }) in page.slots().filter(|one| !one.1.code.is_empty())
            {
                let list = part.list() as usize;
                survey.has_zeros |=
                    code.ends_with('0') && code.contains('.') && code.parse::<f64>().is_ok();
                match firsts[list].get(text) {
                    None => drop(firsts[list].insert(text.clone(), code.clone())),
                    Some(first) if first.eq_ignore_ascii_case(code) => {}
                    Some(_) => drop(survey.mixed[list].insert(text.clone())),
                }
            }
        }
        survey
    }

    pub fn mark(&self, page: &mut FrontPage) {
        page.has_zeros = self.has_zeros;
        for part in Part::ALL {
            for slot in page.part_mut(part).iter_mut().flatten() {
                slot.is_mixed = self.mixed[part.list() as usize].contains(&slot.text);
            }
        }
    }
}

impl FrontPage {
    /// Some stays that came together, ready to be checked as those of one table are.
    pub fn batch(mut pages: Vec<Self>) -> Vec<Self> {
        let survey = Survey::of(pages.iter().cloned());
        pages.iter_mut().for_each(|page| survey.mark(page));
        pages
    }

    pub(super) fn part(&self, part: Part) -> Option<&Vec<Slot>> {
        [&self.diagnoses, &self.causes, &self.morphologies, &self.procedures][part as usize]
            .as_ref()
    }

    pub(super) fn part_mut(&mut self, part: Part) -> &mut Option<Vec<Slot>> {
        match part {
            Part::Diagnosis => &mut self.diagnoses,
            Part::Cause => &mut self.causes,
            Part::Morphology => &mut self.morphologies,
            Part::Procedure => &mut self.procedures,
        }
    }

    /// Every slot with its part, in the order that [`Line::slot`](crate::stay::Line::slot) counts.
    pub fn slots(&self) -> impl Iterator<Item = (Part, &Slot)> {
        Part::ALL
            .into_iter()
            .flat_map(|part| self.part(part).into_iter().flatten().map(move |slot| (part, slot)))
    }
}
