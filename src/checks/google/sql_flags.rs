//! Database flags, some of which restart the instance. `sql_flags.tsv` says which.

use std::sync::LazyLock;

use crate::checks::kubernetes::settings::{self, Settings};
use crate::diff::Leaf;
use crate::groups::Groups;
use crate::judge::values::{is_hidden, is_lower_version};
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;
use crate::prose::{code, list};
use crate::sort;

pub static FUNCTIONS: Functions = functions![
    Whole(has_fixed_flag),
    Whole(has_only_live_flags),
    Whole(has_unlisted_flag),
    Whole(restarts_for_a_flag),
    Whole(turns_read_only),
    Placeholder(restarting_flags),
    Placeholder(unlisted_flags),
];

const FLAGS: &str = "settings.database_flags";
const VERSION: &str = "database_version";

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Live,
    Restarts,
    /// The engines or their versions differ, and the plan does not show which one this is.
    DependsOnEngine,
    Unlisted,
    Refused,
    RefusesWrites,
}

/// The last column of the table, by engine and flag.
static TABLE: LazyLock<Groups<(&str, &str), &str>> = LazyLock::new(|| {
    let mut table = Groups::default();
    for line in include_str!("sql_flags.tsv").lines() {
        if let [engine, flag, restarts] = line.split('\t').collect::<Vec<_>>()[..] {
            table.add((engine, flag), restarts);
        }
    }
    table
});

/// An exact name wins over a pattern.
fn look_up(engine: &str, flag: &str) -> Option<&'static str> {
    if let Some(restarts) = TABLE.get(&(engine, flag)).last() {
        return Some(restarts);
    }
    for (&(own_engine, name), restarts) in TABLE.iter() {
        if own_engine == engine && name.strip_suffix('*').is_some_and(|start| flag.starts_with(start)) {
            return restarts.last().copied();
        }
    }
    None
}

/// Whether PostgreSQL must restart to change this parameter, if it is in the table.
pub fn restarts_postgres(parameter: &str) -> Option<bool> {
    Some(look_up("postgres", parameter)? == "yes")
}

fn effect(flag: &str, new_value: &Value, version: Option<&Value>) -> Outcome {
    let engines: &[&str] = match version.and_then(Value::as_str) {
        Some(version) if version.starts_with("MYSQL") => &["mysql"],
        Some(version) if version.starts_with("POSTGRES") => &["postgres"],
        Some(_) => &[],
        None => &["mysql", "postgres"],
    };
    let is_before = |first: &str| version.map(|version| is_lower_version(&first.into(), version));
    let mut effects =
        engines.iter().filter_map(|engine| look_up(engine, flag)).map(|restarts| match restarts {
            _ if flag == "lower_case_table_names" && is_before("8.0") != Some(true) => Outcome::Refused,
            _ if flag == "read_only" && is_on(new_value) => Outcome::RefusesWrites,
            "yes" => Outcome::Restarts,
            "no" => Outcome::Live,
            first_live_version => match is_before(first_live_version) {
                Some(true) => Outcome::Restarts,
                Some(false) => Outcome::Live,
                None => Outcome::DependsOnEngine,
            },
        });
    match (effects.next(), effects.next()) {
        (None, _) => Outcome::Unlisted,
        (Some(first), Some(second)) if first != second => Outcome::DependsOnEngine,
        (Some(effect), _) => effect,
    }
}

fn is_on(value: &Value) -> bool {
    is_hidden(value) || ["on", "ON", "1", "true"].iter().any(|on| value.reads(on))
}

/// One side's values by the name of the flag, or `None` if the plan hides a name.
fn by_name(flags: &Value) -> Option<Settings> {
    let mut values = Settings::default();
    for flag in flags.children() {
        if flag.get("name").is_some_and(is_hidden) {
            return None;
        }
        if let Some(name) = flag.text("name") {
            values.insert(name.to_ascii_lowercase(), flag.get("value").cloned().unwrap_or_default());
        }
    }
    Some(values)
}

/// The effect of each flag that is added, changed or removed.
fn changed(scope: &Scope) -> Option<Vec<(String, Outcome)>> {
    let (old, new) = (by_name(scope.old(FLAGS)?)?, by_name(scope.planned(FLAGS)?)?);
    let mut effects = Vec::new();
    for flag in settings::changed(&old, &new) {
        let new_value = new.get(flag).unwrap_or(&Value::Null);
        effects.push((flag.to_owned(), effect(flag, new_value, scope.planned(VERSION))));
    }
    sort::by(&mut effects, |a, b| a.0.cmp(&b.0));
    // Older providers hold the flags in a list, whose text can show a new value without its name.
    let hides_name = |flag: &Value| flag.get("name").is_none() && flag.get("value").is_some();
    if scope.planned(FLAGS)?.children().any(hides_name) { None } else { Some(effects) }
}

fn restarts_for_a_flag(scope: &Scope) -> Answer {
    if changed(scope).is_none() {
        Answer::unclear(Answer::NEW_VALUE)
    } else if has(scope, Outcome::Restarts) {
        Answer::Yes
    } else if has(scope, Outcome::DependsOnEngine) {
        Answer::unclear(VERSION)
    } else {
        Answer::No
    }
}

fn named(scope: &Scope, wanted: Outcome) -> Option<String> {
    let flags = changed(scope)?.into_iter().filter(|(_, effect)| *effect == wanted);
    let names = list(flags.map(|(flag, _)| code(flag)));
    if names.is_empty() { None } else { Some(names) }
}

fn has(scope: &Scope, wanted: Outcome) -> bool {
    changed(scope).is_some_and(|effects| effects.iter().any(|(_, effect)| *effect == wanted))
}

fn has_only_live_flags(scope: &Scope) -> Answer {
    changed(scope).is_some_and(|flags| flags.iter().all(|(_, outcome)| *outcome == Outcome::Live)).into()
}

fn has_unlisted_flag(scope: &Scope) -> Answer {
    has(scope, Outcome::Unlisted).into()
}

fn has_fixed_flag(scope: &Scope) -> Answer {
    let is_sure = if scope.planned(VERSION).is_some() { Answer::Yes } else { Answer::likely(VERSION) };
    is_sure.and(has(scope, Outcome::Refused).into())
}

fn turns_read_only(scope: &Scope) -> Answer {
    has(scope, Outcome::RefusesWrites).into()
}

fn restarting_flags(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    named(scope, Outcome::Restarts).or_else(|| named(scope, Outcome::DependsOnEngine))
}

fn unlisted_flags(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    named(scope, Outcome::Unlisted)
}
