//! An official alphabetical index, whose nested terms spell out eponyms and rare wordings.

use crate::{eval::labelled::Labelled, table};
use anyhow::{Context, Result};
use std::{fs, path::Path};

/// Deeper terms add up to phrases that nobody writes.
const DEEPEST: usize = 3;

/// Each term that has one code, after the terms above it are put behind it as Chinese has them.
pub fn read(path: &Path) -> Result<Vec<Labelled>> {
    let read = || anyhow::Ok(table::read(&fs::read(path)?)?.swap_remove(0));
    let sheet = read().with_context(|| path.display().to_string())?;
    let column = |title: &str| {
        (0..sheet.width()).find(|at| sheet.cell(0, *at) == title).context("a column is missing")
    };
    let (level, term, code) = (column("level")?, column("chinese")?, column("code")?);
    let (mut above, mut rows) = (Vec::new(), Vec::new());
    for row in 1..sheet.rows.len() {
        let Ok(depth @ 1..) = sheet.cell(row, level).parse::<usize>() else { continue };
        above.resize(depth - 1, String::new());
        above.push(plain(sheet.cell(row, term)));
        if depth <= DEEPEST && !sheet.cell(row, code).is_empty() {
            // A term such as 伴移植物 follows what it qualifies, and the others come before it.
            let (after, before): (Vec<_>, Vec<_>) =
                above.iter().partition(|term| term.starts_with(['伴', '用', '不']));
            let text: String = before.into_iter().rev().chain(after).map(String::as_str).collect();
            rows.push(Labelled::coded(&text, sheet.cell(row, code)));
        }
    }
    Ok(rows)
}

/// A term without its optional words, its cross-references and its alternatives.
fn plain(term: &str) -> String {
    let mut depth = 0usize;
    let outside = term.chars().filter(|char| {
        depth += usize::from("(（".contains(*char));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(usize::from(")）".contains(*char)));
        is_outside
    });
    let outside =
        outside.collect::<String>().replace("NEC", "").replace("-见", "—").replace("-另见", "—");
    let first = outside.split(['—', ',', '，']).next().unwrap_or_default();
    first.trim().trim_end_matches('的').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_terms_become_phrases() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let index = "page,level,chinese,code\n1,1,缝合术(裂伤)—另见修补术,\n1,2,\"甲的,乙\",01.11\n1,3,伴丙NEC,01.12\n1,2,丁,01.13\n";
        fs::write(&file, index).unwrap();
        let texts: Vec<_> = read(file.path()).unwrap().into_iter().map(|row| row.text).collect();
        assert_eq!(texts, ["甲缝合术", "甲缝合术伴丙", "丁缝合术"]);
    }
}
