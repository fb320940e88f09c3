//! Writing a file whole or not at all.

use anyhow::{Context, Result};
use std::{fs, path::Path};
use tempfile::NamedTempFile;

/// Has `fill` write a draft, which takes the place of the file at `path` only once it is whole.
/// A failure leaves any earlier file as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut NamedTempFile) -> Result<()>) -> Result<()> {
    let context = || format!("cannot write {}", path.display());
    // A link keeps pointing to its file.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| *folder != Path::new(""));
    let mut draft = tempfile::Builder::new()
        .prefix(".guiyi-")
        .make_in(folder.unwrap_or(Path::new(".")), |draft| fs::File::create_new(draft))
        .with_context(context)?;
    if let Ok(existing) = fs::metadata(&target) {
        draft.as_file().set_permissions(existing.permissions()).with_context(context)?;
    }
    fill(&mut draft)?;
    draft.as_file().sync_all().with_context(context)?;
    draft.persist(&target).with_context(context)?;
    Ok(())
}
