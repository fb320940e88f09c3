//! The clauses of a mention: where they end, and which entries account for them.

use crate::{
    catalog::{Catalog, EntryId},
    system::System,
};
use std::ops::Range;

/// Splits at the system's separators and between names, outside brackets. A short part before a
/// comma, as in `中、下叶切除`, belongs with what follows, unless it is a whole name.
pub fn split(system: &System, chars: &[char]) -> Vec<Range<usize>> {
    let (mut clauses, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let is_whole = |part: &[char]| match part.len() {
        0..=2 => system.clauses.closing_words.find(part).is_some(),
        3 => system.clauses.is_closed(part),
        _ => true,
    };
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
                || system.clauses.weak_separators.contains(*char)
                    && is_whole(&chars[start..at]) =>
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

/// The text of each clause, after the approach that it shares with one before it, if any.
pub fn with_approaches(
    system: &System,
    chars: &[char],
    clauses: &[Range<usize>],
) -> Vec<Vec<char>> {
    let mut shared: &[char] = &[];
    let read = |range: &Range<usize>| {
        let clause = &chars[range.clone()];
        if let Some(approach) = system.clauses.approaches.find(clause) {
            shared = &clause[approach];
        } else if system.clauses.own_approaches.find(clause).is_none() {
            return [shared, clause].concat();
        }
        clause.to_vec()
    };
    clauses.iter().map(read).collect()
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

    fn read(text: &str) -> Vec<String> {
        let chars = SYSTEM.prepare(text).chars;
        let clauses = with_approaches(&SYSTEM, &chars, &split(&SYSTEM, &chars));
        clauses.into_iter().map(String::from_iter).collect()
    }

    #[test]
    fn a_whole_name_ends_its_clause_however_short_it_is() {
        assert_eq!(
            read("导尿，脾切除、肝囊肿开窗 深静脉置管 输尿管 切开"),
            ["导尿", "脾切除", "肝囊肿开窗", "深静脉置管", "输尿管切开"]
        );
    }

    #[test]
    fn an_approach_holds_until_another_is_named() {
        assert_eq!(
            read("输血+腹腔镜下脾切除+腰椎穿刺+肝活检+开腹胃修补+阑尾切除"),
            ["输血", "腹腔镜下脾切除", "腰椎穿刺", "腹腔镜肝活检", "开腹胃修补", "开腹阑尾切除"]
        );
    }

    #[test]
    fn splits_outside_brackets_and_keeps_short_lists_whole() {
        let chars = SYSTEM.clean("右中、下叶切除（楔形+缝合）+淋巴结清扫、引流").chars;
        let clauses: Vec<String> =
            split(&SYSTEM, &chars).into_iter().map(|c| chars[c].iter().collect()).collect();
        assert_eq!(clauses, ["右中、下叶切除(楔形+缝合)", "淋巴结清扫", "引流"]);
    }
}
