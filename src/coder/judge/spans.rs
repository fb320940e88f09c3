//! The parts of a text that each entry accounts for.

use crate::{
    catalog::{Catalog, EntryId},
    coder::prepare::clauses::{Clause, split},
    text::{Cleaned, Span},
};
use std::ops::Range;

/// For each entry, the parts of the original text that it accounts for: the clauses that go with
/// it or, in one that it shares, the stretch around the characters that only its name has.
pub fn spans(
    text: &Cleaned,
    decoded: &[Clause],
    catalog: &Catalog,
    entries: &[EntryId],
) -> Vec<Vec<Span>> {
    let is_telling =
        |at: &usize| text.chars[*at].is_alphanumeric() || "()".contains(text.chars[*at]);
    let trimmed = |clause: Range<usize>| {
        Some(clause.clone().find(is_telling)?..clause.rev().find(is_telling)? + 1)
    };
    let clauses: Vec<_> =
        split(catalog.system(), &text.chars).into_iter().filter_map(trimmed).collect();
    let fit = |clause: &Range<usize>, id: &EntryId| {
        let gives_it =
            decoded.iter().any(|own| own.range.contains(&clause.start) && own.entries.contains(id));
        f32::from(gives_it)
            + catalog.index().coverage(&text.chars[clause.clone()], catalog.key(*id))
    };
    let best: Vec<_> =
        entries.iter().map(|id| clauses.iter().map(|c| fit(c, id)).fold(0.0, f32::max)).collect();
    let mut spans = vec![Vec::new(); entries.len()];
    for clause in &clauses {
        let fits: Vec<_> = entries.iter().map(|id| fit(clause, id)).collect();
        let is_owner = |at: &usize| {
            let own = fits[*at];
            own == best[*at] && own > 0.0
                || clauses.len() == 1
                || own > 0.4 && fits.iter().all(|other| *other <= own)
        };
        let owners: Vec<_> = (0..entries.len()).filter(is_owner).collect();
        let sole_owner = |position: usize| {
            let mut named = owners
                .iter()
                .filter(|at| catalog.key(entries[**at]).contains(&text.chars[position]));
            named.next().filter(|_| named.next().is_none()).copied()
        };
        let mut current = clause.clone().find_map(sole_owner);
        let mut idle = owners.clone();
        for position in clause.clone() {
            current = sole_owner(position).or(current);
            idle.retain(|at| Some(*at) != current);
            current.into_iter().for_each(|at| spans[at].push(text.origins[position]));
        }
        // An entry with no character of its own there rests on all of the clause.
        idle.into_iter().for_each(|at| spans[at].extend(&text.origins[clause.clone()]));
    }
    spans.into_iter().map(Span::merged).collect()
}
