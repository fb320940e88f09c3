//! The training examples, each with its entries in every training catalog that has them.

use super::counterpart::Counterparts;
use crate::{
    catalog::{Catalog, EntryId, distinct},
    eval::labelled::Labelled,
    system::{Code, System},
};
use std::sync::Arc;

/// A text with its entries, in the order in which it mentions them.
#[derive(Clone, Debug)]
pub struct Example {
    /// Cleaned, with abbreviations spelled out.
    pub text: String,
    /// The entries in each catalog that has them all.
    pub entries: Vec<Option<Vec<EntryId>>>,
    /// The catalog that its source labelled it in.
    pub labelled_in: usize,
}

impl Example {
    pub fn own_entries(&self) -> &[EntryId] {
        self.entries[self.labelled_in].as_deref().unwrap_or_default()
    }

    pub fn chars(&self) -> Vec<char> {
        self.text.chars().collect()
    }
}

/// Examples of one origin.
pub struct Source {
    pub examples: Vec<Example>,
    /// Its weight when a sample is drawn.
    pub share: u32,
    /// How much its texts are reworded, up to 1.
    pub rewording: f64,
    /// The weight of each of its texts as a part of a made-up list.
    pub in_lists: usize,
}

/// The weights of the samples that are made up as they are drawn.
#[derive(Default)]
pub struct MadeUp {
    /// Texts of neighbouring codes, joined by a separator.
    pub lists: u32,
    /// The entries of a known list, each in the words of another example.
    pub recombined: u32,
    /// Two wordings of one entry.
    pub restated: u32,
    /// Random characters, which have no code.
    pub gibberish: u32,
}

pub struct Corpus {
    pub catalogs: Vec<Arc<Catalog>>,
    /// How often each catalog gets an output for an example that was labelled in another.
    pub catalog_shares: Vec<f32>,
    pub sources: Vec<Source>,
    pub made_up: MadeUp,
    /// The most entries in a part of a made-up list.
    pub longest_part: usize,
    /// Named sets of examples that are not trained on, to follow a run by.
    pub validation: Vec<(&'static str, Vec<Example>)>,
    pub counterparts: Counterparts,
}

impl Corpus {
    /// A corpus with no examples yet.
    pub fn new(catalogs: Vec<Catalog>) -> Self {
        let catalogs: Vec<_> = catalogs.into_iter().map(Arc::new).collect();
        Self {
            catalog_shares: vec![1.0; catalogs.len()],
            sources: Vec::new(),
            made_up: MadeUp::default(),
            longest_part: 1,
            validation: Vec::new(),
            counterparts: Counterparts::new(catalogs.clone()),
            catalogs,
        }
    }

    /// A corpus of the catalogs' names alone.
    pub fn of_names(catalogs: Vec<Catalog>) -> Self {
        let mut corpus = Self::new(catalogs);
        for catalog in 0..corpus.catalogs.len() {
            corpus.add(corpus.names(catalog), 1, 0.0, 1);
        }
        corpus
    }

    pub fn system(&self) -> &'static System {
        self.catalogs[0].system()
    }

    /// Adds a [`Source`].
    pub fn add(&mut self, examples: Vec<Example>, share: u32, rewording: f64, in_lists: usize) {
        self.sources.push(Source { examples, share, rewording, in_lists });
    }

    /// A text with entries in one catalog only.
    pub fn labelled(&self, text: &str, entries: Vec<EntryId>, catalog: usize) -> Example {
        let mut lists = vec![None; self.catalogs.len()];
        lists[catalog] = Some(entries);
        Example { text: self.system().prepare(text).text(), entries: lists, labelled_in: catalog }
    }

    /// A text that has no code in any catalog.
    pub fn uncoded(&self, text: &str) -> Example {
        let entries = vec![Some(Vec::new()); self.catalogs.len()];
        Example { entries, ..self.labelled(text, Vec::new(), 0) }
    }

    /// The examples for those of `rows` whose labels are all in a catalog.
    pub fn rows(&self, rows: &[Labelled], index: usize) -> Vec<Example> {
        let catalog = &self.catalogs[index];
        let example = |row: &Labelled| {
            let ids = row.labels.iter().map(|label| catalog.find_code(label.code.as_ref()?));
            let ids = ids.map(|id| Some(catalog.most_specific(id?))).collect::<Option<_>>()?;
            Some(self.labelled(&row.text, distinct(ids), index))
        };
        rows.iter().filter_map(example).collect()
    }

    /// The same for rows that list their entries in no order.
    pub fn unordered_rows(&self, rows: &[Labelled], index: usize) -> Vec<Example> {
        let mut examples = self.rows(rows, index);
        for example in &mut examples {
            let (text, ids) = (example.chars(), example.entries[index].get_or_insert_default());
            self.catalogs[index].sort_by_mention(&text, ids);
        }
        examples
    }

    /// A catalog's names as their own mentions.
    pub fn names(&self, index: usize) -> Vec<Example> {
        let catalog = &self.catalogs[index];
        let is_category = |id: EntryId| {
            catalog.code(id).as_str() == self.system().categories.label(catalog.category_of(id))
        };
        let ids = catalog.ids().filter(|id| catalog.most_specific(*id) == *id && !is_category(*id));
        ids.map(|id| self.labelled(&catalog.entry(id).name, vec![id], index)).collect()
    }

    /// The standard codes of an example in any catalog, unless one of its entries is a heading.
    pub fn codes(&self, example: &Example) -> Option<Vec<Code>> {
        let is_heading = |id: &EntryId| self.catalogs[example.labelled_in].is_heading(*id);
        let lists = self.catalogs.iter().zip(&example.entries);
        let codes = lists
            .flat_map(|(catalog, entries)| entries.iter().flatten().map(|id| catalog.code(*id)));
        (!example.own_entries().iter().any(is_heading)).then(|| distinct(codes.collect()))
    }

    /// Every example that is trained on.
    pub fn all(&self) -> impl Iterator<Item = &Example> {
        self.sources.iter().flat_map(|source| &source.examples)
    }
}
