//! What a check says, and how to mend it.

use super::{At, List, Part};
use crate::catalog::Entry;
use serde::{Deserialize, Serialize};

/// Something on the front page that a finding points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayField"))]
pub enum Field {
    /// The sex.
    Sex,
    /// The age.
    Age,
    /// The date of birth.
    Born,
    /// The date of admission.
    Admitted,
    /// The date of discharge.
    Discharged,
    /// The length of stay.
    Days,
    /// A line's code.
    Code(At),
    /// A line's text.
    Text(At),
    /// A line's date.
    Date(At),
    /// The place where something is missing.
    Vacant(Part),
}

/// One step of a fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayChange"))]
pub enum Change {
    /// Gives a line another code.
    Replace {
        /// The line.
        at: At,
        /// The code.
        code: String,
        /// Its name.
        name: String,
    },
    /// Takes a line out.
    Remove {
        /// The line.
        at: At,
    },
    /// Adds a line.
    Add {
        /// Where.
        part: Part,
        /// The code.
        code: String,
        /// Its name.
        name: String,
    },
    /// Moves some lines to the top.
    Order {
        /// The list.
        list: List,
        /// Their positions, in their new order.
        first: Vec<usize>,
    },
}

impl Change {
    /// The list that it changes.
    pub fn list(&self) -> List {
        match self {
            Self::Replace { at, .. } | Self::Remove { at } => at.list,
            Self::Add { part, .. } => part.list(),
            Self::Order { list, .. } => *list,
        }
    }
}

/// A way to mend a stay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayFix"))]
pub struct Fix {
    /// What it does, in English.
    pub english: String,
    /// The same in Chinese.
    pub chinese: String,
    /// Its steps.
    pub changes: Vec<Change>,
}

impl Fix {
    pub(super) fn replace(at: At, Entry { code, name, .. }: &Entry) -> Self {
        Self {
            english: format!("Use {code} {name}"),
            chinese: format!("改为 {code} {name}"),
            changes: vec![Change::Replace { at, code: code.clone(), name: name.clone() }],
        }
    }

    pub(super) fn add(list: List, Entry { code, name, .. }: &Entry) -> Self {
        let part = Part::of(list, code);
        Self {
            english: format!("Add {code} {name}"),
            chinese: format!("补充 {code} {name}"),
            changes: vec![Change::Add { part, code: code.clone(), name: name.clone() }],
        }
    }

    pub(super) fn remove(at: At, label: &str) -> Self {
        Self {
            english: format!("Remove {label}"),
            chinese: format!("删除 {label}"),
            changes: vec![Change::Remove { at }],
        }
    }

    pub(super) fn lead(list: List, first: Vec<usize>, label: &str) -> Self {
        Self {
            english: format!("Make {label} the principal {}", list.system().noun.english),
            chinese: format!("以 {label} 为主要{}", list.system().noun.chinese),
            changes: vec![Change::Order { list, first }],
        }
    }
}

/// Something that is wrong with a stay or, as a hint, worth a look.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayFinding"))]
pub struct Finding {
    /// The id of the check.
    pub rule: String,
    /// The titles of the columns that it is about.
    pub columns: Vec<String>,
    /// What is wrong, in English.
    pub message: String,
    /// The same in Chinese.
    pub chinese: String,
    /// What it is about, the likeliest culprit first.
    pub fields: Vec<Field>,
    /// The one fix, or several to choose from, or none where only the record can tell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    #[serde(skip)]
    pub(super) is_hint: bool,
}

impl Finding {
    pub(super) fn new(fields: impl Into<Vec<Field>>, chinese: String, message: String) -> Self {
        Self { fields: fields.into(), chinese, message, ..Self::default() }
    }

    pub(super) fn hint_if(mut self, is_hint: bool) -> Self {
        self.is_hint |= is_hint;
        self
    }

    pub(super) fn fixed_by(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }
}
