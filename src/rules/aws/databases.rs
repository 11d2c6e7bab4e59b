//! RDS and ElastiCache.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::{Resource, Value};
use crate::report::Evidence::{Documented, Likely};
use crate::report::{Finding, Harm};
use crate::rules::any::destruction::Loss;
use crate::rules::any::service::remedies::{RECONNECT, RUNNING_VERSION};
use crate::rules::any::service::{
    Answer, DOWNTIME, Edit, Row, Service, harmful, is_lower_version, kind, refused, shown, version_numbers,
};

pub static DATABASE_KIND: Kind = Kind { types: &["aws_db_instance", "aws_rds_cluster"], ..kind!(DATABASE) };
pub static SIBLING_KIND: Kind =
    Kind { types: &["aws_docdb_cluster", "aws_neptune_cluster"], ..kind!(SIBLING) };
pub static CACHE_KIND: Kind =
    Kind { types: &["aws_elasticache_cluster", "aws_elasticache_replication_group"], ..kind!(CACHE) };

const PAGE: &str = provider_page!("db_instance");
const NOW: &str = "apply_immediately";
const ALLOW_MAJOR: &str = "allow_major_version_upgrade";
const BLUE_GREEN: &str = "blue_green_update.enabled";
const VERSION: &str = "engine_version";
const SKIP_SNAPSHOT: &str = "skip_final_snapshot";
const SNAPSHOT_NAME: &str = "final_snapshot_identifier";

static DATABASE: Service = Service {
    subject: "An RDS database",
    table: Table { title: "RDS attributes", rows: &[DATABASE_ROWS] },
    harmless: &[ALLOW_MAJOR, NOW, "blue_green_update", "multi_az", "parameter_group_name"],
    growing: &["allocated_storage", "max_allocated_storage"],
    computed: &["address", "endpoint", "engine_version_actual"],
    context: &[ALLOW_MAJOR, NOW, BLUE_GREEN, "engine", SNAPSHOT_NAME],
    destroyed: require_snapshot_name,
    ..Service::PLAIN
};

static SIBLING: Service =
    Service { context: &[SNAPSHOT_NAME], destroyed: require_snapshot_name, ..Service::PLAIN };

static CACHE: Service = Service {
    subject: "An ElastiCache cluster",
    table: Table { title: "ElastiCache attributes", rows: &[CACHE_ROWS] },
    harmless: &[NOW],
    computed: &["engine_version_actual"],
    context: &[NOW, "engine"],
    ..Service::PLAIN
};

static DATABASE_ROWS: &[Row] = &[
    harmful(
        DOWNTIME,
        &["db_subnet_group_name", VERSION, "identifier", "instance_class", "port"],
        Rule {
            id: "rds-restarts",
            summary: "An RDS database restarts for the change",
            explanation: "A new identifier or port also changes where clients must connect.",
            evidence: Documented,
            sources: &[PAGE],
            remedy: advice(
                "Shorten the outage",
                "Use `blue_green_update` where the engine has it, or a quiet hour.",
            ),
        },
    )
    .only_if(|_, leaf| !leaf.path.is_under(VERSION) || !is_lower_version(&leaf.before, &leaf.after))
    .refine(|edit, lines, finding| {
        let keeps_endpoint =
            lines.iter().all(|line| matches!(line.path.last_key(), VERSION | "instance_class"));
        if keeps_endpoint && edit.after_is(BLUE_GREEN, "true") == Some(true) {
            finding.facts.is_mild = true;
            finding.say("With `blue_green_update`, only the switchover drops connections.");
        } else if lines.iter().any(|line| line.path.is_under("port")) {
            finding.say("A new port applies at once.");
        } else {
            say_when(edit, finding);
        }
    }),
    refused(
        &[VERSION],
        Rule {
            id: "rds-major-not-allowed",
            summary: "An RDS database refuses a major upgrade, so the apply fails",
            explanation: "A new major version needs `allow_major_version_upgrade`.",
            evidence: Documented,
            sources: &[PAGE],
            remedy: advice("Rehearse it, then allow it", "Upgrade a restored snapshot first."),
        },
    )
    .when(|edit| {
        let is_refused = edit
            .after_is(ALLOW_MAJOR, "false")
            .map(|is_off| is_off && edit.after_is(BLUE_GREEN, "true") != Some(true));
        Answer::from(is_major_upgrade(edit)).and(Answer::or_unclear(is_refused, ALLOW_MAJOR))
    }),
    refused(
        &[VERSION],
        Rule {
            id: "rds-downgraded",
            summary: "An RDS database cannot go back to an older version, so the apply fails",
            explanation: "An automatic minor upgrade may have moved it past the configured one.",
            evidence: Likely,
            sources: &[PAGE],
            remedy: RUNNING_VERSION,
        },
    )
    .only_if(|_, leaf| is_lower_version(&leaf.before, &leaf.after)),
];

static CACHE_ROWS: &[Row] = &[harmful(
    DOWNTIME,
    &[VERSION, "node_type"],
    Rule {
        id: "elasticache-fails-over",
        summary: "An ElastiCache cluster drops its connections as its nodes are replaced",
        explanation: "Redis and Valkey fail over with their data. Memcached comes back empty.",
        evidence: Documented,
        sources: &[provider_page!("elasticache_cluster")],
        remedy: RECONNECT,
    },
)
.refine(|edit, _, finding| {
    if edit.before_is("engine", "memcached") == Some(true) {
        finding.harm(&[Harm::DataLoss]);
    }
    say_when(edit, finding);
})];

fn say_when(edit: &Edit, finding: &mut Finding) {
    finding.say(match edit.after_is(NOW, "true") {
        Some(true) => "`apply_immediately` applies it now, with every other pending change.",
        Some(false) => "It waits for the next maintenance window.",
        None => "The plan does not show `apply_immediately`, so it may wait for the maintenance window.",
    });
}

fn is_major_upgrade(edit: &Edit) -> bool {
    let (Some(old), Some(new)) = (edit.before(VERSION), edit.after(VERSION)) else { return false };
    let (old, new) = (version_numbers(old), version_numbers(new));
    // MySQL and MariaDB count a major version in two numbers, as PostgreSQL did before 10.
    let engine = edit.resource.before.text("engine").unwrap_or_default();
    let is_double =
        engine.contains("mysql") || engine == "mariadb" || old.first().is_some_and(|&major| major < 10);
    let length = (if is_double { 2 } else { 1 }).min(old.len()).min(new.len());
    old[..length] < new[..length]
}

fn require_snapshot_name(resource: &Resource, loss: &mut Loss) {
    let today = |path| shown(resource, &resource.before, path);
    let takes_snapshot = today(SKIP_SNAPSHOT).is_some_and(|skips| skips.reads("false"));
    if takes_snapshot && today(SNAPSHOT_NAME).is_some_and(Value::is_empty) {
        loss.refused_by.get_or_insert(SKIP_SNAPSHOT);
        loss.notes = vec![format!("It needs a final snapshot, but the state has no `{SNAPSHOT_NAME}`.")];
    }
}
