//! Maximum-likelihood training, by AdaGrad with feature dropout.
//!
//! Dropout matters more than the optimizer: without it the word itself explains every training
//! mention, and the context and gazetteer weights that unseen words need stay untrained.

use std::array::from_fn;
use std::ops::Range;

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use rustc_hash::FxHashMap;

use super::model::WEIGHT_STEP;
use super::{BEGIN, Crf, END, INSIDE, Lattice, OUTSIDE, SINGLE, Scores, Sequence, TAGS};

/// A sentence with its true spans.
#[derive(Clone, Debug)]
pub struct Example {
    /// The features of each position.
    pub sequence: Sequence,
    /// Ranges of positions: not empty, and not overlapping.
    pub spans: Vec<Range<usize>>,
}

/// How to train.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Passes over the examples.
    pub epochs: usize,
    /// AdaGrad's step size.
    pub rate: f32,
    /// The share of features hidden at each step.
    pub dropout: f32,
    /// A feature whose weights are all smaller than this is dropped.
    pub prune_below: f32,
    /// The most features to keep, largest first.
    pub max_features: usize,
}

/// A row of weights with AdaGrad's sum of squared gradients.
#[derive(Clone, Copy, Default)]
struct Parameter {
    weights: Scores,
    squares: f32,
}

impl Parameter {
    fn ascend(&mut self, gradient: &Scores, square: f32, rate: f32) {
        // Keeps the first tiny gradient that a rare feature meets from taking a full step.
        const DAMPING: f32 = 0.5;
        self.squares += square;
        let step = rate / (self.squares + DAMPING).sqrt();
        self.weights = from_fn(|tag| self.weights[tag] + step * gradient[tag]);
    }
}

/// An example with features renumbered as rows of the parameter table.
struct Numbered {
    rows: Vec<Vec<u32>>,
    tags: Vec<usize>,
}

impl Numbered {
    fn new(example: &Example, numbers: &mut FxHashMap<u32, u32>) -> Self {
        let mut number = |&id: &u32| {
            let next = numbers.len() as u32;
            *numbers.entry(id).or_insert(next)
        };
        let rows: Vec<Vec<u32>> =
            example.sequence.positions().map(|ids| ids.iter().map(&mut number).collect()).collect();
        let mut tags = vec![OUTSIDE; rows.len()];
        for span in &example.spans {
            tags[span.clone()].fill(INSIDE);
            tags[span.end - 1] = END;
            tags[span.start] = if span.len() == 1 { SINGLE } else { BEGIN };
        }
        Self { rows, tags }
    }
}

struct Trainer {
    features: Vec<Parameter>,
    transitions: [Parameter; TAGS],
    schedule: Schedule,
    random: SmallRng,
}

impl Trainer {
    fn step(&mut self, example: &Numbered) {
        // Positions that are already tagged this well are not worth an update.
        const NEGLIGIBLE: f32 = 1e-5;
        let Schedule { rate, dropout, .. } = self.schedule;
        let hidden_below = (dropout * 256.0) as u8;
        let mut kept = Vec::new();
        let mut bounds = vec![0];
        let mut scores = Vec::with_capacity(example.rows.len());
        let mut draws = Vec::new();
        for rows in &example.rows {
            draws.resize(rows.len(), 0u8);
            self.random.fill(&mut draws[..]);
            let start = kept.len();
            kept.extend(rows);
            let mut end = start;
            for (&row, &draw) in rows.iter().zip(&draws) {
                kept[end] = row;
                end += usize::from(draw >= hidden_below);
            }
            kept.truncate(end);
            bounds.push(end);
            scores.push(kept[start..].iter().fold([0.0; TAGS], |sums: Scores, &row: &u32| {
                from_fn(|tag| sums[tag] + self.features[row as usize].weights[tag])
            }));
        }
        let lattice = Lattice::new(scores, &self.transitions.map(|row| row.weights));
        let squared = |gradient: &Scores| gradient.iter().map(|value| value * value).sum::<f32>();
        let mut moves = [[0.0; TAGS]; TAGS];
        for (at, &tag) in example.tags.iter().enumerate() {
            let mut gradient = lattice.marginals(at).map(|probability| -probability);
            gradient[tag] += 1.0;
            let square = squared(&gradient);
            if square > NEGLIGIBLE {
                for &row in &kept[bounds[at]..bounds[at + 1]] {
                    self.features[row as usize].ascend(&gradient, square, rate);
                }
            }
            if at > 0 {
                moves = from_fn(|from| {
                    from_fn(|to| moves[from][to] - lattice.pair_marginal(from, to, at))
                });
                moves[example.tags[at - 1]][tag] += 1.0;
            }
        }
        for (parameter, gradient) in self.transitions.iter_mut().zip(&moves) {
            parameter.ascend(gradient, squared(gradient), rate);
        }
    }
}

impl Crf {
    /// Trains a tagger. The same examples and schedule give the same model.
    pub fn train<'a>(examples: impl IntoIterator<Item = &'a Example>, schedule: Schedule) -> Self {
        let mut numbers = FxHashMap::default();
        let mut examples: Vec<_> =
            examples.into_iter().map(|example| Numbered::new(example, &mut numbers)).collect();
        let mut trainer = Trainer {
            features: vec![Parameter::default(); numbers.len()],
            transitions: Default::default(),
            schedule,
            random: SmallRng::seed_from_u64(1),
        };
        for _ in 0..schedule.epochs {
            examples.shuffle(&mut trainer.random);
            examples.iter().for_each(|example| trainer.step(example));
        }

        // With no feature hidden, each must count for less.
        let scale = 1.0 - schedule.dropout;
        let mut rows: Vec<(f32, u32, Scores)> = numbers
            .into_iter()
            .map(|(id, row)| {
                let weights = trainer.features[row as usize].weights.map(|weight| weight * scale);
                (weights.iter().fold(0.0, |top: f32, weight| top.max(weight.abs())), id, weights)
            })
            .filter(|&(size, ..)| size >= schedule.prune_below)
            .collect();
        rows.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        rows.truncate(schedule.max_features);
        let quantize = |weight: f32| (weight / WEIGHT_STEP).round() as i8;
        Self {
            weights: rows.into_iter().map(|(_, id, weights)| (id, weights.map(quantize))).collect(),
            transitions: trainer.transitions.map(|row| row.weights),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tagger::Feature;

    fn describe(text: &str) -> Sequence {
        let mut sequence = Sequence::default();
        for character in text.chars() {
            sequence.add(Feature::new("character").with(character.into()));
            sequence.advance();
        }
        sequence
    }

    #[test]
    fn a_trained_model_tags_new_text_and_survives_its_file() {
        let examples =
            [("a<xx>a*", vec![1..5, 6..7]), ("*aa<x>", vec![0..1, 3..6]), ("aaa", vec![])]
                .map(|(text, spans)| Example { sequence: describe(text), spans });
        let schedule =
            Schedule { epochs: 30, rate: 0.5, dropout: 0.1, prune_below: 0.05, max_features: 99 };
        let crf = Crf::train(&examples, schedule);
        assert_eq!(crf.lattice(&describe("aa*a<xxxx>a")).best_path(), [2..3, 4..10]);

        let bytes = crf.to_bytes();
        assert_eq!(Crf::from_bytes(&bytes), Some(crf));
        assert!((0..bytes.len()).all(|length| Crf::from_bytes(&bytes[..length]).is_none()));
    }
}
