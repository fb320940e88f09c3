//! Scoring against labelled data.

pub mod diseases;
pub mod habits;
pub mod labelled;
pub mod paper;
pub mod phrases;
pub mod reliability;
pub mod report;
