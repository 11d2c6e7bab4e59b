//! Memorystore for Redis.

use super::sources::{cloud, provider_source};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence;
use crate::rules::any::service::{
    ACCESS_LOSS, Answer, DOWNTIME, Row, Service, harmful, is_lower_version, kind, refused, remedies,
};

pub static INSTANCE_KIND: Kind = Kind { types: &["google_redis_instance"], ..kind!(INSTANCE) };
pub static CLUSTER_KIND: Kind = Kind { types: &["google_redis_cluster"], ..kind!(CLUSTER) };

static INSTANCE: Service = Service {
    subject: "A Redis instance",
    table: Table { title: "Redis instance attributes", rows: &[ROWS] },
    harmless: &["maintenance_policy", "redis_configs"],
    computed: &["auth_string", "maintenance_schedule", "nodes", "server_ca_certs"],
    ..Service::PLAIN
};

static CLUSTER: Service = Service {
    harmless: &["maintenance_policy", "redis_configs"],
    growing: &["replica_count", "shard_count"],
    computed: &["maintenance_schedule", "precise_size_gb", "size_gb", "state", "state_info"],
    ..Service::PLAIN
};

const SOURCE: &str = provider_source!("redis", "redis_instance");

static ROWS: &[Row] = &[
    harmful(
        DOWNTIME,
        &["memory_size_gb"],
        Rule {
            id: "redis-scaled",
            summary: "A Redis instance drops its connections while it is scaled",
            explanation: "On either tier, connections are reset for up to about two minutes. The data stays.",
            evidence: Evidence::Documented,
            sources: &[cloud!("memorystore/docs/redis/about-scaling-instances")],
            remedy: remedies::RECONNECT,
        },
    )
    .refine(|edit, _, finding| {
        if edit.lowers() == Answer::Yes {
            finding.say("The apply fails if the data does not fit the smaller size.");
        }
    }),
    harmful(
        DOWNTIME,
        &["redis_version", "maintenance_version"],
        Rule {
            id: "redis-upgraded",
            summary: "A Redis instance drops its connections while it is upgraded",
            explanation: "The new version is applied now, and connections are reset.",
            evidence: Evidence::Likely,
            sources: &[SOURCE],
            remedy: remedies::RECONNECT,
        },
    )
    .only_if(|_, leaf| !leaf.path.is_under("redis_version") || !is_lower_version(&leaf.before, &leaf.after)),
    refused(
        &["redis_version"],
        Rule {
            id: "redis-downgraded",
            summary: "A Redis instance cannot go back to an older version, so the apply fails",
            explanation: "The provider cannot compare `REDIS_6_X` with other versions, so it plans an \
                          update that Memorystore refuses.",
            evidence: Evidence::Likely,
            sources: &[SOURCE],
            remedy: remedies::RUNNING_VERSION,
        },
    )
    .when(|edit| edit.any(is_lower_version)),
    harmful(
        ACCESS_LOSS,
        &["auth_enabled"],
        Rule {
            id: "redis-auth",
            summary: "A Redis instance refuses its clients until they follow its AUTH setting",
            explanation: "Whether AUTH goes on or off, clients fail when they next connect. Up to Redis 5, \
                          turning it on refuses open connections too.",
            evidence: Evidence::Documented,
            sources: &[cloud!("memorystore/docs/redis/about-redis-auth")],
            remedy: advice("Roll the clients with it", "Give them the new setting in the same apply."),
        },
    ),
];
