//! Tables, catalogs and decisions.
//!
//! Long lists cross as JSON Lines in bytes, which the page can read a slice at a time.

mod deflated;
mod problem;
mod settings;
mod tables;

pub use deflated::{Deflated, Deflater};
pub use problem::Problem;
pub use settings::{
    CatalogEntries, CatalogFault, CheckCatalog, FindSystem, ListRules, MappingInUse,
    UseBulkDecisions, UseCatalog, UseDecisions, UseLearning, UseRules,
};
pub use tables::{
    ColumnOutline, ExportTable, MAX_TEXTS, OpenTable, OpenedTable, Outline, ReadCatalog,
    ReadDecisions, SheetOutline,
};

use crate::{Bytes, Failure, request::Route};
use serde::Serialize;

pub(crate) const ROUTES: &[Route] = &[
    Route::to::<UseCatalog>(),
    Route::to::<CatalogEntries>(),
    Route::to::<UseDecisions>(),
    Route::to::<UseBulkDecisions>(),
    Route::to::<UseLearning>(),
    Route::to::<UseRules>(),
    Route::to::<ListRules>(),
    Route::to::<CheckCatalog>(),
    Route::to::<FindSystem>(),
    Route::to::<MappingInUse>(),
    Route::to::<OpenTable>(),
    Route::to::<ExportTable>(),
    Route::to::<ReadCatalog>(),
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
