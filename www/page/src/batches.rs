//! Spreads a long list of texts over the workers, from the front, and lets it change meanwhile.

use crate::{tasks::Latest, workers};
use futures::{FutureExt, future::LocalBoxFuture};
use guiyi::coder::Record;
use guiyi_worker::{Failure, Json, Request};
use leptos::{prelude::*, task::spawn_local};
use std::{collections::VecDeque, rc::Rc, sync::Arc};

/// Small enough that a keystroke never waits long behind a request to the main worker.
const TEXTS_AT_ONCE: usize = 8;
const TEXTS_PER_BATCH: usize = 32;
/// With fewer texts waiting, more workers would take longer to start than they save.
const BATCH_THRESHOLD: usize = 500;

/// Texts, each with its record or the reason why it has none.
pub type Coded = Vec<(Arc<str>, Result<Record, Failure>)>;

type Records = Json<Vec<Record>>;
/// Sends some texts to a batch worker or, if told not to, to the main one.
type Sender = dyn Fn(Vec<String>, bool) -> LocalBoxFuture<'static, Result<Records, Failure>>;

struct Work {
    send: Rc<Sender>,
    deliver: Rc<dyn Fn(Coded)>,
    waiting: VecDeque<Arc<str>>,
    /// A cancellation ends the turn, and with it the replies that were asked for.
    latest: Latest,
    /// How many requests of this turn have no reply yet.
    under_way: usize,
    is_main_busy: bool,
    busy_batches: usize,
}

#[derive(Clone, Copy)]
pub struct Batches(StoredValue<Work, LocalStorage>);

impl Batches {
    /// `request` asks for the records of a few texts, and `deliver` is given each reply.
    pub fn new<R: Request<Reply = Records> + 'static>(
        request: impl Fn(Vec<String>) -> R + 'static,
        deliver: impl Fn(Coded) + 'static,
    ) -> Self {
        Self(StoredValue::new_local(Work {
            send: Rc::new(move |texts, in_batch| {
                workers::call_or_batch(request(texts), in_batch).boxed_local()
            }),
            deliver: Rc::new(deliver),
            waiting: VecDeque::new(),
            latest: Latest::default(),
            under_way: 0,
            is_main_busy: false,
            busy_batches: 0,
        }))
    }

    /// Makes `texts` all that is waiting. Replies that are under way still come.
    pub fn replace(self, texts: impl IntoIterator<Item = Arc<str>>) {
        let waiting = texts.into_iter().collect();
        let mut work = self.0.write_value();
        work.waiting = waiting;
        if !std::mem::replace(&mut work.is_main_busy, true) {
            spawn_local(async move {
                // The first rows come from the worker that is warm, before the others take every core.
                while self.code_next(false).await {
                    self.add_batch_workers();
                }
                self.0.write_value().is_main_busy = false;
            });
        }
    }

    /// Drops what is waiting, and the replies that are under way.
    pub fn cancel(self) {
        let mut work = self.0.write_value();
        work.waiting.clear();
        work.latest.begin();
        work.under_way = 0;
    }

    /// Moves those of `texts` that are waiting to the front.
    pub fn hurry(self, texts: impl IntoIterator<Item = Arc<str>>) {
        let waiting = &mut self.0.write_value().waiting;
        let mut hurried = 0;
        for text in texts {
            if let Some(at) = waiting.iter().skip(hurried).position(|other| *other == text) {
                waiting.remove(hurried + at);
                waiting.insert(hurried, text);
                hurried += 1;
            }
        }
    }

    /// Whether no more replies will come.
    pub fn is_idle(self) -> bool {
        self.0.with_value(|work| work.waiting.is_empty() && work.under_way == 0)
    }

    fn add_batch_workers(self) {
        let mut work = self.0.write_value();
        // Two requests for each, so that none waits for the page to send more.
        let most = 2 * workers::batch_size();
        while work.waiting.len() > BATCH_THRESHOLD && work.busy_batches < most {
            work.busy_batches += 1;
            spawn_local(async move {
                while self.code_next(true).await {}
                self.0.write_value().busy_batches -= 1;
            });
        }
    }

    /// Codes the next few texts, if there are any.
    async fn code_next(self, in_batch: bool) -> bool {
        let (texts, turn) = {
            let mut work = self.0.write_value();
            let most = if in_batch { TEXTS_PER_BATCH } else { TEXTS_AT_ONCE };
            let count = work.waiting.len().min(most);
            if count == 0 {
                return false;
            }
            work.under_way += 1;
            (work.waiting.drain(..count).collect::<Vec<_>>(), work.latest.current())
        };
        let records = self.ask(&texts, in_batch).await;
        if turn.is_latest() {
            self.0.write_value().under_way -= 1;
            let deliver = self.0.read_value().deliver.clone();
            deliver(texts.into_iter().zip(records).collect());
        }
        true
    }

    /// A request that fails is split, so that one bad text does not take its neighbours with it.
    async fn ask(self, texts: &[Arc<str>], in_batch: bool) -> Vec<Result<Record, Failure>> {
        let send = self.0.read_value().send.clone();
        match send(texts.iter().map(ToString::to_string).collect(), in_batch).await {
            Ok(records) => records.0.into_iter().map(Ok).collect(),
            Err(failure) if texts.len() == 1 => vec![Err(failure)],
            Err(_) => {
                let mut records = Vec::new();
                for text in texts.chunks(1) {
                    records.extend(Box::pin(self.ask(text, in_batch)).await);
                }
                records
            }
        }
    }
}
