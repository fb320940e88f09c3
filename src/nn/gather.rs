//! Picking rows: embedding lookup, pooling, and the windows of a convolution.

use super::kernel::{Kernel, Rows};
use candle_core::{Result, Tensor};

/// Lays `group` picked rows side by side in each output row.
pub struct Gather {
    picks: Vec<u32>,
    group: usize,
}

impl Gather {
    /// A pick that gives zeros.
    pub const NOTHING: u32 = u32::MAX;

    /// One output row for each pick.
    pub fn rows(table: &Tensor, picks: &[u32]) -> Result<Tensor> {
        Self::groups(table, picks.to_vec(), 1)
    }

    /// One output row for each `group` picks.
    pub fn groups(table: &Tensor, picks: Vec<u32>, group: usize) -> Result<Tensor> {
        Self { picks, group }.apply(&[table])
    }
}

impl Kernel for Gather {
    fn forward(&self, inputs: &[Rows]) -> (Vec<f32>, usize) {
        let table = inputs[0];
        let mut output = Vec::with_capacity(self.picks.len() * table.width);
        for &pick in &self.picks {
            match pick {
                Self::NOTHING => output.resize(output.len() + table.width, 0.0),
                _ => output.extend_from_slice(table.row(pick as usize)),
            }
        }
        (output, self.group * table.width)
    }

    #[cfg(feature = "train")]
    fn backward(&self, inputs: &[Rows], gradient: Rows) -> Vec<Vec<f32>> {
        let width = inputs[0].width;
        let mut table = vec![0.0; inputs[0].data.len()];
        for (&pick, gradient) in self.picks.iter().zip(gradient.data.chunks(width)) {
            if pick != Self::NOTHING {
                super::math::add_scaled(&mut table[pick as usize * width..], 1.0, gradient);
            }
        }
        vec![table]
    }
}
