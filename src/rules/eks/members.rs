//! What else belongs to a cluster: add-ons, Fargate profiles and grants of access.

use super::sources::*;
use super::{FARGATE_PROFILE, PLACE_CONTEXT, PLATFORM, UNKNOWN};
use crate::engine::{Assessment, Kind, ResourceChange, Rule, advice, paths};
use crate::plan::{Action, Order};
use crate::report::Evidence::{Documented, Likely, Source};
use crate::report::{Harm, Impact};
use crate::rules::any::{self, destruction};
use crate::rules::managed::destroy::NO_ROWS;
use crate::rules::managed::{Effect, NOTHING_TO_DO, Row, Scope, Settings, Table, Update};

pub static ADD_ON: Kind = Kind {
    types: &["aws_eks_addon"],
    platform: Some(&PLATFORM),
    rules: &[&[&ADD_ON_REMOVED]],
    tables: &[&ADD_ON_EFFECTS],
    assess: assess_add_on,
    context: |_| paths(&[PLACE_CONTEXT, &["addon_name", "preserve"]].concat()),
    name: |resource| super::name_of_member(resource, "addon_name"),
    place: super::place_of_member,
    ..Kind::PLAIN
};

pub static FARGATE: Kind = Kind {
    types: &[FARGATE_PROFILE],
    platform: Some(&PLATFORM),
    rules: &[&[&PROFILE_DESTROYED]],
    assess: assess_profile,
    context: |_| paths(&[PLACE_CONTEXT, &["fargate_profile_name"]].concat()),
    is_read_when_unchanged: true,
    name: |resource| super::name_of_member(resource, "fargate_profile_name"),
    place: super::place_of_member,
    ..Kind::PLAIN
};

pub static ACCESS: Kind = Kind {
    types: &["aws_eks_access_entry", "aws_eks_access_policy_association", "aws_eks_pod_identity_association"],
    rules: &[&[&ACCESS_REVOKED]],
    assess: assess_access,
    reads_values: any::reads_values,
    ..Kind::PLAIN
};

/// Pods lose their network or their names without these.
const VITAL_ADD_ONS: &[&str] = &["coredns", "kube-proxy", "vpc-cni"];

static ADD_ON_SETTINGS: Settings = Settings {
    effects: &ADD_ON_EFFECTS,
    refusals: &NO_ROWS,
    outputs: &["arn", "created_at", "id", "modified_at"],
    unknown: &UNKNOWN,
};

static ADD_ON_EFFECTS: Table = Table {
    title: "Add-on attributes",
    rows: &[&[
        Row::new(
            Effect::Live,
            &[
                "addon_version",
                "configuration_values",
                "pod_identity_association",
                "service_account_role_arn",
            ],
            Rule {
                id: "eks-add-on-update",
                summary: "An add-on is updated; no node is recreated",
                explanation: "The add-on's own pods likely restart.",
                evidence: Documented,
                sources: &[api!("UpdateAddon")],
                remedy: NOTHING_TO_DO,
            },
        ),
        Row::new(
            Effect::Nothing,
            &[
                "preserve",
                "resolve_conflicts",
                "resolve_conflicts_on_create",
                "resolve_conflicts_on_update",
                "tags",
                "tags_all",
                "timeouts",
            ],
            Rule {
                id: "eks-add-on-quiet",
                summary: "An add-on's tags or policies change; its pods are not touched",
                explanation: "The policies govern a later update or deletion.",
                evidence: Source,
                sources: &[provider!("eks/addon.go")],
                remedy: NOTHING_TO_DO,
            },
        ),
    ]],
};

static ADD_ON_REMOVED: Rule = Rule {
    id: "eks-add-on-removed",
    summary: "An add-on is deleted or replaced",
    explanation: "Unless `preserve` is already in the state, EKS removes its software from the cluster.",
    evidence: Documented,
    sources: &[api!("DeleteAddon")],
    remedy: advice("Preserve it", "Set `preserve = true` in an earlier apply, and its pods keep running."),
};

static PROFILE_DESTROYED: Rule = Rule {
    id: "eks-fargate-profile-destroyed",
    summary: "A Fargate profile is deleted or replaced, with its pods",
    explanation: "Its pods are deleted, and stay pending until a profile or a node takes them.",
    evidence: Documented,
    sources: &[api!("DeleteFargateProfile")],
    remedy: advice(
        "Add the new profile first",
        "Give it another name, and remove this one in a later apply.",
    ),
};

static ACCESS_REVOKED: Rule = Rule {
    id: "eks-access-revoked",
    summary: "A grant of access to or from a cluster is deleted or replaced",
    explanation: "Whoever relies on it loses what it grants. Nodes need their role's access entry to stay in \
                  the cluster.",
    evidence: Likely,
    sources: &[api!("DeleteAccessEntry")],
    remedy: advice(
        "Check who uses it",
        "Make sure that it is not Terraform's own role, or that of the nodes.",
    ),
};

fn assess_add_on(change: &ResourceChange) -> Assessment {
    let resource = change.resource;
    if resource.action == Action::Update {
        return Update::of_all(&Scope::of(change), &ADD_ON_SETTINGS).finish(None);
    }
    if !resource.is_destroyed() {
        return any::by_action(change);
    }
    let mut finding = destruction::finding_by(&ADD_ON_REMOVED, Impact::ResourceDestroyed, change);
    if resource.before.flag("preserve") == Some(true) {
        finding.say("This one is preserved, so its pods keep running.");
    } else if (change.kind.name)(resource).is_some_and(|name| VITAL_ADD_ONS.contains(&name)) {
        finding.say("The cluster's network depends on this one.");
        finding.harm(&[Harm::Downtime]);
    }
    Assessment::of(vec![finding])
}

fn assess_profile(change: &ResourceChange) -> Assessment {
    if !change.resource.is_destroyed() {
        return any::by_action(change);
    }
    let mut finding = destruction::finding_by(&PROFILE_DESTROYED, Impact::ResourceDestroyed, change);
    finding.harm(&[Harm::Downtime]);
    finding.facts.is_mild = change.resource.order == Some(Order::CreateFirst);
    Assessment::of(vec![finding])
}

fn assess_access(change: &ResourceChange) -> Assessment {
    if !change.resource.is_destroyed() {
        return any::by_action(change);
    }
    let mut finding = destruction::finding_by(&ACCESS_REVOKED, Impact::ResourceDestroyed, change);
    finding.harm(&[Harm::AccessLoss]);
    finding.facts.is_mild = true;
    Assessment::of(vec![finding])
}
