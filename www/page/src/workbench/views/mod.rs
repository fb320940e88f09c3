//! The workbench's screens.

mod bar;
mod catalog;
mod columns;
mod conflicts;
mod coverage;
mod detail;
mod entry;
mod export;
mod finder;
mod focus;
mod keys;
mod library;
mod list;
mod questions;
mod recorded;
mod screen;
mod start;
mod stays;
mod stored;
mod widgets;

pub use catalog::CatalogPicker;
pub use screen::WorkbenchView;
pub use stored::StoredData;
