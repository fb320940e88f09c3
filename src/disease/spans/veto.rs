//! Spans that are no disease, however likely the models find them.

use std::sync::LazyLock;

use super::{Candidate, Pool};
use crate::disease::index::Source;
use crate::disease::link::Rule;
use crate::disease::token::{Token, starts_with_sign};

/// The words of each phrase.
static LOOKALIKES: LazyLock<Vec<Vec<&str>>> = LazyLock::new(|| {
    let lines = include_str!("../../../kb/diseases/lookalikes.txt").lines();
    lines.filter(|line| !line.starts_with('#')).map(|line| line.split(' ').collect()).collect()
});

/// A surname comes after these.
const TITLES: [&str; 7] = ["Dr", "Doctor", "Mr", "Mrs", "Miss", "Prof", "Professor"];

/// A word longer than this is not taken for an acronym in small letters.
const MAX_NAME_BYTES: usize = 4;

/// Before these, an acronym that the document does not define is a gene's symbol.
const GENE_WORDS: [&str; 8] =
    ["gene", "genes", "protein", "proteins", "mrna", "cdna", "transcript", "promoter"];

/// Whether `tokens` start with `words`, but for hyphens.
fn starts_with<'a, 't: 'a>(
    tokens: impl Iterator<Item = &'a Token<'t>>,
    mut words: impl Iterator<Item = &'a str>,
) -> bool {
    let mut tokens = tokens.filter(|token| token.text != "-");
    words.all(|word| tokens.next().is_some_and(|token| token.folded == word))
}

impl Pool<'_, '_> {
    pub(super) fn is_vetoed(&self, candidate: &Candidate) -> bool {
        // "Tumor necrosis factor" and "hepatitis B vaccine" are substances.
        let in_substance = |at: usize| matches!(self.document.other_terms[at], Some((b'D', length)) if length > candidate.tokens.len());
        candidate.tokens.clone().all(in_substance)
            || self.is_other_acronym(candidate)
            || self.is_technique(candidate)
            || self.is_given_name(candidate)
            || self.is_surname(candidate)
            || self.is_in_lookalike(candidate)
            || self.spans_sign(candidate)
    }

    /// Whether a candidate is an undefined acronym that is a gene, or a disease only in another field.
    fn is_other_acronym(&self, Candidate { tokens, choices, .. }: &Candidate) -> bool {
        let (document, key) = (self.document, self.document.key(tokens.clone()));
        let next = document.tokens.get(tokens.end);
        key.is_acronym()
            && document.abbreviation_at(tokens.start).is_none()
            && (next.is_some_and(|next| GENE_WORDS.contains(&&*next.folded))
                || choices.is_empty() && self.linker.usage.counts(key).is_some())
    }

    /// Whether a word of a note is a treatment or a test to MeSH, and a disease only to the corpora,
    /// whose annotators took "analgesia" for an inborn lack of pain.
    fn is_technique(&self, Candidate { tokens, choices, .. }: &Candidate) -> bool {
        self.document.is_terse()
            && self.document.other_terms[tokens.start] == Some((b'E', tokens.len()))
            && choices.iter().all(|choice| choice.source == Source::Training)
    }

    /// Whether a candidate is somebody's name that only resembles an acronym in a term: "Tia".
    fn is_given_name(&self, Candidate { tokens, choices, .. }: &Candidate) -> bool {
        matches!(&self.document.tokens[tokens.clone()], [token] if token.text.len() <= MAX_NAME_BYTES
            && token.text.starts_with(char::is_uppercase)
            && token.text.chars().skip(1).all(char::is_lowercase)
            && choices.iter().any(|choice| choice.rule == Rule::Similar))
    }

    /// Whether a candidate is the surname in "Dr. Parkinson".
    fn is_surname(&self, Candidate { tokens, .. }: &Candidate) -> bool {
        let all = &self.document.tokens;
        let mut before = all[..tokens.start].iter().rev().take(2);
        all[tokens.start].text.starts_with(char::is_uppercase)
            && before
                .find(|token| token.text != ".")
                .is_some_and(|lead| TITLES.contains(&lead.text))
    }

    /// Whether a candidate starts or ends a phrase such as "stroke volume" or "ST depression".
    fn is_in_lookalike(&self, Candidate { tokens, .. }: &Candidate) -> bool {
        let all = &self.document.tokens;
        LOOKALIKES.iter().any(|phrase| {
            let words = || phrase.iter().copied();
            tokens.len() == 1 && starts_with(all[tokens.start..].iter(), words())
                || starts_with(all[..tokens.end].iter().rev(), words().rev())
        })
    }

    /// Whether a candidate takes in a finding's sign: "(-) fever", "nausea (-) vomiting".
    fn spans_sign(&self, Candidate { tokens, .. }: &Candidate) -> bool {
        let all = &self.document.tokens[tokens.clone()];
        starts_with_sign(all)
            || all.iter().any(Token::is_check_box)
            || all.windows(4).any(|run| {
                starts_with_sign(&run[1..])
                    && run[0].word.is_some_and(|word| word.acronym.is_none())
            })
    }
}
