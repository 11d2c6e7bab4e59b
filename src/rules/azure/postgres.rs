//! Azure Database for PostgreSQL, and its parameters.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule};
use crate::report::Evidence::{Documented, Likely};
use crate::rules::any::service::remedies::QUIET_HOUR;
use crate::rules::any::service::{DOWNTIME, Edit, Row, Service, harmful, kind};
use crate::rules::google::sql::flags::restarts_postgres;

pub static SERVER_KIND: Kind = Kind { types: &["azurerm_postgresql_flexible_server"], ..kind!(SERVER) };
pub static PARAMETER_KIND: Kind =
    Kind { types: &["azurerm_postgresql_flexible_server_configuration"], ..kind!(PARAMETER) };

static SERVER: Service = Service {
    subject: "A PostgreSQL server",
    table: Table { title: "PostgreSQL server attributes", rows: &[SERVER_ROWS] },
    growing: &["storage_mb"],
    ..Service::PLAIN
};

static PARAMETER: Service = Service {
    subject: "A PostgreSQL parameter",
    table: Table { title: "PostgreSQL parameter attributes", rows: &[PARAMETER_ROWS] },
    ..Service::PLAIN
};

static SERVER_ROWS: &[Row] = &[harmful(
    DOWNTIME,
    &["sku_name", "version"],
    Rule {
        id: "azure-postgres-restarts",
        summary: "A PostgreSQL server is down while it is upgraded or resized",
        explanation: "A new major version is installed now. A new SKU likely restarts it too.",
        evidence: Documented,
        sources: &[provider_page!("postgresql_flexible_server")],
        remedy: QUIET_HOUR,
    },
)];

static PARAMETER_ROWS: &[Row] = &[harmful(DOWNTIME, &["value"], Rule {
    id: "azure-postgres-parameter",
    summary: "A PostgreSQL parameter restarts its server",
    explanation: "The provider restarts the server for a static parameter, unless its `features` say not to.",
    evidence: Likely,
    sources: &[provider_page!("postgresql_flexible_server_configuration")],
    remedy: QUIET_HOUR,
})
.only_if(|edit, _| is_static(edit).is_some())
.when(|edit| (is_static(edit) == Some(true)).into())
.also_on_creation()];

/// Whether a parameter is static is PostgreSQL's own choice, so Cloud SQL's list holds here too.
fn is_static(edit: &Edit) -> Option<bool> {
    match edit.resource.after.text("name")? {
        // Cloud SQL does not offer this one.
        "shared_preload_libraries" => Some(true),
        name => restarts_postgres(name),
    }
}
