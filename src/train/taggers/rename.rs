//! Rewrites training articles to be about other diseases.
//!
//! The corpora cover two fields, and a model of them alone distrusts every name that it
//! has not met. Seeing random vocabulary terms in the place of mentions teaches it to lean on the
//! vocabulary, which is what carries it to other fields.

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use rustc_hash::FxHashMap;

use crate::disease::Source;
use crate::disease::pubtator::{Annotation, Article};
use crate::disease::vocabulary::Vocabulary;
use crate::disease::words::acronym;
use crate::eval::diseases::labelled::Labelled;

/// One article in this many is rewritten.
pub(super) const EVERY: usize = 3;
/// The share of an article's distinct mentions that get another name.
const RENAMED_SHARE: f64 = 0.7;

/// A term as running text would have it: capitals only for acronyms and, maybe, a leading eponym.
pub(super) fn in_running_case(term: &str, vocabulary: &Vocabulary) -> String {
    let words = term.split(' ').enumerate().map(|(at, word)| {
        let lower = word.to_lowercase();
        let is_eponym =
            at == 0 && term.contains(' ') && vocabulary.english.class(&lower).lemma == 0;
        if is_eponym || word.len() == 1 || acronym(word).is_some() { word.into() } else { lower }
    });
    words.collect::<Vec<_>>().join(" ")
}

/// Rewrites some of `corpus`. Each result has its whole text in its title.
pub(super) fn with_other_diseases(corpus: &[Labelled], vocabulary: &Vocabulary) -> Vec<Article> {
    let mut random = SmallRng::seed_from_u64(1);
    let terms = vocabulary.terms.all().iter().filter(|term| {
        let text = vocabulary.terms.text(term);
        // The many terms of rare diseases and subtypes would crowd out the ones that authors use.
        let is_rare =
            term.source == Source::Narrower || vocabulary.concept(term.concept).is_supplementary();
        !text.contains([',', '(', '.'])
            && text.len() < 45
            && acronym(&text).is_none()
            && random.random_bool(if is_rare { 0.15 } else { 1.0 })
    });
    let terms: Vec<_> = terms.collect();
    let rewrite = |Labelled { document, mentions }: &Labelled| {
        let mut article = Article::default();
        let mut names = FxHashMap::default();
        let mut copied = 0;
        for (tokens, annotation) in mentions {
            let bytes = document.bytes(tokens.clone());
            let key = document.key(tokens.clone());
            let is_defined = document.abbreviations.iter().any(|found| {
                [&found.short, &found.long]
                    .iter()
                    .any(|form| form.start < tokens.end && tokens.start < form.end)
            });
            let term = names.entry(key.exact()).or_insert_with(|| {
                terms.choose(&mut random).filter(|_| {
                    !is_defined && !key.is_acronym() && random.random_bool(RENAMED_SHARE)
                })
            });
            article.title += &document.text[copied..bytes.start];
            let start = article.title.chars().count();
            match term {
                Some(term) => {
                    article.title += &in_running_case(&vocabulary.terms.text(term), vocabulary)
                }
                None => article.title += &document.text[bytes.clone()],
            }
            article.annotations.push(Annotation {
                start,
                end: article.title.chars().count(),
                ..(*annotation).clone()
            });
            copied = bytes.end;
        }
        article.title += &document.text[copied..];
        article
    };
    corpus.iter().step_by(EVERY).map(rewrite).collect()
}
