//! Coding and reviewing a table, and the catalog and decisions that the whole page uses.

mod state;
mod views;

pub use views::{CatalogPicker, StoredData, WorkbenchView};

/// Puts the stored catalog and decisions to use. The shell awaits it before the first result.
pub async fn restore() {
    let (ready, wait) = futures::channel::oneshot::channel();
    state::restore(ready);
    let _ = wait.await;
}
