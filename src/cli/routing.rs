//! Taking each file that a user names to the system that it is for.

use super::input::load;
use crate::{catalog::file::CodeFile, system::System};
use anyhow::{Context, Result, bail};
use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

/// Decides what becomes of files for a system that is not in use.
pub(super) struct Router {
    used: Vec<&'static System>,
    /// The unused systems whose files were let pass, so that their further files are no slip either.
    passed: Vec<&'static System>,
}

/// Files of codes, each with the systems in use that it has codes of.
pub(super) struct Routed<'a>(Vec<(&'a Path, CodeFile, Vec<&'static System>)>);

impl Router {
    pub fn new(used: &[&'static System]) -> Self {
        Self { used: used.to_vec(), passed: Vec::new() }
    }

    pub fn used(&self) -> &[&'static System] {
        &self.used
    }

    /// Reads the files of one option.
    pub fn code_files<'a>(&mut self, paths: &'a [PathBuf]) -> Result<Routed<'a>> {
        let files: Vec<_> =
            paths.iter().map(|path| load(path, CodeFile::read)).collect::<Result<_>>()?;
        // One without any codes goes to a system in use, whose reader says what it lacks.
        let systems = |file: &CodeFile| match file.systems() {
            none if none.is_empty() => self.used[..1].to_vec(),
            systems => systems,
        };
        let found: Vec<_> =
            paths.iter().zip(&files).map(|(path, file)| (path.as_path(), systems(file))).collect();
        self.admit(&found)?;
        let routed = found.into_iter().zip(files).map(|((path, mut systems), file)| {
            systems.retain(|system| self.used.contains(system));
            (path, file, systems)
        });
        Ok(Routed(routed.collect()))
    }

    /// Checks the files of one option, given with their systems. One for an unused system passes
    /// beside one for a system in use. Alone it is a slip, and built-in data would take its place.
    pub fn admit(&mut self, files: &[(&Path, Vec<&'static System>)]) -> Result<()> {
        let is_used = |systems: &[&System]| systems.iter().any(|one| self.used.contains(one));
        let any_used = files.iter().any(|(_, systems)| is_used(systems));
        for (path, systems) in files.iter().filter(|(_, systems)| !is_used(systems)) {
            let (path, System { name, classification, .. }) = (path.display(), systems[0]);
            if !any_used && !self.passed.contains(&systems[0]) {
                bail!(
                    "{path}: this file is for {name} ({classification}), and {} are being coded; give --system {name}, or another file",
                    self.used[0].name
                );
            }
            eprintln!("guiyi: {path}: not used, since it is for {name}");
        }
        self.passed.extend(files.iter().flat_map(|(_, systems)| systems));
        Ok(())
    }
}

impl Routed<'_> {
    /// Gives each file to `add` once for each of its systems, and prints what that says of it.
    pub fn each<T: Display>(
        self,
        mut add: impl FnMut(&'static System, &CodeFile) -> Result<T>,
    ) -> Result<()> {
        for (path, file, systems) in self.0 {
            for system in systems {
                let outcome = add(system, &file).with_context(|| path.display().to_string())?;
                eprintln!("guiyi: {}: {outcome} ({})", path.display(), system.name);
            }
        }
        Ok(())
    }
}
