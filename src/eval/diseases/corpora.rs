//! Reads the corpora of both taggers from the data folder.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::disease::pubtator::{self, Article};
use crate::table;
use crate::train::taggers::notes::LabelledNote;

/// A part of the BioCreative V CDR corpus.
#[derive(Clone, Copy)]
pub(crate) enum Cdr {
    Training,
    Development,
    TestHalf,
}

pub(crate) fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || parse(&fs::read(path)?);
    read().with_context(|| path.display().to_string())
}

pub(crate) fn articles(path: &Path) -> Result<Vec<Article>> {
    read(path, |bytes| Ok(pubtator::parse(&crate::disease::decode(bytes)?)?))
}

pub(crate) fn cdr(data: &Path, part: Cdr) -> Result<Vec<Article>> {
    let name = match part {
        Cdr::Training => "TrainingSet",
        Cdr::Development => "DevelopmentSet",
        Cdr::TestHalf => "TestHalf",
    };
    articles(&data.join(format!("bc5cdr/CDR_{name}.PubTator.txt")))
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
