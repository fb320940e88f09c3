//! Whether the engine's answers can be trusted yet.

use leptos::prelude::*;

thread_local! {
    static READY: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

/// Whether the model is loaded and the user's catalog and decisions are in use. A request made
/// sooner waits for the model, but may be answered from the built-in catalog.
pub fn engine_ready() -> bool {
    READY.with(Get::get)
}

pub fn set_engine_ready() {
    READY.with(|ready| ready.set(true));
    let _ = gloo::utils::document_element().set_attribute("data-engine", "ready");
}
