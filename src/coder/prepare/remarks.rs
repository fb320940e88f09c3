//! Takes out what is written around a name and is no part of it: a doubt, a form's "no", a thing
//! of another kind.

use super::{Reading, clauses};
use crate::{coder::Reason, system::System};

impl Reading {
    /// Takes out each doubt, which then sends the text to review. One between two names parts them.
    pub(super) fn drop_doubts(&mut self, system: &System) -> bool {
        let (mut has_doubt, mut from) = (false, 0);
        while let Some(doubt) = system.cues.doubts.find(&self.text.chars[from..]) {
            let doubt = from + doubt.start..from + doubt.end;
            // 不考虑 denies.
            let denial =
                system.cues.denials.find(&self.text.chars[doubt.start.saturating_sub(1)..]);
            if doubt.start > 0 && denial.is_some_and(|denial| denial.start == 0) {
                from = doubt.end;
                continue;
            }
            from = from.saturating_sub(1);
            let is_word = |at: Option<usize>| {
                at.and_then(|at| self.text.chars.get(at)).is_some_and(|c| c.is_alphanumeric())
            };
            if is_word(doubt.start.checked_sub(1)) && is_word(Some(doubt.end)) {
                self.text.replace(doubt, &['+']);
            } else {
                self.remove(doubt);
            }
            has_doubt = true;
        }
        has_doubt
    }

    /// Takes out each item that is answered with a no: `骨转移(-)`, `糖尿病:无`. After a Latin word
    /// that is the word alone, as in `乳腺癌her2阴性`.
    pub(super) fn drop_answered(&mut self, system: &System) {
        let mut from = 0;
        while let Some(mark) = system.cues.absences.find(&self.text.chars[from..]) {
            let (chars, start, end) = (&self.text.chars, from + mark.start, from + mark.end);
            let goes_on = chars[end - 1] != ')'
                && chars.get(end).is_some_and(|c| c.is_alphabetic() && !c.is_ascii());
            let is_name = system
                .cues
                .not_absences
                .iter()
                .any(|word| String::from_iter(&chars[..end]).ends_with(word));
            from = end;
            if goes_on || is_name || start == 0 {
                continue;
            }
            let is_latin = chars[start - 1].is_ascii_alphanumeric();
            let is_before = |char: &char| match is_latin {
                true => !char.is_ascii_alphanumeric() && *char != '-',
                false => system.clauses.separators.contains(*char) || "()".contains(*char),
            };
            let item = chars[..start - 1].iter().rposition(is_before).map_or(0, |at| at + 1);
            self.deny(item..end);
            self.cue = Some(Reason::Negated);
            from = item.saturating_sub(1).min(self.text.chars.len());
        }
    }

    /// Takes out each clause that only names something of another kind, such as an operation.
    pub(super) fn drop_foreign(&mut self, system: &System) {
        let cues = &system.cues;
        if cues.foreign_marks.find(&self.text.chars).is_none() {
            return;
        }
        for range in clauses::split(system, &self.text.chars).into_iter().rev() {
            let clause = &self.text.chars[range.start..range.end.min(self.text.chars.len())];
            let (spelled, length) = (String::from_iter(clause), clause.len());
            if cues.foreign_marks.iter().any(|mark| spelled.ends_with(mark))
                && cues.own_marks.find(clause).or(system.titles.content.find(clause)).is_none()
            {
                self.remove(range.start..range.start + length);
                if self.text.chars.is_empty() {
                    self.cue.get_or_insert(Reason::NotProcedure);
                }
            }
        }
    }
}
