//! The report's JSON Schema and TypeScript types, both from the Rust types.
//!
//! The types are made from the schema, so that the two cannot disagree. The libraries that convert a
//! schema run on Node, which `cargo install --git` must not need.

use nodequake::report::Report;
use schemars::generate::SchemaSettings;
use serde_json::Value;

pub fn schema() -> Value {
    SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<Report>().into()
}

pub fn typescript(schema: &Value) -> String {
    let mut declarations = vec![declaration("Report", schema)];
    for (name, definition) in schema["$defs"].as_object().into_iter().flatten() {
        declarations.push(declaration(name, definition));
    }
    declarations.join("\n")
}

fn declaration(name: &str, schema: &Value) -> String {
    format!("{}export type {name} = {};\n", comment(schema), type_of(schema))
}

fn comment(schema: &Value) -> String {
    schema["description"]
        .as_str()
        .map(|text| format!("/** {} */\n", text.replace('\n', " ")))
        .unwrap_or_default()
}

fn type_of(schema: &Value) -> String {
    let union = |members: Vec<String>| members.join(" | ");
    if let Some(reference) = schema["$ref"].as_str() {
        reference.trim_start_matches("#/$defs/").into()
    } else if let Some(members) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
        union(members.iter().map(type_of).collect())
    } else if let Some(values) = schema["enum"].as_array() {
        union(values.iter().map(Value::to_string).collect())
    } else if let Some(value) = schema.get("const") {
        value.to_string()
    } else if let Some(kinds) = schema["type"].as_array() {
        union(kinds.iter().map(|kind| of_kind(kind, schema)).collect())
    } else {
        of_kind(&schema["type"], schema)
    }
}

fn of_kind(kind: &Value, schema: &Value) -> String {
    match kind.as_str().unwrap_or("unknown") {
        "integer" => "number".into(),
        "array" => match schema["prefixItems"].as_array() {
            Some(items) => format!("[{}]", items.iter().map(type_of).collect::<Vec<_>>().join(", ")),
            None => format!("Array<{}>", type_of(&schema["items"])),
        },
        "object" if schema["additionalProperties"].is_object() => {
            format!("Record<string, {}>", type_of(&schema["additionalProperties"]))
        }
        "object" => object_type(schema),
        other => other.into(),
    }
}

fn object_type(schema: &Value) -> String {
    let mut text = String::from("{\n");
    for (name, field) in schema["properties"].as_object().into_iter().flatten() {
        let is_required =
            schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let mark = if is_required { "" } else { "?" };
        for line in format!("{}{name}{mark}: {};", comment(field), type_of(field)).lines() {
            text.push_str(&format!("  {line}\n"));
        }
    }
    text + "}"
}
