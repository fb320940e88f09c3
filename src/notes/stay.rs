//! The codes of a note's stay, each once.

use serde::{Deserialize, Serialize};

use crate::coder::{Engine, Entity, Record, Status};
use crate::stay::Finding;

/// What a note gives for its stay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema), schemars(rename = "NoteStay"))]
pub struct Stay {
    /// The procedures that were done in it, in the order of the note.
    pub procedures: Vec<StayEntity>,
    /// Its diagnoses, in the order of the note.
    pub diagnoses: Vec<StayEntity>,
    /// What the checks find wrong with those.
    pub findings: Vec<Finding>,
    /// What is merely worth a look.
    pub hints: Vec<Finding>,
}

/// One code of a stay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
pub struct StayEntity {
    /// The entry. It has no spans, since several mentions may give it.
    #[serde(flatten)]
    pub entity: Entity,
    /// `confident` if a mention that gives it is, and else `review`.
    pub status: Status,
}

/// The entries of some records of one stay, each once, after the coding rules that omit and combine.
pub fn combine<'a>(
    engine: &Engine,
    records: impl IntoIterator<Item = &'a Record>,
) -> Vec<StayEntity> {
    let (mut all, mut texts, mut confirmed) = (Vec::<StayEntity>::new(), Vec::new(), Vec::new());
    for record in records {
        if !texts.contains(&record.text.as_str()) {
            texts.push(&record.text);
        }
        for entity in &record.entities {
            confirmed.extend(record.confirmed.then_some(&entity.code));
            match all.iter_mut().find(|own| own.entity.code == entity.code) {
                Some(own) if record.status == Status::Confident => own.status = record.status,
                Some(_) => {}
                None => all.push(StayEntity {
                    entity: Entity { spans: Vec::new(), ..entity.clone() },
                    status: record.status,
                }),
            }
        }
    }
    if texts.len() < 2 {
        return all;
    }
    let id = |own: &StayEntity| engine.catalog().find_code(&own.entity.code);
    let (omitted, stand_ins) =
        engine.combine(&texts.join(";"), &Vec::from_iter(all.iter().filter_map(id)));
    let is_omitted = |own: &StayEntity| {
        id(own).is_some_and(|id| omitted.contains(&id)) && !confirmed.contains(&&own.entity.code)
    };
    // What stands in for others takes the first one's place, which may be the principal one's.
    if let Some(place) = all.iter().position(is_omitted) {
        let is_sure =
            all.iter().filter(|own| is_omitted(own)).all(|own| own.status == Status::Confident);
        let status = if is_sure { Status::Confident } else { Status::Review };
        all.retain(|own| !is_omitted(own));
        let mut stand_ins = stand_ins;
        stand_ins.retain(|entity| all.iter().all(|own| own.entity.code != entity.code));
        all.splice(place..place, stand_ins.into_iter().map(|entity| StayEntity { entity, status }));
    }
    all
}
