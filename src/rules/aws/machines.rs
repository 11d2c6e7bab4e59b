//! EC2 instances and EBS volumes.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::Documented;
use crate::rules::any::service::{DOWNTIME, Row, Service, harmful, kind};

pub static INSTANCE_KIND: Kind = Kind { types: &["aws_instance"], ..kind!(INSTANCE) };
pub static VOLUME_KIND: Kind = Kind { types: &["aws_ebs_volume"], ..kind!(VOLUME) };

const STATE: &str = "instance_state";

static INSTANCE: Service = Service {
    subject: "An EC2 instance",
    table: Table { title: "EC2 instance attributes", rows: &[ROWS] },
    harmless: &[
        "root_block_device.tags",
        "root_block_device.tags_all",
        "user_data_replace_on_change",
        "volume_tags",
    ],
    growing: &["root_block_device.volume_size"],
    computed: &["public_dns", "public_ip"],
    context: &[STATE],
    ..Service::PLAIN
};

static VOLUME: Service = Service { growing: &["size"], ..Service::PLAIN };

static ROWS: &[Row] = &[harmful(
    DOWNTIME,
    &["instance_type", "user_data", "user_data_base64"],
    Rule {
        id: "aws-instance-restarts",
        summary: "An EC2 instance is stopped and started for the change",
        explanation: "The provider does that without asking. A public address that is not elastic changes.",
        evidence: Documented,
        sources: &[provider_page!("instance")],
        remedy: advice("Pick the moment", "Apply it in a quiet hour, or hold it back with `ignore_changes`."),
    },
)
.when(|edit| (edit.before_is(STATE, "stopped") != Some(true)).into())];
