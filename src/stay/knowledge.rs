//! The tables under `kb/stay`, read once.

use super::List;
use crate::{diagnosis, rules, system::Bilingual};
use std::sync::LazyLock;

/// The rows of a table under `kb/stay`, less its titles and its remarks.
macro_rules! table {
    ($name:literal) => {
        $crate::stay::knowledge::rows(include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/kb/stay/",
            $name
        )))
    };
}
pub(super) use table;

pub(super) fn rows<const N: usize>(table: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    table.lines().skip(1).filter(|line| line.contains('\t')).map(|line| {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}

/// Some codes of one list, written as in a coding rule. An empty cell holds none.
pub(super) struct Codes {
    pub list: List,
    codes: rules::Codes,
}

impl Codes {
    pub fn new(list: List, cell: &str) -> Self {
        let parse = || rules::Codes::parse(list.system(), &cell.to_ascii_lowercase());
        let codes = if cell.is_empty() { Ok(rules::Codes::default()) } else { parse() };
        Self { list, codes: codes.expect("a test reads the built-in tables") }
    }

    /// The same for a cell whose first code shows its list.
    pub fn of(cell: &str) -> Self {
        let first = cell.chars().find(char::is_ascii_alphanumeric);
        let is_procedure = first.is_some_and(|char| char.is_ascii_digit());
        Self::new(if is_procedure { List::Procedures } else { List::Diagnoses }, cell)
    }

    /// Whether they hold a code, or the second half of a dagger pair. They hold no morphology.
    pub fn hold(&self, code: &str) -> bool {
        code.split('+').any(|half| !half.is_empty() && self.codes.holds(half))
            && !diagnosis::is_morphology(code)
    }
}

/// The list that a table's cell names.
pub(super) fn list(system: &str) -> List {
    List::named(system).unwrap_or(List::Diagnoses)
}

/// How grave a row is, and its words.
#[derive(Clone, Copy)]
pub(super) struct Saying {
    pub is_hint: bool,
    pub words: Bilingual,
}

impl Saying {
    pub fn new(level: &str, chinese: &'static str, english: &'static str) -> Self {
        Self { is_hint: level == "hint", words: Bilingual { chinese, english } }
    }
}

/// What kind of thing a procedure is, from the least to the most fit to be principal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Adjunct,
    Routine,
    Diagnostic,
    Treatment,
    Accessory,
    Operation,
}

impl Class {
    pub fn of(code: &str) -> Self {
        static CLASSES: LazyLock<Vec<(Codes, Class)>> = LazyLock::new(|| {
            let class = |name| match name {
                "adjunct" => Class::Adjunct,
                "routine" => Class::Routine,
                "diagnostic" => Class::Diagnostic,
                "treatment" => Class::Treatment,
                _ => Class::Accessory,
            };
            table!("classes.tsv").map(|[codes, name]| (Codes::of(codes), class(name))).collect()
        });
        CLASSES.iter().find(|row| row.0.hold(code)).map_or(Self::Operation, |row| row.1)
    }
}

/// The diagnoses that account for some procedures.
pub(super) struct Indication {
    procedures: Codes,
    pub diagnoses: Codes,
    needs_none: bool,
    /// Where it may be done in passing. Empty if nowhere.
    pub region: &'static str,
}

static INDICATIONS: LazyLock<Vec<Indication>> = LazyLock::new(|| {
    let row = |[procedures, diagnoses, region]: [&'static str; 3]| Indication {
        procedures: Codes::new(List::Procedures, procedures),
        diagnoses: Codes::new(List::Diagnoses, diagnoses),
        needs_none: diagnoses == "*",
        region,
    };
    table!("indications.tsv").map(row).collect()
});

impl Indication {
    /// What a procedure is done for, unless it may be done for anything.
    pub fn of(procedure: &str) -> Option<&'static Self> {
        INDICATIONS[1..]
            .iter()
            .find(|row| row.procedures.hold(procedure))
            .filter(|row| !row.needs_none)
    }

    /// Whether a diagnosis is so wide that it accounts for any procedure.
    pub fn is_universal(diagnosis: &str) -> bool {
        INDICATIONS[0].diagnoses.hold(diagnosis)
    }
}
