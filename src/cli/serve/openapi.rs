//! The OpenAPI description, derived from the Rust types. The package's types are written from it.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::refusal::Refusal;
use crate::coder::{Options, Record, Trace};

type Shape = fn(&mut SchemaGenerator) -> Schema;

pub struct Operation {
    pub path: &'static str,
    /// The name of its method in a generated client.
    pub id: &'static str,
    pub summary: &'static str,
    /// The shape of what is posted, and an example: its JSON, or only its text.
    pub body: Option<(Shape, &'static str)>,
    pub reply: Shape,
}

impl Operation {
    pub fn method(&self) -> &'static str {
        if self.body.is_some() { "POST" } else { "GET" }
    }
}

pub fn describe<'a>(operations: impl Iterator<Item = &'a Operation>) -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into())
        .with_transform(RecursiveTransform(unlink_description));
    let mut requests = settings.clone().for_deserialize().into_generator();
    let mut replies = settings.for_serialize().into_generator();
    let content = |schema: Schema| json!({ "application/json": { "schema": schema } });

    let refusal = json!({
        "description": "400: a malformed body or an unknown system. 403: a foreign Host or Origin. \
            404 and 405: a wrong path or method. 408: a late body. 413: past a limit.",
        "content": content(replies.subschema_for::<Refusal>()),
    });
    let mut paths = json!({});
    for operation in operations {
        let reply = content((operation.reply)(&mut replies));
        let mut described = json!({
            "operationId": operation.id,
            "summary": operation.summary,
            "responses": {
                "200": { "description": "The result.", "content": reply },
                "default": { "$ref": "#/components/responses/Refusal" },
            },
        });
        if let Some((shape, example)) = operation.body {
            let mut content = content(shape(&mut requests));
            content["application/json"]["example"] =
                serde_json::from_str(example).unwrap_or_else(|_| json!({ "text": example }));
            described["requestBody"] = json!({ "required": true, "content": content });
        }
        paths[operation.path][operation.method().to_lowercase()] = described;
    }
    // No endpoint names these, but the package does.
    replies.subschema_for::<Record>();
    requests.subschema_for::<Options>();
    replies.subschema_for::<Trace>();
    let mut schemas = requests.take_definitions(true);
    schemas.extend(replies.take_definitions(true));

    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Guiyi",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Medical text to standard codes. \
                Offsets count Unicode code points, and ends are exclusive.",
        },
        "paths": paths,
        "components": { "responses": { "Refusal": refusal }, "schemas": schemas },
    })
}

/// Descriptions are doc comments, whose links lead nowhere outside rustdoc.
fn unlink_description(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = (description.replace("::", ".").replace("[`", "`").split("`]"))
            .map(|rest| match rest.split_once(')') {
                Some((_, after_target)) if rest.starts_with('(') => after_target,
                _ => rest,
            })
            .collect::<Vec<_>>()
            .join("`");
    }
}
