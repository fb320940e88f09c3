//! Transformer layers on candle, the int8 kernel and weight files.
//!
//! A batch is one matrix with a row for each token, so nothing is padded. Each step of a layer is
//! one fused candle op, which serves training and inference alike.

mod attention;
#[cfg(feature = "train")]
pub(crate) mod dense;
mod gather;
mod int8;
mod kernel;
mod lanes;
mod layers;
mod linear;
pub(crate) mod math;
pub(crate) mod weights;

pub(crate) use attention::{Attention, Reach};
pub(crate) use gather::Gather;
pub(crate) use kernel::with_rows;
#[cfg(feature = "train")]
pub(crate) use kernel::{Kernel, Rows};
pub(crate) use layers::{Cache, DecoderLayer, Encoder, Tokens};
pub(crate) use linear::{Dropout, Input, Linear};

/// The width of every hidden state. It is a constant so that loops over it unroll.
pub const WIDTH: usize = 192;
/// The attention heads of every layer.
pub const HEADS: usize = 4;
