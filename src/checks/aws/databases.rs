//! Tests of RDS and ElastiCache.

use crate::catalog::Fact;
use crate::catalog::facts::aws as facts;
use crate::diff::Leaf;
use crate::judge::values::version_numbers;
use crate::judge::{Functions, Scope, functions};

pub static FUNCTIONS: Functions = functions![Line(is_major_upgrade), Placeholder(when_it_applies)];

fn when_it_applies(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(match scope.planned("apply_immediately").map(|flag| flag.reads("true")) {
        Some(true) => facts::AppliesNow.phrase(),
        Some(false) => facts::WaitsForWindow.phrase(),
        None => facts::MayWaitForWindow.phrase(),
    })
}

fn is_major_upgrade(scope: &Scope, version: &Leaf) -> bool {
    let (old, new) = (version_numbers(&version.before), version_numbers(&version.after));
    // MySQL and MariaDB count a major version in two numbers, as PostgreSQL did before 10.
    let engine = scope.before.text("engine").unwrap_or_default();
    let is_double =
        engine.contains("mysql") || engine == "mariadb" || old.first().is_some_and(|&major| major < 10);
    let length = (if is_double { 2 } else { 1 }).min(old.len()).min(new.len());
    !version.after.is_masked() && old[..length] < new[..length]
}
