//! One code of a stay, with the text that it stands for.

use super::Opinion;
use crate::{diagnosis, procedure, system::System};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One of a stay's two lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayList"))]
pub enum List {
    /// All that is coded in ICD-10.
    Diagnoses,
    /// All that is coded in ICD-9-CM-3.
    Procedures,
}

impl List {
    /// Both, in the order of a front page.
    pub const BOTH: [Self; 2] = [Self::Diagnoses, Self::Procedures];

    /// Its code system.
    pub fn system(self) -> &'static System {
        match self {
            Self::Diagnoses => &diagnosis::SYSTEM,
            Self::Procedures => &procedure::SYSTEM,
        }
    }

    /// The list of the system with this name.
    pub fn named(system: &str) -> Option<Self> {
        Self::BOTH.into_iter().find(|list| list.system().name == system)
    }

    /// The part that has its principal line.
    pub fn main_part(self) -> Part {
        match self {
            Self::Diagnoses => Part::Diagnosis,
            Self::Procedures => Part::Procedure,
        }
    }
}

/// A part of the front page.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayPart"))]
pub enum Part {
    /// 出院诊断.
    #[default]
    Diagnosis,
    /// 损伤、中毒的外部原因.
    Cause,
    /// 病理诊断.
    Morphology,
    /// 手术及操作.
    Procedure,
}

impl Part {
    /// Every part, in the order of a front page.
    pub const ALL: [Self; 4] = [Self::Diagnosis, Self::Cause, Self::Morphology, Self::Procedure];

    /// The list that holds it.
    pub fn list(self) -> List {
        if self == Self::Procedure { List::Procedures } else { List::Diagnoses }
    }

    /// The part where a code of `list` belongs, by its shape.
    pub fn of(list: List, code: &str) -> Self {
        match list {
            List::Procedures => Self::Procedure,
            _ if diagnosis::is_morphology(code) => Self::Morphology,
            _ if code.starts_with(['V', 'W', 'X', 'Y', 'v', 'w', 'x', 'y']) => Self::Cause,
            _ => Self::Diagnosis,
        }
    }
}

/// A line's place in a stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayPlace"))]
pub struct At {
    /// The list.
    pub list: List,
    /// The position in it, from 0.
    pub index: usize,
}

/// Where a line's code comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayOrigin"))]
pub enum Origin {
    /// The front page has it.
    #[default]
    Recorded,
    /// A person decided it, for the text or for this stay.
    Decided,
    /// The engine is sure of it.
    Confident,
    /// The engine is not, or has no code. What rests on such a line is only ever a hint.
    Review,
}

/// One code, or a text that has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayLine"))]
pub struct Line {
    /// The code in force. Empty where the text has none.
    pub code: String,
    /// The catalog's name for it. Empty where the catalog lacks it.
    pub name: String,
    /// The text, as it was written.
    pub text: String,
    /// The part of the front page.
    pub part: Part,
    /// Where the code comes from.
    pub origin: Origin,
    /// What the front page has in the place for the code.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub recorded: String,
    /// The day of a procedure, as it was written.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub date: String,
    /// The text with what the diagnoses settle, where that is what was coded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub completed: Option<String>,
    /// The code that the mapping table leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mapped: Option<String>,
    /// The id of the coding rule that added it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Whether its text is only the name of the code that it had before.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub renamed: bool,
    /// The position of its slot among the stay's filled ones. A line that a fix added has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
    /// The title of its slot's column.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub column: String,
    /// What the engine makes of the text, to hold a recorded code against.
    #[serde(skip)]
    pub opinion: Option<Arc<Opinion>>,
}

impl Line {
    /// A line whose text is the name of its code.
    pub fn coded(part: Part, code: &str, name: &str) -> Self {
        Self { part, code: code.into(), name: name.into(), text: name.into(), ..Self::default() }
    }

    pub(super) fn decide(&mut self, code: &str, name: &str) {
        (self.code, self.name, self.origin) = (code.into(), name.into(), Origin::Decided);
        (self.mapped, self.rule) = (None, None);
    }

    /// What a message calls it.
    pub fn label(&self) -> String {
        let words = if self.name.is_empty() { &self.text } else { &self.name };
        let words: String = words.chars().take(60).collect();
        let code: String = self.code.chars().take(40).collect();
        format!("{code} {words}").trim().to_owned()
    }

    /// Whether one line is of the left and the other of the right.
    pub(super) fn faces(&self, other: &Self) -> bool {
        let side = |line: &Self| ['左', '右'].map(|side| line.text.contains(side));
        matches!(
            (side(self), side(other)),
            ([true, false], [false, true]) | ([false, true], [true, false])
        )
    }
}
