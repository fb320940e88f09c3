//! Where results go: standard output, or a file that is written whole or not at all.

use anyhow::{Context, Result};
use std::{
    fs,
    io::{self, BufWriter, Write},
    path::Path,
};

/// Runs `write` on the file at `path`, or on standard output.
///
/// A file takes its place only once it is whole, so a failure leaves any earlier one as it was.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let Some(path) = path else { return buffered(io::stdout().lock(), write) };
    let context = || format!("cannot write {}", path.display());
    // A link keeps pointing to its file, and a device or a pipe cannot be replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return buffered(fs::File::create(path).with_context(context)?, write);
    }
    let folder = target.parent().filter(|folder| *folder != Path::new(""));
    let mut draft = tempfile::Builder::new()
        .prefix(".guiyi-")
        .make_in(folder.unwrap_or(Path::new(".")), |draft| fs::File::create_new(draft))
        .with_context(context)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions()).with_context(context)?;
    }
    buffered(draft.as_file_mut(), write)?;
    draft.as_file().sync_all().with_context(context)?;
    draft.persist(&target).with_context(context)?;
    Ok(())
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
