//! The levels above a code: categories and chapters.

use super::language::Bilingual;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// A category's position in its system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct Category(pub u16);

impl Category {
    /// The position, as an index.
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A system's categories, each with the label that the generator writes for it.
pub struct Categories {
    table: &'static str,
    rows: OnceLock<Vec<(&'static str, Bilingual)>>,
}

impl Categories {
    /// The categories of a table, sorted by label: a label, its Chinese name and its English one
    /// on each line, with tabs between them.
    pub const fn new(table: &'static str) -> Self {
        Self { table, rows: OnceLock::new() }
    }

    fn rows(&self) -> &[(&'static str, Bilingual)] {
        let row = |line: &'static str| {
            let (label, names) = line.split_once('\t')?;
            let (chinese, english) = names.split_once('\t')?;
            Some((label, Bilingual { chinese, english }))
        };
        self.rows.get_or_init(|| self.table.lines().filter_map(row).collect())
    }

    /// Every category, in order.
    pub fn all(&self) -> impl ExactSizeIterator<Item = Category> + use<> {
        (0..self.rows().len() as u16).map(Category)
    }

    /// The category with this label, in any letter case.
    pub fn find(&self, label: &str) -> Option<Category> {
        let wanted = || label.bytes().map(|byte| byte.to_ascii_uppercase());
        let at = self.rows().binary_search_by(|row| row.0.bytes().cmp(wanted())).ok()?;
        Some(Category(at as u16))
    }

    /// A category's label, such as `51`.
    pub fn label(&self, category: Category) -> &'static str {
        self.rows()[category.index()].0
    }

    /// What a category holds.
    pub fn name(&self, category: Category) -> Bilingual {
        self.rows()[category.index()].1
    }
}

/// A run of categories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chapter {
    /// The label of its first category.
    pub first: &'static str,
    /// The label of its last.
    pub last: &'static str,
    /// What it holds.
    pub title: Bilingual,
}

impl Chapter {
    /// The chapter from one label to another, with its title.
    pub const fn new(
        [first, last]: [&'static str; 2],
        chinese: &'static str,
        english: &'static str,
    ) -> Self {
        Self { first, last, title: Bilingual { chinese, english } }
    }

    /// Its labels as people write them: `42-54`, or `17`.
    pub fn range(&self) -> String {
        match self.first == self.last {
            true => self.first.to_owned(),
            false => format!("{}-{}", self.first, self.last),
        }
    }
}
