//! Training of the disease model and of the notes tagger.

mod compose;
mod diseases;
mod notes;
mod rename;
mod scorer;

use std::{fs, path::Path};

use anyhow::{Context, Result};

use crate::catalog::Catalog;
use crate::disease::{Recognizer, pack::Pack};
use crate::eval::diseases::DiseaseScores;
use crate::eval::diseases::corpora::{
    self, CDR_DEVELOPMENT, CDR_TRAINING, LabelledNote, NCBI_DEVELOPMENT, NCBI_TRAINING,
};
use crate::eval::notes::{TRAINING, parse};
use crate::procedure::PHRASINGS;

fn save(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
    let path = folder.join(name);
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Trains on the two training sets alone, and scores on BC5CDR's development set and on NCBI's:
/// the figures to tune by.
pub(crate) fn score_development(data: &Path) -> Result<[DiseaseScores; 2]> {
    let mut recognizer = Recognizer::bundled()?;
    let articles = corpora::joined(data, &[CDR_TRAINING, NCBI_TRAINING])?;
    recognizer.model =
        diseases::train(&articles, &recognizer.vocabulary).into_model(&recognizer.vocabulary);
    let score = |name| DiseaseScores::of(&recognizer, &corpora::articles(&data.join(name))?);
    Ok([score(CDR_DEVELOPMENT)?, score(NCBI_DEVELOPMENT)?])
}

/// Trains the disease model on both corpora's training and development sets, and writes its files.
pub(crate) fn train_diseases(data: &Path, models: &Path) -> Result<()> {
    let articles =
        corpora::joined(data, &[CDR_TRAINING, CDR_DEVELOPMENT, NCBI_TRAINING, NCBI_DEVELOPMENT])?;
    let trained =
        diseases::train(&articles, &Pack::open(Recognizer::bundled_pack())?.vocabulary()?);
    save(models, "diseases.crf", trained.crf.to_bytes())?;
    save(models, "diseases-scorers.json", serde_json::to_vec(&trained.scorers)?)?;
    save(models, "diseases-usage.tsv", trained.usage_table)
}

/// Trains the notes tagger on CCKS 2019's training notes and ours, and writes its file.
pub(crate) fn train_notes(data: &Path, models: &Path) -> Result<()> {
    let catalog_names =
        Catalog::builtin().entries().iter().map(|entry| entry.name.clone()).collect();
    let phrasings = PHRASINGS.lines().filter_map(|row| row.split_once('\t'));
    let phrasings = phrasings.flat_map(|row| row.1.split('|')).filter(|name| name.ends_with('术'));
    let names =
        [corpora::surgeons_phrases(data)?, catalog_names, phrasings.map(str::to_owned).collect()];
    let own =
        parse(TRAINING).into_iter().map(|case| LabelledNote { text: case.text, spans: case.names });
    let crf = notes::train(
        &corpora::ccks(data, "train.json")?,
        &Vec::from_iter(own),
        &names,
        include_str!("../../../kb/notes/contexts.txt"),
    );
    save(models, "notes.crf", crf.to_bytes())
}
