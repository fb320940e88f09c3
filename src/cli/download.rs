//! `guiyi download`: the labelled data and the pretrained model, from pinned sources.

mod git;
mod program;
mod recipes;
mod sources;

use crate::whole_file;
use anyhow::{Result, ensure};
use git::Clones;
use sha2::{Digest, Sha256};
use sources::{BERT, BERT_FILES, DataFile, FILES};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

#[derive(clap::Args)]
pub struct Args {
    /// Where the files go. Those already there are kept
    #[arg(long, value_name = "DIR", env = "GUIYI_DATA", default_value = "data")]
    data: PathBuf,
    /// Also download bert-base-chinese (412 MB), whose embeddings training starts from
    #[arg(long)]
    bert: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut clones = Clones::from_host("https://github.com");
    let mut failures = 0;
    // A source that has gone does not keep the others from arriving.
    let mut fetch = |name: &str, download: &mut dyn FnMut() -> Result<Vec<u8>>| {
        let path = args.data.join(name);
        if !path.exists()
            && let Err(error) = download().and_then(|bytes| save(&path, &bytes))
        {
            eprintln!("guiyi: {name}: {error:#}");
            failures += 1;
        }
    };
    for file in FILES {
        fetch(file.name, &mut || make(file, &mut clones));
    }
    for (name, sha256) in BERT_FILES.iter().filter(|_| args.bert) {
        fetch(&format!("bert-base-chinese/{name}"), &mut || get(&format!("{BERT}/{name}"), sha256));
    }
    ensure!(failures == 0, "{failures} of the files did not arrive; run this again to retry them");
    Ok(())
}

fn make(file: &DataFile, clones: &mut Clones) -> Result<Vec<u8>> {
    let mut inputs = Vec::new();
    for (repository, object) in file.from {
        inputs.extend(clones.read(repository, object)?);
    }
    let bytes = (file.recipe)(&inputs)?;
    if crc32fast::hash(&bytes) != file.crc32 {
        eprintln!("guiyi: {} differs from the copy behind the documented figures", file.name);
    }
    Ok(bytes)
}

fn get(url: &str, sha256: &str) -> Result<Vec<u8>> {
    let bytes = program::output(Command::new("curl").args(["--fail", "--location", url]))?;
    ensure!(format!("{:x}", Sha256::digest(&bytes)) == sha256, "it lacks the pinned checksum");
    Ok(bytes)
}

/// A file that exists counts as done, so it appears only when whole.
fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    whole_file::write(path, |draft| Ok(draft.write_all(bytes)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_must_have_its_checksum() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let url = format!("file://{}", file.path().display());
        let of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        fs::write(&file, "abc").unwrap();
        assert_eq!(get(&url, of_abc).unwrap(), b"abc");
        fs::write(&file, "abd").unwrap();
        assert!(get(&url, of_abc).unwrap_err().to_string().contains("checksum"));
    }
}
