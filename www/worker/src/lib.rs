//! The requests that a worker answers: one file for each feature.
//!
//! The page uses this crate for the types, and the worker module for the answers.

#![deny(missing_docs)]

pub mod check;
pub mod diseases;
pub mod notes;
mod package;
pub mod procedures;
mod request;
pub mod revise;
pub mod search;
mod state;
pub mod stays;
mod system;
pub mod trace;
pub mod workbench;

pub use request::{Failure, FailureKind, Json, Request, to_js};
pub use serde_bytes::ByteBuf as Bytes;
pub use state::State;
pub use system::SystemName;

use request::Route;
use wasm_bindgen::JsValue;

const FEATURES: [&[Route]; 10] = [
    package::ROUTES,
    procedures::ROUTES,
    trace::ROUTES,
    search::ROUTES,
    revise::ROUTES,
    workbench::ROUTES,
    stays::ROUTES,
    notes::ROUTES,
    check::ROUTES,
    diseases::ROUTES,
];

/// What the page asks before its first code. A module with only these is half the download.
const STARTER: &[Route] =
    &[Route::to::<procedures::Normalize>(), Route::to::<workbench::CatalogEntries>()];

/// Runs the request called `name`.
pub fn answer(state: &mut State, name: &str, request: JsValue) -> Result<JsValue, Failure> {
    system::admit_every_system();
    (find(&FEATURES, name)?.answer)(state, request)
}

/// Like [`answer`], but links only what the first code and its trace need.
pub fn answer_as_starter(
    state: &mut State,
    name: &str,
    request: JsValue,
) -> Result<JsValue, Failure> {
    let system = js_sys::Reflect::get(&request, &"system".into()).unwrap_or_default().as_string();
    if system.is_some_and(|system| system != SystemName::default().0.name) {
        return Err(unknown(name));
    }
    (find(&[STARTER, trace::ROUTES], name)?.answer)(state, request)
}

fn find(features: &[&'static [Route]], name: &str) -> Result<&'static Route, Failure> {
    let route = features.iter().copied().flatten().find(|route| route.name == name);
    route.ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> Failure {
    Failure { kind: FailureKind::UnknownRequest, message: name.to_owned() }
}
