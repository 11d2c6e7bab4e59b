//! BigQuery tables and datasets.

use std::collections::HashSet;

use super::sources::{provider_page, provider_source};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely, Source};
use crate::rules::any::service::remedies::{CHECK_USERS, COPY_FIRST};
use crate::rules::any::service::{
    ACCESS_LOSS, Answer, DATA_LOSS, EXPOSURE, Edit, Row, Service, harmful, kind, mild, names_of,
};

pub static TABLE_KIND: Kind = Kind { types: &["google_bigquery_table"], ..kind!(TABLE) };
pub static DATASET_KIND: Kind = Kind { types: &["google_bigquery_dataset"], ..kind!(DATASET) };
pub static ENTRY_KIND: Kind =
    Kind { types: &["google_bigquery_dataset_access"], rules: &[&[&ENTRY_DELETED]], ..kind!(ENTRY) };

const DATASET_PAGE: &str = provider_page!("bigquery_dataset");
const SCHEMA: &str = "schema";
const ACCESS: &str = "access";
const WITHOUT_DATA: &[&str] = &["EXTERNAL", "MATERIALIZED_VIEW", "VIEW"];
const GRANT: &[&str] = &[
    "dataset",
    "domain",
    "group_by_email",
    "iam_member",
    "role",
    "routine",
    "special_group",
    "user_by_email",
    "view",
];

static TABLE: Service = Service {
    subject: "A BigQuery table",
    table: Table { title: "BigQuery table attributes", rows: &[TABLE_ROWS] },
    harmless: &["friendly_name"],
    context: &["type"],
    ..Service::PLAIN
};

static DATASET: Service = Service {
    subject: "A BigQuery dataset",
    table: Table { title: "BigQuery dataset attributes", rows: &[DATASET_ROWS] },
    // The defaults touch only tables that are created later.
    harmless: &["default_partition_expiration_ms", "default_table_expiration_ms", "friendly_name"],
    context: &[ACCESS],
    ..Service::PLAIN
};

static ENTRY: Service = Service {
    destroyed: |_, loss| {
        loss.set(&ENTRY_DELETED, ACCESS_LOSS);
        loss.is_mild = true;
    },
    ..Service::PLAIN
};

static ENTRY_DELETED: Rule = Rule {
    id: "bigquery-entry-deleted",
    summary: "An access entry of a BigQuery dataset is deleted or replaced",
    explanation: "Its holder loses that role on the dataset.",
    evidence: Documented,
    sources: &[DATASET_PAGE],
    remedy: CHECK_USERS,
};

static TABLE_ROWS: &[Row] = &[
    harmful(DATA_LOSS, &[SCHEMA], Rule {
        id: "bigquery-column-dropped",
        summary: "A BigQuery table drops a column and its data",
        explanation: "The provider drops it in an update, which `deletion_protection` does not stop.",
        evidence: Source,
        sources: &[provider_source!("bigquery", "bigquery_table")],
        remedy: advice("Keep the column, or take a snapshot", "If another tool added it, add it to `schema`."),
    })
    // Policy tags decide who may read a column, which no row covers.
    .only_if(|_, leaf| leaf.whole_element_at.is_some() || !leaf.path.keys().any(|key| key == "policyTags"))
    .when(|edit| {
        let drops = dropped_columns(edit).map(|columns| !columns.is_empty());
        holds_data(edit).and(Answer::or_unclear(drops, SCHEMA))
    })
    .titled(|edit, _| Some(format!("drops {}, with the data", names_of(&dropped_columns(edit)?)?))),
    harmful(DATA_LOSS, &["expiration_time", "time_partitioning.expiration_ms"], Rule {
        id: "bigquery-expires",
        summary: "A BigQuery table loses data to an earlier expiry",
        explanation: "Partitions that are already older go now. A table goes whole at its `expiration_time`.",
        evidence: Likely,
        sources: &[provider_page!("bigquery_table")],
        remedy: COPY_FIRST,
    })
    .when(|edit| holds_data(edit).and(edit.sets_or_lowers())),
];

static DATASET_ROWS: &[Row] = &[
    mild(ACCESS_LOSS, &[ACCESS], Rule {
        id: "bigquery-access-lost",
        summary: "A BigQuery dataset revokes an access entry",
        explanation: "`access` owns the whole list, so it also removes entries that were added elsewhere.",
        evidence: Documented,
        sources: &[DATASET_PAGE],
        remedy: CHECK_USERS,
    })
    .when(|edit| edit.loses_a_block(ACCESS, GRANT)),
    harmful(EXPOSURE, &["access.iam_member", "access.special_group"], Rule {
        id: "bigquery-open-to-world",
        summary: "A BigQuery dataset is shared with everyone",
        explanation: "It gains an entry for `allUsers` or `allAuthenticatedUsers`.",
        evidence: Documented,
        sources: &[DATASET_PAGE],
        remedy: advice("Check that it is meant to be public", "If not, name a group or an account."),
    })
    .when(|edit| (is_public(&edit.resource.after) && !is_public(&edit.resource.before)).into())
    .also_on_creation(),
];

fn holds_data(edit: &Edit) -> Answer {
    (!WITHOUT_DATA.iter().any(|kind| edit.before_is("type", kind) == Some(true))).into()
}

fn column_names(schema: &Value) -> Option<Vec<Value>> {
    if schema.is_empty() {
        return Some(Vec::new());
    }
    Some(schema.embedded_json()?.children().filter_map(|column| column.get("name")).cloned().collect())
}

fn dropped_columns(edit: &Edit) -> Option<Vec<Value>> {
    // A mask inside the JSON hides a description or a name, and equal names have equal masks.
    let mut dropped = column_names(edit.resource.before.get(SCHEMA)?)?;
    if dropped.is_empty() {
        return Some(dropped);
    }
    let folded = |name: &Value| name.as_str().map(str::to_ascii_lowercase);
    let kept: HashSet<_> = column_names(edit.resource.after.get(SCHEMA)?)?.iter().map(folded).collect();
    dropped.retain(|name| !kept.contains(&folded(name)));
    Some(dropped)
}

fn is_public(side: &Value) -> bool {
    let mut members = side.list(ACCESS).unwrap_or_default().iter().flat_map(Value::children);
    members.any(|member| member.reads("allUsers") || member.reads("allAuthenticatedUsers"))
}
