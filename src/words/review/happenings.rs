//! Sorts what happens into kinds, worst first.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::groups::{Distinct, distinct};
use crate::judge::{Capacity, Finding, PoolLoss, Role};
use crate::report::{Harm, Impact, Range, Severity};
use crate::results::ResourceResult;
use crate::sort;
use crate::words::Located;
use crate::words::effect::{node_noun, nodes_hit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Impact(Impact),
    Harm(Harm),
    /// A cluster snapshot shows that workloads go down.
    WorkloadsDown,
    /// It shows some other trouble, or cannot rule one out.
    WorkloadsAtRisk,
    /// A team's own rule holds.
    TeamRule,
}

/// Within a severity, this is the order in which things are told.
const WORST_FIRST: &[Kind] = &[
    Kind::Impact(Impact::ClusterDestroyed),
    Kind::Harm(Harm::DataLoss),
    Kind::Harm(Harm::Exposure),
    Kind::Impact(Impact::PoolDestroyed),
    Kind::Impact(Impact::NodesRecreated),
    Kind::WorkloadsDown,
    Kind::Harm(Harm::Downtime),
    Kind::Harm(Harm::AccessLoss),
    Kind::TeamRule,
    Kind::Impact(Impact::NodesRemoved),
    Kind::WorkloadsAtRisk,
    Kind::Impact(Impact::NodesRecreatedLater),
    Kind::Impact(Impact::ResourceDestroyed),
    Kind::Impact(Impact::Disrupted),
    Kind::Impact(Impact::Unknown),
    Kind::Impact(Impact::ControlPlane),
    Kind::Impact(Impact::NotAssessed),
];

/// One kind of effect, and every resource that it happens to.
pub struct Happening<'a> {
    pub kind: Kind,
    pub severity: Severity,
    /// The apply fails before it gets this far.
    pub is_held_back: bool,
    pub resources: Vec<Located<'a>>,
    pub findings: Vec<&'a Finding>,
}

/// All that is not calm, worst first.
pub fn happenings<'a>(resources: &[Located<'a>]) -> Vec<Happening<'a>> {
    happenings_among(resources, &|_, _| true)
}

/// Counts only the findings that `keep` accepts.
pub fn happenings_among<'a>(
    resources: &[Located<'a>],
    keep: &dyn Fn(&Located, &Finding) -> bool,
) -> Vec<Happening<'a>> {
    let failing = resources.iter().filter(|located| stops_the_apply(located.resource));
    let failing: Distinct<_> =
        failing.map(|located| (located.plan.name.as_str(), located.resource.address.as_str())).collect();
    let mut happenings = Vec::new();
    for &located in resources {
        let resource = located.resource;
        let goes_with_cluster =
            resource.findings.iter().any(|finding| finding.pool_loss == Some(PoolLoss::WithCluster));
        let cause_fails = resource
            .caused_by
            .iter()
            .any(|cause| failing.contains(&(located.plan.name.as_str(), cause.as_str())));
        let is_held_back = stops_the_apply(resource) || (goes_with_cluster && cause_fails);
        for finding in resource.findings.iter().filter(|finding| keep(&located, finding)) {
            // A pool that is destroyed suffers nothing else.
            if resource.impact >= Impact::PoolDestroyed
                && finding.impact < resource.impact
                && finding.harms.is_empty()
                && !finding.is_of_a_team()
            {
                continue;
            }
            for (kind, severity) in kinds(finding) {
                add(&mut happenings, kind, severity, is_held_back, located).findings.push(finding);
            }
        }
        // No finding stands behind a change that no rule covers.
        if !resource.findings.iter().any(|finding| finding.impact == resource.impact) {
            let severity = Severity::of_impact(resource.impact);
            if severity > Severity::Calm {
                add(&mut happenings, Kind::Impact(resource.impact), severity, is_held_back, located);
            }
        }
    }
    sort::by_key(&mut happenings, |happening| {
        let position = WORST_FIRST.iter().position(|kind| *kind == happening.kind);
        (Reverse(happening.severity), happening.is_held_back, position)
    });
    happenings
}

/// A timeout fails the apply too, but the change goes on without Terraform.
fn stops_the_apply(resource: &ResourceResult) -> bool {
    let stops_it =
        |finding: &Finding| finding.apply_fails && finding.timeout.is_none() && !finding.fails_after_deleting;
    resource.findings.iter().any(stops_it)
}

fn kinds(finding: &Finding) -> Vec<(Kind, Severity)> {
    if finding.is_of_a_team() && finding.impact == Impact::Disrupted {
        return vec![(Kind::TeamRule, finding.effect_severity())];
    }
    if let Some(about) = finding.about_workloads {
        if finding.impact == Impact::None {
            return Vec::new();
        }
        let kind = if about.down > 0 { Kind::WorkloadsDown } else { Kind::WorkloadsAtRisk };
        return vec![(kind, finding.effect_severity())];
    }
    let mut kinds = Vec::new();
    let is_a_risk = finding.impact == Impact::Disrupted;
    let severity = if is_a_risk { finding.effect_severity() } else { Severity::of_impact(finding.impact) };
    let is_told_by_harms =
        !finding.harms.is_empty() && matches!(finding.impact, Impact::Disrupted | Impact::ResourceDestroyed);
    if severity > Severity::Calm && !is_told_by_harms {
        kinds.push((Kind::Impact(finding.impact), severity));
    }
    for &harm in &finding.harms {
        // Whatever loses its cluster or its data is down as well.
        let is_implied = harm == Harm::Downtime
            && (finding.impact == Impact::ClusterDestroyed || finding.harms.contains(&Harm::DataLoss));
        if !is_implied {
            kinds.push((Kind::Harm(harm), finding.effect_severity()));
        }
    }
    kinds
}

/// Adds a resource to the happening of its kind, which it returns.
fn add<'h, 'a>(
    happenings: &'h mut Vec<Happening<'a>>,
    kind: Kind,
    severity: Severity,
    is_held_back: bool,
    located: Located<'a>,
) -> &'h mut Happening<'a> {
    // The workloads that go down are counted together, however long each is down.
    let is_alike = |other: &Happening| {
        (other.kind, other.is_held_back) == (kind, is_held_back)
            && (other.severity == severity || kind == Kind::WorkloadsDown)
    };
    let happening = match happenings.iter().position(is_alike) {
        Some(position) => &mut happenings[position],
        None => happenings.push_mut(Happening {
            kind,
            severity,
            is_held_back,
            resources: Vec::new(),
            findings: Vec::new(),
        }),
    };
    happening.severity = happening.severity.max(severity);
    if happening.resources.last() != Some(&located) {
        happening.resources.push(located);
    }
    happening
}

impl Happening<'_> {
    pub fn is(&self, impact: Impact) -> bool {
        self.kind == Kind::Impact(impact)
    }

    /// Whether it is the downtime of clusters that have no node at some point of the apply.
    pub fn empties_clusters(&self) -> bool {
        let is_emptied = |capacity: Capacity| capacity.before > 0 && capacity.lowest == 0;
        self.kind == Kind::Harm(Harm::Downtime)
            && self.resources.iter().all(|located| located.resource.capacity.is_some_and(is_emptied))
    }

    pub fn workspaces(&self) -> usize {
        distinct(self.resources.iter().map(|located| &located.plan.name)).len()
    }

    pub fn node_noun(&self) -> &'static str {
        self.resources
            .iter()
            .map(|located| node_noun(located.resource))
            .all_equal_value()
            .unwrap_or("machine")
    }

    /// The nodes of all its resources, if every size is known.
    pub fn nodes(&self) -> Option<Range> {
        let has_role = |role| self.resources.iter().any(|located| located.resource.role == role);
        // A cluster's figure may hold the nodes of a pool that is listed beside it.
        if has_role(Role::Cluster) && has_role(Role::Pool) {
            return None;
        }
        let Kind::Impact(impact) = self.kind else { return None };
        Range::sum(self.resources.iter().map(|located| nodes_hit(located.resource, impact)))
    }
}
