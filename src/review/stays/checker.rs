//! From a front page to its checked stay: codes for its texts, people's decisions, and the checks.

use super::{CheckedStays, FrontPage, Slot, fixes::RowDecisions};
use crate::{
    catalog::Catalog,
    coder::{self, Entity, Options, Record},
    review::{Decisions, Edit, Mapping, Stamp, Workspace, Workspaces},
    rules::Rules,
    stay::{
        Agreement, Checks, Finding, Fix, Line, List, Opinion, Order, Origin, Part, Patient,
        Recorded, Stay, Trust, UnknownCheck, agreement, completed, plainly_agrees, recorded,
    },
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One stay, coded and checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "StayRecord"))]
pub struct Checked {
    /// The sheet of its first row.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sheet: String,
    /// Its first row or, without a table, its place among the stays. Both count from 1.
    pub row: usize,
    /// The record number.
    pub id: String,
    /// The department.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub department: String,
    /// The doctor.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doctor: String,
    /// The sex, the age and the dates.
    pub patient: Patient,
    /// The principal diagnosis first, and external causes and morphologies last.
    pub diagnoses: Vec<Line>,
    /// The principal procedure first.
    pub procedures: Vec<Line>,
    /// What is wrong.
    pub findings: Vec<Finding>,
    /// What is merely worth a look.
    pub hints: Vec<Finding>,
    /// The findings and hints that a person has looked at, and found to be no fault.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dismissed: Vec<Finding>,
    /// The principal procedure and the order of the rest, by the national rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
    /// Whether a person has decided something for this very stay.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub decided: bool,
}

impl Checked {
    /// The lines of one list.
    pub fn list(&self, list: List) -> &[Line] {
        match list {
            List::Diagnoses => &self.diagnoses,
            List::Procedures => &self.procedures,
        }
    }
}

/// What one list is coded with.
#[derive(Clone)]
struct Side {
    catalog: Arc<Catalog>,
    mapping: Option<Arc<Mapping>>,
    opinions: FxHashMap<String, Arc<Opinion>>,
    has_decisions: bool,
}

/// Checks stays. It holds no model: it says which texts it wants coded, and takes their records.
/// It is `Sync`.
#[derive(Clone)]
pub struct Checker {
    sides: [Side; 2],
    checks: Checks,
    decisions: RowDecisions,
}

impl Checker {
    /// A checker on these catalogs, with every check on and nothing decided.
    pub fn new(diagnoses: Arc<Catalog>, procedures: Arc<Catalog>) -> Self {
        let checks = Checks::new(diagnoses.clone(), procedures.clone());
        let decisions =
            RowDecisions::new([&diagnoses, &procedures].map(|catalog| catalog.identity()));
        let side = |catalog| Side {
            catalog,
            mapping: None,
            opinions: FxHashMap::default(),
            has_decisions: false,
        };
        Self { sides: [diagnoses, procedures].map(side), checks, decisions }
    }

    /// A checker with a hospital's catalogs, mappings, rules and decisions. It loads no model.
    pub fn of(workspaces: &Workspaces) -> Self {
        let [diagnoses, procedures] =
            List::BOTH.map(|list| workspaces.catalog(list.system()).clone());
        let mut checker = Self::new(diagnoses, procedures);
        for list in List::BOTH {
            checker.set_mapping(list, workspaces.mapping(list.system()).cloned());
            checker.set_rules(list, workspaces.rules(list.system()));
        }
        checker.set_decisions(workspaces.decisions());
        checker
    }

    /// The same from the workspace of the diagnoses and that of the procedures.
    pub fn of_each(workspaces: [&Workspace; 2]) -> Self {
        let [diagnoses, procedures] = workspaces.map(|workspace| workspace.catalog().clone());
        let (mut checker, mut decisions) = (Self::new(diagnoses, procedures), Decisions::default());
        for (list, workspace) in List::BOTH.into_iter().zip(workspaces) {
            checker.set_mapping(list, workspace.mapping().cloned());
            checker.set_rules(list, workspace.rules());
            decisions.extend(workspace.ledger().decisions().iter().cloned());
        }
        checker.set_decisions(&decisions);
        checker
    }

    /// Replaces one list's table of insurance codes.
    pub fn set_mapping(&mut self, list: List, mapping: Option<Mapping>) {
        self.sides[list as usize].mapping = mapping.map(Arc::new);
    }

    /// Replaces one list's coding rules.
    pub fn set_rules(&mut self, list: List, rules: Rules) {
        self.checks.set_rules(list, rules.into());
    }

    /// Switches off the checks with these ids, and all others on.
    pub fn switch_off(&mut self, ids: &[impl AsRef<str>]) -> Result<(), UnknownCheck> {
        self.checks.switch_off(ids)
    }

    /// Replaces the decisions on single stays. Those on texts come with the texts' records.
    pub fn set_decisions(&mut self, decisions: &Decisions) {
        self.decisions.replace(decisions);
        for (side, list) in self.sides.iter_mut().zip(List::BOTH) {
            side.has_decisions =
                decisions.iter().any(|one| one.row.is_none() && one.system == list.system().name);
        }
    }

    /// Follows one edit of the decisions. After one on a text, that text is wanted again.
    pub fn apply(&mut self, edit: &Edit) {
        let subject = edit.subject();
        if let Some(list) = List::named(&subject.system).filter(|_| subject.row.is_none()) {
            self.sides[list as usize].has_decisions = true;
            self.sides[list as usize].opinions.remove(&subject.text);
        }
        self.decisions.apply(edit);
    }

    /// The distinct texts that these stays need coded. One that its code plainly fits is not among them.
    pub fn wanted(&self, pages: impl IntoIterator<Item = FrontPage>) -> Vec<(List, String)> {
        let (mut wanted, mut seen) = (Vec::new(), FxHashSet::default());
        for page in pages {
            self.assemble(&page, &mut |list, text| {
                wanted
                    .extend(seen.insert((list, text.to_owned())).then(|| (list, text.to_owned())));
            });
        }
        wanted
    }

    /// Takes what [`Workspace::normalize`](crate::review::Workspace::normalize) gives for a text.
    pub fn learn(&mut self, list: List, record: &Record) {
        self.sides[list as usize].opinions.insert(record.text.clone(), Arc::new(record.into()));
    }

    /// Forgets every record.
    pub fn forget(&mut self) {
        self.sides.iter_mut().for_each(|side| side.opinions = FxHashMap::default());
    }

    /// Codes the [wanted](Checker::wanted) texts, one after another.
    pub fn code(
        &mut self,
        workspaces: &Workspaces,
        pages: impl IntoIterator<Item = FrontPage>,
        options: &Options,
    ) -> Result<(), coder::Error> {
        for (list, text) in self.wanted(pages) {
            self.learn(list, &workspaces.get(list.system())?.normalize(&text, options)?);
        }
        Ok(())
    }

    /// Checks a stay. A wanted text whose record has not come counts as one without a code.
    pub fn check(&self, page: &FrontPage) -> Checked {
        let stay = self.stay(page);
        let mut report = self.checks.run(&stay);
        let (own, mut dismissed) = (self.decisions.of(page), Vec::new());
        for all in [&mut report.findings, &mut report.hints] {
            dismissed.extend(all.extract_if(.., |finding| own.is_dismissed(finding)));
        }
        Checked {
            id: page.id.clone(),
            department: page.department.clone(),
            doctor: page.doctor.clone(),
            patient: stay.patient,
            diagnoses: stay.diagnoses,
            procedures: stay.procedures,
            findings: report.findings,
            hints: report.hints,
            dismissed,
            order: report.order,
            decided: own.any(),
            ..Checked::default()
        }
    }

    /// Checks a [batch](FrontPage::batch) of stays that are in no table.
    pub fn check_all(&self, pages: &[FrontPage]) -> CheckedStays {
        (1..).zip(pages).map(|(row, page)| Checked { row, ..self.check(page) }).collect()
    }

    /// Plans a fix, or any change that a person makes to one stay. The edits are one step to undo.
    pub fn fix(&self, page: &FrontPage, fix: &Fix, stamp: &Stamp) -> Vec<Edit> {
        self.decisions.of(page).fix(&self.stay(page), fix, stamp)
    }

    /// Plans setting a finding aside, for as long as it says the same.
    pub fn dismiss(&self, page: &FrontPage, finding: &Finding, stamp: &Stamp) -> Edit {
        self.decisions.of(page).dismiss(finding, stamp)
    }

    /// Plans forgetting all that was decided for one stay.
    pub fn reopen(&self, page: &FrontPage) -> Vec<Edit> {
        self.decisions.of(page).reopen()
    }

    fn stay(&self, page: &FrontPage) -> Stay {
        self.assemble(page, &mut |_, _| ())
    }

    /// The stay with the codes in force. `want` is told of each text whose record is missing.
    fn assemble(&self, page: &FrontPage, want: &mut dyn FnMut(List, &str)) -> Stay {
        let parts = Part::ALL.into_iter().filter(|part| page.part(*part).is_some()).collect();
        let mut stay = Stay {
            patient: page.patient.clone(),
            parts,
            coded: page.coded.clone(),
            headless: page.headless.clone(),
            has_zeros: page.has_zeros,
            ..Stay::default()
        };
        let own = self.decisions.of(page);
        for (nth, (part, slot)) in page.slots().enumerate() {
            let (list, text) = (part.list(), slot.text.trim());
            let blank = Line {
                part,
                text: text.into(),
                recorded: slot.code.trim().into(),
                date: slot.date.clone(),
                slot: Some(nth),
                completed: if part == Part::Procedure {
                    completed(text, &stay.diagnoses)
                } else {
                    None
                },
                ..Line::default()
            };
            let mut lines = match own.on_slot(nth) {
                Some(entries) => {
                    entries.iter().map(|one| decided(&blank, &one.code, &one.name)).collect()
                }
                None => self.sides[list as usize].lines(blank, slot, &mut |text| want(list, text)),
            };
            // What stands in the principal place is checked there, whatever it is.
            let is_first = stay.list(list).is_empty();
            for line in
                lines.iter_mut().skip(usize::from(is_first)).filter(|_| part == Part::Diagnosis)
            {
                line.part = Part::of(list, &line.code);
            }
            let catalog = &self.sides[list as usize].catalog;
            for line in lines.iter_mut().filter(|line| line.origin == Origin::Decided) {
                let before =
                    recorded(catalog, &line.recorded).into_iter().find_map(|one| one.entry);
                line.renamed = before.is_some_and(|id| {
                    catalog.entry(id).name == line.text && line.name != line.text
                });
            }
            stay.list_mut(list).extend(lines);
        }
        for (side, list) in self.sides.iter().zip(List::BOTH) {
            own.complete(&mut stay, list);
            side.finish(stay.list_mut(list));
        }
        stay
    }
}

fn decided(blank: &Line, code: &str, name: &str) -> Line {
    Line {
        code: code.into(),
        name: name.into(),
        origin: Origin::Decided,
        completed: None,
        ..blank.clone()
    }
}

impl Side {
    /// The lines of a slot that has no decision of its own.
    fn lines(&self, mut blank: Line, slot: &Slot, want: &mut dyn FnMut(&str)) -> Vec<Line> {
        let catalog = &*self.catalog;
        let codes = recorded(catalog, &blank.recorded);
        let text = blank.completed.as_ref().unwrap_or(&blank.text);
        let is_usable = |one: &Recorded| one.entry.is_some_and(|id| catalog.is_answer(id));
        let is_plain = |one: &Recorded| {
            is_usable(one) && one.entry.is_some_and(|id| plainly_agrees(catalog, id, text))
        };
        let is_needed = match codes.is_empty() {
            true => true,
            false if blank.part != blank.part.list().main_part() || codes.iter().all(is_plain) => {
                false
            }
            false => self.has_decisions || catalog.spelled(text).is_empty(),
        };
        if is_needed && !text.is_empty() {
            blank.opinion = self.opinions.get(text).cloned();
            blank.opinion.is_none().then(|| want(text));
        }
        let opinion = blank.opinion.clone().unwrap_or_default();
        let fits = |entity: &&Entity| {
            blank.part == blank.part.list().main_part()
                || Part::of(List::Diagnoses, &entity.code) == blank.part
        };
        let ours: Vec<_> = opinion.entities.iter().filter(fits).collect();
        // A decision on a text replaces a code only if all its rows have that code, and it is at fault.
        let is_at_fault = |one: &Recorded| {
            let ours = ours.iter().map(|entity| entity.code.as_str());
            !is_usable(one)
                || agreement(catalog, one, text, ours, opinion.trust) != Agreement::Agrees
        };
        let is_decided = opinion.trust == Trust::Certain;
        let is_overruled =
            is_decided && !slot.is_mixed && !ours.is_empty() && codes.iter().any(is_at_fault);
        if !codes.is_empty() && !is_overruled {
            let name = |one: &Recorded| {
                one.entry.map(|id| catalog.entry(id).name.clone()).unwrap_or_default()
            };
            return codes
                .into_iter()
                .map(|one| Line { name: name(&one), code: one.code, ..blank.clone() })
                .collect();
        }
        blank.origin = match opinion.trust {
            Trust::Certain => Origin::Decided,
            Trust::Confident => Origin::Confident,
            Trust::Unsure => Origin::Review,
        };
        if ours.is_empty() && !is_decided {
            return Vec::from_iter(
                (!text.is_empty()).then_some(Line { origin: Origin::Review, ..blank }),
            );
        }
        let line = |Entity { code, name, rule, .. }: &Entity| Line {
            code: code.clone(),
            name: name.clone(),
            rule: rule.clone(),
            ..blank.clone()
        };
        ours.into_iter().map(line).collect()
    }

    /// Drops the companions that the stay has already, and maps the codes.
    fn finish(&self, lines: &mut Vec<Line>) {
        let group = |line: &Line| {
            Some((self.catalog.system().syntax.split)(&line.code)?.standard.to_owned())
        };
        let is_companion = |line: &Line| {
            let is_ours =
                matches!(line.origin, Origin::Confident | Origin::Review) && line.slot.is_some();
            is_ours && (line.rule.is_some() || line.part == Part::Morphology)
        };
        for at in (0..lines.len()).rev() {
            let line = &lines[at];
            let is_had = |(nth, other): (usize, &Line)| {
                let is_alike =
                    group(other) == group(line) && ["", &line.date].contains(&other.date.as_str());
                let is_given = line.part == Part::Morphology
                    && other.part == line.part
                    && other.origin == Origin::Recorded;
                other.slot != line.slot
                    && (nth < at || !is_companion(other))
                    && (is_alike && !line.code.is_empty() || is_given)
            };
            if is_companion(line) && lines.iter().enumerate().any(is_had) {
                lines.remove(at);
            }
        }
        if let Some(mapping) =
            self.mapping.as_ref().filter(|mapping| !mapping.direction().gives_clinical)
        {
            for line in lines {
                line.mapped = mapping.get(&line.code).first().map(|target| target.code.clone());
            }
        }
    }
}
