//! The endpoints that `openapi.json` describes.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::Refusal;
use crate::disease::Recognizer;
use crate::notes::{self, Tagger};
use crate::procedure::{Engine, Options, Record};

/// The most procedure texts in one request, which bounds its time to seconds.
const MAX_TEXTS: usize = 1000;

#[derive(Clone, Copy)]
pub enum Endpoint {
    Description,
    Health,
    Diseases,
    Procedures,
    Notes,
}

impl Endpoint {
    pub fn at(url: &str) -> Option<Self> {
        Some(match url.split('?').next()? {
            "/" | "/openapi.json" => Self::Description,
            "/health" => Self::Health,
            "/diseases" => Self::Diseases,
            "/procedures" => Self::Procedures,
            "/notes" => Self::Notes,
            _ => return None,
        })
    }

    pub fn method(self) -> &'static str {
        if matches!(self, Self::Description | Self::Health) { "GET" } else { "POST" }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct One {
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OneOrMany {
    Text(String),
    Texts(Vec<String>),
}

#[derive(Serialize)]
struct Records {
    records: Vec<Record>,
}

fn parse<T: DeserializeOwned>(body: &[u8], shape: &str) -> Result<T, Refusal> {
    // Windows editors start a UTF-8 file with a byte-order mark.
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    serde_json::from_slice(body)
        .map_err(|error| Refusal(400, format!("expected {shape} in UTF-8: {error}")))
}

fn internal(error: impl ToString) -> Refusal {
    Refusal(500, error.to_string())
}

fn json(value: impl Serialize) -> Result<String, Refusal> {
    serde_json::to_string(&value).map_err(internal)
}

pub struct Engines {
    pub procedures: Engine,
    pub options: Options,
    pub notes: Tagger,
    pub diseases: Recognizer,
}

impl Engines {
    pub fn answer(&self, endpoint: Endpoint, body: &[u8]) -> Result<String, Refusal> {
        let text = || parse(body, r#"{"text": "…"}"#).map(|One { text }| text);
        let code =
            |text: &String| self.procedures.normalize_with(text, &self.options).map_err(internal);
        match endpoint {
            Endpoint::Description => Ok(include_str!("openapi.json").into()),
            Endpoint::Health => {
                json(serde_json::json!({ "status": "ok", "version": env!("CARGO_PKG_VERSION") }))
            }
            Endpoint::Diseases => json(
                self.diseases
                    .annotate(&text()?)
                    .map_err(|error| Refusal(413, error.to_string()))?,
            ),
            Endpoint::Notes => {
                match self.notes.annotate_with(&self.procedures, &text()?, &self.options) {
                    Err(error @ notes::Error::TooLong(_)) => Err(Refusal(413, error.to_string())),
                    outcome => json(outcome.map_err(internal)?),
                }
            }
            Endpoint::Procedures => match parse(body, r#"{"text": "…"} or {"texts": ["…"]}"#)? {
                OneOrMany::Text(text) => json(code(&text)?),
                OneOrMany::Texts(texts) if texts.len() > MAX_TEXTS => {
                    Err(Refusal(413, format!("send at most {MAX_TEXTS} texts at a time")))
                }
                OneOrMany::Texts(texts) => {
                    json(Records { records: texts.iter().map(code).collect::<Result<_, _>>()? })
                }
            },
        }
    }
}
