//! Bigtable tables and their garbage collection.

use super::sources::{provider_page, provider_source};
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::{self, Action, Value};
use crate::report::Evidence::{Documented, Likely, Source};
use crate::rules::any::service::remedies::COPY_FIRST;
use crate::rules::any::service::{Answer, DATA_LOSS, Row, Service, harmful, kind, names_of, number, refused};

pub static TABLE_KIND: Kind = Kind { types: &["google_bigtable_table"], ..kind!(TABLE) };
pub static POLICY_KIND: Kind = Kind { types: &["google_bigtable_gc_policy"], ..kind!(POLICY) };

const FAMILIES: &str = "column_family";
const FAMILY: &[&str] = &["family"];
const GUARD: &str = "deletion_protection";

static TABLE: Service = Service {
    subject: "A Bigtable table",
    table: Table { title: "Bigtable table attributes", rows: &[TABLE_ROWS] },
    context: &["column_family.family", GUARD],
    ..Service::PLAIN
};

static POLICY: Service = Service {
    subject: "A Bigtable policy",
    table: Table { title: "Bigtable policy attributes", rows: &[POLICY_ROWS] },
    ..Service::PLAIN
};

static TABLE_ROWS: &[Row] = &[
    harmful(
        DATA_LOSS,
        &[FAMILIES],
        Rule {
            id: "bigtable-family-dropped",
            summary: "A Bigtable table drops a column family and its data",
            explanation: "Terraform calls it an update. A renamed family starts empty.",
            evidence: Source,
            sources: &[provider_source!("bigtable", "bigtable_table")],
            remedy: COPY_FIRST,
        },
    )
    .when(|edit| edit.loses_a_block(FAMILIES, FAMILY))
    .titled(|edit, _| {
        let lost = edit.lost_blocks(FAMILIES, FAMILY)?;
        Some(format!("drops {}, with the data", names_of(lost.iter().filter_map(|lost| lost.get("family")))?))
    }),
    refused(
        &[FAMILIES],
        Rule {
            id: "bigtable-protected",
            summary: "A Bigtable table refuses to drop a column family, so the apply fails",
            explanation: "`deletion_protection = \"PROTECTED\"` covers its column families too.",
            evidence: Documented,
            sources: &[provider_page!("bigtable_table")],
            remedy: advice(
                "Keep the family",
                "If it should go, lift the guard in an apply of its own first.",
            ),
        },
    )
    .when(|edit| {
        edit.loses_a_block(FAMILIES, FAMILY)
            .and(Answer::or_unclear(edit.before_is(GUARD, "PROTECTED"), GUARD))
    }),
];

static POLICY_ROWS: &[Row] = &[harmful(
    DATA_LOSS,
    &["gc_rules", "max_age", "max_version", "mode"],
    Rule {
        id: "bigtable-collects-more",
        summary: "A Bigtable policy deletes more cells",
        explanation: "Cells that are already past the new limit are collected too.",
        evidence: Likely,
        sources: &[provider_page!("bigtable_gc_policy")],
        remedy: COPY_FIRST,
    },
)
// Whether removing a rule deletes more or less depends on how the rules are combined.
.only_if(|_, leaf| !leaf.after.is_empty())
.when(|edit| edit.any(is_stricter))
.refine(|edit, _, finding| finding.facts.is_mild = edit.resource.action == Action::Create)
.also_on_creation()];

fn is_stricter(old: &Value, new: &Value) -> bool {
    let limit =
        |value: &Value| value.as_str().and_then(plan::seconds).map(u64::from).or_else(|| number(value));
    match new.as_str() {
        Some(mode) if mode.eq_ignore_ascii_case("intersection") => false,
        _ => old.is_zero() || limit(old).zip(limit(new)).is_none_or(|(old, new)| new < old),
    }
}
