//! Precision, recall and F1 over sets.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

/// Micro-averaged counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    /// Found, and right.
    pub true_positives: usize,
    /// Found, and wrong.
    pub false_positives: usize,
    /// Missed.
    pub false_negatives: usize,
}

impl Counts {
    /// Adds one document. Repeats on either side count once.
    pub fn add<T: Ord>(
        &mut self,
        found: impl IntoIterator<Item = T>,
        gold: impl IntoIterator<Item = T>,
    ) {
        let (found, gold) = (BTreeSet::from_iter(found), BTreeSet::from_iter(gold));
        let shared = found.intersection(&gold).count();
        self.true_positives += shared;
        self.false_positives += found.len() - shared;
        self.false_negatives += gold.len() - shared;
    }

    fn percent(self, errors: f64) -> f64 {
        let right = self.true_positives as f64;
        100.0 * right / (right + errors).max(1.0)
    }

    /// In percent.
    pub fn precision(self) -> f64 {
        self.percent(self.false_positives as f64)
    }

    /// In percent.
    pub fn recall(self) -> f64 {
        self.percent(self.false_negatives as f64)
    }

    /// In percent.
    pub fn f1(self) -> f64 {
        self.percent((self.false_positives + self.false_negatives) as f64 / 2.0)
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { true_positives, false_positives, false_negatives } = self;
        write!(out, "TP {true_positives:4}  FP {false_positives:4}  FN {false_negatives:4}  ")?;
        write!(out, "P {:4.1}  R {:4.1}  F1 {:4.1}", self.precision(), self.recall(), self.f1())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn documents_are_compared_as_sets() {
        let mut counts = Counts::default();
        counts.add([1, 1, 2], [1, 3]);
        counts.add([], [1, 2]);
        assert_eq!(counts.to_string(), "TP    1  FP    1  FN    3  P 50.0  R 25.0  F1 33.3");
    }
}
