//! What changes a workspace. Each request leaves the others' work alone, so any order will do.

use super::{Deflated, json_lines, problem::Problem};
use crate::{Bytes, Failure, Request, State, SystemName};
use guiyi::{
    SYSTEMS,
    catalog::{
        Catalog,
        file::{CodeFile, grey_codes},
    },
    review::{Decision, Decisions, Mapping},
    rules::{self, RuleTitle, Rules},
    system::System,
};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, io::Read, sync::Arc};

/// Codes against a catalog file, or against the built-in catalog. Replies with its size.
#[derive(Serialize, Deserialize)]
pub struct UseCatalog {
    /// The code system.
    #[serde(default)]
    pub system: SystemName,
    /// The catalog's file.
    pub bytes: Option<Bytes>,
    /// The file of its grey codes.
    pub grey: Option<Bytes>,
    /// The file of its insurance codes.
    pub mapping: Option<Bytes>,
}

/// Which file of a [`UseCatalog`] cannot be used, and why.
#[derive(Serialize, Deserialize)]
pub enum CatalogFault {
    /// The catalog.
    Catalog(Problem),
    /// The grey list.
    Grey(Problem),
    /// The mapping.
    Mapping(Problem),
}

type Setup = (Catalog, Option<Mapping>);

impl UseCatalog {
    /// The catalog and the mapping, unless a file is at fault.
    fn read(&self, state: &State) -> Result<Result<Setup, CatalogFault>, Failure> {
        let catalog = match &self.bytes {
            Some(bytes) => Catalog::read(self.system.0, bytes),
            None => Ok(state.builtin_catalog(self.system)?),
        };
        let catalog = catalog.map_err(|cause| CatalogFault::Catalog(cause.into()));
        Ok(catalog.and_then(|catalog| self.complete(catalog)))
    }

    fn complete(&self, mut catalog: Catalog) -> Result<Setup, CatalogFault> {
        if let Some(bytes) = &self.grey {
            let codes = grey_codes(bytes, &catalog).map_err(|e| CatalogFault::Grey(e.into()))?;
            catalog = catalog.with_grey(codes.iter().map(String::as_str));
        }
        let mapping = self.mapping.as_ref().map(|bytes| Mapping::read(bytes, &catalog));
        let mapping = mapping.transpose().map_err(|e| CatalogFault::Mapping(e.into()))?;
        Ok((catalog, mapping))
    }
}

impl Request for UseCatalog {
    const NAME: &'static str = "use_catalog";
    type Reply = usize;

    fn run(self, state: &mut State) -> Result<usize, Failure> {
        state.workspace(self.system)?;
        let (catalog, mapping) = self.read(state)?.map_err(|fault| match fault {
            CatalogFault::Catalog(problem) => Failure::refused(problem.english),
            CatalogFault::Grey(problem) => Failure::refused(format!("grey: {}", problem.english)),
            CatalogFault::Mapping(problem) => {
                Failure::refused(format!("mapping: {}", problem.english))
            }
        })?;
        state.revision.setup += 1;
        let workspace = state.workspace(self.system)?;
        workspace.set_catalog(catalog)?;
        workspace.set_mapping(mapping);
        Ok(workspace.catalog().entries().len())
    }
}

/// Says, in both languages, why a [`UseCatalog`] is refused.
#[derive(Serialize, Deserialize)]
pub struct CheckCatalog(pub UseCatalog);

impl Request for CheckCatalog {
    const NAME: &'static str = "check_catalog";
    type Reply = Option<CatalogFault>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        Ok(self.0.read(state)?.err())
    }
}

/// Names the system that a catalog, a grey list, a mapping or a table of rules is for.
#[derive(Serialize, Deserialize)]
pub struct FindSystem {
    /// The answer if the file fits this system, or fits none.
    pub likeliest: SystemName,
    /// The file.
    pub bytes: Bytes,
    /// Whether it is a table of rules.
    pub is_rules: bool,
}

impl Request for FindSystem {
    const NAME: &'static str = "find_system";
    type Reply = String;

    fn run(self, _: &mut State) -> Result<String, Failure> {
        let Self { likeliest: SystemName(likeliest), bytes, is_rules } = self;
        let reads = |system: &&'static System| Rules::of(system).with_file(&bytes).is_ok();
        let fitting = match is_rules {
            true => SYSTEMS.into_iter().filter(reads).collect(),
            false => CodeFile::read(&bytes).map(|file| file.systems()).unwrap_or_default(),
        };
        let other = fitting.first().filter(|_| !fitting.contains(&likeliest));
        Ok(other.unwrap_or(&likeliest).name.to_owned())
    }
}

/// Lists the entries of the catalog in use, as JSON Lines.
#[derive(Serialize, Deserialize)]
pub struct CatalogEntries {
    /// The code system.
    pub system: SystemName,
}

impl Request for CatalogEntries {
    const NAME: &'static str = "catalog_entries";
    type Reply = Bytes;

    fn run(self, state: &mut State) -> Result<Bytes, Failure> {
        json_lines(state.workspace(self.system)?.catalog().entries())
    }
}

/// Gives the mapping in use as a line of JSON, or no line.
#[derive(Serialize, Deserialize)]
pub struct MappingInUse {
    /// The code system.
    pub system: SystemName,
}

impl Request for MappingInUse {
    const NAME: &'static str = "mapping_in_use";
    type Reply = Bytes;

    fn run(self, state: &mut State) -> Result<Bytes, Failure> {
        json_lines(state.workspace(self.system)?.mapping())
    }
}

/// Applies the built-in coding rules and a hospital's own, less those that are switched off.
#[derive(Serialize, Deserialize)]
pub struct UseRules {
    /// The code system.
    #[serde(default)]
    pub system: SystemName,
    /// The file of the hospital's own rules.
    pub own: Option<Bytes>,
    /// The ids of the rules to leave out.
    #[serde(default)]
    pub off: Vec<String>,
}

fn rules(system: SystemName, own: Option<Bytes>) -> Result<Rules, rules::Error> {
    own.into_iter().try_fold(Rules::of(system.0), |rules, file| rules.with_file(&file))
}

impl Request for UseRules {
    const NAME: &'static str = "use_rules";
    type Reply = ();

    fn run(self, state: &mut State) -> Result<(), Failure> {
        let rules = rules(self.system, self.own)?.without(&self.off)?;
        state.workspace(self.system)?.set_rules(rules);
        state.revision.setup += 1;
        Ok(())
    }
}

/// Lists the built-in coding rules and a hospital's own, or says what is wrong with its file.
#[derive(Serialize, Deserialize)]
pub struct ListRules {
    /// The code system.
    pub system: SystemName,
    /// The file of the hospital's own rules.
    pub own: Option<Bytes>,
}

impl Request for ListRules {
    const NAME: &'static str = "list_rules";
    type Reply = Result<Vec<RuleTitle>, Problem>;

    fn run(self, _: &mut State) -> Result<Self::Reply, Failure> {
        Ok(rules(self.system, self.own).map(|rules| rules.titles()).map_err(Problem::from))
    }
}

/// Replaces the decisions.
#[derive(Serialize, Deserialize)]
pub struct UseDecisions {
    /// The code system.
    #[serde(default)]
    pub system: SystemName,
    /// A decisions file.
    pub bytes: Option<Bytes>,
}

/// A second file of decisions, for the many that were accepted in bulk and seldom change.
#[derive(Serialize, Deserialize)]
pub struct UseBulkDecisions {
    /// The code system.
    pub system: SystemName,
    /// A decisions file.
    pub file: Deflated,
}

/// The two files' decisions for each system.
#[derive(Default)]
struct DecisionFiles(HashMap<&'static str, [Vec<Arc<Decision>>; 2]>);

impl UseDecisions {
    fn replace(self, position: usize, state: &mut State) -> Result<(), Failure> {
        // Nothing may change before the model is known to be here.
        state.workspace(self.system)?;
        let read = self.bytes.map(|bytes| Decisions::from_file(&bytes)).transpose()?;
        let files = state.slot::<DecisionFiles>().0.entry(self.system.0.name).or_default();
        files[position] = read.unwrap_or_default().iter().cloned().collect();
        let all = files.iter().flatten().cloned().collect();
        state.workspace(self.system)?.set_decisions(all);
        state.revision.decisions += 1;
        Ok(())
    }
}

impl Request for UseDecisions {
    const NAME: &'static str = "use_decisions";
    type Reply = ();

    fn ignores(&self) -> Option<&'static str> {
        Some(UseBulkDecisions::NAME)
    }

    fn run(self, state: &mut State) -> Result<(), Failure> {
        self.replace(0, state)
    }
}

impl Request for UseBulkDecisions {
    const NAME: &'static str = "use_bulk_decisions";
    type Reply = ();

    fn run(self, state: &mut State) -> Result<(), Failure> {
        // A worker that lacks its model gets this request again, and would inflate it twice.
        state.workspace(self.system)?;
        let mut bytes = Vec::new();
        self.file.reader().read_to_end(&mut bytes)?;
        UseDecisions { system: self.system, bytes: Some(bytes.into()) }.replace(1, state)
    }
}

/// Lets corrections inform similar wordings, or answer only their own text.
#[derive(Serialize, Deserialize)]
pub struct UseLearning {
    /// The code system.
    #[serde(default)]
    pub system: SystemName,
    /// Whether they inform similar wordings.
    pub is_on: bool,
}

impl Request for UseLearning {
    const NAME: &'static str = "use_learning";
    type Reply = ();

    fn run(self, state: &mut State) -> Result<(), Failure> {
        state.workspace(self.system)?.set_learning(self.is_on);
        state.revision.setup += 1;
        Ok(())
    }
}
