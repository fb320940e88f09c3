//! Training.

pub mod taggers;
