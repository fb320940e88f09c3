//! Adds MEDIC, or a user's own list of terms, to the vocabulary.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::vocabulary::Record;
use super::{Error, Recognizer, Source};
use crate::table::{self, Sheet};

/// The largest file of terms, in bytes, after any unzipping. MEDIC has about 7 million.
pub const MAX_TERMS_BYTES: usize = 50 << 20;

/// The start of MEDIC's header, which it writes as a comment.
const MEDIC_HEADER: &str = "DiseaseName\tDiseaseID";

/// Headers by which the two columns are known where their cells do not tell.
const ID_HEADERS: [&str; 9] =
    ["id", "code", "mesh", "meshid", "conceptid", "diseaseid", "identifier", "编码", "代码"];
const TERM_HEADERS: [&str; 10] =
    ["term", "name", "synonym", "disease", "diseasename", "label", "text", "术语", "名称", "疾病"];

fn refusal(problem: impl ToString) -> Error {
    Error::Terms(problem.to_string())
}

/// The file's bytes, unzipped if it is a gzip file, as MEDIC comes.
pub(crate) fn unzipped(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let mut plain = Cow::Borrowed(bytes);
    if bytes.starts_with(b"\x1f\x8b") {
        let mut unzipped = Vec::new();
        let read =
            MultiGzDecoder::new(bytes).take(MAX_TERMS_BYTES as u64 + 1).read_to_end(&mut unzipped);
        read.map_err(|error| refusal(format!("the gzip file is damaged ({error})")))?;
        plain = unzipped.into();
    }
    if plain.len() > MAX_TERMS_BYTES {
        return Err(refusal(format!(
            "a file of terms may have at most {} MB",
            MAX_TERMS_BYTES >> 20
        )));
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
fn own_terms(sheets: &[Sheet]) -> Result<Vec<(&str, String)>, Error> {
    let mut found = Vec::new();
    for (sheet, (first, terms, ids)) in
        sheets.iter().filter_map(|sheet| Some((sheet, layout(sheet)?)))
    {
        for row in first..sheet.rows.len() {
            let missing = |what| {
                Err(Error::Line { number: row + 1, problem: format!("the {what} is missing") })
            };
            match (sheet.cell(row, terms).trim(), sheet.cell(row, ids).trim()) {
                ("", "") => {}
                ("", _) => return missing("term"),
                (_, "") => return missing("id"),
                (term, id) => found.push((term, mesh_id(id).unwrap_or_else(|| id.into()))),
            }
        }
    }
    if found.is_empty() {
        return Err(refusal(
            "found no terms: expected MEDIC's CTD_diseases.tsv, or a table with the columns `term` and `id`",
        ));
    }
    Ok(found)
}

/// Hands the records of a file to `accept`, and returns how many terms they have.
fn read(file: &[u8], accept: impl FnOnce(Vec<Record>)) -> Result<usize, Error> {
    let bytes = unzipped(file)?;
    let text = table::decode(&bytes);
    let (sheets, own);
    let records = match medic_records(&text) {
        Some(records) => records,
        None => {
            sheets = table::read(&bytes).map_err(refusal)?;
            own = own_terms(&sheets)?;
            own.iter()
                .map(|(term, id)| Record { id, trees: "", terms: vec![(Source::User, term)] })
                .collect()
        }
    };
    let count = records.iter().map(|record| record.terms.len()).sum();
    accept(records);
    Ok(count)
}

/// Checks a file for [`Recognizer::import`] without loading a vocabulary, and counts its terms.
///
/// # Errors
/// Those of [`Recognizer::import`].
pub fn count_terms(file: &[u8]) -> Result<usize, Error> {
    read(file, |_| {})
}

impl Recognizer {
    /// Adds the terms of a file to the vocabulary, and returns how many it held.
    ///
    /// The file is MEDIC's `CTD_diseases.tsv`, gzipped or not, or a table of terms and their ids. A
    /// term of such a table is always found, and always gets its id, which need not be MeSH's.
    ///
    /// # Errors
    /// If the file is neither. The vocabulary is then unchanged.
    pub fn import(&mut self, file: &[u8]) -> Result<usize, Error> {
        read(file, |records| self.vocabulary.extend(records))
    }
}
