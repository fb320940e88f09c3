//! What the scorer is told about each concept that a phrase may mean.

use super::{Linker, Proposal, Rule};
use crate::disease::index::Source;
use crate::disease::scorer::Evidence;
use crate::disease::token::Token;
use crate::disease::words::{Key, Word, hash};
use crate::tagger::Feature;

/// From this similarity a rival concept is worth comparing by its place in the hierarchy.
const CLOSE_SIMILARITY: f32 = 0.7;

impl Linker<'_> {
    /// `group` holds one concept's proposals, the closest first; `all` holds every concept's.
    pub(super) fn evidence(
        &self,
        phrase: &[&Token],
        words: &[Word],
        key: Key,
        group: &[Proposal],
        all: &[&[Proposal]],
    ) -> Evidence {
        use Source::{
            Lexicon, Name, Narrower, OntologyLabel, OntologySynonym, Synonym, Training, Wordnet,
        };
        let best = &group[0];
        let (id, roots) = (best.term.concept, best.index.roots(best.term));
        let concept = self.vocabulary.concept(id);
        let closest =
            || group.iter().filter(|other| other.similarity() >= best.similarity() - 1e-4);
        let rivals = || all.iter().map(|other| &other[0]).filter(|other| other.term.concept != id);
        let close_rivals = || {
            rivals()
                .filter(|other| other.rule <= Rule::Head && other.similarity() > CLOSE_SIMILARITY)
        };
        let firm =
            group.iter().filter(|other| other.term.source != Narrower).map(Proposal::similarity);
        let meant = self.meant(key, id);
        // A sense that has been ruled out here is no evidence against the others.
        let marked = meant
            + rivals().map(|other| self.meant(key, other.term.concept)).sum::<u32>()
            + self.usage.counts(key).map_or(0, |counts| counts.unlinked);
        let holds = |word: Option<&Word>| word.is_some_and(|word| roots.contains(&word.root));
        let in_some_term = |word: &&Word| {
            group.iter().any(|other| other.index.roots(other.term).contains(&word.root))
        };

        let mut evidence = Evidence::default();
        evidence.measures.extend(best.overlap);
        evidence.measures.extend([
            best.similarity(),
            2.0 * (best.similarity() - rivals().map(Proposal::similarity).fold(0.0, f32::max)),
            firm.fold(0.0, f32::max),
            meant as f32 / (marked as f32 + 0.5),
            words.iter().filter(in_some_term).count() as f32 / words.len() as f32,
            concept.trees().map(|tree| tree.len().min(32)).min().unwrap_or(16) as f32 / 16.0,
        ]);
        evidence.counts([
            meant,
            marked - meant,
            self.usage.popularity(id),
            group.len() as u32,
            words.len() as u32,
            roots.len() as u32,
        ]);
        evidence.flags(
            [Rule::Exact, Rule::Variant, Rule::Expanded, Rule::Head]
                .map(|rule| group.iter().any(|other| other.rule == rule)),
        );
        evidence.flags(
            [Name, Synonym, OntologyLabel, OntologySynonym, Wordnet, Narrower, Training].map(
                |source| {
                    closest().any(|other| {
                        other.term.source == source || (source == Name && other.term.source < Name)
                    })
                },
            ),
        );
        evidence.flags([
            closest().any(|other| other.term.source <= Lexicon),
            rivals().any(|other| other.rule <= Rule::Variant && other.term.source <= Lexicon),
            rivals().any(|other| other.rule <= Rule::Variant && other.term.source <= Synonym),
            rivals().any(|other| other.rule <= Rule::Variant),
            holds(words.first()),
            holds(words.last()),
            key.is_acronym(),
            concept.is_supplementary(),
            self.named.get(&id).is_some_and(|keys| *keys != [key.exact(); 2]),
            close_rivals()
                .any(|other| self.vocabulary.concept(other.term.concept).is_below(concept)),
            close_rivals()
                .any(|other| concept.is_below(self.vocabulary.concept(other.term.concept))),
            concept.trees().any(|tree| self.above_named.contains(&hash(tree))),
        ]);
        let tokens = phrase.iter().filter(|token| token.word.is_some());
        let dropped: Vec<_> =
            words.iter().zip(tokens).filter(|(word, _)| !roots.contains(&word.root)).collect();
        let is_added = |root: &u32| words.iter().all(|word| word.root != *root);
        let added: Vec<u32> = roots.iter().copied().filter(is_added).collect();
        let in_field = self.usage.counts_in(key, self.is_genetic);
        let is_disease = |word: &Word| {
            self.vocabulary.terms.loose(Key::of([word])).any(|term| term.source <= Synonym)
        };
        evidence.measures.extend([
            in_field.map_or(0.0, |counts| counts.meant(id) as f32 / (counts.marked as f32 + 0.5)),
            added.iter().filter(|root| self.roots.contains(root)).count() as f32
                / (added.len() as f32 + 0.5),
            dropped.iter().map(|(word, _)| self.vocabulary.weight(word.root)).fold(0.0, f32::max)
                / 8.0,
            added.iter().map(|&root| self.vocabulary.weight(root)).fold(0.0, f32::max) / 8.0,
        ]);
        evidence.counts([dropped.len() as u32, added.len() as u32]);
        let whole = |other: &Proposal| other.overlap[1] > 0.99;
        evidence.flags([
            group.iter().any(whole),
            rivals().any(|other| whole(other) && other.overlap[0] > best.overlap[0]),
            dropped.iter().any(|(word, _)| is_disease(word)),
            dropped.iter().any(|(word, _)| {
                self.vocabulary.english.other_tree(Key::of([*word])) == Some(b'A')
            }),
            dropped.iter().any(|(_, token)| token.class.lemma == 0),
            // The labels could not give a newer heading, which is no evidence against its own names.
            concept.is_recent() && (best.rule > Rule::Variant || self.keeps_older(marked)),
            rivals().any(|other| {
                other.rule <= Rule::Head
                    && self.vocabulary.concept(other.term.concept).is_below(concept)
            }),
            rivals().any(|other| {
                other.rule <= Rule::Head
                    && concept.is_below(self.vocabulary.concept(other.term.concept))
            }),
        ]);
        for (word, token) in &dropped {
            let class = token.class;
            evidence.facts.push(const { Feature::new("dropped") }.with(word.root));
            evidence.facts.push(
                const { Feature::new("dropped kind") }.with(class.kind).with(class.parts_of_speech),
            );
        }
        evidence.facts.extend(added.iter().map(|&root| const { Feature::new("added") }.with(root)));
        if let ([(word, _)], [root]) = (&dropped[..], &added[..]) {
            evidence.facts.push(const { Feature::new("replaced") }.with(word.root).with(*root));
        }
        if best.rule <= Rule::Variant {
            evidence.facts.push(
                const { Feature::new("concept in context") }
                    .text(&concept.id)
                    .with(self.is_genetic.into()),
            );
        } else {
            let name = const { Feature::new("word of concept") }.text(&concept.id);
            evidence.facts.extend(words.iter().map(|word| name.with(word.root)));
        }
        evidence
    }
}
