//! Typed requests to the workers. A worker that dies is restarted, and its request is redone.

use crate::host::{self, POOL, Pool};
use guiyi_worker::{Failure, FailureKind, Request, SystemName, procedures::Normalize, to_js};
use js_sys::Array;
use leptos::prelude::*;
use serde::Serialize;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

thread_local! {
    static SETTINGS_CHANGED: ArcTrigger = ArcTrigger::new();
}

/// Runs a request on the worker that answers the user at once. Requests run in order.
pub async fn call<R: Request>(request: R) -> Result<R::Reply, Failure> {
    send(request, Way::Call).await
}

/// The same or, `in_batch`, runs it on the batch worker with the least to do.
pub async fn call_or_batch<R: Request>(request: R, in_batch: bool) -> Result<R::Reply, Failure> {
    send(request, if in_batch { Way::Batch } else { Way::Call }).await
}

/// Loads a system into the main worker, which meanwhile answers what it can without it.
pub async fn load(system: SystemName) -> Result<(), Failure> {
    JsFuture::from(host::load_system(system.0.name)).await.map_err(failure)?;
    call(Normalize::suggestions(system, Vec::new())).await.map(drop)
}

/// How many batch requests run at once.
pub fn batch_size() -> usize {
    POOL.with(Pool::size)
}

/// Changes every worker, present and future, until a request of the same type replaces this one.
/// A request that fails is not kept. New workers get the settings in the order of their first use.
pub async fn configure<R: Request>(request: R) -> Result<R::Reply, Failure> {
    configure_with(request, None::<R>).await
}

/// The same, with a second setting that no worker gets before a request reads it. It must not fail.
pub async fn configure_with<R: Request>(
    request: R,
    deferred: Option<impl Request>,
) -> Result<R::Reply, Failure> {
    let deferred = Array::from_iter(deferred.map(job).transpose()?);
    let reply = send(request, Way::Setting(deferred)).await?;
    SETTINGS_CHANGED.with(Notify::notify);
    Ok(reply)
}

/// Reruns the current effect after each [`configure`], when earlier answers may be stale.
pub fn track_settings() {
    SETTINGS_CHANGED.with(Track::track);
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Job<R> {
    name: &'static str,
    request: R,
    patience_seconds: u32,
    ignores: Option<&'static str>,
}

fn job<R: Request>(request: R) -> Result<JsValue, Failure> {
    let (patience_seconds, ignores) = (R::PATIENCE_SECONDS, request.ignores());
    to_js(&Job { name: R::NAME, request, patience_seconds, ignores })
}

enum Way {
    Call,
    Batch,
    /// With the jobs of the settings that are deferred.
    Setting(Array),
}

async fn send<R: Request>(request: R, way: Way) -> Result<R::Reply, Failure> {
    let reply = run(job(request)?, way).await?;
    let read = serde_wasm_bindgen::from_value(reply.clone());
    host::free(&reply);
    Ok(read?)
}

async fn run(job: JsValue, way: Way) -> Result<JsValue, Failure> {
    let running = POOL.with(|pool| match &way {
        Way::Call => pool.call(&job),
        Way::Batch => pool.batch(&job),
        Way::Setting(deferred) => pool.configure(&job, deferred),
    });
    let outcome = JsFuture::from(running).await;
    // The pool keeps a setting for the workers that start later.
    if !matches!(way, Way::Setting(_)) {
        host::free(&job);
    }
    outcome.map_err(failure)
}

/// Reads a `GuiyiError`. Anything else that was thrown counts as a crash.
fn failure(thrown: JsValue) -> Failure {
    serde_wasm_bindgen::from_value(thrown.clone()).unwrap_or_else(|_| Failure {
        kind: FailureKind::Crashed,
        message: js_sys::Error::from(thrown).to_string().into(),
    })
}
