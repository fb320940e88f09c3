//! The losses, as fused ops that give one number a row.

use crate::{
    coder::{
        model::generator::{POINTER_SCALE, copy_logit},
        model::vocabulary::Token,
    },
    nn::{
        Kernel, Reach, Rows,
        math::{add_scaled, exp, log_add, log_sum_exp, vectorized},
    },
};
use std::{ops::Range, sync::Arc};

/// Stands for a probability of zero, without the NaNs that infinity brings.
const NEVER: f32 = -1e4;

/// Appends `scale * e^(logit - shift)` for each logit.
fn extend_with_shares(output: &mut Vec<f32>, logits: &[f32], shift: f32, scale: f32) {
    let start = output.len();
    output.extend_from_slice(logits);
    vectorized(
        #[inline(always)]
        || {
            for value in &mut output[start..] {
                *value = scale * exp(*value - shift);
            }
        },
    );
}

/// The negative log probability of each target, written or copied.
///
/// The inputs are the vocabulary's logits, the pointer's queries, and its keys.
pub struct NextToken {
    pub targets: Vec<Token>,
    /// The token of each key.
    pub sources: Vec<Token>,
    pub across: Arc<Reach>,
}

impl NextToken {
    /// The copy logits of a row, and the log of the mass of all tokens and of its target.
    fn masses(&self, inputs: &[Rows], row: usize) -> (Vec<f32>, f32, f32) {
        let (logits, query) = (inputs[0].row(row), inputs[1].row(row));
        let mut target = logits.get(self.targets[row] as usize).copied().unwrap_or(NEVER);
        let mut copies = Vec::new();
        for &key in self.across.keys(row) {
            copies.push(copy_logit(query, inputs[2].row(key as usize)));
            if self.sources[key as usize] == self.targets[row] {
                target = log_add(target, copies[copies.len() - 1]);
            }
        }
        let all = log_add(log_sum_exp(logits), log_sum_exp(&copies));
        (copies, all, target)
    }
}

impl Kernel for NextToken {
    fn forward(&self, inputs: &[Rows]) -> (Vec<f32>, usize) {
        let masses = (0..self.targets.len()).map(|row| self.masses(inputs, row));
        (masses.map(|(_, all, target)| all - target).collect(), 1)
    }

    fn backward(&self, inputs: &[Rows], gradient: Rows) -> Vec<Vec<f32>> {
        let (logits, queries, keys) = (inputs[0], inputs[1], inputs[2]);
        let mut of_logits = Vec::with_capacity(logits.data.len());
        let [mut of_queries, mut of_keys] =
            [queries, keys].map(|input| vec![0.0; input.data.len()]);
        for (row, (&token, &scale)) in self.targets.iter().zip(gradient.data).enumerate() {
            let (copies, all, target) = self.masses(inputs, row);
            extend_with_shares(&mut of_logits, logits.row(row), all, scale);
            if let Some(logit) = logits.row(row).get(token as usize) {
                of_logits[row * logits.width + token as usize] -= scale * exp(logit - target);
            }
            for (&key, copy) in self.across.keys(row).iter().zip(copies) {
                let key = key as usize;
                let wanted = if self.sources[key] == token { exp(copy - target) } else { 0.0 };
                let factor = scale * POINTER_SCALE * (exp(copy - all) - wanted);
                add_scaled(&mut of_queries[row * queries.width..], factor, keys.row(key));
                add_scaled(&mut of_keys[key * keys.width..], factor, queries.row(row));
            }
        }
        vec![of_logits, of_queries, of_keys]
    }
}

/// A listwise loss that pushes right items above zero and the rest below it (Su et al., 2022):
/// `ln(1 + Σ e^wrong) + ln(1 + Σ e^-right)`.
pub struct Membership {
    /// For each list, its range of the flattened input and its right items, counted from there.
    pub lists: Vec<(Range<usize>, Vec<usize>)>,
}

/// The logits with the right ones struck out, and the two terms of the loss.
fn terms(logits: &[f32], right: &[usize]) -> (Vec<f32>, f32, f32) {
    let mut wrong = logits.to_vec();
    right.iter().for_each(|item| wrong[*item] = NEVER);
    let too_high = log_add(0.0, log_sum_exp(&wrong));
    (wrong, too_high, right.iter().map(|item| -logits[*item]).fold(0.0, log_add))
}

impl Kernel for Membership {
    fn forward(&self, inputs: &[Rows]) -> (Vec<f32>, usize) {
        let terms =
            self.lists.iter().map(|(range, right)| terms(&inputs[0].data[range.clone()], right));
        (terms.map(|(_, too_high, too_low)| too_high + too_low).collect(), 1)
    }

    fn backward(&self, inputs: &[Rows], gradient: Rows) -> Vec<Vec<f32>> {
        let mut found = Vec::with_capacity(inputs[0].data.len());
        for ((range, right), &scale) in self.lists.iter().zip(gradient.data) {
            let logits = &inputs[0].data[range.clone()];
            let (wrong, too_high, too_low) = terms(logits, right);
            found.resize(range.start, 0.0);
            extend_with_shares(&mut found, &wrong, too_high, scale);
            for item in right {
                found[range.start + item] = -scale * exp(-logits[*item] - too_low);
            }
        }
        found.resize(inputs[0].data.len(), 0.0);
        vec![found]
    }
}
