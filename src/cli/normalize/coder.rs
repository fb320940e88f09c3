//! Coding batches on all cores, each distinct text once.

use crate::{
    coder::{Error, MAX_CHARS, Options, Record},
    review::{Answer, Cell, Workspace},
    system::System,
};
use lru::LruCache;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

pub struct Coder<'a> {
    workspace: &'a Workspace,
    options: &'a Options,
    known: LruCache<String, Arc<Record>>,
    remembered: usize,
}

impl<'a> Coder<'a> {
    /// A coder that keeps the records of the last `remembered` distinct texts for later batches.
    pub fn new(workspace: &'a Workspace, options: &'a Options, remembered: usize) -> Self {
        Self { workspace, options, known: LruCache::unbounded(), remembered }
    }

    /// The system that it codes in.
    pub fn system(&self) -> &'static System {
        self.workspace.system()
    }

    /// The record of a cell of this system that [keeps its own codes](Answer::of_row).
    pub fn kept_by(&self, cell: Cell, decided: &Record) -> Option<Record> {
        let catalog =
            Some(self.workspace.catalog()).filter(|_| cell.column.system == self.system())?;
        let own = Answer::from(decided).of_row(catalog, cell.recorded, cell.text)?;
        let entries: Vec<_> =
            own.entries.iter().filter_map(|one| one.find_in(catalog).ok()).collect();
        Some(Record { confirmed: false, ..self.workspace.engine().decided(cell.text, &entries) })
    }

    /// The record of each text, in order.
    pub fn code(&mut self, texts: &[impl AsRef<str>]) -> Result<Vec<Arc<Record>>, Error> {
        let texts = || texts.iter().map(AsRef::as_ref);
        let new: FxHashSet<_> = texts().filter(|text| !self.known.contains(*text)).collect();
        let (workspace, options) = (self.workspace, self.options);
        let code = |text| Ok((text, Arc::new(workspace.normalize(text, options)?)));
        let coded = new.into_par_iter().map(code).collect::<Result<FxHashMap<_, _>, Error>>()?;
        let records = texts().filter_map(|text| self.known.get(text).or(coded.get(text)).cloned());
        let records = records.collect();
        // A record holds its text, which may be megabytes of a line that is too long to code.
        for (text, record) in coded.into_iter().filter(|(text, _)| text.len() <= 4 * MAX_CHARS) {
            self.known.put(text.to_owned(), record);
        }
        while self.known.len() > self.remembered {
            self.known.pop_lru();
        }
        Ok(records)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        catalog::Catalog,
        coder::{Engine, Model},
    };

    #[test]
    fn only_the_latest_texts_are_kept_and_they_are_not_coded_again() {
        let workspace = Workspace::new(Engine::new(Model::bundled().unwrap(), Catalog::builtin()));
        let options = Options::default();
        let mut coder = Coder::new(&workspace, &options, 2);
        let common = coder.code(&["脾切除"]).unwrap().remove(0);
        for rare in ["肝切除", "肾切除", "胃切除"] {
            let records = coder.code(&[rare, "脾切除", rare]).unwrap();
            assert_eq!(records[2].text, rare);
            assert!(Arc::ptr_eq(&records[0], &records[2]) && Arc::ptr_eq(&records[1], &common));
            assert_eq!(coder.known.len(), 2);
        }
    }
}
