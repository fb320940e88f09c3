//! Records of texts whose entries the user has picked, without storing a decision.

use crate::{Failure, Json, Request, State, SystemName, request::Route};
use guiyi::coder::{Entity, Record};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Revise>()];

/// Applies the coding rules to the entries picked for each text. A text gets no record if the
/// catalog in use lacks one of them, or has it as a grey code.
#[derive(Serialize, Deserialize)]
pub struct Revise {
    /// The code system.
    pub system: SystemName,
    /// The texts, each with its entries.
    pub picks: Vec<(String, Vec<Entity>)>,
}

impl Request for Revise {
    const NAME: &'static str = "revise";
    type Reply = Json<Vec<Record>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let engine = state.workspace(self.system)?.engine();
        let catalog = engine.catalog();
        let find = |entity: &Entity| {
            let mut namesakes = catalog.with_code(&entity.code);
            namesakes.find(|id| catalog.entry(*id).name == entity.name && !catalog.entry(*id).grey)
        };
        let revise = |(text, entities): &(String, Vec<Entity>)| {
            Some(engine.revise(text, &entities.iter().map(find).collect::<Option<Vec<_>>>()?))
        };
        Ok(Json(self.picks.iter().filter_map(revise).collect()))
    }
}
