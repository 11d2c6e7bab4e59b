//! Tests of a cluster's settings. A link may lack an attribute, so here a missing one is never taken as unset.

use crate::checks::gke::modules::{self, Edit};
use crate::checks::gke::version::GkeVersion;
use crate::diff::Leaf;
use crate::judge::Finding;
use crate::judge::{Answer, Functions, Scope, functions};
use crate::plan::Value;

pub static FUNCTIONS: Functions = functions![
    Line(is_version_met),
    Line(skips_a_gke_minor_version),
    Whole(is_autopilot),
    Whole(is_standard),
    Whole(may_enter_vpc_scope),
    Whole(may_have_lustre),
    Whole(network_policy_stays_off),
    Details(keep_subsetting_on),
];

fn is_autopilot(scope: &Scope) -> Answer {
    (scope.resource.before.flag("enable_autopilot") == Some(true)).into()
}

fn is_standard(scope: &Scope) -> Answer {
    (scope.resource.before.flag("enable_autopilot") == Some(false)).into()
}

fn may_have_lustre(scope: &Scope) -> Answer {
    (scope.after.flag("addons_config.lustre_csi_driver_config.enabled") != Some(false)).into()
}

fn network_policy_stays_off(scope: &Scope) -> Answer {
    [scope.before, scope.after].iter().all(|side| side.flag("network_policy.enabled") == Some(false)).into()
}

fn may_enter_vpc_scope(scope: &Scope) -> Answer {
    let path = "dns_config.cluster_dns_scope";
    let (old, new) = (scope.before.get(path), scope.after.get(path));
    let is_vpc = |value: &Value| value.reads("VPC_SCOPE");
    let may_be_vpc = |value: &Value| is_vpc(value) || *value == Value::Unknown || value.is_masked();
    (old != new && !old.is_some_and(is_vpc) && new.is_some_and(may_be_vpc)).into()
}

/// Where text hides the running version, it is at least the old minimum.
fn is_version_met(scope: &Scope, leaf: &Leaf) -> bool {
    let running = scope.before.text("master_version").or(leaf.before.as_str()).and_then(GkeVersion::parse);
    let wanted = leaf.after.as_str().and_then(GkeVersion::parse);
    leaf.is_removal() || wanted.zip(running).is_some_and(|(wanted, running)| wanted <= running)
}

fn skips_a_gke_minor_version(scope: &Scope, leaf: &Leaf) -> bool {
    let minor = |version: Option<&str>| Some(GkeVersion::parse(version?)?.release[1]);
    let (running, wanted) = (minor(scope.before.text("master_version")), minor(leaf.after.as_str()));
    running.zip(wanted).is_some_and(|(running, wanted)| wanted.saturating_sub(running) > 1)
}

fn keep_subsetting_on(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    modules::prescribe(finding, scope.resource, Edit::Subsetting);
}
