//! A table from clinical codes to insurance codes.

use super::Coded;
use crate::{
    catalog::file::{code_sheets, is_dotted_code, tidy_code, with_leading_zero, with_places},
    procedure::SYSTEM,
    table::{self, Place, Sheet},
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Why a file is no mapping table.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MappingError {
    /// The file is no table.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// No sheet has two columns of codes.
    #[error("found no two columns of ICD-9-CM-3 codes, clinical and insurance")]
    NoColumns,
    /// The row at this place maps a code to something else.
    #[error("{0}: {1:?} is not an ICD-9-CM-3 code")]
    Code(Place, String),
}

/// The insurance entries of each clinical code. Their names are empty where the table has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mapping(FxHashMap<String, Vec<Coded>>);

impl Mapping {
    /// Reads a table with two columns of codes. The clinical one comes first, unless titles say
    /// otherwise.
    pub fn from_file(bytes: &[u8]) -> Result<Self, MappingError> {
        let mut mapping = Self::default();
        for sheet in code_sheets(bytes)? {
            mapping.add(&sheet)?;
        }
        if mapping.0.is_empty() { Err(MappingError::NoColumns) } else { Ok(mapping) }
    }

    fn add(&mut self, sheet: &Sheet) -> Result<(), MappingError> {
        let code_columns = |row: &Vec<String>| -> Vec<usize> {
            (0..row.len()).filter(|column| is_dotted_code(&row[*column])).collect()
        };
        let mut rows = sheet.rows.iter().map(code_columns).enumerate();
        let Some((start, columns)) = rows.find(|(_, columns)| columns.len() > 1) else {
            return Ok(());
        };
        let is_insurance = |column| (0..start).any(|row| sheet.cell(row, column).contains("医保"));
        let is_clinical = |column| (0..start).any(|row| sheet.cell(row, column).contains("临床"));
        let is_swapped =
            is_insurance(columns[0]) && !is_clinical(columns[0]) && is_clinical(columns[1]);
        let (from, to) =
            if is_swapped { (columns[1], columns[0]) } else { (columns[0], columns[1]) };
        let mut codes =
            sheet.rows.iter().flat_map(|row| row.get(from).into_iter().chain(row.get(to)));
        let lost_zeros = codes.any(|code| is_dotted_code(code) && code.trim().find('.') == Some(1));
        for row in start..sheet.rows.len() {
            let code = |column| {
                let code = with_leading_zero(&tidy_code(sheet.cell(row, column)));
                let is_number = sheet.is_number(row, column) || lost_zeros;
                SYSTEM.code(&code)?;
                Some(if is_number { with_places(&code, 4) } else { code })
            };
            let target = sheet.cell(row, to).trim();
            match (code(from), code(to)) {
                (Some(source), Some(code)) => {
                    let name = sheet.cell(row, to + 1).trim();
                    let entry = Coded::new(&code, if name.is_ascii() { "" } else { name });
                    let targets = self.0.entry(source.to_ascii_lowercase()).or_default();
                    if targets.len() < 50 && !targets.contains(&entry) {
                        targets.push(entry);
                    }
                }
                (Some(_), None) if !super::columns::is_blank(target) => {
                    return Err(MappingError::Code(
                        sheet.place(row),
                        target.chars().take(30).collect(),
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The insurance entries of a clinical code; none where the table lacks it.
    pub fn get(&self, code: &str) -> &[Coded] {
        self.0.get(&code.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }
}
