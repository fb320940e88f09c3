//! Where results go: standard output, or a file that is written whole or not at all.

use crate::whole_file;
use anyhow::{Context, Result};
use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

/// Runs `write` on the file at `path`, or on standard output.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let Some(path) = path else { return buffered(io::stdout().lock(), write) };
    // A device or a pipe cannot be replaced.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        let context = || format!("cannot write {}", path.display());
        return buffered(fs::File::create(path).with_context(context)?, write);
    }
    whole_file::write(path, |draft| buffered(draft.as_file_mut(), write))
}

fn buffered(out: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, out);
    write(&mut out)?;
    out.flush().context("cannot write the results")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_leaves_the_earlier_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("coded.csv");
        write_to(Some(&path), |out| Ok(out.write_all(b"whole")?)).unwrap();
        let failed = write_to(Some(&path), |out| {
            out.write_all(&[0; 1 << 20])?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"whole");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
