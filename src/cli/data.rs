//! The folder of labelled data, which training and scoring read.

use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct DataArgs {
    /// The labelled data, as `guiyi download` downloads it
    #[arg(long, value_name = "DIR", env = "GUIYI_DATA", default_value = "data")]
    data: PathBuf,
}

impl DataArgs {
    pub fn folder(&self) -> Result<&Path> {
        ensure!(
            self.data.is_dir(),
            "{} is missing; run `guiyi download`, or set GUIYI_DATA",
            self.data.display()
        );
        Ok(&self.data)
    }
}
