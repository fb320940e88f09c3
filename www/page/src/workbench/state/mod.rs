//! The workbench's state, and everything that changes it. The views only draw it.
//!
//! `desk` holds the data. Each other file adds the methods for one job.

mod coding;
mod decisions;
mod desk;
mod file;
mod journal;
mod kept;
mod merging;
mod picking;
mod review;
mod setup;
mod start;
mod table;

pub use desk::{Backup, Desk, Part, Progress, use_desk};
