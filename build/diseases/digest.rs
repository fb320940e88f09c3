//! Turns the sources' files into the text files of the pack, which `src/disease/pack.rs` describes.

use std::fmt::Write;

use anyhow::Result;

use super::{mesh, ontologies, wordnet};

/// The pack's derived files, by name. The arguments read a file of INDRA and of WordNet.
pub fn files(
    mut indra: impl FnMut(&str) -> Result<String>,
    mut wordnet: impl FnMut(&str) -> Result<String>,
) -> Result<[(&'static str, String); 4]> {
    let descriptors = indra("mesh_id_label_mappings.tsv")?;
    let mut concepts = mesh::concepts(&descriptors, &indra("mesh_supp_id_label_mappings.tsv")?);
    let other_terms = mesh::other_terms(&descriptors, &concepts);
    let ontologies = ["doid.json", "mondo.json", "hp.json", "efo.json"].map(&mut indra);
    ontologies::add_terms(&mut concepts, &ontologies.into_iter().collect::<Result<Vec<_>>>()?)?;

    let mut vocabulary = String::new();
    for (id, concept) in &concepts {
        write!(vocabulary, "{id}\t{}", concept.trees.join("|"))?;
        for (source, term) in &concept.terms {
            write!(vocabulary, "\t{source}{term}")?;
        }
        vocabulary.push('\n');
    }

    let noun_data = wordnet("data.noun")?;
    let nouns = wordnet::Nouns::read(&noun_data);
    let indices = ["index.noun", "index.verb", "index.adj", "index.adv"].map(wordnet);
    Ok([
        ("vocabulary.tsv", vocabulary),
        ("other-terms.txt", other_terms),
        ("word-classes.tsv", nouns.word_classes(&indices.into_iter().collect::<Result<Vec<_>>>()?)),
        ("wordnet-synonyms.tsv", nouns.illness_synonyms()),
    ])
}
