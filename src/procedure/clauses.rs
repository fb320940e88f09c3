//! The clauses of a mention: where they end, and which entries account for them.

use crate::{
    catalog::{Catalog, EntryId},
    text::{Cleaned, Span},
};
use std::ops::Range;

/// An approach, closure or anaesthetic is part of an operation, and needs no entry of its own.
const INCIDENTAL: &[&str] = &[
    "麻",
    "入路",
    "开腹",
    "剖腹",
    "开胸",
    "剖胸",
    "开颅",
    "关腹",
    "关胸",
    "锥颅",
    "镜探查",
    "顺利",
];

/// Splits at `+` and at punctuation, outside brackets. A short part before a comma, as in
/// `中、下叶切除`, belongs with what follows.
pub fn split(chars: &[char]) -> Vec<Range<usize>> {
    let (mut clauses, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, char) in chars.iter().enumerate() {
        match char {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            ',' | '、' if at - start < 4 => {}
            '+' | ';' | '。' | ',' | '、' if depth == 0 => {
                clauses.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    clauses.push(start..chars.len());
    clauses.retain(|clause| !clause.is_empty());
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
        let group = |id: &EntryId| (catalog.code(*id).category(), catalog.code(*id).detail()[0]);
        let accounts_for_it = |id: &EntryId| {
            let named = catalog.index().coverage(clause, catalog.key(*id));
            // A fragment such as `分段剥脱术` means little alone, so a looser match must do.
            let is_near = self.probability < 0.6
                || self.entries.iter().any(|own| group(own).0 == group(id).0);
            self.entries.iter().any(|own| group(own) == group(id))
                || named > if is_near { 0.4 } else { 0.75 }
        };
        let spelled = String::from_iter(clause);
        let incidental = clause.len() <= 6 && INCIDENTAL.iter().any(|word| spelled.contains(word));
        entries.iter().any(accounts_for_it) || incidental
    }
}

/// For each entry, the parts of the original text that it accounts for. In the clauses that go with
/// it, those are the characters of its name and short gaps between them or, if there are few, all.
pub fn spans(
    text: &Cleaned,
    decoded: &[Clause],
    catalog: &Catalog,
    entries: &[EntryId],
) -> Vec<Vec<Span>> {
    let clauses = split(&text.chars);
    let fit = |clause: &Range<usize>, id: &EntryId| {
        let gives_it = decoded.iter().any(|own| own.range == *clause && own.entries.contains(id));
        f32::from(gives_it)
            + catalog.index().coverage(&text.chars[clause.clone()], catalog.key(*id))
    };
    let spans_of = |id: &EntryId| {
        let best = clauses.iter().map(|clause| fit(clause, id)).fold(0.0, f32::max);
        let own = clauses.iter().filter(|clause| {
            let own = fit(clause, id);
            own == best && best > 0.0
                || clauses.len() == 1
                || own > 0.4 && entries.iter().all(|other| fit(clause, other) <= own)
        });
        let mut spans = Vec::new();
        for clause in own {
            let mut shared: Vec<_> =
                clause.clone().filter(|at| catalog.key(*id).contains(&text.chars[*at])).collect();
            if shared.len() * 3 < clause.len() && (entries.len() == 1 || clauses.len() > 1) {
                shared = clause.clone().collect();
            }
            let runs = shared.chunk_by(|a, b| b - a <= 3);
            spans.extend(runs.map(|run| {
                Span::new(text.origins[run[0]].start, text.origins[run[run.len() - 1]].end)
            }));
        }
        Span::merged(spans)
    };
    entries.iter().map(spans_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::clean;

    #[test]
    fn splits_outside_brackets_and_keeps_short_lists_whole() {
        let chars = clean("右中、下叶切除（楔形+缝合）+淋巴结清扫、引流").chars;
        let clauses: Vec<String> =
            split(&chars).into_iter().map(|c| chars[c].iter().collect()).collect();
        assert_eq!(clauses, ["右中、下叶切除(楔形+缝合)", "淋巴结清扫", "引流"]);
    }
}
