//! Finds the concept that a phrase means.
//!
//! The rules propose terms, from the exact lookup down to similar terms, and a trained scorer
//! weighs the proposals. Once a trusted term matches exactly, nothing weaker is tried.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::document::{Document, Fit, Token};
use super::index::{ConceptId, Index, Source, Term};
use super::scorer::{Evidence, Scorer};
use super::usage::Usage;
use super::vocabulary::Vocabulary;
use super::words::{Key, Word, hash};
use crate::tagger::Feature;

/// The words that query expansion appends: those of Jonnagaddala et al.
pub(crate) const EXPANSIONS: &str = "disorder syndrome injury infection abnormality";

/// How many similar terms each dictionary proposes.
const SIMILAR_TERMS: usize = 16;

/// From this similarity a rival concept is worth comparing by its place in the hierarchy.
const CLOSE_SIMILARITY: f32 = 0.7;

/// A wording annotated in this many articles is a habit of the annotators, not an accident.
const SETTLED_COUNT: u32 = 3;

/// The rule that matched a mention to a term, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "LinkRule"))]
pub enum Rule {
    /// The same words, apart from case, number, punctuation and stop words.
    Exact,
    /// The same words in another order, form or spelling.
    Variant,
    /// The mention with a word such as "syndrome" added, or in place of its last word.
    Expanded,
    /// A part of the mention, usually its head.
    Head,
    /// The term that shares the most informative words with the mention.
    Similar,
}

/// A concept for a phrase, and how it was reached.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub concept: ConceptId,
    pub rule: Rule,
    pub term: &'a str,
    pub source: Source,
    pub probability: f32,
}

impl Choice<'_> {
    /// Whether the phrase is one of the user's own terms, which overrule the models.
    pub fn is_users(&self) -> bool {
        self.source == Source::User && self.rule == Rule::Exact
    }
}

#[derive(Clone, Copy)]
struct Proposal<'a> {
    rule: Rule,
    term: &'a Term,
    index: &'a Index,
    /// The shares of the phrase's weight and of the term's weight that they have in common.
    overlap: [f32; 2],
}

impl Proposal<'_> {
    fn similarity(&self) -> f32 {
        (self.overlap[0] * self.overlap[1]).sqrt()
    }
}

/// Links the phrases of one document.
pub(crate) struct Linker<'a> {
    pub vocabulary: &'a Vocabulary,
    pub usage: &'a Usage,
    scorer: &'a Scorer,
    expansions: Vec<Word>,
    /// The concepts that the document names outright, each with the keys of up to two such names.
    named: FxHashMap<ConceptId, [u64; 2]>,
    /// The tree numbers above those concepts.
    above_named: FxHashSet<u32>,
    /// Whether the document speaks of something "induced", as reports of side effects do.
    about_side_effects: bool,
    known: FxHashMap<u64, Option<Choice<'a>>>,
}

impl<'a> Linker<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        usage: &'a Usage,
        scorer: &'a Scorer,
        document: &Document,
    ) -> Self {
        let mut named: FxHashMap<ConceptId, [u64; 2]> = FxHashMap::default();
        for found in document.matches.iter().filter(|found| found.fit == Fit::Exact) {
            let key = document.key(found.tokens.clone());
            if !key.is_acronym() {
                let keys = named.entry(found.concept).or_insert([key.exact(); 2]);
                if keys[0] != key.exact() {
                    keys[1] = key.exact();
                }
            }
        }
        let trees = named.keys().flat_map(|&concept| vocabulary.concept(concept).trees());
        let above_named = trees
            .flat_map(|tree| tree.match_indices('.').map(|(at, _)| hash(&tree[..at])))
            .collect();
        let expansions = vocabulary.english.normalizer.phrase(EXPANSIONS);
        let about_side_effects = document.tokens.iter().any(|token| token.folded == "induced");
        Self {
            vocabulary,
            usage,
            scorer,
            expansions,
            named,
            above_named,
            about_side_effects,
            known: FxHashMap::default(),
        }
    }

    /// The likeliest concept for a phrase.
    pub fn best(&mut self, phrase: &[&Token]) -> Option<Choice<'a>> {
        let key = Key::of(phrase.iter().filter_map(|token| token.word.as_ref())).exact();
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let scored = self.candidates(phrase).into_iter().map(|(choice, evidence)| {
            let probability =
                if choice.is_users() { 1.0 } else { self.scorer.probability(&evidence) };
            Choice { probability, ..choice }
        });
        let best = scored.max_by(|a, b| a.probability.total_cmp(&b.probability));
        self.known.insert(key, best);
        best
    }

    /// Every concept that the phrase may mean, not yet scored, with the evidence for it.
    pub fn candidates(&self, phrase: &[&Token]) -> Vec<(Choice<'a>, Evidence)> {
        let mut words: Vec<Word> = phrase.iter().filter_map(|token| token.word).collect();
        let key = Key::of(&words);
        let mut proposals = Vec::new();
        for index in self.indices() {
            proposals.extend(index.exact(key).map(|term| Proposal {
                rule: Rule::Exact,
                term,
                index,
                overlap: [1.0; 2],
            }));
        }
        let mut respelled = false;
        let is_settled = proposals.iter().any(|proposal| proposal.term.source < Source::Narrower)
            || self
                .usage
                .counts(key)
                .is_some_and(|counts| counts.marked >= SETTLED_COUNT && !counts.senses.is_empty());
        if !is_settled && !key.is_acronym() {
            for (word, token) in
                words.iter_mut().zip(phrase.iter().filter(|token| token.word.is_some()))
            {
                let is_strange = token.class.lemma == 0
                    && self.indices().iter().all(|index| index.frequency(word.root) == 0);
                if let Some(better) =
                    is_strange.then(|| self.vocabulary.respell(&token.folded)).flatten()
                {
                    (*word, respelled) = (better, true);
                }
            }
            self.propose_inexact(&words, &mut proposals);
        }
        self.drop_unfounded_subtypes(key, &mut proposals);

        proposals.sort_by(|a, b| {
            let strength = b.similarity().total_cmp(&a.similarity());
            a.term
                .concept
                .cmp(&b.term.concept)
                .then(strength)
                .then((a.rule, a.term.source).cmp(&(b.rule, b.term.source)))
        });
        let groups: Vec<&[Proposal]> =
            proposals.chunk_by(|a, b| a.term.concept == b.term.concept).collect();
        let describe = |group: &&[Proposal<'a>]| {
            let Proposal { rule, term, index, .. } = group[0];
            let choice = Choice {
                concept: term.concept,
                rule,
                term: index.text(term),
                source: term.source,
                probability: 0.0,
            };
            let mut evidence = self.evidence(&words, key, group, &groups);
            evidence.flags([respelled]);
            (choice, evidence)
        };
        groups.iter().map(describe).collect()
    }

    /// Annotators who had read a whole article often gave a plain name a subtype's concept, such as
    /// the drug-induced kind for "dyskinesia". That carries over only to a text which gives cause.
    fn drop_unfounded_subtypes(&self, key: Key, proposals: &mut Vec<Proposal<'a>>) {
        let outright = proposals.iter().filter(|proposal| {
            proposal.rule <= Rule::Variant && proposal.term.source <= Source::OntologyLabel
        });
        let outright: Vec<ConceptId> = outright.map(|proposal| proposal.term.concept).collect();
        let senses = self.usage.counts(key).map_or(&[][..], |counts| &counts.senses);
        proposals.retain(|proposal| {
            let id = proposal.term.concept;
            let is_habit = || {
                senses.iter().any(|(concepts, count)| *concepts == [id] && *count >= SETTLED_COUNT)
            };
            outright.contains(&id)
                || !outright.iter().any(|&plain| {
                    self.vocabulary.concept(id).is_below(self.vocabulary.concept(plain))
                })
                || self.named.contains_key(&id)
                || (self.about_side_effects && is_habit())
        });
    }

    fn indices(&self) -> [&'a Index; 2] {
        [&self.vocabulary.terms, &self.usage.terms]
    }

    fn propose_inexact(&self, words: &[Word], proposals: &mut Vec<Proposal<'a>>) {
        let Some((_, modifiers)) = words.split_last() else { return };
        let mut keys = vec![(Rule::Variant, Key::of(words))];
        for expansion in &self.expansions {
            keys.push((Rule::Expanded, Key::of(words).then(expansion)));
            keys.extend(
                (!modifiers.is_empty())
                    .then(|| (Rule::Expanded, Key::of(modifiers).then(expansion))),
            );
        }
        for cut in 1..words.len() {
            let without_one = words[..cut].iter().chain(&words[cut + 1..]);
            keys.extend(
                [Key::of(&words[cut..]), Key::of(&words[..cut]), Key::of(without_one)]
                    .map(|key| (Rule::Head, key)),
            );
        }
        let query: Vec<(u32, f32)> =
            words.iter().map(|word| (word.root, self.vocabulary.weight(word.root))).collect();
        let query_weight: f32 = query.iter().map(|word| word.1).sum();
        for index in self.indices() {
            let by_key =
                keys.iter().flat_map(|&(rule, key)| index.loose(key).map(move |term| (rule, term)));
            let similar = index.similar(&query, SIMILAR_TERMS).map(|term| (Rule::Similar, term));
            proposals.extend(by_key.chain(similar).map(|(rule, term)| {
                let roots = index.roots(term);
                let shared: f32 =
                    query.iter().filter(|word| roots.contains(&word.0)).map(|word| word.1).sum();
                let term_weight: f32 = roots.iter().map(|&root| self.vocabulary.weight(root)).sum();
                Proposal {
                    rule,
                    term,
                    index,
                    overlap: [shared / query_weight, (shared / term_weight).min(1.0)],
                }
            }));
        }
    }

    /// `group` holds one concept's proposals, the closest first; `all` holds every concept's.
    fn evidence(
        &self,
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
        let counts = self.usage.counts(key);
        let senses = counts.iter().flat_map(|counts| &counts.senses);
        let meant: u32 = senses.filter(|sense| sense.0 == [id]).map(|sense| sense.1).sum();
        let marked = counts.map_or(0, |counts| counts.marked);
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
        let dropped = words.iter().filter(|word| !roots.contains(&word.root));
        let added = roots.iter().filter(|&&root| words.iter().all(|word| word.root != root));
        evidence
            .facts
            .extend(dropped.map(|word| const { Feature::new("dropped") }.with(word.root)));
        evidence.facts.extend(added.map(|&root| const { Feature::new("added") }.with(root)));
        if best.rule <= Rule::Variant {
            evidence.facts.push(
                const { Feature::new("concept in context") }
                    .text(&concept.id)
                    .with(self.about_side_effects.into()),
            );
        } else {
            let name = const { Feature::new("word of concept") }.text(&concept.id);
            evidence.facts.extend(words.iter().map(|word| name.with(word.root)));
        }
        evidence
    }
}
