//! Words that say that something was not done, gave way to something else, is only planned, or
//! lies in the past.

use super::{Reading, clauses};
use crate::system::{Cue, Cues, System};
use std::ops::Range;

/// Whether `text` has what nearly every text of the system has.
pub fn has_hallmark(cues: &Cues, text: &[char]) -> bool {
    let is_hallmark = |char: &char| cues.hallmarks.contains(*char) || char.is_ascii_alphabetic();
    cues.hallmarks.is_empty() || text.iter().any(is_hallmark)
}

/// Why a clause does not state something as so now, and from where on that holds.
fn cue(cues: &Cues, clause: &[char]) -> Option<(Cue, usize)> {
    if let Some(denial) = cues.denials.find(clause) {
        // `切除(未放引流)` denies what follows, but `切除(未做)` and `切除(患者拒绝手术)` what came before.
        let object: String =
            clause[denial.end..].iter().filter(|char| char.is_alphanumeric()).collect();
        let has_object = object.chars().count() > 1
            && !cues.stand_ins.iter().any(|word| object.ends_with(word))
            && cues.light_verbs.find(&clause[denial.end..]).is_none();
        return Some((Cue::Negated, if has_object { denial.start } else { 0 }));
    }
    let opening =
        cues.openings.iter().find(|(words, _)| words.find(clause).is_some_and(|at| at.start == 0));
    let ends_in_past =
        cues.past_endings.iter().any(|word| String::from_iter(clause).ends_with(word));
    let cue = (opening.and_then(|opening| opening.1))
        .or(cues.plans.find(clause).map(|_| Cue::Planned))
        .or((ends_in_past || cues.past.find(clause).is_some()).then_some(Cue::Past));
    Some((cue?, 0))
}

impl Reading {
    /// Takes what is denied out of the text, and notes the first cue of any clause.
    pub(super) fn drop_denied(&mut self, system: &System) {
        for clause in clauses::split(system, &self.text.chars).into_iter().rev() {
            let Some((cue, from)) = cue(&system.cues, &self.text.chars[clause.clone()]) else {
                continue;
            };
            self.cue = Some(cue.into());
            if cue == Cue::Negated {
                self.deny(clause.start + from..clause.end);
            }
        }
    }

    /// Takes out each `不用补片`. The rest then says what was done, so nothing is in doubt.
    pub(super) fn drop_absent(&mut self, cues: &Cues) {
        let mut from = 0;
        while let Some(word) = cues.withouts.find(&self.text.chars[from..]) {
            let (start, after) = (from + word.start, from + word.end);
            match cues.extras.find(&self.text.chars[after..]).filter(|extra| extra.start == 0) {
                Some(extra) => {
                    self.deny(start..after + extra.end);
                    from = start.saturating_sub(1).min(self.text.chars.len());
                }
                None => from = after,
            }
        }
    }

    /// Keeps only what was done in the end, where one thing gave way to another.
    pub(super) fn follow_changes(&mut self, system: &System) {
        let cues = &system.cues;
        let is_boundary = |char: &char| system.clauses.separators.contains(*char);
        loop {
            let chars = &self.text.chars;
            let conversion = cues.conversions.find(chars);
            let Some(pivot) = conversion.clone().or_else(|| cues.replacements.find(chars)) else {
                return;
            };
            // A change that opens a clause speaks of the clause before it.
            let before = &chars[..pivot.start.saturating_sub(LEAD_IN)];
            let start = before.iter().rposition(is_boundary).map_or(0, |at| at + 1);
            let length = chars[pivot.end..].iter().take_while(|char| !is_boundary(char)).count();
            let rest = &chars[pivot.end..pivot.end + length];
            let skipped = rest
                .iter()
                .take_while(|c| !c.is_alphanumeric() || cues.fillers.contains(**c))
                .count();
            let is_named = rest.len() >= skipped + 4
                && has_hallmark(cues, &rest[skipped..])
                && cues.denials.find(rest).is_none();
            if is_named {
                self.deny(start..pivot.end + skipped);
            } else if conversion.is_some() {
                self.convert(cues, start..pivot.end + length, pivot.start);
            } else {
                self.cue = Some(Cue::Doubtful.into());
                return;
            }
        }
    }

    /// Turns `腹腔镜胆囊切除术(因粘连中转开腹)`, in `range`, into the open operation.
    fn convert(&mut self, cues: &Cues, range: Range<usize>, pivot: usize) {
        let before = &self.text.chars[range.start..pivot];
        let remark = cues.remarks.find(before).map_or(pivot, |at| range.start + at.start);
        self.remove(remark..range.end);
        let mut end = remark.min(self.text.chars.len());
        while let Some(word) = cues.abandoned.find(&self.text.chars[range.start.min(end)..end]) {
            let length = self.text.chars.len();
            self.deny(range.start + word.start..range.start + word.end);
            end = end.saturating_sub(length - self.text.chars.len());
        }
    }
}

/// The most characters between the start of a clause and a change that opens it, as in `术中改行`.
const LEAD_IN: usize = 3;
