//! Reads a finished run out as a [`Trace`]. Nothing is computed again.

use super::{
    Record,
    constraint::Cursor,
    decoder::{Decoder, Prefix},
    engine::Run,
    trace::{self, InputChar, Likelihood, LoadedTrie, Step, Trace},
    verdict,
    vocabulary::{self, END, Token},
};
use crate::catalog::{Catalog, Trie};

/// How many of the likeliest allowed and masked tokens a step lists.
const LISTED: usize = 8;

impl Trace {
    pub(super) fn new(record: Record, run: Option<Run>, catalog: &Catalog) -> Self {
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
                beam: vec![],
                candidates: vec![],
                tries,
            };
        };
        let input = run
            .text
            .chars
            .iter()
            .zip(&run.text.origins)
            .map(|(&char, &origin)| InputChar { char, origin });
        let candidates = run.candidates.iter().map(|candidate| trace::Candidate {
            entities: verdict::entities(catalog, candidate),
            source: candidate.source,
            rank_before: candidate.rank_before,
            generator: candidate.generator,
            reranker: candidate.reranker,
            probability: candidate.probability,
        });
        Self {
            record,
            input: input.collect(),
            candidates: candidates.collect(),
            steps: run.steps(),
            beam: run.search.tree,
            tries,
        }
    }
}

impl Run<'_> {
    fn steps(&mut self) -> Vec<Step> {
        let tokens =
            self.search.outputs.first().map(|best| best.tokens.clone()).unwrap_or_default();
        let (mut prefix, mut cursor, mut category) = (Decoder::ROOT, Cursor::default(), None);
        let mut steps = Vec::new();
        for token in tokens {
            category = vocabulary::category(token).or(category).filter(|_| token != END);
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
                    token: vocabulary.spell(token),
                    probability,
                })
                .collect::<Vec<_>>()
        });
        Step {
            token: vocabulary.spell(token),
            probability: probability(token),
            category: None,
            allowed: allowed.iter().map(|token| vocabulary.spell(*token)).collect(),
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
