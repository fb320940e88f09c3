//! Coding batches on all cores, each distinct text once.

use crate::procedure::{Engine, Error, MAX_CHARS, Options, Record};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// How many records are remembered, about 150 MB at most. A year's distinct texts fit.
const REMEMBERED: usize = 100_000;

pub struct Coder<'a> {
    engine: &'a Engine,
    options: Options,
    known: FxHashMap<String, Arc<Record>>,
}

impl<'a> Coder<'a> {
    pub fn new(engine: &'a Engine, options: Options) -> Self {
        Self { engine, options, known: FxHashMap::default() }
    }

    /// The record of each text, in order.
    pub fn code(&mut self, texts: &[impl AsRef<str>]) -> Result<Vec<Arc<Record>>, Error> {
        if self.known.len() > REMEMBERED {
            self.known.clear();
        }
        let texts = || texts.iter().map(AsRef::as_ref);
        let new: FxHashSet<_> = texts().filter(|text| !self.known.contains_key(*text)).collect();
        let code = |text: &&str| self.engine.normalize_with(text, &self.options).map(Arc::new);
        let coded = new.par_iter().map(|text| Ok(((*text).to_owned(), code(text)?)));
        self.known.extend(coded.collect::<Result<Vec<_>, Error>>()?);
        let records = texts().map(|text| self.known[text].clone()).collect();
        for overlong in new.iter().filter(|text| text.len() > 4 * MAX_CHARS) {
            self.known.remove(*overlong);
        }
        Ok(records)
    }
}
