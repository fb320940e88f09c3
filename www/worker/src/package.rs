//! What only the JavaScript package asks.

use crate::{Bytes, Failure, Json, Request, State, procedures::Normalize, request::Route};
use guiyi::{catalog::file::CodeFile, review::MappedRecord};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<NormalizeMapped>(), Route::to::<SystemsOf>()];

/// Codes each text, and adds what the mapping gives for its entities.
#[derive(Serialize, Deserialize)]
struct NormalizeMapped(Normalize);

impl Request for NormalizeMapped {
    const NAME: &'static str = "normalize_mapped";
    type Reply = Json<Vec<MappedRecord>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let system = self.0.system;
        let Json(records) = self.0.run(state)?;
        let mapping = state.workspace(system)?.mapping();
        Ok(Json(records.into_iter().map(|record| MappedRecord::new(record, mapping)).collect()))
    }
}

/// Names the systems whose codes a catalog, a grey list or a mapping holds.
#[derive(Serialize, Deserialize)]
struct SystemsOf {
    bytes: Bytes,
}

impl Request for SystemsOf {
    const NAME: &'static str = "systems_of";
    type Reply = Vec<String>;

    fn run(self, _: &mut State) -> Result<Vec<String>, Failure> {
        // Whoever then reads the file says what is wrong with it.
        let systems = CodeFile::read(&self.bytes).map(|file| file.systems()).unwrap_or_default();
        Ok(systems.iter().map(|system| system.name.to_owned()).collect())
    }
}
