//! The requests that a worker answers: one file for each feature.
//!
//! The page uses this crate for the types, and the worker module for the answers.

#![deny(missing_docs)]

pub mod diseases;
pub mod notes;
pub mod procedures;
mod request;
mod state;
pub mod trace;
pub mod workbench;

pub use request::{Failure, FailureKind, Request, to_js};
pub use serde_bytes::ByteBuf as Bytes;
pub use state::State;

use request::Route;
use wasm_bindgen::JsValue;

const FEATURES: [&[Route]; 5] =
    [procedures::ROUTES, trace::ROUTES, workbench::ROUTES, notes::ROUTES, diseases::ROUTES];

/// Runs the request called `name`.
pub fn answer(state: &mut State, name: &str, request: JsValue) -> Result<JsValue, Failure> {
    let route = FEATURES.into_iter().flatten().find(|route| route.name == name);
    let route = route.ok_or_else(|| Failure::refused(format!("there is no request {name}")))?;
    (route.answer)(state, request)
}
