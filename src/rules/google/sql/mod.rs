//! Cloud SQL. Its settings apply at once: the maintenance window does not defer them.

mod access;
mod backups;
pub mod flags;
mod restarts;

use super::sources::{cloud, provider_source};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule};
use crate::plan::Resource;
use crate::report::Evidence;
use crate::rules::any::destruction::Loss;
use crate::rules::any::service::{ACCESS_LOSS, Service, kind, remedies};

pub static KIND: Kind = Kind { types: &["google_sql_database_instance"], ..kind!(INSTANCE) };
pub static USER_KIND: Kind = Kind { types: &["google_sql_user"], rules: &[&[&USER_DELETED]], ..kind!(USER) };

const SETTINGS: &str = cloud!("sql/docs/postgres/instance-settings");
const SOURCE: &str = provider_source!("sql", "sql_database_instance");

const VERSION: &str = "database_version";

static INSTANCE: Service = Service {
    subject: "Cloud SQL",
    table: Table {
        title: "Cloud SQL attributes",
        rows: &[restarts::ROWS, flags::ROWS, access::ROWS, access::PASSWORD_ROWS, backups::ROWS],
    },
    harmless: &[
        "final_backup_description",
        "settings.backup_configuration.backup_retention_settings.retention_unit",
        "settings.backup_configuration.location",
        "settings.backup_configuration.start_time",
        "settings.deny_maintenance_period",
        "settings.disk_autoresize",
        "settings.disk_autoresize_limit",
        "settings.final_backup_config",
        "settings.insights_config",
        "settings.maintenance_window",
        "settings.pricing_plan",
        "settings.retain_backups_on_delete",
        "settings.user_labels",
    ],
    growing: &["settings.disk_size"],
    computed: &[
        "available_maintenance_versions",
        "dns_name",
        "dns_names",
        "first_ip_address",
        "ip_address",
        "private_ip_address",
        "public_ip_address",
        "settings.effective_availability_type",
        "settings.version",
    ],
    context: &[
        VERSION,
        "backupdr_backup",
        "maintenance_version",
        "master_instance_name",
        "restore_backup_context",
        "settings.edition",
        "settings.tier",
        flags::FLAGS,
        access::NETWORKS,
        access::PUBLIC_ADDRESS,
    ],
    destroyed: explain_smaller_disk,
    ..Service::PLAIN
};

static USER: Service = Service {
    subject: "Cloud SQL",
    table: Table { title: "Cloud SQL attributes", rows: &[access::PASSWORD_ROWS] },
    context: &["type"],
    destroyed: |resource, loss| {
        loss.set(&USER_DELETED, ACCESS_LOSS);
        // Taking a person's login away is an ordinary revoke.
        loss.is_mild = resource.before.text("type") == Some("CLOUD_IAM_USER");
    },
    ..Service::PLAIN
};

static USER_DELETED: Rule = Rule {
    id: "sql-user-deleted",
    summary: "A database user is deleted or replaced",
    explanation: "Whatever logs in as it is refused. PostgreSQL likely refuses while the user owns objects.",
    evidence: Evidence::Source,
    sources: &[provider_source!("sql", "sql_user")],
    remedy: remedies::CLIENTS_FIRST,
};

fn explain_smaller_disk(resource: &Resource, loss: &mut Loss) {
    if resource.is_replaced_for("settings.disk_size") {
        loss.note(
            "A disk cannot shrink. If it has grown by itself, write its real size or drop `disk_size`.",
        );
    }
}
