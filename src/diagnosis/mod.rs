//! Chinese diagnosis text to ICD-10: the system, with its catalog and weights.
//!
//! ```
//! use guiyi::{coder::Engine, diagnosis};
//!
//! let engine = Engine::new(diagnosis::model()?, diagnosis::catalog());
//! assert_eq!(engine.normalize("不稳定性心绞痛")?.entities[0].code, "I20.0");
//! # Ok::<(), guiyi::coder::Error>(())
//! ```

mod bundled;
mod chapters;
mod language;
mod syntax;
mod titles;

pub use bundled::{CATALOG, catalog};
#[cfg(not(target_arch = "wasm32"))]
pub use bundled::{WEIGHTS, model};
pub use syntax::{MORPHOLOGY, is_morphology};

use crate::system::{Abbreviations, Bilingual, Categories, Conventions, System};

/// Diagnoses, in ICD-10.
pub static SYSTEM: System = System {
    name: "diagnoses",
    classification: "ICD-10",
    noun: Bilingual { chinese: "诊断", english: "diagnosis" },
    syntax: syntax::SYNTAX,
    categories: Categories::new(include_str!("../../kb/diagnoses/categories.tsv")),
    chapters: chapters::CHAPTERS,
    abbreviations: Abbreviations::new(include_str!("../../kb/diagnoses/abbreviations.tsv")),
    cues: language::CUES,
    clauses: language::CLAUSES,
    conventions: Conventions { table: include_str!("../../kb/diagnoses/rules.tsv"), counters: &[] },
    titles: titles::TITLES,
};
