//! AlloyDB instances. The cluster holds the data.

use super::sources::{cloud, provider_page};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::{Documented, Likely, NotEstablished};
use crate::rules::any::service::remedies::{CUT_OVER, RECONNECT};
use crate::rules::any::service::{DOWNTIME, Row, Service, kind, mild, unknown};

pub static KIND: Kind =
    Kind { types: &["google_alloydb_instance"], rules: &[&[&DELETED]], ..kind!(INSTANCE) };

const PAGE: &str = provider_page!("alloydb_instance");

static INSTANCE: Service = Service {
    subject: "An AlloyDB instance",
    table: Table { title: "AlloyDB instance attributes", rows: &[ROWS] },
    growing: &["read_pool_config.node_count"],
    destroyed: |_, loss| loss.set(&DELETED, DOWNTIME),
    ..Service::PLAIN
};

static DELETED: Rule = Rule {
    id: "alloydb-instance-deleted",
    summary: "An AlloyDB instance is deleted or replaced",
    explanation: "Its address stops answering. The data stays in the cluster.",
    evidence: Likely,
    sources: &[PAGE],
    remedy: CUT_OVER,
};

static ROWS: &[Row] = &[
    mild(
        DOWNTIME,
        &["availability_type", "machine_config"],
        Rule {
            id: "alloydb-restarts",
            summary: "An AlloyDB instance drops its connections briefly",
            explanation: "A new machine takes over. Changing its availability likely does the same.",
            evidence: Documented,
            sources: &[cloud!("alloydb/docs/instance-read-pool-scale")],
            remedy: RECONNECT,
        },
    ),
    unknown(
        &["database_flags"],
        Rule {
            id: "alloydb-flags",
            summary: "An AlloyDB instance may restart for a database flag",
            explanation: "Some flags need a restart, and nodequake has no list of them.",
            evidence: NotEstablished,
            sources: &[PAGE],
            remedy: advice("Look the flag up", "Google's list of AlloyDB's flags says which need a restart."),
        },
    ),
];
