//! The clauses of a mention: where they end, and which entries account for them.

use crate::{
    catalog::{Catalog, EntryId},
    system::System,
};
use std::ops::Range;

/// Splits at the system's separators and between names, outside brackets. A short part before a comma, as in
/// `中、下叶切除`, belongs with what follows.
pub fn split(system: &System, chars: &[char]) -> Vec<Range<usize>> {
    let (mut clauses, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, char) in chars.iter().enumerate() {
        match char {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ if at - start >= 4
                && system.clauses.ends_name(chars, at)
                && chars[at..].iter().any(|c| system.clauses.endings.contains(*c)) =>
            {
                clauses.push(start..at);
                start = at;
            }
            _ if system.clauses.separators.contains(*char)
                || system.clauses.weak_separators.contains(*char) && at - start >= 4 =>
            {
                clauses.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    clauses.push(start..chars.len());
    clauses.retain(|clause| !clause.is_empty());
    clauses.dedup_by(|clause, before| {
        let is_qualifier = system.clauses.is_qualifier(&chars[clause.clone()]);
        if is_qualifier {
            before.end = clause.end;
        }
        is_qualifier
    });
    clauses
}

/// A clause, with the entries that it gives when it is read alone.
pub struct Clause {
    pub range: Range<usize>,
    pub entries: Vec<EntryId>,
    pub probability: f32,
}

impl Clause {
    /// Whether one of `entries` names what this clause says, or is of the kind that it gives alone.
    pub fn is_covered(&self, text: &[char], catalog: &Catalog, entries: &[EntryId]) -> bool {
        let clause = &text[self.range.clone()];
        let group = |id: &EntryId| (catalog.category_of(*id), catalog.group(*id));
        let accounts_for_it = |id: &EntryId| {
            let named = catalog.index().coverage(clause, catalog.key(*id));
            // A fragment such as `分段剥脱术` means little alone, so a looser match must do.
            let is_near = self.probability < 0.6
                || self.entries.iter().any(|own| group(own).0 == group(id).0);
            self.entries.iter().any(|own| group(own) == group(id))
                || named > if is_near { 0.4 } else { 0.75 }
        };

        let incidental =
            clause.len() <= 6 && catalog.system().clauses.incidental.find(clause).is_some();
        entries.iter().any(accounts_for_it) || incidental
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::procedure::SYSTEM;

    #[test]
    fn splits_outside_brackets_and_keeps_short_lists_whole() {
        let chars = SYSTEM.clean("右中、下叶切除（楔形+缝合）+淋巴结清扫、引流").chars;
        let clauses: Vec<String> =
            split(&SYSTEM, &chars).into_iter().map(|c| chars[c].iter().collect()).collect();
        assert_eq!(clauses, ["右中、下叶切除(楔形+缝合)", "淋巴结清扫", "引流"]);
    }
}
