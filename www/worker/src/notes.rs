//! Finding procedures in notes.

use crate::{Failure, Request, State, SystemName, request::Route};
use guiyi::{
    coder::Options,
    notes::{Note, Tagger},
    procedure,
};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Annotate>()];

/// Finds and codes the procedures of one note.
#[derive(Serialize, Deserialize)]
pub struct Annotate {
    /// The note.
    pub text: String,
}

impl Request for Annotate {
    const NAME: &'static str = "notes";
    const PATIENCE_SECONDS: u32 = 120;
    type Reply = Note;

    fn run(self, state: &mut State) -> Result<Note, Failure> {
        let workspace = state.workspace(SystemName(&procedure::SYSTEM))?.clone();
        let tagger = match state.slot::<Option<Tagger>>().take() {
            Some(tagger) => tagger,
            None => Tagger::from_bytes(&state.take_asset("notes")?).map_err(Failure::damaged)?,
        };
        let tagger = state.slot::<Option<Tagger>>().insert(tagger);
        Ok(workspace.annotate(tagger, &self.text, &Options::default())?)
    }
}
