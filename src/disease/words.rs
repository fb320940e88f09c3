//! Normal forms of words and phrases: what two spellings must share to match.

use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::tokens;
use crate::tagger::Feature;

/// Longer runs of capitals are shouted words.
const MAX_ACRONYM_BYTES: usize = 6;

/// Endings that turn one part of speech into another, with what replaces them. The first one that
/// leaves enough of the word applies.
#[rustfmt::skip]
const DERIVATIONS: [(&str, &str); 30] = [
    ("otic", "os"), ("ytic", "ys"), ("ptic", "ps"), ("stic", "s"), ("icity", ""), ("ically", ""),
    ("ical", ""), ("ation", ""), ("ated", ""), ("ative", ""), ("ency", "ent"), ("ence", "ent"),
    ("ness", ""), ("ity", ""), ("ism", ""), ("ion", ""), ("ive", ""), ("ing", ""), ("ous", ""),
    ("ial", ""), ("ium", ""), ("ed", ""), ("ic", ""), ("ia", ""), ("al", ""), ("is", ""),
    ("us", ""), ("y", ""), ("e", ""), ("a", ""),
];

/// A word that counts in a name: neither punctuation nor a stop word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Word {
    /// The same across case, accents, number and British spelling.
    pub stem: u32,
    /// The same, too, for derived forms ("ischemic", "ischemia") and equivalents ("renal", "kidney").
    pub root: u32,
    /// Set for an acronym, which alone must match in its own case: "AIDS" is not "aids".
    pub acronym: Option<u32>,
}

/// Identifies a phrase, at two strengths. It grows word by word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    stems: Feature,
    sole_acronym: Option<u32>,
    roots: u64,
}

impl Key {
    pub const EMPTY: Self = Self { stems: Feature::new(""), sole_acronym: None, roots: 0 };

    pub fn of<'a>(words: impl IntoIterator<Item = &'a Word>) -> Self {
        words.into_iter().fold(Self::EMPTY, Self::then)
    }

    pub fn then(self, word: &Word) -> Self {
        Self {
            stems: self.stems.with(word.stem),
            sole_acronym: word.acronym.filter(|_| self.roots == 0),
            roots: self.roots.wrapping_add(Self::EMPTY.stems.with(word.root).key()),
        }
    }

    /// Equal for the same stems in the same order.
    pub fn exact(self) -> u64 {
        self.sole_acronym.map_or(self.stems.key(), u64::from)
    }

    /// Equal for the same roots in any order.
    pub fn loose(self) -> u64 {
        self.sole_acronym.map_or(self.roots, u64::from)
    }

    pub fn is_acronym(self) -> bool {
        self.sole_acronym.is_some()
    }
}

pub(crate) fn hash(text: &str) -> u32 {
    Feature::new(text).id()
}

/// Lower case, without accents.
pub(crate) fn fold(token: &str) -> String {
    if token.is_ascii() {
        return token.to_ascii_lowercase();
    }
    let letters = token.nfkd().filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase);
    let plain = letters.map(|c| match c {
        '’' => '\'',
        '‐'..='–' => '-',
        _ => c,
    });
    plain.collect()
}

/// `strip_suffix` for walking a table of endings, most of which fail on their last letter.
fn without_ending<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
    let last_agrees = word.as_bytes().last() == ending.as_bytes().last();
    last_agrees.then(|| word.strip_suffix(ending)).flatten()
}

/// The singular, in American spelling, of a folded word.
pub(crate) fn stem(folded: &str) -> String {
    #[rustfmt::skip]
    const SAME: [(&str, &str); 10] = [
        ("i", "1"), ("ii", "2"), ("iii", "3"), ("iv", "4"), ("vi", "6"), ("vii", "7"), ("viii", "8"),
        ("α", "alpha"), ("β", "beta"), ("γ", "gamma"),
    ];
    #[rustfmt::skip]
    const PLURALS: [(&str, &str); 12] = [
        ("ss", "ss"), ("us", "us"), ("is", "is"), ("ies", "y"), ("sses", "ss"), ("oses", "osis"),
        ("yses", "ysis"), ("stases", "stasis"), ("shes", "sh"), ("xes", "x"), ("ae", "a"), ("s", ""),
    ];
    if folded.len() <= 4 {
        if let Some((_, same)) = SAME.iter().find(|(form, _)| *form == folded) {
            return (*same).into();
        }
        if folded.len() < 4 {
            return folded.into();
        }
    }
    let singular = PLURALS
        .iter()
        .find_map(|(plural, singular)| Some([without_ending(folded, plural)?, singular].concat()));
    let mut stem = singular.unwrap_or_else(|| folded.into());
    for (british, american) in
        [("ae", "e"), ("oe", "e"), ("our", "or"), ("isation", "ization"), ("ised", "ized")]
    {
        if stem.len() > 4 && stem.as_bytes().windows(2).any(|pair| pair == &british.as_bytes()[..2])
        {
            stem = stem.replace(british, american);
        }
    }
    stem
}

fn root(stem: &str) -> u32 {
    const SHORTEST: usize = 4;
    let stripped = DERIVATIONS.iter().find_map(|(ending, replacement)| {
        let base = without_ending(stem, ending).filter(|base| base.len() >= SHORTEST)?;
        Some(hash(&[base, replacement].concat()))
    });
    stripped.unwrap_or_else(|| hash(stem))
}

/// The acronym that `token` is, without a plural "s".
pub(crate) fn acronym(token: &str) -> Option<&str> {
    let singular = token.strip_suffix('s').unwrap_or(token);
    let capitals = singular.bytes().filter(u8::is_ascii_uppercase).count();
    (capitals >= 2 && singular.len() <= MAX_ACRONYM_BYTES).then_some(singular)
}

/// Turns tokens into [`Word`]s.
pub(crate) struct Normalizer {
    /// From a root to the root that stands for its group.
    equivalents: FxHashMap<u32, u32>,
}

impl Normalizer {
    /// Reads groups of interchangeable words, one group a line.
    pub fn new(groups: &str) -> Self {
        let mut equivalents = FxHashMap::default();
        for group in groups.lines().filter(|line| !line.starts_with('#')) {
            let roots: Vec<u32> = group.split_whitespace().map(|word| root(&stem(word))).collect();
            equivalents.extend(roots.iter().map(|&member| (member, roots[0])));
        }
        Self { equivalents }
    }

    /// The word that `token`, whose folded form is `folded`, counts as.
    pub fn word(&self, token: &str, folded: &str) -> Option<Word> {
        let acronym = acronym(token);
        let is_stop_word = matches!(folded, "of" | "the" | "and" | "with" | "in" | "to" | "for")
            || (acronym.is_none() && matches!(folded, "on" | "by" | "an" | "at"));
        if is_stop_word || !token.starts_with(char::is_alphanumeric) {
            return None;
        }
        let stem = stem(folded);
        let root = root(&stem);
        Some(Word {
            stem: hash(&stem),
            root: self.equivalents.get(&root).copied().unwrap_or(root),
            acronym: acronym.map(hash),
        })
    }

    pub fn phrase(&self, text: &str) -> Vec<Word> {
        let tokens = tokens::split(text).map(|range| &text[range]);
        tokens.filter_map(|token| self.word(token, &fold(token))).collect()
    }
}

/// A [`Normalizer`] for bulk work, which analyses each distinct token once.
pub(crate) struct PhraseReader<'a> {
    normalizer: &'a Normalizer,
    known: FxHashMap<&'a str, Option<Word>>,
    words: Vec<Word>,
}

impl<'a> PhraseReader<'a> {
    pub fn new(normalizer: &'a Normalizer) -> Self {
        Self { normalizer, known: FxHashMap::default(), words: Vec::new() }
    }

    pub fn read(&mut self, text: &'a str) -> &[Word] {
        self.words.clear();
        for token in tokens::split(text).map(|range| &text[range]) {
            let analyse = || self.normalizer.word(token, &fold(token));
            self.words.extend(*self.known.entry(token).or_insert_with(analyse));
        }
        &self.words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_match_exactly_loosely_or_not_at_all() {
        let normalizer = Normalizer::new("kidney renal");
        for (one, other, exact, loose) in [
            ("Wilm's tumours", "Wilms Tumor", true, true),
            ("Sjögren’s anaemia type II", "sjogren anemia, type 2", true, true),
            ("ischemic kidneys", "ischaemia, renal", false, true),
            ("hepatitis A", "hepatitis", false, false),
            ("AIDS", "aids", false, false),
            ("UTIs", "UTI", true, true),
        ] {
            let [a, b] = [one, other].map(|text| Key::of(&normalizer.phrase(text)));
            assert_eq!((a.exact() == b.exact(), a.loose() == b.loose()), (exact, loose), "{one}");
        }
    }
}
