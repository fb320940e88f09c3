//! Coding whole notes.

use crate::{Failure, Request, State, SystemName, request::Route};
use guiyi::{
    coder::{Options, Record},
    diagnosis,
    notes::{Note, Stay, Tagger},
    procedure,
    review::NoteCoder,
};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Annotate>(), Route::to::<Restate>()];

/// Both models are loaded for every note, so that no download depends on its text.
fn coder(state: &mut State) -> Result<NoteCoder, Failure> {
    let procedures = state.workspace(SystemName(&procedure::SYSTEM))?.clone();
    Ok(NoteCoder::new(state.workspace(SystemName(&diagnosis::SYSTEM))?.clone(), procedures))
}

/// Finds and codes the procedures and the diagnoses of one note.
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
        let coder = coder(state)?;
        let tagger = match state.slot::<Option<Tagger>>().take() {
            Some(tagger) => tagger,
            None => Tagger::from_bytes(&state.take_asset("notes")?).map_err(Failure::damaged)?,
        };
        let tagger = state.slot::<Option<Tagger>>().insert(tagger);
        Ok(coder.annotate(tagger, &self.text, &Options::default())?)
    }
}

/// Gives the stay of a note whose mentions the user has moved or recoded.
#[derive(Serialize, Deserialize)]
pub struct Restate {
    /// The note.
    pub text: String,
    /// The records of the diagnoses that count.
    pub diagnoses: Vec<Record>,
    /// Those of the procedures.
    pub procedures: Vec<Record>,
}

impl Request for Restate {
    const NAME: &'static str = "note_stay";
    type Reply = Stay;

    fn run(self, state: &mut State) -> Result<Stay, Failure> {
        Ok(coder(state)?.restate(&self.text, &self.diagnoses, &self.procedures))
    }
}
