//! Training. Every run is seeded, and resumes from its last checkpoint.

mod adapters;
mod chooser;
mod data;
mod diagnoses;
mod fine_tune;
mod generator;
pub(crate) mod granularity;
mod inherit;
mod loss;
mod optimizer;
mod parameters;
mod pretrained;
mod procedures;
mod regression;
mod reranker;
mod run;
mod stages;
pub(crate) mod taggers;
#[cfg(test)]
mod tests;

pub(crate) use fine_tune::FineTuner;
pub use parameters::matrices;
pub use run::Schedule;
pub use stages::{Project, Stage, on_names};
