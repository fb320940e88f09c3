//! Decisions as the workbench still hands them over.

use super::{Engine, Error, Precedent};
use crate::catalog::EntryId;
use serde::{Deserialize, Serialize};

/// A person's decision on one text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confirmed {
    /// The text.
    pub text: String,
    /// Its codes in the catalog in use.
    pub codes: Vec<String>,
}

/// The corrections to learn from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Adapter {
    #[serde(default)]
    corrections: Vec<Confirmed>,
}

#[derive(Clone, Default)]
pub(super) struct Answers(rustc_hash::FxHashMap<Vec<char>, Vec<EntryId>>);

impl Answers {
    pub fn get(&self, text: &[char]) -> Option<&[EntryId]> {
        self.0.get(text).map(Vec::as_slice)
    }
}

impl Engine {
    fn precedent(&self, decision: &Confirmed) -> Option<Precedent> {
        let entries = decision.codes.iter().map(|code| self.catalog().find_code(code));
        let entries = entries.collect::<Option<_>>()?;
        Some(Precedent { text: decision.text.clone(), entries, corrected: true })
    }

    /// Replaces the decisions that answer the same text.
    pub fn set_confirmed(&mut self, decisions: &[Confirmed]) {
        let known = decisions.iter().filter_map(|decision| self.precedent(decision));
        let known =
            known.map(|one| (self.catalog().system().prepare(&one.text).chars, one.entries));
        self.confirmed = Answers(known.filter(|one| !one.0.is_empty()).collect());
    }

    /// Notes the corrections to learn from.
    pub fn learn(&self, corrections: &[Confirmed]) -> Result<Adapter, Error> {
        Ok(Adapter { corrections: corrections.to_vec() })
    }

    /// Lets them inform similar texts.
    pub fn set_adapter(&mut self, adapter: Option<Adapter>) {
        let corrections = adapter.unwrap_or_default().corrections;
        self.set_precedents(&Vec::from_iter(corrections.iter().filter_map(|c| self.precedent(c))));
    }
}
