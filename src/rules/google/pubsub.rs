//! Pub/Sub subscriptions and topics.

use super::sources::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::Likely;
use crate::rules::any::service::{DATA_LOSS, Row, Service, kind, mild};

pub static KIND: Kind =
    Kind { types: &["google_pubsub_subscription", "google_pubsub_topic"], ..kind!(QUEUE) };

static QUEUE: Service = Service {
    subject: "Pub/Sub",
    table: Table { title: "Pub/Sub attributes", rows: &[ROWS] },
    harmless: &["ack_deadline_seconds", "retry_policy"],
    ..Service::PLAIN
};

static ROWS: &[Row] = &[mild(
    DATA_LOSS,
    &["message_retention_duration"],
    Rule {
        id: "pubsub-shorter-retention",
        summary: "Pub/Sub drops the messages that are older than its new retention",
        explanation: "The plan cannot tell whether there is such a backlog.",
        evidence: Likely,
        sources: &[provider_page!("pubsub_subscription")],
        remedy: advice("Drain it first", "Check the age of the oldest message that is not acknowledged."),
    },
)
.when(|edit| edit.lowers().or(edit.any(|_, new| new.is_empty())))];
