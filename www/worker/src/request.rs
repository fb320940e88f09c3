//! What a request is, and how it crosses between threads.

use crate::State;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, de::DeserializeOwned, ser};
use std::fmt::Display;
use wasm_bindgen::JsValue;

/// A job for a worker. List each one in its feature's `ROUTES`.
pub trait Request: Serialize + DeserializeOwned {
    /// Its name in messages, unique across the features.
    const NAME: &'static str;
    /// How long it may run before its worker is presumed dead. Each retry waits longer.
    const PATIENCE_SECONDS: u32 = 20;
    /// The answer.
    type Reply: Serialize + DeserializeOwned;

    /// The name of a large setting that the job does not read, and that its worker may be spared.
    fn ignores(&self) -> Option<&'static str> {
        None
    }

    /// Does the job. It may be run again from the start, on a new worker.
    fn run(self, state: &mut State) -> Result<Self::Reply, Failure>;
}

/// The cause of a [`Failure`]. `FailureKind` in `www/engine/failure.ts` is its twin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The request cannot be met, for the reason in the message.
    Refused,
    /// The worker lacks the asset that the message names. The caller supplies it and asks again.
    NeedsAsset,
    /// This module does not hold the request. The caller starts the whole engine and asks again.
    UnknownRequest,
    /// An asset could not be downloaded.
    Download,
    /// An asset is not what the build wrote.
    Damaged,
    /// Each worker that tried the request died.
    Crashed,
}

/// Why a request has no reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The cause.
    pub kind: FailureKind,
    /// The details, in English.
    pub message: String,
}

impl Failure {
    /// A request that cannot be met.
    pub fn refused(message: impl Display) -> Self {
        Self { kind: FailureKind::Refused, message: message.to_string() }
    }

    /// An asset that cannot be read.
    pub fn damaged(message: impl Display) -> Self {
        Self { kind: FailureKind::Damaged, message: message.to_string() }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::refused(error)
    }
}

/// A value in the shape of its JSON, but with [`Bytes`](crate::Bytes) as a `Uint8Array`.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, Failure> {
    let serializer =
        serde_wasm_bindgen::Serializer::json_compatible().serialize_bytes_as_arrays(false);
    Ok(value.serialize(&serializer)?)
}

/// A reply that crosses as one JSON string. For a value of many small parts that is several times
/// quicker than building and copying its objects.
pub struct Json<T>(pub T);

impl<T: Serialize> Serialize for Json<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).map_err(ser::Error::custom)?)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Json<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = String::deserialize(deserializer)?;
        serde_json::from_slice(json.as_bytes()).map(Self).map_err(de::Error::custom)
    }
}

/// A request's name and its handler.
pub(crate) struct Route {
    pub name: &'static str,
    pub answer: fn(&mut State, JsValue) -> Result<JsValue, Failure>,
}

impl Route {
    pub const fn to<R: Request>() -> Self {
        Self {
            name: R::NAME,
            answer: |state, request| {
                to_js(&serde_wasm_bindgen::from_value::<R>(request)?.run(state)?)
            },
        }
    }
}
