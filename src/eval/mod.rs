//! Scoring against labelled data.

pub mod diseases;
pub mod labelled;
pub(crate) mod learning;
pub mod notes;
pub(crate) mod paper;
pub(crate) mod phrases;
pub(crate) mod reliability;
pub mod report;
