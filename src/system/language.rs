//! The words that matter in a system's texts.

use crate::text::{Cleaned, Span};
use std::{borrow::Cow, cmp::Reverse, ops::Range};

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

    /// Where the first of the words stands in `text`. Of those that start there, the longest counts.
    pub(crate) fn find(self, text: &[char]) -> Option<Range<usize>> {
        let found = self.iter().filter_map(|word| {
            let first = word.chars().next()?;
            let is_here = |at: &usize| {
                text[*at] == first
                    && word.chars().eq(text[*at..].iter().copied().take(word.chars().count()))
            };
            (0..text.len()).find(is_here).map(|at| at..at + word.chars().count())
        });
        found.min_by_key(|range| (range.start, Reverse(range.end)))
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
    /// It is unclear whether it was so.
    Doubtful,
    /// The writer says that it may or may not be so.
    Suspected,
}

/// The words that keep a text from stating something as a fact of this stay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cues {
    /// Deny what follows or, with nothing after them, what came before.
    pub denials: Words,
    /// Say that something is only suspected. They are read before the denials that they may hold.
    pub doubts: Words,
    /// The separators across which a denial goes on: 否认肝炎**、**结核.
    pub list_marks: &'static str,
    /// Make a denial at the end of such a list hold for all of it: **均**已排除.
    pub all_marks: Words,
    /// Answer the item before them with a no: 糖尿病**(-)**.
    pub absences: Words,
    /// End in one of those, and are part of a name: **三阴性**.
    pub not_absences: Words,
    /// Say where a denied thing was looked for: **淋巴结**未见转移.
    pub looked_at: Words,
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
    /// Say that one of `extras` was not used: **不用**补片.
    pub withouts: Words,
    /// What an entry may be with or without.
    pub extras: Words,
    /// The steps and aids of which a text may also say that there was none: 无**内固定**.
    pub dispensables: Words,
    /// Say that what follows took the place of what came before.
    pub replacements: Words,
    /// The same for a change of approach, after which nothing need follow.
    pub conversions: Words,
    /// Say the same only after one of `abandoned`, and beyond doubt only at the end of a clause.
    pub short_conversions: Words,
    /// The characters before which those are part of other words: 术中转**入**ICU.
    pub not_converted: &'static str,
    /// Attempts that have a code of their own when they fail, which a person must then add.
    pub coded_attempts: Words,
    /// The characters that name a body cavity. A conversion in one leaves the other's approach be.
    pub cavities: &'static str,
    /// Say that there was no such change, or that it was only provided for.
    pub non_conversions: Words,
    /// Say that what came before a change was not completed.
    pub failures: Words,
    /// End an earlier thing that only leads up to the present one: 胆囊**切除术后**取石.
    pub earlier: Words,
    /// The approaches that such a change gives up.
    pub abandoned: Words,
    /// Start the remark that leads up to it.
    pub remarks: Words,
    /// Characters that only lead from a change to what was done.
    pub fillers: &'static str,
    /// Never change a code where one of `aside_frames` is around them.
    pub asides: Words,
    /// What comes before and after an aside. The first that fits counts.
    pub aside_frames: &'static [(&'static str, &'static str)],
    /// Pairs of opposites. An answer must not have only one where its text has only the other. A word of
    /// the second may hold one of the first, as 次全切 holds 全切.
    pub opposites: &'static [[Words; 2]],
    /// The left side and the right.
    pub sides: [Words; 2],
    /// What stands for both. Empty if two sides are never read as one.
    pub both_sides: &'static str,
    /// The characters that follow the number of a grade. An answer must not have another number.
    pub grades: &'static str,
    /// Mark a text as being of another kind, such as a drug, unless it has one of `own_marks` too.
    pub foreign_marks: Words,
    /// See `foreign_marks`.
    pub own_marks: Words,
    /// What a text may have beyond an entry's name, and still be that name.
    pub trimmings: Words,
    /// Mark an entry as the one for whatever has no entry of its own.
    pub residuals: Words,
    /// A text with none of these characters is hardly of this system. Empty if there are none such.
    pub hallmarks: &'static str,
    /// Whether a heading's name is also how people write one of its entries, as 脑梗死 is. Such a
    /// name then settles nothing.
    pub headings_are_wordings: bool,
    /// Characters that a text and its names should both have, or both lack.
    pub markers: &'static str,
}

impl Cues {
    /// A text or a name without its trimmings.
    pub(crate) fn trimmed(&self, text: &[char]) -> String {
        let trim =
            |text: String, word| if text.contains(word) { text.replace(word, "") } else { text };
        self.trimmings.iter().fold(String::from_iter(text), trim)
    }

    /// Whether a text has the second of two opposites, if it has just one of them.
    pub(crate) fn side([first, second]: &[Words; 2], text: &str) -> Option<bool> {
        let found = second.iter().filter(|word| text.contains(word));
        let rest = found.fold(Cow::from(text), |text, word| text.replace(word, " ").into());
        let has_second = matches!(rest, Cow::Owned(_));
        (first.iter().any(|word| rest.contains(word)) != has_second).then_some(has_second)
    }

    /// No words at all, for a system to add its own to.
    pub const NONE: Self = Self {
        denials: Words(&[]),
        doubts: Words(&[]),
        list_marks: "",
        all_marks: Words(&[]),
        absences: Words(&[]),
        not_absences: Words(&[]),
        looked_at: Words(&[]),
        stand_ins: Words(&[]),
        light_verbs: Words(&[]),
        plans: Words(&[]),
        past: Words(&[]),
        openings: &[],
        past_endings: Words(&[]),
        withouts: Words(&[]),
        extras: Words(&[]),
        dispensables: Words(&[]),
        replacements: Words(&[]),
        conversions: Words(&[]),
        short_conversions: Words(&[]),
        not_converted: "",
        coded_attempts: Words(&[]),
        cavities: "",
        non_conversions: Words(&[]),
        failures: Words(&[]),
        earlier: Words(&[]),
        abandoned: Words(&[]),
        remarks: Words(&[]),
        fillers: "",
        asides: Words(&[]),
        aside_frames: &[],
        opposites: &[],
        sides: [Words(&[]); 2],
        both_sides: "",
        grades: "",
        foreign_marks: Words(&[]),
        own_marks: Words(&[]),
        trimmings: Words(&[]),
        residuals: Words(&[]),
        hallmarks: "",
        headings_are_wordings: false,
        markers: "",
    };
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
    /// The characters that end a name, and so a clause if another name follows.
    pub endings: &'static str,
    /// The characters that end a name if a space follows.
    pub closers: &'static str,
    /// Words that do the same, though their last character also ends parts of names.
    pub closing_words: Words,
    /// Ways of doing something. One that a clause names holds for the clauses after it.
    pub approaches: Words,
    /// A clause with one of these has a way of its own.
    pub own_approaches: Words,
    /// Whether names often follow each other with no separator. Then known names are looked
    /// for inside a clause, and an unsure answer may be chosen entry by entry.
    pub run_together: bool,
    /// The characters that may stand between such names, and say nothing that changes them.
    pub joiners: &'static str,
    /// If there are any, a space ends a name after every character but these.
    pub openers: &'static str,
    /// A clause of nothing but these, digits and Latin letters belongs to the one before it.
    pub qualifiers: Words,
    /// The characters after which, and before which, an ending is part of a longer word.
    pub not_endings: [&'static str; 2],
}

impl Clauses {
    /// No words at all, for a system to add its own to.
    pub const NONE: Self = Self {
        separators: "",
        weak_separators: "",
        incidental: Words(&[]),
        endings: "",
        closers: "",
        closing_words: Words(&[]),
        approaches: Words(&[]),
        own_approaches: Words(&[]),
        run_together: false,
        joiners: "",
        openers: "",
        qualifiers: Words(&[]),
        not_endings: ["", ""],
    };

    /// Whether a clause only qualifies the one before it, as `极高危` and `pt2n0m0` do.
    pub(crate) fn is_qualifier(&self, clause: &[char]) -> bool {
        let mut rest = Vec::from_iter(clause.iter().copied().filter(|c| !c.is_ascii()));
        while let Some(word) = self.qualifiers.find(&rest).filter(|word| word.start == 0) {
            rest.drain(word);
        }
        rest.is_empty() && !self.qualifiers.0.is_empty()
    }

    /// Whether a name ends just before position `at`, with room for another after it.
    pub(crate) fn ends_name(&self, chars: &[char], at: usize) -> bool {
        chars[..at].last().is_some_and(|last| self.endings.contains(*last))
            && self.may_part(chars, at)
    }

    /// Whether `text` ends as a whole name does.
    pub(crate) fn is_closed(&self, text: &[char]) -> bool {
        let ends_in = |word: &str| {
            word.chars().rev().eq(text.iter().rev().copied().take(word.chars().count()))
        };
        text.last().is_some_and(|last| self.closers.contains(*last))
            || self.closing_words.iter().any(ends_in)
    }

    fn may_part(&self, chars: &[char], at: usize) -> bool {
        let ([.., before, _], [next, _, ..]) = chars.split_at(at) else { return false };
        !self.endings.contains(*next)
            && (next.is_alphanumeric() || *next == ' ')
            && !self.not_endings[0].contains(*before)
            && !self.not_endings[1].contains(*next)
    }

    /// Puts a `+` where only a space stood between two names.
    pub(super) fn separate(&self, mut text: Cleaned) -> Cleaned {
        for at in (1..text.chars.len()).rev() {
            let gap = (text.origins[at - 1].end, text.origins[at].start);
            let (before, next) = (text.chars[at - 1], text.chars[at]);
            let ends_any_name = !self.openers.is_empty()
                && !self.openers.contains(before)
                && (before == ')' || before.is_alphabetic() && !before.is_ascii())
                && next.is_alphanumeric();
            let ends_name = || self.is_closed(&text.chars[..at]) && self.may_part(&text.chars, at);
            if next != ' ' && gap.0 >= gap.1 || !ends_any_name && !ends_name() {
                continue;
            } else if next == ' ' {
                text.chars[at] = '+';
            } else {
                text.chars.insert(at, '+');
                text.origins.insert(at, Span::new(gap.0, gap.1));
            }
        }
        text
    }
}
