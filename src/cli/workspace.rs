//! The arguments that bring a hospital's own files to an engine.

use super::{EngineArgs, input::load, routing::Router};
use crate::{
    coder::Options,
    review::{Decision, Decisions, Ledger, Workspaces},
    system::System,
};
use anyhow::Result;
use std::{collections::BTreeSet, path::PathBuf};

/// Arguments shared by the commands that code a hospital's texts.
#[derive(clap::Args)]
pub struct WorkspaceArgs {
    /// Decisions exported from the workbench; repeat it to merge several
    #[arg(long, value_name = "FILE")]
    decisions: Vec<PathBuf>,
    /// Let corrections answer only their own text, and not inform similar wordings
    #[arg(long)]
    no_learning: bool,
    /// A table from clinical to insurance codes, to give both; repeat it to merge several, or for each system
    #[arg(long, value_name = "FILE")]
    mapping: Vec<PathBuf>,
    /// A table of the hospital's own coding rules; it may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// Switch a coding rule off; it may be repeated
    #[arg(long, value_name = "ID")]
    no_rule: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl WorkspaceArgs {
    /// Loads the chosen files of the systems in use, and names each decision that goes unused.
    /// A model is loaded only when its workspace is asked for.
    pub fn workspaces(&self, used: &[&'static System]) -> Result<Workspaces> {
        let mut router = Router::new(used);
        let mut workspaces = self.engine.workspaces(&mut router)?;
        let mappings = router.code_files(&self.mapping)?;
        mappings.each(|system, file| Ok(workspaces.add_mapping(system, file)?))?;
        let mut rules = Vec::new();
        for path in &self.rules {
            rules.push((path.as_path(), vec![load(path, |bytes| workspaces.add_rules(bytes))?]));
        }
        router.admit(&rules)?;
        let ids: BTreeSet<_> = self.no_rule.iter().collect();
        ids.into_iter().try_for_each(|id| workspaces.drop_rule(id))?;
        workspaces.set_learning(!self.no_learning);
        let decisions = self.merged_decisions()?;
        for system in used {
            if decisions.iter().any(|one| one.system == system.name) {
                name_misfits(&Ledger::new(workspaces.catalog(system).clone(), decisions.clone()));
            }
        }
        workspaces.set_decisions(decisions);
        Ok(workspaces)
    }

    /// The options of the chosen method.
    pub fn options(&self) -> Options {
        self.engine.options()
    }

    /// The files that are read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.decisions.iter().chain(&self.mapping).chain(&self.rules).chain(self.engine.files())
    }

    fn merged_decisions(&self) -> Result<Decisions> {
        let mut merged = Decisions::default();
        for path in &self.decisions {
            let offered = load(path, Decisions::from_file)?;
            let is_disputed = |one: &&Decision| merged.contradicted_by(one).is_some();
            for Decision { text, .. } in offered.iter().map(AsRef::as_ref).filter(is_disputed) {
                eprintln!("guiyi: the files disagree on {text:?}; using the later decision");
            }
            merged.extend(offered.iter().cloned());
        }
        Ok(merged)
    }
}

fn name_misfits(ledger: &Ledger) {
    let mut misfits: Vec<_> = (ledger.decisions().iter().filter(|one| one.row.is_none()))
        .filter_map(|one| Some((&one.text, ledger.misfit(one)?.to_string())))
        .collect();
    misfits.sort_unstable();
    for (text, misfit) in misfits {
        eprintln!("guiyi: not using the decision on {text:?}: {}", misfit.escape_debug());
    }
}
