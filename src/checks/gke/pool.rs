//! What a plan says about a node pool. `None` always means that it does not say.

use crate::checks::dependencies::links;
use crate::plan::Value;
use crate::report::Range;

/// Every attribute that the rules read from a pool besides those that change.
pub const CONTEXT: &[&str] = &[
    "name",
    "name_prefix",
    "cluster",
    "node_count",
    "initial_node_count",
    "ignore_node_count_changes",
    "node_locations",
    "autoscaling.max_node_count",
    "autoscaling.total_max_node_count",
    "management.auto_upgrade",
    "upgrade_settings",
    "queued_provisioning.enabled",
    "node_drain_config",
    "node_config.machine_type",
    "node_config.image_type",
    "node_config.spot",
    "node_config.preemptible",
    "node_config.flex_start",
    "node_config.guest_accelerator.count",
    "node_config.sandbox_config",
    "node_config.kubelet_config",
    "node_config.labels",
    "node_config.resource_labels",
];

/// Machine series that come with GPUs attached.
const GPU_SERIES: &[&str] = &["a2-", "a3-", "a4-", "a4x-", "g2-", "g4-"];
const ARM_SERIES: &[&str] = &["t2a-", "c4a-", "n4a-", "a4x-"];

/// One side of a pool resource, or of a `node_pool` block.
#[derive(Clone, Copy)]
pub struct Pool<'a>(pub &'a Value);

impl<'a> Pool<'a> {
    /// A name is empty where the plan shows only that there is a zone.
    pub fn zone_names(self) -> Option<Vec<String>> {
        if let Some(zones @ [_, ..]) = self.0.list("node_locations") {
            return Some(zones.iter().map(|zone| zone.as_str().unwrap_or_default().into()).collect());
        }
        // Providers before 3.21 have no `node_locations`, but one instance group for each zone.
        let groups @ [_, ..] = self.0.list("instance_group_urls")? else { return None };
        let zone_of = |group: &Value| {
            links::part(group.as_str().unwrap_or_default(), "zones").unwrap_or_default().into()
        };
        Some(groups.iter().map(zone_of).collect())
    }

    pub fn zones(self) -> Option<u32> {
        self.zone_names()?.len().try_into().ok()
    }

    pub fn per_zone(self) -> Option<u32> {
        if self.0.flag("ignore_node_count_changes") == Some(true) {
            return None;
        }
        self.0.count("node_count")
    }

    pub fn size(self) -> Option<Range> {
        Some(size(self.per_zone()?, self.zones()?))
    }

    /// The size to quote. A pool that does not autoscale has zones of equal size.
    pub fn likely_size(self) -> Option<Range> {
        self.size().map(|size| size.likely(self.may_be_uneven()))
    }

    pub fn has_no_nodes(self) -> bool {
        self.per_zone() == Some(0) && self.autoscales() == Some(false)
    }

    /// The nodes with which a new pool starts. `usual_zones` counts where the pool names no zones itself.
    pub fn starting_size(self, usual_zones: Option<u32>) -> Option<u32> {
        Some(self.starting_per_zone()?.saturating_mul(self.zones().or(usual_zones)?))
    }

    pub fn starting_per_zone(self) -> Option<u32> {
        let is_computed = self.0.get("initial_node_count") == Some(&Value::Unknown);
        match self.0.count("node_count").or(self.0.count("initial_node_count")) {
            None if self.autoscales() == Some(true) && is_computed => Some(0),
            nodes => nodes,
        }
    }

    pub fn machine_type(self) -> Option<&'a str> {
        self.0.text("node_config.machine_type")
    }

    pub fn autoscales(self) -> Option<bool> {
        self.has("autoscaling")
    }

    pub fn may_be_uneven(self) -> bool {
        self.autoscales() != Some(false)
    }

    pub fn has(self, block: &str) -> Option<bool> {
        self.0.list(block).map(|blocks| !blocks.is_empty())
    }

    fn is_series(self, series: &[&str]) -> Option<bool> {
        let machine = self.machine_type()?;
        Some(series.iter().any(|prefix| machine.starts_with(prefix)))
    }

    pub fn gpus_per_node(self) -> Option<u32> {
        let mut gpus: u32 = 0;
        for accelerator in self.0.list("node_config.guest_accelerator")? {
            gpus = gpus.checked_add(accelerator.count("count")?)?;
        }
        // Such a machine has GPUs even where the plan lists none.
        if gpus == 0 && self.is_series(GPU_SERIES) == Some(true) { None } else { Some(gpus) }
    }

    pub fn has_gpus(self) -> Option<bool> {
        if self.is_series(GPU_SERIES) == Some(true) {
            return Some(true);
        }
        self.gpus_per_node().map(|gpus| gpus > 0)
    }

    pub fn is_arm(self) -> Option<bool> {
        self.is_series(ARM_SERIES)
    }

    pub fn is_windows(self) -> Option<bool> {
        self.0.text("node_config.image_type").map(|image| image.to_ascii_uppercase().starts_with("WINDOWS"))
    }

    pub fn is_sandboxed(self) -> Option<bool> {
        self.has("node_config.sandbox_config")
    }

    fn has_any_flag(self, flags: &[&str]) -> bool {
        flags.iter().any(|flag| self.0.flag(flag) == Some(true))
    }

    pub fn is_spot(self) -> bool {
        self.has_any_flag(&["node_config.spot", "node_config.preemptible"])
    }

    pub fn is_short_lived(self) -> bool {
        self.has_any_flag(&["node_config.flex_start", "queued_provisioning.enabled"])
    }

    pub fn is_blue_green(self) -> bool {
        self.0.text("upgrade_settings.strategy") == Some("BLUE_GREEN")
    }
}

/// The state holds the mean size of the zones, rounded down, so each zone but one may have a node more.
pub fn size(per_zone: u32, zones: u32) -> Range {
    let nodes = per_zone.saturating_mul(zones);
    Range::new(nodes, nodes.saturating_add(zones.saturating_sub(1)))
}
