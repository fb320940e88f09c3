//! What `www/host/boot.ts` does for the page: downloads, workers and the offline copy.

use js_sys::{Array, Promise};
use leptos::prelude::*;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The `Pool` of `www/engine/pool.ts`.
    pub type Pool;
    #[wasm_bindgen(thread_local_v2, js_namespace = guiyiHost, js_name = pool)]
    pub static POOL: Pool;
    #[wasm_bindgen(method)]
    pub fn call(this: &Pool, job: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn batch(this: &Pool, job: &JsValue) -> Promise;
    #[wasm_bindgen(method)]
    pub fn configure(this: &Pool, job: &JsValue, others: &Array) -> Promise;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &Pool) -> usize;

    #[wasm_bindgen(js_namespace = guiyiHost)]
    fn watch(callback: JsValue);
    /// Fetches the remaining assets, and then makes the offline copy.
    #[wasm_bindgen(js_namespace = guiyiHost, js_name = loadTheRest)]
    pub fn load_the_rest();
    /// Waits until all that a code system needs is on this machine.
    #[wasm_bindgen(js_namespace = guiyiHost, js_name = loadSystem)]
    pub fn load_system(name: &str) -> Promise;
    #[wasm_bindgen(js_namespace = guiyiHost, js_name = removeOfflineCopy)]
    pub fn remove_offline_copy() -> Promise;
    /// Frees the byte arrays in a message, which nothing may read again.
    #[wasm_bindgen(js_namespace = guiyiHost)]
    pub fn free(message: &JsValue);
    #[wasm_bindgen(js_namespace = guiyiHost)]
    pub fn panicked(message: &str);
}

/// Whether the page works with its server gone.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Offline {
    #[default]
    Preparing,
    Ready,
    /// Ready, and the next start is of a newer version.
    Updated,
    Unavailable,
}

/// How much of the program is on this machine.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Status {
    /// The share of the first load that has arrived.
    pub progress: f64,
    pub offline: Offline,
}

/// The host's status. There is one watcher, so only the shell calls this.
pub fn status() -> ReadSignal<Status> {
    let (status, set_status) = signal(Status::default());
    let update = move |value| set_status.set(serde_wasm_bindgen::from_value(value).unwrap_throw());
    watch(Closure::<dyn Fn(JsValue)>::new(update).into_js_value());
    status
}

/// Whether the page was opened from a disk, where any other local page can read its storage.
pub fn is_local_file() -> bool {
    location().protocol().is_ok_and(|protocol| protocol == "file:")
}
