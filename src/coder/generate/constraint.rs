//! Which tokens may come next (the paper's Algorithm 2).
//!
//! Unlike the paper's, a name may end wherever a name of the catalog ends, leaf or not, and no
//! token leads only to entries that are already written.

use crate::{
    catalog::{Catalog, EntryId, NodeId, Trie},
    coder::model::vocabulary::{END, Token, Vocabulary},
    system::Category,
};

/// The most entries in one answer.
pub const MAX_ENTRIES: usize = 20;

/// Where an output stands in the catalog.
#[derive(Clone, Default)]
pub struct Cursor {
    /// The entries before the one being written.
    pub written: Vec<EntryId>,
    /// The category and trie node of the name being written.
    at: Option<(Category, NodeId)>,
}

pub struct Constraint<'a> {
    pub catalog: &'a Catalog,
    vocabulary: &'a Vocabulary,
    /// The categories that have entries to write.
    categories: &'a [Category],
}

/// The categories of `catalog` that have entries to write.
pub fn categories(catalog: &Catalog) -> Vec<Category> {
    let has_answers =
        |category: &Category| catalog.category(*category).any(|id| !catalog.entry(id).grey);
    catalog.system().categories.all().filter(has_answers).collect()
}

impl<'a> Constraint<'a> {
    pub fn new(
        catalog: &'a Catalog,
        vocabulary: &'a Vocabulary,
        categories: &'a [Category],
    ) -> Self {
        Self { catalog, vocabulary, categories }
    }

    /// The entry whose whole name has just been written.
    fn completed(&self, cursor: &Cursor) -> Option<EntryId> {
        let (category, node) = cursor.at?;
        self.catalog.trie(category).entry(node).filter(|id| !cursor.written.contains(id))
    }

    /// The tokens that may follow: characters, then labels, then `<end>`.
    pub fn allowed(&self, cursor: &Cursor) -> Vec<Token> {
        let mut allowed = Vec::new();
        if let Some((category, node)) = cursor.at {
            let trie = self.catalog.trie(category);
            let open = trie
                .children(node)
                .filter(|child| trie.below(child.1).iter().any(|id| !cursor.written.contains(id)));
            allowed.extend(open.map(|child| self.vocabulary.token(child.0)));
        }
        let completed = self.completed(cursor);
        if cursor.at.is_none() || completed.is_some() {
            let written: Vec<_> = cursor.written.iter().copied().chain(completed).collect();
            if written.len() < MAX_ENTRIES {
                // Only a category that was entered can be used up, so no other trie is built here.
                let used_up = |category: Category| {
                    let count = written
                        .iter()
                        .filter(|id| self.catalog.category_of(**id) == category)
                        .count();
                    count > 0 && count == self.catalog.trie(category).below(Trie::ROOT).len()
                };
                allowed.extend(
                    self.categories
                        .iter()
                        .filter(|c| !used_up(**c))
                        .map(|c| self.vocabulary.label(*c)),
                );
            }
            allowed.push(END);
        }
        allowed
    }

    /// Moves past an allowed token.
    pub fn advance(&self, cursor: &mut Cursor, token: Token) {
        let category = self.vocabulary.category(token);
        if token == END || category.is_some() {
            cursor.written.extend(self.completed(cursor));
            cursor.at = category.map(|category| (category, Trie::ROOT));
        } else if let Some((category, node)) = &mut cursor.at {
            let mut children = self.catalog.trie(*category).children(*node);
            *node = children
                .find(|child| self.vocabulary.token(child.0) == token)
                .map_or(*node, |child| child.1);
        }
    }

    /// The output that writes `entries`, up to and with `<end>`.
    pub fn spell(&self, entries: &[EntryId]) -> Vec<Token> {
        self.vocabulary.spell_entries(self.catalog, entries)
    }
}

#[cfg(all(test, feature = "train"))]
mod tests {
    use super::*;
    use crate::catalog::Entry;
    use rand::prelude::*;

    #[test]
    fn every_walk_ends_in_distinct_entries_and_spells_them() {
        let (json, labels) = Vocabulary::json(&crate::procedure::SYSTEM, 1, ["甲".to_owned()]);
        let vocabulary = Vocabulary::from_json(&json, labels).unwrap();
        let mut rng = StdRng::seed_from_u64(5);
        for _ in 0..300 {
            let entry = |index| Entry {
                code: format!("0{}.{index}", rng.random_range(1..4)),
                // Two of the three characters are outside the vocabulary.
                name: (0..rng.random_range(1..4))
                    .map(|_| *['甲', '乙', '𧿹'].choose(&mut rng).unwrap())
                    .collect(),
                ..Entry::default()
            };
            let catalog = Catalog::new((10..16).map(entry).collect()).unwrap();
            let categories = categories(&catalog);
            let constraint = Constraint::new(&catalog, &vocabulary, &categories);
            let (mut cursor, mut tokens) = (Cursor::default(), Vec::new());
            while tokens.last() != Some(&END) {
                tokens.push(*constraint.allowed(&cursor).choose(&mut rng).expect("no dead end"));
                constraint.advance(&mut cursor, tokens[tokens.len() - 1]);
            }
            assert_eq!(constraint.spell(&cursor.written), tokens);
            assert!(
                cursor
                    .written
                    .iter()
                    .enumerate()
                    .all(|(at, id)| !cursor.written[..at].contains(id))
            );
        }
    }
}
