//! What the view is asked to show, and the runs that answer it.

use super::{run::Run, tour};
use crate::{
    navigation::{Passage, Tab, current_tab, set_traced_system},
    tasks::{follow_in, painted},
    workers,
};
use futures::future::OptionFuture;
use gloo::timers::callback::Interval;
use guiyi::{coder::Options, system::System};
use guiyi_worker::{
    Failure, SystemName,
    trace::{Explain, Illustrate},
};
use leptos::{prelude::*, task::spawn_local};
use std::sync::Arc;

const STEP_MILLISECONDS: u32 = 900;

#[derive(Clone, Copy)]
pub struct Tracer {
    pub query: RwSignal<Explain>,
    /// The options of the run to compare with.
    pub pinned: RwSignal<Options>,
    pub run: RwSignal<Option<Arc<Run>>>,
    /// The run with the pinned options, while they differ from the query's.
    pub baseline: RwSignal<Option<Arc<Run>>>,
    pub failure: RwSignal<Option<Failure>>,
    pub busy: RwSignal<bool>,
    /// Whether the top of the view has been painted since a text was opened.
    pub painted: RwSignal<bool>,
    pub step: RwSignal<usize>,
    pub playing: RwSignal<bool>,
    /// The tour's stop.
    pub tour: RwSignal<Option<usize>>,
    /// The text to return to after the tour.
    pub before_tour: StoredValue<Passage>,
    pub shows_whole_beam: RwSignal<bool>,
}

impl Tracer {
    /// A tracer that follows `opened`, the text that other views ask for.
    pub fn new(opened: RwSignal<Passage>) -> Self {
        let tracer = Self {
            query: RwSignal::default(),
            pinned: RwSignal::default(),
            run: RwSignal::default(),
            baseline: RwSignal::default(),
            failure: RwSignal::default(),
            busy: RwSignal::new(true),
            painted: RwSignal::default(),
            step: RwSignal::default(),
            playing: RwSignal::default(),
            tour: RwSignal::default(),
            before_tour: StoredValue::new(opened.get_untracked()),
            shows_whole_beam: RwSignal::default(),
        };
        Effect::new(move || {
            let (system, text) = opened.get();
            let text = if text.is_empty() { tour::first_text(system).into() } else { text };
            // A result's trace is that of the default options, whatever was tried here before.
            tracer.start((system, text), Options::default());
            tracer.tour.set(None);
            // Another row's figures must not show, even for a frame.
            tracer.run.set(None);
            tracer.painted.set(false);
        });
        Effect::new(move || set_traced_system(tracer.system()));
        tracer.follow_query();
        tracer.keep_time();
        tracer
    }

    fn follow_query(self) {
        Effect::new(move |first: Option<()>| {
            workers::track_settings();
            // Another catalog may not allow what was forced.
            if first.is_some() {
                self.query.write().options.prefix.clear();
                self.pinned.write().prefix.clear();
            }
        });
        let is_shown = Memo::new(|_| current_tab() == Tab::Trace);
        let ask = move || {
            self.busy.set(true);
            let runs = is_shown.get().then(|| runs(self.query.get(), self.pinned.get()));
            OptionFuture::from(runs)
        };
        follow_in(
            move || is_shown.get().then(|| self.system()),
            ask,
            move |runs| match runs {
                Some(runs) => self.receive(runs),
                None => self.playing.set(false),
            },
        );
    }

    fn receive(self, runs: Result<(Run, Option<Run>), Failure>) {
        self.failure.set(runs.as_ref().err().cloned());
        let (run, baseline) = runs.map_or((None, None), |(run, baseline)| (Some(run), baseline));
        if let Some(run) = &run {
            let old = self.run.get_untracked();
            let is_same = old.is_some_and(|old| old.trace.steps == run.trace.steps);
            let stop = self.tour.get_untracked().and_then(|stop| tour::step_at(stop, run));
            match (run.query.options.prefix.len().checked_sub(1), stop) {
                (None, Some(step)) => self.step.set(step),
                _ if is_same => {}
                (Some(forced), _) => {
                    self.step.set(forced);
                    self.playing.set(!prefers_reduced_motion());
                }
                (None, None) => self.step.set(run.telling_step()),
            }
        }
        self.run.set(run.map(Arc::new));
        self.baseline.set(baseline.map(Arc::new));
        self.busy.set(false);
        if !self.painted.get_untracked() {
            spawn_local(async move {
                painted().await;
                self.painted.set(true);
            });
        }
    }

    fn keep_time(self) {
        let tick = move || match untrack(|| (self.at() + 1, self.step_count())) {
            (next, count) if next < count => self.step.set(next),
            _ => self.playing.set(false),
        };
        // An effect keeps its last value, and dropping an interval stops it.
        Effect::new(move |_: Option<Option<Interval>>| {
            self.playing.get().then(|| Interval::new(STEP_MILLISECONDS, tick))
        });
    }

    pub fn step_count(self) -> usize {
        self.run.read().as_ref().map_or(0, |run| run.trace.steps.len())
    }

    /// The step on show.
    pub fn at(self) -> usize {
        self.step.get().min(self.step_count().saturating_sub(1))
    }

    /// The run on show, if it has steps.
    pub fn decoded(self) -> Option<Arc<Run>> {
        self.run.get().filter(|run| !run.trace.steps.is_empty())
    }

    pub fn show(self, step: usize) {
        self.playing.set(false);
        self.step.set(step);
    }

    /// Shows `text` under `options`, beside the default run.
    pub fn start(self, (system, text): Passage, options: Options) {
        self.pinned.set(Options::default());
        self.change(|query| *query = Explain { text, options, system: SystemName(system) });
    }

    /// The system that is asked for. The run on show may still be another's.
    pub fn system(self) -> &'static System {
        self.query.read().system.0
    }

    pub fn passage(self) -> Passage {
        untrack(|| (self.system(), self.query.read().text.clone()))
    }

    /// Decodes the user's text in another system. An example gives way to one of that system.
    pub fn set_system(self, system: &'static System) {
        let (old, text) = self.passage();
        if old != system {
            let text =
                if tour::is_example(old, &text) { tour::first_text(system).into() } else { text };
            self.tour.set(None);
            self.start((system, text), Options::default());
        }
    }

    pub fn set_text(self, text: String) {
        self.tour.set(None);
        self.pinned.write().prefix.clear();
        self.change(|query| (query.text, query.options.prefix) = (text, Vec::new()));
    }

    pub fn force(self, prefix: Vec<String>) {
        self.change(|query| query.options.prefix = prefix);
    }

    pub fn change(self, change: impl FnOnce(&mut Explain)) {
        self.playing.set(false);
        self.busy.set(true);
        self.query.update(change);
    }
}

/// The run of `query` and, if they differ, that of the `pinned` options.
async fn runs(query: Explain, pinned: Options) -> Result<(Run, Option<Run>), Failure> {
    let run = async |query: Explain| {
        workers::call(Illustrate(query.clone())).await.map(|reply| Run::new(query, reply.0))
    };
    let other = Explain { options: pinned, ..query.clone() };
    let baseline = if other == query { None } else { Some(run(other).await?) };
    Ok((run(query).await?, baseline))
}

fn prefers_reduced_motion() -> bool {
    let query = window().match_media("(prefers-reduced-motion: reduce)");
    query.ok().flatten().is_some_and(|query| query.matches())
}
