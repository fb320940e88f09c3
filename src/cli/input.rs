//! Reading the files that a user names.

use crate::table;
use anyhow::{Context, Result};
use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

/// Parses the file at `path`, and names it in any error.
pub(super) fn load<T, E: Into<anyhow::Error>>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T> {
    let read = || parse(&read_capped(File::open(path)?)?).map_err(Into::into);
    read().with_context(|| path.display().to_string())
}

/// Reads no more than it takes for a parser to see that the input is too large.
pub(super) fn read_capped(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(table::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
