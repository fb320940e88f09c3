//! Where results go: standard output, or a file that is written whole or not at all.

use crate::whole_file;
use anyhow::{Context, Result, ensure};
use same_file::Handle;
use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

/// What a shell reports for a command that Ctrl-C has stopped.
const INTERRUPTED: i32 = 130;

/// Fails if `output` is one of the inputs, or standard input, under any name.
pub fn refuse_inputs<'a>(
    output: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some((path, output)) = output.and_then(|path| Some((path, open(path)?))) else {
        return Ok(());
    };
    let mut inputs = inputs.into_iter().filter_map(|path| open(path)).chain(Handle::stdin().ok());
    ensure!(
        inputs.all(|input| input != output),
        "{} is an input, and would be overwritten; give -o another name",
        path.display()
    );
    Ok(())
}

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
    // This fails where the signals are ignored, as under nohup, and then they need no handler.
    let _ = ctrlc::try_set_handler(|| whole_file::exit_without_drafts(INTERRUPTED));
    whole_file::write_slowly(path, |draft| buffered(draft, write))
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
