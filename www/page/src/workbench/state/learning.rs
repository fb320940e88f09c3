//! The adapter that is refined on the user's corrections.

use super::{
    DESK, coding, run,
    storage::{self, Slot},
    with_queue,
};
use crate::{i18n::tr, ui::announce, workers};
use guiyi::review::How;
use guiyi_worker::{
    Bytes,
    workbench::{Learn, Problem, UseAdapter},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Stored {
    /// The identity of the catalog that it was learned on.
    catalog: String,
    corrections: usize,
    adapter: Bytes,
}

pub fn learn() {
    run(("正在从更正中学习…", "Learning from your corrections…"), async {
        let corrections: Vec<_> = with_queue(|queue| {
            let corrected = queue.taught().into_iter().filter(|one| one.how == How::Corrected);
            corrected.map(|decision| decision.confirmed()).collect()
        });
        let count = corrections.len();
        let adapter = workers::batch(Learn { corrections }).await?;
        let stored = Stored { catalog: identity(), corrections: count, adapter };
        apply(Some(&stored)).await?;
        storage::set(Slot::Adapter, Some(&stored)).await;
        announce(tr("学习完成", "Learned"));
        coding::recode_open();
        Ok(())
    });
}

pub fn revert() {
    run(("正在恢复…", "Reverting…"), async {
        apply(None).await?;
        storage::set::<Stored>(Slot::Adapter, None).await;
        coding::recode_open();
        Ok(())
    });
}

/// Applies the stored adapter if it was learned on the catalog in use, and no other.
pub(super) async fn restore() {
    let stored = storage::get::<Stored>(Slot::Adapter).await;
    let stored = stored.filter(|stored| stored.catalog == identity());
    if (stored.is_some() || DESK.learned.get_untracked().is_some())
        && apply(stored.as_ref()).await.is_err()
    {
        DESK.problem.set(Some(Problem::new(
            "之前学到的内容不适用于这个版本。确认记录都还在，请再学习一次",
            "what was learned earlier does not suit this release; your decisions are intact, so learn again",
        )));
    }
}

async fn apply(stored: Option<&Stored>) -> Result<(), Problem> {
    workers::configure(UseAdapter { adapter: stored.map(|stored| stored.adapter.clone()) }).await?;
    DESK.learned.set(stored.map(|stored| stored.corrections));
    Ok(())
}

fn identity() -> String {
    with_queue(|queue| queue.identity().to_owned())
}
