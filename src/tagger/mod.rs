//! A first-order linear-chain CRF over BIESO tags, shared by the disease and the notes taggers.
//!
//! The CRF knows nothing about text. A caller describes each position by hashed [`Feature`]s and
//! gets spans of positions back, each with its marginal probability.

mod feature;
mod lattice;
mod model;
#[cfg(feature = "train")]
mod train;

pub use feature::{Feature, Sequence};
pub use lattice::{Lattice, without_overlaps};
pub use model::Crf;
#[cfg(feature = "train")]
pub use train::{Example, Schedule};

/// The tags, as indices into a row of [`Scores`].
const BEGIN: usize = 0;
const INSIDE: usize = 1;
const END: usize = 2;
const SINGLE: usize = 3;
const OUTSIDE: usize = 4;
const TAGS: usize = 5;

/// One number for each tag.
type Scores = [f32; TAGS];

/// Whether a span may be over after `tag`.
const fn closes(tag: usize) -> bool {
    matches!(tag, END | SINGLE | OUTSIDE)
}

/// Whether `tag` may come where no span is open.
const fn opens(tag: usize) -> bool {
    matches!(tag, BEGIN | SINGLE | OUTSIDE)
}

/// Whether `next` may follow `previous` in a well-formed tagging.
const fn may_follow(previous: usize, next: usize) -> bool {
    closes(previous) == opens(next)
}
