//! Fitting the choosers' weights, the confidence and its threshold, on validation rows only.
//!
//! Each naming style gets its own, drawn towards those that fit all styles together.

use super::regression::{Choice, regress};
use crate::{
    catalog::{Catalog, EntryId},
    coder::{
        Engine, Model, Options, Reason,
        choose::{
            chooser::{self, Chooser, Picker},
            evidence::Evidence,
        },
        pool::candidate::Candidate,
        trace::Source,
    },
    eval::labelled::{Grain, Judgement, Labelled},
    eval::report::Share,
    nn::math::sigmoid,
};
use anyhow::Result;
use rayon::prelude::*;
use std::sync::Arc;

/// The parts that the rows are cut into, so that each gets its confidence from the others.
const FOLDS: u32 = 5;
/// The weight of a model-labelled row, where a real one has 1.
const MODEL_LABELLED: f32 = 0.4;
/// How strongly weights are drawn to zero, and a style's own to the shared ones.
const PENALTIES: [f32; 2] = [0.5, 4.0];
/// An entry this likely is kept: to take a wrong one out is less work than to find a missing one.
const KEPT_ENTRY: f32 = 0.35;
const CONTRADICTION: f32 = 2.5;
const UNANSWERED: f32 = 1.5;
/// An answer that is wrong more often than this allows is not `confident`, however few there are.
const LOWEST_THRESHOLD: f32 = 0.85;

/// Rows to be coded against one catalog.
pub struct Trial {
    pub rows: Vec<Labelled>,
    pub catalog: Arc<Catalog>,
    pub grain: Grain,
    /// Whether these are real mentions, not model-labelled ones.
    pub is_real: bool,
    /// The share of its `confident` answers that must be right, exact names aside.
    pub precision: f32,
}

/// What the engine made of one row.
struct Outcome<'a> {
    trial: &'a Trial,
    fold: u32,
    /// Each with whether it is right.
    candidates: Vec<(Candidate, bool)>,
    /// The signs of each entry that was weighed by itself, with whether it is right.
    entries: Vec<(Vec<f32>, bool)>,
    /// How the answer compares with the labels.
    judgement: Judgement,
    /// The chosen candidate, unless a cue puts the text in doubt.
    chosen: Option<(Candidate, bool)>,
    /// Whether nothing but its confidence decides its status.
    is_eligible: bool,
}

impl Outcome<'_> {
    fn choice(&self, options: Vec<(Vec<f32>, bool)>) -> Choice {
        Choice { options, weight: if self.trial.is_real { 1.0 } else { MODEL_LABELLED } }
    }

    fn among(&self, wanted: impl Fn(&Candidate) -> bool) -> Vec<Choice> {
        let candidates = self.candidates.iter().filter(|candidate| wanted(&candidate.0));
        vec![
            self.choice(
                candidates.map(|(one, is_right)| (one.evidence.values(), *is_right)).collect(),
            ),
        ]
    }

    /// The choice between calling something right and calling it wrong.
    fn verdict_on(&self, signs: Vec<f32>, is_right: bool) -> Choice {
        self.choice(vec![(vec![0.0; signs.len()], !is_right), (signs, is_right)])
    }

    fn verdict(&self) -> Vec<Choice> {
        self.chosen
            .iter()
            .map(|(one, is_right)| self.verdict_on(chooser::signs(one), *is_right))
            .collect()
    }

    fn entry_verdicts(&self) -> Vec<Choice> {
        self.entries
            .iter()
            .map(|(signs, is_right)| self.verdict_on(signs.clone(), *is_right))
            .collect()
    }
}

/// Fits a chooser for each of so many styles, for the model that `load` builds around them. Each
/// part is fitted on what the parts before it let through.
pub fn fit(
    trials: &[Trial],
    styles: usize,
    load: impl Fn(&[Chooser]) -> Result<Model>,
) -> Result<Vec<Chooser>> {
    let run = |choosers: &[Chooser], rerank| {
        let model = Arc::new(load(choosers)?);
        let outcomes = trials.iter().map(|trial| trial.run(&model, rerank));
        anyhow::Ok(outcomes.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect::<Vec<_>>())
    };
    let by_style =
        |outcomes: &[&Outcome], choice: &(dyn Fn(&Outcome) -> Vec<Choice> + Sync)| -> Vec<_> {
            let shared = regress(outcomes.iter().flat_map(|one| choice(one)), &[], PENALTIES[0]);
            let own = |style| {
                let own = outcomes.iter().filter(|one| one.trial.catalog.style() == style);
                regress(own.flat_map(|one| choice(one)), &shared, PENALTIES[1])
            };
            (0..styles).into_par_iter().map(own).collect()
        };
    let mut fitted = vec![Chooser::default(); styles];
    let outcomes = run(&fitted, false)?;
    let weights = by_style(&Vec::from_iter(&outcomes), &|one| one.among(|_| true));
    fitted.iter_mut().zip(weights).for_each(|(one, own)| one.cheap = ranking(&own));
    let outcomes = run(&fitted, true)?;
    let weights = by_style(&Vec::from_iter(&outcomes), &|one| one.among(|c| c.reranker.is_some()));
    fitted.iter_mut().zip(weights).for_each(|(one, own)| one.full = ranking(&own));
    let has_lists = trials.iter().any(|trial| trial.catalog.system().clauses.run_together);
    let picker = |weights| Some(Picker { weights, threshold: KEPT_ENTRY }).filter(|_| has_lists);
    fitted.iter_mut().for_each(|one| one.entries = picker(Vec::new()));
    let mut outcomes = run(&fitted, true)?;
    if has_lists {
        let weights = by_style(&Vec::from_iter(&outcomes), &|one| one.entry_verdicts());
        fitted.iter_mut().zip(weights).for_each(|(one, own)| one.entries = picker(own));
        let mut by_entry = run(&fitted, true)?;
        print_scores(trials, &outcomes, "set by set");
        print_scores(trials, &by_entry, "entry by entry");
        // It takes time, so only a style whose real rows gain by it keeps it.
        for (style, chooser) in fitted.iter_mut().enumerate() {
            let is_own = |one: &Outcome| one.trial.catalog.style() == style;
            let f1 = |outcomes: &[Outcome]| {
                let real = outcomes.iter().filter(|one| is_own(one) && one.trial.is_real);
                Judgement::micro_f1(real.map(|one| one.judgement))
            };
            if f1(&by_entry) > f1(&outcomes) {
                outcomes.retain(|one| !is_own(one));
                outcomes.extend(by_entry.extract_if(.., |one| is_own(one)));
            } else {
                chooser.entries = None;
            }
        }
    }
    let weights = by_style(&Vec::from_iter(&outcomes), &|one| one.verdict());
    fitted
        .iter_mut()
        .zip(weights)
        .for_each(|(one, own)| (one.confidence, one.threshold) = (own, LOWEST_THRESHOLD));

    let mut judged = Vec::new();
    for fold in 0..FOLDS {
        let (own, others): (Vec<_>, Vec<_>) = outcomes.iter().partition(|one| one.fold == fold);
        let weights = by_style(&others, &|one| one.verdict());
        for outcome in own.into_iter().filter(|outcome| outcome.is_eligible) {
            let weights = &weights[outcome.trial.catalog.style()];
            judged.extend(outcome.chosen.iter().map(|(chosen, is_right)| {
                (
                    outcome.trial,
                    sigmoid(chooser::weighted(weights, &chooser::signs(chosen))),
                    *is_right,
                )
            }));
        }
    }
    let rows_of = |trial: &Trial| -> Vec<_> {
        judged.iter().filter(|row| std::ptr::eq(row.0, trial)).map(|row| (row.1, row.2)).collect()
    };
    for trial in trials {
        let chooser = &mut fitted[trial.catalog.style()];
        chooser.threshold = chooser.threshold.max(threshold(rows_of(trial), trial.precision));
    }
    print_scores(trials, &outcomes, "as fitted");
    for trial in trials {
        let (style, mut sure) = (trial.catalog.style(), rows_of(trial));
        let from = fitted[style].threshold;
        sure.retain(|row| row.0 >= from);
        let (count, right) = (sure.len(), Share::of(sure.iter().map(|row| row.1)));
        eprintln!("style {style}: {count} rows are confident from {from:.3}, and right {right}");
    }
    Ok(fitted)
}

fn print_scores(trials: &[Trial], outcomes: &[Outcome], method: &str) {
    for trial in trials {
        let own = || {
            outcomes.iter().filter(|one| std::ptr::eq(one.trial, trial)).map(|one| one.judgement)
        };
        let f1 = 100.0 * Judgement::micro_f1(own());
        let exact = Share::of(own().map(Judgement::is_exact));
        eprintln!("style {}, {method}: micro F1 {f1:.1}, exact {exact}", trial.catalog.style());
    }
}

/// The weights for ranking. Some labels contradict their own text or skip a part of it, and would
/// teach that to matter little, so each has a least cost.
fn ranking(fitted: &[f32]) -> Evidence {
    let weights = Evidence::from_values(fitted);
    Evidence {
        contradictions: weights.contradictions.min(-CONTRADICTION),
        unanswered: weights.unanswered.min(-UNANSWERED),
        ..weights
    }
}

impl Trial {
    fn run(&self, model: &Arc<Model>, rerank: bool) -> Result<Vec<Outcome<'_>>> {
        let engine = Engine::new(model.clone(), self.catalog.clone());
        let options = Options { rerank, ..Options::default() };
        let outcome = |row: &Labelled| {
            let (record, run) = engine.answer(&row.text, &options, None, false)?;
            let Some(run) = run.filter(|run| run.candidates[0].source != Source::ExactName) else {
                return Ok(None);
            };
            let judge = |ids: Vec<EntryId>| {
                let entries = ids.into_iter().map(|id| self.catalog.entry(id));
                let answer = entries.map(|entry| (&entry.code[..], &entry.name[..]));
                row.judge(self.catalog.system(), answer, self.grain)
            };
            let judged =
                |one: &Candidate| (one.clone(), judge(run.without_companions(one)).is_exact());
            let weighed = run.weighed.iter();
            let has_cue =
                matches!(record.reason, Some(Reason::Negated | Reason::Planned | Reason::Past));
            Ok(Some(Outcome {
                trial: self,
                fold: crc32fast::hash(row.text.as_bytes()) / 20 % FOLDS,
                candidates: run.candidates.iter().map(judged).collect(),
                entries: weighed
                    .map(|e| (e.signs.clone(), judge(vec![e.id]).official() > 0.0))
                    .collect(),
                judgement: judge(
                    run.chosen().map(|one| run.without_companions(one)).unwrap_or_default(),
                ),
                chosen: run.chosen().filter(|_| !has_cue).map(judged),
                is_eligible: record.questions.is_empty()
                    && matches!(record.reason, None | Some(Reason::Unsure)),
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
