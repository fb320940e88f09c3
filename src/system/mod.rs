//! What a code system is: all that the engine must know about a classification, as one value.

mod abbreviations;
mod code;
mod hierarchy;
mod language;
mod titles;

pub use abbreviations::Abbreviations;
pub(crate) use code::FinalCodes;
pub use code::{Code, Parts, Syntax};
pub use hierarchy::{Categories, Category, Chapter};
pub use language::{Bilingual, Clauses, Cue, Cues, Words};
pub use titles::Titles;

use crate::text::{self, Cleaned};
use std::fmt;

/// A classification, with the language in which people write about it.
pub struct System {
    /// Its name in options, requests, weight files and storage, such as `procedures`.
    pub name: &'static str,
    /// The classification's own name, such as `ICD-9-CM-3`.
    pub classification: &'static str,
    /// What one of the things that it codes is called.
    pub noun: Bilingual,
    /// The shape of its codes.
    pub syntax: Syntax,
    /// The groups of codes that have a label and a trie each.
    pub categories: Categories,
    /// The runs of categories that people browse by.
    pub chapters: &'static [Chapter],
    /// The terms that are spelled out before a text is read.
    pub abbreviations: Abbreviations,
    /// The words that put something in doubt.
    pub cues: Cues,
    /// How a text falls into clauses.
    pub clauses: Clauses,
    /// What a coder adds, counts, omits and combines.
    pub conventions: Conventions,
    /// What tables call its columns.
    pub titles: Titles,
}

/// A system's coding rules.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conventions {
    /// The [rules](crate::rules), as a table with tabs between its cells.
    pub table: &'static str,
    /// The numbers that a rule can go by.
    pub counters: &'static [Counter],
}

/// Reads one kind of number from a text.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    /// Its name in a rule, such as `stents`.
    pub name: &'static str,
    /// The number that a cleaned text gives, if it does.
    pub count: fn(&str) -> Option<u32>,
}

impl System {
    /// The standard part of a code, or `None` if this system has no such code.
    pub fn code(&self, code: &str) -> Option<Code> {
        self.category_of(code).and(Code::new((self.syntax.split)(code)?.standard))
    }

    /// The category of a code, or `None` if this system has no such code.
    pub fn category_of(&self, code: &str) -> Option<Category> {
        self.categories.find((self.syntax.split)(code)?.label)
    }

    /// The chapter that holds a category.
    pub fn chapter_of(&self, category: Category) -> Option<&'static Chapter> {
        let label = self.categories.label(category);
        self.chapters.iter().find(|chapter| (chapter.first..=chapter.last).contains(&label))
    }

    /// Reduces the many ways to type a text to one, and drops the codes in it.
    pub fn clean(&self, text: &str) -> Cleaned {
        text::clean(text, self.syntax.length_in_text)
    }

    /// Cleans a text and spells out its abbreviations: the form that the networks read.
    pub fn prepare(&self, text: &str) -> Cleaned {
        self.clauses.separate(self.abbreviations.expand(self.clean(text)))
    }
}

impl PartialEq for System {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for System {}

impl fmt::Debug for System {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name)
    }
}
