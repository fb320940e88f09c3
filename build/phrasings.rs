//! The wordings that a search for diagnoses knows: the training phrasings of single entries.

use anyhow::Result;
use std::{fs, path::Path};

const FOLDER: &str = "kb/diagnoses/phrases";

pub fn write(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut rows = Vec::new();
    for file in fs::read_dir(FOLDER)? {
        let text = fs::read_to_string(file?.path())?;
        let single = text.lines().filter_map(|row| {
            let (codes, wordings) = row.split_once('\t')?;
            let mut sites = codes.split(',').filter(|code| !code.contains('/'));
            sites.next().filter(|_| sites.next().is_none()).map(|c| format!("{c}\t{wordings}\n"))
        });
        rows.extend(single);
    }
    rows.sort_unstable();
    Ok(fs::write(out.join("diagnosis-phrasings.tsv"), rows.concat())?)
}
