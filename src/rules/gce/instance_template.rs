//! Instance templates, which hold no running VM.

use crate::engine::{Assessment, Kind, ResourceChange};
use crate::rules::any;

pub static KIND: Kind = Kind {
    types: &["google_compute_instance_template", "google_compute_region_instance_template"],
    assess,
    reads_values: |_| false,
    ..Kind::PLAIN
};

fn assess(change: &ResourceChange) -> Assessment {
    if !change.resource.is_destroyed() {
        return any::by_action(change);
    }
    let mut finding = any::destruction::finding(change);
    finding.say("A template holds no running VM; each group's `update_policy` decides what a new one does.");
    Assessment::of(vec![finding])
}
