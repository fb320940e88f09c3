//! The words that matter in a system's texts and tables.

use std::ops::Range;

/// The same words in both of the interface's languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bilingual {
    /// In Chinese.
    pub chinese: &'static str,
    /// In English.
    pub english: &'static str,
}

/// Some lists of cleaned words, each list separated by spaces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Words(pub &'static [&'static str]);

impl Words {
    /// Each word.
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flat_map(|list| list.split(' '))
    }

    /// Where the first of the words stands in `text`.
    pub(crate) fn find(self, text: &[char]) -> Option<Range<usize>> {
        let found = self.iter().filter_map(|word| {
            let length = word.chars().count();
            let start =
                text.windows(length).position(|run| run.iter().copied().eq(word.chars()))?;
            Some(start..start + length)
        });
        found.min_by_key(|range| range.start)
    }
}

/// What a cue says of the thing that it stands beside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// It was not so.
    Negated,
    /// It is only planned.
    Planned,
    /// It lies in the past.
    Past,
}

/// The words that keep a text from stating something as a fact of this stay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues {
    /// Deny what follows or, with nothing after them, what came before.
    pub denials: Words,
    /// Are no object for a denial, since they stand for whatever came before: 拒绝**手术**.
    pub stand_ins: Words,
    /// Likewise, wherever they stand after it: 未能**完成**.
    pub light_verbs: Words,
    /// Say that something is only planned.
    pub plans: Words,
    /// Say that it lies in the past.
    pub past: Words,
    /// Count only at the start of a clause, where the first list that fits decides.
    pub openings: &'static [(Words, Option<Cue>)],
    /// Put a clause in the past by ending it.
    pub past_endings: Words,
    /// A text with none of these characters is hardly of this system. Empty if there are none such.
    pub hallmarks: &'static str,
    /// Characters that a text and its names should both have, or both lack.
    pub markers: &'static str,
}

/// How a text falls into clauses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clauses {
    /// The characters that always end a clause.
    pub separators: &'static str,
    /// Those that do so unless what came before is only a short item of a list.
    pub weak_separators: &'static str,
    /// A short clause with one of these needs no entry of its own.
    pub incidental: Words,
}

/// What tables call a system's columns, and what such columns hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Titles {
    /// The words of a title that name the subject, such as 手术.
    pub subjects: Words,
    /// The words that make such a title about something else, such as 医师.
    pub others: Words,
    /// Titles that may head a column of text with no subject.
    pub generic: Words,
    /// What a title that names the classification starts with.
    pub classification: &'static str,
    /// The prefixes of front-page fields: that of the names, and that of their codes.
    pub fields: &'static [(&'static str, &'static str)],
    /// Most texts of this system have one of these, and few others do.
    pub content: Words,
}
