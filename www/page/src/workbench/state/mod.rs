//! The workbench's state, and everything that changes it. The views only draw it.
//!
//! `desk` holds the data of one code system, and `office` what they share. Each other file adds the methods for one job.

mod coding;
mod decisions;
mod desk;
mod file;
mod history;
mod journal;
mod kept;
mod merging;
mod office;
mod picking;
mod review;
mod setup;
mod start;
mod stays;
mod table;

pub use desk::{Desk, Part, use_desk};
pub use office::{Backup, Office, use_office};
pub use stays::Mode;
