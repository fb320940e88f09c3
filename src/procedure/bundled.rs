//! The catalog and the weights that ship with the crate. Procedures are the default system, so
//! the constructors that name no system are theirs.

use super::SYSTEM;
use crate::catalog::{self, Catalog, Entry};

impl Catalog {
    /// The built-in procedure catalog: 3,882 codes of up to four digits, in Chinese and English.
    pub fn builtin() -> Self {
        let rows = include_str!(concat!(env!("OUT_DIR"), "/procedures.tsv"));
        Self::from_rows(&SYSTEM, rows).expect("the build pins a valid catalog")
    }

    /// A procedure catalog of `entries`. See [`Catalog::of`].
    pub fn new(entries: Vec<Entry>) -> Result<Self, catalog::Error> {
        Self::of(&SYSTEM, entries)
    }

    /// Reads a procedure catalog. See [`Catalog::read`].
    pub fn from_file(bytes: &[u8]) -> Result<Self, catalog::file::Error> {
        Self::read(&SYSTEM, bytes)
    }
}

/// A page fetches the weights as a file of their own, so WebAssembly builds leave them out.
#[cfg(not(target_arch = "wasm32"))]
impl super::Model {
    /// The procedure model's weight file.
    pub const BUNDLED: &[u8] = {
        // A static is stored once, however many places use it.
        static BYTES: &[u8] = include_bytes!("../../models/procedures.gguf");
        BYTES
    };

    /// Loads the procedure model that ships with the crate.
    pub fn bundled() -> Result<Self, super::Error> {
        Self::from_bytes(Self::BUNDLED)
    }
}
