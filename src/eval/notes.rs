//! Whole notes with the right codes of their stays.

use std::{fmt, fs, ops::Range, path::Path};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::labelled::{Grain, Labelled};
use crate::{
    coder::Options,
    diagnosis,
    notes::{StayEntity, Tagger},
    procedure,
    review::{Bundled, NoteCoder, Workspaces},
    system::System,
};

/// The notes that the tagger learns from, and those that it does not.
pub const TRAINING: &str = include_str!("../../kb/notes/training.txt");
/// See [`TRAINING`].
pub const HELD_OUT: &str = include_str!("../../kb/notes/held-out.txt");

/// A note and its labels, in which `a/b` accepts either and `?a` may be left out.
#[derive(Clone, Debug, Deserialize)]
pub struct Case {
    /// The note.
    pub text: String,
    /// Standard codes.
    pub procedures: Vec<String>,
    /// Codes of three characters.
    pub diagnoses: Vec<String>,
    /// The characters that name procedures.
    #[serde(skip)]
    pub names: Vec<Range<usize>>,
}

/// Reads notes in the form of `kb/notes/training.txt`.
pub fn parse(file: &str) -> Vec<Case> {
    let case = |part: &str| {
        let (labels, marked) = part.split_once('\n')?;
        let codes = |list: &str| list.split_whitespace().map(str::to_owned).collect();
        let (procedures, diagnoses) = labels.split_once('|')?;
        let (mut text, mut names) = (Vec::new(), Vec::<Range<usize>>::new());
        for char in marked.trim_end().chars() {
            match char {
                '{' => names.push(text.len()..text.len()),
                '}' => names.last_mut()?.end = text.len(),
                _ => text.push(char),
            }
        }
        let text = String::from_iter(text);
        Some(Case { text, procedures: codes(procedures), diagnoses: codes(diagnoses), names })
    };
    file.split("\n=").skip(1).filter_map(case).collect()
}

/// Reads a file in that form, or one with a JSON object on each line.
pub fn read(path: &Path) -> Result<Vec<Case>> {
    let read = || {
        let file = fs::read_to_string(path)?;
        anyhow::Ok(match file.starts_with('{') {
            true => {
                serde_json::Deserializer::from_str(&file).into_iter().collect::<Result<_, _>>()?
            }
            false => parse(&file),
        })
    };
    read().with_context(|| path.display().to_string())
}

/// How many notes have exactly the right codes.
#[derive(Debug, Default)]
pub struct Scores {
    /// The number of notes.
    pub notes: usize,
    /// Those with the right procedures, at four digits.
    pub procedures: usize,
    /// Those with the right diagnoses, at three characters.
    pub diagnoses: usize,
    /// A line for each wrong list.
    pub errors: Vec<String>,
}

/// Scores the built-in models, with the built-in catalogs.
pub fn score(cases: &[Case]) -> Result<Scores> {
    let (coder, tagger) = (NoteCoder::of(&Workspaces::new(Bundled))?, Tagger::bundled()?);
    let mut scores = Scores { notes: cases.len(), ..Scores::default() };
    for (number, case) in (1..).zip(cases) {
        let stay = coder.annotate(&tagger, &case.text, &Options::default())?.stay;
        let mut judge =
            |system: &System, labels: &[String], given: &[StayEntity], length: usize| {
                let codes = given
                    .iter()
                    .map(|one| one.entity.code.get(..length).unwrap_or(&one.entity.code));
                let labelled = Labelled::coded("", &labels.join(","));
                let is_exact = labelled
                    .judge(system, codes.clone().map(|code| (code, "")), Grain::Entry)
                    .is_exact();
                if !is_exact {
                    let codes = Vec::from_iter(codes).join(" ");
                    scores.errors.push(format!("note {number}: {codes}, for {}", labels.join(" ")));
                }
                usize::from(is_exact)
            };
        let procedures =
            judge(&procedure::SYSTEM, &case.procedures, &stay.procedures, "00.00".len());
        scores.diagnoses +=
            judge(&diagnosis::SYSTEM, &case.diagnoses, &stay.diagnoses, "A00".len());
        scores.procedures += procedures;
    }
    Ok(scores)
}

impl fmt::Display for Scores {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { notes, procedures, diagnoses, .. } = self;
        write!(
            out,
            "of {notes} notes, {procedures} have the right procedures and {diagnoses} the right diagnoses"
        )
    }
}
