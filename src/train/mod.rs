//! Training. Every run is seeded, and resumes from its last checkpoint.

mod adapters;
mod chooser;
mod corpus;
mod fine_tune;
mod generator;
pub(crate) mod granularity;
mod loss;
mod noise;
mod optimizer;
mod parameters;
mod pretrained;
mod reranker;
mod run;
mod sampler;
mod siblings;
mod stages;
pub mod taggers;
#[cfg(test)]
mod tests;

pub use fine_tune::FineTuner;
pub use run::Schedule;
pub use stages::{Project, Stage};
