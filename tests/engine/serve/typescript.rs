//! Writes the package's TypeScript types from the service's schemas, which come from the Rust types.

use std::{env, fs};

use serde_json::Value;

use super::Server;

const FILE: &str = "www/package/types.ts";
const HEAD: &str = "// The shapes of the answers: the command line's JSON, plus `utf16`.
// `make types` writes this file from the Rust types.
";
const SERVICE_ONLY: [&str; 3] = ["Coded", "MappedRecord", "Text"];
/// What `www/package/offsets.ts` adds to every range of text.
const UTF16: &str = "  /** The same range in UTF-16 units, for `String.prototype.slice`. */
  utf16: { start: number; end: number };
";

#[test]
fn the_packages_types_are_those_of_rust() {
    let (_, description) = Server::start(&[]).call("GET /openapi.json", "");
    let schemas = description["components"]["schemas"].as_object().unwrap();
    let mut types = HEAD.to_owned();
    for (name, schema) in schemas.iter().filter(|(name, _)| !SERVICE_ONLY.contains(&name.as_str()))
    {
        let is_numbered = name.ends_with(|last: char| last.is_ascii_digit());
        assert!(!is_numbered, "{name}: two Rust types share a name; rename one for schemars");
        types += &declaration(name, schema);
    }
    if env::var_os("GUIYI_WRITE_TYPES").is_some() {
        fs::write(FILE, &types).unwrap();
    }
    assert!(fs::read_to_string(FILE).unwrap() == types, "{FILE} is out of date: run `make types`");
}

/// These names are taken, or too vague, in TypeScript.
fn type_name(name: &str) -> &str {
    match name {
        "Record" => "ProcedureRecord",
        "Options" => "DecodingOptions",
        "Range_of_uint" => "StepRange",
        _ => name,
    }
}

fn declaration(name: &str, schema: &Value) -> String {
    let (name, comment) = (type_name(name), comment(schema, ""));
    if schema["properties"].is_object() {
        let is_span = name != "StepRange"
            && ["start", "end"].iter().all(|key| schema["properties"][key].is_object());
        let (fields, utf16) = (fields(schema), if is_span { UTF16 } else { "" });
        return format!("\n{comment}export interface {name} {{\n{fields}{utf16}}}\n");
    }
    match schema["oneOf"].as_array() {
        Some(cases) => {
            let case = |case| format!("\n{}  | {}", self::comment(case, "  "), expression(case));
            format!(
                "\n{comment}export type {name} ={};\n",
                String::from_iter(cases.iter().map(case))
            )
        }
        None => format!("\n{comment}export type {name} = {};\n", expression(schema)),
    }
}

fn comment(schema: &Value, indent: &str) -> String {
    let text = schema["description"].as_str().map(|text| text.replace('\n', " "));
    text.map_or_else(String::new, |text| format!("{indent}/** {text} */\n"))
}

/// The required fields in Rust's order, and then the optional ones.
fn fields(schema: &Value) -> String {
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let place = |name: &str| required.iter().position(|other| other == name);
    let mut properties = Vec::from_iter(schema["properties"].as_object().unwrap());
    properties.sort_by_key(|(name, _)| place(name).unwrap_or(usize::MAX));
    let field = |(name, property): (&String, &Value)| {
        let (comment, expression) = (comment(property, "  "), expression(property));
        match place(name) {
            Some(_) => format!("{comment}  {name}: {expression};\n"),
            // A field that can be left out is never written as null.
            None => format!("{comment}  {name}?: {};\n", expression.trim_end_matches(" | null")),
        }
    };
    properties.into_iter().map(field).collect()
}

fn expression(schema: &Value) -> String {
    let list = |key: &str, each: &dyn Fn(&Value) -> String, separator: &str| {
        schema[key].as_array().map(|items| Vec::from_iter(items.iter().map(each)).join(separator))
    };
    let of_type = |name: &Value| match name.as_str() {
        Some("integer" | "number") => "number".to_owned(),
        Some(name @ ("string" | "boolean" | "null")) => name.to_owned(),
        Some("array") => match list("prefixItems", &expression, ", ") {
            Some(tuple) => format!("[{tuple}]"),
            None => match expression(&schema["items"]) {
                union if union.contains('|') => format!("({union})[]"),
                item => format!("{item}[]"),
            },
        },
        Some("object") if schema["properties"].is_object() => format!("{{\n{}  }}", fields(schema)),
        Some("object") => {
            format!("{{ [key: string]: {} }}", expression(&schema["additionalProperties"]))
        }
        _ => panic!("no TypeScript for {schema}"),
    };
    (schema["$ref"].as_str().and_then(|path| path.rsplit('/').next()))
        .map(|name| type_name(name).to_owned())
        .or_else(|| schema.get("const").map(Value::to_string))
        .or_else(|| list("enum", &Value::to_string, " | "))
        .or_else(|| list("oneOf", &expression, " | "))
        .or_else(|| list("anyOf", &expression, " | "))
        .or_else(|| list("type", &of_type, " | "))
        .unwrap_or_else(|| of_type(&schema["type"]))
}
