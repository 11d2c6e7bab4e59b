//! Settings that restart or stop a Cloud SQL instance.

use super::{SETTINGS, SOURCE, VERSION};
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely};
use crate::report::Harm;
use crate::rules::any::service::remedies::{QUIET_HOUR, RECONNECT, RUNNING_VERSION};
use crate::rules::any::service::{
    Answer, DOWNTIME, Edit, Row, harmful, is_hidden, is_lower_version, mild, number, refused,
};
use crate::rules::google::sources::{cloud, provider_page};

const PAGE: &str = provider_page!("sql_database_instance");
const MACHINE: &[&str] = &["settings.tier", "settings.data_cache_config"];
const ENHANCED_INSIGHTS: &str = "settings.insights_config.enhanced_query_insights_enabled";
const POOLING: &str = "settings.connection_pool_config.connection_pooling_enabled";
const DEFAULT_QUERY_LENGTH: u64 = 1024;
/// The date of the last maintenance version of PostgreSQL that restarts for Query Insights.
const LAST_RESTART_FOR_INSIGHTS: u64 = 20250302;

pub static ROWS: &[Row] = &[
    harmful(DOWNTIME, MACHINE, Rule {
        id: "sql-machine",
        summary: "Cloud SQL restarts on a new machine",
        explanation: "That takes under a minute on PostgreSQL and SQL Server, and minutes on MySQL. \
                      PostgreSQL replicas may restart too.",
        evidence: Documented,
        sources: &[SETTINGS],
        remedy: QUIET_HOUR,
    })
    .when(|edit| (!is_plus_primary(edit)).into()),
    mild(DOWNTIME, MACHINE, Rule {
        id: "sql-machine-plus",
        summary: "Cloud SQL moves to a new machine with almost no downtime",
        explanation: "An Enterprise Plus primary switches over at once, but connections may drop. A second \
                      scale-down within 3 hours takes a full restart.",
        evidence: Documented,
        sources: &[cloud!("sql/docs/postgres/availability")],
        remedy: RECONNECT,
    })
    .when(|edit| is_plus_primary(edit).into()),
    harmful(DOWNTIME, &["settings.edition"], Rule {
        id: "sql-edition",
        summary: "Cloud SQL restarts in another edition",
        explanation: "The downtime is near zero towards Enterprise Plus, and likely a full restart back. \
                      Other settings are sent apart, and may restart it again.",
        evidence: Documented,
        sources: &[cloud!("sql/docs/postgres/availability"), SOURCE],
        remedy: QUIET_HOUR,
    })
    // An instance without an edition is an Enterprise one.
    .when(|edit| edit.any(|old, new| old.reads("ENTERPRISE_PLUS") || new.reads("ENTERPRISE_PLUS"))),
    harmful(DOWNTIME, &["settings.availability_type"], Rule {
        id: "sql-availability",
        summary: "Cloud SQL restarts to change its high availability",
        explanation: "Either direction takes minutes. Turning it on may take an hour on a large disk.",
        evidence: Documented,
        sources: &[cloud!("sql/docs/postgres/configure-ha")],
        remedy: QUIET_HOUR,
    }),
    harmful(DOWNTIME, &[VERSION], Rule {
        id: "sql-upgraded",
        summary: "Cloud SQL is down while its version is upgraded",
        explanation: "The upgrade starts now, before any other setting is sent. Replicas must go first.",
        evidence: Documented,
        sources: &[cloud!("sql/docs/postgres/upgrade-major-db-version-inplace"), SOURCE],
        remedy: advice("Rehearse on a clone", "Run the precheck, time the upgrade, and pick a quiet hour."),
    })
    .only_if(|_, leaf| !is_lower_version(&leaf.before, &leaf.after)),
    refused(&[VERSION], Rule {
        id: "sql-downgraded",
        summary: "Cloud SQL cannot go back to an older version, so the apply fails",
        explanation: "The provider plans an update, but a database is only ever upgraded in place.",
        evidence: Likely,
        sources: &[SOURCE],
        remedy: RUNNING_VERSION,
    })
    .only_if(|_, leaf| is_lower_version(&leaf.before, &leaf.after)),
    harmful(DOWNTIME, &["maintenance_version"], Rule {
        id: "sql-maintenance",
        summary: "Cloud SQL restarts for a maintenance update",
        explanation: "It is applied now, and not in the maintenance window.",
        evidence: Documented,
        sources: &[PAGE],
        remedy: advice("Leave it to the window", "Remove `maintenance_version` from the configuration."),
    }),
    harmful(DOWNTIME, &["instance_type", "master_instance_name", "replica_configuration"], Rule {
        id: "sql-promoted",
        summary: "Cloud SQL restarts as a primary, and stops replicating for good",
        explanation: "A promoted replica gets no further write from its old primary.",
        evidence: Likely,
        sources: &[PAGE],
        remedy: advice("Wait for zero lag", "Stop the writes to the old primary first."),
    })
    .only_if(|edit, _| {
        edit.before_is("instance_type", "READ_REPLICA_INSTANCE") == Some(true)
            && edit.after_is("instance_type", "CLOUD_SQL_INSTANCE") == Some(true)
    }),
    harmful(DOWNTIME, &["settings.ip_configuration.private_network"], Rule {
        id: "sql-private-network",
        summary: "Cloud SQL restarts to join a private network",
        explanation: "It is down for minutes.",
        evidence: Documented,
        sources: &[SETTINGS],
        remedy: QUIET_HOUR,
    })
    .refine(|edit, _, finding| {
        if edit.loses_a_value() != Answer::No {
            finding.harm(&[Harm::AccessLoss]);
            finding.say("Clients in the old network are likely cut off.");
        }
    }),
    harmful(
        DOWNTIME,
        &[
            "settings.backup_configuration.binary_log_enabled",
            "settings.backup_configuration.point_in_time_recovery_enabled",
        ],
        Rule {
            id: "sql-recovery",
            summary: "Cloud SQL restarts to switch point-in-time recovery",
            explanation: "Either direction restarts it. Once it is off, only whole backups can be restored.",
            evidence: Documented,
            sources: &[SETTINGS],
            remedy: QUIET_HOUR,
        },
    ),
    harmful(DOWNTIME, &["settings.insights_config.query_string_length", ENHANCED_INSIGHTS], Rule {
        id: "sql-insights",
        summary: "Cloud SQL restarts for a setting of Query Insights",
        explanation: "A new query length restarts MySQL and SQL Server. That and enhanced insights also \
                      restart PostgreSQL up to the maintenance version of 2 March 2025.",
        evidence: Documented,
        sources: &[cloud!("sql/docs/postgres/using-query-insights"), PAGE],
        remedy: QUIET_HOUR,
    })
    .when(restarts_for_insights),
    harmful(DOWNTIME, &["settings.location_preference.zone"], Rule {
        id: "sql-zone",
        summary: "Cloud SQL is down while it moves to another zone",
        explanation: "A larger disk takes longer. After a failover, a pinned zone likely moves it back.",
        evidence: Documented,
        sources: &[SETTINGS],
        remedy: advice("Do not pin the zone", "Unless you mean to move it, remove `location_preference`."),
    })
    .when(|edit| edit.any(|_, new| !new.is_empty())),
    harmful(DOWNTIME, &["settings.activation_policy"], Rule {
        id: "sql-stopped",
        summary: "Cloud SQL is stopped",
        explanation: "It stays down until someone starts it. The data stays.",
        evidence: Documented,
        sources: &[SETTINGS],
        remedy: advice("Check that nothing uses it", "`activation_policy = \"ALWAYS\"` keeps it running."),
    })
    .when(|edit| edit.becomes("NEVER")),
    harmful(DOWNTIME, &[POOLING], Rule {
        id: "sql-pooling",
        summary: "Cloud SQL restarts to turn connection pooling on",
        explanation: "Open connections drop.",
        evidence: Documented,
        sources: &[cloud!("sql/docs/postgres/managed-connection-pooling")],
        remedy: QUIET_HOUR,
    })
    .only_if(|_, leaf| !leaf.before.reads("true"))
    .when(|edit| edit.becomes("true")),
    harmful(
        DOWNTIME,
        &["settings.active_directory_config", "settings.advanced_machine_features", "settings.time_zone"],
        Rule {
            id: "sql-server-setting",
            summary: "Cloud SQL restarts for a setting of SQL Server",
            explanation: "The domain, the threads for each core and the time zone are set when it starts.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: QUIET_HOUR,
        },
    ),
];

fn is_plus_primary(edit: &Edit) -> bool {
    // Text hides an unchanged edition, but only Enterprise Plus has these machines.
    let is_plus = |side: &Value| match side.text("settings.edition") {
        Some(edition) => edition == "ENTERPRISE_PLUS",
        None => side.text("settings.tier").is_some_and(|tier| tier.starts_with("db-perf-optimized-")),
    };
    let is_replica = edit.resource.before.get("master_instance_name").is_some_and(|name| !name.is_empty());
    is_plus(&edit.resource.before) && is_plus(&edit.resource.after) && !is_replica
}

fn restarts_for_insights(edit: &Edit) -> Answer {
    let length = |value: &Value| number(value).filter(|&length| length > 0).unwrap_or(DEFAULT_QUERY_LENGTH);
    let (mut new_length, mut enhanced) = (Answer::No, false);
    for line in &edit.lines {
        if line.path.is_under(ENHANCED_INSIGHTS) {
            enhanced = !line.after.is_zero();
        } else if is_hidden(&line.before) || is_hidden(&line.after) {
            new_length = Answer::Unclear(Edit::NEW_VALUE);
        } else {
            new_length = (length(&line.before) != length(&line.after)).into();
        }
    }
    match edit.after(VERSION).and_then(Value::as_str) {
        Some(version) if version.starts_with("POSTGRES") => {
            let is_old = maintenance_date(edit).map(|date| date <= LAST_RESTART_FOR_INSIGHTS);
            new_length.or(enhanced.into()).and(Answer::or_likely(is_old, "maintenance_version"))
        }
        Some(_) => new_length,
        None => {
            new_length.and(Answer::Likely(VERSION)).or(Answer::from(enhanced).and(Answer::Unclear(VERSION)))
        }
    }
}

/// The date in a version such as `POSTGRES_16_9.R20250727.00_14`.
fn maintenance_date(edit: &Edit) -> Option<u64> {
    let (_, release) = edit.before("maintenance_version")?.as_str()?.split_once(".R")?;
    release.split('.').next()?.parse().ok()
}
