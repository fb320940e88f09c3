//! The catalog and the weights that ship with the crate.

use super::SYSTEM;
use crate::catalog::Catalog;

/// The built-in catalog's rows, as [`Catalog::from_rows`] reads them.
pub static CATALOG: &str = include_str!(concat!(env!("OUT_DIR"), "/diagnoses.tsv"));

/// The built-in catalog: 14,416 codes of three and four characters, in Chinese and English.
pub fn catalog() -> Catalog {
    Catalog::from_rows(&SYSTEM, CATALOG).expect("the build pins a valid catalog")
}

/// The diagnosis model's weight file. A page fetches it, so WebAssembly builds leave it out.
#[cfg(not(target_arch = "wasm32"))]
pub static WEIGHTS: &[u8] = include_bytes!("../../models/diagnoses.gguf");

/// Loads the diagnosis model that ships with the crate.
#[cfg(not(target_arch = "wasm32"))]
pub fn model() -> Result<crate::coder::Model, crate::coder::Error> {
    crate::coder::Model::from_bytes(WEIGHTS)
}
