//! The JSON Schema of a file of rules, for editors.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::format::Document;
use super::list::List;
use super::shared::{Advice, Remedy, Source};
use super::team::{DOCUMENT_KEYS, REMEDY_KEYS, RULE_KEYS};

/// The whole format. Draft 7 is the newest that every editor reads.
pub fn of_built_in_files() -> Value {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<Document>().into()
}

/// The part of it that a team's file may use.
pub fn of_team_files() -> Value {
    let mut schema = of_built_in_files();
    schema["title"] = "A team's own rules for nodequake".into();
    schema["required"] = json!(["types", "rules"]);
    keep(&mut schema["properties"], |key| DOCUMENT_KEYS.contains(&key));
    schema["properties"]["types"]["description"] = "Terraform's types. `*` stands for any text.".into();
    keep(&mut schema["definitions"]["Condition"]["properties"], |key| key != "check");
    keep(&mut schema["definitions"]["Advice"]["properties"], |key| REMEDY_KEYS.contains(&key));

    let rule = &mut schema["definitions"]["Rule"];
    rule["required"] = json!(["id", "summary"]);
    let keys = &mut rule["properties"];
    keep(keys, |key| RULE_KEYS.contains(&key));
    keys["id"]["pattern"] = "^[a-z0-9-]+$".into();
    keys["on"]["description"] = "A replacement counts as all three.".into();
    keys["severity"] = json!({"enum": ["danger", "caution"], "default": "danger"});
    keys["remedy"] = json!({"$ref": "#/definitions/Advice"});
    keys["sources"] = json!({"type": "array", "items": {"type": "string", "pattern": "^https://"}});

    without_unused_definitions(schema)
}

fn without_unused_definitions(mut schema: Value) -> Value {
    let all = std::mem::replace(&mut schema["definitions"], json!({}));
    loop {
        let text = schema.to_string();
        let is_missing = |(name, _): &(&String, &Value)| {
            text.contains(&format!("\"#/definitions/{name}\"")) && schema["definitions"].get(name).is_none()
        };
        let Some((name, definition)) = all.as_object().into_iter().flatten().find(is_missing) else {
            return schema;
        };
        schema["definitions"][name] = definition.clone();
    }
}

fn keep(members: &mut Value, is_kept: impl Fn(&str) -> bool) {
    if let Some(members) = members.as_object_mut() {
        members.retain(|key, _| is_kept(key));
    }
}

impl JsonSchema for List {
    fn schema_name() -> Cow<'static, str> {
        "List".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "array"]})
    }
}

impl JsonSchema for Remedy {
    fn schema_name() -> Cow<'static, str> {
        "Remedy".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<Advice>(), {"type": "string"}]})
    }
}

impl JsonSchema for Source {
    fn schema_name() -> Cow<'static, str> {
        "Source".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string"})
    }
}
