//! Examples that give a tumour both its site and its morphology.

use crate::{
    catalog::{Catalog, EntryId},
    diagnosis::{MORPHOLOGY, SYSTEM},
    train::data::corpus::{Corpus, Example},
};
use rand::prelude::*;

/// The texts that are made for each site.
const EACH_SITE: usize = 12;

/// What ends the names of the sites of one behaviour, the behaviour's digit, and what a doctor
/// writes in its place when no histology is known.
const BEHAVIOURS: [(&str, &str, &[&str]); 4] = [
    ("继发恶性肿瘤", "/6", &[]),
    ("恶性肿瘤", "/3", &["mt", "恶性占位"]),
    ("良性肿瘤", "/0", &["良性肿物"]),
    ("原位癌", "/2", &[]),
];
const GRADES: &[&str] = &["", "", "", "", "低分化", "中分化", "高分化", "中-低分化"];
const STAGES: &[&str] =
    &["", "", "", "", "", "iv期", "iiia期", "iib期", "(pt2n0m0)", "晚期", "t1n0m0 ia期"];

fn morphologies(catalog: &Catalog) -> impl Iterator<Item = EntryId> + use<> {
    SYSTEM
        .categories
        .find(MORPHOLOGY)
        .map(|category| catalog.category(category))
        .into_iter()
        .flatten()
}

/// Each site's name with histologies of its behaviour: 胃窦恶性肿瘤 gives 胃窦低分化腺癌. The
/// histologies in `real` examples are drawn more often.
pub fn composed(corpus: &Corpus, index: usize, real: &[Example]) -> Vec<Example> {
    let (catalog, mut rng) = (&corpus.catalogs[index], StdRng::seed_from_u64(0));
    let attested = real.iter().flat_map(|example| example.entries[index].iter().flatten().copied());
    // Other histologies, such as a lymphoma's, decide the code whatever the site.
    let is_epithelial = |id: &EntryId| {
        ("M801".."M858").contains(&catalog.entry(*id).code.as_str())
            && !catalog.entry(*id).code.contains('.')
    };
    let histologies: Vec<_> = morphologies(catalog).chain(attested).filter(is_epithelial).collect();
    let mut examples = Vec::new();
    for (ending, digit, vague) in BEHAVIOURS {
        let fitting = histologies.iter().filter(|id| catalog.entry(**id).code.ends_with(digit));
        let fitting: Vec<_> = fitting.collect();
        for id in catalog.ids().filter(|id| catalog.is_answer(*id)) {
            let name = String::from_iter(catalog.key(id));
            let is_site = |site: &&str| {
                (1..7).contains(&site.chars().count())
                    && !site.contains(['继', '的', '性', '和', '后'])
                    && ("C00".."D37").contains(&catalog.code(id).as_str())
            };
            let Some(site) = name.strip_suffix(ending).filter(is_site) else { continue };
            for histology in fitting.choose_multiple(&mut rng, EACH_SITE) {
                let mut around = |words: &[&'static str]| {
                    if digit == "/3" { words[rng.random_range(0..words.len())] } else { "" }
                };
                let (grade, stage) = (around(GRADES), around(STAGES));
                let text = format!("{site}{grade}{}{stage}", catalog.entry(**histology).name);
                examples.push(corpus.labelled(&text, vec![id, **histology], index));
            }
            let vague = vague.iter();
            examples.extend(vague.map(|v| corpus.labelled(&format!("{site}{v}"), vec![id], index)));
        }
    }
    examples
}

/// Gives a neoplasm whose text names a histology that morphology too, in each catalog that has it.
pub fn add_morphologies(corpus: &Corpus, examples: &mut [Example]) {
    for (index, catalog) in corpus.catalogs.iter().enumerate() {
        let Some(category) = morphologies(catalog).next().map(|id| catalog.category_of(id)) else {
            continue;
        };
        for example in examples.iter_mut() {
            let text = example.chars();
            let Some(entries) = &mut example.entries[index] else { continue };
            let [site] = entries[..] else { continue };
            if !("C00".."D49").contains(&catalog.code(site).as_str())
                || text.ends_with(&['肿', '瘤'])
            {
                continue;
            }
            let mut endings = (0..text.len()).flat_map(|start| catalog.named(&text[start..]));
            let morphology = endings.find(|id| catalog.category_of(**id) == category);
            entries.extend(morphology.filter(|id| catalog.key(**id) != catalog.key(site)));
        }
    }
}
