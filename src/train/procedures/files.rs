//! The files of the data folder that the procedure model learns from.

use crate::{
    catalog::Catalog,
    eval::labelled::{self, Labelled},
    procedure::SYSTEM,
    train::data::files::{Folder, Mapping},
};
use anyhow::Result;
use rustc_hash::FxHashSet;
use std::path::Path;

/// The data folder.
pub struct Files<'a>(pub &'a Path);

impl Files<'_> {
    fn catalog(&self, name: &str) -> Result<Catalog> {
        Folder(self.0).catalog(&SYSTEM, name)
    }

    pub fn pumch(&self) -> Result<Catalog> {
        self.catalog("yidu-n7k/code.txt")
    }

    pub fn insurance(&self) -> Result<Catalog> {
        self.catalog("catalogs/insurance-2.0.dat")
    }

    /// The grey codes of 医保版 2.0.
    pub fn grey(&self) -> Result<Vec<String>> {
        Folder(self.0).words("catalogs/insurance-2.0-grey.dat")
    }

    /// A version of 国家临床版.
    pub fn clinical(&self, version: &str) -> Result<Catalog> {
        self.catalog(&format!("catalogs/national-clinical-{version}.dat"))
    }

    /// Each code of the national catalogs, with the name that the first to have it gives.
    pub fn national(&self) -> Result<Catalog> {
        let catalogs = [self.clinical("3.0")?, self.insurance()?, self.clinical("2.0")?];
        let mut seen = FxHashSet::default();
        let entries = catalogs.iter().flat_map(Catalog::entries);
        Ok(Catalog::new(entries.filter(|entry| seen.insert(&entry.code)).cloned().collect())?)
    }

    /// 北京版 8.0, and the 医保版 code of each of its codes.
    pub fn beijing(&self) -> Result<(Catalog, Mapping)> {
        Folder(self.0).mapped_catalog(&SYSTEM, "catalogs/beijing-8.0-to-insurance.csv")
    }

    /// A part of Yidu-N7K.
    pub fn yidu(&self, part: &str, pumch: &Catalog) -> Result<Vec<Labelled>> {
        labelled::read(&self.0.join(format!("yidu-n7k/{part}.xlsx")), pumch)
    }

    /// CHIP 2021's training rows, as those to train on and those held out.
    ///
    /// One in four of the texts that Yidu-N7K lacks is held out, and so are its validation texts.
    /// A row labelled with a catch-all "other operation" is not trained on.
    pub fn chip(&self, pumch: &Catalog) -> Result<(Vec<Labelled>, Vec<Labelled>)> {
        let texts = |part| {
            anyhow::Ok(FxHashSet::from_iter(
                self.yidu(part, pumch)?.into_iter().map(|row| row.text),
            ))
        };
        let (trained, validation, clinical) =
            (texts("train")?, texts("val")?, self.clinical("2.0")?);
        let rows = labelled::read(&self.0.join("chip-2021/train.tsv"), &clinical)?;
        let (held_out, mut rows): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| {
            let is_drawn = crc32fast::hash(row.text.as_bytes()).is_multiple_of(4);
            validation.contains(&row.text) || is_drawn && !trained.contains(&row.text)
        });
        rows.retain(|row| {
            let mut ids = row.labels.iter().filter_map(|l| clinical.find_code(l.code.as_ref()?));
            !ids.any(|id| clinical.entry(id).name.ends_with("其他手术"))
        });
        Ok((rows, held_out))
    }

    /// The distinct diagnoses and drugs in CCKS 2019's training notes.
    pub fn diagnoses_and_drugs(&self) -> Result<Vec<String>> {
        let found = Folder(self.0).entities(&["疾病和诊断", "药物"])?;
        Ok(found.into_iter().filter(|text| !text.contains(['术', '疗'])).collect())
    }
}
