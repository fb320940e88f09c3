//! The field's lines, each of which keeps its identity until an edit touches it.

use std::{collections::HashMap, sync::Arc};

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
    /// The lines that edits have taken away, by their number and text.
    gone: HashMap<(usize, Arc<str>), u64>,
}

impl Occurrences {
    /// Tells which of the `new` lines are `old` ones.
    pub fn identify(&mut self, old: &[Line], new: &mut [Line], edit: Edit) {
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
                _ => self.arrived(line, edit),
            };
        }
        let gone = old[head..old_end].iter();
        self.gone.extend(gone.map(|line| ((line.number, line.text.clone()), line.occurrence)));
    }

    fn arrived(&mut self, line: &Line, edit: Edit) -> u64 {
        self.last += 1;
        let back = || self.gone.remove(&(line.number, line.text.clone()));
        matches!(edit, Edit::History).then(back).flatten().unwrap_or(self.last)
    }
}
