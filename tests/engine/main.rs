//! Integration tests, in one binary so that the engine is linked once.

mod catalog_files;
mod diseases;
mod explain;
mod normalize;
mod notes;
mod procedures;
mod review;
mod serve;
mod tables;

use std::path::PathBuf;

/// A file under `GUIYI_DATA`, or `None` after saying that the test is skipped.
#[allow(dead_code)]
fn data_file(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os("GUIYI_DATA").unwrap_or("data".into())).join(name);
    if !path.exists() {
        // Written past the harness, which hides what a passing test prints.
        use std::io::Write;
        writeln!(std::io::stderr(), "skipped: {} is missing", path.display()).unwrap();
    }
    path.exists().then_some(path)
}
