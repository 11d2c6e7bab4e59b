//! The labels, taints and allocatable resources that a pool's settings give its nodes.

use super::machines::Machine;
use super::pool::Pool;
use super::version::GkeVersion;
use super::{allocatable, disks};
use crate::checks::managed::drains;
use crate::drain::{MACHINE_LABEL, NodeEdit};
use crate::plan::Value;
use crate::snapshot::GPU;

pub const POOL_LABEL: &str = "cloud.google.com/gke-nodepool";
pub const GPU_LABEL: &str = "cloud.google.com/gke-accelerator";

pub fn user_labels(side: &Value) -> NodeEdit {
    drains::labels(side.get("node_config.labels"))
}

pub fn user_taints(side: &Value) -> NodeEdit {
    let mut edit = NodeEdit::default();
    drains::add_taints(&mut edit, side.list("node_config.taint"), None);
    edit
}

pub fn image(side: &Value) -> NodeEdit {
    let mut edit = NodeEdit::default();
    let image = side.text("node_config.image_type").unwrap_or("COS").to_ascii_lowercase();
    let is_windows = Pool(side).is_windows() == Some(true);
    edit.set_label(
        "cloud.google.com/gke-os-distribution",
        if is_windows { None } else { image.split('_').next() },
    );
    for key in ["kubernetes.io/os", "beta.kubernetes.io/os"] {
        edit.set_label(key, Some(if is_windows { "windows" } else { "linux" }));
    }
    if is_windows {
        edit.add_taint("node.kubernetes.io/os", "windows", false);
    }
    edit
}

/// `version` is the newest that the pool may have been created on, if the plan shows one.
pub fn machine(side: &Value, version: Option<GkeVersion>) -> NodeEdit {
    let (pool, mut edit) = (Pool(side), NodeEdit::default());
    let name = pool.machine_type();
    edit.set_label(MACHINE_LABEL, name);
    edit.set_label("beta.kubernetes.io/instance-type", name);
    let family = Machine::of(pool).map(|machine| machine.family.to_ascii_lowercase());
    edit.set_label("cloud.google.com/machine-family", family.as_deref());
    for key in ["kubernetes.io/arch", "beta.kubernetes.io/arch"] {
        edit.set_label(key, pool.is_arm().map(|is_arm| if is_arm { "arm64" } else { "amd64" }));
    }
    disks::add_labels(&mut edit, name);
    if pool.is_arm() == Some(true) {
        edit.add_taint("kubernetes.io/arch", "arm64", false);
    }

    edit.sizes = allocatable::of(side, version);
    edit
}

/// All that the settings say of a node. GKE taints GPU nodes only in a cluster that has others.
pub fn blueprint(side: &Value, version: Option<GkeVersion>, has_plain_nodes: bool) -> NodeEdit {
    let (pool, mut edit) = (Pool(side), machine(side, version));
    for part in [image(side), user_labels(side), user_taints(side)] {
        edit.set_labels.extend(part.set_labels);
        edit.added_taints.extend(part.added_taints);
        edit.hides_labels |= part.hides_labels;
        edit.hides_taints |= part.hides_taints;
    }
    edit.set_label(POOL_LABEL, side.text("name"));
    for (setting, label) in
        [("spot", "cloud.google.com/gke-spot"), ("preemptible", "cloud.google.com/gke-preemptible")]
    {
        if side.flag(&format!("node_config.{setting}")) == Some(true) {
            edit.set_label(label, Some("true"));
        }
    }
    if pool.has_gpus() == Some(true) {
        edit.set_label(GPU_LABEL, side.text("node_config.guest_accelerator.type"));
        if has_plain_nodes {
            edit.add_taint(GPU, "present", false);
        }
    }
    if pool.is_sandboxed() == Some(true) {
        edit.set_label("sandbox.gke.io/runtime", Some("gvisor"));
        edit.add_taint("sandbox.gke.io/runtime", "gvisor", false);
    }
    edit
}
