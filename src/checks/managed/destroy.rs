//! A pool or cluster that is created, deleted or replaced.

use super::facts;
use crate::catalog::{Effect, Named, Occasion, Rule};
use crate::judge::destruction::{self, ForcesReplacement};
use crate::judge::{Assessment, Finding, Mention, PoolLoss, ResourceChange, Role, Scope, untold};
use crate::plan::{Action, Order, Resource};
use crate::prose::{code, counted};
use crate::report::{Harm, Impact};

/// What is known about the destruction of one type.
pub struct Destruction {
    pub rule: &'static Named,
    pub name_clash: &'static Named,
    /// The attributes that must all stay the same for the new one to clash with the old.
    pub identity: &'static [&'static str],
}

impl Destruction {
    pub fn assess(&self, scope: &Scope) -> Assessment {
        let resource = scope.resource;
        let mut assessment = Assessment::default();
        if resource.action != Action::Delete {
            assessment.least_impact = Impact::NodesAdded;
        }
        if resource.is_destroyed() {
            let main = self.main_finding(scope);
            let impact = main.impact;
            assessment.findings.push(main);
            assessment.findings.extend(self.causes(scope, impact));
        }
        assessment.findings.extend(scope.findings(Occasion::Create, &scope.change.all_lines()));
        if self.has_name_clash(resource) {
            assessment.findings.push(self.name_clash.failure(facts::NameClashes { name: &scope.name() }));
        }
        assessment
    }

    fn main_finding(&self, scope: &Scope) -> Finding {
        let (change, name, how) = (scope.change, &scope.name(), &destruction::how(scope.resource));
        if change.kind.role == Role::Cluster {
            let mut finding = destruction::finding_by(self.rule, Impact::ClusterDestroyed, change);
            finding.add(facts::ClusterIsDestroyed { name, how });
            finding.harm(&[Harm::Downtime]);
            return finding;
        }
        let mut finding = destruction::finding_by(self.rule, Impact::PoolDestroyed, change);
        if let Some(nodes) = scope.nodes {
            finding.add(facts::PoolIsDestroyed { name, nodes: &counted(nodes, scope.node_noun()), how });
        }
        match scope.resource.order {
            None => finding.add(facts::PoolIsNotReplaced),
            Some(Order::DestroyFirst) => finding.add(facts::OldPoolGoesFirst),
            Some(Order::CreateFirst) => finding.add(facts::NewPoolComesFirst),
        }
        finding
    }

    /// A cause is needless only if nothing else forces the replacement.
    fn causes(&self, scope: &Scope, impact: Impact) -> Vec<Finding> {
        let change = scope.change;
        let forcing = change.forcing_lines();
        let mut needless = scope.matches(Occasion::Update, &forcing);
        needless.retain(|found| found.rule.effect() == Effect::Replace);
        let is_all = untold(&forcing, &needless).is_empty();
        let mut findings = Vec::new();
        for matched in needless {
            let mut finding = matched.untitled(scope, impact);
            let edited = &code(change.leaves[matched.lines[0]].path.last_key());
            finding.add(facts::EditDestroys { edited, name: &scope.name() });
            if is_all {
                finding = finding.leading().mentioned(Mention::Cause);
            }
            findings.push(finding.on(&matched.lines, ForcesReplacement));
        }
        findings
    }

    /// Text leaves out what does not change, so an attribute that neither side shows stays the same.
    fn has_name_clash(&self, resource: &Resource) -> bool {
        let stays = |key: &&str| {
            let (old, new) = (resource.before.get(key), resource.after.get(key));
            old == new || old.zip(new).is_some_and(|(old, new)| old.is_empty() && new.is_empty())
        };
        // A link from before the type had rules holds the changed lines alone.
        let is_shown = ["id", "name"].iter().any(|key| resource.before.get(key).is_some());
        resource.order == Some(Order::CreateFirst) && is_shown && self.identity.iter().all(stays)
    }
}

/// The finding on a pool that the plan keeps although it destroys its cluster.
pub fn goes_with_cluster(rule: &'static Rule, pool: &ResourceChange, cluster: &ResourceChange) -> Finding {
    let (pool, cluster) = (&pool.display_name(), &cluster.display_name());
    let mut finding = rule.finding(Impact::PoolDestroyed, facts::PoolGoesWithCluster { pool, cluster });
    finding.pool_loss = Some(PoolLoss::WithCluster);
    finding
}
