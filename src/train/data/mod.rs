//! What the networks learn from, for any code system: examples, and the noise that varies them.

pub mod corpus;
mod counterpart;
pub mod files;
pub mod index;
pub mod noise;
pub mod sampler;
pub mod siblings;
