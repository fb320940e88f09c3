//! From a text as it was typed to what the networks read, clause by clause.

pub(super) mod clauses;
pub(super) mod cues;

use super::MAX_CHARS;
use crate::system::System;

/// What identifies a text: two with the same key get the same entries from the engine, and so
/// share one decision. A text that cleaning would empty, or that is too long to read, is its own key.
pub fn key(system: &System, text: &str) -> String {
    let text = text.trim();
    let is_read = text.chars().nth(MAX_CHARS).is_none();
    let prepared = is_read.then(|| system.prepare(text).text());
    prepared.filter(|key| !key.is_empty()).unwrap_or_else(|| text.to_owned())
}
