//! A table from traditional to simplified characters, so that the page carries no converter.

use std::{fs, path::Path};

/// Writes `simplified.rs`: a slice of character pairs, sorted by the traditional form.
pub fn write(out: &Path) -> anyhow::Result<()> {
    let pairs: Vec<(char, char)> = ('\u{4e00}'..='\u{9fff}')
        .filter_map(|from| {
            let to = fast2s::convert(&from.to_string()).chars().next()?;
            (to != from && to <= '\u{9fff}').then_some((from, to))
        })
        .collect();
    Ok(fs::write(out.join("simplified.rs"), format!("&{pairs:?}"))?)
}
