//! Keeps the findings in step with the text or the open file, and with the vocabulary.

use super::trouble::Trouble;
use crate::{
    tasks::{self, Latest},
    workers,
};
use gloo::timers::future::TimeoutFuture;
use guiyi::disease::pubtator::{self, Article};
use guiyi_worker::diseases::{Contents, FindInTexts, Findings, ReadDocuments};
use leptos::prelude::*;
use std::sync::Arc;

/// How many records go in one request: few enough that progress moves and other views get a turn.
const RECORDS_AT_ONCE: usize = 25;
const POLL_MILLISECONDS: u32 = 30;

/// A PubTator file, which takes the place of the text while it is open.
#[derive(Clone)]
pub struct OpenFile {
    pub name: String,
    pub articles: Arc<Vec<Article>>,
}

#[derive(Clone, Copy)]
pub struct Finder {
    pub text: RwSignal<String>,
    pub file: RwSignal<Option<OpenFile>>,
    /// `None` until the first answer, which has to wait for the vocabulary.
    pub answer: RwSignal<Option<Result<Arc<Findings>, Trouble>>>,
    pub busy: ReadSignal<bool>,
    /// While many records are read: how many are done, and how many there are.
    pub progress: RwSignal<Option<(usize, usize)>>,
}

impl Finder {
    /// Asks at once, even with no text, so that the vocabulary loads while the user pastes.
    pub fn new() -> Self {
        let (text, file) = (RwSignal::<String>::default(), RwSignal::<Option<OpenFile>>::default());
        let (answer, progress) = (RwSignal::default(), RwSignal::default());
        let latest = Latest::default();
        let ask = move || {
            let (turn, text, file) = (latest.begin(), text.get(), file.get());
            async move {
                let found = find(text, file, || turn.is_latest(), progress).await;
                progress.try_set(None);
                found
            }
        };
        let busy = tasks::follow(ask, move |found| answer.set(Some(found.map(Arc::new))));
        Self { text, file, answer, busy, progress }
    }

    /// The latest findings, unless they failed.
    pub fn findings(self) -> Option<Arc<Findings>> {
        self.answer.get()?.ok()
    }

    /// The same, once they are those of the text as it stands.
    pub async fn settled(self) -> Option<Arc<Findings>> {
        while self.busy.get_untracked() {
            TimeoutFuture::new(POLL_MILLISECONDS).await;
        }
        untrack(|| self.findings())
    }
}

/// Stops short, with findings that are never shown, once they are no longer wanted.
async fn find(
    text: String,
    file: Option<OpenFile>,
    is_wanted: impl Fn() -> bool,
    progress: RwSignal<Option<(usize, usize)>>,
) -> Result<Findings, Trouble> {
    let (articles, are_records) = match file {
        Some(file) => (file.articles, true),
        None if pubtator::is_pubtator(&text) => {
            match workers::call(ReadDocuments { bytes: text.into_bytes().into() }).await?.0? {
                Contents::Articles(articles) => (articles.into(), true),
                Contents::Text(text) => (vec![Article::numbered(1, &text)].into(), false),
            }
        }
        None => (vec![Article::numbered(1, &text)].into(), false),
    };
    let mut reports = Vec::with_capacity(articles.len());
    for batch in articles.chunks(RECORDS_AT_ONCE).take_while(|_| is_wanted()) {
        if articles.len() > RECORDS_AT_ONCE {
            progress.try_set(Some((reports.len(), articles.len())));
        }
        let texts = batch.iter().map(Article::text).collect();
        reports.extend(workers::call(FindInTexts { texts }).await?.0?);
    }
    Ok(Findings { articles, reports, are_records })
}
