//! Records of texts whose entries the user has picked, without storing a decision.

use crate::{Failure, Json, Request, State, SystemName, request::Route};
use guiyi::coder::{Engine, Entity, Question, Record};
use serde::{Deserialize, Serialize};

pub(crate) const ROUTES: &[Route] = &[Route::to::<Revise>()];

/// What the user has chosen for a text.
#[derive(Clone, Serialize, Deserialize)]
pub struct Choice {
    /// The text.
    pub text: String,
    /// Its entries, before the coding rules add theirs.
    pub entries: Vec<Entity>,
    /// The rules' questions, each with the entry that replies to it.
    pub replies: Vec<(Question, Entity)>,
}

/// Applies the coding rules to each choice. One gets no record if the catalog in use lacks one of
/// its entries, or has it as a grey code.
#[derive(Serialize, Deserialize)]
pub struct Revise {
    /// The code system.
    pub system: SystemName,
    /// The choices.
    pub choices: Vec<Choice>,
}

impl Request for Revise {
    const NAME: &'static str = "revise";
    type Reply = Json<Vec<Option<Record>>>;

    fn run(self, state: &mut State) -> Result<Self::Reply, Failure> {
        let engine = state.workspace(self.system)?.engine();
        Ok(Json(self.choices.into_iter().map(|choice| revise(engine, choice)).collect()))
    }
}

fn revise(engine: &Engine, Choice { text, mut entries, replies }: Choice) -> Option<Record> {
    let catalog = engine.catalog();
    let find = |entity: &Entity| {
        let mut namesakes = catalog.with_code(&entity.code);
        namesakes.find(|id| catalog.entry(*id).name == entity.name && !catalog.entry(*id).grey)
    };
    let record_of = |entries: &[Entity]| {
        Some(engine.revise(&text, &entries.iter().map(find).collect::<Option<Vec<_>>>()?))
    };
    let unreplied = record_of(&entries)?;
    let (mut record, mut rules) = (unreplied.clone(), Vec::new());
    for (question, reply) in replies {
        let is_choice = |entry: &Entity| question.choices.iter().any(|one| one.code == entry.code);
        // A reply lapses with the entry that raised its question.
        let is_asked = record.questions.iter().any(|asked| asked.rule == question.rule);
        if is_asked || entries.iter().any(is_choice) {
            entries.retain(|entry| !is_choice(entry));
            entries.push(Entity { rule: Some(question.rule), ..reply });
            rules.append(&mut record.rules);
            record = record_of(&entries)?;
        }
    }
    // A reply is what the text does not say, so it comes of its rule and takes none of the words.
    for entity in &mut record.entities {
        let is_same = |other: &&Entity| other.code == entity.code;
        let spans = unreplied.entities.iter().find(is_same).map(|one| one.spans.clone());
        let rule = entries.iter().find(is_same).and_then(|entry| entry.rule.clone());
        (entity.spans, entity.rule) = (spans.unwrap_or_default(), entity.rule.take().or(rule));
    }
    record.rules.extend(rules);
    Some(record)
}
