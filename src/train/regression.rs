//! Softmax regression: the weights of a linear model that chooses among options.

use crate::{
    coder::choose::chooser::weighted,
    nn::math::{add_scaled, log_sum_exp},
};

const STEPS: usize = 400;

/// A choice among options, each with its features and whether it is right.
pub struct Choice {
    pub options: Vec<(Vec<f32>, bool)>,
    pub weight: f32,
}

/// The weights under which a softmax gives the right options the most probability. `penalty` draws
/// them towards `prior`, or towards zero if that is empty.
pub fn regress(choices: impl Iterator<Item = Choice>, prior: &[f32], penalty: f32) -> Vec<f32> {
    let is_telling =
        |choice: &Choice| choice.options.len() > 1 && choice.options.iter().any(|o| o.1);
    let choices: Vec<_> = choices.filter(is_telling).collect();
    let mut prior = prior.to_vec();
    prior.resize(choices.first().map_or(prior.len(), |choice| choice.options[0].0.len()), 0.0);
    let mut weights = prior.clone();
    let [mut means, mut squares] = [(); 2].map(|()| vec![0.0f32; prior.len()]);
    let (mut scores, mut right) = (Vec::new(), Vec::new());
    for step in 0..STEPS {
        let mut gradient: Vec<f32> =
            weights.iter().zip(&prior).map(|(w, p)| penalty * (w - p)).collect();
        for Choice { options, weight } in &choices {
            scores.clear();
            scores.extend(options.iter().map(|option| weighted(&weights, &option.0)));
            right.clear();
            right.extend(scores.iter().zip(options).filter(|pair| pair.1.1).map(|pair| *pair.0));
            let [all, right] = [&scores, &right].map(|scores| log_sum_exp(scores));
            for ((features, is_right), score) in options.iter().zip(&scores) {
                let excess =
                    (score - all).exp() - if *is_right { (score - right).exp() } else { 0.0 };
                add_scaled(&mut gradient, weight * excess, features);
            }
        }
        // Adam, since the features' scales differ widely.
        let rate = 0.05 * (1.0 - step as f32 / STEPS as f32);
        for at in 0..weights.len() {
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
    fn regression_finds_the_odds_or_else_keeps_its_prior() {
        let choice = |is_right: bool| Choice {
            options: vec![(vec![1.0], is_right), (vec![0.0], !is_right)],
            weight: 1.0,
        };
        let weights = regress((0..1000).map(|row| choice(row % 4 != 0)), &[], 0.5);
        assert!((weights[0] - 3f32.ln()).abs() < 0.02, "{weights:?}");
        assert_eq!(regress(std::iter::empty(), &[2.0], 0.5), [2.0]);
    }
}
