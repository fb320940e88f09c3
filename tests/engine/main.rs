//! Integration tests, in one binary so that the engine is linked once.

mod both_systems;
mod catalog_files;
mod diagnoses;
mod diagnosis_files;
mod diseases;
mod explain;
mod exports;
mod file_cases;
mod imports;
#[cfg(target_os = "linux")]
mod limits;
mod normalize;
mod notes;
mod procedures;
mod review;
mod rules;
mod search;
mod second_system;
mod serve;
mod stays;
mod tables;
mod tour;
mod workspace;

use std::path::PathBuf;

/// A file under `GUIYI_DATA`, or `None` after saying that the test is skipped.
fn data_file(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os("GUIYI_DATA").unwrap_or("data".into())).join(name);
    if !path.exists() {
        // Written past the harness, which hides what a passing test prints.
        let notice = format!("skipped: {} is missing\n", path.display());
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    path.exists().then_some(path)
}
