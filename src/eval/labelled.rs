//! Files of texts with their right entries.

use crate::{
    catalog::{Catalog, distinct},
    system::System,
    table,
    text::clean_name,
};
use anyhow::{Context, Result};
use std::{collections::BTreeSet, fmt, fs, path::Path};

/// One right entry, known by its name, its code, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The name, if the file gives names.
    pub name: Option<String>,
    /// The code, if the file gives codes or the name is in the labels' catalog. `a/b` accepts
    /// either, and `?a` may be left out.
    pub code: Option<String>,
}

impl Label {
    /// Whether it tells more than the standard code.
    pub fn is_fine(&self, system: &System) -> bool {
        let code = self.code.as_deref().and_then(|code| options(code).last());
        let parts = code.and_then(system.syntax.split);
        self.name.is_some() || parts.is_some_and(|parts| !parts.extension.is_empty())
    }
}

/// The codes that a label accepts. The slash of a morphology, as in `M81400/3`, parts nothing.
fn options(codes: &str) -> impl Iterator<Item = &str> {
    let codes = codes.trim_start_matches('?');
    let is_cut = move |at: &usize| codes[at + 1..].split('/').next().is_some_and(|p| p.len() > 1);
    let cuts = codes.match_indices('/').map(|slash| slash.0).filter(is_cut);
    cuts.chain([codes.len()])
        .scan(0, |start, end| Some(&codes[std::mem::replace(start, end + 1)..end]))
}

/// A text and its right entries. None means that it has no code.
#[derive(Clone, Debug)]
pub struct Labelled {
    /// The text.
    pub text: String,
    /// The entries.
    pub labels: Vec<Label>,
}

/// How finely an answer is compared with the labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// By name, or by whole code where the labels have no names.
    Entry,
    /// By the standard part of the code.
    Standard,
    /// By whole code, with the entries that coding rules add. The others leave those out, since
    /// public data labels none.
    Companions,
    /// By the standard part of the code, with the entries that coding rules add.
    StandardCompanions,
}

impl fmt::Display for Grain {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Entry => "entry",
            Self::Standard => "standard code",
            Self::Companions => "entry, with what rules add",
            Self::StandardCompanions => "standard code, with what rules add",
        })
    }
}

/// The sizes of the right set, the given set and their intersection.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    right: usize,
    given: usize,
    shared: usize,
}

impl Judgement {
    /// Whether the sets are equal: the paper's strict accuracy.
    pub fn is_exact(self) -> bool {
        self.shared == self.right.max(self.given)
    }

    /// Micro F1 over the entries of many rows: the score of CHIP-CDN.
    pub fn micro_f1(rows: impl Iterator<Item = Self>) -> f32 {
        let sum = |(shared, all), row: Self| (shared + row.shared, all + row.right + row.given);
        let (shared, all) = rows.fold((0, 0), sum);
        2.0 * shared as f32 / all.max(1) as f32
    }

    /// The score of the CHIP 2019 shared task.
    pub fn official(self) -> f32 {
        if self.is_exact() { 1.0 } else { self.shared as f32 / self.right.max(self.given) as f32 }
    }
}

impl Labelled {
    /// Compares an answer's codes and names with the labels.
    pub fn judge<'a>(
        &self,
        system: &System,
        answer: impl Iterator<Item = (&'a str, &'a str)>,
        grain: Grain,
    ) -> Judgement {
        let by_name = self.labels.iter().any(|label| label.name.is_some());
        let key = |code: &str, name: &str| match grain {
            Grain::Entry | Grain::Companions if by_name => name.to_owned(),
            Grain::Entry | Grain::Companions => code.to_lowercase(),
            Grain::Standard | Grain::StandardCompanions => {
                system.code(code).map_or_else(|| name.to_owned(), |code| code.to_string())
            }
        };
        let mut given: BTreeSet<_> = answer.map(|(code, name)| key(code, name)).collect();
        let (given_count, mut right, mut shared) = (given.len(), BTreeSet::new(), 0);
        for Label { name, code } in &self.labels {
            let code = code.as_deref().unwrap_or_default();
            let keys: Vec<_> =
                options(code).map(|code| key(code, name.as_deref().unwrap_or_default())).collect();
            let is_given = keys.iter().any(|key| given.remove(key));
            shared += usize::from(is_given);
            if is_given || !code.starts_with('?') {
                right.insert(keys);
            }
        }
        Judgement { right: right.len(), given: given_count, shared }
    }

    /// A text whose entries are known by `codes`, which commas or `|` separate.
    pub fn coded(text: &str, codes: &str) -> Self {
        let codes = codes.split([',', '|']).map(str::trim).filter(|code| !code.is_empty());
        let labels = codes.map(|code| Label { name: None, code: Some(code.to_owned()) });
        Self { text: text.to_owned(), labels: labels.collect() }
    }
}

/// Reads a catalog file.
pub fn read_catalog(system: &'static System, path: &Path) -> Result<Catalog> {
    let read = || anyhow::Ok(Catalog::read(system, &fs::read(path)?)?);
    read().with_context(|| path.display().to_string())
}

/// A row of CHIP-CDN's files.
#[derive(serde::Deserialize, serde::Serialize)]
pub(crate) struct JsonRow {
    text: String,
    normalized_result: String,
}

/// Reads a table whose first two columns are the text, and either codes separated by commas or `|`,
/// or names of `catalog` separated by `##`. A `.json` file has the form of CHIP-CDN's.
pub fn read(path: &Path, catalog: &Catalog) -> Result<Vec<Labelled>> {
    let is_codes = |cell: &str| {
        let mut codes = cell.split([',', '|']).flat_map(|codes| options(codes.trim()));
        codes.all(|code| code.is_empty() || catalog.system().code(code).is_some())
    };
    let read = || -> Result<Vec<[String; 2]>> {
        let bytes = fs::read(path)?;
        if path.extension().is_some_and(|extension| extension == "json") {
            let rows: Vec<JsonRow> = serde_json::from_slice(&bytes)?;
            return Ok(rows.into_iter().map(|row| [row.text, row.normalized_result]).collect());
        }
        let sheets = table::read(&bytes)?;
        let rows = sheets.iter().take(1).flat_map(|sheet| &sheet.rows);
        let mut rows = rows.filter(|row| row.iter().any(|cell| !cell.is_empty())).peekable();
        // A first row with codes is no header.
        rows.next_if(|row| !row.get(1).is_some_and(is_codes));
        Ok(rows.map(|row| [&row[0], row.get(1).unwrap_or("").trim()].map(str::to_owned)).collect())
    };
    let label = |name: &str| {
        let name = name.trim_matches('"');
        let entry =
            catalog.named(&clean_name(name)).iter().min_by_key(|id| catalog.is_heading(**id));
        Label { name: Some(name.to_owned()), code: entry.map(|id| catalog.entry(*id).code.clone()) }
    };
    let labelled = |[text, answer]: [String; 2]| match is_codes(&answer) {
        true => Labelled::coded(&text, &answer),
        false => Labelled { text, labels: distinct(answer.split("##").map(label).collect()) },
    };
    Ok(read().with_context(|| path.display().to_string())?.into_iter().map(labelled).collect())
}
