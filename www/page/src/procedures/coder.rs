//! Keeps a record for each distinct line, asking the workers only for those that are new.

use crate::{shell::engine_ready, workers};
use guiyi::procedure::Record;
use guiyi_worker::{Failure, procedures::Normalize};
use leptos::{prelude::*, task::spawn_local};
use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
};

/// Past this a textarea itself is slow to edit.
pub const MAX_LINES: usize = 20_000;
/// Small enough that a keystroke never waits long behind a request.
const LINES_PER_REQUEST: usize = 8;
/// With fewer lines waiting, more workers would take longer to start than they save.
const BATCH_THRESHOLD: usize = 200;
/// How often the counts of a long list are redrawn.
const REDRAW_MS: f64 = 150.0;

/// A line that is not blank.
#[derive(Clone, PartialEq)]
pub struct Line {
    /// From 1, counting blank lines too.
    pub number: usize,
    pub text: Arc<str>,
}

pub type Answer = Result<Arc<Record>, Failure>;

#[derive(Default)]
struct Work {
    answers: HashMap<Arc<str>, Answer>,
    waiting: VecDeque<Arc<str>>,
    /// Counts changes of catalog and decisions, to drop answers that were asked for before one.
    epoch: u32,
    main_busy: bool,
    batches_busy: usize,
    drawn_at: f64,
}

#[derive(Clone, Copy)]
pub struct Coder {
    pub lines: RwSignal<Vec<Line>>,
    pub too_many: RwSignal<bool>,
    work: StoredValue<Work>,
    answered: Trigger,
}

impl Coder {
    pub fn new() -> Self {
        let coder = Self {
            lines: RwSignal::default(),
            too_many: RwSignal::default(),
            work: StoredValue::default(),
            answered: Trigger::new(),
        };
        Effect::new(move || {
            workers::track_settings();
            coder.work.update_value(|work| {
                work.answers.clear();
                work.epoch += 1;
            });
            coder.answered.notify();
            if engine_ready() {
                coder.schedule(&coder.lines.read_untracked());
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
    pub fn with_answers<T>(self, read: impl FnOnce(&HashMap<Arc<str>, Answer>) -> T) -> T {
        self.answered.track();
        self.work.with_value(|work| read(&work.answers))
    }

    /// Moves lines to the front of the queue, because they are on the screen.
    pub fn hurry(self, lines: &[Line]) {
        self.work.update_value(|work| {
            for line in lines.iter().rev().filter(|line| !work.answers.contains_key(&line.text)) {
                if let Some(at) = work.waiting.iter().position(|text| *text == line.text) {
                    work.waiting.remove(at);
                    work.waiting.push_front(line.text.clone());
                }
            }
        });
    }

    fn schedule(self, lines: &[Line]) {
        let mut work = self.work.write_value();
        let mut known = std::mem::take(&mut work.answers);
        let mut seen = HashSet::new();
        work.waiting.clear();
        for text in lines.iter().map(|line| &line.text).filter(|text| seen.insert(*text)) {
            match known.remove(text) {
                Some(answer) => drop(work.answers.insert(text.clone(), answer)),
                None => work.waiting.push_back(text.clone()),
            }
        }
        if !std::mem::replace(&mut work.main_busy, true) {
            spawn_local(async move {
                while self.code_next(false).await {}
                self.work.write_value().main_busy = false;
            });
        }
        while work.waiting.len() > BATCH_THRESHOLD && work.batches_busy + 1 < workers::batch_size()
        {
            work.batches_busy += 1;
            spawn_local(async move {
                while self.code_next(true).await {}
                self.work.write_value().batches_busy -= 1;
            });
        }
    }

    /// Codes a few waiting lines, if there are any. Batch workers take them from the far end.
    async fn code_next(self, in_batch: bool) -> bool {
        let (texts, epoch) = {
            let mut work = self.work.write_value();
            let (waiting, count) = (work.waiting.len(), work.waiting.len().min(LINES_PER_REQUEST));
            let range = if in_batch { waiting - count..waiting } else { 0..count };
            (work.waiting.drain(range).collect::<Vec<_>>(), work.epoch)
        };
        if texts.is_empty() {
            self.answered.notify();
            return false;
        }
        let answers = ask(&texts, in_batch).await;
        let mut work = self.work.write_value();
        if work.epoch == epoch {
            work.answers.extend(texts.into_iter().zip(answers));
        }
        let now = js_sys::Date::now();
        if (now - work.drawn_at).abs() > REDRAW_MS {
            work.drawn_at = now;
            self.answered.notify();
        }
        true
    }
}

/// A request that fails is split, so that one bad line does not take its neighbours with it.
async fn ask(texts: &[Arc<str>], in_batch: bool) -> Vec<Answer> {
    let request = Normalize::new(texts.iter().map(ToString::to_string).collect());
    let reply = if in_batch { workers::batch(request).await } else { workers::call(request).await };
    match reply {
        Ok(records) => records.0.into_iter().map(|record| Ok(Arc::new(record))).collect(),
        Err(failure) if texts.len() == 1 => vec![Err(failure)],
        Err(_) => {
            let mut answers = Vec::new();
            for text in texts.chunks(1) {
                answers.extend(Box::pin(ask(text, in_batch)).await);
            }
            answers
        }
    }
}
