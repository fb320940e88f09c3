//! The checks. Each is a small named rule, with its source and its examples.

mod age;
mod catalog;
mod conflict;
mod conventions;
mod dates;
mod disagrees;
mod duplicate;
mod missing;
mod morphology;
mod principal;
mod sex;
mod unsupported;

pub(super) use conventions::{Ruling, rulings};

use super::{
    Field, Finding, List, Order, Origin, Stay,
    case::{Case, Reference},
    order,
};
use crate::{catalog::Catalog, rules::Rules, system::Bilingual};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The most lines of a list that are checked. A front page has room for 41.
const MAX_LINES: usize = 200;

/// One rule that a stay must keep.
pub struct Check {
    /// Its name in records and options.
    pub id: &'static str,
    /// What it finds.
    pub title: Bilingual,
    /// What to ask the doctor, unless such a finding is the coder's to mend.
    pub question: Option<Bilingual>,
    /// Where the rule comes from.
    pub source: Bilingual,
    /// Stays that break it: facts, diagnoses and procedures, with semicolons between the three.
    pub faulty: &'static [&'static str],
    /// Stays that come near, and keep it.
    pub sound: &'static [&'static str],
    run: fn(&Case, &mut Vec<Finding>),
}

/// Every check, in the order in which their findings come.
pub static CHECKS: [Check; 17] = [
    sex::SEX,
    age::AGE,
    dates::DATES,
    principal::NOT_PRINCIPAL,
    principal::PRINCIPAL_ORDER,
    catalog::GREY,
    catalog::NOT_IN_CATALOG,
    disagrees::DISAGREES,
    duplicate::DUPLICATE,
    conventions::MISSING_COMPANION,
    conventions::OMIT,
    conventions::COMBINATION,
    conflict::CONFLICT,
    missing::MISSING_CODE,
    morphology::MORPHOLOGY,
    unsupported::UNSUPPORTED,
    missing::UNCODED,
];

const fn words(chinese: &'static str, english: &'static str) -> Bilingual {
    Bilingual { chinese, english }
}

const FRONT_PAGE: Bilingual =
    words("住院病案首页数据填写质量规范（2016）", "The national rules for front pages (2016)");
const SETTLEMENT: Bilingual =
    words("医疗保障基金结算清单填写规范", "The rules for the insurance settlement list");
const BOTH_CLASSIFICATIONS: Bilingual =
    words("ICD-10 和 ICD-9-CM-3 的类目与注释", "The categories and notes of ICD-10 and ICD-9-CM-3");

/// No check has this id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no check {0:?}; the checks are {ids}", ids = CHECKS.each_ref().map(|check| check.id).join(", "))]
pub struct UnknownCheck(pub String);

/// What the checks say of one stay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// What is wrong.
    pub findings: Vec<Finding>,
    /// What is merely worth a look.
    pub hints: Vec<Finding>,
    /// How the procedures should be ordered, if there are any.
    pub order: Option<Order>,
}

/// The checks that are switched on, with the catalogs and coding rules that they go by.
#[derive(Clone)]
pub struct Checks {
    references: [Reference; 2],
    active: Vec<&'static Check>,
}

impl Checks {
    /// Every check, on these catalogs and with the built-in coding rules.
    pub fn new(diagnoses: Arc<Catalog>, procedures: Arc<Catalog>) -> Self {
        let reference = |(list, catalog): (List, Arc<Catalog>)| Reference {
            is_full: catalog
                .ids()
                .any(|id| catalog.entry(id).code.len() > catalog.code(id).as_str().len() + 1),
            rules: [Rules::of(list.system()).into(), conventions::across_stay(list)],
            catalog,
        };
        let references =
            [(List::Diagnoses, diagnoses), (List::Procedures, procedures)].map(reference);
        Self { references, active: CHECKS.iter().collect() }
    }

    /// Replaces one list's coding rules.
    pub fn set_rules(&mut self, list: List, rules: Arc<Rules>) {
        self.references[list as usize].rules[0] = rules;
    }

    /// Switches off the checks with these ids, and all others on.
    pub fn switch_off(&mut self, ids: &[impl AsRef<str>]) -> Result<(), UnknownCheck> {
        let ids = || ids.iter().map(AsRef::as_ref);
        if let Some(id) = ids().find(|id| CHECKS.iter().all(|check| check.id != *id)) {
            return Err(UnknownCheck(id.to_owned()));
        }
        self.active = CHECKS.iter().filter(|check| ids().all(|id| id != check.id)).collect();
        Ok(())
    }

    /// Checks a stay.
    pub fn run(&self, stay: &Stay) -> Report {
        if let Some(list) = List::BOTH.into_iter().find(|list| stay.list(*list).len() > MAX_LINES) {
            return Report {
                findings: vec![duplicate::too_many(list, MAX_LINES)],
                ..Report::default()
            };
        }
        let case = Case::new(stay, &self.references);
        let mut report = Report { order: order::suggest(&case), ..Report::default() };
        let is_guessed = |field: &Field| matches!(field, Field::Code(at) if stay.line(*at).origin == Origin::Review);
        let mut found = Vec::new();
        for check in &self.active {
            (check.run)(&case, &mut found);
            for mut finding in found.drain(..) {
                finding.rule = check.id.to_owned();
                match std::mem::take(&mut finding.is_hint) || finding.fields.iter().any(is_guessed)
                {
                    true if is_mended(&report.findings, &finding) => {}
                    true => report.hints.push(finding),
                    false => report.findings.push(finding),
                }
            }
        }
        report
    }
}

/// Whether a hint would only lead to the fix that a finding has already.
fn is_mended(findings: &[Finding], hint: &Finding) -> bool {
    hint.fixes.first().is_some_and(|fix| findings.iter().any(|one| one.fixes.contains(fix)))
}
