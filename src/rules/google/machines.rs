//! VMs that stand alone, outside any group.

use std::collections::HashSet;

use super::sources::provider_source;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule, advice};
use crate::plan::{Resource, Value};
use crate::report::Evidence::{Likely, Source};
use crate::rules::any::destruction::Loss;
use crate::rules::any::service::remedies::{CHECK_USERS, QUIET_HOUR};
use crate::rules::any::service::{ACCESS_LOSS, Answer, DOWNTIME, Edit, Row, Service, harmful, kind, mild};

pub static KIND: Kind =
    Kind { types: &["google_compute_instance", "google_compute_instance_from_template"], ..kind!(VM) };

const SOURCE: &str = provider_source!("compute", "compute_instance");
const MAY_STOP: &str = "allow_stopping_for_update";
const STATUS: &str = "current_status";
const DESIRED_STATUS: &str = "desired_status";
const STOPPED: &[&str] = &["STOPPED", "SUSPENDED", "TERMINATED"];

/// The attributes that only a stopped VM can change.
const NEED_A_STOP: &[&str] = &[
    "advanced_machine_features",
    "enable_display",
    "machine_type",
    "min_cpu_platform",
    "network_interface.network",
    "network_interface.subnetwork",
    "network_interface.subnetwork_project",
    "scheduling.max_run_duration",
    "scheduling.node_affinities",
    "scheduling.termination_time",
    "service_account",
    "shielded_instance_config",
];

static VM: Service = Service {
    subject: "A VM",
    table: Table { title: "VM attributes", rows: &[ROWS] },
    harmless: &["boot_disk.initialize_params.labels", "metadata"],
    growing: &["boot_disk.initialize_params.size"],
    is_harmless: |leaf| {
        leaf.path.is_under("attached_disk") && leaf.whole_element_at.is_some() && *leaf.before == Value::Null
    },
    computed: &["cpu_platform", STATUS, "metadata_fingerprint", "tags_fingerprint"],
    context: &[MAY_STOP, STATUS, DESIRED_STATUS],
    destroyed: explain_startup_script,
    ..Service::PLAIN
};

static ROWS: &[Row] = &[
    harmful(DOWNTIME, NEED_A_STOP, Rule {
        id: "vm-restarts",
        summary: "A VM is stopped for the change",
        explanation: "The provider stops it, changes it and starts it. An ephemeral address likely changes.",
        evidence: Source,
        sources: &[SOURCE],
        remedy: QUIET_HOUR,
    })
    .when(|edit| needs_a_stop(edit).and(Answer::or_likely(may_stop(edit), MAY_STOP))),
    harmful(DOWNTIME, NEED_A_STOP, Rule {
        id: "vm-stop-not-allowed",
        summary: "A VM must be stopped for the change, which is not allowed, so the apply fails",
        explanation: "The provider refuses to stop a running VM without `allow_stopping_for_update`.",
        evidence: Source,
        sources: &[SOURCE],
        remedy: advice("Allow the stop, knowingly", "Set `allow_stopping_for_update = true`, in a quiet hour."),
    })
    .when(|edit| needs_a_stop(edit).and((may_stop(edit) == Some(false)).into()))
    .fails(),
    harmful(DOWNTIME, &[DESIRED_STATUS], Rule {
        id: "vm-stopped",
        summary: "A VM is stopped or suspended",
        explanation: "It stays down until someone starts it. Its persistent disks stay.",
        evidence: Source,
        sources: &[SOURCE],
        remedy: advice("Check that nothing uses it", "`desired_status = \"RUNNING\"` keeps it running."),
    })
    .when(|edit| edit.any(|_, new| is_stopped(new)).and((is_running(edit) != Some(false)).into())),
    harmful(ACCESS_LOSS, &["network_interface.access_config"], Rule {
        id: "vm-address-lost",
        summary: "A VM loses its external address",
        explanation: "Clients of the old address are cut off. With no address and no NAT, so is the VM.",
        evidence: Source,
        sources: &[SOURCE],
        remedy: advice("Reserve the address", "Promote it to a static one, and set it as `nat_ip`."),
    })
    .when(|edit| edit.loses_a_value()),
    mild(ACCESS_LOSS, &["metadata.ssh-keys"], Rule {
        id: "vm-ssh-key-lost",
        summary: "A VM locks out the holder of an SSH key",
        explanation: "The guest agent removes the keys that are no longer in the metadata.",
        evidence: Likely,
        sources: &[SOURCE],
        remedy: CHECK_USERS,
    })
    .when(|edit| edit.loses_a_value().and(edit.any(loses_a_key))),
    mild(ACCESS_LOSS, &["tags"], Rule {
        id: "vm-tag-lost",
        summary: "A VM loses the firewall rules and routes of a network tag",
        explanation: "Rules and routes that target the tag stop applying to it.",
        evidence: Likely,
        sources: &[SOURCE],
        remedy: CHECK_USERS,
    })
    .when(|edit| edit.loses_a_value()),
];

fn is_stopped(status: &Value) -> bool {
    STOPPED.iter().any(|stopped| status.reads(stopped))
}

fn is_running(edit: &Edit) -> Option<bool> {
    Some(!is_stopped(edit.before(STATUS)?))
}

fn needs_a_stop(edit: &Edit) -> Answer {
    let is_more_than_order = edit.lines.iter().any(|line| line.remark.is_none());
    Answer::or_likely(is_running(edit), STATUS).and(is_more_than_order.into())
}

fn may_stop(edit: &Edit) -> Option<bool> {
    if edit.after_is(DESIRED_STATUS, "TERMINATED") == Some(true) {
        return Some(true);
    }
    edit.after_is(MAY_STOP, "true")
}

fn loses_a_key(old: &Value, new: &Value) -> bool {
    let kept: HashSet<&str> = new.as_str().unwrap_or_default().lines().map(str::trim).collect();
    old.as_str().unwrap_or_default().lines().map(str::trim).any(|key| !key.is_empty() && !kept.contains(key))
}

fn explain_startup_script(resource: &Resource, loss: &mut Loss) {
    if resource.is_replaced_for("metadata_startup_script") {
        loss.note("As `startup-script` in `metadata`, a script changes in place.");
    }
}
