//! A stay, with all that its checks look things up in.

use super::{
    At, Line, List, Origin, Part, Recorded, Stay,
    checks::{Ruling, rulings},
    knowledge::Codes,
    patient::day,
};
use crate::{
    catalog::{Catalog, Entry, EntryId},
    rules::Rules,
    text::clean_name,
};
use std::{cell::OnceCell, sync::Arc};

/// The most fixes that a finding offers.
const CHOICES: usize = 6;

/// The catalog and the rules of one list.
#[derive(Clone)]
pub(super) struct Reference {
    pub catalog: Arc<Catalog>,
    /// The system's coding rules, and then those that hold only across a stay.
    pub rules: [Arc<Rules>; 2],
    /// Whether it has a hospital's extensions. One without knows only the codes' first digits.
    pub is_full: bool,
}

pub(super) struct Case<'a> {
    pub stay: &'a Stay,
    references: &'a [Reference; 2],
    found: [Vec<Recorded>; 2],
    rulings: OnceCell<Vec<Ruling>>,
}

impl<'a> Case<'a> {
    pub fn new(stay: &'a Stay, references: &'a [Reference; 2]) -> Self {
        let found = List::BOTH.map(|list| {
            let find = |line: &Line| Recorded::of(&references[list as usize].catalog, &line.code);
            stay.list(list).iter().map(find).collect()
        });
        Self { stay, references, found, rulings: OnceCell::new() }
    }

    pub fn reference(&self, list: List) -> &'a Reference {
        &self.references[list as usize]
    }

    pub fn catalog(&self, list: List) -> &'a Catalog {
        &self.reference(list).catalog
    }

    pub fn found(&self, at: At) -> &Recorded {
        &self.found[at.list as usize][at.index]
    }

    /// Every line of a list.
    pub fn all(&self, list: List) -> impl Iterator<Item = (At, &'a Line)> + Clone + use<'a> {
        self.stay.list(list).iter().enumerate().map(move |(index, line)| (At { list, index }, line))
    }

    /// Every line that has a code, of both lists.
    pub fn coded(&self) -> impl Iterator<Item = (At, &'a Line)> {
        List::BOTH
            .into_iter()
            .flat_map(|list| self.all(list))
            .filter(|(_, line)| !line.code.is_empty())
    }

    /// The lines of a list whose codes have its shape, less what a pathologist found.
    pub fn lines(&self, list: List) -> impl Iterator<Item = (At, &'a Line)> + Clone + use<'a> {
        self.all(list).filter(move |(_, line)| {
            line.part != Part::Morphology && list.system().category_of(&line.code).is_some()
        })
    }

    pub fn with(&self, codes: &Codes) -> impl Iterator<Item = (At, &'a Line)> {
        let lines = self.all(codes.list).filter(|(_, line)| codes.hold(&line.code));
        lines.filter(|(_, line)| line.part != Part::Morphology)
    }

    pub fn has(&self, codes: &Codes) -> bool {
        self.with(codes).next().is_some()
    }

    pub fn principal(&self, list: List) -> Option<(At, &'a Line)> {
        self.lines(list).next().filter(|(at, line)| at.index == 0 && line.part == list.main_part())
    }

    /// Whether what a list lacks is really absent, and not just beyond our coding.
    pub fn is_known(&self, list: List) -> bool {
        let is_known = |line: &Line| {
            line.origin != Origin::Review && list.system().category_of(&line.code).is_some()
        };
        self.stay.list(list).iter().filter(|line| line.part == list.main_part()).all(is_known)
    }

    pub fn day_of(&self, line: &Line) -> Option<u32> {
        day(&line.date).ok().map(|day| day as u32)
    }

    /// Whether two lines may be of one occasion.
    pub fn may_coincide(&self, one: &Line, other: &Line) -> bool {
        self.day_of(one).zip(self.day_of(other)).is_none_or(|(one, other)| one == other)
    }

    pub fn rulings(&self) -> &[Ruling] {
        self.rulings.get_or_init(|| rulings(self))
    }

    /// The entry of a line or, where the catalog lacks its code, one with its first digits.
    pub fn nearest_entry(&self, at: At) -> Option<EntryId> {
        let (found, catalog) = (self.found(at), self.catalog(at.list));
        found.entry.or_else(|| catalog.under(catalog.system().code(&found.code)?).next())
    }

    /// The usable entries that start with `prefix`, those first that fit `text` best.
    pub fn entries_under(&self, list: List, prefix: &str, text: &str) -> Vec<&'a Entry> {
        let (catalog, text) = (self.catalog(list), clean_name(text));
        let fit = |id: EntryId| {
            let (index, key) = (catalog.index(), catalog.key(id));
            if text.is_empty() {
                0.0
            } else {
                index.coverage(&text, key) + index.coverage(key, &text)
            }
        };
        let usable = catalog.starting_with(prefix).filter(|id| catalog.is_answer(*id));
        let mut usable: Vec<_> = usable.map(|id| (fit(id), catalog.entry(id))).collect();
        usable.sort_by(|a, b| b.0.total_cmp(&a.0));
        usable.into_iter().take(CHOICES).map(|one| one.1).collect()
    }
}
