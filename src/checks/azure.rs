//! The named functions of the rules for Azure's databases.

use super::google::sql_flags::restarts_postgres;
use crate::judge::values::number;
use crate::judge::{Answer, Family, Scope, functions};
use crate::plan::Value;

pub static FAMILY: Family = Family {
    functions: &[functions![
        Values(grows_without_a_restart),
        Whole(is_dynamic_parameter),
        Whole(is_static_parameter)
    ]],
    ..Family::EMPTY
};

/// A server restarts when its storage grows to this many megabytes or more, from fewer.
const FIRST_LARGE_DISK: u64 = 4096 * 1024;

/// Static parameters that Cloud SQL does not offer.
const ALSO_STATIC: &[&str] = &["shared_preload_libraries", "wal_level"];

fn grows_without_a_restart(old: &Value, new: &Value) -> bool {
    let (Some(old), Some(new)) = (number(old), number(new)) else { return false };
    old <= new && (old >= FIRST_LARGE_DISK) == (new >= FIRST_LARGE_DISK)
}

/// Whether a parameter is static is PostgreSQL's own choice, so Cloud SQL's list holds here too.
fn is_static(scope: &Scope) -> Option<bool> {
    let name = scope.resource.first_side().text("name")?;
    if ALSO_STATIC.contains(&name) { Some(true) } else { restarts_postgres(name) }
}

fn is_static_parameter(scope: &Scope) -> Answer {
    (is_static(scope) == Some(true)).into()
}

fn is_dynamic_parameter(scope: &Scope) -> Answer {
    (is_static(scope) == Some(false)).into()
}
