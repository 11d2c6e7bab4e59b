//! Database flags, some of which restart the instance. `flags.tsv` says which.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::VERSION;
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, NotEstablished};
use crate::report::prose::{code, list};
use crate::rules::any::service::{
    ACCESS_LOSS, Answer, DOWNTIME, Edit, Row, harmful, is_hidden, is_lower_version, refused, unknown,
};
use crate::rules::google::sources::cloud;

pub(super) const FLAGS: &str = "settings.database_flags";
const MYSQL_PAGE: &str = cloud!("sql/docs/mysql/flags");
const PAGES: &[&str] = &[cloud!("sql/docs/postgres/flags"), MYSQL_PAGE];

pub(super) static ROWS: &[Row] = &[
    harmful(
        DOWNTIME,
        &[FLAGS],
        Rule {
            id: "sql-flag-restarts",
            summary: "Cloud SQL restarts for a database flag",
            explanation: "Adding, changing or removing this flag restarts it now, and its replicas with it.",
            evidence: Documented,
            sources: PAGES,
            remedy: advice("Batch such flags", "Change them together, in a quiet hour."),
        },
    )
    .when(restarts)
    .titled(|edit, _| {
        let flags = named(edit, Effect::Restarts).or_else(|| named(edit, Effect::DependsOnEngine))?;
        Some(format!("restarts for {flags}"))
    }),
    unknown(
        &[FLAGS],
        Rule {
            id: "sql-flag-unlisted",
            summary: "Cloud SQL may restart for a database flag",
            explanation: "The flag is not in nodequake's lists, which cover MySQL and PostgreSQL.",
            evidence: NotEstablished,
            sources: PAGES,
            remedy: advice(
                "Look the flag up",
                "Google's list for your engine says whether it needs a restart.",
            ),
        },
    )
    .when(|edit| has(edit, Effect::Unlisted).into())
    .titled(|edit, _| Some(format!("may restart for {}", named(edit, Effect::Unlisted)?))),
    refused(
        &[FLAGS],
        Rule {
            id: "sql-flag-fixed",
            summary: "Cloud SQL refuses to change `lower_case_table_names`, so the apply fails",
            explanation: "From MySQL 8.0 it can only be set when the instance is created.",
            evidence: Documented,
            sources: &[MYSQL_PAGE],
            remedy: advice("Create a new instance with it", "Import the data there, and undo this edit."),
        },
    )
    .when(|edit| {
        let is_sure = if edit.after(VERSION).is_some() { Answer::Yes } else { Answer::Likely(VERSION) };
        is_sure.and(has(edit, Effect::Refused).into())
    }),
    harmful(
        ACCESS_LOSS,
        &[FLAGS],
        Rule {
            id: "sql-read-only",
            summary: "Cloud SQL starts to refuse writes",
            explanation: "The flag `read_only` is turned on. It needs no restart.",
            evidence: Documented,
            sources: &[MYSQL_PAGE],
            remedy: advice("Move the writers first", "Then turn the flag on in a later apply."),
        },
    )
    .when(|edit| has(edit, Effect::RefusesWrites).into()),
];

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Live,
    Restarts,
    /// The engines or their versions differ, and the plan does not show which one this is.
    DependsOnEngine,
    Unlisted,
    Refused,
    RefusesWrites,
}

/// The last column of the table, by engine and flag.
static TABLE: LazyLock<HashMap<(&str, &str), &str>> = LazyLock::new(|| {
    let mut table = HashMap::new();
    for line in include_str!("flags.tsv").lines() {
        if let [engine, flag, restarts] = line.split('\t').collect::<Vec<_>>()[..] {
            table.insert((engine, flag), restarts);
        }
    }
    table
});

/// An exact name wins over a pattern.
fn look_up(engine: &str, flag: &str) -> Option<&'static str> {
    if let Some(restarts) = TABLE.get(&(engine, flag)) {
        return Some(restarts);
    }
    for (&(own_engine, name), restarts) in TABLE.iter() {
        if own_engine == engine && name.strip_suffix('*').is_some_and(|start| flag.starts_with(start)) {
            return Some(restarts);
        }
    }
    None
}

/// Whether PostgreSQL must restart to change this parameter, if it is in the table.
pub fn restarts_postgres(parameter: &str) -> Option<bool> {
    Some(look_up("postgres", parameter)? == "yes")
}

fn effect(flag: &str, new_value: &Value, version: Option<&Value>) -> Effect {
    let engines: &[&str] = match version.and_then(Value::as_str) {
        Some(version) if version.starts_with("MYSQL") => &["mysql"],
        Some(version) if version.starts_with("POSTGRES") => &["postgres"],
        Some(_) => &[],
        None => &["mysql", "postgres"],
    };
    let is_before = |first: &str| version.map(|version| is_lower_version(&first.into(), version));
    let mut effects =
        engines.iter().filter_map(|engine| look_up(engine, flag)).map(|restarts| match restarts {
            _ if flag == "lower_case_table_names" && is_before("8.0") != Some(true) => Effect::Refused,
            _ if flag == "read_only" && is_on(new_value) => Effect::RefusesWrites,
            "yes" => Effect::Restarts,
            "no" => Effect::Live,
            first_live_version => match is_before(first_live_version) {
                Some(true) => Effect::Restarts,
                Some(false) => Effect::Live,
                None => Effect::DependsOnEngine,
            },
        });
    match (effects.next(), effects.next()) {
        (None, _) => Effect::Unlisted,
        (Some(first), Some(second)) if first != second => Effect::DependsOnEngine,
        (Some(effect), _) => effect,
    }
}

fn is_on(value: &Value) -> bool {
    is_hidden(value) || ["on", "ON", "1", "true"].iter().any(|on| value.reads(on))
}

/// One side's values by the name of the flag, or `None` if the plan hides a name.
fn by_name(flags: &Value) -> Option<BTreeMap<String, &Value>> {
    let mut values = BTreeMap::new();
    for flag in flags.children() {
        if flag.get("name").is_some_and(is_hidden) {
            return None;
        }
        if let Some(name) = flag.text("name") {
            values.insert(name.to_ascii_lowercase(), flag.get("value").unwrap_or(&Value::Null));
        }
    }
    Some(values)
}

/// The effect of each flag that is added, changed or removed.
fn changed(edit: &Edit) -> Option<BTreeMap<String, Effect>> {
    let (old, new) = (by_name(edit.before(FLAGS)?)?, by_name(edit.after(FLAGS)?)?);
    let mut effects = BTreeMap::new();
    for flag in old.keys().chain(new.keys()).filter(|flag| old.get(*flag) != new.get(*flag)) {
        let new_value = new.get(flag).copied().unwrap_or(&Value::Null);
        effects.insert(flag.clone(), effect(flag, new_value, edit.after(VERSION)));
    }
    // Older providers hold the flags in a list, whose text can show a new value without its name.
    let hides_name = |flag: &Value| flag.get("name").is_none() && flag.get("value").is_some();
    if edit.after(FLAGS)?.children().any(hides_name) { None } else { Some(effects) }
}

fn restarts(edit: &Edit) -> Answer {
    if changed(edit).is_none() {
        Answer::Unclear(Edit::NEW_VALUE)
    } else if has(edit, Effect::Restarts) {
        Answer::Yes
    } else if has(edit, Effect::DependsOnEngine) {
        Answer::Unclear(VERSION)
    } else {
        Answer::No
    }
}

fn named(edit: &Edit, wanted: Effect) -> Option<String> {
    let flags = changed(edit)?.into_iter().filter(|(_, effect)| *effect == wanted);
    let names = list(flags.map(|(flag, _)| code(flag)));
    if names.is_empty() { None } else { Some(names) }
}

fn has(edit: &Edit, wanted: Effect) -> bool {
    changed(edit).is_some_and(|effects| effects.values().any(|effect| *effect == wanted))
}
