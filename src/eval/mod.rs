//! Scoring against labelled data.

pub mod diseases;
pub mod labelled;
pub mod learning;
pub mod paper;
pub mod phrases;
pub mod reliability;
pub mod report;
