//! Coding procedure mentions.

use crate::{Failure, Request, State, request::Route};
use guiyi::procedure::{Options, Record};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Normalize>()];

/// Codes each text.
#[derive(Serialize, Deserialize)]
pub struct Normalize {
    /// The mentions.
    pub texts: Vec<String>,
    /// The stages to run.
    #[serde(default)]
    pub options: Options,
}

impl Normalize {
    /// Codes `texts` by the default method.
    pub fn new(texts: Vec<String>) -> Self {
        Self { texts, options: Options::default() }
    }
}

impl Request for Normalize {
    const NAME: &'static str = "normalize";
    type Reply = Vec<Record>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let engine = state.engine()?;
        self.texts.iter().map(|text| Ok(engine.normalize_with(text, &self.options)?)).collect()
    }
}
