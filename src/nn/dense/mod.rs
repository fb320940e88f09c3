//! The float matrix products of training.

#[cfg(target_arch = "x86_64")]
mod bfloat;
#[cfg(target_arch = "x86_64")]
mod integer;

use super::kernel::Rows;

/// A matrix or its transpose.
#[derive(Clone, Copy)]
pub enum Factor<'a> {
    Plain(Rows<'a>),
    Transposed(Rows<'a>),
}

impl<'a> Factor<'a> {
    /// The data, the shape, and the strides between rows and between columns.
    fn parts(self) -> (&'a [f32], [usize; 2], [isize; 2]) {
        match self {
            Self::Plain(m) => (m.data, [m.len(), m.width], [m.width as isize, 1]),
            Self::Transposed(m) => (m.data, [m.width, m.len()], [1, m.width as isize]),
        }
    }

    /// Copies some columns of this right-hand factor, whose neighbours along the summed dimension
    /// are `paired`, into a panel with a row for each pair.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn fill_panel<const WIDTH: usize>(
        self,
        paired: &[u32],
        columns: std::ops::Range<usize>,
        panel: &mut [[u32; WIDTH]],
    ) {
        match self {
            Self::Plain(m) => {
                for (slots, row) in panel.iter_mut().zip(paired.chunks(m.width)) {
                    slots[..columns.len()].copy_from_slice(&row[columns.clone()]);
                }
            }
            Self::Transposed(_) => {
                let own = paired.chunks(panel.len()).skip(columns.start).take(columns.len());
                for (at, column) in own.enumerate() {
                    panel.iter_mut().zip(column).for_each(|(slots, pair)| slots[at] = *pair);
                }
            }
        }
    }
}

/// `a × b` in full precision.
pub fn exact_product(a: Factor, b: Factor) -> Vec<f32> {
    let ((a, [m, k], a_strides), (b, [depth, n], b_strides)) = (a.parts(), b.parts());
    assert_eq!(k, depth);
    let mut output = vec![0.0; m * n];
    // SAFETY: the shapes and strides describe the three slices.
    unsafe {
        let ([a_row, a_column], [b_row, b_column]) = (a_strides, b_strides);
        #[rustfmt::skip]
        gemm::gemm(
            m, n, k,
            output.as_mut_ptr(), 1, n as isize, false,
            a.as_ptr(), a_column, a_row,
            b.as_ptr(), b_column, b_row,
            0.0, 1.0, false, false, false, gemm::Parallelism::None,
        );
    }
    output
}

/// `a × b`, with the factors rounded to 16 bits where the CPU multiplies those faster.
pub fn product(a: Factor, b: Factor) -> Vec<f32> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512bf16") {
        // SAFETY: the CPU has the feature.
        return unsafe { bfloat::product(a, b) };
    } else if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        // SAFETY: likewise.
        return unsafe { integer::product(a, b) };
    }
    exact_product(a, b)
}

#[cfg(test)]
mod tests {
    use super::{Factor::*, *};
    use rand::prelude::*;

    #[test]
    fn the_fast_product_is_close_to_the_exact_one() {
        let mut rng = StdRng::seed_from_u64(4);
        for (m, k, n) in [(1, 1, 1), (7, 33, 65), (13, 64, 128)] {
            let [a, b] =
                [m * k, k * n].map(|len| Vec::from_iter((0..len).map(|_| rng.random::<f32>())));
            let rows = |data, width| Rows { data, width };
            for left in [Plain(rows(&a, k)), Transposed(rows(&a, m))] {
                for right in [Plain(rows(&b, n)), Transposed(rows(&b, k))] {
                    for (fast, exact) in product(left, right).iter().zip(exact_product(left, right))
                    {
                        assert!((fast / exact - 1.0).abs() < 0.01);
                    }
                }
            }
        }
    }
}
