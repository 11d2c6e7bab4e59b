//! The file in which a team keeps the time that its pools' waves took. docs/formats.md describes it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Pace;
use crate::decode::decode;
use crate::judge::Role;
use crate::plan::Plan;
use crate::report::Cluster;
use crate::results::{PlanResult, ResourceResult};

const VERSION: u32 = 1;
/// Older rolls say less of today's workloads.
const MOST_ROLLS: usize = 5;
/// No machine is made and drained in less than a minute, so a quicker update did not roll the pool.
const SECONDS_PER_WAVE: RangeInclusive<u32> = 60..=86_400;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    version: u32,
    /// The mean of each of the last rolls, oldest first, by `project/location/cluster/pool`.
    #[serde(default)]
    seconds_per_wave: BTreeMap<String, Vec<u32>>,
}

impl Default for Measured {
    fn default() -> Self {
        Self { version: VERSION, seconds_per_wave: BTreeMap::new() }
    }
}

impl Measured {
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        let file: Self = serde_json::from_str(&decode(bytes).text).map_err(|error| {
            format!("This is no file of measured times: it breaks at line {}.", error.line())
        })?;
        if file.version != VERSION {
            return Err(format!("This nodequake reads version {VERSION} of measured times. Upgrade it."));
        }
        if !file.seconds_per_wave.values().flatten().all(|seconds| SECONDS_PER_WAVE.contains(seconds)) {
            return Err("A measured wave takes from 60 to 86400 seconds.".into());
        }
        Ok(file)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn is_empty(&self) -> bool {
        self.seconds_per_wave.is_empty()
    }

    /// Gives each pool of the plan its own times. The report is of that plan.
    pub fn give_to(&self, plan: &mut Plan, report: &PlanResult) {
        let mut by_address = HashMap::default();
        for resource in &report.resources {
            if let Some(rolls) = key(resource).and_then(|key| self.seconds_per_wave.get(&key))
                && let (Some(fastest), Some(slowest)) = (rolls.iter().min(), rolls.iter().max())
            {
                by_address.insert(resource.address.as_str(), Pace::minutes(*fastest, *slowest));
            }
        }
        for resource in &mut plan.resources {
            resource.measured_wave =
                by_address.get(resource.address.as_str()).copied().or(resource.measured_wave);
        }
    }

    /// Adds the rolls of a plan that was applied.
    pub fn learn(&mut self, report: &PlanResult) {
        for resource in &report.resources {
            if let (Some(key), Some(pace)) = (key(resource), pace(resource))
                && SECONDS_PER_WAVE.contains(&pace.seconds_per_wave)
            {
                let rolls = self.seconds_per_wave.entry(key).or_default();
                rolls.push(pace.seconds_per_wave);
                rolls.drain(..rolls.len().saturating_sub(MOST_ROLLS));
            }
        }
    }
}

/// `None` unless it is a pool that rolls, and that the plan tells from its namesakes in other clusters.
fn key(resource: &ResourceResult) -> Option<String> {
    resource.rolling_schedule().filter(|_| resource.role == Role::Pool)?;
    let Cluster { project, location, name } = resource.cluster.as_ref()?;
    let place = [project, location].map(|part| part.as_deref().unwrap_or("-")).join("/");
    Some(format!("{place}/{}/{}", name.as_ref()?, resource.name.as_ref()?))
}

/// The waves that were seen count even if Terraform timed out.
fn pace(resource: &ResourceResult) -> Option<Pace> {
    let (schedule, applied) = (resource.rolling_schedule()?, resource.applied.as_ref()?);
    match &applied.nodes {
        Some(nodes) if nodes.expected.is_some() => Pace::seen(schedule, nodes),
        _ => Pace::logged(schedule, applied.seconds.filter(|_| applied.finished)?),
    }
}
