//! Reads a finished run out as a [`Trace`]. Nothing is computed again.

use super::{
    BeamNode, Calibration, Fate, InputChar, Likelihood, LoadedTrie, Meaning, Name, Step, Trace,
};
use crate::{
    catalog::{Catalog, Trie},
    coder::{
        Entity, Record,
        generate::{
            constraint::Cursor,
            decoder::{Decoder, Prefix},
        },
        judge,
        model::vocabulary::{END, Token},
        run::Run,
    },
};

/// How many of the likeliest allowed and masked tokens a step lists.
const LISTED: usize = 8;

impl Trace {
    pub(in crate::coder) fn new(record: Record, run: Option<Run>, catalog: &Catalog) -> Self {
        let loaded = catalog.loaded_tries().map(|(category, trie)| LoadedTrie {
            category,
            names: trie.below(Trie::ROOT).len(),
            nodes: trie.node_count(),
            bytes: trie.bytes(),
        });
        let tries = loaded.collect();
        let Some(mut run) = run else {
            return Self {
                record,
                input: vec![],
                steps: vec![],
                names: vec![],
                chosen: None,
                calibration: None,
                beam: vec![],
                candidates: vec![],
                tries,
            };
        };
        let input = run
            .reading
            .text
            .chars
            .iter()
            .zip(&run.reading.text.origins)
            .map(|(&char, &origin)| InputChar { char, origin });
        let candidates = run.candidates.iter().map(|candidate| super::Candidate {
            entities: judge::entities(catalog, candidate),
            source: candidate.source,
            rank_before: candidate.rank_before,
            generator: candidate.generator,
            outputs: candidate.outputs.clone(),
            pooled: candidate.pooled,
            reranker: candidate.reranker,
            probability: candidate.probability,
        });
        let (input, candidates) = (input.collect(), candidates.collect());
        let chosen = run
            .candidates
            .iter()
            .position(|one| run.chosen().is_some_and(|c| std::ptr::eq(one, c)));
        let threshold = run.engine.chooser().threshold;
        let calibration = run.calibrated().map(|confidence| Calibration { confidence, threshold });
        let (steps, mut beam) = (run.steps(), run.search.tree);
        for at in 0..beam.len() {
            beam[at].entities = ending(catalog, &beam, at);
        }
        let names = names(catalog, &Vec::from_iter(steps.iter().map(|step| &step.token)));
        Self { record, input, steps, names, beam, candidates, chosen, calibration, tries }
    }
}

/// The names that `tokens` spell.
fn names(catalog: &Catalog, tokens: &[&super::Token]) -> Vec<Name> {
    let name_at = |start: usize| {
        let Meaning::Label(label) = tokens[start].meaning() else { return None };
        let category = catalog.system().categories.find(label)?;
        let name: Vec<char> = tokens[start + 1..].iter().map_while(|token| token.char()).collect();
        let namesakes = catalog.named(&name).iter();
        let entity = match namesakes.min_by_key(|id| catalog.category_of(**id) != category) {
            Some(id) => Entity::new(catalog, *id),
            None => Entity { name: name.iter().collect(), ..Entity::default() },
        };
        Some(Name { steps: start..start + 1 + name.len(), category, entity })
    };
    (0..tokens.len()).filter_map(name_at).collect()
}

/// The entries of the hypothesis that finished at node `at`, if one did.
fn ending(catalog: &Catalog, beam: &[BeamNode], at: usize) -> Vec<Entity> {
    let last = Some(&beam[at]).filter(|node| node.fate == Fate::Finished);
    let path = std::iter::successors(last, |node| Some(&beam[node.parent?]));
    let mut tokens: Vec<_> = path.map(|node| &node.token).collect();
    tokens.reverse();
    names(catalog, &tokens).into_iter().map(|name| name.entity).collect()
}

impl Run<'_> {
    fn steps(&mut self) -> Vec<Step> {
        let tokens =
            self.search.outputs.first().map(|best| best.tokens.clone()).unwrap_or_default();
        let (mut prefix, mut cursor, mut category) = (Decoder::ROOT, Cursor::default(), None);
        let mut steps = Vec::new();
        for token in tokens {
            category =
                self.decoder.model.vocabulary.category(token).or(category).filter(|_| token != END);
            let allowed =
                if self.options.constrain { self.constraint.allowed(&cursor) } else { Vec::new() };
            steps.push(Step {
                category,
                given: steps.len() < self.given.len(),
                ..self.step(prefix, token, &allowed)
            });
            if self.options.constrain {
                self.constraint.advance(&mut cursor, token);
            }
            if token != END {
                prefix = self.decoder.extend(prefix, token);
            }
        }
        steps
    }

    fn step(&self, prefix: Prefix, token: Token, allowed: &[Token]) -> Step {
        let vocabulary = &self.decoder.model.vocabulary;
        let probability = |token| self.decoder.log_probability(prefix, token).exp();
        let (mut kept, mut masked) = (self.decoder.repertoire(), Vec::new());
        if self.options.constrain {
            masked = std::mem::replace(&mut kept, allowed.to_vec());
            masked.retain(|token| !allowed.contains(token));
        }
        let masked_probability =
            masked.iter().map(|token| probability(*token)).sum::<f32>().clamp(0.0, 1.0).abs();
        let [likeliest, masked] = [kept, masked].map(|tokens| {
            let mut scored: Vec<_> =
                tokens.into_iter().map(|token| (token, probability(token))).collect();
            let order =
                |a: &(Token, f32), b: &(Token, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
            if scored.len() > LISTED {
                scored.select_nth_unstable_by(LISTED, order);
                scored.truncate(LISTED);
            }
            scored.sort_by(order);
            scored
                .into_iter()
                .map(|(token, probability)| Likelihood {
                    token: vocabulary.spell(token).into(),
                    probability,
                })
                .collect::<Vec<_>>()
        });
        Step {
            token: vocabulary.spell(token).into(),
            probability: probability(token),
            category: None,
            allowed: allowed.iter().map(|token| vocabulary.spell(*token).into()).collect(),
            overruled: masked
                .first()
                .is_some_and(|best| best.probability > likeliest[0].probability),
            likeliest,
            masked,
            masked_probability,
            forced: allowed.len() == 1,
            given: false,
            attention: self.decoder.attention(prefix).to_vec(),
            copied: (self.decoder.copied(prefix, token)
                / probability(token).max(f32::MIN_POSITIVE))
            .min(1.0)
            .abs(),
        }
    }
}
