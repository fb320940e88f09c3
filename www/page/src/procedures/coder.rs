//! Keeps a record for each distinct line, asking the workers only for those that are new.

use crate::{
    batches::{Batches, Coded},
    tasks::engine_ready,
    workers,
};
use guiyi::{coder::Record, search::is_query, system::System};
use guiyi_worker::{Failure, Json, Request, SystemName, procedures::Normalize, search::LookUp};
use leptos::prelude::*;
use std::{
    cell::Cell,
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// Past this a textarea itself is slow to edit.
pub const MAX_LINES: usize = 20_000;
/// How often the counts of a long list are redrawn.
const REDRAW_MS: f64 = 150.0;

/// A line that is not blank.
#[derive(Clone, PartialEq)]
pub struct Line {
    /// From 1, counting blank lines too.
    pub number: usize,
    pub text: Arc<str>,
}

pub type Answers = HashMap<Arc<str>, Result<Arc<Record>, Failure>>;

#[derive(Clone, Copy)]
pub struct Coder {
    pub system: &'static System,
    pub lines: RwSignal<Vec<Line>>,
    pub too_many: RwSignal<bool>,
    answers: StoredValue<Answers>,
    answered: Trigger,
    /// The work on lines to code, and on those to look up.
    queues: [Batches; 2],
}

impl Coder {
    pub fn new(system: &'static System) -> Self {
        let (answers, answered) = (StoredValue::new(Answers::new()), Trigger::new());
        let normalize =
            move |texts| Normalize { system: SystemName(system), ..Normalize::new(texts) };
        let queues = [
            queue(normalize, answers, answered),
            queue(move |texts| LookUp(normalize(texts)), answers, answered),
        ];
        let (lines, too_many) = Default::default();
        let coder = Self { system, lines, too_many, answers, answered, queues };
        Effect::new(move || {
            workers::track_settings();
            queues.into_iter().for_each(Batches::cancel);
            answers.write_value().clear();
            answered.notify();
            if engine_ready() {
                coder.schedule(&lines.read_untracked());
            }
        });
        coder
    }

    pub fn set_text(self, text: &str) {
        let filled = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty());
        let mut lines: Vec<_> = filled
            .take(MAX_LINES + 1)
            .map(|(number, text)| Line { number, text: text.into() })
            .collect();
        let too_many = lines.len() > MAX_LINES;
        if too_many {
            lines.clear();
        }
        // The request goes out first, so that the worker runs while the view follows.
        if untrack(engine_ready) {
            self.schedule(&lines);
        }
        self.too_many.maybe_update(|shown| std::mem::replace(shown, too_many) != too_many);
        self.lines.set(lines);
    }

    /// Reads the answers so far, and follows later ones.
    pub fn with_answers<T>(self, read: impl FnOnce(&Answers) -> T) -> T {
        self.answered.track();
        self.answers.with_value(read)
    }

    /// Moves lines to the front of the queue, because they are on the screen.
    pub fn hurry(self, lines: &[Line]) {
        let answers = self.answers.read_value();
        let texts =
            || lines.iter().map(|line| &line.text).filter(|text| !answers.contains_key(*text));
        self.queues.into_iter().for_each(|queue| queue.hurry(texts().cloned()));
    }

    /// Asks again for the lines that failed.
    pub fn retry(self) {
        self.answers.write_value().retain(|_, answer| answer.is_ok());
        self.answered.notify();
        self.schedule(&self.lines.read_untracked());
    }

    fn schedule(self, lines: &[Line]) {
        let mut answers = self.answers.write_value();
        let (mut known, mut seen) = (std::mem::take(&mut *answers), HashSet::new());
        let mut waiting = [Vec::new(), Vec::new()];
        for text in lines.iter().map(|line| &line.text).filter(|text| seen.insert(*text)) {
            match known.remove(text) {
                Some(answer) => drop(answers.insert(text.clone(), answer)),
                None => waiting[usize::from(is_query(self.system, text))].push(text.clone()),
            }
        }
        self.queues.into_iter().zip(waiting).for_each(|(queue, texts)| queue.replace(texts));
    }
}

/// A queue whose replies go into `answers`. They are drawn when it runs dry, and at intervals.
fn queue<R: Request<Reply = Json<Vec<Record>>> + 'static>(
    request: impl Fn(Vec<String>) -> R + 'static,
    answers: StoredValue<Answers>,
    answered: Trigger,
) -> Batches {
    let (own, drawn_at) = (StoredValue::new(None), Cell::new(0.0));
    let queue = Batches::new(request, move |coded: Coded| {
        let coded = coded.into_iter().map(|(text, record)| (text, record.map(Arc::new)));
        answers.write_value().extend(coded);
        let now = js_sys::Date::now();
        if own.get_value().is_some_and(Batches::is_idle) || (now - drawn_at.get()).abs() > REDRAW_MS
        {
            drawn_at.set(now);
            answered.notify();
        }
    });
    own.set_value(Some(queue));
    queue
}
