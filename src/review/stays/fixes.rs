//! What people decide for one stay, held as decisions on rows.
//!
//! A decision's row is the digest of its stay, a point, and what it is about: the digest of a
//! slot or of a finding, the lines that were added, or their order.

use super::FrontPage;
use crate::{
    review::{Coded, Decision, Decisions, Edit, How, Stamp},
    stay::{Change, Finding, Fix, Line, List, Origin, Part, Stay},
};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const ADDED: (&str, &str) = ("added", "（补充的编码）");
const ORDER: (&str, &str) = ("order", "（编码的顺序）");
const DISMISSED: &str = "（已核实无误）";

/// FNV-1a, which is the same on every platform and in every release.
fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let bytes = parts.into_iter().flat_map(|part| part.bytes().chain([0]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{:012x}", (hash ^ hash >> 48) & 0xffff_ffff_ffff)
}

/// The decisions on rows, by the digest of their stay.
#[derive(Clone)]
pub(super) struct RowDecisions {
    by_stay: FxHashMap<String, Vec<Arc<Decision>>>,
    /// The identity of each list's catalog.
    catalogs: [String; 2],
}

fn stay_of(decision: &Decision) -> Option<&str> {
    Some(decision.row.as_ref()?.split_once('.')?.0)
}

impl RowDecisions {
    pub fn new(catalogs: [String; 2]) -> Self {
        Self { by_stay: FxHashMap::default(), catalogs }
    }

    pub fn replace(&mut self, decisions: &Decisions) {
        self.by_stay.clear();
        decisions
            .iter()
            .for_each(|one| self.apply(&Edit { before: None, after: Some(one.clone()) }));
    }

    pub fn apply(&mut self, edit: &Edit) {
        let Some(stay) = stay_of(edit.subject()) else { return };
        let held = self.by_stay.entry(stay.to_owned()).or_default();
        held.retain(|other| !other.has_subject_of(edit.subject()));
        held.extend(edit.after.clone());
    }

    pub fn of<'a>(&'a self, page: &'a FrontPage) -> OfStay<'a> {
        let (patient, namesakes) = (&page.patient, page.namesakes.to_string());
        // The same day may be spelled otherwise in a later export.
        let [admitted, discharged] =
            patient.days_of_stay().map(|day| day.map(|day| day.to_string()).unwrap_or_default());
        // Without a record number, only its content tells one stay from another.
        let content = page
            .slots()
            .filter(|_| page.id.is_empty())
            .flat_map(|(_, slot)| [&*slot.text, &slot.code]);
        let stay = digest(
            [page.id.trim_start_matches('0'), &admitted, &discharged, &namesakes]
                .into_iter()
                .chain(content),
        );
        OfStay {
            held: self.by_stay.get(&stay).map_or(&[], Vec::as_slice),
            stay,
            page,
            catalogs: &self.catalogs,
        }
    }
}

/// The decisions on one stay.
pub(super) struct OfStay<'a> {
    page: &'a FrontPage,
    stay: String,
    held: &'a [Arc<Decision>],
    catalogs: &'a [String; 2],
}

impl OfStay<'_> {
    pub fn any(&self) -> bool {
        !self.held.is_empty()
    }

    /// The decisions about something, in any catalog.
    fn about(&self, list: List, about: &str) -> impl Iterator<Item = &Arc<Decision>> {
        let is_about =
            move |row: &String| row.split_once('.').is_some_and(|parts| parts.1 == about);
        self.held.iter().filter(move |one| {
            one.system == list.system().name && one.row.as_ref().is_some_and(is_about)
        })
    }

    /// The latest holds. If the catalog has changed since, the checks say what no longer fits.
    fn entries(&self, list: List, about: &str) -> Option<&[Coded]> {
        self.about(list, about).max_by_key(|one| (one.at, &one.catalog)).map(|one| &one.entries[..])
    }

    /// A slot's list, its digest and its text. A decision holds while the slot says the same.
    fn slot(&self, nth: usize) -> Option<(List, String, &str)> {
        let (part, slot) = self.page.slots().nth(nth)?;
        let is_twin = |(other_part, other): &(Part, &super::Slot)| {
            (*other_part, &other.text, &other.code) == (part, &slot.text, &slot.code)
        };
        let place =
            format!("{} {}", part as usize, self.page.slots().take(nth).filter(is_twin).count());
        let text = if slot.text.trim().is_empty() { &slot.code } else { &slot.text };
        Some((part.list(), digest([&place, &*slot.text, &slot.code]), text.trim()))
    }

    pub fn on_slot(&self, nth: usize) -> Option<&[Coded]> {
        let (list, about, _) = self.any().then(|| self.slot(nth))??;
        self.entries(list, &about)
    }

    /// Adds the lines that were added, and brings the list into the order that was chosen.
    pub fn complete(&self, stay: &mut Stay, list: List) {
        let lines = stay.list_mut(list);
        for Coded { code, name } in self.entries(list, ADDED.0).unwrap_or_default() {
            // A later export may have it already.
            if lines.iter().all(|line| line.code != *code || line.part != Part::of(list, code)) {
                lines.push(Line {
                    origin: Origin::Decided,
                    ..Line::coded(Part::of(list, code), code, name)
                });
            }
        }
        let mut first = Vec::new();
        for Coded { code, .. } in self.entries(list, ORDER.0).unwrap_or_default() {
            first.extend(
                (0..lines.len()).find(|at| lines[*at].code == *code && !first.contains(at)),
            );
        }
        if let Some(line) = lines.first_mut().filter(|line| {
            line.part == Part::Diagnosis
                && first.first().is_some_and(|at| *at > 0)
                && !line.code.is_empty()
        }) {
            line.part = Part::of(list, &line.code);
        }
        stay.apply(&Fix { changes: vec![Change::Order { list, first }], ..Fix::default() });
    }

    fn plan(
        &self,
        list: List,
        (about, text): (&str, &str),
        entries: Vec<Coded>,
        stamp: &Stamp,
    ) -> Edit {
        let catalog = &self.catalogs[list as usize];
        // A slow clock must not date a change before what it replaces.
        let latest = self.about(list, about).map(|one| one.at.saturating_add(1)).max().unwrap_or(0);
        let after = Decision {
            system: list.system().name.to_owned(),
            text: text.to_owned(),
            row: Some(format!("{}.{about}", self.stay)),
            entries,
            catalog: catalog.clone(),
            at: stamp.at.max(latest),
            how: How::Accepted,
            by: stamp.by.clone(),
        };
        Edit {
            before: self.held.iter().find(|one| one.has_subject_of(&after)).cloned(),
            after: Some(after.into()),
        }
    }

    /// Plans the decisions that turn `before` into what a fix makes of it.
    pub fn fix(&self, before: &Stay, fix: &Fix, stamp: &Stamp) -> Vec<Edit> {
        let (mut after, mut edits) = (before.clone(), Vec::new());
        after.apply(fix);
        for list in List::BOTH {
            let coded = |lines: &mut dyn Iterator<Item = &Line>| {
                Vec::from_iter(
                    lines
                        .filter(|line| !line.code.is_empty())
                        .map(|line| Coded::new(&line.code, &line.name)),
                )
            };
            let changes = || fix.changes.iter().filter(|change| change.list() == list);
            let touched = changes().filter_map(|change| match change {
                Change::Replace { at, .. } | Change::Remove { at } => {
                    Some(before.list(list).get(at.index)?.slot)
                }
                Change::Add { .. } => Some(None),
                Change::Order { .. } => None,
            });
            for slot in crate::catalog::distinct(touched.collect()) {
                let entries = coded(&mut after.list(list).iter().filter(|line| line.slot == slot));
                edits.push(match slot.and_then(|nth| self.slot(nth)) {
                    Some((_, about, text)) => self.plan(list, (&about, text), entries, stamp),
                    None => self.plan(list, ADDED, entries, stamp),
                });
            }
            // An order goes by codes, so it follows each change of one.
            let is_ordered = changes().any(|change| matches!(change, Change::Order { .. }));
            if is_ordered || self.entries(list, ORDER.0).is_some() && changes().next().is_some() {
                edits.push(self.plan(list, ORDER, coded(&mut after.list(list).iter()), stamp));
            }
        }
        edits
    }

    fn finding(finding: &Finding) -> String {
        // The codes and dates in its words are what it is about. The rest may be reworded.
        let facts: String = finding.chinese.chars().filter(char::is_ascii_alphanumeric).collect();
        digest([&*finding.rule, &facts])
    }

    pub fn is_dismissed(&self, finding: &Finding) -> bool {
        self.any() && self.entries(List::Procedures, &Self::finding(finding)).is_some()
    }

    pub fn dismiss(&self, finding: &Finding, stamp: &Stamp) -> Edit {
        self.plan(List::Procedures, (&Self::finding(finding), DISMISSED), Vec::new(), stamp)
    }

    pub fn reopen(&self) -> Vec<Edit> {
        self.held.iter().map(|one| Edit { before: Some(one.clone()), after: None }).collect()
    }
}
