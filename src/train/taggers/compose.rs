//! Composes notes from written lines and names of diseases.
//!
//! Both corpora are abstracts. A model of them alone is unsure of a name that stands in a bullet or
//! opens a short sentence, and of symptoms that the abstracts' annotators passed over.

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use super::rename::in_running_case;
use crate::disease::Source;
use crate::disease::pubtator::{Annotation, Article};
use crate::disease::vocabulary::Vocabulary;

const CONTEXTS: &str = include_str!("../../../kb/diseases/contexts.txt");
const MAX_LINES: usize = 6;
/// The shares of notes that are written all in capitals, and of lines that start without one.
const SHOUTED_SHARE: f64 = 0.08;
const SMALL_START_SHARE: f64 = 0.3;

/// Each note has its whole text in its title.
pub(super) fn notes(count: usize, vocabulary: &Vocabulary) -> Vec<Article> {
    let mut random = SmallRng::seed_from_u64(1);
    let contexts: Vec<&str> = CONTEXTS.lines().filter(|line| !line.starts_with('#')).collect();
    let names = |sources: &[Source]| -> Vec<String> {
        let terms = vocabulary.terms.all().iter().filter(|term| {
            sources.contains(&term.source) && !vocabulary.concept(term.concept).is_supplementary()
        });
        let texts = terms.map(|term| vocabulary.terms.text(term));
        let written = texts.filter(|text| !text.contains([',', '(', '.']) && text.len() < 35);
        written.map(|text| in_running_case(&text, vocabulary)).collect()
    };
    let lists =
        [&[Source::Lexicon][..], &[Source::Name], &[Source::Synonym, Source::OntologyLabel]];
    let lists = lists.map(names);
    let note = |_| {
        let mut note = Article::default();
        for _ in 0..random.random_range(1..=MAX_LINES) {
            let mut parts = contexts.choose(&mut random).copied().unwrap_or_default().split("{}");
            let lead = parts.next().unwrap_or_default();
            let mut opens_line = !lead.contains(char::is_alphabetic);
            note.title += lead;
            for part in parts {
                let list = lists.choose(&mut random).and_then(|list| list.choose(&mut random));
                let mut name = list.cloned().unwrap_or_default();
                if std::mem::take(&mut opens_line) && !random.random_bool(SMALL_START_SHARE) {
                    name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
                }
                let start = note.title.chars().count();
                let end = start + name.chars().count();
                note.annotations.push(Annotation {
                    start,
                    end,
                    ids: Vec::new(),
                    parts: Vec::new(),
                });
                note.title.extend([&name, part]);
            }
            note.title.push('\n');
        }
        if random.random_bool(SHOUTED_SHARE) {
            note.title.make_ascii_uppercase();
        }
        note
    };
    (0..count).map(note).collect()
}
