//! A pool or cluster that is created, deleted or replaced.

use std::collections::HashSet;

use super::call_order::MACHINE;
use super::effect::Effect;
use super::pool::Pool;
use super::remedies::{NEW_CLUSTER_FIRST, provider_at_least};
use super::scope::{self, Match, Part, Scope, label};
use super::settings::Setting;
use super::sources::*;
use super::{CLUSTER, POOL, guards, initial_size, strategy};
use crate::engine::remedies::ignore_changes;
use crate::engine::{Assessment, ResourceChange, Rule, advice};
use crate::plan::{Action, Order, Path, Value, Version};
use crate::report::facts::{LineNote, Mention};
use crate::report::prose::{self, code, list};
use crate::report::{Evidence, Finding, Harm, Impact};
use crate::rules::any::destruction::{self, FORCES_REPLACEMENT};

pub const RULES: &[&Rule] = &[&POOL_DESTROYED, &CLUSTER_DESTROYED, &INLINE_POOL];

static POOL_DESTROYED: Rule = Rule {
    id: "gke-pool-destroyed",
    summary: "A node pool is deleted or replaced",
    explanation: "Deleting a pool drains all its nodes together. Surge settings play no part.",
    evidence: Evidence::Documented,
    sources: &[POOLS, POOL_CONCEPTS, module!("issues/1016")],
    remedy: advice(
        "Drain the pool yourself first",
        "Make room in another pool, then cordon this one and drain its nodes one by one, which honours \
         disruption budgets.",
    ),
};

static CLUSTER_DESTROYED: Rule = Rule {
    id: "gke-cluster-destroyed",
    summary: "A cluster is deleted or replaced",
    explanation: "The control plane, every node and every Kubernetes object go, with no drain. So do \
                  separately managed pools, even those that the plan shows as unchanged. A new cluster \
                  starts empty.",
    evidence: Evidence::Documented,
    sources: &[CLUSTER_DOCS, gke!("how-to/deleting-a-cluster")],
    remedy: NEW_CLUSTER_FIRST,
};

static INLINE_POOL: Rule = Rule {
    id: "gke-inline-pool-replaces-cluster",
    summary: "A pool setting written on the cluster destroys the whole cluster",
    explanation: "The pool is part of the cluster resource, so a change that would replace a pool replaces \
                  the cluster.",
    evidence: Evidence::Observed,
    sources: &[CLUSTER_DOCS, provider!("issues/1712")],
    remedy: advice(
        "Use a separate pool resource",
        "Undo this edit, and add a `google_container_node_pool` with the new settings.",
    ),
};

pub fn assess(change: &ResourceChange) -> Assessment {
    let resource = change.resource;
    let mut findings = Vec::new();
    if guards::is_deleted(resource) {
        findings = Destruction::new(change).explain();
    }
    findings.extend(guards::findings(change));
    findings.extend(initial_size::finding(change));
    let least_impact = if resource.action == Action::Delete { Impact::None } else { Impact::NodesAdded };
    Assessment { findings, least_impact, ..Assessment::default() }
}

fn pool_destroyed(change: &ResourceChange) -> Finding {
    let resource = change.resource;
    let pool = Pool(&resource.before);
    let size = pool.likely_size().map_or(String::new(), |size| format!(" ({})", prose::nodes(size)));
    let title = format!("Pool {}{size} {}", change.display_name(), destruction::how(resource));
    let mut finding = POOL_DESTROYED.finding(Impact::PoolDestroyed, title);
    if resource.before.flag("node_drain_config.respect_pdb_during_node_pool_deletion") == Some(true) {
        finding.say("Disruption budgets are honoured for up to an hour.");
        if let Some(sentence) = strategy::own_drain_timeout(strategy::blocked_drain(pool)) {
            finding.say(sentence);
        }
    } else {
        finding.say("By default, disruption budgets are ignored.");
    }
    finding.say(match resource.order {
        None => "Its pods run again only if another pool has room.",
        Some(Order::DestroyFirst) => {
            "The old pool goes first, so its pods have nowhere to run until the new one is up, unless \
             another pool has room."
        }
        Some(Order::CreateFirst) => {
            "The new pool comes first, at its initial size; then every pod moves at once."
        }
    });
    finding
}

fn cluster_destroyed(change: &ResourceChange) -> Finding {
    let resource = change.resource;
    let title = format!("Cluster {} {}", change.display_name(), destruction::how(resource));
    let mut finding = CLUSTER_DESTROYED.finding(Impact::ClusterDestroyed, title);
    finding.harm(&[Harm::Downtime]);
    if resource.partial && resource.before.flag("deletion_protection").is_none() {
        finding.say(
            "The plan does not show `deletion_protection`, which would make the apply fail part way; a JSON \
             plan does.",
        );
    }
    finding
}

/// The findings on one destruction, while the lines that force it are gone through.
struct Destruction<'a> {
    change: &'a ResourceChange<'a>,
    /// The finding on the destruction itself.
    main: Finding,
    /// Findings on values that GKE set by itself.
    causes: Vec<Finding>,
    explained_rules: HashSet<&'static str>,
    /// Attributes for which `ignore_changes` would avoid the replacement.
    ignorable: Vec<Path>,
}

impl<'a> Destruction<'a> {
    fn new(change: &'a ResourceChange<'a>) -> Self {
        let main = if change.resource.is(POOL) { pool_destroyed(change) } else { cluster_destroyed(change) };
        Self { change, main, causes: Vec::new(), explained_rules: HashSet::new(), ignorable: Vec::new() }
    }

    fn explain(mut self) -> Vec<Finding> {
        let change = self.change;
        let forcing = change.select(|leaf| leaf.forces);
        self.say_why(&forcing);
        self.main = self.main.on(&forcing, FORCES_REPLACEMENT);

        let is_known = |&leaf: &usize| *change.leaves[leaf].after != Value::Unknown;
        let has_known_cause = forcing.iter().any(is_known);
        let mut is_forced_by_a_pool = false;
        for (scope, matches) in scope::classify(change, &forcing) {
            for matched in matches {
                is_forced_by_a_pool |= scope.part != Part::Cluster
                    || change.leaves[matched.leaves[0]].path.is_under("node_pool");
                // Beside a known cause, a value that becomes unknown is only a consequence.
                let is_consequence = has_known_cause && !matched.leaves.iter().any(is_known);
                if !is_consequence && let Some(row) = matched.row {
                    self.explain_row(&scope, row, &matched);
                }
            }
        }
        if !self.ignorable.is_empty() {
            self.main.remedies.extend(ignore_changes(
                change.resource,
                "Keep the live value",
                &self.ignorable,
            ));
        }

        let impact = self.main.impact;
        let mut findings = vec![self.main];
        findings.extend(self.causes.into_iter().map(Finding::leading));
        if is_forced_by_a_pool && change.resource.is(CLUSTER) {
            let title =
                format!("A pool setting written on {} destroys the whole cluster", change.display_name());
            findings.push(INLINE_POOL.finding(impact, title).leading().mentioned(Mention::Cause));
        }
        findings
    }

    fn say_why(&mut self, forcing: &[usize]) {
        if let Some(reason) = destruction::why(self.change.resource) {
            self.main.say(reason);
        } else if !forcing.is_empty() {
            let paths = list(forcing.iter().map(|&leaf| code(&self.change.leaves[leaf].path)));
            self.main.say(format!(
                "This Terraform does not record what forces the replacement; it is likely {paths}."
            ));
        }
    }

    fn explain_row(&mut self, scope: &Scope, row: &'static Setting, matched: &Match) {
        if row.perpetual && row.effect == Effect::Replace {
            return self.add_value_set_by_gke(scope, row, matched);
        }
        let is_new = self.explained_rules.insert(row.rule.id);
        if let Some(version) = first_version_in_place(scope, row, matched) {
            for note in self.notes_on(matched) {
                note.text = format!("{FORCES_REPLACEMENT} before provider {version}");
            }
            if is_new {
                let (label, note) = (label(matched), row.effect.note(row.rule.evidence));
                let why = format!("It updates {label} in place ({note}) instead of replacing the resource.");
                self.main.advise(provider_at_least(version, &why));
            }
            return;
        }
        if row.effect != Effect::Replace {
            return;
        }
        for note in self.notes_on(matched) {
            note.rule = Some(row.rule.id);
        }
        // Where another resource brings the change about, that is what the reader must undo.
        if self.change.cause.is_some() {
            return;
        }
        if is_new {
            let mut cause = row.finding(self.main.impact, scope, &self.change.pick(&matched.leaves));
            self.main.say(cause.explanation);
            cause.remedies.retain(|remedy| !self.main.remedies.contains(remedy));
            self.main.remedies.splice(0..0, cause.remedies);
        }
        if row.refine.is_none() {
            self.ignorable
                .extend(matched.attributes.iter().filter(|path| path.last_key() != "name").cloned());
        }
    }

    fn add_value_set_by_gke(&mut self, scope: &Scope, row: &Setting, matched: &Match) {
        let leaves = self.change.pick(&matched.leaves);
        let mut cause = row.finding(self.main.impact, scope, &leaves);
        cause.title = row.own_title(scope, &leaves).unwrap_or_else(|| {
            let name = self.change.display_name();
            format!("A value that GKE set in {} replaces {name} on every apply", label(matched))
        });
        let note = "GKE adds this by itself; it forces replacement on every apply";
        self.causes.push(cause.on(&matched.leaves, note));
    }

    /// The main finding's notes on the matched lines.
    fn notes_on(&mut self, matched: &Match) -> impl Iterator<Item = &mut LineNote> {
        self.main.facts.lines.iter_mut().filter(|note| matched.leaves.binary_search(&note.change).is_ok())
    }
}

/// The provider version, newer than this one, that would make the change in place.
fn first_version_in_place(scope: &Scope, row: &Setting, matched: &Match) -> Option<Version> {
    let in_place = row.in_place_from?;
    let are_all_under =
        |entries: &[&str]| matched.attributes.iter().all(|path| scope.is_under_any(path, entries));
    let would_be_sent = match scope.part {
        Part::DefaultPool => false,
        Part::InlinePool(_) => !are_all_under(MACHINE),
        Part::Pool | Part::Cluster => in_place.only_path.is_none_or(|path| are_all_under(&[path])),
    };
    if would_be_sent && scope.resource.provider.from < in_place.version {
        return Some(in_place.version);
    }
    None
}
