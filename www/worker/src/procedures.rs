//! Coding mentions, in any system.

use crate::{
    Failure, Json, Request, State, SystemName, request::Route, workbench::UseBulkDecisions,
};
use guiyi::{
    coder::{Options, Record},
    review::Workspace,
};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Normalize>()];

/// Codes each text.
#[derive(Serialize, Deserialize)]
pub struct Normalize {
    /// The code system.
    #[serde(default)]
    pub system: SystemName,
    /// The mentions.
    pub texts: Vec<String>,
    /// The stages to run, if not the default ones.
    pub options: Option<Options>,
    /// Whether to give the engine's own answer for a text that a person has decided.
    #[serde(default)]
    pub as_suggestions: bool,
}

impl Normalize {
    /// Codes `texts` by the default method.
    pub fn new(texts: Vec<String>) -> Self {
        Self { system: SystemName::default(), texts, options: None, as_suggestions: false }
    }

    /// What a review queue holds beside its decisions.
    pub fn suggestions(system: SystemName, texts: Vec<String>) -> Self {
        Self { system, as_suggestions: true, ..Self::new(texts) }
    }
}

impl Request for Normalize {
    const NAME: &'static str = "normalize";
    type Reply = Json<Vec<Record>>;

    fn ignores(&self) -> Option<&'static str> {
        self.as_suggestions.then_some(UseBulkDecisions::NAME)
    }

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let (workspace, options) =
            (state.workspace(self.system)?, self.options.unwrap_or_default());
        let code = if self.as_suggestions { Workspace::suggest } else { Workspace::normalize };
        let records = self.texts.iter().map(|text| code(workspace, text, &options));
        Ok(Json(records.collect::<Result<_, _>>()?))
    }
}
