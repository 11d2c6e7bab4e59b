//! GKE on other clouds and on premises. No rule covers it, but an update there may well recreate nodes.

use crate::judge::{Assessment, Kind, ResourceChange, ordinary};
use crate::plan::Action;
use crate::report::Impact;

pub static KIND: Kind = Kind {
    types: &[
        "google_container_aws_*",
        "google_container_azure_*",
        "google_container_attached_*",
        "google_gkeonprem_*",
    ],
    ..Kind::ORDINARY
};

pub fn assess(change: &ResourceChange) -> Assessment {
    match change.resource.action {
        Action::Update => Assessment::at_least(Impact::Unknown),
        _ => ordinary::assess(change),
    }
}
