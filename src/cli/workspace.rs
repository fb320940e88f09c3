//! The arguments that bring a hospital's own files to an engine.

use super::{EngineArgs, input::load};
use crate::{
    catalog::Catalog,
    coder::Options,
    review::{Decision, Decisions, Mapping, Workspace},
    rules::Rules,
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
    /// A table from clinical to insurance codes, to give both; repeat it to merge several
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
    /// Loads the chosen files, and names each decision that goes unused.
    pub fn workspace(&self) -> Result<Workspace> {
        let mut workspace = Workspace::new(self.engine.engine()?);
        workspace.set_mapping(self.merged_mappings(workspace.catalog())?);
        let add = |rules: Rules, path: &PathBuf| load(path, |bytes| rules.with_file(bytes));
        let rules = self.rules.iter().try_fold(Rules::of(workspace.system()), add)?;
        workspace.set_rules(rules.without(&self.no_rule)?);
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

    /// The files that are read.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.decisions.iter().chain(&self.mapping).chain(&self.rules).chain(self.engine.files())
    }

    fn merged_mappings(&self, catalog: &Catalog) -> Result<Option<Mapping>> {
        let mut merged = None;
        for path in &self.mapping {
            let mapping = load(path, |bytes| Mapping::read(bytes, catalog))?;
            eprintln!("guiyi: {}: {}", path.display(), mapping.direction());
            merged.get_or_insert_with(Mapping::default).extend(mapping);
        }
        Ok(merged)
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
