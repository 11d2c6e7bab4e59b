//! Settings that decide who can connect to a Cloud SQL instance.

use super::{SETTINGS, SOURCE};
use crate::engine::{Rule, advice};
use crate::plan::{Action, Value};
use crate::report::Evidence::{Documented, Likely, Source};
use crate::rules::any::service::remedies::{CHECK_USERS, CLIENTS_FIRST};
use crate::rules::any::service::{ACCESS_LOSS, Answer, EXPOSURE, Edit, Row, harmful, lost_ranges, names_of};
use crate::rules::dependencies::cidr::Ranges;

pub const NETWORKS: &str = "settings.ip_configuration.authorized_networks";
pub const PUBLIC_ADDRESS: &str = "settings.ip_configuration.ipv4_enabled";

pub static ROWS: &[Row] = &[
    harmful(
        ACCESS_LOSS,
        &[PUBLIC_ADDRESS],
        Rule {
            id: "sql-public-address-off",
            summary: "Cloud SQL loses its public address",
            explanation: "Clients that use it are cut off. The address is released, and does not come back.",
            evidence: Documented,
            sources: &[SETTINGS],
            remedy: CLIENTS_FIRST,
        },
    )
    .when(|edit| edit.becomes("false")),
    harmful(
        ACCESS_LOSS,
        &[NETWORKS],
        Rule {
            id: "sql-network-lost",
            summary: "Cloud SQL locks out an authorized network",
            explanation: "No range that stays covers it, so clients there can no longer connect.",
            evidence: Documented,
            sources: &[SETTINGS],
            remedy: CHECK_USERS,
        },
    )
    .only_if(|_, leaf| leaf.path.last_key() != "expiration_time" || leaf.after.is_empty())
    .when(|edit| match (ranges(edit.before(NETWORKS)), ranges(edit.after(NETWORKS))) {
        (Some(old), Some(new)) => edit.loses_a_range(&old, &new),
        (Some(old), None) if old.is_empty() => Answer::No,
        _ => Answer::Unclear(NETWORKS),
    })
    .titled(|edit, _| {
        let lost = lost_ranges(&ranges(edit.before(NETWORKS))?, &ranges(edit.after(NETWORKS))?);
        Some(format!("locks out {}", names_of(lost)?))
    }),
    harmful(
        EXPOSURE,
        &[NETWORKS],
        Rule {
            id: "sql-open-to-world",
            summary: "Cloud SQL is opened to the whole internet",
            explanation: "Any address can then try to log in.",
            evidence: Documented,
            sources: &[SETTINGS],
            remedy: advice("List the ranges that need it", "The Cloud SQL Auth Proxy needs none."),
        },
    )
    .only_if(|_, leaf| leaf.path.last_key() != "expiration_time")
    .when(opens_to_the_world)
    .also_on_creation(),
    harmful(
        ACCESS_LOSS,
        &[
            "settings.connector_enforcement",
            "settings.ip_configuration.require_ssl",
            "settings.ip_configuration.ssl_mode",
        ],
        Rule {
            id: "sql-stricter-connections",
            summary: "Cloud SQL refuses clients that do not meet a stricter rule",
            explanation: "The plan cannot tell which clients use TLS, a certificate or a connector. \
                          Requiring connectors also voids the authorized networks.",
            evidence: Likely,
            sources: &[SETTINGS],
            remedy: CLIENTS_FIRST,
        },
    )
    .when(|edit| edit.any(|old, new| strictness(old) < strictness(new))),
];

pub static PASSWORD_ROWS: &[Row] = &[harmful(
    ACCESS_LOSS,
    &["password", "password_wo_version", "root_password", "root_password_wo_version"],
    Rule {
        id: "sql-password",
        summary: "Cloud SQL gets a new password, and refuses the old one",
        explanation: "Open connections stay, but a client that reconnects with the old password fails.",
        evidence: Source,
        sources: &[SOURCE],
        remedy: advice("Roll the clients with it", "Give them the new password in the same apply."),
    },
)];

fn ranges(networks: Option<&Value>) -> Option<Vec<&Value>> {
    Some(networks?.children().filter_map(|network| network.get("value")).collect())
}

fn opens_to_the_world(edit: &Edit) -> Answer {
    let is_world =
        |ranges: &[&Value]| Ranges::of(ranges.iter().filter_map(|range| range.as_str())).is_world();
    let old = ranges(edit.before(NETWORKS)).unwrap_or_default();
    if is_world(&old) || edit.after(PUBLIC_ADDRESS) == Some(&Value::Bool(false)) {
        return Answer::No;
    }
    if is_world(&ranges(edit.after(NETWORKS)).unwrap_or_default()) {
        return Answer::Yes;
    }
    // A range that is known only after apply is made by it, but a masked one could be any.
    let adds_masked = edit.lines.iter().any(|line| line.after.is_masked());
    if adds_masked && edit.resource.action == Action::Update {
        return Answer::Unclear(Edit::NEW_VALUE);
    }
    Answer::No
}

fn strictness(setting: &Value) -> u8 {
    if setting.reads("TRUSTED_CLIENT_CERTIFICATE_REQUIRED") {
        return 2;
    }
    ["ENCRYPTED_ONLY", "REQUIRED", "true"].iter().any(|strict| setting.reads(strict)).into()
}
