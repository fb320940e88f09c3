//! Coding procedure mentions.

use crate::{Failure, Json, Request, State, request::Route};
use guiyi::procedure::{Options, Record};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Normalize>()];

/// Codes each text.
#[derive(Serialize, Deserialize)]
pub struct Normalize {
    /// The mentions.
    pub texts: Vec<String>,
    /// The stages to run, if not the default ones.
    pub options: Option<Options>,
}

impl Normalize {
    /// Codes `texts` by the default method.
    pub fn new(texts: Vec<String>) -> Self {
        Self { texts, options: None }
    }
}

impl Request for Normalize {
    const NAME: &'static str = "normalize";
    type Reply = Json<Vec<Record>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let (engine, options) = (state.engine()?, self.options.unwrap_or_default());
        let records = self.texts.iter().map(|text| engine.normalize_with(text, &options));
        Ok(Json(records.collect::<Result<_, _>>()?))
    }
}
