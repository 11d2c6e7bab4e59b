//! Persistent disks and Filestore shares.

use super::sources::cloud;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::report::Evidence::Documented;
use crate::rules::any::service::{Answer, Row, Service, kind, refused};

pub static DISK_KIND: Kind =
    Kind { types: &["google_compute_disk", "google_compute_region_disk"], ..kind!(DISK) };
pub static SHARE_KIND: Kind = Kind { types: &["google_filestore_instance"], ..kind!(SHARE) };

/// `STANDARD` and `PREMIUM` are the old names of the other two.
const BASIC_TIERS: &[&str] = &["BASIC_HDD", "BASIC_SSD", "PREMIUM", "STANDARD"];

static DISK: Service = Service { growing: &["size"], ..Service::PLAIN };

static SHARE: Service = Service {
    subject: "A Filestore share",
    table: Table { title: "Filestore attributes", rows: &[ROWS] },
    context: &["tier"],
    ..Service::PLAIN
};

static ROWS: &[Row] = &[refused(
    &["file_shares.capacity_gb"],
    Rule {
        id: "filestore-cannot-shrink",
        summary: "A Filestore share cannot shrink on a basic tier, so the apply fails",
        explanation: "Only the other tiers shrink, and only down to their contents.",
        evidence: Documented,
        sources: &[cloud!("filestore/docs/scale")],
        remedy: advice("Keep its size", "A smaller share takes a new instance and a copy."),
    },
)
.when(|edit| {
    let is_basic = edit.before("tier").map(|tier| BASIC_TIERS.iter().any(|basic| tier.reads(basic)));
    edit.lowers().and(Answer::or_unclear(is_basic, "tier"))
})];
