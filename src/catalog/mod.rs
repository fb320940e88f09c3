//! Catalogs of codes and names, with a prefix tree for each category.

pub mod file;
pub mod outline;
pub(crate) mod retrieval;

mod trie;

pub use trie::{NodeId, Trie};

use crate::{
    system::{Category, Code, Parts, System},
    text::clean_name,
};
use retrieval::Index;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::{hash::BuildHasher, ops::Range, sync::OnceLock};

/// The most entries in a catalog. The largest in use has about 40,000.
pub const MAX_ENTRIES: usize = 200_000;
/// The most characters in a name.
pub const MAX_NAME_CHARS: usize = 200;

/// Why a list of entries is no catalog.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no entries.
    #[error("the catalog has no entries")]
    Empty,
    /// There are more than [`MAX_ENTRIES`].
    #[error("the catalog has {0} entries; the limit is {MAX_ENTRIES}")]
    TooLarge(usize),
    /// A code has the wrong shape.
    #[error("{0:?} is no code of {1}")]
    Code(String, &'static str),
    /// The entry with this code has an empty or overlong name.
    #[error("the name of {0} must have 1 to {MAX_NAME_CHARS} characters")]
    Name(String),
}

/// One row of a catalog, spelled as its source spells it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The code.
    pub code: String,
    /// The Chinese name.
    pub name: String,
    /// The English name.
    pub english: Option<String>,
    /// The catalog's "code also" (另编码) hint.
    pub code_also: Option<String>,
    /// Whether it is a grey code (灰码), which settlement refuses. It is never an answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub grey: bool,
    /// The catalog's other columns, such as 手术级别.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Detail>,
}

/// One of a catalog's other columns, for one entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Detail {
    /// The column's title.
    pub title: String,
    /// The entry's cell.
    pub value: String,
}

/// An entry's position in its catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryId(pub u32);

impl EntryId {
    /// The position, to index [`Catalog::entries`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is derived from an entry.
#[derive(Debug)]
struct Derived {
    category: Category,
    group: Code,
    code: Code,
    /// Its part of the catalog's `keys`.
    key: Range<u32>,
    heading: bool,
}

/// Entries sorted by code. Tries and the retrieval index are built when first used.
#[derive(Debug)]
pub struct Catalog {
    system: &'static System,
    style: usize,
    entries: Vec<Entry>,
    derived: Vec<Derived>,
    /// The cleaned names, end to end.
    keys: Vec<char>,
    /// For each cleaned name, its most specific entry in each category that has it. They are in
    /// the order of the names' hashes, which `name_hashes` holds, and then of the names.
    by_name: Vec<EntryId>,
    name_hashes: Vec<u32>,
    tries: Vec<OnceLock<Trie>>,
    index: OnceLock<Index>,
}

impl Catalog {
    /// A catalog of `entries`, in any order. Repeated rows count once.
    pub fn of(system: &'static System, mut entries: Vec<Entry>) -> Result<Self, Error> {
        match entries.len() {
            0 => return Err(Error::Empty),
            count if count > MAX_ENTRIES => return Err(Error::TooLarge(count)),
            _ => {}
        }
        entries.sort_by_cached_key(|entry| {
            (system.category_of(&entry.code), String::from_iter(folded(&entry.code)))
        });
        entries.dedup_by(|a, b| a.code == b.code && a.name == b.name);
        entries.iter_mut().for_each(|entry| entry.details.shrink_to_fit());
        entries.shrink_to_fit();
        let (mut derived, mut codes) =
            (Vec::with_capacity(entries.len()), Vec::with_capacity(entries.len()));
        let mut keys = Vec::with_capacity(entries.iter().map(|e| e.name.chars().count()).sum());
        for (at, entry) in entries.iter().enumerate() {
            let placed = || {
                let parts: Parts = (system.syntax.split)(&entry.code)?;
                let category = system.categories.find(parts.label)?;
                Some((parts, category, Code::new(parts.group)?, Code::new(parts.standard)?))
            };
            let (parts, category, group, code) =
                placed().ok_or_else(|| Error::Code(entry.code.clone(), system.classification))?;
            let key = clean_name(&entry.name);
            if key.is_empty() || key.len() > MAX_NAME_CHARS {
                return Err(Error::Name(entry.code.clone()));
            }
            // `51.2200` stays a final code even with `51.2200x004` after it.
            let later = &entries[at..];
            let next = later.partition_point(|other| other.code.eq_ignore_ascii_case(&entry.code));
            let heading = parts.extension.is_empty()
                && later.get(next).is_some_and(|next| next.code.starts_with(parts.standard));
            let start = keys.len() as u32;
            keys.extend(key);
            derived.push(Derived { category, group, code, key: start..keys.len() as u32, heading });
            codes.push(parts);
        }
        let (style, index) = ((system.syntax.style)(&codes), OnceLock::new());
        let tries = system.categories.all().map(|_| OnceLock::new()).collect();
        let (by_name, name_hashes) = Default::default();
        let mut catalog =
            Self { system, style, entries, derived, keys, by_name, name_hashes, tries, index };
        (catalog.name_hashes, catalog.by_name) = catalog.sorted_by_name().into_iter().unzip();
        Ok(catalog)
    }

    fn sorted_by_name(&self) -> Vec<(u32, EntryId)> {
        let usable = self.ids().filter(|id| !self.entry(*id).grey);
        let mut sorted: Vec<_> = usable.map(|id| (hash(self.key(id)), id)).collect();
        sorted.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| (self.key(a.1), a.1).cmp(&(self.key(b.1), b.1)))
        });
        let place = |id: EntryId| (self.category_of(id), self.key(id));
        sorted.dedup_by(|(_, later), (_, kept)| {
            let is_alike = place(*later) == place(*kept);
            if is_alike && self.is_heading(*kept) {
                *kept = *later;
            }
            is_alike
        });
        sorted
    }

    /// A catalog of lines that hold a code, a Chinese name and an English one, with tabs between.
    pub fn from_rows(system: &'static System, rows: &str) -> Result<Self, Error> {
        let entries = rows.lines().map(|row| {
            let mut cells = row.split('\t').map(str::to_owned);
            let (code, name) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
            Entry { code, name, english: cells.next(), ..Entry::default() }
        });
        Self::of(system, entries.collect())
    }

    /// This catalog with these codes grey as well. Codes that it lacks are passed over.
    pub fn with_grey<'a>(&self, codes: impl IntoIterator<Item = &'a str>) -> Self {
        let mut entries = self.entries.clone();
        for id in codes.into_iter().flat_map(|code| self.with_code(code)) {
            entries[id.index()].grey = true;
        }
        Self::of(self.system, entries).expect("the entries were a catalog already")
    }

    /// The code system that the entries belong to.
    pub fn system(&self) -> &'static System {
        self.system
    }

    /// The catalog's [naming style](crate::system::Syntax::style).
    pub(crate) fn style(&self) -> usize {
        self.style
    }

    /// Every entry, sorted by code.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The id of every entry, in order.
    pub fn ids(&self) -> impl Iterator<Item = EntryId> + use<> {
        (0..self.entries.len() as u32).map(EntryId)
    }

    /// The entry with this id.
    pub fn entry(&self, id: EntryId) -> &Entry {
        &self.entries[id.index()]
    }

    /// The standard part of an entry's code.
    pub fn code(&self, id: EntryId) -> Code {
        self.derived[id.index()].code
    }

    /// An entry's category.
    pub fn category_of(&self, id: EntryId) -> Category {
        self.derived[id.index()].category
    }

    /// The start of an entry's code that it shares with its alternatives.
    pub(crate) fn group(&self, id: EntryId) -> Code {
        self.derived[id.index()].group
    }

    /// An entry's cleaned name, as the generator spells it.
    pub fn key(&self, id: EntryId) -> &[char] {
        let Range { start, end } = self.derived[id.index()].key;
        &self.keys[start as usize..end as usize]
    }

    /// The cleaned names of some entries, end to end.
    pub(crate) fn joined_keys<'a>(&self, ids: impl IntoIterator<Item = &'a EntryId>) -> Vec<char> {
        ids.into_iter().flat_map(|id| self.key(*id)).copied().collect()
    }

    /// Whether the entry has others below it, and so is no final code.
    pub fn is_heading(&self, id: EntryId) -> bool {
        self.derived[id.index()].heading
    }

    /// Whether the entry can be a final answer: it is neither a heading nor grey.
    pub fn is_answer(&self, id: EntryId) -> bool {
        !self.is_heading(id) && !self.entry(id).grey
    }

    /// The first entry with this code, in any letter case.
    pub fn find_code(&self, code: &str) -> Option<EntryId> {
        self.with_code(code).next()
    }

    /// Every entry with this code, in any letter case. A few catalogs give a code two names.
    pub fn with_code<'a>(&'a self, code: &'a str) -> impl Iterator<Item = EntryId> + 'a {
        self.starting_with(code).take_while(|id| folded(&self.entry(*id).code).eq(folded(code)))
    }

    /// The entries whose codes start with `prefix`, which reaches at least to their category.
    pub(crate) fn starting_with(
        &self,
        prefix: &str,
    ) -> impl ExactSizeIterator<Item = EntryId> + use<> {
        let category = self.system.category_of(prefix);
        let Range { start, end } = category.map_or(0..0, |category| self.range(category));
        let length = prefix.chars().count();
        let order = |entry: &Entry| folded(&entry.code).take(length).cmp(folded(prefix));
        let entries = &self.entries[start..end];
        let from = start + entries.partition_point(|entry| order(entry).is_lt());
        let to = start + entries.partition_point(|entry| order(entry).is_le());
        (from as u32..to as u32).map(EntryId)
    }

    /// The entries with this cleaned name: the most specific one of each category.
    pub fn named(&self, key: &[char]) -> &[EntryId] {
        let hash = hash(key);
        let from = self.name_hashes.partition_point(|other| *other < hash);
        let count = self.name_hashes[from..].iter().take_while(|other| **other == hash).count();
        let mut runs = self.by_name[from..][..count].chunk_by(|a, b| self.key(*a) == self.key(*b));
        runs.find(|run| self.key(run[0]) == key).unwrap_or_default()
    }

    /// The entries that `text` names. Of names that differ only in what cleaning drops, the one
    /// spelled just like the text wins.
    pub fn spelled(&self, text: &str) -> Vec<EntryId> {
        let namesakes = self.named(&clean_name(text));
        let literal = namesakes.iter().filter_map(|id| {
            let alike = self
                .category(self.category_of(*id))
                .filter(|id| self.entry(*id).name == text.trim() && !self.entry(*id).grey);
            alike.min_by_key(|id| self.is_heading(*id))
        });
        Some(literal.collect::<Vec<_>>())
            .filter(|ids| !ids.is_empty())
            .unwrap_or_else(|| namesakes.to_vec())
    }

    /// The entry that stands for `id`'s name in its category.
    pub fn most_specific(&self, id: EntryId) -> EntryId {
        let same_category = |other: &&EntryId| self.category_of(**other) == self.category_of(id);
        self.named(self.key(id)).iter().find(same_category).copied().unwrap_or(id)
    }

    /// The entries of one category.
    pub fn category(&self, category: Category) -> impl ExactSizeIterator<Item = EntryId> + use<> {
        self.range(category).map(|at| EntryId(at as u32))
    }

    fn range(&self, category: Category) -> Range<usize> {
        let start = self.derived.partition_point(|entry| entry.category < category);
        start..self.derived.partition_point(|entry| entry.category <= category)
    }

    /// The entries whose standard code is `code`.
    pub fn under(&self, code: Code) -> impl Iterator<Item = EntryId> + '_ {
        self.starting_with(code.as_str()).filter(move |id| self.code(*id) == code)
    }

    /// A category's prefix tree, built on first use. It holds no grey entry.
    pub fn trie(&self, category: Category) -> &Trie {
        self.tries[category.index()].get_or_init(|| {
            let ids = self.category(category).filter(|id| self.named(self.key(*id)).contains(id));
            Trie::new(ids.map(|id| (self.key(id), id)).collect())
        })
    }

    /// The tries built so far, with their categories.
    pub(crate) fn loaded_tries(&self) -> impl Iterator<Item = (Category, &Trie)> {
        let tries = self.system.categories.all().zip(&self.tries);
        tries.filter_map(|(category, trie)| Some((category, trie.get()?)))
    }

    /// The n-gram index of the names, by entry position.
    pub(crate) fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(self.ids().map(|id| self.key(id))))
    }

    /// Sorts entries by where the characters that set each apart occur in the text.
    pub(crate) fn sort_by_mention(&self, text: &[char], ids: &mut [EntryId]) {
        let keys: Vec<_> = ids.iter().map(|id| self.key(*id)).collect();
        ids.sort_by_cached_key(|id| {
            let (mut sum, mut total) = (text.len() as f32 * 0.01, 0.01);
            for (position, char) in text.iter().enumerate().filter(|c| self.key(*id).contains(c.1))
            {
                let sharers = keys.iter().filter(|key| key.contains(char)).count();
                let repeats = text.iter().filter(|other| *other == char).count();
                let weight =
                    self.index().rarity(*char) / (sharers * sharers * repeats * repeats) as f32;
                (sum, total) = (sum + weight * position as f32, total + weight);
            }
            ((sum / total * 100.0) as u32, *id)
        });
    }

    /// A fingerprint of the codes and names, whatever file they came from.
    pub fn identity(&self) -> String {
        let mut hasher = crc32fast::Hasher::new();
        for part in self.entries.iter().flat_map(|entry| [&entry.code, "\t", &entry.name, "\n"]) {
            hasher.update(part.as_bytes());
        }
        format!("{}-{:08x}", self.entries.len(), hasher.finalize())
    }
}

fn hash(name: &[char]) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// A code as it is compared: in lower case, and with one spelling of the dagger.
fn folded(code: &str) -> impl Iterator<Item = char> {
    code.chars().map(|char| if char == '†' { '+' } else { char.to_ascii_lowercase() })
}

/// Keeps the first of equal items, in a list as short as an answer.
pub(crate) fn distinct<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    let mut kept = Vec::with_capacity(items.len());
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_name_gives_its_most_specific_code_and_tries_load_lazily() {
        let rows =
            [("51.2200x004", "胆囊扩大切除术"), ("51.2", "胆囊切除术"), ("51.2200", "胆囊切除术")];
        let entry = |(code, name): (&str, &str)| Entry {
            code: code.into(),
            name: name.into(),
            ..Entry::default()
        };
        let catalog = Catalog::new(rows.map(entry).to_vec()).unwrap();
        let specific = catalog.find_code("51.2200").unwrap();
        assert_eq!(catalog.named(&clean_name("胆囊切除术")), [specific]);
        assert!(catalog.is_heading(catalog.find_code("51.2").unwrap()));
        assert!(!catalog.is_heading(specific));
        assert!(catalog.find_code("51.2200X004").is_some());
        assert_eq!(catalog.loaded_tries().count(), 0);
        assert_eq!(catalog.trie(Category(51)).below(Trie::ROOT).len(), 2);
        assert_eq!(catalog.loaded_tries().count(), 1);
    }
}
