//! Everyday disease names from MONDO, DOID, HP and EFO, tied to MeSH concepts.
//!
//! An entry takes the concept that it cross-references, else the one that already has its name.
//! Failing both, its terms become *narrower* terms of its nearest ancestor's concept.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::mesh::Concepts;

/// How far up the hierarchy a narrower term may be carried.
const MAX_ANCESTRY: usize = 3;
/// Longer labels are definitions, which no author writes out.
const MAX_WORDS: usize = 7;
/// "Disease" and "Syndrome", which say nothing about their descendants.
const CATCH_ALLS: [&str; 2] = ["D004194", "D013577"];

struct Entry {
    /// The label, then its synonyms.
    terms: Vec<String>,
    /// Indices of other entries.
    parents: Vec<usize>,
    concepts: Vec<String>,
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn read(json: &str, concepts: &Concepts, entries: &mut Vec<Entry>) -> serde_json::Result<()> {
    let records: Vec<Value> = serde_json::from_str(json)?;
    let ids = records.iter().map(|record| record["id"].as_str().unwrap_or_default());
    let indices: HashMap<&str, usize> = ids.zip(entries.len()..).collect();
    for record in &records {
        let references = record["xrefs"].as_array().into_iter().flatten();
        let mesh_ids = references
            .filter(|reference| {
                matches!(reference["namespace"].as_str(), Some("MESH" | "MeSH" | "MSH"))
            })
            .filter_map(|reference| reference["id"].as_str());
        entries.push(Entry {
            terms: record["name"]
                .as_str()
                .into_iter()
                .chain(strings(&record["synonyms"]))
                .map(String::from)
                .collect(),
            parents: strings(&record["relations"]["is_a"])
                .filter_map(|id| indices.get(id).copied())
                .collect(),
            concepts: mesh_ids.filter(|id| concepts.contains_key(*id)).map(String::from).collect(),
        });
    }
    Ok(())
}

/// The same for terms that differ only in case, punctuation or word order.
fn fingerprint(term: &str) -> String {
    let lower = term.to_lowercase();
    let mut words: Vec<_> = lower.split([' ', ',', '-']).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words.join(" ")
}

fn is_usable(term: &str) -> bool {
    let is_acronym = term.len() == 3 && !term.contains(char::is_lowercase);
    (term.len() > 3 || is_acronym)
        && term.split(' ').count() <= MAX_WORDS
        && !term.contains(['(', '[', '\t', '\n'])
        && !term.starts_with("obsolete")
}

fn ancestor_concept<'a>(entry: &Entry, entries: &'a [Entry]) -> Option<&'a String> {
    let mut generation = entry.parents.clone();
    for _ in 0..MAX_ANCESTRY {
        let mut concepts = generation.iter().flat_map(|&index| &entries[index].concepts);
        if let Some(concept) = concepts.find(|id| !CATCH_ALLS.contains(&id.as_str())) {
            return Some(concept);
        }
        generation = generation.iter().flat_map(|&index| entries[index].parents.clone()).collect();
    }
    None
}

/// Adds the terms of `ontologies`, each in INDRA's JSON form, to `concepts`.
pub fn add_terms(concepts: &mut Concepts, ontologies: &[String]) -> serde_json::Result<()> {
    let mut entries = Vec::new();
    for json in ontologies {
        read(json, concepts, &mut entries)?;
    }

    let mut owners: HashMap<String, String> = HashMap::new();
    let mut seen: HashSet<(String, String)> = HashSet::new();
    for (id, concept) in concepts.iter() {
        for (_, term) in &concept.terms {
            owners.entry(fingerprint(term)).or_insert_with(|| id.clone());
            seen.insert((id.clone(), term.to_lowercase()));
        }
    }
    for entry in &entries {
        if let (Some(label), Some(id)) = (entry.terms.first(), entry.concepts.first()) {
            owners.entry(fingerprint(label)).or_insert_with(|| id.clone());
        }
    }
    for entry in entries.iter_mut().filter(|entry| entry.concepts.is_empty()) {
        let owner = entry.terms.first().and_then(|label| owners.get(&fingerprint(label)));
        entry.concepts.extend(owner.cloned());
    }

    let mut add = |id: &String, source: char, term: &String| {
        if is_usable(term) && seen.insert((id.clone(), term.to_lowercase())) {
            concepts
                .entry(id.clone())
                .and_modify(|concept| concept.terms.push((source, term.clone())));
        }
    };
    // Labels go first, so that a term that is one ontology's label and another's synonym is a label.
    for (source, skipped, taken) in [('L', 0, 1), ('O', 1, usize::MAX)] {
        for entry in &entries {
            for term in entry.terms.iter().skip(skipped).take(taken) {
                entry.concepts.iter().for_each(|id| add(id, source, term));
            }
        }
    }
    for entry in entries.iter().filter(|entry| entry.concepts.is_empty()) {
        if let Some(id) = ancestor_concept(entry, &entries) {
            // An acronym of a rare subtype is far more often something else.
            let spelled_out = entry.terms.iter().filter(|term| term.contains(char::is_lowercase));
            spelled_out.for_each(|term| add(id, 'B', term));
        }
    }
    Ok(())
}
