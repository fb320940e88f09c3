//! Coding and reviewing a table, and the catalog and decisions that the whole page uses.

mod state;
mod views;

pub use views::{CatalogPicker, StoredData, WorkbenchView};

/// Puts the stored catalog and decisions to use. The shell awaits it before the first result.
/// They are read at once, and go to the workers when the model is `loaded`.
pub async fn restore(loaded: impl Future + 'static) {
    let (ready, wait) = futures::channel::oneshot::channel();
    state::restore(loaded, ready);
    let _ = wait.await;
}
