//! One request and its response.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::{Request, Response, StatusCode};
use tokio::{task::spawn_blocking, time::timeout};

use super::endpoints::{Endpoint, Engines};
use super::{guard::Guard, refusal::Refusal};

/// Since when a connection has waited for its client. It stands still while the engine works.
pub struct ClientClock(Mutex<Option<Instant>>);

impl ClientClock {
    pub fn started() -> Self {
        Self(Mutex::new(Some(Instant::now())))
    }

    pub fn elapsed(&self) -> Duration {
        self.since().map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn restart(&self) {
        *self.since() = Some(Instant::now());
    }

    fn stop(&self) {
        *self.since() = None;
    }

    fn since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Service {
    pub guard: Guard,
    pub engines: Engines,
    pub max_body: usize,
    pub timeout: Duration,
}

impl Service {
    pub async fn respond(
        self: &Arc<Self>,
        request: Request<Incoming>,
        clock: &ClientClock,
    ) -> Response<String> {
        clock.restart();
        let endpoint = Endpoint::at(request.uri().path());
        let (status, body) = match self.answer(request, endpoint, clock).await {
            Ok(body) => (StatusCode::OK, body),
            Err(refusal) => (refusal.status, serde_json::json!(refusal).to_string()),
        };
        clock.restart();

        let mut response = Response::new(body);
        *response.status_mut() = status;
        let allow = endpoint
            .filter(|_| status == StatusCode::METHOD_NOT_ALLOWED)
            .map(|endpoint| (header::ALLOW, endpoint.operation.method()));
        let headers = [
            (header::CONTENT_TYPE, "application/json"),
            (header::CACHE_CONTROL, "no-store"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        // A refused body may be unread, and then the connection cannot carry another request.
        let close = (status != StatusCode::OK).then_some((header::CONNECTION, "close"));
        for (name, value) in headers.into_iter().chain(allow).chain(close) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    async fn answer(
        self: &Arc<Self>,
        request: Request<Incoming>,
        endpoint: Option<&'static Endpoint>,
        clock: &ClientClock,
    ) -> Result<String, Refusal> {
        self.guard.check(request.headers())?;
        let endpoint = endpoint.ok_or_else(|| {
            Refusal::new(StatusCode::NOT_FOUND, "no such path; see /openapi.json")
        })?;
        let method = endpoint.operation.method();
        // hyper leaves the body out of an answer to HEAD.
        let asked = if request.method() == "HEAD" { "GET" } else { request.method().as_str() };
        if asked != method {
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format!("use {method}")));
        }
        let body = self.read(request.into_body()).await?;
        if method == "GET" {
            // A health check is answered even while every thread is coding.
            return (endpoint.answer)(&self.engines, &body);
        }
        clock.stop();
        let service = self.clone();
        spawn_blocking(move || (endpoint.answer)(&service.engines, &body))
            .await
            .map_err(|_| Refusal::internal("the engine failed on this request"))?
    }

    async fn read(&self, body: Incoming) -> Result<Bytes, Refusal> {
        let too_large =
            || Refusal::too_large(format!("the body is larger than {} bytes", self.max_body));
        if body.size_hint().lower() > self.max_body as u64 {
            return Err(too_large());
        }
        // A chunked body declares no length.
        match timeout(self.timeout, Limited::new(body, self.max_body).collect()).await {
            Ok(Ok(whole)) => Ok(whole.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Refusal::malformed("the body is cut short")),
            Err(_) => Err(Refusal::new(
                StatusCode::REQUEST_TIMEOUT,
                format!("the body did not arrive within {} s", self.timeout.as_secs()),
            )),
        }
    }
}
