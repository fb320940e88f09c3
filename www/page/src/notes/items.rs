//! What a note mentions, and what the user has made of it.

use crate::{
    answer::{Picks, Suggestion},
    i18n::tr,
};
use guiyi::{
    coder::Record,
    notes::{Diagnosis, Mention, Note, as_coded},
    stay::List,
    text::Span,
};
use leptos::prelude::*;
use std::{
    collections::HashSet,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

/// What the note says of a procedure or a diagnosis.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Standing {
    Stated,
    Past,
    Planned,
    NotDone,
    Repeat,
    RuledOut,
    Doubtful,
}

impl Standing {
    pub fn label(self) -> &'static str {
        match self {
            Self::Stated => tr("已移出", "Moved out"),
            Self::Past => tr("既往", "Past"),
            Self::Planned => tr("计划", "Planned"),
            Self::NotDone => tr("未做", "Not done"),
            Self::Repeat => tr("同一手术", "Same operation"),
            Self::RuledOut => tr("已排除", "Ruled out"),
            Self::Doubtful => tr("疑诊", "Doubtful"),
        }
    }
}

/// One wording with one standing. A note often has it in several places, and it is coded once.
#[derive(Clone, PartialEq)]
pub struct Item {
    pub list: List,
    pub standing: Standing,
    pub suggestion: Suggestion,
    /// The note's own words, in the first place.
    pub words: String,
    pub spans: Vec<Span>,
    was_of_stay: bool,
}

impl Item {
    pub fn id(&self) -> u64 {
        self.suggestion.occurrence
    }

    /// A note's diagnoses, and then its procedures.
    pub fn all(note: &Note) -> Vec<Self> {
        // What was picked for one note must not pass to the next patient's.
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        let note_id = hasher.hash_one(&note.text);
        let mut items = Vec::<Self>::new();
        let mut add = |list, standing, span, words: &str, record: Record, was_of_stay| {
            let occurrence = hasher.hash_one((note_id, list, standing, &record.text));
            let is_same = |item: &&mut Self| {
                item.id() == occurrence
                    || standing == Standing::Repeat
                        && item.was_of_stay
                        && item.suggestion.record.text == record.text
            };
            match items.iter_mut().find(is_same) {
                Some(item) => item.spans.push(span),
                None => {
                    let suggestion = Suggestion { occurrence, record: Arc::new(record) };
                    let (words, spans) = (words.to_owned(), vec![span]);
                    items.push(Self { list, standing, suggestion, words, spans, was_of_stay });
                }
            }
        };
        for own @ Diagnosis { start, end, record, phrase, .. } in &note.diagnoses {
            let standing = match own {
                Diagnosis { negated: true, .. } => Standing::RuledOut,
                Diagnosis { doubtful: true, .. } => Standing::Doubtful,
                _ => Standing::Stated,
            };
            let coded = as_coded(record, phrase.as_ref());
            add(
                List::Diagnoses,
                standing,
                Span::new(*start, *end),
                &record.text,
                coded,
                own.of_stay,
            );
        }
        let (repeats, others): (Vec<_>, Vec<_>) =
            note.mentions.iter().partition(|one| one.part_of.is_some());
        for own @ Mention { start, end, record, phrase, .. } in others.into_iter().chain(repeats) {
            let standing = match own {
                Mention { negated: true, .. } => Standing::NotDone,
                Mention { planned: true, .. } => Standing::Planned,
                Mention { past: true, .. } => Standing::Past,
                Mention { part_of: Some(_), .. } => Standing::Repeat,
                _ => Standing::Stated,
            };
            let coded = as_coded(record, phrase.as_ref());
            add(
                List::Procedures,
                standing,
                Span::new(*start, *end),
                &record.text,
                coded,
                own.is_of_stay(),
            );
        }
        items
    }
}

/// The user's changes. They last as long as the view.
#[derive(Clone, Copy)]
pub struct Changes {
    /// For each [`List`].
    pub picks: [Picks; 2],
    moved: RwSignal<HashSet<u64>>,
    /// The item under the pointer.
    pub pointed: RwSignal<Option<u64>>,
}

impl Changes {
    pub fn new() -> Self {
        let picks = List::BOTH.map(|list| Picks::new(list.system()));
        Self { picks, moved: RwSignal::default(), pointed: RwSignal::default() }
    }

    pub fn picks(self, item: &Item) -> Picks {
        self.picks[item.list as usize]
    }

    pub fn is_of_stay(self, item: &Item) -> bool {
        item.was_of_stay != self.moved.read().contains(&item.id())
    }

    /// Moves an item into the stay, or out of it.
    pub fn toggle(self, id: u64) {
        let mut moved = self.moved.write();
        if !moved.remove(&id) {
            moved.insert(id);
        }
    }

    /// The records of one list that count for the stay.
    pub fn records(self, items: &[Item], list: List) -> Vec<Record> {
        let own = items.iter().filter(|item| item.list == list && self.is_of_stay(item));
        own.map(|item| Record::clone(&self.picks(item).in_place_of(&item.suggestion))).collect()
    }
}
