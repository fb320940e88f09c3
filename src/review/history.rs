//! Undo and redo.

use super::decision::Decision;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A change to the decision on one text in one catalog. At least one side is set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// The decision that the edit expects to find.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Arc<Decision>>,
    /// The decision that it leaves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Arc<Decision>>,
}

impl Edit {
    /// Either side, for what it is about.
    pub fn subject(&self) -> &Decision {
        self.after.as_ref().or(self.before.as_ref()).expect("an edit has a side")
    }

    fn reversed(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone() }
    }
}

/// The steps taken so far. A step is every edit of one action.
#[derive(Debug, Default)]
pub struct History {
    done: Vec<Vec<Edit>>,
    undone: Vec<Vec<Edit>>,
}

impl History {
    /// Records a step, which ends any chance to redo.
    pub fn record(&mut self, step: Vec<Edit>) {
        if !step.is_empty() {
            self.done.push(step);
            self.undone.clear();
        }
    }

    /// The edits that take the last step back.
    pub fn undo(&mut self) -> Vec<Edit> {
        let Some(step) = self.done.pop() else { return Vec::new() };
        self.undone.push_mut(step).iter().rev().map(Edit::reversed).collect()
    }

    /// The edits that take the last undone step again.
    pub fn redo(&mut self) -> Vec<Edit> {
        self.undone.pop().map(|step| self.done.push_mut(step).clone()).unwrap_or_default()
    }

    /// Whether there is a step to undo.
    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    /// Whether there is a step to redo.
    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }
}
