//! What the model's known wordings say about a text and its clauses.

use crate::{
    catalog::{EntryId, distinct},
    coder::{model::wordings::Neighbour, run::Run},
};

/// How many wordings are looked at for a text, and how alike they must be.
const NEIGHBOURS: usize = 12;
const LEAST_SIMILARITY: f32 = 0.35;

/// A known wording, with its entries in the catalog at hand.
pub(crate) struct Recalled {
    pub entries: Vec<EntryId>,
    /// Whether they are its own full codes, and not only the likeliest under its standard ones.
    pub is_exact: bool,
    pub similarity: f32,
    /// Whether it is like the whole text, and not only like a clause.
    pub is_whole: bool,
}

impl Run<'_> {
    /// The known wordings that are like `text`, the nearest first, each answer once.
    pub(super) fn recall(&self, text: &[char], is_whole: bool) -> Vec<Recalled> {
        let near = self.decoder.model.wordings.near(text, NEIGHBOURS);
        let mut found: Vec<Recalled> = Vec::new();
        for neighbour in near.take_while(|one| one.similarity >= LEAST_SIMILARITY) {
            let (entries, is_exact) = self.entries_of(&neighbour, text);
            let is_known = |old: &Recalled| old.entries == entries && old.is_exact >= is_exact;
            let fits = !entries.is_empty() && !entries.iter().any(|id| self.is_misgraded(*id));
            if fits && !found.iter().any(is_known) {
                found.push(Recalled {
                    entries,
                    is_exact,
                    similarity: neighbour.similarity,
                    is_whole,
                });
            }
        }
        found
    }

    /// A wording's entries in the catalog at hand, and whether they are [exact](Recalled::is_exact).
    pub(super) fn entries_of(&self, neighbour: &Neighbour, text: &[char]) -> (Vec<EntryId>, bool) {
        let catalog = self.constraint.catalog;
        let (shares_codes, mut is_exact) = (neighbour.styles.contains(&catalog.style()), true);
        let fit = |id: &EntryId| {
            let name = catalog.key(*id);
            catalog.index().coverage(name, text) + catalog.index().coverage(text, name)
        };
        let entry = |code: &str| {
            let own = shares_codes.then(|| catalog.find_code(code)).flatten();
            own.filter(|id| catalog.is_answer(*id)).or_else(|| {
                let under = catalog.under(catalog.system().code(code)?);
                let under: Vec<_> = under.filter(|id| catalog.is_answer(*id)).collect();
                is_exact &= under.len() < 2;
                let fits = under.into_iter().map(|id| (fit(&id), id));
                fits.min_by(|a, b| b.0.total_cmp(&a.0)).map(|best| best.1)
            })
        };
        let entries = neighbour.codes.split(',').filter_map(entry);
        (distinct(entries.map(|id| catalog.most_specific(id)).collect()), is_exact)
    }

    /// The similarity of the nearest recalled wording that `is_wanted`, or 0.
    pub(in crate::coder) fn nearest(&self, is_wanted: impl Fn(&Recalled) -> bool) -> f32 {
        self.recalled
            .iter()
            .filter(|one| is_wanted(one))
            .map(|one| one.similarity)
            .fold(0.0, f32::max)
    }

    /// That of the nearest wording with this entry, and of the nearest with its standard code.
    pub(in crate::coder) fn nearest_with(&self, id: EntryId) -> [f32; 2] {
        let catalog = self.constraint.catalog;
        let has_code = |other: &EntryId| catalog.code(*other) == catalog.code(id);
        [
            self.nearest(|one| one.is_exact && one.entries.contains(&id)),
            self.nearest(|one| one.entries.iter().any(has_code)),
        ]
    }
}
