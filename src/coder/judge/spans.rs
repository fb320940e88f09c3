//! The parts of a text that each entry accounts for.

use crate::{
    catalog::{Catalog, EntryId},
    coder::prepare::clauses::{Clause, split},
    text::{Cleaned, Span},
};
use std::ops::Range;

/// For each entry, the parts of the original text that it accounts for. In the clauses that go with
/// it, those are the characters of its name and short gaps between them or, if there are few, all.
pub fn spans(
    text: &Cleaned,
    decoded: &[Clause],
    catalog: &Catalog,
    entries: &[EntryId],
) -> Vec<Vec<Span>> {
    let clauses = split(catalog.system(), &text.chars);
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
