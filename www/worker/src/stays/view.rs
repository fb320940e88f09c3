//! What the page shows of a table of stays: a part of their list, one of them, and the summary.

use super::session::{Bench, Known, Session, check_set};
use crate::{Failure, Json, Request, State, workbench::Problem};
use guiyi::{
    review::{Checked, Summary},
    stay::{Check, List},
    system::Bilingual,
};
use js_sys::Date;
use serde::{Deserialize, Serialize};

/// How long one request goes on checking, and so how long a key may wait behind it.
const SLICE_MILLISECONDS: f64 = 60.0;
const PAGE_ROWS: usize = 50;

/// A check, as the page names it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckTitle {
    /// Its id.
    pub id: String,
    /// What it finds.
    pub title: Problem,
    /// Where its rule comes from.
    pub source: Problem,
}

impl CheckTitle {
    pub(super) fn of(check: &Check) -> Self {
        let words = |words: Bilingual| Problem::new(words.chinese, words.english);
        Self { id: check.id.to_owned(), title: words(check.title), source: words(check.source) }
    }
}

/// Which stays to list, by what the checks say of them.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Level {
    /// Those with a finding, or that had one.
    #[default]
    Findings,
    /// Those with a hint, or that had one.
    Hints,
    /// Those that a person has decided something for.
    Decided,
    /// Every stay.
    All,
}

impl Level {
    /// Every level, in the order of [`StaysView::counts`].
    pub const EACH: [Self; 4] = [Self::Findings, Self::Hints, Self::Decided, Self::All];
}

/// Which stays to list.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StayFilter {
    /// By what the checks say.
    pub level: Level,
    /// A part of the record number, the department or the doctor.
    pub query: String,
    /// The id of a check.
    pub rule: Option<String>,
    /// A department.
    pub department: Option<String>,
    /// A doctor.
    pub doctor: Option<String>,
    /// A text that one of the lists has.
    pub text: Option<(List, String)>,
}

impl StayFilter {
    /// Whether a stay passes all but the level and the text.
    fn admits(&self, Known { checked, ever_found, ever_hinted }: &Known) -> bool {
        let query = self.query.trim().to_lowercase();
        let mut facts = [&checked.id, &checked.department, &checked.doctor].into_iter();
        let has_rule = |rule: &String| check_set([rule.as_str()]) & (ever_found | ever_hinted) != 0;
        (query.is_empty() || facts.any(|fact| fact.to_lowercase().contains(&query)))
            && self.rule.as_ref().is_none_or(has_rule)
            && self.department.as_ref().is_none_or(|name| *name == checked.department)
            && self.doctor.as_ref().is_none_or(|name| *name == checked.doctor)
    }

    fn is_at_level(&self, known: &Known) -> bool {
        let rule = self.rule.as_deref().map_or(!0, |rule| check_set([rule]));
        match self.level {
            Level::Findings => known.ever_found & rule != 0,
            Level::Hints => known.ever_hinted & rule != 0,
            Level::Decided => known.checked.decided,
            Level::All => true,
        }
    }
}

/// One stay in the list.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StayRow {
    /// Its position among all stays.
    pub at: usize,
    /// Its first row, from 1.
    pub row: usize,
    /// The record number.
    pub id: String,
    /// The department and the doctor.
    pub ward: String,
    /// The id of the check of each finding.
    pub findings: Vec<String>,
    /// The same for the hints.
    pub hints: Vec<String>,
    /// Whether a person has decided something for it.
    pub is_decided: bool,
}

/// The reply to [`ViewStays`].
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StaysView {
    /// How many stays are checked under the present settings and decisions, and how many there are.
    pub progress: (usize, usize),
    /// How many stays are at each [`Level`] now, under the rest of the filter.
    pub counts: [usize; Level::EACH.len()],
    /// Whether a person has decided something for any stay of the table.
    pub has_decided: bool,
    /// The departments that there are.
    pub departments: Vec<String>,
    /// The page of the list that has the current stay.
    pub rows: Vec<StayRow>,
    /// The place of its first row in the list, and the list's length.
    pub page: (usize, usize),
    /// The stays just before and after that page.
    pub neighbours: (Option<usize>, Option<usize>),
    /// The current stay, with its position.
    pub current: Option<(usize, Checked)>,
    /// The summary, if it was asked for and every stay is checked.
    pub summary: Option<Summary>,
}

/// Checks some more stays, and says what there is to show.
#[derive(Clone, Serialize, Deserialize)]
pub struct ViewStays {
    /// The ids of the checks that are switched off.
    pub off: Vec<String>,
    /// Which stays to list.
    pub filter: StayFilter,
    /// The first listed stay from this position on is the current one, or else the last.
    pub at: usize,
    /// Whether to sum up.
    pub wants_summary: bool,
}

impl Request for ViewStays {
    const NAME: &'static str = "view_stays";
    type Reply = Option<Json<StaysView>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let Some(mut bench) = Session::resume(state, &self.off)? else { return Ok(None) };
        let began = Date::now();
        while bench.results.fresh < bench.stays.len()
            && (Date::now() - began).abs() < SLICE_MILLISECONDS
        {
            bench.check(bench.results.fresh)?;
            bench.results.fresh += 1;
        }
        let passing = self.passing(&mut bench);
        let is_listed = |at: &usize| self.filter.is_at_level(&bench.results.known[*at]);
        let listed: Vec<_> = passing.iter().copied().filter(is_listed).collect();
        let place = listed.partition_point(|at| *at < self.at).min(listed.len().saturating_sub(1));
        let current =
            listed.get(place).map(|at| Ok::<_, Failure>((*at, bench.check(*at)?))).transpose()?;
        let (known, first) = (&bench.results.known, place - place % PAGE_ROWS);
        let all = || known.iter().map(|known| &known.checked);
        let count = |level| {
            passing.iter().filter(|at| self.is_counted(level, &known[**at].checked)).count()
        };
        let departments = std::collections::BTreeSet::from_iter(all().map(|stay| &stay.department));
        let progress = (bench.results.fresh, bench.stays.len());
        Ok(Some(Json(StaysView {
            progress,
            counts: Level::EACH.map(count),
            has_decided: all().any(|stay| stay.decided),
            departments: departments.into_iter().filter(|name| !name.is_empty()).cloned().collect(),
            rows: listed
                .iter()
                .skip(first)
                .take(PAGE_ROWS)
                .map(|at| row(*at, &known[*at].checked))
                .collect(),
            page: (first, listed.len()),
            neighbours: (
                first.checked_sub(1).map(|before| listed[before]),
                listed.get(first + PAGE_ROWS).copied(),
            ),
            current,
            summary: (self.wants_summary && progress.0 == progress.1).then(|| all().collect()),
        })))
    }
}

impl ViewStays {
    /// The checked stays that pass the filter, at any level.
    fn passing(&self, bench: &mut Bench) -> Vec<usize> {
        let results = &mut *bench.results;
        results.with_text.take_if(|(text, _)| Some(&*text) != self.filter.text.as_ref());
        let with_text = self.filter.text.as_ref().map(|text| {
            let find = || (text.clone(), bench.stays.with_text(text.0, &text.1));
            &results.with_text.get_or_insert_with(find).1
        });
        let has_text = |at: &usize| with_text.is_none_or(|stays| stays.binary_search(at).is_ok());
        (0..results.known.len())
            .filter(has_text)
            .filter(|at| self.filter.admits(&results.known[*at]))
            .collect()
    }

    fn is_counted(&self, level: Level, stay: &Checked) -> bool {
        let is_meant =
            |rule: &String| self.filter.rule.as_ref().is_none_or(|wanted| wanted == rule);
        match level {
            Level::Findings => stay.findings.iter().any(|one| is_meant(&one.rule)),
            Level::Hints => stay.hints.iter().any(|one| is_meant(&one.rule)),
            Level::Decided => stay.decided,
            Level::All => true,
        }
    }
}

fn row(at: usize, stay: &Checked) -> StayRow {
    let [findings, hints] =
        [&stay.findings, &stay.hints].map(|all| all.iter().map(|one| one.rule.clone()).collect());
    let ward = format!("{} {}", stay.department, stay.doctor).trim().to_owned();
    StayRow {
        at,
        row: stay.row,
        id: stay.id.clone(),
        ward,
        findings,
        hints,
        is_decided: stay.decided,
    }
}
