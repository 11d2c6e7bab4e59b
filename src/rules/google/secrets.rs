//! Secret Manager's secrets and their versions.

use super::sources::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::Value;
use crate::report::Evidence::{Documented, Likely};
use crate::report::Harm;
use crate::rules::any::service::remedies::{CLIENTS_FIRST, COPY_FIRST};
use crate::rules::any::service::{ACCESS_LOSS, Row, Service, harmful, kind, number};

pub static SECRET_KIND: Kind = Kind {
    types: &["google_secret_manager_secret", "google_secret_manager_regional_secret"],
    ..kind!(SECRET)
};
pub static VERSION_KIND: Kind = Kind {
    types: &["google_secret_manager_secret_version", "google_secret_manager_regional_secret_version"],
    rules: &[&[&VERSION_DESTROYED]],
    ..kind!(VERSION)
};

const VERSION_PAGE: &str = provider_page!("secret_manager_secret_version");

static SECRET: Service = Service {
    subject: "A secret",
    table: Table { title: "Secret attributes", rows: &[SECRET_ROWS] },
    computed: &["expire_time"],
    destroyed: |_, loss| {
        loss.harms.push(Harm::AccessLoss);
        loss.note("Every version and every grant on it goes too, so its readers fail.");
    },
    ..Service::PLAIN
};

static VERSION: Service = Service {
    subject: "A secret version",
    table: Table { title: "Secret version attributes", rows: &[VERSION_ROWS] },
    destroyed: |_, loss| {
        loss.rule = Some(&VERSION_DESTROYED);
        loss.harms.push(Harm::AccessLoss);
        // This is how Terraform rotates a secret.
        loss.is_mild = true;
    },
    ..Service::PLAIN
};

static VERSION_DESTROYED: Rule = Rule {
    id: "secret-version-destroyed",
    summary: "A version of a secret is deleted or replaced",
    explanation: "Readers that are pinned to it fail, and so do readers of `latest` until a new one exists.",
    evidence: Documented,
    sources: &[VERSION_PAGE],
    remedy: advice(
        "Keep the old version",
        "Apply `deletion_policy = \"ABANDON\"` first. `create_before_destroy` closes the gap for `latest`.",
    ),
};

static SECRET_ROWS: &[Row] = &[harmful(
    &[Harm::AccessLoss, Harm::DataLoss],
    &["expire_time", "ttl"],
    Rule {
        id: "secret-expires",
        summary: "A secret is deleted on a new or earlier date",
        explanation: "When it expires, every version and every grant on it goes.",
        evidence: Likely,
        sources: &[provider_page!("secret_manager_secret")],
        remedy: COPY_FIRST,
    },
)
.when(|edit| edit.any(expires_sooner))];

static VERSION_ROWS: &[Row] = &[harmful(
    ACCESS_LOSS,
    &["enabled"],
    Rule {
        id: "secret-version-disabled",
        summary: "A secret version can no longer be read",
        explanation: "Its readers fail until it is enabled again. The value stays.",
        evidence: Likely,
        sources: &[VERSION_PAGE],
        remedy: CLIENTS_FIRST,
    },
)
.when(|edit| edit.becomes("false"))];

/// Compares two durations such as `3600s`, or two timestamps.
fn expires_sooner(old: &Value, new: &Value) -> bool {
    match new.as_str() {
        None | Some("") => false,
        Some(_) if old.is_empty() => true,
        Some(duration) if duration.ends_with('s') => number(new) < number(old),
        Some(time) => Some(time) < old.as_str(),
    }
}
