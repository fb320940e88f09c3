//! Recording how a text is decoded.

use crate::{Failure, Request, State, request::Route};
use guiyi::procedure::{Options, Trace};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Explain>()];

/// Codes one text and records how.
#[derive(Serialize, Deserialize)]
pub struct Explain {
    /// The mention.
    pub text: String,
    /// The stages to run.
    #[serde(default)]
    pub options: Options,
}

impl Request for Explain {
    const NAME: &'static str = "explain";
    type Reply = Trace;

    fn run(self, state: &mut State) -> Result<Trace, Failure> {
        Ok(state.engine()?.explain(&self.text, &self.options)?)
    }
}
