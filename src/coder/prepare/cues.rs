//! Words that say that something was not done, gave way to something else, is only planned, or
//! lies in the past.

use super::{Reading, clauses};
use crate::system::{Cue, Cues, System};
use std::ops::Range;

/// The most characters between the start of a clause and a change that opens it, as in `术中改行`.
const LEAD_IN: usize = 3;
/// Fewer characters hardly name anything by themselves.
const SHORTEST_NAME: usize = 3;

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
        // The place that was looked at goes with what was not found there: `淋巴结未见转移`.
        let before = String::from_iter(&clause[..denial.start]);
        let from = match cues.looked_at.iter().find_map(|word| before.strip_suffix(word)) {
            Some(rest) => Some(rest.chars().count()).filter(|at| *at >= SHORTEST_NAME).unwrap_or(0),
            None => denial.start,
        };
        return Some((Cue::Negated, if has_object { from } else { 0 }));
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

/// The body cavity that an approach or a conversion names.
fn cavity_in(cues: &Cues, word: &[char]) -> Option<char> {
    word.iter().copied().find(|char| cues.cavities.contains(*char))
}

/// Where a bare `中转` follows an approach that it can give up.
fn short_conversion(cues: &Cues, text: &[char]) -> Option<Range<usize>> {
    let after = cues.abandoned.find(text)?.end;
    let word = cues.short_conversions.find(&text[after..])?;
    let is_other = text.get(after + word.end).is_some_and(|c| cues.not_converted.contains(*c));
    (!is_other).then_some(after + word.start..after + word.end)
}

impl Reading {
    /// Takes what is denied out of the text, and notes the first cue of any clause. What is planned
    /// or past goes too, where the text also states something as done now.
    pub(super) fn drop_denied(&mut self, system: &System) {
        let (cues, chars) = (&system.cues, self.text.chars.clone());
        let clauses = clauses::split(system, &chars).into_iter();
        let mut clauses: Vec<_> =
            clauses.map(|range| (cue(cues, &chars[range.clone()]), range)).collect();
        for at in 1..clauses.len() {
            let (before, range) = clauses[at - 1].clone();
            let denial = cues.denials.find(&chars[range.clone()]);
            let looks_back = denial.is_some_and(|denial| denial.end == range.len());
            if matches!(before, Some((Cue::Negated, _)))
                && cues.list_marks.contains(chars[range.end])
                && !looks_back
            {
                clauses[at].0.get_or_insert((Cue::Negated, 0));
            }
        }
        for at in (1..clauses.len()).rev() {
            let (own, range) = clauses[at].clone();
            let is_for_all = cues.all_marks.find(&chars[range.start..]).is_some();
            if own == Some((Cue::Negated, 0))
                && is_for_all
                && cues.list_marks.contains(chars[range.start - 1])
            {
                clauses[at - 1].0.get_or_insert((Cue::Negated, 0));
            }
        }
        let names_something =
            |part: &[char]| part.len() >= SHORTEST_NAME && has_hallmark(cues, part);
        let has_present = clauses
            .iter()
            .any(|(cue, range)| cue.is_none() && names_something(&chars[range.clone()]));
        for (cue, clause) in clauses.into_iter().rev() {
            let earlier =
                cues.earlier.find(&chars[clause.clone()]).map(|word| clause.start + word.end);
            let (cue, range) = match (cue, earlier) {
                (Some((cue, from)), _) => (cue, clause.start + from..clause.end),
                (None, Some(end)) if names_something(&chars[end..clause.end]) => {
                    (Cue::Past, clause.start..end)
                }
                (None, _) => continue,
            };
            self.cue = Some(cue.into());
            // Taking a later clause out may have taken this one's closing bracket.
            let range = range.start..range.end.min(self.text.chars.len());
            if !range.is_empty()
                && (cue == Cue::Negated || matches!(cue, Cue::Planned | Cue::Past) && has_present)
            {
                self.deny(range);
            }
        }
    }

    /// Takes out each `不用补片`. The rest then says what was done, so nothing is in doubt.
    pub(super) fn drop_absent(&mut self, cues: &Cues) {
        let mut from = 0;
        while let Some(word) = cues.withouts.find(&self.text.chars[from..]) {
            let (start, after) = (from + word.start, from + word.end);
            let absent =
                [cues.extras, cues.dispensables].map(|w| w.find(&self.text.chars[after..]));
            match absent.into_iter().flatten().find(|extra| extra.start == 0) {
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
        while let Some(remark) = cues.non_conversions.find(&self.text.chars) {
            self.remove(remark);
        }
        loop {
            let chars = &self.text.chars;
            let conversion = cues.conversions.find(chars).or_else(|| {
                let word = short_conversion(cues, chars)?;
                if chars.get(word.end).is_some_and(|next| next.is_alphanumeric()) {
                    self.cue = Some(Cue::Doubtful.into());
                }
                Some(word)
            });
            let Some(pivot) = conversion.clone().or_else(|| cues.replacements.find(chars)) else {
                return;
            };
            let cavity = cavity_in(cues, &chars[pivot.clone()]);
            // A change that opens a clause speaks of the clause before it.
            let before = &chars[..pivot.start.saturating_sub(LEAD_IN)];
            let start = before.iter().rposition(is_boundary).map_or(0, |at| at + 1);
            let length = chars[pivot.end..].iter().take_while(|char| !is_boundary(char)).count();
            let rest = &chars[pivot.end..pivot.end + length];
            let skipped = rest
                .iter()
                .take_while(|c| !c.is_alphanumeric() || cues.fillers.contains(**c))
                .count();
            let is_named = rest.len() >= skipped + SHORTEST_NAME
                && has_hallmark(cues, &rest[skipped..])
                && cues.denials.find(rest).is_none();
            let items = clauses::split(system, &chars[start..pivot.start]).into_iter();
            let mut items = items.map(|item| start + item.start..start + item.end);
            if is_named {
                // Items before the one that names the approach have no part in its conversion.
                let converted =
                    items.find(|item| cues.abandoned.find(&chars[item.clone()]).is_some());
                let start =
                    converted.filter(|_| conversion.is_some()).map_or(start, |item| item.start);
                let given_up = &chars[start..pivot.start];
                let after_approach = cues.abandoned.find(given_up).map_or(0, |word| word.end);
                // With no word of failure, what came before may have been done as well.
                let is_open = cues.failures.find(&chars[start..pivot.end]).is_none()
                    && given_up.len() >= after_approach + SHORTEST_NAME;
                // An item of a list that names no approach has nothing to be converted.
                let stays = is_open
                    && conversion.is_some()
                    && after_approach == 0
                    && given_up.last().is_some_and(is_boundary);
                if is_open || cues.coded_attempts.find(given_up).is_some() {
                    self.cue = Some(Cue::Doubtful.into());
                }
                self.deny(if stays { pivot.start } else { start }..pivot.end + skipped);
                self.abandon(cues, cavity, start * usize::from(conversion.is_some()));
            } else if conversion.is_some() {
                // `腹腔镜胆囊切除术(因粘连中转开腹)` is the open operation.
                let is_name = |item: &Range<usize>| {
                    let name =
                        chars[item.clone()].split(|char| *char == '(').next().unwrap_or_default();
                    name.len() >= SHORTEST_NAME
                        && system.clauses.is_closed(name)
                        && cues.failures.find(name).is_none()
                };
                let start = items.rfind(is_name).map_or(start, |item| item.start);
                let remark = cues
                    .remarks
                    .find(&chars[start..pivot.start])
                    .map_or(pivot.start, |at| start + at.start);
                self.remove(remark..pivot.end + length);
                self.abandon(cues, cavity, remark);
            } else {
                self.cue = Some(Cue::Doubtful.into());
                return;
            }
        }
    }

    /// Takes the approaches that the opening of a `cavity` gives up out of the text before `end`.
    fn abandon(&mut self, cues: &Cues, cavity: Option<char>, end: usize) {
        let text = &self.text.chars[..end.min(self.text.chars.len())];
        let next = |from: usize| {
            cues.abandoned.find(&text[from..]).map(|word| from + word.start..from + word.end)
        };
        let mut words = Vec::from_iter(std::iter::successors(next(0), |word| next(word.end)));
        let cavity_of = |word: &Range<usize>| cavity_in(cues, &text[word.clone()]);
        if cavity.is_some() && words.iter().any(|word| cavity_of(word) == cavity) {
            words.retain(|word| cavity_of(word).is_none_or(|own| Some(own) == cavity));
        }
        for word in words.into_iter().rev() {
            self.deny(word);
        }
    }
}
