//! Reading the data folder.

use crate::{
    catalog::{Catalog, Entry},
    eval::labelled,
    system::System,
    table,
};
use anyhow::{Context, Result};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// Pairs of a catalog's code and its 医保版 code.
pub type Mapping = Vec<[String; 2]>;

/// The data folder.
#[derive(Clone, Copy)]
pub struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    pub fn path(self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn catalog(self, system: &'static System, name: &str) -> Result<Catalog> {
        labelled::read_catalog(system, &self.path(name))
    }

    fn text(self, name: &str) -> Result<String> {
        let bytes = fs::read(self.path(name)).with_context(|| name.to_owned())?;
        Ok(table::decode(&bytes).to_string())
    }

    pub fn words(self, name: &str) -> Result<Vec<String>> {
        Ok(self.text(name)?.split_whitespace().map(str::to_owned).collect())
    }

    /// A catalog and its mapping, from rows of a code, its name and its 医保版 code.
    pub fn mapped_catalog(self, system: &'static System, name: &str) -> Result<(Catalog, Mapping)> {
        let text = self.text(name)?;
        let (mut entries, mut mapping) = (Vec::new(), Vec::new());
        for row in csv::Reader::from_reader(text.as_bytes()).records() {
            let row = row?;
            let [code, name, target] = [0, 1, 2].map(|at| row[at].trim().to_owned());
            mapping.push([code.clone(), target]);
            entries.push(Entry { code, name, ..Entry::default() });
        }
        Ok((Catalog::of(system, entries)?, mapping))
    }

    /// The distinct entities of these types in CCKS 2019's training notes.
    pub fn entities(self, types: &[&str]) -> Result<BTreeSet<String>> {
        let mut found = BTreeSet::new();
        for line in self.text("ccks2019/train.json")?.lines() {
            let note: serde_json::Value = serde_json::from_str(line)?;
            let lists =
                note.as_object().into_iter().flatten().filter_map(|field| field.1.as_array());
            let wanted = lists.flatten().filter(|e| types.iter().any(|t| e["entity_type"] == *t));
            found.extend(wanted.filter_map(|entity| Some(entity["entity"].as_str()?.to_owned())));
        }
        Ok(found)
    }
}
