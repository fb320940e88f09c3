//! Coding conventions: what a coder adds, counts, omits and combines without being told.
//!
//! The rules are tables, such as `kb/procedures/rules.tsv`. Rows with one id make a rule, and the
//! first of them that fits an answer applies. `docs/rules.md` has the format.
//!
//! ```
//! use guiyi::{procedure::SYSTEM, rules::Rules};
//!
//! let own = "id,codes,text,action\nlysis,54.5 + 51.2,,omit 54.5\n";
//! let rules = Rules::of(&SYSTEM).with_file(own.as_bytes())?.without(&["robot"])?;
//! assert!(rules.titles().iter().any(|rule| rule.id == "lysis"));
//! # Ok::<(), guiyi::rules::Error>(())
//! ```

mod apply;
mod row;

pub(crate) use apply::{Asked, Outcome};
pub(crate) use row::Codes;

use crate::{system::System, table};
use row::Row;
use serde::{Deserialize, Serialize};

/// The most rows in a table of rules. The built-in ones have about a hundred.
const MAX_ROWS: usize = 5_000;

/// Why rules could not be read or switched off.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is no table.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// The table has no rules, or too many.
    #[error("a table of rules has 1 to {MAX_ROWS} rows of id, codes, text and action")]
    Size,
    /// The row with this number, from 1, holds something that cannot be read.
    #[error("row {0}: {1}")]
    Row(usize, String),
    /// No rule has this id.
    #[error("there is no rule {0:?}; the rules are {1}")]
    Unknown(String, String),
}

/// What a coding rule says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct RuleTitle {
    /// The rule's id.
    pub id: String,
    /// The convention, in Chinese.
    pub chinese: String,
    /// The same in English.
    pub english: String,
}

#[derive(Clone, Debug)]
struct Rule {
    title: RuleTitle,
    rows: Vec<Row>,
}

/// A system's conventions, in the order in which they apply.
#[derive(Clone, Debug)]
pub struct Rules {
    system: &'static System,
    rules: Vec<Rule>,
}

impl Rules {
    /// A system's own rules.
    pub fn of(system: &'static System) -> Self {
        Self::of_table(system, system.conventions.table)
    }

    /// The rules of a table that ships with the crate.
    pub(crate) fn of_table(system: &'static System, table: &str) -> Self {
        let rows = table.lines().map(|line| line.split('\t').collect());
        Self { system, rules: read(system, rows).expect("a test reads the built-in rules") }
    }

    /// These rules, and those of a hospital's table. One with a known id replaces that rule.
    pub fn with_file(mut self, bytes: &[u8]) -> Result<Self, Error> {
        let sheet = table::read(bytes)?.into_iter().next().unwrap_or_default();
        let cells = |row| (0..6).map(|column| sheet.cell(row, column)).collect();
        let own = match sheet.rows.len() {
            1..=MAX_ROWS => read(self.system, (0..sheet.rows.len()).map(cells))?,
            _ => Vec::new(),
        };
        if own.is_empty() {
            return Err(Error::Size);
        }
        for rule in own {
            match self.rules.iter_mut().find(|old| old.title.id == rule.title.id) {
                Some(old) => *old = rule,
                None => self.rules.push(rule),
            }
        }
        Ok(self)
    }

    /// These rules, less those with the given ids.
    pub fn without(mut self, ids: &[impl AsRef<str>]) -> Result<Self, Error> {
        let known: Vec<_> = self.rules.iter().map(|rule| rule.title.id.as_str()).collect();
        if let Some(id) = ids.iter().find(|id| !known.contains(&id.as_ref())) {
            return Err(Error::Unknown(id.as_ref().to_owned(), known.join(", ")));
        }
        self.rules.retain(|rule| ids.iter().all(|id| id.as_ref() != rule.title.id));
        Ok(self)
    }

    fn rows(&self, id: &str) -> impl Iterator<Item = &Row> {
        self.rules.iter().filter(move |rule| rule.title.id == id).flat_map(|rule| &rule.rows)
    }

    /// Whether a rule chooses one of several entries, such as a count.
    pub(crate) fn is_choice(&self, id: &str) -> bool {
        self.rows(id).any(|row| row.question.is_some())
    }

    /// Whether a rule ever adds an entry.
    pub(crate) fn adds(&self, id: &str) -> bool {
        self.rows(id).any(|row| row.add.is_some())
    }

    /// Whether a code is one that a rule is about.
    pub(crate) fn is_set_off_by(&self, id: &str, code: &str) -> bool {
        self.rows(id).any(|row| row.codes[0].holds(code))
    }

    /// What each rule says.
    pub fn titles(&self) -> Vec<RuleTitle> {
        self.rules.iter().map(|rule| rule.title.clone()).collect()
    }
}

/// The rules of a table's rows. A row that has only an id, or none, is a remark.
fn read<'a>(system: &System, rows: impl Iterator<Item = Vec<&'a str>>) -> Result<Vec<Rule>, Error> {
    let (mut rules, mut may_be_header) = (Vec::<Rule>::new(), true);
    for (number, cells) in (1..).zip(rows) {
        let [id, codes, text, action, chinese, english] =
            std::array::from_fn(|at| cells.get(at).map_or("", |cell| cell.trim()));
        if codes.is_empty() && action.is_empty() {
            continue;
        }
        let is_titles = !codes.contains(|char: char| char.is_ascii_digit() || char == '*');
        if std::mem::take(&mut may_be_header) && is_titles {
            continue;
        }
        let or = |words: &str, other: &str| {
            [words, other, id].into_iter().find(|words| !words.is_empty()).unwrap_or(id).to_owned()
        };
        let title = RuleTitle {
            id: id.to_owned(),
            chinese: or(chinese, english),
            english: or(english, chinese),
        };
        let row = Row::parse(system, [codes, text, action], title.clone());
        let row = row.map_err(|cause| Error::Row(number, cause))?;
        match rules.iter_mut().find(|rule| rule.title.id == id) {
            _ if id.is_empty() => return Err(Error::Row(number, "the id is missing".into())),
            Some(rule) => rule.rows.push(row),
            None => rules.push(Rule { title, rows: vec![row] }),
        }
    }
    Ok(rules)
}
