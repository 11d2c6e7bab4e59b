//! Backups of a Cloud SQL instance, and restoring one over it.

use super::{SETTINGS, SOURCE};
use crate::engine::{Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, Source};
use crate::report::Harm;
use crate::rules::any::service::{DATA_LOSS, Edit, Row, calm, harmful, mild};

const RESTORES: &[&str] = &["backupdr_backup", "restore_backup_context"];

pub static ROWS: &[Row] = &[
    harmful(
        &[Harm::DataLoss, Harm::Downtime],
        RESTORES,
        Rule {
            id: "sql-restored",
            summary: "Cloud SQL is overwritten by a backup",
            explanation: "Terraform calls it an update, but everything written since that backup is lost.",
            evidence: Source,
            sources: &[SOURCE],
            remedy: advice("Restore into a new instance", "Then copy back what you need."),
        },
    )
    .when(|edit| RESTORES.iter().any(|path| names_another_backup(edit, path)).into()),
    mild(
        DATA_LOSS,
        &[
            "settings.backup_configuration.backup_retention_settings.retained_backups",
            "settings.backup_configuration.transaction_log_retention_days",
        ],
        Rule {
            id: "sql-fewer-backups",
            summary: "Cloud SQL deletes its oldest backups or logs",
            explanation: "The live data stays, but it cannot be restored as far back.",
            evidence: Likely,
            sources: &[SETTINGS],
            remedy: advice("Take an on-demand backup", "That is kept until you delete it."),
        },
    )
    .when(|edit| edit.lowers()),
    calm(
        &["settings.backup_configuration.enabled"],
        Rule {
            id: "sql-backups-off",
            summary: "Cloud SQL stops taking backups",
            explanation: "Nothing is lost now, but later writes cannot be restored.",
            evidence: Documented,
            sources: &[SETTINGS],
            remedy: advice("Keep them on", "Turn them off only if something else backs it up."),
        },
    )
    .when(|edit| edit.becomes("false"))
    .surprising(),
];

/// Removing the attribute restores nothing.
fn names_another_backup(edit: &Edit, path: &str) -> bool {
    edit.changes(path) && !edit.after(path).is_some_and(Value::is_empty)
}
