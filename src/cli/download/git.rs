//! Reading files of other people's repositories, each at one commit.

use super::program;
use anyhow::{Context, Result, ensure};
use std::{collections::HashMap, process::Command};
use tempfile::TempDir;

pub struct Repository<'a> {
    pub name: &'a str,
    pub commit: &'a str,
}

/// How to find files in a commit.
pub enum Object {
    /// By git's id of the content.
    Id(&'static str),
    /// By the path, in which `*` stands for anything.
    Path(&'static str),
}

/// The commits fetched so far. One that could not be fetched is not tried again.
pub struct Clones {
    host: String,
    folders: HashMap<String, Option<TempDir>>,
}

impl Clones {
    pub fn from_host(host: &str) -> Self {
        Self { host: host.into(), folders: HashMap::new() }
    }

    /// The contents of the files that `object` names: at least one.
    pub fn read(&mut self, repository: &Repository, object: &Object) -> Result<Vec<Vec<u8>>> {
        let url = format!("{}/{}", self.host, repository.name);
        let folder = self.folders.entry(url.clone()).or_insert_with(|| {
            eprintln!("{url}: not ours; see its terms");
            fetch(&url, repository.commit).inspect_err(|error| eprintln!("guiyi: {error:#}")).ok()
        });
        let folder = folder.as_ref().with_context(|| format!("cannot fetch {url}"))?;
        let blob = |name: &str| git(folder, &["cat-file", "blob", name]);
        match object {
            Object::Id(id) => Ok(vec![blob(id)?]),
            Object::Path(pattern) => {
                let paths = String::from_utf8(git(folder, &["ls-files", "-z", pattern])?)?;
                ensure!(!paths.is_empty(), "{url} has no {pattern}");
                paths.split_terminator('\0').map(|path| blob(&format!(":{path}"))).collect()
            }
        }
    }
}

/// Puts a commit's files in the index of a new repository. Nothing is checked out.
fn fetch(url: &str, commit: &str) -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    git(&folder, &["init", "--quiet"])?;
    git(&folder, &["fetch", "--depth=1", url, commit])?;
    git(&folder, &["read-tree", commit])?;
    Ok(folder)
}

fn git(folder: &TempDir, args: &[&str]) -> Result<Vec<u8>> {
    program::output(Command::new("git").arg("-C").arg(folder.path()).args(args))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn reads_the_pinned_commit_by_id_path_and_pattern() {
        let source = tempfile::tempdir().unwrap();
        let run = |args: &[&str]| String::from_utf8(git(&source, args).unwrap()).unwrap();
        let commit = |files: &[(&str, &str)]| {
            files
                .iter()
                .for_each(|(name, text)| fs::write(source.path().join(name), text).unwrap());
            run(&["add", "."]);
            run(&["-c", "user.name=a", "-c", "user.email=a@example.test", "commit", "-qm", "a"]);
            run(&["rev-parse", "HEAD"])
        };
        run(&["init", "--quiet"]);
        fs::create_dir(source.path().join("表")).unwrap();
        let pinned = commit(&[("表/p-1.csv", "one"), ("表/p-2.csv", "two"), ("empty", "")]);
        commit(&[("表/p-1.csv", "later")]);

        let mut clones = Clones::from_host(&format!("file://{}", source.path().display()));
        let mut read =
            |object| clones.read(&Repository { name: "", commit: pinned.trim() }, &object);
        assert_eq!(read(Object::Path("表/p-1.csv")).unwrap(), [b"one"]);
        assert_eq!(read(Object::Path("*p-*.csv")).unwrap(), [b"one", b"two"]);
        assert_eq!(read(Object::Id("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391")).unwrap(), [b""]);
        assert!(read(Object::Path("other.csv")).is_err());
    }
}
