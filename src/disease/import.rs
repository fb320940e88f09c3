//! Adds MEDIC, or a user's own list of terms, to the vocabulary.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};

use super::own_terms::{self, AmbiguousTerm};
use super::vocabulary::Record;
use super::{Error, Flaw, MAX_TERMS_BYTES, Recognizer, Source};
use crate::table::{self, Sheet};

/// The start of MEDIC's header, which it writes as a comment.
const MEDIC_HEADER: &str = "DiseaseName\tDiseaseID";

/// A table's header lies within so many bytes.
const TOP_BYTES: usize = 1024;

/// Headers by which the two columns are known where their cells do not tell.
const ID_HEADERS: [&str; 9] =
    ["id", "code", "mesh", "meshid", "conceptid", "diseaseid", "identifier", "编码", "代码"];
const TERM_HEADERS: [&str; 10] =
    ["term", "name", "synonym", "disease", "diseasename", "label", "text", "术语", "名称", "疾病"];

/// The file's bytes, unzipped if it is a gzip file, as MEDIC comes.
pub(crate) fn unzipped(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let mut plain = Cow::Borrowed(bytes);
    if bytes.starts_with(b"\x1f\x8b") {
        let mut unzipped = Vec::new();
        let read =
            MultiGzDecoder::new(bytes).take(MAX_TERMS_BYTES as u64 + 1).read_to_end(&mut unzipped);
        read.map_err(Error::DamagedGzip)?;
        plain = unzipped.into();
    }
    if plain.len() > MAX_TERMS_BYTES {
        return Err(Error::TermsTooLarge);
    }
    Ok(plain)
}

/// The MeSH concepts of `CTD_diseases.tsv`, or `None` if the text is not that file. Its OMIM
/// concepts are left out.
pub(crate) fn medic_records(text: &str) -> Option<Vec<Record<'_>>> {
    let mut lines = text.lines().map(|line| line.trim_start_matches(['#', ' ']));
    let header: Vec<&str> =
        lines.find(|line| line.starts_with(MEDIC_HEADER))?.split('\t').collect();
    let column = |name| header.iter().position(|&cell| cell == name);
    let (trees, synonyms) = (column("TreeNumbers")?, column("Synonyms")?);
    let records = lines.filter_map(|line| {
        let cells: Vec<&str> = line.split('\t').collect();
        let id = cells.get(1)?.strip_prefix("MESH:").filter(|id| is_mesh_id(id))?;
        let synonyms = cells.get(synonyms).into_iter().flat_map(|cell| cell.split('|'));
        let terms = [(Source::Name, cells[0])]
            .into_iter()
            .chain(synonyms.map(|term| (Source::Synonym, term)));
        Some(Record { id, trees: cells.get(trees).unwrap_or(&""), terms: terms.collect() })
    });
    Some(records.collect())
}

fn is_mesh_id(id: &str) -> bool {
    id.strip_prefix(['C', 'D']).is_some_and(|digits| {
        matches!(digits.len(), 6 | 9) && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// A MeSH id in its plain form, however the cell writes it.
fn mesh_id(cell: &str) -> Option<String> {
    let upper = cell.trim().to_ascii_uppercase();
    Some(upper.trim_start_matches("MESH:").to_owned()).filter(|id| is_mesh_id(id))
}

/// The first row of data, the column of terms and the column of ids.
fn layout(sheet: &Sheet) -> Option<(usize, usize, usize)> {
    let named = |row: &table::Row, headers: &[&str]| {
        row.iter().position(|cell| {
            headers
                .contains(&cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "").as_str())
        })
    };
    sheet.rows.iter().enumerate().find_map(|(number, row)| {
        let by_header = || Some((number + 1, named(row, &TERM_HEADERS)?, named(row, &ID_HEADERS)?));
        let by_cells = || {
            let ids = row.iter().position(|cell| mesh_id(cell).is_some())?;
            let terms = (0..row.len())
                .find(|&column| column != ids && row[column].contains(char::is_alphabetic))?;
            Some((number, terms, ids))
        };
        by_header().or_else(by_cells)
    })
}

/// Each term of a user's table, with its id.
fn rows(sheets: &[Sheet]) -> Result<Vec<(&str, String)>, Error> {
    let mut found = Vec::new();
    for (sheet, (first, terms, ids)) in
        sheets.iter().filter_map(|sheet| Some((sheet, layout(sheet)?)))
    {
        for row in first..sheet.rows.len() {
            let missing = |flaw| Err(Error::Line { number: row + 1, flaw });
            match (sheet.cell(row, terms).trim(), sheet.cell(row, ids).trim()) {
                ("", "") => {}
                ("", _) => return missing(Flaw::NoTerm),
                (_, "") => return missing(Flaw::NoId),
                (term, id) => found.push((term, mesh_id(id).unwrap_or_else(|| id.into()))),
            }
        }
    }
    if found.is_empty() {
        return Err(Error::NoTerms);
    }
    Ok(found)
}

/// What a file of terms holds.
enum Contents<'a> {
    Medic(Vec<Record<'a>>),
    /// Each term with its id.
    Own(Vec<(&'a str, String)>),
}

impl Contents<'_> {
    fn count(&self) -> usize {
        match self {
            Self::Medic(records) => records.iter().map(|record| record.terms.len()).sum(),
            Self::Own(rows) => rows.len(),
        }
    }
}

fn read<T>(file: &[u8], accept: impl FnOnce(Contents) -> T) -> Result<T, Error> {
    let bytes = unzipped(file)?;
    // Terms are English, so what is not ASCII is an accent, unless the titles are Chinese.
    let top = table::decode(&bytes[..bytes.len().min(TOP_BYTES)]);
    let is_chinese = TERM_HEADERS.iter().any(|title| !title.is_ascii() && top.contains(title));
    let text = super::decode(&bytes).ok().filter(|_| !is_chinese);
    let bytes = text.as_deref().map_or(&*bytes, str::as_bytes);
    Ok(match text.as_deref().and_then(medic_records) {
        Some(records) => accept(Contents::Medic(records)),
        None => accept(Contents::Own(rows(&table::read(bytes)?)?)),
    })
}

/// What [`count_terms`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TermCount {
    /// How many terms the file has.
    pub terms: usize,
    /// Those of a user's table that have several ids.
    pub ambiguous: Vec<AmbiguousTerm>,
}

/// Checks a file for [`Recognizer::import`] without loading a vocabulary, and counts its terms.
///
/// # Errors
/// Those of [`Recognizer::import`].
pub fn count_terms(file: &[u8]) -> Result<TermCount, Error> {
    read(file, |contents| TermCount {
        terms: contents.count(),
        ambiguous: match &contents {
            Contents::Medic(_) => Vec::new(),
            Contents::Own(rows) => {
                own_terms::ambiguous(rows.iter().map(|(term, id)| (*term, &**id)))
            }
        },
    })
}

impl Recognizer {
    /// Adds the terms of a file to the vocabulary, and returns how many it held.
    ///
    /// The file is MEDIC's `CTD_diseases.tsv`, gzipped or not, or a table of terms and their ids. A
    /// term of such a table gets its id, which need not be MeSH's, wherever it is not a part of a
    /// longer name.
    ///
    /// # Errors
    /// If the file is neither. The vocabulary is then unchanged.
    pub fn import(&mut self, file: &[u8]) -> Result<usize, Error> {
        read(file, |contents| {
            let count = contents.count();
            match contents {
                Contents::Medic(records) => self.vocabulary.extend(records),
                Contents::Own(rows) => {
                    rows.iter().for_each(|(term, id)| self.vocabulary.add_own_term(term, id));
                }
            }
            count
        })
    }

    /// The imported terms that have several ids.
    pub fn ambiguous_terms(&self) -> Vec<AmbiguousTerm> {
        let terms = self.vocabulary.own_terms.all.iter();
        own_terms::ambiguous(
            terms.map(|term| (&*term.text, &*self.vocabulary.concept(term.concept).id)),
        )
    }
}
