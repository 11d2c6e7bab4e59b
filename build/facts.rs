//! Declares a Rust type for each fact in the rule files, with a field for each placeholder of its words. So the
//! compiler finds a fact that no file words, a value that is missing, and words that no code uses.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value;

use crate::template::{fill, placeholders};

/// Each key of a fact's words, and its name in `catalog::words::Part`.
const PARTS: &[(&str, &str)] = &[
    ("title", "Title"),
    ("title_end", "TitleEnd"),
    ("lead", "Lead"),
    ("say", "Say"),
    ("doubt", "Doubt"),
    ("note", "Note"),
    ("remedy.title", "RemedyTitle"),
    ("remedy.text", "RemedyText"),
    ("remedy.first", "RemedyFirst"),
    ("advice", "Advice"),
    ("phrase", "Phrase"),
];

/// The declarations so far, by the folder of their files.
#[derive(Default)]
pub struct Facts(BTreeMap<String, String>);

impl Facts {
    /// Takes the facts out of a document or a rule.
    pub fn take(&mut self, file: &str, owner: &mut Value) -> Result<(), String> {
        let Some(facts) = owner.as_object_mut().and_then(|keys| keys.remove("facts")) else { return Ok(()) };
        let Value::Object(facts) = facts else { return Err(format!("rules/{file}: `facts` must be a map")) };
        let folder = file.split('/').next().unwrap_or(file);
        for (name, words) in &facts {
            let mut parts = Vec::new();
            read_parts("", words, &mut parts).map_err(|slip| format!("rules/{file}: {name}: {slip}"))?;
            self.0.entry(folder.into()).or_default().push_str(&declaration(file, name, &parts));
        }
        Ok(())
    }

    /// A module for each folder.
    pub fn source(&self) -> String {
        let mut source = String::new();
        for (folder, declarations) in &self.0 {
            let _ =
                writeln!(source, "pub mod {folder} {{\nuse super::{{Fact, Part, Words}};\n{declarations}}}");
        }
        source
    }
}

/// One part of a fact's words. The first template that can be filled is used.
struct Part<'a> {
    name: &'static str,
    templates: Vec<&'a str>,
}

fn read_parts<'a>(prefix: &str, words: &'a Value, parts: &mut Vec<Part<'a>>) -> Result<(), String> {
    for (key, value) in words.as_object().ok_or("its words must be a map, such as `{say: ...}`")? {
        if key == "remedy" {
            read_parts("remedy.", value, parts)?;
            continue;
        }
        let key = format!("{prefix}{key}");
        let (_, name) =
            PARTS.iter().find(|(known, _)| *known == key).ok_or(format!("unknown key `{key}`"))?;
        let listed = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let templates: Option<Vec<&str>> = listed.iter().map(Value::as_str).collect();
        parts.push(Part {
            name,
            templates: templates.ok_or(format!("`{key}` must be text, or a list of it"))?,
        });
    }
    Ok(())
}

fn declaration(file: &str, name: &str, parts: &[Part]) -> String {
    // A value is optional unless the last template of some part needs it, so every part can always be filled.
    let mut is_needed: BTreeMap<&str, bool> = BTreeMap::new();
    for part in parts {
        for (position, template) in part.templates.iter().enumerate() {
            for placeholder in placeholders(template) {
                *is_needed.entry(placeholder).or_default() |= position + 1 == part.templates.len();
            }
        }
    }
    let (mut fields, mut values) = (String::new(), String::new());
    for (field, &is_needed) in &is_needed {
        if is_needed {
            let _ = write!(fields, "pub {field}: &'a str, ");
            let _ = write!(values, "Some(self.{field}), ");
        } else {
            let _ = write!(fields, "pub {field}: Option<&'a str>, ");
            let _ = write!(values, "self.{field}, ");
        }
    }
    // Letters in the order of the values take the place of the names, so the page needs no table of those.
    let letter =
        |name: &str| Some(format!("{{{}}}", is_needed.keys().zip('a'..='z').find(|it| *it.0 == name)?.1));
    let mut templates = String::new();
    for part in parts {
        for template in &part.templates {
            let template = fill(template, &letter).expect("a fact has no more values than there are letters");
            let _ = write!(templates, "(Part::{}, {template:?}), ", part.name);
        }
    }
    let (body, lifetime) =
        if is_needed.is_empty() { (";".into(), "") } else { (format!("<'a> {{ {fields}}}"), "<'_>") };
    format!(
        "/// Its words are in `rules/{file}`.
        pub struct {name}{body}
        impl Fact for {name}{lifetime} {{
            fn words(self) -> Words {{ Words::fill(&[{templates}], &[{values}]) }}
        }}\n"
    )
}
