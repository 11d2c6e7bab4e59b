//! Values that GKE sets on a pool by itself. Terraform plans to undo them, and GKE sets them again.

use super::{ARM_TAINT, GPU_TAINT, Setting, may_predate};
use crate::diff::Leaf;
use crate::engine::hcl::block;
use crate::engine::remedies::ignore_changes;
use crate::engine::{Advice, Rule, advice};
use crate::plan::{Action, Path, Step, Value, Version, VersionRange};
use crate::report::Evidence::{Documented, Likely, Observed, Reported, Source};
use crate::report::prose::{all_nodes, code};
use crate::report::{Evidence, Finding};
use crate::rules::gke::effect::Effect::*;
use crate::rules::gke::pool::Pool;
use crate::rules::gke::remedies::provider_at_least;
use crate::rules::gke::scope::{Part, Scope};
use crate::rules::gke::sources::*;
use crate::rules::gke::version::GkeVersion;
use crate::rules::gke::{calls, short_name};

const SANDBOX: &str = "sandbox.gke.io/runtime";
/// A pool has a handful of scopes. A longer list is not compared, because that takes quadratic time.
const MOST_SCOPES: usize = 64;

const TAINT_REMEDY: Advice = advice(
    "Move to provider 5.4 or later",
    "From 5.0 the provider tracks only the taints in its state, and from 5.4 it changes them in place. \
     State written by 4.x holds GKE's taint too, so expect one live update after the upgrade.",
);
const DECLARE_STREAMING: Advice =
    advice("Declare the block", "Copy the live value from this plan into the configuration.");

pub static ROWS: &[Setting] = &[
    Setting::new(
        Replace,
        &["node_config.taint"],
        Rule {
            id: "gke-gpu-taint",
            summary: "GKE's own GPU taint replaces the pool on every apply",
            explanation: "GKE adds `nvidia.com/gpu=present:NoSchedule` to a pool with GPUs. Once the \
                          configuration lists any taint, providers before 5.0 replace the pool to take it \
                          off, and GKE adds it to the new pool.",
            evidence: Observed,
            sources: &[GPUS, UPGRADE_TO_5, provider!("issues/7928")],
            remedy: TAINT_REMEDY,
        },
    )
    .set_by_platform()
    .only_if(removes_gpu_taint)
    .titled(own_taint_title)
    .refine(ignore_taints),
    Setting::new(
        Replace,
        &["node_config.taint"],
        Rule {
            id: "gke-platform-taint",
            summary: "GKE's own Arm, Windows or sandbox taint replaces the pool on every apply",
            explanation: "GKE taints Arm, Windows and gVisor pools by itself. Providers before 5.0 replace \
                          the pool to take the taint off, and GKE adds it to the new pool.",
            evidence: Reported,
            sources: &[
                LIVE_UPDATES,
                UPGRADE_TO_5,
                "https://github.com/GoogleCloudPlatform/cloud-foundation-fabric/issues/374",
            ],
            remedy: TAINT_REMEDY,
        },
    )
    .set_by_platform()
    .only_if(removes_own_taint)
    .titled(own_taint_title)
    .refine(ignore_taints),
    Setting::new(
        Replace,
        &["node_config.labels"],
        Rule {
            id: "gke-sandbox-label",
            summary: "GKE's own sandbox label replaces the pool on every apply",
            explanation: "GKE labels a gVisor pool with `sandbox.gke.io/runtime`. The label is reserved, so \
                          declaring it is refused.",
            evidence: Reported,
            sources: &[provider!("issues/6910"), module!("issues/252")],
            remedy: advice("Upgrade google-beta to 3.34 or later", "Those versions hide this diff."),
        },
    )
    .set_by_platform()
    .only_if(|_, leaf| leaf.forces && removes_key(leaf, SANDBOX)),
    Setting::new(
        Replace,
        &["node_config.metadata"],
        Rule {
            id: "gke-legacy-endpoints",
            summary: "GKE's own metadata key replaces the pool on every apply",
            explanation: "GKE adds `disable-legacy-endpoints` to every pool's metadata. When `metadata` is \
                          set without it, every provider version replaces the pool, and GKE adds it again.",
            evidence: Observed,
            sources: &[CLUSTER_DOCS, provider!("issues/9442")],
            remedy: advice("Declare the key", "Add it beside your own metadata."),
        },
    )
    .set_by_platform()
    .only_if(|_, leaf| removes_key(leaf, "disable-legacy-endpoints"))
    .titled(legacy_endpoints_title)
    .refine(declare_legacy_endpoints),
    Setting::new(
        Replace,
        &["node_config.oauth_scopes"],
        Rule {
            id: "gke-added-scopes",
            summary: "Scopes that GKE adds replace the pool on every apply",
            explanation: "GKE adds the `logging.write` and `monitoring` scopes to a pool's own list, and \
                          old providers replace the pool to take them off.",
            evidence: Likely,
            sources: &[provider!("issues/1726")],
            remedy: advice(
                "List both scopes",
                "Add them to `oauth_scopes`. For new pools, use `cloud-platform` and limit access with IAM.",
            ),
        },
    )
    .set_by_platform()
    .only_if(removes_only_added_scopes),
    Setting::new(
        Replace,
        &["node_config.guest_accelerator.gpu_driver_installation_config"],
        Rule {
            id: "gke-gpu-driver",
            summary: "GKE's own GPU driver setting replaces the pool on every apply",
            explanation: "From 1.30.1 GKE installs a GPU driver unless told otherwise, and providers before \
                          5.40 replace the pool to remove that setting.",
            evidence: Source,
            sources: &[CHANGELOG, GPUS],
            remedy: advice(
                "Declare the driver",
                "Add a `gpu_driver_installation_config` block with the live value.",
            ),
        },
    )
    .set_by_platform()
    .only_if(removes_gpu_driver)
    .refine(accept_gpu_driver),
    Setting::new(
        Replace,
        &["node_config"],
        Rule {
            id: "gke-cluster-node-config",
            summary: "The cluster's `node_config` is compared with another pool, which replaces the cluster",
            explanation: "With the default pool removed, GKE reports another pool's settings as the \
                          cluster's `node_config`. They differ from the configuration, so every plan \
                          replaces the cluster.",
            evidence: Reported,
            sources: &[CLUSTER_DOCS, provider!("issues/2115")],
            remedy: advice(
                "Remove `node_config` from the cluster",
                "It describes only the default pool, which is deleted anyway.",
            ),
        },
    )
    .set_by_platform()
    .only_if(is_compared_with_another_pool)
    .titled(node_config_title)
    .refine(ignore_node_config),
    Setting::new(
        NotEstablished,
        &["node_config.resource_labels"],
        Rule {
            id: "gke-added-labels",
            summary: "GKE's own `goog-gke-` labels show in every plan",
            explanation: "GKE labels pools by itself, and some providers plan to remove those labels for \
                          ever. With no labels of your own the request is empty, and GKE likely refuses it. \
                          With your own, a real label update goes out and may recreate every node.",
            evidence: Evidence::NotEstablished,
            sources: &[LABELS, "https://github.com/GoogleCloudPlatform/magic-modules/pull/12877"],
            remedy: advice(
                "Check the provider version in use",
                "5.45.1 and 6.18.1 hide these labels. The lock file says which you have.",
            ),
        },
    )
    .set_by_platform()
    .only_if(|_, leaf| leaf.is_removal() && leaf.path.last_key().starts_with("goog-gke-"))
    .refine(hide_added_labels),
    Setting::new(
        NotEstablished,
        &["node_config.kubelet_config"],
        Rule {
            id: "gke-default-kubelet-config",
            summary: "Removing GKE's default `kubelet_config` fails on every apply",
            explanation: "GKE returns a `kubelet_config` that nobody set. Providers before 5.44.2, and 6.0 \
                          to 6.6, plan to remove it and send an empty request, which GKE refuses with a \
                          400.",
            evidence: Reported,
            sources: &[CHANGELOG, module!("issues/2014")],
            remedy: advice(
                "Declare the block",
                "Copy the live values from this plan into the configuration.",
            ),
        },
    )
    .set_by_platform()
    .fails()
    .only_if(removes_default_kubelet_config)
    .refine(accept_kubelet_config),
    Setting::new(
        Replace,
        &["node_config.gcfs_config"],
        Rule {
            id: "gke-default-gcfs-replaces",
            summary: "GKE's own `gcfs_config` replaces the pool on every apply",
            explanation: "GKE returns a `gcfs_config` that nobody set. Providers before 5.44.1, and 6.0 and \
                          6.1, replace the pool to remove it.",
            evidence: Likely,
            sources: &[CHANGELOG, NODE_SOURCE],
            remedy: DECLARE_STREAMING,
        },
    )
    .set_by_platform()
    .only_if(|scope, leaf| leaf.forces && leaf.before.is_zero() && removes_streaming(scope))
    .refine(accept_streaming),
    Setting::new(
        Unsent,
        &["node_config.gcfs_config"],
        Rule {
            id: "gke-default-gcfs-config",
            summary: "GKE's own `gcfs_config` shows in every plan",
            explanation: "GKE returns a `gcfs_config` that nobody set. Providers 6.2 and 6.3 plan to remove \
                          it, and send nothing.",
            evidence: Documented,
            sources: &[CHANGELOG],
            remedy: DECLARE_STREAMING,
        },
    )
    .set_by_platform()
    .only_if(plans_to_remove_default_streaming)
    .refine(accept_streaming),
    Setting::new(
        Roll,
        &["version", "node_version"],
        Rule {
            id: "gke-version-pin",
            summary: "A pinned version undoes an auto-upgrade, which recreates every node",
            explanation: "The pool runs a newer version than the configuration asks for, as after an \
                          auto-upgrade. Going back recreates every node, if GKE still offers that version, \
                          and auto-upgrade then moves them again.",
            evidence: Documented,
            sources: &[POOL_DOCS, provider!("issues/10352")],
            remedy: advice(
                "Do not set both",
                "Remove `version`, raise it to the live one, or turn `auto_upgrade` off.",
            ),
        },
    )
    .set_by_platform()
    .only_if(undoes_auto_upgrade)
    .titled(version_pin_title)
    .refine(leave_version_to_gke),
    Setting::new(
        Roll,
        &["version", "node_version"],
        Rule {
            id: "gke-version-alias",
            summary: "A partial version shows in every plan, and likely recreates every node when a newer \
                      patch is out",
            explanation: "The state holds the full version, so a partial one never matches it. GKE resolves \
                          it to the newest patch, and recreates the nodes if that is not the one that they \
                          run.",
            evidence: Likely,
            sources: &[POOL_DOCS, STRATEGIES],
            remedy: advice(
                "Give the full version",
                "The `google_container_engine_versions` data source resolves a `version_prefix`.",
            ),
        },
    )
    .set_by_platform()
    .only_if(|_, leaf| is_version_alias(leaf))
    .titled(version_alias_title),
];

fn removes_key(leaf: &Leaf, key: &str) -> bool {
    leaf.is_removal() && leaf.path.last_key() == key
}

/// Of a fix that was released for both majors, the one that needs no major upgrade.
fn nearest_fix(scope: &Scope, in_5: Version, in_6: Version) -> Version {
    if scope.resource.provider.is_within(VersionRange::before(Version::minor(6, 0))) { in_5 } else { in_6 }
}

/// The key of a taint whose removal replaces the pool. From 5.0 the provider stops tracking a taint
/// once it is removed, so that happens only once.
fn removed_taint<'a>(scope: &Scope, leaf: &'a Leaf) -> Option<&'a str> {
    let replaces_pool = leaf.forces && leaf.is_removal() && may_predate(scope, Version::minor(5, 0));
    if replaces_pool { leaf.before.text("key") } else { None }
}

fn removes_gpu_taint(scope: &Scope, leaf: &Leaf) -> bool {
    removed_taint(scope, leaf) == Some(GPU_TAINT) && removes_own_taint(scope, leaf)
}

fn removes_own_taint(scope: &Scope, leaf: &Leaf) -> bool {
    removed_taint(scope, leaf).is_some_and(|key| would_gke_add(scope, key) != Some(false))
}

/// Whether GKE would add this taint to the new pool.
fn would_gke_add(scope: &Scope, key: &str) -> Option<bool> {
    let (old, new) = (Pool(scope.before), Pool(scope.after));
    match key {
        GPU_TAINT => new.has_gpus().or(old.has_gpus()),
        ARM_TAINT => new.is_arm().or(old.is_arm()),
        "node.kubernetes.io/os" => new.is_windows().or(old.is_windows()),
        SANDBOX => new.is_sandboxed().or(old.is_sandboxed()),
        _ => Some(false),
    }
}

fn own_taint_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let key = code(leaves[0].before.text("key")?);
    Some(format!("GKE's own {key} taint replaces {} on every apply", scope.name()))
}

fn ignore_taints(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    if would_gke_add(scope, leaves[0].before.text("key").unwrap_or_default()).is_none() {
        finding.doubt(
            "The plan does not show whether this is the kind of pool that GKE taints; a JSON plan does.",
        );
    }
    let mut taints = leaves[0].path.clone();
    taints.0.pop();
    finding.advise(ignore_changes(scope.resource, "Ignore changes to the taints", &[taints]));
}

fn legacy_endpoints_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(format!("GKE's own `disable-legacy-endpoints` key replaces {} on every apply", scope.name()))
}

fn declare_legacy_endpoints(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    if scope.resource.editable {
        finding.paste("hcl", block("metadata =", "# ...\ndisable-legacy-endpoints = \"true\""));
    }
}

/// Later providers hide this diff unless other scopes change too.
fn removes_only_added_scopes(scope: &Scope, leaf: &Leaf) -> bool {
    let is_added = |url: &str| url.ends_with("/auth/logging.write") || url.ends_with("/auth/monitoring");
    if scope.part == Part::DefaultPool || !leaf.is_removal() || !leaf.before.as_str().is_some_and(is_added) {
        return false;
    }
    let path = "node_config.oauth_scopes";
    let (Some(before), Some(after)) = (scope.before.list(path), scope.after.list(path)) else { return false };
    before.len() <= MOST_SCOPES && after.iter().all(|url| before.contains(url))
}

fn removes_gpu_driver(scope: &Scope, leaf: &Leaf) -> bool {
    leaf.is_removal()
        && may_predate(scope, Version::minor(5, 40))
        && Pool(scope.after).gpus_per_node() != Some(0)
}

fn accept_gpu_driver(_: &Scope, _: &[&Leaf], finding: &mut Finding) {
    finding.advise(provider_at_least(Version::minor(5, 40), "It accepts the driver that GKE chose."));
}

fn is_compared_with_another_pool(scope: &Scope, leaf: &Leaf) -> bool {
    leaf.forces
        && scope.part == Part::DefaultPool
        && scope.before.flag("remove_default_node_pool") == Some(true)
}

fn node_config_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let name = code(short_name(scope.resource));
    Some(format!("The `node_config` of {name} is compared with another pool, which replaces the cluster"))
}

fn ignore_node_config(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let path = Path(vec![Step::Key("node_config".into())]);
    finding.advise(ignore_changes(scope.resource, "Ignore the cluster's `node_config`", &[path]));
}

fn hide_added_labels(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    let paths: Vec<Path> = leaves.iter().map(|leaf| leaf.path.clone()).collect();
    finding.advise(ignore_changes(scope.resource, "Ignore those labels", &paths));
    let fixed_in = nearest_fix(scope, Version(5, 45, 1), Version(6, 18, 1));
    finding.advise(provider_at_least(fixed_in, "It hides the labels that GKE adds."));
}

/// Whether an update removes a whole `kubelet_config` that holds nothing but default values.
fn removes_default_kubelet_config(scope: &Scope, _: &Leaf) -> bool {
    let block = "node_config.kubelet_config";
    let is_default = |value: &Value| value.is_zero() || matches!(value.as_str(), Some("TRUE" | "FALSE"));
    scope.resource.action == Action::Update
        && may_predate(scope, Version::minor(6, 7))
        && scope.after.list(block) == Some(&[])
        && scope
            .before
            .list(block)
            .is_some_and(|blocks| blocks.iter().flat_map(Value::children).all(is_default))
}

fn accept_kubelet_config(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let fixed_in = nearest_fix(scope, Version(5, 44, 2), Version::minor(6, 7));
    finding.advise(provider_at_least(fixed_in, "It accepts the block that GKE returns."));
}

fn removes_streaming(scope: &Scope) -> bool {
    scope.after.list("node_config.gcfs_config") == Some(&[])
}

fn plans_to_remove_default_streaming(scope: &Scope, leaf: &Leaf) -> bool {
    let fixed_in = Version::minor(6, 4);
    let is_surely_old = scope.resource.provider.is_within(VersionRange::before(fixed_in));
    !leaf.forces
        && removes_streaming(scope)
        && (leaf.before.is_zero() || is_surely_old)
        && may_predate(scope, fixed_in)
}

fn accept_streaming(scope: &Scope, _: &[&Leaf], finding: &mut Finding) {
    let fixed_in = nearest_fix(scope, Version(5, 44, 1), Version::minor(6, 4));
    finding.advise(provider_at_least(fixed_in, "It accepts the block that GKE returns."));
}

fn auto_upgrades(scope: &Scope) -> Option<bool> {
    let pool = if scope.part == Part::DefaultPool { scope.pool.0 } else { scope.after };
    pool.flag("management.auto_upgrade")
}

fn undoes_auto_upgrade(scope: &Scope, leaf: &Leaf) -> bool {
    let version = |value: &Value| GkeVersion::parse(value.as_str()?);
    let (Some(running), Some(wanted)) = (version(&leaf.before), version(&leaf.after)) else { return false };
    wanted < running && !is_version_alias(leaf) && auto_upgrades(scope) != Some(false)
}

fn version_pin_title(scope: &Scope, leaves: &[&Leaf]) -> Option<String> {
    let nodes = all_nodes(calls::size_to_quote(scope, &leaves[0].path));
    let pin = code(leaves[0].after.as_str()?);
    Some(format!("The pinned version takes {nodes} of {} back to {pin}", scope.name()))
}

fn leave_version_to_gke(scope: &Scope, leaves: &[&Leaf], finding: &mut Finding) {
    if auto_upgrades(scope).is_none() {
        finding.doubt("The plan does not show whether `auto_upgrade` is on; a JSON plan does.");
    }
    finding.advise(ignore_changes(
        scope.resource,
        "Leave the version to auto-upgrade",
        &[leaves[0].path.clone()],
    ));
}

/// Whether the new version is `latest`, or the start of the running one.
fn is_version_alias(leaf: &Leaf) -> bool {
    let (Some(running), Some(wanted)) = (leaf.before.as_str(), leaf.after.as_str()) else { return false };
    let rest = running.strip_prefix(wanted.trim_end_matches('.'));
    wanted == "latest" || rest.is_some_and(|rest| rest.starts_with(['.', '-']))
}

fn version_alias_title(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    let name = scope.name();
    Some(format!(
        "The partial version of {name} shows in every plan, and rolls it whenever a newer patch is out"
    ))
}
