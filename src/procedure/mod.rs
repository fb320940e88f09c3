//! Chinese procedure text to ICD-9-CM-3: the system, and the engine's names under it.

mod bundled;
mod chapters;
pub(crate) mod counts;
mod language;
mod phrasings;
mod syntax;
mod titles;

pub use crate::coder::{
    Alternative, Candidates, Engine, Entity, Error, MAX_CHARS, Method, Model, Options, Reason,
    Record, Status, Trace, trace,
};
pub use phrasings::PHRASINGS;

use crate::system::{Abbreviations, Bilingual, Categories, Conventions, System};

/// Procedures, in ICD-9-CM-3.
pub static SYSTEM: System = System {
    name: "procedures",
    classification: "ICD-9-CM-3",
    noun: Bilingual { chinese: "手术操作", english: "procedure" },
    syntax: syntax::SYNTAX,
    categories: Categories::new(include_str!("../../kb/procedures/categories.tsv")),
    chapters: chapters::CHAPTERS,
    abbreviations: Abbreviations::new(include_str!("../../kb/procedures/abbreviations.tsv")),
    cues: language::CUES,
    clauses: language::CLAUSES,
    conventions: Conventions {
        table: include_str!("../../kb/procedures/rules.tsv"),
        counters: counts::COUNTERS,
    },
    titles: titles::TITLES,
};
