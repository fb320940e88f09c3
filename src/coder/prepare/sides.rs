//! Reads an operation that is written once for each side as one on both.

use super::{Reading, clauses};
use crate::system::{Cues, System};
use std::ops::Range;

/// Which side a clause names, if it names just one, and where.
pub fn named(cues: &Cues, clause: &[char]) -> Option<(bool, Range<usize>)> {
    match cues.sides.map(|words| words.find(clause)) {
        [Some(at), None] => Some((false, at)),
        [None, Some(at)] => Some((true, at)),
        _ => None,
    }
}

/// Where the first of two clauses names its side, if the second only repeats it for the other side.
fn repeated_side(system: &System, first: &[char], second: &[char]) -> Option<Range<usize>> {
    let cues = &system.cues;
    let ((own, at), (other, _)) = (named(cues, first)?, named(cues, second)?);
    // The left heart and the right are two things.
    let are_opposites = cues.opposites.iter().any(|pair| {
        let [one, two] = [first, second].map(|text| Cues::side(pair, &String::from_iter(text)));
        one.zip(two).is_some_and(|(one, two)| one != two)
    });
    // The second may leave out what stands before the side: `腹腔镜左…+右…`.
    let is_repeated = [first, &first[at.start..]].map(|text| cues.trimmed(text));
    (own != other && !are_opposites && is_repeated.contains(&cues.trimmed(second))).then_some(at)
}

impl Reading {
    /// Turns `左X+右X` into `双侧X`, for which the classification often has a code of its own.
    pub(super) fn join_sides(&mut self, system: &System) {
        if system.cues.both_sides.is_empty() {
            return;
        }
        let mut clauses = clauses::split(system, &self.text.chars);
        while let (Some(second), Some(first)) = (clauses.pop(), clauses.last().cloned()) {
            let chars = &self.text.chars;
            let Some(side) = repeated_side(system, &chars[first.clone()], &chars[second.clone()])
            else {
                continue;
            };
            let last = chars[first.end - 1];
            // The last character stands for the second clause too, which is so highlighted.
            self.text.replace(first.end - 1..second.end, &[last]);
            let both = Vec::from_iter(system.cues.both_sides.chars());
            self.text.replace(first.start + side.start..first.start + side.end, &both);
            clauses.pop();
        }
    }
}
