//! The files of the data folder that the diagnosis model learns from.

use crate::{
    catalog::Catalog,
    diagnosis::SYSTEM,
    eval::labelled::{self, Labelled},
    train::data::files::{Folder, Mapping},
};
use anyhow::Result;

/// The data folder.
pub struct Files<'a>(pub Folder<'a>);

impl Files<'_> {
    pub fn insurance(&self) -> Result<Catalog> {
        self.0.catalog(&SYSTEM, "icd10/insurance-2.0.dat")
    }

    /// The grey codes of 医保版 2.0.
    pub fn grey(&self) -> Result<Vec<String>> {
        self.0.words("icd10/insurance-2.0-grey.dat")
    }

    /// 国家临床版 2.0, and the 医保版 code of each of its codes.
    pub fn clinical(&self) -> Result<(Catalog, Mapping)> {
        let mapping = self.0.words("icd10/clinical-to-insurance.dat")?.as_chunks().0.to_vec();
        Ok((self.0.catalog(&SYSTEM, "icd10/national-clinical-2.0.dat")?, mapping))
    }

    /// The same for 北京版 7.0.
    pub fn beijing(&self) -> Result<(Catalog, Mapping)> {
        self.0.mapped_catalog(&SYSTEM, "icd10/beijing-7.0-to-insurance.csv")
    }

    /// 北京版 6.01 with morphologies, in which CHIP-CDN is labelled.
    pub fn vocabulary(&self) -> Result<Catalog> {
        self.0.catalog(&SYSTEM, "chip-cdn/beijing-v601.xlsx")
    }

    /// CHIP-CDN's training rows, as those to train on and the one in ten that is held out.
    pub fn cdn(&self, vocabulary: &Catalog) -> Result<(Vec<Labelled>, Vec<Labelled>)> {
        let rows = labelled::read(&self.0.path("chip-cdn/train.json"), vocabulary)?.into_iter();
        Ok(rows.partition(|row| !crc32fast::hash(row.text.as_bytes()).is_multiple_of(10)))
    }
}
