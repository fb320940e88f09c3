//! Starts the engine, and shows its download or its failure.

use crate::{
    host,
    i18n::t,
    tasks::{engine_ready, set_engine_ready},
    ui::FailureNotice,
    workbench, workers,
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
    let desk = workbench::use_desk();
    spawn_local(async move {
        desk.restore(on_loaded).await;
        set_engine_ready();
        host::load_the_rest();
    });
    move || {
        match failure.get() {
        Some(failure) => view! {
            <div class="startup">
                <FailureNotice failure />
                <button class="button" on:click=move |_| start()>{t("重试", "Try again")}</button>
            </div>
        }
        .into_any(),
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
    }
}
