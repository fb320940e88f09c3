//! Fitting the chooser's weights, the confidence and its threshold, on validation rows only.

use crate::{
    catalog::Catalog,
    coder::{
        Engine, Model, Options, Reason,
        choose::{
            chooser::{self, Chooser},
            evidence::Evidence,
        },
        pool::candidate::Candidate,
        trace::Source,
    },
    eval::labelled::{Grain, Labelled},
};
use anyhow::Result;
use rayon::prelude::*;
use std::sync::Arc;

/// Rows to be coded against one catalog.
pub struct Trial {
    pub rows: Vec<Labelled>,
    pub catalog: Arc<Catalog>,
    pub grain: Grain,
    /// Whether these are real mentions, not model-labelled ones.
    pub is_real: bool,
    /// The share of its `confident` answers that must be right.
    pub precision: f32,
}

/// A choice among options, each with its features and whether it is right.
struct Choice {
    options: Vec<(Vec<f32>, bool)>,
    weight: f32,
}

/// What the engine made of one row.
struct Outcome {
    candidates: Vec<(Candidate, bool)>,
    /// The chosen candidate, if nothing but its confidence decides its status.
    chosen: Option<(Candidate, bool)>,
    /// Whether the labels are as fine as the catalog, so that a right answer is wholly right.
    is_strict: bool,
    is_real: bool,
}

impl Outcome {
    fn choice(&self, options: Vec<(Vec<f32>, bool)>) -> Choice {
        Choice {
            options,
            weight: if self.is_real { 1.0 } else { 0.6 } * if self.is_strict { 1.0 } else { 0.5 },
        }
    }

    fn among(&self, wanted: impl Fn(&Candidate) -> bool) -> Choice {
        self.choice(
            self.candidates
                .iter()
                .filter(|c| wanted(&c.0))
                .map(|c| (c.0.evidence.values(), c.1))
                .collect(),
        )
    }
}

/// Fits the chooser for the model that `load` builds around one. Each part is fitted on what the
/// parts before it let through. `confident` real pairs must reach `precision`.
pub fn fit(trials: &[Trial], load: impl Fn(&Chooser) -> Result<Model>) -> Result<Chooser> {
    let precision = trials[0].precision;
    let outcomes = |chooser: &Chooser, rerank| {
        let model = Arc::new(load(chooser)?);
        let outcomes = trials
            .iter()
            .map(|trial| trial.run(&Engine::new(model.clone(), trial.catalog.clone()), rerank));
        anyhow::Ok(outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect::<Vec<_>>())
    };
    let mut fitted = Chooser::default();
    fitted.cheap = Evidence::from_values(&regress(
        outcomes(&fitted, false)?.iter().map(|outcome| outcome.among(|_| true)),
    ));
    let reranked = |candidate: &Candidate| candidate.reranker.is_some();
    fitted.full = Evidence::from_values(&regress(
        outcomes(&fitted, true)?.iter().map(|outcome| outcome.among(reranked)),
    ));
    let mut outcomes = outcomes(&fitted, true)?;
    outcomes.retain(|outcome| outcome.is_strict);
    fitted.confidence = regress(outcomes.iter().filter_map(|outcome| {
        let (chosen, is_right) = outcome.chosen.as_ref()?;
        let signs = chooser::signs(chosen);
        Some(outcome.choice(vec![(vec![0.0; signs.len()], !is_right), (signs, *is_right)]))
    }));
    // The national catalog often has a better entry than the labelled one, so its errors are no guide.
    let real = outcomes.iter().filter(|outcome| outcome.is_real);
    let eligible = real.filter_map(|outcome| outcome.chosen.as_ref());
    let eligible = eligible
        .filter(|(chosen, _)| chosen.evidence.headings + chosen.evidence.uncovered_clauses == 0.0);
    let eligible = eligible.map(|(chosen, is_right)| (fitted.confidence(chosen), *is_right));
    fitted.threshold = threshold(eligible.collect(), precision);
    Ok(fitted)
}

impl Trial {
    fn run(&self, engine: &Engine, rerank: bool) -> Result<Vec<Outcome>> {
        let options = Options { rerank, ..Options::default() };
        let outcome = |row: &Labelled| {
            let (record, run) = engine.answer(&row.text, &options, None, false)?;
            let judged = |candidate: &Candidate| {
                let entries = candidate.entries.iter().map(|id| engine.catalog().entry(*id));
                (
                    candidate.clone(),
                    row.judge(
                        engine.catalog().system(),
                        entries.map(|e| (&e.code[..], &e.name[..])),
                        self.grain,
                    )
                    .is_exact(),
                )
            };
            let run = run.filter(|run| run.candidates[0].source != Source::ExactName);
            let has_cue =
                matches!(record.reason, Some(Reason::Negated | Reason::Planned | Reason::Past));
            Ok(run.map(|run| Outcome {
                candidates: run.candidates.iter().map(judged).collect(),
                chosen: run.chosen().filter(|_| !has_cue).map(judged),
                is_strict: true,
                is_real: self.is_real,
            }))
        };
        self.rows.par_iter().map(outcome).filter_map(Result::transpose).collect()
    }
}

/// The lowest confidence from which the rows reach `precision`.
fn threshold(mut rows: Vec<(f32, bool)>, precision: f32) -> f32 {
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut right, mut lowest) = (0.0, 1.0);
    for (count, (confidence, is_right)) in (1..).zip(rows) {
        right += f32::from(is_right);
        if is_right && right / count as f32 >= precision {
            lowest = confidence;
        }
    }
    lowest
}

/// The weights under which a softmax gives the right options the most probability.
fn regress(choices: impl Iterator<Item = Choice>) -> Vec<f32> {
    const PENALTY: f32 = 0.5;
    const STEPS: usize = 600;
    let choices: Vec<_> = choices
        .filter(|choice| choice.options.len() > 1 && choice.options.iter().any(|o| o.1))
        .collect();
    let size = choices.first().map_or(0, |choice| choice.options[0].0.len());
    let [mut weights, mut means, mut squares] = [(); 3].map(|()| vec![0.0f32; size]);
    for step in 0..STEPS {
        let mut gradient: Vec<f32> = weights.iter().map(|weight| PENALTY * weight).collect();
        for Choice { options, weight } in &choices {
            let scores: Vec<f32> =
                options.iter().map(|option| chooser::weighted(&weights, &option.0)).collect();
            let right: Vec<f32> =
                scores.iter().zip(options).filter(|pair| pair.1.1).map(|pair| *pair.0).collect();
            let [all, right] = [&scores, &right].map(|scores| crate::nn::math::log_sum_exp(scores));
            for ((features, is_right), score) in options.iter().zip(scores) {
                let excess =
                    (score - all).exp() - if *is_right { (score - right).exp() } else { 0.0 };
                crate::nn::math::add_scaled(&mut gradient, weight * excess, features);
            }
        }
        // Adam, since the features' scales differ widely.
        let rate = 0.05 * (1.0 - step as f32 / STEPS as f32);
        for at in 0..size {
            means[at] += 0.1 * (gradient[at] - means[at]);
            squares[at] += 0.05 * (gradient[at].powi(2) - squares[at]);
            weights[at] -= rate * means[at] / (squares[at].sqrt() + 1e-6);
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn regression_finds_the_odds() {
        let choice = |is_right: bool| Choice {
            options: vec![(vec![1.0], is_right), (vec![0.0], !is_right)],
            weight: 1.0,
        };
        let weights = regress((0..1000).map(|row| choice(row % 4 != 0)));
        assert!((weights[0] - 3f32.ln()).abs() < 0.02, "{weights:?}");
    }
}
