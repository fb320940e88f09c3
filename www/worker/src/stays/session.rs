//! A table of stays, and what is known of each under the present settings.

use crate::{Failure, State, SystemName, state::Revision};
use guiyi::{
    coder::Options,
    review::{Checked, Checker, Decision, Decisions, Stays, Workspace},
    stay::{CHECKS, Finding, List},
};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Some of the [`CHECKS`], with a bit for each.
pub(super) type CheckSet = u64;

pub(super) fn check_set<'a>(ids: impl IntoIterator<Item = &'a str>) -> CheckSet {
    let positions = ids.into_iter().filter_map(|id| CHECKS.iter().position(|check| check.id == id));
    positions.fold(0, |set, at| set | 1 << at)
}

/// What is kept of a checked stay.
#[derive(Default)]
pub(super) struct Known {
    /// Its last result, without the lines.
    pub checked: Checked,
    /// The checks that have had a finding for it. A list goes by these, so no fix moves a row.
    pub ever_found: CheckSet,
    /// Likewise for hints.
    pub ever_hinted: CheckSet,
}

#[derive(Default)]
pub(super) struct Results {
    /// The first stays, as far as they have been checked.
    pub known: Vec<Known>,
    /// How many of them have been checked since the last change.
    pub fresh: usize,
    /// The text that was last filtered by, and its stays.
    pub with_text: Option<((List, String), Vec<usize>)>,
}

pub(super) struct Session {
    pub stays: Stays,
    checker: Option<Checker>,
    revision: Revision,
    off: Vec<String>,
    /// A digest of the decisions on texts, under which the checker's records were made.
    text_decisions: u64,
    results: Results,
}

/// A session at work, with a checker that is up to date.
pub(super) struct Bench<'a> {
    pub stays: &'a Stays,
    pub checker: &'a mut Checker,
    pub results: &'a mut Results,
    workspaces: [Workspace; 2],
}

impl Session {
    pub fn new(stays: Stays) -> Self {
        let (checker, revision, off, text_decisions, results) = Default::default();
        Self { stays, checker, revision, off, text_decisions, results }
    }

    /// The worker's session, if it has one, brought up to its settings and the checks that are `off`.
    pub fn resume<'a>(state: &'a mut State, off: &[String]) -> Result<Option<Bench<'a>>, Failure> {
        let [diagnoses, procedures] =
            List::BOTH.map(|list| state.workspace(SystemName(list.system())).cloned());
        let (workspaces, revision) = ([diagnoses?, procedures?], state.revision);
        let Some(session) = state.slot::<Option<Self>>() else { return Ok(None) };
        let is_new = session.checker.is_none() || session.revision.setup != revision.setup;
        if is_new {
            session.checker = None;
        }
        let checker = session.checker.get_or_insert_with(|| checker_of(&workspaces));
        if is_new || session.off != off {
            // A check that was switched off may be gone with an earlier release.
            let known = off.iter().filter(|id| check_set([id.as_str()]) != 0);
            checker.switch_off(&Vec::from_iter(known))?;
            (session.off, session.results) = (off.to_vec(), Results::default());
        }
        if is_new || session.revision != revision {
            let all = workspaces.iter().flat_map(|one| one.ledger().decisions().iter());
            let decisions: Decisions = all.cloned().collect();
            checker.set_decisions(&decisions);
            let digest = digest_of_texts(&decisions);
            if std::mem::replace(&mut session.text_decisions, digest) != digest {
                checker.forget();
            }
            (session.revision, session.results.fresh) = (revision, 0);
        }
        Ok(Some(Bench {
            stays: &session.stays,
            checker,
            results: &mut session.results,
            workspaces,
        }))
    }
}

fn checker_of(workspaces: &[Workspace; 2]) -> Checker {
    let [diagnoses, procedures] = workspaces.each_ref().map(|one| one.catalog().clone());
    let mut checker = Checker::new(diagnoses, procedures);
    for (list, workspace) in List::BOTH.into_iter().zip(workspaces) {
        checker.set_mapping(list, workspace.mapping().cloned());
        checker.set_rules(list, workspace.rules());
    }
    checker
}

fn digest_of_texts(decisions: &Decisions) -> u64 {
    let digest = |one: &Decision| {
        let codes = Vec::from_iter(one.entries.iter().map(|entry| &entry.code));
        BuildHasherDefault::<DefaultHasher>::default().hash_one((
            &one.system,
            &one.text,
            one.at,
            codes,
        ))
    };
    let on_texts = decisions.iter().filter(|one| one.row.is_none());
    on_texts.fold(0, |sum, one| sum.wrapping_add(digest(one)))
}

impl Bench<'_> {
    /// Codes and checks one stay, and keeps the result if those before it have theirs.
    pub fn check(&mut self, at: usize) -> Result<Checked, Failure> {
        // Once the diagnoses are coded, they may complete the text of a procedure.
        for _ in List::BOTH {
            let wanted = self.checker.wanted([self.stays.page(at)]);
            if wanted.is_empty() {
                break;
            }
            for (list, text) in wanted {
                let record =
                    self.workspaces[list as usize].normalize(&text, &Options::default())?;
                self.checker.learn(list, &record);
            }
        }
        let (checked, known) = (self.stays.checked(at, self.checker), &mut self.results.known);
        if at == known.len() {
            known.push(Known::default());
        }
        if let Some(known) = known.get_mut(at) {
            let rules = |all: &[Finding]| check_set(all.iter().map(|one| one.rule.as_str()));
            known.ever_found |= rules(&checked.findings);
            known.ever_hinted |= rules(&checked.hints);
            known.checked = Checked {
                diagnoses: Vec::new(),
                procedures: Vec::new(),
                order: None,
                ..checked.clone()
            };
        }
        Ok(checked)
    }
}
