//! Reads the corpora of both taggers from the data folder.

use std::{fs, ops::Range, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::disease::pubtator::{self, Article};
use crate::table;

/// A text with its procedure spans, in code points, in order and without overlaps.
#[derive(Clone, Default)]
pub(crate) struct LabelledNote {
    pub text: String,
    pub spans: Vec<Range<usize>>,
}

/// The parts of the BioCreative V CDR corpus, in the data folder.
pub(crate) const CDR_TRAINING: &str = "bc5cdr/CDR_TrainingSet.PubTator.txt";
pub(crate) const CDR_DEVELOPMENT: &str = "bc5cdr/CDR_DevelopmentSet.PubTator.txt";
pub(crate) const CDR_TEST_HALF: &str = "bc5cdr/CDR_TestHalf.PubTator.txt";
/// Those of the NCBI Disease corpus.
pub(crate) const NCBI_TRAINING: &str = "ncbi-disease/train.txt";
pub(crate) const NCBI_DEVELOPMENT: &str = "ncbi-disease/dev.txt";

pub(crate) fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || parse(&fs::read(path)?);
    read().with_context(|| path.display().to_string())
}

pub(crate) fn articles(path: &Path) -> Result<Vec<Article>> {
    read(path, |bytes| Ok(pubtator::parse(&crate::disease::decode(bytes)?)?))
}

/// The articles of several files of the data folder.
pub(crate) fn joined(data: &Path, names: &[&str]) -> Result<Vec<Article>> {
    let parts = names.iter().map(|name| articles(&data.join(name)));
    Ok(parts.collect::<Result<Vec<_>>>()?.concat())
}

/// A file of CCKS 2019 notes, with its spans of type 手术.
pub(crate) fn ccks(data: &Path, name: &str) -> Result<Vec<LabelledNote>> {
    #[derive(Deserialize)]
    struct Line {
        text: String,
        entity_list: Vec<Entity>,
    }
    #[derive(Deserialize)]
    struct Entity {
        entity_type: String,
        entity_index: Offsets,
    }
    #[derive(Deserialize)]
    struct Offsets {
        begin: usize,
        end: usize,
    }
    let note = |Line { text, entity_list }| {
        let procedures = entity_list.into_iter().filter(|entity| entity.entity_type == "手术");
        let mut spans: Vec<_> =
            procedures.map(|entity| entity.entity_index.begin..entity.entity_index.end).collect();
        spans.sort_by_key(|span| span.start);
        LabelledNote { text, spans }
    };
    read(&data.join("ccks2019").join(name), |bytes| {
        serde_json::Deserializer::from_slice(bytes)
            .into_iter()
            .map(|line| Ok(note(line?)))
            .collect()
    })
}

/// The phrases of Yidu-N7K's training set.
pub(crate) fn surgeons_phrases(data: &Path) -> Result<Vec<String>> {
    let sheets = read(&data.join("yidu-n7k/train.xlsx"), |bytes| Ok(table::read(bytes)?))?;
    let rows = sheets.into_iter().take(1).flat_map(|sheet| sheet.rows).skip(1);
    Ok(rows.filter_map(|row| row.get(0).map(str::to_owned)).collect())
}
