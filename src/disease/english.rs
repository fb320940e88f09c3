//! General knowledge of English words, which stands in for a lemmatizer and a part-of-speech tagger.

use rustc_hash::FxHashMap;

use super::words::{Key, Normalizer, hash};

/// Inflections, each with the ending of its base form.
#[rustfmt::skip]
const INFLECTIONS: [(&str, &str); 10] = [
    ("", ""), ("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""), ("ied", "y"),
    ("ing", "e"), ("ing", ""), ("ly", ""),
];

/// What WordNet says of a word, as hashes. All zero for a word that it lacks.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WordClass {
    pub lemma: u32,
    /// The parts of speech that the lemma can be, and the inflection that the word carries.
    pub parts_of_speech: u32,
    /// The coarse meaning of the noun: body part, substance, illness and so on.
    pub kind: u32,
}

pub(crate) struct English {
    pub normalizer: Normalizer,
    /// The place in `classes` of each lemma.
    pub(super) lemmas: FxHashMap<u32, u16>,
    /// Parts of speech and a kind.
    pub(super) classes: Vec<(u32, u32)>,
    /// The MeSH tree, by exact key, of things that are not diseases.
    pub(super) other_terms: FxHashMap<u64, u8>,
}

impl English {
    pub fn class(&self, folded: &str) -> WordClass {
        let class = INFLECTIONS.iter().find_map(|(inflection, ending)| {
            let lemma = hash(&[folded.strip_suffix(inflection)?, ending].concat());
            let &(parts_of_speech, kind) =
                self.classes.get(usize::from(*self.lemmas.get(&lemma)?))?;
            Some(WordClass { lemma, parts_of_speech: parts_of_speech ^ hash(inflection), kind })
        });
        class.unwrap_or_default()
    }

    /// The letter of the MeSH tree (A anatomy, D chemicals, E techniques…) of a non-disease term.
    pub fn other_tree(&self, key: Key) -> Option<u8> {
        self.other_terms.get(&key.exact()).copied()
    }
}
