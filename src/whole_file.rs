//! Writing a file whole or not at all.

use anyhow::{Context, Result};
use std::{
    fs,
    path::{Path, PathBuf},
    sync::RwLock,
};
use tempfile::NamedTempFile;

/// Read while a draft exists, and written to end the process.
static DRAFTS: RwLock<()> = RwLock::new(());

/// Has `fill` write a draft, which takes the place of the file at `path` only once it is whole.
/// A failure leaves any earlier file as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut NamedTempFile) -> Result<()>) -> Result<()> {
    let _draft_exists = DRAFTS.read();
    let context = || format!("cannot write {}", path.display());
    let target = target(path);
    let mut draft = tempfile::Builder::new()
        .prefix(".guiyi-")
        .make_in(folder(&target), |draft| fs::File::create_new(draft))
        .with_context(context)?;
    if let Ok(existing) = fs::metadata(&target) {
        draft.as_file().set_permissions(existing.permissions()).with_context(context)?;
    }
    fill(&mut draft)?;
    draft.as_file().sync_all().with_context(context)?;
    draft.persist(&target).with_context(context)?;
    Ok(())
}

/// Like [`write`], for a `fill` that takes long. Its draft has no name, so even a process that is
/// killed leaves none behind.
#[cfg(feature = "cli")]
pub fn write_slowly(path: &Path, fill: impl FnOnce(&mut fs::File) -> Result<()>) -> Result<()> {
    let context = || format!("cannot write {}", path.display());
    let mut nameless = tempfile::tempfile_in(folder(&target(path))).with_context(context)?;
    fill(&mut nameless)?;
    std::io::Seek::rewind(&mut nameless)?;
    write(path, |draft| {
        std::io::copy(&mut nameless, draft.as_file_mut()).map(drop).with_context(context)
    })
}

/// Ends the process as soon as no draft has a name.
#[cfg(feature = "cli")]
pub fn exit_without_drafts(status: i32) -> ! {
    let _no_draft_exists = DRAFTS.write();
    std::process::exit(status)
}

/// A link keeps pointing to its file.
fn target(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
