//! The coding rule that opening a body cavity gets no code when an operation in it follows.

use crate::catalog::{Catalog, EntryId};
use std::ops::RangeInclusive;

/// Exploratory laparotomy and thoracotomy, each with the categories that it gives access to.
const APPROACHES: [(&str, [RangeInclusive<u16>; 2]); 2] =
    [("54.11", [41..=57, 65..=69]), ("34.02", [32..=37, 42..=42])];

/// Takes out of `entries` an approach that is only the way to another of them.
pub fn omit(catalog: &Catalog, entries: &mut Vec<EntryId>) {
    for (approach, reach) in APPROACHES {
        let is_approach = |id: &EntryId| catalog.entry(*id).code.starts_with(approach);
        let is_reached =
            |id: &EntryId| reach.iter().any(|range| range.contains(&catalog.category_of(*id).0));
        if entries.iter().any(|id| is_reached(id) && !is_approach(id)) {
            entries.retain(|id| !is_approach(id));
        }
    }
}
