//! Finding entries in the catalog.

use crate::{Failure, Json, Request, State, SystemName, procedures::Normalize, request::Route};
use guiyi::{
    coder::{Alternative, Entity, Reason, Record, Status},
    procedure,
    search::{Hit, Search},
    text::clean_name,
};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

pub(crate) const ROUTES: &[Route] = &[Route::to::<Find>(), Route::to::<LookUp>()];

/// How many entries a line that is looked up offers.
const OFFERED: usize = 8;

/// Searches the catalog.
#[derive(Serialize, Deserialize)]
pub struct Find {
    /// The code system.
    pub system: SystemName,
    /// What the user typed.
    pub query: String,
    /// The most entries to give.
    pub limit: usize,
}

impl Request for Find {
    const NAME: &'static str = "find";
    type Reply = Json<Vec<Hit>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let engine = state.workspace(self.system)?.engine().clone();
        let SystemName(system) = self.system;
        let phrasings = if *system == procedure::SYSTEM { procedure::PHRASINGS } else { "" };
        let searches = state.slot::<HashMap<&str, Search>>();
        let search = searches.entry(system.name).or_insert_with(|| Search::new(phrasings));
        Ok(Json(search.find(&engine, &self.query, self.limit)?))
    }
}

/// [`Normalize`] for lines that are codes, pinyin initials or English. A final code gets its entry.
/// What anything else finds is only offered, since the line may be no query at all.
#[derive(Serialize, Deserialize)]
pub struct LookUp(pub Normalize);

impl Request for LookUp {
    const NAME: &'static str = "look_up";
    type Reply = Json<Vec<Record>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let system = self.0.system;
        let Json(mut records) = self.0.run(state)?;
        let is_open = |record: &&mut Record| {
            record.status != Status::Confident
                && !record.confirmed
                && record.reason != Some(Reason::TooLong)
        };
        for record in records.iter_mut().filter(is_open) {
            let Json(hits) =
                Find { system, query: record.text.clone(), limit: OFFERED }.run(state)?;
            if !hits.is_empty() {
                *record = looked_up(&record.text, hits);
            }
        }
        Ok(Json(records))
    }
}

fn looked_up(text: &str, mut hits: Vec<Hit>) -> Record {
    let mut record = Record::no_match(text, Reason::NotProcedure);
    let is_named = |hit: &Hit| clean_name(&hit.entity.code) == clean_name(text);
    if is_named(&hits[0]) && !hits[0].heading && !hits[0].grey {
        let entities = vec![hits.remove(0).entity];
        record =
            Record { status: Status::Confident, confidence: 1.0, entities, reason: None, ..record };
    }
    let offer = |Hit { entity: Entity { code, name, english, .. }, .. }| Alternative {
        code,
        name,
        english,
        score: 0.0,
    };
    record.alternatives = hits.into_iter().filter(|hit| !hit.grey).map(offer).collect();
    record
}
