//! The catalog in use, and the mapping table beside it.

use super::{
    DESK, File, breathe, coding, decisions, learning, parse_lines, run,
    storage::{self, Slot},
    table, with_queue,
};
use crate::workers;
use guiyi::{
    catalog::Catalog,
    review::{Decisions, Queue},
};
use guiyi_worker::{
    Failure,
    workbench::{CatalogEntries, Problem, ReadCatalog, ReadMapping, UseCatalog},
};
use leptos::prelude::*;
use std::sync::Arc;

/// Changes to the catalog in `file`, or back to the built-in one.
pub fn choose(file: Option<web_sys::File>) {
    run(("正在载入目录…", "Loading the catalog…"), async move {
        let file = match file {
            Some(file) => Some(File::read(file).await?),
            None => None,
        };
        configure(file.as_ref()).await?;
        coding::cancel();
        storage::set(Slot::Catalog, file.as_ref()).await;
        adopt(Decisions::default()).await?;
        table::reopen().await
    });
}

async fn configure(file: Option<&File>) -> Result<(), Problem> {
    let bytes = file.map(|file| file.bytes.clone());
    if let Err(failure) = workers::configure(UseCatalog { bytes }).await {
        if let Some(file) = file {
            workers::call(ReadCatalog { bytes: file.bytes.clone() }).await??;
        }
        return Err(failure.into());
    }
    DESK.catalog_name.set(file.map(|file| file.name.clone()));
    Ok(())
}

pub(super) async fn restore(stored: Option<File>) {
    if let Some(file) = stored
        && let Err(Problem { chinese, english }) = configure(Some(&file)).await
    {
        DESK.storage_trouble.set(Some(Problem::new(
            format!("保存的目录无法读取，现在用的是内置目录（{chinese}）"),
            format!("The stored catalog is unreadable, so the built-in one is in use ({english})"),
        )));
    }
}

/// Starts an empty queue on the workers' catalog, with the decisions held so far, else `stored`.
pub(super) async fn adopt(stored: Decisions) -> Result<(), Problem> {
    let entries = parse_lines(&workers::call(CatalogEntries {}).await?).await?;
    breathe().await;
    let catalog = Arc::new(Catalog::new(entries).map_err(Failure::from)?);
    breathe().await;
    table::clear_queue();
    let held = DESK.queue.write().take().map(Queue::into_decisions);
    DESK.queue.set(Some(Queue::new(catalog, held.unwrap_or(stored))));
    DESK.history.set(Default::default());
    decisions::catch_up();
    if with_queue(|queue| queue.decisions().iter().next().is_some()) {
        decisions::sync().await?;
    }
    learning::restore().await;
    Ok(())
}

/// Shows insurance codes from the table in `file`, or none.
pub fn choose_mapping(file: Option<web_sys::File>) {
    run(("正在载入对照表…", "Loading the mapping…"), async move {
        match file {
            Some(file) => use_mapping(File::read(file).await?).await?,
            None => DESK.mapping.set(None),
        }
        let mapping = DESK.mapping.get_untracked();
        storage::set(Slot::Mapping, mapping.as_ref().map(|mapping| &mapping.0)).await;
        Ok(())
    });
}

pub(super) async fn restore_mapping() {
    if let Some(file) = storage::get(Slot::Mapping).await
        && let Err(problem) = use_mapping(file).await
    {
        DESK.problem.set(Some(problem));
    }
}

async fn use_mapping(file: File) -> Result<(), Problem> {
    let json = workers::call(ReadMapping { bytes: file.bytes.clone() }).await??;
    DESK.mapping.set(parse_lines(&json).await?.pop().map(|mapping| Arc::new((file, mapping))));
    Ok(())
}
