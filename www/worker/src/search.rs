//! Finding entries in the catalog.

use crate::{
    Failure, Json, Request, State, SystemName, procedures::Normalize, request::Route,
    workbench::UseBulkDecisions,
};
use guiyi::{
    coder::{Alternative, Engine, Entity, Reason, Record, Status},
    procedure,
    search::{Hit, Search},
    text::clean_name,
};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

pub(crate) const ROUTES: &[Route] = &[Route::to::<Find>(), Route::to::<LookUp>()];

/// How many entries a line that is looked up offers.
const OFFERED: usize = 8;
/// What stands between several codes on a line.
const SEPARATORS: [char; 5] = [';', ',', '\t', '；', '，'];
const PLUS_SIGNS: [char; 2] = ['+', '＋'];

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

    fn ignores(&self) -> Option<&'static str> {
        Some(UseBulkDecisions::NAME)
    }

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let engine = state.workspace(self.system)?.engine().clone();
        let SystemName(system) = self.system;
        let search = search(state, self.system, &engine);
        let hits = search.find(&engine, &self.query, self.limit)?;
        // A spreadsheet takes 03.31 for a number, and drops its zero.
        let padded = format!("0{}", self.query.trim());
        if hits.is_empty() && system.code(&padded).is_some() {
            return Ok(Json(search.find(&engine, &padded, self.limit)?));
        }
        Ok(Json(hits))
    }
}

/// A system's index. The default system's phrasings are in the module, and another's in its weights.
fn search<'a>(state: &'a mut State, system: SystemName, engine: &Engine) -> &'a mut Search {
    type Searches = HashMap<&'static str, Search>;
    let name = system.0.name;
    let search = match state.slot::<Searches>().remove(name) {
        Some(search) => search,
        None if system == SystemName::default() => Search::new(procedure::PHRASINGS),
        None => Search::new(engine.model().phrasings()),
    };
    state.slot::<Searches>().entry(name).or_insert(search)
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
            let parts = parts(system, &record.text).into_iter();
            let found = parts.map(|part| {
                let Json(hits) = Find { system, query: part.into(), limit: OFFERED }.run(state)?;
                Ok((part, hits))
            });
            let found = found.collect::<Result<Vec<_>, Failure>>()?;
            if found.iter().any(|(_, hits)| !hits.is_empty()) {
                *record = looked_up(&record.text, &found);
            }
        }
        Ok(Json(records))
    }
}

/// The codes or words of a line. A dagger pair such as `E11.201+N08.3*` is one code.
fn parts(SystemName(system): SystemName, line: &str) -> Vec<&str> {
    let parts = line.split(SEPARATORS).flat_map(|part| match system.code(part.trim()) {
        Some(_) => vec![part],
        None => part.split(PLUS_SIGNS).collect(),
    });
    parts.filter(|part| !part.trim().is_empty()).collect()
}

/// The record of a line, from each of its parts and what that found.
fn looked_up(text: &str, found: &[(&str, Vec<Hit>)]) -> Record {
    let named = |(part, hits): &(&str, Vec<Hit>)| {
        let hit = hits.first().filter(|hit| !hit.heading && !hit.grey)?;
        (clean_name(&hit.entity.code) == clean_name(part)).then(|| hit.entity.clone())
    };
    let mut record = Record::no_match(text, Reason::NotProcedure);
    if let Some(entities) = found.iter().map(named).collect() {
        record =
            Record { status: Status::Confident, confidence: 1.0, entities, reason: None, ..record };
    }
    let offer = |hit: &Hit| {
        let Entity { code, name, english, .. } = hit.entity.clone();
        Alternative { code, name, english, score: 0.0 }
    };
    let hits = found.iter().flat_map(|(_, hits)| hits);
    let others = hits.filter(|hit| !hit.grey && !record.entities.contains(&hit.entity));
    record.alternatives = others.map(offer).collect();
    record
}
