//! Scoring against labelled data.

pub mod diseases;
