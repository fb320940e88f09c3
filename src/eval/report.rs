//! The scores of an engine on labelled rows.

use super::labelled::{Grain, Judgement, Labelled};
use crate::{
    coder::{Engine, Error, Options, Record, Status},
    system::{Chapter, System},
};
use rayon::prelude::*;
use std::fmt;

/// One row with the engine's answer.
pub struct Scored<'a> {
    /// The row.
    pub row: &'a Labelled,
    /// The answer.
    pub record: Record,
    /// How they compare.
    pub judgement: Judgement,
}

/// So many of so many.
#[derive(Clone, Copy, Debug)]
pub struct Share(pub usize, pub usize);

impl Share {
    /// Counts the true ones.
    pub fn of(flags: impl IntoIterator<Item = bool>) -> Self {
        flags
            .into_iter()
            .fold(Self(0, 0), |share, flag| Self(share.0 + usize::from(flag), share.1 + 1))
    }

    /// As a percentage, or 0 of none.
    pub fn percent(self) -> f32 {
        100.0 * self.0 as f32 / self.1.max(1) as f32
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:5.1}  ({} of {})", self.percent(), self.0, self.1)
    }
}

/// Every row's answer. It displays as a summary.
pub struct Report<'a> {
    /// The rows, in order.
    pub rows: Vec<Scored<'a>>,
    grain: Grain,
}

impl<'a> Report<'a> {
    /// Codes `rows` on all cores.
    pub fn new(
        engine: &Engine,
        options: &Options,
        rows: &'a [Labelled],
        grain: Grain,
    ) -> Result<Self, Error> {
        let score = |row: &'a Labelled| {
            let record = engine.normalize_with(&row.text, options)?;
            let counted = record.entities.iter().filter(|e| {
                e.rule.is_none() || matches!(grain, Grain::Companions | Grain::StandardCompanions)
            });
            let judgement = row.judge(
                engine.catalog().system(),
                counted.map(|e| (&e.code[..], &e.name[..])),
                grain,
            );
            Ok(Scored { row, record, judgement })
        };
        Ok(Self { rows: rows.par_iter().map(score).collect::<Result<_, Error>>()?, grain })
    }

    /// The strict accuracy on the rows that `wanted` picks.
    pub fn accuracy(&self, wanted: impl Fn(&Scored) -> bool) -> Share {
        Share::of(self.rows.iter().filter(|row| wanted(row)).map(|row| row.judgement.is_exact()))
    }

    /// The strict accuracy in each chapter, by the first right code.
    pub fn by_chapter(&self, system: &System) -> Vec<(&'static Chapter, Share)> {
        let chapter_of = |scored: &Scored| {
            system.chapter_of(system.category_of(scored.row.labels.first()?.code.as_ref()?)?)
        };
        let shares = (system.chapters.iter())
            .map(|chapter| (chapter, self.accuracy(|row| chapter_of(row) == Some(chapter))));
        shares.filter(|share| share.1.1 > 0).collect()
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_confident = |row: &Scored| row.record.status == Status::Confident;
        let official: f32 = self.rows.iter().map(|row| row.judgement.official()).sum();
        writeln!(out, "{:<24}{}", "compared by", self.grain)?;
        for (name, share) in [
            ("strict accuracy", self.accuracy(|_| true)),
            ("  one entry", self.accuracy(|row| row.row.labels.len() == 1)),
            ("  several entries", self.accuracy(|row| row.row.labels.len() > 1)),
            ("  no code", self.accuracy(|row| row.row.labels.is_empty())),
            ("called confident", Share::of(self.rows.iter().map(is_confident))),
            ("  of those right", self.accuracy(is_confident)),
        ] {
            if share.1 > 0 {
                writeln!(out, "{name:<24}{share}")?;
            }
        }
        for (name, score) in [
            ("official score", official / self.rows.len().max(1) as f32),
            ("micro F1", Judgement::micro_f1(self.rows.iter().map(|row| row.judgement))),
            ("calibration error", super::reliability::calibration_error(self)),
        ] {
            writeln!(out, "{name:<24}{:5.1}", 100.0 * score)?;
        }
        Ok(())
    }
}
