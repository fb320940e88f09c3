//! Mends typing errors in names.

use rustc_hash::FxHashMap;

use super::index::Source;
use super::token::Token;
use super::vocabulary::Vocabulary;
use super::words::{self, Key, Word, hash};

/// Shorter words are too often one letter from another, and longer ones are no words.
const LENGTHS: std::ops::Range<usize> = 5..40;
/// From this length a word is mended without the support of the words around it.
const LONG_WORD: usize = 7;
/// How far a name may reach on either side of a mended word, in tokens.
const REACH: usize = 4;

/// What `word` may have been meant as, if its first `kept` letters are right: a letter too many,
/// one typed too early or too late, a wrong vowel, or a lost vowel, "h" or double letter.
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
        std::iter::once([head, rest].concat())
            .chain(moved)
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
            let mut spans =
                spans.filter(|&span| span != (before.len(), 0) || token.folded.len() >= LONG_WORD);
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
