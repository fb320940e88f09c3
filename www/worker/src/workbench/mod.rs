//! Tables, catalogs and decisions.
//!
//! Long lists cross as JSON Lines in bytes, which the page can read a slice at a time.

mod problem;
mod settings;
mod tables;

pub use problem::Problem;
pub use settings::{CatalogEntries, Learn, UseAdapter, UseCatalog, UseDecisions};
pub use tables::{
    ColumnOutline, ExportTable, MAX_TEXTS, OpenTable, OpenedTable, Outline, ReadCatalog,
    ReadDecisions, ReadMapping, SheetOutline,
};

use crate::{Bytes, Failure, request::Route};
use serde::Serialize;

pub(crate) const ROUTES: &[Route] = &[
    Route::to::<UseCatalog>(),
    Route::to::<CatalogEntries>(),
    Route::to::<UseDecisions>(),
    Route::to::<Learn>(),
    Route::to::<UseAdapter>(),
    Route::to::<OpenTable>(),
    Route::to::<ExportTable>(),
    Route::to::<ReadCatalog>(),
    Route::to::<ReadMapping>(),
    Route::to::<ReadDecisions>(),
];

fn json_lines(values: impl IntoIterator<Item = impl Serialize>) -> Result<Bytes, Failure> {
    let mut bytes = Vec::new();
    for value in values {
        serde_json::to_writer(&mut bytes, &value)?;
        bytes.push(b'\n');
    }
    Ok(bytes.into())
}
