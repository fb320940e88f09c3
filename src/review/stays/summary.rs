//! What the checks found, by rule, department and doctor, and what to ask each doctor.

use super::Checked;
use crate::stay::{CHECKS, Finding};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The counts of some stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayTally"))]
pub struct Tally {
    /// How many stays there are. For a rule, those with one of its findings or hints.
    pub stays: usize,
    /// How many of them have a finding.
    pub faulty: usize,
    /// How many findings they have.
    pub findings: usize,
    /// How many hints.
    pub hints: usize,
}

impl Tally {
    /// Counts one more stay, with so many findings and hints.
    pub fn add(&mut self, findings: usize, hints: usize) {
        self.stays += 1;
        self.faulty += usize::from(findings > 0);
        self.findings += findings;
        self.hints += hints;
    }
}

/// A finding that only the doctor can settle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayQuery"))]
pub struct Query {
    /// The record number.
    pub id: String,
    /// The stay's first row.
    pub row: usize,
    /// The department.
    pub department: String,
    /// The id of the check.
    pub rule: String,
    /// What is wrong and what is asked, in English.
    pub english: String,
    /// The same in Chinese.
    pub chinese: String,
}

/// The results of many stays. A department or a doctor that the table does not name is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StaySummary"))]
pub struct Summary {
    /// All stays.
    pub total: Tally,
    /// By the id of each check that has said anything.
    pub rules: BTreeMap<String, Tally>,
    /// By department.
    pub departments: BTreeMap<String, Tally>,
    /// By doctor.
    pub doctors: BTreeMap<String, Tally>,
    /// The queries for each doctor, in the table's order.
    pub queries: BTreeMap<String, Vec<Query>>,
}

impl Summary {
    /// Counts one more stay.
    pub fn add(&mut self, stay: &Checked) {
        let (findings, hints) = (stay.findings.len(), stay.hints.len());
        self.total.add(findings, hints);
        self.departments.entry(stay.department.clone()).or_default().add(findings, hints);
        self.doctors.entry(stay.doctor.clone()).or_default().add(findings, hints);
        for check in &CHECKS {
            let is_own = |finding: &&Finding| finding.rule == check.id;
            let [findings, hints] =
                [&stay.findings, &stay.hints].map(|all| all.iter().filter(is_own).count());
            if findings + hints > 0 {
                self.rules.entry(check.id.to_owned()).or_default().add(findings, hints);
            }
            let Some(question) = check.question else { continue };
            // What has one fix is the coder's to mend.
            for finding in stay
                .findings
                .iter()
                .filter(is_own)
                .filter(|one| one.fixes.len() != 1 || check.id == "not_principal")
            {
                self.queries.entry(stay.doctor.clone()).or_default().push(Query {
                    id: stay.id.clone(),
                    row: stay.row,
                    department: stay.department.clone(),
                    rule: check.id.to_owned(),
                    english: format!("{}. {}", finding.message, question.english),
                    chinese: format!("{}。{}", finding.chinese, question.chinese),
                });
            }
        }
    }
}

impl<'a> FromIterator<&'a Checked> for Summary {
    fn from_iter<I: IntoIterator<Item = &'a Checked>>(stays: I) -> Self {
        let mut summary = Self::default();
        stays.into_iter().for_each(|stay| summary.add(stay));
        summary
    }
}

/// Some checked stays, with their summary.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct CheckedStays {
    /// One for each stay, in order.
    pub records: Vec<Checked>,
    /// The counts, and the queries for each doctor.
    pub summary: Summary,
}

impl FromIterator<Checked> for CheckedStays {
    fn from_iter<I: IntoIterator<Item = Checked>>(stays: I) -> Self {
        let records = Vec::from_iter(stays);
        Self { summary: records.iter().collect(), records }
    }
}
