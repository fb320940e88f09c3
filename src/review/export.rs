//! The results that an export puts beside a table.

use super::{
    Coded, Exports, Import, Mapping, Wording, audit,
    fields::{self, Word},
    joined::{Added, Joined},
};
use crate::{
    catalog::Catalog,
    coder::{Reason, Record, Status},
    table,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::io;

/// Joins a text's entries in one cell. Names hold commas, plus signs and semicolons.
const JOINER: &str = "|";

/// What an export says about one text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// The entries.
    pub entries: Vec<Coded>,
    /// How far to trust them.
    pub status: Status,
    /// The probability that they are right.
    pub confidence: f32,
    /// Whether a person confirmed them.
    pub confirmed: bool,
    /// Why the status is not `confident`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// Whether a person's correction of a similar text spoke for them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub learned: bool,
    /// The code of each entry that a coding rule added, and the rule's id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<(String, String)>,
}

impl From<&Record> for Answer {
    fn from(record: &Record) -> Self {
        let entities = || record.entities.iter();
        let entries = entities().map(|one| Coded::new(&one.code, &one.name)).collect();
        let rules =
            entities().filter_map(|one| Some((one.code.clone(), one.rule.clone()?))).collect();
        let Record { status, confidence, confirmed, reason, learned, .. } = *record;
        Self { entries, status, confidence, confirmed, reason, learned, rules }
    }
}

impl Answer {
    /// What a person fixed in one stay, unless the catalog no longer has it as an answer.
    pub(super) fn fixed(catalog: &Catalog, entries: &[Coded]) -> Option<Self> {
        let fits = |entry: &Coded| entry.find_in(catalog).is_ok_and(|id| catalog.is_answer(id));
        let is_removed = entries.is_empty();
        entries.iter().all(fits).then(|| Self {
            entries: entries.to_vec(),
            status: if is_removed { Status::NoMatch } else { Status::Confident },
            confidence: if is_removed { 0.0 } else { 1.0 },
            confirmed: true,
            reason: None,
            learned: false,
            rules: Vec::new(),
        })
    }

    /// What a row keeps whose text is decided, where the rows of that text hold different codes:
    /// its own, unless the audit faults them.
    pub fn of_row(&self, catalog: &Catalog, recorded: &str, text: &str) -> Option<Self> {
        let own = audit(catalog, recorded, text, self).into_iter().map(|(id, finding)| {
            let entry = catalog.entry(id.filter(|_| finding.is_none())?);
            Some(Coded::new(&entry.code, &entry.name))
        });
        let entries = own.collect::<Option<Vec<_>>>()?;
        let differs = entries.iter().any(|entry| !self.entries.contains(entry));
        let (status, rules) = (Status::Confident, Vec::new());
        let kept = Self {
            entries,
            status,
            confidence: 1.0,
            confirmed: false,
            reason: None,
            learned: false,
            rules,
        };
        (self.confirmed && differs).then_some(kept)
    }
}

/// What a row of the export stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Shape {
    /// A row of the table, with each text's entries joined by `|`
    #[default]
    Input,
    /// One entry, beside a copy of its row
    Entry,
}

/// How to write results.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    /// The catalog to audit recorded codes against, and to take other columns from.
    pub catalog: &'a Catalog,
    /// Adds a column of insurance codes.
    pub mapping: Option<&'a Mapping>,
    /// What a row stands for.
    pub shape: Shape,
    /// The language.
    pub wording: Wording,
}

/// The answer for each trimmed text. A text without one is exported as not coded.
pub type Answers = FxHashMap<String, Answer>;

impl<'a> Export<'a> {
    /// Fails if the table does not fit a workbook, whatever its answers will be.
    pub fn check_xlsx(&self, import: &Import) -> Result<(), table::Error> {
        Exports { parts: &[(*self, &Answers::default())] }.check_xlsx(import)
    }

    /// The whole workbook, with results beside the sheets that were coded.
    pub fn xlsx(&self, import: &Import, answers: &Answers) -> Result<Vec<u8>, table::Error> {
        Exports { parts: &[(*self, answers)] }.xlsx(import)
    }

    /// The coded sheets as one csv, each cell under its own title.
    pub fn csv(&self, import: &Import, answers: &Answers, out: impl io::Write) -> io::Result<()> {
        Exports { parts: &[(*self, answers)] }.csv(import, out)
    }

    /// The columns that one text's results take.
    pub(crate) fn block(&self) -> Block<'a> {
        let mut details = Vec::new();
        for detail in self.catalog.entries().iter().flat_map(|entry| &entry.details) {
            if !details.contains(&detail.title.as_str()) {
                details.push(detail.title.as_str());
            }
        }
        Block { export: *self, details }
    }
}

impl Import {
    /// Fails if the table alone does not fit a workbook. [`Export::check_xlsx`] counts what an
    /// export adds, too.
    pub fn check_xlsx(&self) -> Result<(), table::Error> {
        let titles = vec![Vec::new(); self.sheets.len()];
        Joined {
            import: self,
            titles,
            lines: &|_, _| Vec::new(),
            is_one_to_one: true,
            has_notes: false,
        }
        .check_xlsx()
    }

    /// Whether a sheet to code has one of these titles of its own.
    pub(super) fn has_any_title(&self, added: &[Added]) -> bool {
        let mut layouts = self.layouts.iter().filter(|layout| !layout.columns.is_empty());
        layouts.any(|layout| {
            let mut own = layout
                .header
                .titles
                .iter()
                .enumerate()
                .filter(|(at, _)| !layout.earlier.contains(at));
            own.any(|(_, title)| added.iter().any(|added| title.eq_ignore_ascii_case(&added.title)))
        })
    }
}

/// The columns of one text's results.
pub(crate) struct Block<'a> {
    export: Export<'a>,
    /// The titles of the catalog's other columns.
    details: Vec<&'a str>,
}

impl Block<'_> {
    pub fn catalog(&self) -> &Catalog {
        self.export.catalog
    }

    pub fn titles(&self, is_audited: bool) -> Vec<Added> {
        let say = |word| self.export.wording.say(word);
        let mapped = self.export.mapping.map(|mapping| match mapping.direction().gives_clinical {
            true => fields::CLINICAL_CODE,
            false => fields::INSURANCE_CODE,
        });
        let words = ([fields::CODE, fields::NAME].into_iter().chain(mapped))
            .chain([fields::STATUS, fields::CONFIDENCE, fields::CONFIRMED])
            .chain(is_audited.then_some(fields::AUDIT))
            .chain([fields::REASON, fields::RULE]);
        let own = words
            .map(|word| Added { title: say(word).into(), is_number: word == fields::CONFIDENCE });
        own.chain(
            self.details
                .iter()
                .map(|title| Added::text(&format!("{}{title}", say(fields::DETAIL)))),
        )
        .collect()
    }

    /// One text's results under [`Block::titles`]: one row, or one for each entry. `recorded` is
    /// the cell of codes to audit, and the text.
    pub fn results(
        &self,
        answer: Option<&Answer>,
        recorded: Option<[&str; 2]>,
    ) -> Vec<Vec<String>> {
        let entries = answer.map_or(&[][..], |answer| &answer.entries);
        match self.export.shape {
            Shape::Entry if !entries.is_empty() => {
                entries.chunks(1).map(|one| self.row(one, answer, recorded)).collect()
            }
            _ => vec![self.row(entries, answer, recorded)],
        }
    }

    fn row(
        &self,
        shown: &[Coded],
        answer: Option<&Answer>,
        recorded: Option<[&str; 2]>,
    ) -> Vec<String> {
        let Export { catalog, mapping, wording, .. } = self.export;
        let say = |word: Word| wording.say(word).to_owned();
        // Each entry has its place, so that the parts of all cells line up.
        let joined = |part: &dyn Fn(&Coded) -> Option<String>| {
            let parts: Vec<_> = shown.iter().map(|entry| part(entry).unwrap_or_default()).collect();
            if parts.iter().all(String::is_empty) { String::new() } else { parts.join(JOINER) }
        };
        let mut cells =
            vec![joined(&|one| Some(one.code.clone())), joined(&|one| Some(one.name.clone()))];
        cells.extend(mapping.map(|mapping| {
            joined(&|one| {
                Some(
                    mapping
                        .get(&one.code)
                        .iter()
                        .map(|target| &*target.code)
                        .collect::<Vec<_>>()
                        .join("/"),
                )
            })
        }));
        cells.push(say(fields::status(answer.map(|answer| answer.status))));
        cells.push(answer.map(|answer| format!("{:.3}", answer.confidence)).unwrap_or_default());
        cells.push(say(if answer.is_some_and(|answer| answer.confirmed) {
            fields::YES
        } else {
            fields::NO
        }));
        cells.extend(recorded.map(|[recorded, text]| {
            let checks =
                answer.into_iter().flat_map(|answer| audit(catalog, recorded, text, answer));
            checks
                .map(|(_, finding)| wording.say(fields::finding(finding)))
                .collect::<Vec<_>>()
                .join(JOINER)
        }));
        let reason = answer
            .and_then(|answer| answer.reason)
            .map(|reason| fields::reason(catalog.system(), reason));
        let learned = answer.filter(|answer| answer.learned).map(|_| fields::LEARNED);
        cells.push(reason.into_iter().chain(learned).map(say).collect::<Vec<_>>().join(JOINER));
        cells.push(joined(&|one| {
            Some(answer?.rules.iter().find(|rule| rule.0 == one.code)?.1.clone())
        }));
        cells.extend(self.details.iter().map(|title| {
            joined(&|one| {
                let details = &catalog.entry(catalog.find_code(&one.code)?).details;
                Some(details.iter().find(|detail| detail.title == *title)?.value.clone())
            })
        }));
        cells
    }
}
