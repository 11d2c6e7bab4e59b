//! Tests of a Cloud SQL instance's settings.

use crate::diff::Leaf;
use crate::judge::cidr::Ranges;
use crate::judge::values::{is_hidden, lost_ranges, names_of, number};
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Whole(has_no_public_address),
    Whole(is_plus_primary),
    Whole(restarts_for_insights),
    Whole(was_open_to_the_world),
    Placeholder(lost_sql_networks),
];

const VERSION: &str = "database_version";
const NETWORKS: &str = "settings.ip_configuration.authorized_networks";
const ENHANCED_INSIGHTS: &str = "settings.insights_config.enhanced_query_insights_enabled";
const DEFAULT_QUERY_LENGTH: u64 = 1024;
/// The date of the last maintenance version of PostgreSQL that restarts for Query Insights.
const LAST_RESTART_FOR_INSIGHTS: u64 = 20250302;

fn is_plus_primary(scope: &Scope) -> Answer {
    // Text hides an unchanged edition, but only Enterprise Plus has these machines.
    let is_plus = |side: &Value| match side.text("settings.edition") {
        Some(edition) => edition == "ENTERPRISE_PLUS",
        None => side.text("settings.tier").is_some_and(|tier| tier.starts_with("db-perf-optimized-")),
    };
    let is_replica = scope.resource.before.get("master_instance_name").is_some_and(|name| !name.is_empty());
    (is_plus(scope.before) && is_plus(scope.after) && !is_replica).into()
}

fn restarts_for_insights(scope: &Scope) -> Answer {
    let length = |value: &Value| number(value).filter(|&length| length > 0).unwrap_or(DEFAULT_QUERY_LENGTH);
    let (mut new_length, mut enhanced) = (Answer::No, false);
    for line in &scope.change.leaves {
        if line.path.is_under(ENHANCED_INSIGHTS) {
            enhanced = !line.after.is_zero();
        } else if !line.path.is_under("settings.insights_config.query_string_length") {
            continue;
        } else if is_hidden(&line.before) || is_hidden(&line.after) {
            new_length = Answer::unclear(Answer::NEW_VALUE);
        } else {
            new_length = (length(&line.before) != length(&line.after)).into();
        }
    }
    match scope.planned(VERSION).and_then(Value::as_str) {
        Some(version) if version.starts_with("POSTGRES") => {
            let is_old = maintenance_date(scope).map(|date| date <= LAST_RESTART_FOR_INSIGHTS);
            new_length.or(enhanced.into()).and(Answer::or_likely(is_old, "maintenance_version"))
        }
        Some(_) => new_length,
        None => {
            new_length.and(Answer::likely(VERSION)).or(Answer::from(enhanced).and(Answer::unclear(VERSION)))
        }
    }
}

/// The date in a version such as `POSTGRES_16_9.R20250727.00_14`.
fn maintenance_date(scope: &Scope) -> Option<u64> {
    let (_, release) = scope.old("maintenance_version")?.as_str()?.split_once(".R")?;
    release.split('.').next()?.parse().ok()
}

fn ranges(networks: Option<&Value>) -> Option<Vec<&Value>> {
    Some(networks?.children().filter_map(|network| network.get("value")).collect())
}

fn lost_sql_networks(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    names_of(lost_ranges(&ranges(scope.old(NETWORKS))?, &ranges(scope.planned(NETWORKS))?))
}

fn was_open_to_the_world(scope: &Scope) -> Answer {
    let old = ranges(scope.old(NETWORKS)).unwrap_or_default();
    Ranges::of(old.iter().filter_map(|range| range.as_str())).is_world().into()
}

/// The address is there unless it is turned off in so many words.
fn has_no_public_address(scope: &Scope) -> Answer {
    (scope.planned("settings.ip_configuration.ipv4_enabled") == Some(&Value::Bool(false))).into()
}
