//! A pool or cluster that is created, deleted or replaced.

use super::call_order::MACHINE;
use super::pool::Pool;
use super::{CLUSTER, POOL, facts, guards, initial_size, scope, strategy};
use crate::catalog::{Effect, Fact, Named, Occasion};
use crate::groups::Distinct;
use crate::judge::destruction::{self, ForcesReplacement};
use crate::judge::remedies::{ignore_changes, upgrade_provider};
use crate::judge::{Assessment, Finding, LineNote, Match, Mention, Part, ResourceChange, Scope, words};
use crate::plan::{Action, Order, Path, Value, Version};
use crate::prose::{self, code, list};
use crate::report::{Harm, Impact};

static POOL_DESTROYED: Named = Named::new("gke-pool-destroyed");
static CLUSTER_DESTROYED: Named = Named::new("gke-cluster-destroyed");
static INLINE_POOL: Named = Named::new("gke-inline-pool-replaces-cluster");

pub fn assess(change: &ResourceChange) -> Assessment {
    let resource = change.resource;
    let mut findings = Vec::new();
    if destruction::is_deleted(resource) {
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
    let nodes = pool.likely_size().map(prose::nodes);
    let fact = facts::PoolGoes {
        name: &change.display_name(),
        nodes: nodes.as_deref(),
        how: &destruction::how(resource),
    };
    let mut finding = POOL_DESTROYED.finding(Impact::PoolDestroyed, fact);
    if resource.before.flag("node_drain_config.respect_pdb_during_node_pool_deletion") == Some(true) {
        finding.add(facts::DeletionHonoursBudgets);
        strategy::add_own_drain_timeout(strategy::blocked_drain(pool), &mut finding);
    } else {
        finding.add(facts::DeletionIgnoresBudgets);
    }
    match resource.order {
        None => finding.add(facts::NoPoolFollows),
        Some(Order::DestroyFirst) => finding.add(facts::OldPoolGoesFirst),
        Some(Order::CreateFirst) => finding.add(facts::NewPoolComesFirst),
    }
    finding
}

fn cluster_destroyed(change: &ResourceChange) -> Finding {
    let resource = change.resource;
    let fact = facts::ClusterGoes { name: &change.display_name(), how: &destruction::how(resource) };
    let mut finding = CLUSTER_DESTROYED.finding(Impact::ClusterDestroyed, fact);
    finding.harm(&[Harm::Downtime]);
    if resource.partial && resource.before.flag("deletion_protection").is_none() {
        finding.add(facts::HiddenProtection);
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
    explained_rules: Distinct<&'static str>,
    /// Attributes for which `ignore_changes` would avoid the replacement.
    ignorable: Vec<Path>,
}

impl<'a> Destruction<'a> {
    fn new(change: &'a ResourceChange<'a>) -> Self {
        let main = if change.resource.is(POOL) { pool_destroyed(change) } else { cluster_destroyed(change) };
        Self { change, main, causes: Vec::new(), explained_rules: Distinct::default(), ignorable: Vec::new() }
    }

    fn explain(mut self) -> Vec<Finding> {
        let change = self.change;
        let forcing = change.forcing_lines();
        self.add_reason(&forcing);
        self.main = self.main.on(&forcing, ForcesReplacement);

        let is_known = |&leaf: &usize| *change.leaves[leaf].after != Value::Unknown;
        let has_known_cause = forcing.iter().any(is_known);
        let mut is_forced_by_a_pool = false;
        for (scope, lines) in scope::split(change, &forcing) {
            is_forced_by_a_pool |= scope.part != Part::Cluster
                || lines.iter().any(|&line| change.leaves[line].path.is_under("node_pool"));
            for matched in scope.matches(Occasion::Update, &lines) {
                // Beside a known cause, a value that becomes unknown is only a consequence.
                let is_consequence = has_known_cause && !matched.lines.iter().any(is_known);
                if !is_consequence && matched.answer.holds() {
                    self.explain_rule(&scope, &matched);
                }
            }
        }
        if !self.ignorable.is_empty() {
            self.main.remedies.extend(ignore_changes(change.resource, facts::Ignorable, &self.ignorable));
        }

        let impact = self.main.impact;
        let mut findings = vec![self.main];
        findings.extend(self.causes.into_iter().map(Finding::leading));
        if is_forced_by_a_pool && change.resource.is(CLUSTER) {
            let fact = facts::PoolReplacesCluster { name: &change.display_name() };
            findings.push(INLINE_POOL.finding(impact, fact).leading().mentioned(Mention::Cause));
        }
        findings
    }

    fn add_reason(&mut self, forcing: &[usize]) {
        if let Some(reason) = destruction::why(self.change.resource) {
            self.main.add(reason);
        } else if !forcing.is_empty() {
            let attributes = &list(forcing.iter().map(|&leaf| code(&self.change.leaves[leaf].path)));
            self.main.add(facts::LikelyForcedBy { attributes });
        }
    }

    fn explain_rule(&mut self, scope: &Scope, matched: &Match<'static>) {
        let (rule, attributes) = (matched.rule, matched.attributes(scope));
        if rule.is_perpetual() && rule.effect() == Effect::Replace {
            return self.add_value_set_by_gke(scope, matched);
        }
        let is_new = self.explained_rules.insert(&rule.id);
        if let Some(version) = first_version_in_place(scope, matched) {
            for note in self.notes_on(matched) {
                note.replace_by(facts::ReplacesBefore { version: &version.to_string() });
            }
            if is_new {
                let attributes = &words::label(scope, &attributes);
                let effect = &words::effect_note(rule.effect(), rule.evidence);
                let why = facts::FixUpdatesInPlace { attributes, effect }.phrase();
                self.main.advise(upgrade_provider("google", version, &why));
            }
            return;
        }
        if rule.effect() != Effect::Replace {
            return;
        }
        for note in self.notes_on(matched) {
            note.rule = Some(&rule.id);
        }
        // Where another resource brings the change about, that is what the reader must undo.
        if self.change.cause.is_some() {
            return;
        }
        if is_new {
            self.main.explain_by(matched.untitled(scope, self.main.impact));
        }
        if rule.also.is_empty() {
            self.ignorable.extend(attributes.iter().filter(|path| path.last_key() != "name").cloned());
        }
    }

    fn add_value_set_by_gke(&mut self, scope: &Scope, matched: &Match<'static>) {
        let attributes = &words::label(scope, &matched.attributes(scope));
        let mut cause = matched.untitled(scope, self.main.impact);
        match matched.own_title(scope, cause.evidence) {
            Some(title) => cause.add(title),
            None => cause.add(facts::OwnValueReplaces { attributes, name: &self.change.display_name() }),
        }
        self.causes.push(cause.on(&matched.lines, facts::AddedByGke));
    }

    /// The main finding's notes on the matched lines.
    fn notes_on(&mut self, matched: &Match<'static>) -> impl Iterator<Item = &mut LineNote> {
        self.main.lines.iter_mut().filter(|note| matched.lines.binary_search(&note.change).is_ok())
    }
}

/// The provider version, newer than this one, that would make the change in place.
fn first_version_in_place(scope: &Scope, matched: &Match<'static>) -> Option<Version> {
    let version = matched.rule.first_version_in_place()?;
    let are_all_under =
        |entries: &[&str]| matched.attributes(scope).iter().all(|path| scope.is_under_any(path, entries));
    let would_be_sent = match scope.part {
        Part::DefaultPool => false,
        Part::InlinePool(_) => !are_all_under(MACHINE),
        Part::Whole | Part::Cluster => {
            matched.rule.in_place_only.as_deref().is_none_or(|path| are_all_under(&[path]))
        }
    };
    if would_be_sent && scope.resource.provider.from < version {
        return Some(version);
    }
    None
}
