//! What the service answers. One table serves both the routing and the OpenAPI description.

use std::sync::OnceLock;

use schemars::{JsonSchema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::openapi::{self, Operation};
use super::refusal::Refusal;
use crate::coder::Options;
use crate::disease::{Recognizer, Report};
use crate::notes::{self, Note, Tagger};
use crate::review::{
    CheckedStays, Checker, FrontPage, MappedRecord, NoteCoder, Workspace, Workspaces,
};
use crate::{SYSTEMS, diagnosis, procedure, system::System};

/// The most texts in one request, which bounds its time to seconds.
const MAX_TEXTS: usize = 1000;

pub struct Engines {
    pub workspaces: Workspaces,
    pub options: Options,
    pub notes: Tagger,
    pub diseases: Recognizer,
    /// Made when it is first needed. It keeps no text.
    pub checker: OnceLock<Checker>,
}

pub struct Endpoint {
    pub operation: Operation,
    pub answer: fn(&Engines, &[u8]) -> Result<String, Refusal>,
}

static ENDPOINTS: [Endpoint; 7] = [
    Endpoint {
        operation: Operation {
            path: "/procedures",
            id: "codeProcedures",
            summary: "Code one Chinese procedure text, or several",
            body: Some((SchemaGenerator::subschema_for::<Mentions>, "腹腔镜下胆囊切除术")),
            reply: SchemaGenerator::subschema_for::<Coded>,
        },
        answer: |engines, body| {
            json(engines.code(&procedure::SYSTEM, parse(body, Mentions::SHAPE)?)?)
        },
    },
    Endpoint {
        operation: Operation {
            path: "/diagnoses",
            id: "codeDiagnoses",
            summary: "Code one Chinese diagnosis text, or several",
            body: Some((SchemaGenerator::subschema_for::<Mentions>, "不稳定性心绞痛")),
            reply: SchemaGenerator::subschema_for::<Coded>,
        },
        answer: |engines, body| {
            json(engines.code(&diagnosis::SYSTEM, parse(body, Mentions::SHAPE)?)?)
        },
    },
    Endpoint {
        operation: Operation {
            path: "/notes",
            id: "codeNote",
            summary: "Find and code the procedures and diagnoses of a Chinese note",
            body: Some((SchemaGenerator::subschema_for::<Text>, "今日在全麻下行阑尾切除术。")),
            reply: SchemaGenerator::subschema_for::<Note>,
        },
        answer: |engines, body| json(engines.code_note(parse(body, Text::SHAPE)?)?),
    },
    Endpoint {
        operation: Operation {
            path: "/check",
            id: "checkStays",
            summary: "Code and check the front pages of some stays",
            body: Some((SchemaGenerator::subschema_for::<Pages>, Pages::EXAMPLE)),
            reply: SchemaGenerator::subschema_for::<CheckedStays>,
        },
        answer: |engines, body| json(engines.check(parse(body, Pages::EXAMPLE)?)?),
    },
    Endpoint {
        operation: Operation {
            path: "/diseases",
            id: "findDiseases",
            summary: "Find diseases in English text and link them to MeSH",
            body: Some((SchemaGenerator::subschema_for::<Text>, "He reports no headache.")),
            reply: SchemaGenerator::subschema_for::<Report>,
        },
        answer: |engines, body| json(engines.find_diseases(parse(body, Text::SHAPE)?)?),
    },
    Endpoint {
        operation: Operation {
            path: "/health",
            id: "health",
            summary: "The service's state",
            body: None,
            reply: SchemaGenerator::subschema_for::<Health>,
        },
        answer: |_, _| json(Health { status: "ok", version: env!("CARGO_PKG_VERSION") }),
    },
    Endpoint {
        operation: Operation {
            path: "/openapi.json",
            id: "describe",
            summary: "This description",
            body: None,
            reply: |_| json_schema!({ "type": "object" }),
        },
        answer: |_, _| json(openapi::describe(ENDPOINTS.iter().map(|at| &at.operation))),
    },
];

impl Endpoint {
    pub fn at(path: &str) -> Option<&'static Self> {
        let path = if path == "/" { "/openapi.json" } else { path };
        ENDPOINTS.iter().find(|endpoint| endpoint.operation.path == path)
    }
}

/// One document.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Text {
    text: String,
}

impl Text {
    const SHAPE: &str = r#"{"text": "…"}"#;
}

/// One text to code, or several.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline, extend("oneOf" = [{ "required": ["text"] }, { "required": ["texts"] }]))]
struct Mentions {
    #[schemars(extend("type" = "string"))]
    text: Option<String>,
    #[schemars(length(max = MAX_TEXTS), extend("type" = "array"))]
    texts: Option<Vec<String>>,
    /// The code system. The default is the one that the path names.
    #[schemars(extend("type" = "string", "enum" = SYSTEMS.map(|system| system.name)))]
    system: Option<String>,
}

impl Mentions {
    const SHAPE: &str = r#"{"text": "…"} or {"texts": ["…"]}"#;
}

/// Some front pages.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct Pages {
    #[schemars(length(max = MAX_TEXTS))]
    stays: Vec<FrontPage>,
    /// The ids of the checks to switch off.
    #[serde(default)]
    off: Vec<String>,
}

impl Pages {
    const EXAMPLE: &str =
        r#"{"stays": [{"id": "007", "patient": {"sex": "男"}, "procedures": [{"code": "74.1"}]}]}"#;
}

/// The record of `text`, or those of `texts` in their order.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Coded {
    One(Box<MappedRecord>),
    Several { records: Vec<MappedRecord> },
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct Health {
    status: &'static str,
    version: &'static str,
}

impl Engines {
    fn code(&self, default: &'static System, mentions: Mentions) -> Result<Coded, Refusal> {
        let name = mentions.system.as_deref().unwrap_or(default.name);
        let system = SYSTEMS.into_iter().find(|system| system.name == name).ok_or_else(|| {
            let served = SYSTEMS.map(|system| system.name).join(", ");
            Refusal::malformed(format!("unknown `system`; this service has: {served}"))
        })?;
        let workspace = self.workspace(system)?;
        let code = |text: &String| self.code_one(workspace, text);
        match (mentions.text, mentions.texts) {
            (Some(text), None) => Ok(Coded::One(code(&text)?.into())),
            (None, Some(texts)) if texts.len() > MAX_TEXTS => {
                Err(Refusal::too_large(format!("send at most {MAX_TEXTS} texts at a time")))
            }
            (None, Some(texts)) => {
                Ok(Coded::Several { records: texts.iter().map(code).collect::<Result<_, _>>()? })
            }
            _ => Err(Refusal::malformed(format!("expected {}", Mentions::SHAPE))),
        }
    }

    fn code_one(&self, workspace: &Workspace, text: &str) -> Result<MappedRecord, Refusal> {
        let record = workspace.normalize(text, &self.options).map_err(Refusal::internal)?;
        Ok(MappedRecord::new(record, workspace.mapping()))
    }

    fn workspace(&self, system: &'static System) -> Result<&Workspace, Refusal> {
        self.workspaces.get(system).map_err(Refusal::internal)
    }

    fn code_note(&self, Text { text }: Text) -> Result<Note, Refusal> {
        let coder = NoteCoder::of(&self.workspaces).map_err(Refusal::internal)?;
        coder.annotate(&self.notes, &text, &self.options).map_err(|error| match error {
            notes::Error::TooLong(_) => Refusal::too_large(error),
            _ => Refusal::internal(error),
        })
    }

    fn check(&self, Pages { stays, off }: Pages) -> Result<CheckedStays, Refusal> {
        let mut checker = self.checker.get_or_init(|| Checker::of(&self.workspaces)).clone();
        checker.switch_off(&off).map_err(Refusal::malformed)?;
        let pages = FrontPage::batch(stays);
        if pages.len() > MAX_TEXTS || checker.wanted(pages.clone()).len() > MAX_TEXTS {
            let limit = format!("send at most {MAX_TEXTS} stays, with {MAX_TEXTS} texts to code");
            return Err(Refusal::too_large(limit));
        }
        checker.code(&self.workspaces, pages.clone(), &self.options).map_err(Refusal::internal)?;
        Ok(checker.check_all(&pages))
    }

    fn find_diseases(&self, Text { text }: Text) -> Result<Report, Refusal> {
        self.diseases.annotate(&text).map_err(Refusal::too_large)
    }
}

fn parse<T: DeserializeOwned>(body: &[u8], shape: &str) -> Result<T, Refusal> {
    // Windows editors start a UTF-8 file with a byte-order mark.
    let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    // serde would also read a struct from a list of its fields.
    serde_json::from_slice::<serde_json::Map<_, _>>(body)
        .and_then(|object| serde_json::from_value(object.into()))
        .map_err(|error| Refusal::malformed(format!("expected {shape} in UTF-8: {error}")))
}

fn json(value: impl Serialize) -> Result<String, Refusal> {
    serde_json::to_string(&value).map_err(Refusal::internal)
}
