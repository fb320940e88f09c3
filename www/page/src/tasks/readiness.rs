//! Whether the engine's answers can be trusted yet, for each code system.

use crate::systems::position;
use guiyi::{SYSTEMS, system::System};
use leptos::prelude::*;

type Flags = [ArcRwSignal<bool>; SYSTEMS.len()];

thread_local! {
    static WANTED: Flags = std::array::from_fn(|at| ArcRwSignal::new(at == 0));
    static READY: Flags = Flags::default();
}

/// Whether a system's model is loaded and the user's catalog and decisions are in use. A request
/// made sooner may be answered from the built-in catalog. To ask is to have the system loaded.
pub fn is_ready(system: &System) -> bool {
    want(system);
    READY.with(|ready| ready[position(system)].get())
}

/// Whether the default system is ready, which every view waits for.
pub fn engine_ready() -> bool {
    is_ready(SYSTEMS[0])
}

pub fn set_ready(system: &System) {
    READY.with(|ready| raise(&ready[position(system)]));
    let name = if system == SYSTEMS[0] { "engine" } else { system.name };
    let _ = gloo::utils::document_element().set_attribute(&format!("data-{name}"), "ready");
}

/// Has a system loaded, if it is not.
pub fn want(system: &System) {
    WANTED.with(|wanted| raise(&wanted[position(system)]));
}

/// Whether anything has used the system so far.
pub fn is_wanted(system: &System) -> bool {
    WANTED.with(|wanted| wanted[position(system)].get())
}

fn raise(flag: &ArcRwSignal<bool>) {
    flag.maybe_update(|flag| !std::mem::replace(flag, true));
}
