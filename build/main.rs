//! Fetches the vocabularies that the project may not commit, and digests them into `OUT_DIR`.

mod catalog;
mod diseases;
mod fetch;
mod simplified;

use std::{env, path::PathBuf};

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    catalog::write(&out)?;
    simplified::write(&out)?;
    diseases::write(&out)
}
