//! What a plan says about a node pool. `None` always means that it does not say.

use crate::plan::{Resource, Value, seconds};
use crate::report::{Range, RolloutStep, Strategy};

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
    "management.auto_upgrade",
    "upgrade_settings",
    "queued_provisioning.enabled",
    "node_drain_config.respect_pdb_during_node_pool_deletion",
    "node_config.machine_type",
    "node_config.image_type",
    "node_config.spot",
    "node_config.preemptible",
    "node_config.flex_start",
    "node_config.guest_accelerator.count",
    "node_config.sandbox_config",
    "node_config.kubelet_config",
];

/// Machine series that come with GPUs attached.
const GPU_SERIES: &[&str] = &["a2-", "a3-", "a4-", "a4x-", "g2-", "g4-"];
const ARM_SERIES: &[&str] = &["t2a-", "c4a-", "n4a-", "a4x-"];
const DEFAULT_POOL_SOAK_SECONDS: u32 = 3600;
const DEFAULT_DRAIN_WAIT_SECONDS: u32 = 3 * 24 * 3600;
const LONGEST_SOAK_MINUTES: u32 = 7 * 24 * 60;

/// One side of a pool resource, or of a `node_pool` block.
#[derive(Clone, Copy)]
pub struct Pool<'a>(pub &'a Value);

impl Pool<'_> {
    pub fn zones(self) -> Option<u32> {
        // Providers before 3.21 have no `node_locations`, but one instance group for each zone.
        let listed = ["node_locations", "instance_group_urls"]
            .into_iter()
            .find_map(|key| self.0.list(key).filter(|list| !list.is_empty()));
        listed.map(|list| list.len() as u32)
    }

    pub fn per_zone(self) -> Option<u32> {
        self.0.count("node_count").filter(|_| self.0.flag("ignore_node_count_changes") != Some(true))
    }

    /// The state holds the mean size of the zones, rounded down.
    pub fn size(self) -> Option<Range> {
        Some(size(self.per_zone()?, self.zones()?))
    }

    /// The size to quote: a pool that does not autoscale has zones of equal size.
    pub fn likely_size(self) -> Option<Range> {
        self.size().map(|size| size.likely(self.may_be_uneven()))
    }

    pub fn autoscales(self) -> Option<bool> {
        self.has("autoscaling")
    }

    pub fn may_be_uneven(self) -> bool {
        self.autoscales() != Some(false)
    }

    fn has(self, block: &str) -> Option<bool> {
        self.0.list(block).map(|blocks| !blocks.is_empty())
    }

    fn is_series(self, series: &[&str]) -> Option<bool> {
        self.0
            .text("node_config.machine_type")
            .map(|machine| series.iter().any(|prefix| machine.starts_with(prefix)))
    }

    pub fn gpus_per_node(self) -> Option<u32> {
        let accelerators = self.0.list("node_config.guest_accelerator")?;
        let gpus = accelerators.iter().try_fold(0, |sum: u32, gpu| sum.checked_add(gpu.count("count")?))?;
        (gpus > 0 || self.is_series(GPU_SERIES) != Some(true)).then_some(gpus)
    }

    pub fn has_gpus(self) -> Option<bool> {
        self.is_series(GPU_SERIES).filter(|&built_in| built_in).or(self.gpus_per_node().map(|gpus| gpus > 0))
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

    fn is_set(self, flags: &[&str]) -> bool {
        flags.iter().any(|flag| self.0.flag(flag) == Some(true))
    }

    pub fn is_short_lived(self) -> bool {
        self.is_set(&["node_config.flex_start", "queued_provisioning.enabled"])
    }

    /// Sets the strategy and surge values that govern a call, given the step's size.
    pub fn govern(self, step: &mut RolloutStep, follows_strategy: bool) {
        step.spot = self.is_set(&["node_config.spot", "node_config.preemptible"]);
        step.gpus_per_node = self.gpus_per_node();
        let setting = |name: &str| self.0.count(&format!("upgrade_settings.{name}"));
        if self.is_short_lived() {
            step.strategy = Some(Strategy::ShortLived);
        } else if self.0.text("upgrade_settings.strategy") == Some("BLUE_GREEN") {
            // Other changes go by surge even here, with values that are not established.
            step.strategy = Some(if follows_strategy { Strategy::BlueGreen } else { Strategy::Surge });
            if follows_strategy && step.recreates_nodes {
                self.blue_green(step);
            }
        } else if self.has("upgrade_settings") == Some(false) {
            (step.strategy, step.max_surge, step.max_unavailable) = (Some(Strategy::Surge), Some(1), Some(0));
        } else {
            (step.max_surge, step.max_unavailable) = (setting("max_surge"), setting("max_unavailable"));
            step.strategy = step.max_surge.or(step.max_unavailable).map(|_| Strategy::Surge);
        }
    }

    fn blue_green(self, step: &mut RolloutStep) {
        let Some(settings) = self.0.get("upgrade_settings.blue_green_settings") else { return };
        let policy = settings.get("standard_rollout_policy").unwrap_or(&Value::Null);
        let duration = |block: &Value, key: &str, default: u32| match block.get(key)? {
            unset if unset.is_empty() => Some(default),
            value => seconds(value.as_str()?),
        };
        let share = policy.get("batch_percentage").and_then(Value::as_str_or_digits).and_then(millionths);
        step.waves = step.nodes.and_then(|nodes| {
            let batch = match (policy.count("batch_node_count"), share) {
                (Some(count @ 1..), _) => count,
                (_, Some(share @ 1..)) => {
                    ((u64::from(nodes.min) * u64::from(share) / 1_000_000) as u32).max(1)
                }
                _ => return None,
            };
            Some(nodes.min.div_ceil(batch))
        });
        let batch_soak =
            duration(policy, "batch_soak_duration", 0).unwrap_or(0).saturating_mul(step.waves.unwrap_or(0));
        let pool_soak = match settings.list("autoscaled_rollout_policy").and_then(<[_]>::first) {
            Some(autoscaled) => duration(autoscaled, "wait_for_drain_duration", DEFAULT_DRAIN_WAIT_SECONDS),
            None => duration(settings, "node_pool_soak_duration", DEFAULT_POOL_SOAK_SECONDS),
        };
        step.soak_minutes =
            pool_soak.map(|soak| (soak.saturating_add(batch_soak) / 60).min(LONGEST_SOAK_MINUTES));
    }
}

/// A fraction from 0 to 1.
fn millionths(digits: &str) -> Option<u32> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    format!("{whole}{fraction:0<6.6}").parse().ok().filter(|&share| share <= 1_000_000)
}

pub fn size(per_zone: u32, zones: u32) -> Range {
    let nodes = per_zone.saturating_mul(zones);
    Range::new(nodes, nodes.saturating_add(zones.saturating_sub(1)))
}

/// A GKE version such as `1.32.4-gke.1415000`, in an order that compares. A build sorts before the
/// bare version, as in the provider.
pub fn gke_version(text: &str) -> Option<[u64; 4]> {
    let (release, build) = text
        .split_once("-gke.")
        .map_or((text, Some(u64::MAX)), |(release, build)| (release, build.parse().ok()));
    let mut parts = release.split('.').map(|part| part.parse().ok());
    Some([parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?, build?])
}

/// The cluster that a resource is, or belongs to. A masked part is still equal to itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub project: Option<Value>,
    pub location: Option<Value>,
    pub cluster: Option<Value>,
}

impl Place {
    fn of(body: &Value) -> Self {
        let paths = || ["cluster", "id"].into_iter().filter_map(|key| body.text(key));
        let in_path = |labels: &[&str]| {
            paths()
                .find_map(|path| path.split('/').skip_while(|part| !labels.contains(part)).nth(1))
                .map(Value::from)
        };
        let known =
            |key: &str| body.get(key).filter(|value| !value.is_empty() && **value != Value::Unknown).cloned();
        Self {
            project: in_path(&["projects"]).or_else(|| known("project")),
            location: in_path(&["locations", "zones"])
                .or_else(|| known("location"))
                .or_else(|| known("zone")),
            cluster: in_path(&["clusters"]).or_else(|| known("cluster")),
        }
    }

    pub fn of_side(resource: &Resource, body: &Value) -> Self {
        let mut place = Self::of(body);
        if resource.is(crate::plan::CLUSTER) {
            place.cluster = body.get("name").cloned();
        }
        place
    }

    /// Whether nothing that is known about the two tells them apart.
    pub fn may_share_location(&self, other: &Self) -> bool {
        let agree = |a: &Option<Value>, b: &Option<Value>| a.is_none() || b.is_none() || a == b;
        agree(&self.project, &other.project) && agree(&self.location, &other.location)
    }

    pub fn is_zonal(&self) -> Option<bool> {
        Some(self.location.as_ref()?.as_str()?.matches('-').count() == 2)
    }
}
