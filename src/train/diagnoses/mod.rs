//! The diagnosis model's recipe: its catalogs, its sources and their shares.

mod files;
mod surroundings;
mod tumours;

use super::{
    chooser::Trial,
    data::{
        corpus::{Corpus, Example, MadeUp},
        files::Folder,
        index,
        noise::Noise,
        siblings,
    },
    stages::Recipe,
};
use crate::{
    catalog::{Catalog, EntryId},
    coder::model::wordings::Lexicon,
    diagnosis::{self, MORPHOLOGY, SYSTEM, is_morphology},
    eval::{
        labelled::{self, Grain, Labelled},
        phrases::{self, Split},
    },
};
use anyhow::Result;
use files::Files;
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

/// Positions in [`Corpus::catalogs`].
const BUILTIN: usize = 0;
const INSURANCE: usize = 1;
/// 医保版 with the vocabulary's morphologies, as a hospital has it that loads both tables.
const WITH_MORPHOLOGY: usize = 2;
const CLINICAL: usize = 3;
const BEIJING: usize = 4;
const VOCABULARY: usize = 5;

/// Everything that the shipped model is trained and calibrated on.
pub fn recipe(data: &Path, kb: &Path) -> Result<Recipe> {
    let (files, own_kb) = (Files(Folder(data)), kb.join(SYSTEM.name));
    let mut corpus = catalogs(&files)?;
    corpus.catalog_shares = vec![2.0, 4.0, 0.6, 0.4, 0.5, 4.0];
    corpus.made_up = MadeUp { lists: 190, recombined: 35, restated: 5, gibberish: 2 };
    corpus.longest_part = 2;

    let (mut cdn, held_out) = files.cdn(&corpus.catalogs[VOCABULARY])?;
    // One label in twenty is outside the vocabulary. Its row teaches the others, in that catalog.
    let mut partial: Vec<_> =
        cdn.extract_if(.., |row| row.labels.iter().any(|label| label.code.is_none())).collect();
    partial.iter_mut().for_each(|row| row.labels.retain(|label| label.code.is_some()));
    partial.retain(|row| !row.labels.is_empty());
    let [cdn, partial] = [cdn, partial].map(|rows| corpus.unordered_rows(&rows, VOCABULARY));
    let written = phrasings(&corpus, &phrases::read(&own_kb.join("phrases"), Split::Train)?);
    corpus.counterparts.trust(VOCABULARY, &cdn, 0.6);
    corpus.counterparts.trust(INSURANCE, &written, 0.8);
    let written = corpus.counterparts.carry(written);
    corpus.counterparts.trust(BUILTIN, &written, 0.85);

    let carry = |examples| corpus.counterparts.carry(examples);
    let names = |catalog: usize, is_wanted: &dyn Fn(&Example) -> bool| {
        let mut names = with_aliases(&corpus, catalog);
        names.retain(is_wanted);
        let mut names = carry(names);
        tumours::add_morphologies(&corpus, &mut names);
        names
    };
    let is_new = |name: &Example| corpus.catalogs[INSURANCE].named(&name.chars()).is_empty();
    let cdn = carry(cdn);
    let untidy = phrases::read(&own_kb.join("phrases-regional"), Split::Train)?;
    let untidy = carry(corpus.rows(&untidy, VOCABULARY));
    let mut tumours = tumours::composed(&corpus, VOCABULARY, &cdn);
    tumours.extend(tumours::composed(&corpus, WITH_MORPHOLOGY, &written));
    let mut index = corpus.rows(&index::read(&data.join("indexes/icd10.csv"))?, BUILTIN);
    index.retain(|term| !corpus.catalogs[BUILTIN].is_heading(term.own_entries()[0]));
    let mut index = carry(index);
    tumours::add_morphologies(&corpus, &mut index);
    let uncoded = no_diagnoses(&files, kb, Split::Train)?;
    // The examples, their share, how much they are reworded, and their weight in made-up lists.
    let sources = [
        (siblings::carry_over(&corpus, &cdn, VOCABULARY), 25, 0.3, 0),
        (siblings::carry_over(&corpus, &written, INSURANCE), 25, 0.3, 0),
        (cdn, 120, 0.6, 10),
        (untidy, 150, 0.5, 3),
        (partial, 8, 0.6, 0),
        (written, 170, 0.5, 3),
        (carry(tumours), 30, 0.6, 1),
        (names(VOCABULARY, &|_| true), 120, 1.0, 1),
        (names(INSURANCE, &|_| true), 90, 1.0, 0),
        (names(CLINICAL, &is_new), 10, 1.0, 0),
        (names(BEIJING, &is_new), 10, 1.0, 0),
        (names(BUILTIN, &|_| true), 12, 1.0, 0),
        (index, 20, 0.3, 0),
        (uncoded.iter().map(|row| corpus.uncoded(&row.text)).collect(), 25, 0.0, 0),
    ];
    for (examples, share, rewording, in_lists) in sources {
        corpus.add(examples, share, rewording, in_lists);
    }

    let written = phrases::read(&own_kb.join("phrases"), Split::Validation)?;
    corpus.validation = vec![
        ("CHIP-CDN", corpus.unordered_rows(&held_out, VOCABULARY)),
        ("phrasings", phrasings(&corpus, &written)),
    ];
    let uncoded = no_diagnoses(&files, kb, Split::Validation)?;
    let fresh = labelled::read(&own_kb.join("validation.tsv"), &corpus.catalogs[INSURANCE])?;
    let untidy = phrases::read(&own_kb.join("phrases-regional"), Split::Validation)?;
    let trials = trials(&corpus, &files, [held_out, untidy, fresh, uncoded])?;
    let noise = Noise::read(&own_kb, &corpus, surroundings::SURROUNDINGS)?;
    let lexicons = vec![
        lexicon(&corpus, &own_kb.join("phrases"), [INSURANCE, WITH_MORPHOLOGY])?,
        lexicon(&corpus, &own_kb.join("phrases-regional"), [VOCABULARY, BEIJING])?,
    ];
    Ok(Recipe { corpus, noise, trials, lexicons })
}

/// The training phrasings of a folder, whose full codes are those of two catalogs.
fn lexicon(corpus: &Corpus, folder: &Path, catalogs: [usize; 2]) -> Result<Lexicon> {
    let mut texts = BTreeMap::<String, BTreeSet<String>>::new();
    for row in phrases::read(folder, Split::Train)? {
        let codes: Vec<_> = row.labels.into_iter().filter_map(|label| label.code).collect();
        texts.entry(codes.join(",")).or_default().insert(SYSTEM.prepare(&row.text).text());
    }
    let row = |(codes, texts)| format!("{codes}\t{}\n", Vec::from_iter(texts).join("|"));
    let styles = catalogs.map(|index| corpus.catalogs[index].style()).to_vec();
    Ok(Lexicon { styles, rows: texts.into_iter().map(row).collect() })
}

/// A corpus of the catalogs, with the entries linked that stand for each other.
fn catalogs(files: &Files) -> Result<Corpus> {
    let (insurance, vocabulary) = (files.insurance()?, files.vocabulary()?);
    let morphologies = vocabulary.entries().iter().filter(|entry| is_morphology(&entry.code));
    let both = insurance.entries().iter().chain(morphologies).cloned().collect();
    let ((clinical, from_clinical), (beijing, from_beijing)) =
        (files.clinical()?, files.beijing()?);
    let both = Catalog::of(&SYSTEM, both)?;
    let mut corpus =
        Corpus::new(vec![diagnosis::catalog(), insurance, both, clinical, beijing, vocabulary]);
    let Corpus { catalogs, counterparts, .. } = &mut corpus;
    counterparts.optional = SYSTEM.categories.find(MORPHOLOGY);
    counterparts.implied = "性症病的".chars().collect();
    let mut link = |(own, id): (usize, EntryId), code: &str| {
        for national in [INSURANCE, WITH_MORPHOLOGY].into_iter().filter(|other| *other != own) {
            if let Some(other) = catalogs[national].find_code(code) {
                counterparts.link((own, id), (national, other));
            }
        }
    };
    for (id, entry) in catalogs[INSURANCE].ids().zip(catalogs[INSURANCE].entries()) {
        link((INSURANCE, id), &entry.code);
    }
    for (catalog, mapping) in [(CLINICAL, from_clinical), (BEIJING, from_beijing)] {
        for [own, national] in &mapping {
            let Some(id) = catalogs[catalog].find_code(own) else { continue };
            link((catalog, id), national);
            // The vocabulary is an earlier 北京版, whose codes have moved more than its names.
            let earlier = catalogs[VOCABULARY].named(catalogs[catalog].key(id)).iter();
            let mut earlier =
                earlier.filter(|id| !is_morphology(&catalogs[VOCABULARY].entry(**id).code));
            if let Some(earlier) = earlier.next().filter(|_| catalog == BEIJING) {
                link((VOCABULARY, *earlier), national);
            }
        }
    }
    for code in files.grey()? {
        let places =
            [INSURANCE, WITH_MORPHOLOGY].map(|at| Some((at, catalogs[at].find_code(&code)?)));
        counterparts.last_resorts.extend(places.into_iter().flatten());
    }
    Ok(corpus)
}

/// The examples of phrasings. They are labelled in 医保版, and keep their morphologies beside that.
fn phrasings(corpus: &Corpus, rows: &[Labelled]) -> Vec<Example> {
    let catalog = &corpus.catalogs[WITH_MORPHOLOGY];
    let example = |row: &Labelled| {
        let row = std::slice::from_ref(row);
        let is_tumour = row[0].labels.iter().filter_map(|l| l.code.as_deref()).any(is_morphology);
        if !is_tumour {
            return corpus.rows(row, INSURANCE).pop();
        }
        let mut example =
            corpus.counterparts.carry(corpus.unordered_rows(row, WITH_MORPHOLOGY)).pop()?;
        let codes = example.own_entries().iter().map(|id| &catalog.entry(*id).code);
        let sites: Vec<_> =
            codes.filter_map(|code| corpus.catalogs[INSURANCE].find_code(code)).collect();
        // Half stay where they were labelled, so that both catalogs see enough tumours.
        if crc32fast::hash(example.text.as_bytes()) & 64 == 0 {
            example.labelled_in = INSURANCE;
        }
        example.entries[INSURANCE] = Some(sites);
        Some(example)
    };
    rows.iter().filter_map(example).collect()
}

/// A catalog's final names, and those in their square brackets: 多发性神经病[周围神经炎].
fn with_aliases(corpus: &Corpus, index: usize) -> Vec<Example> {
    let (catalog, mut names) = (&corpus.catalogs[index], corpus.names(index));
    names.retain(|name| !catalog.is_heading(name.own_entries()[0]));
    let aliases = |name: &Example| -> Option<Vec<Example>> {
        let id = name.own_entries()[0];
        let (main, others) = catalog.entry(id).name.strip_suffix(']')?.split_once('[')?;
        // A short one replaces only the last word.
        let others =
            others.split('/').filter(|other| other.chars().count() > 3 || other.is_ascii());
        Some(others.chain([main]).map(|text| corpus.labelled(text, vec![id], index)).collect())
    };
    let mut aliases: Vec<_> = names.iter().filter_map(aliases).flatten().collect();
    aliases.retain(|alias| catalog.named(&alias.chars()).is_empty());
    [names, aliases].concat()
}

/// Drugs, procedures and other texts that have no code here.
fn no_diagnoses(files: &Files, kb: &Path, split: Split) -> Result<Vec<Labelled>> {
    let mut rows = phrases::read(&kb.join("diagnoses/not-diagnoses.txt"), split)?;
    let procedures = phrases::read(&kb.join("procedures/phrases"), split)?.into_iter().step_by(12);
    let mut texts: Vec<_> = procedures.map(|row| row.text).collect();
    if split == Split::Train {
        texts.extend(files.0.entities(&["药物"])?);
    }
    // Therapies, dialysis and deliveries are also reasons for a stay, with codes of their own.
    texts.retain(|text| !text.contains(['疗', '析', '产', '娩']) && !text.contains("术后"));
    rows.extend(texts.iter().map(|text| Labelled::coded(text, "")));
    Ok(rows)
}

/// The validation rows, in each catalog that they can be judged in. The `fresh` ones were written
/// apart from the phrasings, whose held-out rows have near copies in training.
fn trials(
    corpus: &Corpus,
    files: &Files,
    [cdn, untidy, fresh, uncoded]: [Vec<Labelled>; 4],
) -> Result<Vec<Trial>> {
    let grey = files.grey()?;
    let settled =
        |index: usize| Arc::new(corpus.catalogs[index].with_grey(grey.iter().map(String::as_str)));
    let written = corpus.counterparts.carry(corpus.validation[1].1.clone());
    let carried = |index: usize| -> Vec<_> {
        let row = |example: &Example| {
            let ids = example.entries[index].as_ref()?.iter();
            let codes: Vec<_> = ids.map(|id| &*corpus.catalogs[index].entry(*id).code).collect();
            Some(Labelled::coded(&example.text, &codes.join(",")))
        };
        written.iter().filter_map(row).chain(uncoded.iter().cloned()).step_by(5).collect()
    };
    let fresh = [fresh, uncoded.clone()].concat();
    let trial = |rows, catalog, grain, is_real, precision| Trial {
        rows,
        catalog,
        grain,
        is_real,
        precision,
    };
    let own = |index: usize| corpus.catalogs[index].clone();
    // CHIP-CDN's labels are too uneven for the precision that the others get.
    Ok(vec![
        trial(cdn, own(VOCABULARY), Grain::Entry, true, 0.75),
        trial(untidy.into_iter().step_by(2).collect(), own(VOCABULARY), Grain::Entry, false, 0.9),
        trial(
            fresh.iter().step_by(2).cloned().collect(),
            own(BUILTIN),
            Grain::Standard,
            false,
            0.97,
        ),
        trial(fresh, settled(INSURANCE), Grain::Entry, false, 0.97),
        trial(carried(INSURANCE), settled(INSURANCE), Grain::Entry, false, 0.95),
        trial(carried(BUILTIN), own(BUILTIN), Grain::Entry, false, 0.95),
        trial(carried(BEIJING), own(BEIJING), Grain::Entry, false, 0.95),
        trial(carried(WITH_MORPHOLOGY), settled(WITH_MORPHOLOGY), Grain::Entry, false, 0.95),
    ])
}
