//! Coding and reviewing a table, and the catalog and decisions that the whole page uses.

mod state;
mod views;

pub use state::{Desk, Office, use_office};
pub use views::{CatalogPicker, StoredData, WorkbenchView};
