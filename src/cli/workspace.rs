//! The arguments that bring a hospital's own files to an engine.

use super::{EngineArgs, normalize::load};
use crate::{
    coder::Options,
    review::{Decision, Decisions, Mapping, Workspace},
};
use anyhow::Result;
use std::path::PathBuf;

/// Arguments shared by the commands that code a hospital's texts.
#[derive(clap::Args)]
pub struct WorkspaceArgs {
    /// Decisions exported from the workbench; repeat it to merge several
    #[arg(long, value_name = "FILE")]
    decisions: Vec<PathBuf>,
    /// Let corrections answer only their own text, and not inform similar wordings
    #[arg(long)]
    no_learning: bool,
    /// A table from clinical to insurance codes, to give both
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl WorkspaceArgs {
    /// Loads the chosen files, and names each decision that goes unused.
    pub fn workspace(&self) -> Result<Workspace> {
        let mut workspace = Workspace::new(self.engine.engine()?);
        let mapping = self.mapping.as_deref().map(|path| load(path, Mapping::from_file));
        workspace.set_mapping(mapping.transpose()?);
        workspace.set_learning(!self.no_learning);
        workspace.set_decisions(self.merged_decisions()?);
        let ledger = workspace.ledger();
        let mut misfits: Vec<_> = (ledger.decisions().iter())
            .filter_map(|one| Some((&one.text, ledger.misfit(one)?.to_string())))
            .collect();
        misfits.sort_unstable();
        for (text, misfit) in misfits {
            eprintln!("guiyi: not using the decision on {text:?}: {}", misfit.escape_debug());
        }
        Ok(workspace)
    }

    /// The options of the chosen method.
    pub fn options(&self) -> Options {
        self.engine.options()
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
