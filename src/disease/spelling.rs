//! Mends typing errors in names, and completes the words that a list cuts short.

use rustc_hash::FxHashMap;

use super::index::Source;
use super::token::Token;
use super::vocabulary::Vocabulary;
use super::words::{self, Key, Word, hash};

/// Shorter words are too often one letter from another, and longer ones are no words.
const LENGTHS: std::ops::Range<usize> = 5..40;
/// From this length a word is mended without the support of the words around it. One without a
/// capital, which is nobody's name, may be a letter shorter.
const LONG_WORD: usize = 7;
/// Consonants that are typed for one another, because they sound alike.
#[rustfmt::skip]
const SOUNDS: [(&str, &str); 11] = [
    ("ti", "si"), ("si", "ti"), ("c", "s"), ("s", "c"), ("z", "s"), ("s", "z"), ("k", "c"),
    ("k", "ch"), ("f", "ph"), ("n", "m"), ("xc", "cz"),
];
/// Prefixes that can share the rest of a word: "hypo- and hyperthyroidism".
#[rustfmt::skip]
const PREFIXES: [&str; 12] = [
    "hypo", "hyper", "micro", "macro", "brady", "tachy", "hemi", "para", "quadri", "tetra", "endo",
    "peri",
];
/// How far a name may reach on either side of a mended word, in tokens.
const REACH: usize = 4;

/// What `word` may have been meant as, if its first `kept` letters are right: a letter too many,
/// one typed too early or too late, a wrong vowel or a like sound, or a lost vowel, "h" or double
/// letter.
fn alternatives(word: &str, kept: usize) -> impl Iterator<Item = String> {
    (kept..word.len()).map(|at| word.split_at(at)).flat_map(|(head, tail)| {
        let (letter, rest) = tail.split_at(1);
        let moved = (1..=rest.len().min(2)).flat_map(move |by| {
            let (passed, end) = rest.split_at(by);
            let (first, last) = tail[..=by].split_at(by);
            [[head, passed, letter, end].concat(), [head, last, first, end].concat()]
        });
        let vowels = ["a", "e", "i", "o", "u", "y"];
        let replaced = vowels.into_iter().filter(move |_| vowels.contains(&letter));
        let inserted = vowels.into_iter().chain(["h", letter]);
        let sounded = SOUNDS.iter().filter_map(move |(typed, meant)| {
            Some([head, meant, tail.strip_prefix(typed)?].concat())
        });
        std::iter::once([head, rest].concat())
            .chain(moved)
            .chain(sounded)
            .chain(replaced.map(move |vowel| [head, vowel, rest].concat()))
            .chain(inserted.map(move |lost| [head, lost, tail].concat()))
    })
}

/// Whether a token is a word that neither English nor any term has.
fn is_strange(vocabulary: &Vocabulary, token: &Token) -> bool {
    let is_new = |word: Word| {
        word.acronym.is_none()
            && !vocabulary.terms.has_stem(word.stem)
            && vocabulary.english.other_tree(Key::of([&word])).is_none()
    };
    token.class.lemma == 0
        && LENGTHS.contains(&token.folded.len())
        && token.folded.bytes().all(|byte| byte.is_ascii_lowercase())
        && token.word.is_some_and(is_new)
}

fn read(vocabulary: &Vocabulary, spelling: &str) -> Option<Word> {
    vocabulary.english.normalizer.word(spelling, spelling)
}

/// Gives each strange token the word, one typing error away, with which it is part of a name.
pub(super) fn mend_names(vocabulary: &Vocabulary, tokens: &mut [Token]) {
    let mut known: FxHashMap<&str, Vec<Word>> = FxHashMap::default();
    for at in 0..tokens.len() {
        let token = &tokens[at];
        if !is_strange(vocabulary, token) {
            continue;
        }
        let meant = known.entry(token.text).or_insert_with(|| {
            let is_listed =
                |spelling: &String| vocabulary.terms.has_stem(hash(&words::stem(spelling)));
            let listed = alternatives(&token.folded, 1).filter(is_listed);
            listed.filter_map(|spelling| read(vocabulary, &spelling)).collect()
        });
        let words = |tokens: &[Token]| -> Vec<Word> {
            tokens.iter().filter_map(|token| token.word).collect()
        };
        let completes_name = |word: &&Word| {
            let before = words(&tokens[at.saturating_sub(REACH)..at]);
            let after = words(&tokens[at + 1..tokens.len().min(at + 1 + REACH)]);
            let spans =
                (0..=before.len()).flat_map(|from| (0..=after.len()).map(move |to| (from, to)));
            let is_long = token.folded.len() + usize::from(token.text == token.folded) >= LONG_WORD;
            let mut spans = spans.filter(|&span| span != (before.len(), 0) || is_long);
            spans.any(|(from, to)| {
                let key = Key::of(before[from..].iter().chain([*word]).chain(&after[..to]));
                vocabulary.terms.exact(key).any(|term| term.source <= Source::OntologyLabel)
            })
        };
        if let Some(&word) = meant.iter().find(completes_name) {
            (tokens[at].word, tokens[at].is_mended) = (Some(word), true);
        }
    }
}

/// Gives a lone prefix the word that it makes with the next member of its list, if that is a name.
pub(super) fn complete_prefixes(vocabulary: &Vocabulary, tokens: &mut [Token]) {
    for at in 0..tokens.len() {
        let completed = || {
            let prefix = PREFIXES.into_iter().find(|&prefix| prefix == tokens[at].folded)?;
            let mut after = tokens[at + 1..].iter().take(3).skip_while(|next| next.text == "-");
            after.next().filter(|next| next.is_conjunction())?;
            let member = &after.next()?.folded;
            let rest = PREFIXES.iter().find_map(|other| member.strip_prefix(other))?;
            let word = read(vocabulary, &[prefix, rest].concat())?;
            vocabulary.terms.exact(Key::of([&word])).next().map(|_| word)
        };
        if let Some(word) = completed() {
            (tokens[at].word, tokens[at].is_mended) = (Some(word), true);
        }
    }
}

/// Whether [`complete_prefixes`] has made a name of this token.
pub(super) fn is_completed_prefix(token: &Token) -> bool {
    token.is_mended && PREFIXES.contains(&&*token.folded)
}

/// For a long word that no term holds: a word that some term does hold, one typing error away or
/// else at its end ("polyradiculopathy" ends in "radiculopathy").
pub(super) fn nearest_word(vocabulary: &Vocabulary, token: &Token) -> Option<Word> {
    let is_held = |word: &Word| vocabulary.terms.frequency(word.root) > 0;
    if token.folded.len() < LONG_WORD || !is_strange(vocabulary, token) || is_held(&token.word?) {
        return None;
    }
    let stem = words::stem(&token.folded);
    let endings = (2..stem.len().saturating_sub(5)).map(|at| stem[at..].to_owned());
    // The first letters are left alone: they tell "hypo" from "hyper".
    let spellings = alternatives(&stem, 3).chain(endings);
    spellings.filter_map(|spelling| read(vocabulary, &spelling)).find(is_held)
}
