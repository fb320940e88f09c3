//! Keeps a record for each distinct line, asking the workers only for those that are new.

use super::lines::{Edit, Line, Occurrences};
use crate::{
    answer::Suggestion,
    batches::{Batches, Coded},
    tasks::is_ready,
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

type Answers = HashMap<Arc<str>, Result<Arc<Record>, Failure>>;

#[derive(Clone, Copy)]
pub struct Coder {
    pub system: &'static System,
    pub lines: RwSignal<Vec<Line>>,
    pub too_many: RwSignal<bool>,
    occurrences: StoredValue<Occurrences>,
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
        let (lines, too_many, occurrences) = Default::default();
        let coder = Self { system, lines, too_many, occurrences, answers, answered, queues };
        Effect::new(move || {
            workers::track_settings();
            queues.into_iter().for_each(Batches::cancel);
            answers.write_value().clear();
            answered.notify();
            if is_ready(system) {
                coder.schedule(&lines.read_untracked());
            }
        });
        coder
    }

    pub fn set_text(self, text: &str, edit: Edit) {
        let filled = (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty());
        let mut lines: Vec<_> = filled
            .take(MAX_LINES + 1)
            .map(|(number, text)| Line { number, text: text.into(), occurrence: 0 })
            .collect();
        let too_many = lines.len() > MAX_LINES;
        if too_many {
            lines.clear();
        }
        // The request goes out first, so that the worker runs while the view follows.
        if untrack(|| is_ready(self.system)) {
            self.schedule(&lines);
        }
        self.occurrences.write_value().identify(&self.lines.read_untracked(), &mut lines, edit);
        self.too_many.maybe_update(|shown| std::mem::replace(shown, too_many) != too_many);
        self.lines.set(lines);
    }

    /// A line's answer, once it has one. Whoever asks follows later answers.
    pub fn answer(self, line: &Line) -> Option<Result<Suggestion, Failure>> {
        self.answered.track();
        let answer = self.answers.read_value().get(&line.text).cloned()?;
        Some(answer.map(|record| Suggestion { occurrence: line.occurrence, record }))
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
