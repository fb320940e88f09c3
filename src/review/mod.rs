//! A table in, reviewed codes out: what the page, the command, the service and the package share.
//!
//! A [`Workspace`] codes texts with a hospital's catalog and decisions, and [`Workspaces`] has one
//! for each code system.
//!
//! An [`Import`] finds the text columns and groups identical texts. A [`Queue`] holds the
//! engine's records for them and turns a person's choices into [`Decisions`], which outlive the
//! table. An [`Export`] writes the table back with the results beside it.
//!
//! [`Stays`] reads a table patient by patient instead, and a [`Checker`] checks each stay.

mod audit;
mod columns;
mod coverage;
mod decision;
mod decisions;
mod earlier;
mod export;
mod exports;
mod fields;
mod header;
mod history;
mod import;
mod item;
mod joined;
mod layout;
mod ledger;
mod mapped;
mod mapping;
mod note_coder;
#[cfg(feature = "cli")]
pub(crate) mod notes;
mod pairing;
mod queue;
mod stays;
mod suggested;
mod titles;
mod wording;
mod workspace;
mod workspaces;

pub use audit::{Finding, audit};
pub use decision::{Coded, Decision, How, Misfit, entries_of};
pub use decisions::{Decisions, DecisionsError};
pub use export::{Answer, Answers, Export, Shape};
pub use exports::Exports;
pub use fields::Wording;
pub use history::{Edit, History};
pub use import::{Cell, ColumnError, Group, Import};
pub use item::{Counts, Filter, Item};
pub use layout::{Column, Layout};
pub use ledger::Ledger;
pub use mapped::{Mapped, MappedRecord};
pub use mapping::{Direction, Mapping, MappingError};
pub use note_coder::NoteCoder;
pub use queue::{Conflict, Queue, Stamp};
pub use stays::{
    Checked, CheckedStays, Checker, FrontPage, Query, Role, Slot, StayError, StayExport, Stays,
    Summary, Tally,
};
pub use suggested::Suggested;
pub use wording::Wordings;
pub use workspace::Workspace;
#[cfg(not(target_arch = "wasm32"))]
pub use workspaces::Bundled;
pub use workspaces::{Supplier, Workspaces};
#[cfg(feature = "cli")]
pub(crate) use {export::Block, joined::Added};
