//! Fetches the vocabularies that the project may not commit, and digests them into `OUT_DIR`.

mod catalog;
mod diseases;
mod fetch;
mod plain;

// The disease pack holds words as the engine reads them, so the build reads them with its code.
#[path = "../src/tagger/feature.rs"]
#[expect(dead_code, reason = "the engine uses the rest")]
mod tagger;
#[path = "../src/disease/tokens.rs"]
#[expect(dead_code, reason = "the engine uses the rest")]
mod tokens;
#[path = "../src/disease/words.rs"]
#[expect(dead_code, reason = "the engine uses the rest")]
mod words;

use std::{env, path::PathBuf};

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    catalog::write(&out)?;
    plain::write(&out)?;
    diseases::write(&out)
}
