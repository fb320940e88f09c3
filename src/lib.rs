//! Guiyi turns medical text into standard codes on your own machine.
//!
//! The engine takes bytes and returns values. Files, network and storage belong to its callers.
//!
//! ```
//! use guiyi::{catalog::Catalog, procedure::{Engine, Model}};
//!
//! let engine = Engine::new(Model::bundled()?, Catalog::builtin());
//! let record = engine.normalize("腹腔镜下胆囊切除术")?;
//! assert_eq!(record.entities[0].code, "51.23");
//! # Ok::<(), guiyi::procedure::Error>(())
//! ```

#![deny(missing_docs)]

pub mod catalog;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
pub mod coder;
pub mod diagnosis;
pub mod disease;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod eval;
mod nn;
pub mod notes;
pub mod procedure;
pub mod review;
pub mod rules;
pub mod search;
pub mod stay;
pub mod system;
pub mod table;
mod tagger;
pub mod text;
#[cfg(feature = "train")]
pub mod train;
#[cfg(feature = "train")]
mod whole_file;

/// Every code system that ships with the crate. The first is the default.
pub static SYSTEMS: [&system::System; 2] = [&procedure::SYSTEM, &diagnosis::SYSTEM];
