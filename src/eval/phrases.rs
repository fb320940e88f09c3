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

/// One split of the phrasings, with their standard codes, and of the texts that are no procedure.
pub fn read(kb: &Path, split: Split) -> Result<Vec<Labelled>> {
    let kb = kb.join("procedures");
    let folder = kb.join("phrases");
    let files = fs::read_dir(&folder).with_context(|| folder.display().to_string())?;
    let mut paths = files.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.push(kb.join("not-procedures.txt"));
    let mut rows = Vec::new();
    for path in paths {
        for line in fs::read_to_string(path)?.lines() {
            let (codes, texts) = line.split_once('\t').unwrap_or(("", line));
            let texts = texts.split('|').filter(|text| Split::of(text) == split);
            rows.extend(texts.map(|text| Labelled::coded(text, codes)));
        }
    }
    Ok(rows)
}
