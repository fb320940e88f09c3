//! Training of the disease model and of the notes tagger.

pub(crate) mod diseases;
pub(crate) mod notes;
mod rename;
mod scorer;

use std::{fs, path::Path};

use anyhow::{Context, Result};

use crate::catalog::Catalog;
use crate::disease::{Recognizer, pack::Pack};
use crate::eval::diseases::corpora::{self, Cdr};

fn save(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Trains the disease model on BC5CDR's training and development sets, and writes its three files.
pub fn train_diseases(data: &Path, models: &Path) -> Result<()> {
    let articles =
        [corpora::cdr(data, Cdr::Training)?, corpora::cdr(data, Cdr::Development)?].concat();
    let trained =
        diseases::train(&articles, &Pack::open(Recognizer::bundled_pack())?.vocabulary()?);
    save(models, "diseases.crf", trained.crf.to_bytes())?;
    save(models, "diseases-scorers.json", serde_json::to_vec(&trained.scorers)?)?;
    save(models, "diseases-usage.tsv", trained.usage_table)
}

/// Trains the notes tagger on CCKS 2019's training notes, and writes its file.
pub fn train_notes(data: &Path, models: &Path) -> Result<()> {
    let catalog_names =
        Catalog::builtin().entries().iter().map(|entry| entry.name.clone()).collect();
    let names = [corpora::surgeons_phrases(data)?, catalog_names];
    let crf = notes::train(
        &corpora::ccks(data, "train.json")?,
        &names,
        include_str!("../../../kb/notes/contexts.txt"),
    );
    save(models, "notes.crf", crf.to_bytes())
}
