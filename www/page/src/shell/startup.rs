//! Starts the engine, and shows its download or its failure.

use crate::{
    host,
    i18n::{Phrase, t, tf},
    tasks::{engine_ready, is_ready, is_wanted},
    ui::FailureNotice,
    workbench::{self, Desk},
    workers,
};
use futures::channel::oneshot;
use guiyi_worker::{Failure, procedures::Normalize};
use leptos::{prelude::*, task::spawn_local};

#[component]
pub(super) fn Startup(progress: Signal<f64>) -> impl IntoView {
    let failure = RwSignal::new(None::<Failure>);
    let (loaded, on_loaded) = oneshot::channel::<()>();
    let loaded = StoredValue::new(Some(loaded));
    let start = move || {
        failure.set(None);
        spawn_local(async move {
            match workers::call(Normalize::new(Vec::new())).await {
                // Dropping the sender wakes its receiver.
                Ok(_) => loaded.set_value(None),
                Err(error) => failure.set(Some(error)),
            }
        });
    };
    start();
    let office = workbench::use_office();
    office.restore(on_loaded);
    Effect::new(|_| engine_ready().then(host::load_the_rest));
    let first = move || {
        match failure.get() {
        Some(failure) => failed(failure, start),
        None if engine_ready() => ().into_any(),
        None => view! {
            <label class="startup startup-progress">
                <span>{t("正在加载模型，只需一次。可以先输入。", "Loading the model, once. You can type meanwhile.")}</span>
                <progress value=move || progress.get() />
                <span class="number">{move || format!("{:.0}%", progress.get().min(1.0) * 100.0)}</span>
            </label>
        }
        .into_any(),
    }
    };
    (first, office.desks().skip(1).map(later).collect_view())
}

/// Loads a further system once something uses it.
fn later(desk: Desk) -> AnyView {
    let system = desk.system.0;
    let is_due = Memo::new(move |_| engine_ready() && is_wanted(system) && !is_ready(system));
    Effect::new(move |_| is_due.get().then(|| desk.start_opening()));
    let noun = Phrase::from(system.noun);
    (move || match desk.failure.get() {
        Some(failure) => failed(failure, move || desk.start_opening()),
        None if !is_due.get() => ().into_any(),
        None => view! {
            <label class="startup startup-progress">
                <span>{tf!("正在加载{noun}模型。可以先输入。", "Loading the {noun} model. You can type meanwhile.")}</span>
                <progress />
            </label>
        }
        .into_any(),
    })
    .into_any()
}

fn failed(failure: Failure, retry: impl Fn() + 'static) -> AnyView {
    view! {
        <div class="startup">
            <FailureNotice failure />
            <button class="button" on:click=move |_| retry()>{t("重试", "Try again")}</button>
        </div>
    }
    .into_any()
}
