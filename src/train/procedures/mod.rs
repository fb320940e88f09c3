//! The procedure model's recipe: its catalogs, its sources and their shares.

mod files;
mod surroundings;

pub use files::Files;

use super::{
    chooser::Trial,
    data::{
        corpus::{Corpus, Example, MadeUp},
        index,
        noise::Noise,
        siblings,
    },
    stages::Recipe,
};
use crate::{
    catalog::{Catalog, EntryId},
    eval::{
        labelled::{Grain, Label, Labelled},
        phrases::{self, Split},
    },
    procedure::SYSTEM,
};
use anyhow::Result;
use std::{collections::BTreeMap, path::Path, sync::Arc};

/// Positions in [`Corpus::catalogs`].
pub const BUILTIN: usize = 0;
pub const PUMCH: usize = 1;
/// The entries of 医保版 2.0 and of 国家临床版 2.0 and 3.0, which mostly coincide.
pub const NATIONAL: usize = 2;
const BEIJING: usize = 3;

/// What is asked of `confident` answers at the full code. The real rows are few, with a standard
/// error of 3 points, and their labels are noisy, so new rows do a few points worse.
const FULL_CODE_PRECISION: f32 = 0.95;

/// The built-in and PUMCH catalogs with Yidu-N7K's pairs as the only source: the paper's data.
pub fn pairs(files: &Files) -> Result<Corpus> {
    let mut corpus = Corpus::new(vec![Catalog::builtin(), files.pumch()?]);
    let [pairs, validation] =
        ["train", "val"].map(|part| files.yidu(part, &corpus.catalogs[PUMCH]));
    corpus.validation.push(("Yidu-N7K", corpus.unordered_rows(&validation?, PUMCH)));
    corpus.add(corpus.counterparts.carry(corpus.unordered_rows(&pairs?, PUMCH)), 1, 0.0, 0);
    Ok(corpus)
}

/// Everything that the shipped model is trained and calibrated on.
pub fn recipe(data: &Path, kb: &Path) -> Result<Recipe> {
    let (files, kb) = (Files(data), kb.join(SYSTEM.name));
    let (beijing, mapping) = files.beijing()?;
    let mut corpus =
        Corpus::new(vec![Catalog::builtin(), files.pumch()?, files.national()?, beijing]);
    corpus.catalog_shares = vec![2.5, 2.0, 6.0, 1.5];
    corpus.made_up = MadeUp { lists: 65, recombined: 25, restated: 8, gibberish: 2 };
    corpus.counterparts.implied = "病损术下的除".chars().collect();
    let grey = files.grey()?;
    let grey = grey.iter().filter_map(|code| corpus.catalogs[NATIONAL].find_code(code));
    corpus.counterparts.last_resorts.extend(grey.map(|id| (NATIONAL, id)));
    let mapped = link(&mut corpus, &mapping);

    let yidu = corpus.unordered_rows(&files.yidu("train", &corpus.catalogs[PUMCH])?, PUMCH);
    let (chip, held_out) = files.chip(&corpus.catalogs[PUMCH])?;
    let chip = corpus.unordered_rows(&chip, NATIONAL);
    let full = corpus.rows(&phrases::read(&kb.join("phrases-full"), Split::Train)?, NATIONAL);
    let trusted = [chip.clone(), full.clone()].concat();
    corpus.counterparts.trust(PUMCH, &yidu, 0.55);
    corpus.counterparts.trust(NATIONAL, &trusted, 0.8);
    let [chip, full] = [chip, full].map(|examples| corpus.counterparts.carry(examples));
    let trusted = [chip.clone(), full.clone()].concat();
    corpus.counterparts.trust(BUILTIN, &trusted, 0.85);
    corpus.counterparts.trust(BEIJING, &trusted, 0.8);

    let carry = |examples| corpus.counterparts.carry(examples);
    let mut yidu = carry(yidu.into_iter().map(|pair| with_one_stage_lens(&corpus, pair)).collect());
    yidu.iter_mut().for_each(|pair| corpus.counterparts.confine(pair));
    let long = yidu.iter().filter(|pair| pair.own_entries().len() > 1 || pair.text.contains('+'));
    let no_procedure = phrases::read(&kb.join("not-procedures.txt"), Split::Train)?;
    let no_procedure =
        no_procedure.into_iter().map(|row| row.text).chain(files.diagnoses_and_drugs()?);
    let contrasts = phrases::read(&kb.join("phrases-full/contrasts.tsv"), Split::Train)?;
    // The examples, their share, how much they are reworded, and their weight in made-up lists.
    let sources = [
        (long.cloned().collect(), 20, 0.6, 0),
        (siblings::carry_over(&corpus, &yidu, PUMCH), 20, 0.3, 0),
        (siblings::carry_over(&corpus, &trusted, NATIONAL), 60, 0.3, 0),
        (yidu, 260, 0.4, 1),
        (chip, 55, 0.5, 1),
        (full, 290, 0.5, 1),
        (carry(corpus.rows(&contrasts, NATIONAL)), 45, 0.4, 0),
        (carry(standard_phrases(&corpus, &kb)?), 80, 0.6, 0),
        (carry(corpus.names(BUILTIN)), 10, 1.0, 0),
        (carry(corpus.names(PUMCH)), 25, 1.0, 0),
        (carry(corpus.names(NATIONAL)), 95, 1.0, 0),
        (carry(mapped), 35, 0.8, 0),
        (corpus.rows(&index::read(&data.join("indexes/icd9cm3.csv"))?, BUILTIN), 15, 0.3, 0),
        (no_procedure.map(|text| corpus.uncoded(&text)).collect(), 20, 0.0, 0),
    ];
    for (examples, share, rewording, in_lists) in sources {
        corpus.add(examples, share, rewording, in_lists);
    }

    let yidu = files.yidu("val", &corpus.catalogs[PUMCH])?;
    let full = phrases::read(&kb.join("phrases-full"), Split::Validation)?;
    corpus.validation = vec![
        ("Yidu-N7K", corpus.unordered_rows(&yidu, PUMCH)),
        ("CHIP 2021", corpus.unordered_rows(&held_out, NATIONAL)),
        ("phrasings", corpus.rows(&full, NATIONAL)),
    ];
    let trials = trials(&corpus, &files, &kb, [yidu, held_out, full])?;
    let noise = Noise::read(&kb, &corpus, surroundings::SURROUNDINGS)?;
    Ok(Recipe { corpus, noise, trials, lexicons: Vec::new() })
}

/// The validation rows, in each catalog that they can be judged in.
fn trials(
    corpus: &Corpus,
    files: &Files,
    kb: &Path,
    [yidu, chip, full]: [Vec<Labelled>; 3],
) -> Result<Vec<Trial>> {
    let (catalogs, mut standard) = (&corpus.catalogs, Vec::new());
    for name in ["phrases", "not-procedures.txt"] {
        standard.extend(phrases::read(&kb.join(name), Split::Validation)?);
    }
    let uncoded = standard.iter().filter(|row| row.labels.is_empty()).cloned();
    let insurance =
        Arc::new(files.insurance()?.with_grey(files.grey()?.iter().map(String::as_str)));
    let is_settled = |label: &Label| {
        let id = label.code.as_ref().and_then(|code| insurance.find_code(code));
        id.is_some_and(|id| !insurance.entry(id).grey)
    };
    let settled = chip.iter().filter(|row| row.labels.iter().all(is_settled)).cloned().collect();
    let in_beijing = |rows: &[Labelled]| -> Vec<Labelled> {
        let carried = corpus.counterparts.carry(corpus.rows(rows, NATIONAL));
        let row = |example: Example| {
            let ids = example.entries[BEIJING].as_ref()?.iter();
            let codes: Vec<_> = ids.map(|id| &*catalogs[BEIJING].entry(*id).code).collect();
            Some(Labelled::coded(&example.text, &codes.join(",")))
        };
        carried.into_iter().filter_map(row).collect()
    };
    // The built-in catalog has no headings to give, and is not to learn the pairs' 13.70.
    let is_final = |label: &Label| {
        let code = label.code.as_ref().and_then(|code| SYSTEM.code(code));
        code.is_some_and(|code| {
            (SYSTEM.syntax.is_standard)(code.as_str()) && code.as_str() != "13.70"
        })
    };
    let answerable = yidu.iter().filter(|row| row.labels.iter().all(is_final)).cloned().collect();
    let trial = |rows, catalog: &Arc<Catalog>, grain, is_real, precision| Trial {
        rows,
        catalog: catalog.clone(),
        grain,
        is_real,
        precision,
    };
    Ok(vec![
        trial(yidu, &catalogs[PUMCH], Grain::Entry, true, 0.98),
        trial(answerable, &catalogs[BUILTIN], Grain::Standard, true, 0.985),
        trial(in_beijing(&chip), &catalogs[BEIJING], Grain::Entry, true, FULL_CODE_PRECISION),
        trial(in_beijing(&full), &catalogs[BEIJING], Grain::Entry, false, FULL_CODE_PRECISION),
        trial(chip, &Arc::new(files.clinical("2.0")?), Grain::Entry, true, FULL_CODE_PRECISION),
        trial(settled, &insurance, Grain::Entry, true, FULL_CODE_PRECISION),
        trial(
            full.into_iter().chain(uncoded).collect(),
            &insurance,
            Grain::Entry,
            false,
            FULL_CODE_PRECISION,
        ),
        trial(standard, &catalogs[BUILTIN], Grain::Standard, false, 0.95),
    ])
}

/// Links the entries that the official mapping pairs. Returns 北京版's names, with both labels.
fn link(corpus: &mut Corpus, mapping: &[[String; 2]]) -> Vec<Example> {
    let mut names = corpus.names(BEIJING);
    let mut targets = BTreeMap::<EntryId, EntryId>::new();
    for [own, national] in mapping {
        let find = |index: usize, code| corpus.catalogs[index].find_code(code);
        if let (Some(own), Some(national)) = (find(BEIJING, own), find(NATIONAL, national)) {
            targets.insert(own, corpus.catalogs[NATIONAL].most_specific(national));
            corpus.counterparts.link((BEIJING, own), (NATIONAL, national));
        }
    }
    for name in &mut names {
        name.entries[NATIONAL] = targets.get(&name.own_entries()[0]).map(|id| vec![*id]);
    }
    names
}

/// The phrasings with codes of the built-in or the PUMCH catalog, less those that are overruled.
fn standard_phrases(corpus: &Corpus, kb: &Path) -> Result<Vec<Example>> {
    // Where two phrasings have one text, the later, finer label wins.
    let rows = phrases::read(&kb.join("phrases"), Split::Train)?;
    let rows = BTreeMap::from_iter(rows.into_iter().map(|row| (row.text.clone(), row)));
    let (fine, standard): (Vec<_>, Vec<_>) =
        rows.into_values().partition(|row| row.labels.iter().any(|label| label.is_fine(&SYSTEM)));
    let mut examples = [corpus.rows(&standard, BUILTIN), corpus.rows(&fine, PUMCH)].concat();
    examples.retain(|one| {
        !corpus.counterparts.is_overruled(&one.chars(), one.labelled_in, one.own_entries())
    });
    Ok(examples)
}

/// Yidu-N7K gives a lens put in at cataract extraction the unspecified 13.70, where the
/// classification says 13.71. Such a pair keeps that way in its own catalog, and teaches no other.
fn with_one_stage_lens(corpus: &Corpus, mut pair: Example) -> Example {
    let code = |id: &EntryId| corpus.catalogs[PUMCH].code(*id);
    let codes: Vec<_> = pair.own_entries().iter().map(|id| code(id).to_string()).collect();
    let has_extraction = codes.iter().any(|code| ("13.1".."13.64").contains(&code.as_str()));
    if has_extraction && codes.iter().any(|code| code == "13.70") {
        let row = Labelled::coded(&pair.text, &codes.join(",").replace("13.70", "13.71"));
        let mended = corpus.counterparts.carry(corpus.rows(&[row], BUILTIN)).pop();
        for catalog in [BUILTIN, NATIONAL, BEIJING] {
            pair.entries[catalog] = mended.as_ref().and_then(|one| one.entries[catalog].clone());
        }
    }
    pair
}
