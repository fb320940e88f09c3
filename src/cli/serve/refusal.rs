//! Why a request has no answer.

use hyper::StatusCode;
use schemars::JsonSchema;
use serde::Serialize;

/// Why a request has no answer.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Refusal {
    #[serde(skip)]
    pub status: StatusCode,
    /// The cause, in English.
    error: String,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, error: cause.to_string() }
    }

    pub fn malformed(cause: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn foreign(cause: impl ToString) -> Self {
        Self::new(StatusCode::FORBIDDEN, cause)
    }

    pub fn too_large(cause: impl ToString) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}
