//! The model-labelled phrasings under `kb/`, and their fixed split.

use super::labelled::Labelled;
use anyhow::{Context, Result};
use std::{fs, path::Path};

/// The use of a phrase, decided by a hash of its text so that adding phrases moves none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Split {
    /// Nine in ten are trained on.
    Train,
    /// One in twenty tunes the choice of sets and the confidence.
    Validation,
    /// One in twenty is only reported on.
    Test,
}

impl Split {
    fn of(text: &str) -> Self {
        match crc32fast::hash(text.as_bytes()) % 20 {
            0 => Self::Test,
            1 => Self::Validation,
            _ => Self::Train,
        }
    }
}

/// One split of a file, or of each file in a folder. A line has codes, a tab and texts separated by
/// `|`, or only texts that have no code.
pub fn read(path: &Path, split: Split) -> Result<Vec<Labelled>> {
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        paths = fs::read_dir(path)?.map(|file| Ok(file?.path())).collect::<Result<_>>()?;
        paths.sort();
    }
    let mut rows = Vec::new();
    for path in paths {
        for line in fs::read_to_string(&path).with_context(|| path.display().to_string())?.lines() {
            let (codes, texts) = line.split_once('\t').unwrap_or(("", line));
            let texts = texts.split('|').filter(|text| Split::of(text) == split);
            rows.extend(texts.map(|text| Labelled::coded(text, codes)));
        }
    }
    Ok(rows)
}
