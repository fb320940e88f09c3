//! The field's lines, each of which keeps its identity until an edit touches it.

use std::{
    collections::VecDeque,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

/// How many edits back an undo still finds its lines' identities.
const REMEMBERED_EDITS: usize = 200;

/// A line that is not blank.
#[derive(Clone, PartialEq)]
pub struct Line {
    /// From 1, counting blank lines too.
    pub number: usize,
    pub text: Arc<str>,
    /// Tells it from every other line, present or past, that has the same text.
    pub occurrence: u64,
}

/// What is known of a change of the text.
#[derive(Clone, Copy, Default)]
pub enum Edit {
    #[default]
    Unknown,
    /// It replaced a selection, which had so many whole lines before it and after it.
    Between(usize, usize),
    /// It is an undo or a redo, and brings back lines that there were.
    History,
}

impl Edit {
    /// The edit that replaces a range of UTF-16 units in `text`.
    pub fn replacing(text: &str, start: usize, end: usize) -> Self {
        let (mut before, mut after, mut at) = (0, 0, 0);
        for line in text.split('\n') {
            let (stop, is_filled) = (at + line.encode_utf16().count(), !line.trim().is_empty());
            before += usize::from(is_filled && stop <= start);
            after += usize::from(is_filled && at >= end);
            at = stop + 1;
        }
        Self::Between(before, after)
    }
}

#[derive(Default)]
pub struct Occurrences {
    last: u64,
    /// The text before each edit, latest first: its fingerprint, and its lines' occurrences.
    earlier: VecDeque<(u64, Vec<u64>)>,
}

impl Occurrences {
    /// Tells which of the `new` lines are `old` ones.
    pub fn identify(&mut self, old: &[Line], new: &mut [Line], edit: Edit) {
        let restored = matches!(edit, Edit::History).then(|| fingerprint(new));
        match self.earlier.iter().find(|state| Some(state.0) == restored) {
            Some((_, own)) => new.iter_mut().zip(own).for_each(|(line, id)| line.occurrence = *id),
            None => self.carry_over(old, new, edit),
        }
        self.earlier.truncate(REMEMBERED_EDITS);
        self.earlier
            .push_front((fingerprint(old), old.iter().map(|line| line.occurrence).collect()));
    }

    /// Keeps the identity of the lines at either end that the edit left alone.
    fn carry_over(&mut self, old: &[Line], new: &mut [Line], edit: Edit) {
        let (before, after) = match edit {
            Edit::Between(before, after) => (before, after),
            _ => (usize::MAX, usize::MAX),
        };
        let is_same = |(old, new): &(&Line, &Line)| old.text == new.text;
        let head = old.iter().zip(&*new).take(before).take_while(is_same).count();
        let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
        let tail = ends.take(after).take_while(is_same).count();
        let (old_end, new_end) = (old.len() - tail, new.len() - tail);
        for (at, line) in new.iter_mut().enumerate() {
            line.occurrence = match at {
                _ if at < head => old[at].occurrence,
                _ if at >= new_end => old[old_end + at - new_end].occurrence,
                _ => {
                    self.last += 1;
                    self.last
                }
            };
        }
    }
}

fn fingerprint(lines: &[Line]) -> u64 {
    let mut hasher = DefaultHasher::new();
    lines.iter().for_each(|line| line.text.hash(&mut hasher));
    hasher.finish()
}
