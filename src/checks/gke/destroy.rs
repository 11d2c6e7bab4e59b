//! A pool or cluster that is created, deleted or replaced.

use super::call_order::MACHINE;
use super::pool::Pool;
use super::remedies::provider_at_least;
use super::{CLUSTER, POOL, guards, initial_size, scope, strategy};
use crate::catalog::{Effect, Fact, Named, Occasion};
use crate::groups::Distinct;
use crate::judge::destruction::{self, ForcesReplacement};
use crate::judge::remedies::ignore_changes;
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
        self.say_why(&forcing);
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
            self.main.add(reason);
        } else if !forcing.is_empty() {
            let paths = list(forcing.iter().map(|&leaf| code(&self.change.leaves[leaf].path)));
            self.main.say(format!(
                "This Terraform does not record what forces the replacement; it is likely {paths}."
            ));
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
                note.replace_by(&format!("forces replacement before provider {version}"));
            }
            if is_new {
                let (label, note) =
                    (words::label(scope, &attributes), words::effect_note(rule.effect(), rule.evidence));
                let why = format!("It updates {label} in place ({note}) instead of replacing the resource.");
                self.main.advise(provider_at_least(version, &why));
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

    fn add_value_set_by_gke(&mut self, scope: &Scope, matched: &Match) {
        let attributes = matched.attributes(scope);
        let mut cause = matched.untitled(scope, self.main.impact);
        cause.add(matched.own_title(scope, cause.evidence).unwrap_or_else(|| {
            let (name, label) = (self.change.display_name(), words::label(scope, &attributes));
            format!("A value that GKE set in {label} replaces {name} on every apply").words()
        }));
        let note = "GKE adds this by itself; it forces replacement on every apply";
        self.causes.push(cause.on(&matched.lines, note));
    }

    /// The main finding's notes on the matched lines.
    fn notes_on(&mut self, matched: &Match) -> impl Iterator<Item = &mut LineNote> {
        self.main.lines.iter_mut().filter(|note| matched.lines.binary_search(&note.change).is_ok())
    }
}

/// The provider version, newer than this one, that would make the change in place.
fn first_version_in_place(scope: &Scope, matched: &Match) -> Option<Version> {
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
