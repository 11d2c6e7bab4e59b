//! Sorts what happens into kinds, worst first, and says each kind in one clause.

use std::cmp::Reverse;
use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::digest::effect::{node_noun, nodes_hit};
use crate::digest::{Located, short_name};
use crate::report::facts::{Capacity, PoolLoss, Role};
use crate::report::prose::{all_of, code, count, counted};
use crate::report::{Evidence, Finding, Harm, Impact, Range, ResourceReport, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Impact(Impact),
    Harm(Harm),
    /// A cluster snapshot shows that workloads go down.
    WorkloadsDown,
    /// It shows some other trouble, or cannot rule one out.
    WorkloadsAtRisk,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Names,
    Counts,
    /// A harm is told without its resources, as the second clause of a sentence. An impact has counts.
    Bare,
}

/// All that is not calm, worst first.
pub fn happenings<'a>(resources: &[Located<'a>]) -> Vec<Happening<'a>> {
    happenings_among(resources, |_, _| true)
}

/// Counts only the findings that `keep` accepts.
pub fn happenings_among<'a>(
    resources: &[Located<'a>],
    keep: impl Fn(&Located, &Finding) -> bool,
) -> Vec<Happening<'a>> {
    let failing = resources.iter().filter(|located| stops_the_apply(located.resource));
    let failing: HashSet<_> =
        failing.map(|located| (&located.plan.name, &located.resource.address)).collect();
    let mut gathered = Gathered::default();
    for &located in resources {
        let resource = located.resource;
        let goes_with_cluster =
            resource.findings.iter().any(|finding| finding.facts.pool_loss == Some(PoolLoss::WithCluster));
        let cause_fails =
            resource.caused_by.iter().any(|cause| failing.contains(&(&located.plan.name, cause)));
        let is_held_back = stops_the_apply(resource) || (goes_with_cluster && cause_fails);
        for finding in resource.findings.iter().filter(|finding| keep(&located, finding)) {
            // A pool that is destroyed suffers nothing else.
            if resource.impact >= Impact::PoolDestroyed
                && finding.impact < resource.impact
                && finding.harms.is_empty()
            {
                continue;
            }
            for (kind, severity) in kinds(finding) {
                gathered.add(kind, severity, is_held_back, located).findings.push(finding);
            }
        }
        // No finding stands behind a change that no rule covers.
        if !resource.findings.iter().any(|finding| finding.impact == resource.impact) {
            let severity = Severity::of_impact(resource.impact);
            if severity > Severity::Calm {
                gathered.add(Kind::Impact(resource.impact), severity, is_held_back, located);
            }
        }
    }
    let mut happenings: Vec<Happening> = gathered.0.into_values().collect();
    happenings.sort_by_key(|happening| {
        let position = WORST_FIRST.iter().position(|kind| *kind == happening.kind);
        (Reverse(happening.severity), happening.is_held_back, position)
    });
    happenings
}

/// A timeout fails the apply too, but the change goes on without Terraform.
fn stops_the_apply(resource: &ResourceReport) -> bool {
    let stops_it = |finding: &Finding| {
        finding.apply_fails && !finding.facts.is_timeout && !finding.facts.fails_after_deleting
    };
    resource.findings.iter().any(stops_it)
}

fn kinds(finding: &Finding) -> Vec<(Kind, Severity)> {
    if let Some(about) = finding.facts.about_workloads {
        let kind = if about.down > 0 { Kind::WorkloadsDown } else { Kind::WorkloadsAtRisk };
        return if finding.impact == Impact::None {
            Vec::new()
        } else {
            vec![(kind, finding.effect_severity())]
        };
    }
    let mut kinds = Vec::new();
    let severity = Severity::of_impact(finding.impact);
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

#[derive(Default)]
struct Gathered<'a>(IndexMap<(Kind, Severity, bool), Happening<'a>>);

impl<'a> Gathered<'a> {
    fn add(
        &mut self,
        kind: Kind,
        severity: Severity,
        is_held_back: bool,
        located: Located<'a>,
    ) -> &mut Happening<'a> {
        // The workloads that go down are counted together, however long each is down.
        let counted_as = if kind == Kind::WorkloadsDown { Severity::Danger } else { severity };
        let happening = self.0.entry((kind, counted_as, is_held_back)).or_insert_with(|| Happening {
            kind,
            severity,
            is_held_back,
            resources: Vec::new(),
            findings: Vec::new(),
        });
        happening.severity = happening.severity.max(severity);
        if happening.resources.last().is_none_or(|last| !std::ptr::eq(last.resource, located.resource)) {
            happening.resources.push(located);
        }
        happening
    }
}

impl Happening<'_> {
    pub fn is(&self, impact: Impact) -> bool {
        self.kind == Kind::Impact(impact)
    }

    /// Whether it is the downtime of clusters that have no node at some point of the apply.
    pub fn empties_clusters(&self) -> bool {
        let is_emptied = |capacity: Capacity| capacity.before > 0 && capacity.lowest == 0;
        self.kind == Kind::Harm(Harm::Downtime)
            && self.resources.iter().all(|located| located.resource.facts.capacity.is_some_and(is_emptied))
    }

    pub fn has_same_resources(&self, other: &Self) -> bool {
        let identity = |located: &Located| std::ptr::from_ref(located.resource);
        self.resources.iter().map(identity).eq(other.resources.iter().map(identity))
    }

    pub fn workspaces(&self) -> usize {
        self.resources.iter().map(|located| &located.plan.name).unique().count()
    }

    pub fn node_noun(&self) -> &'static str {
        self.resources.iter().map(|located| node_noun(located.resource)).all_equal_value().unwrap_or("node")
    }

    /// The nodes of all its resources, if every size is known.
    pub fn nodes(&self) -> Option<Range> {
        let has_role = |role| self.resources.iter().any(|located| located.resource.facts.role == role);
        // A cluster's figure may hold the nodes of a pool that is listed beside it.
        if has_role(Role::Cluster) && has_role(Role::Pool) {
            return None;
        }
        let Kind::Impact(impact) = self.kind else { return None };
        Range::sum(self.resources.iter().map(|located| nodes_hit(located.resource, impact)))
    }

    /// "all 36 nodes of `web` are recreated".
    pub fn clause(&self, naming: Naming) -> String {
        let many = self.resources.len() > 1;
        let resources = self.names(naming, "resource");
        let impact = match self.kind {
            Kind::Harm(harm) => return self.harm_clause(harm, naming),
            Kind::WorkloadsDown => return self.down_clause(),
            Kind::WorkloadsAtRisk => return self.risk_clause(naming),
            Kind::Impact(impact) => impact,
        };
        match impact {
            Impact::ClusterDestroyed => {
                format!("{} {} destroyed", self.with_noun(naming, "cluster"), self.be(many))
            }
            Impact::PoolDestroyed
                if self.resources.iter().any(|it| it.resource.facts.role == Role::Cluster) =>
            {
                format!("a pool of {} {} destroyed", self.names(naming, "cluster"), self.be(false))
            }
            Impact::PoolDestroyed => {
                format!("{} {} destroyed", self.with_noun(naming, self.pool_noun()), self.be(many))
            }
            Impact::NodesRecreated => self.recreation(naming),
            Impact::NodesRecreatedLater => format!("{} later", self.recreation(naming)),
            Impact::NodesRemoved => {
                format!("{}s {} removed from {}", self.node_noun(), self.be(true), self.pools(naming))
            }
            Impact::ResourceDestroyed => format!("{resources} {} destroyed", self.be(many)),
            Impact::Unknown => format!("the effect on {resources} is not known"),
            Impact::ControlPlane => {
                format!("the control plane of {} {} restarted", self.names(naming, "cluster"), self.be(false))
            }
            Impact::NotAssessed => {
                format!(
                    "{} {} not assessed",
                    count(self.resources.len(), "change"),
                    if many { "are" } else { "is" }
                )
            }
            Impact::Disrupted => format!("{resources} {} disrupted", self.be(many)),
            Impact::Live | Impact::NodesAdded | Impact::None => {
                format!("{resources} {} changed", self.be(many))
            }
        }
    }

    fn harm_clause(&self, harm: Harm, naming: Naming) -> String {
        let many = self.resources.len() > 1;
        let names = self.names(naming, "resource");
        let runs_pods = self.resources.iter().all(|located| located.resource.cluster.is_some());
        match harm {
            Harm::DataLoss if naming == Naming::Bare => format!("data {} lost", self.be(false)),
            Harm::AccessLoss if naming == Naming::Bare => format!("access {} lost", self.be(false)),
            Harm::Downtime if self.empties_clusters() => {
                let clusters = if many { count(self.resources.len(), "cluster") } else { "a cluster".into() };
                format!("{clusters} {} left with no nodes", self.be(many))
            }
            Harm::Downtime if naming == Naming::Bare && runs_pods => {
                format!("pods {} disrupted", self.be(true))
            }
            Harm::DataLoss => format!("the data in {names} {} lost", self.be(false)),
            Harm::Exposure => format!("{names} {} opened to the world", self.be(many)),
            Harm::Downtime if runs_pods => {
                format!("pods on {} {} disrupted", self.pools(naming), self.be(true))
            }
            Harm::Downtime if self.severity < Severity::Danger => {
                format!("{names} {} interrupted", self.be(many))
            }
            Harm::Downtime => format!("{names} {} downtime", self.cause(many)),
            Harm::AccessLoss => format!("access {} lost through {names}", self.be(false)),
        }
    }

    /// How many workloads its findings say go down.
    pub fn workloads_down(&self) -> u32 {
        self.findings.iter().filter_map(|finding| finding.facts.about_workloads).map(|about| about.down).sum()
    }

    fn down_clause(&self) -> String {
        let down = self.workloads_down();
        let verb = if self.is_held_back {
            "would go"
        } else if down == 1 {
            "goes"
        } else {
            "go"
        };
        let briefly = if self.severity < Severity::Danger { " briefly" } else { "" };
        format!("{} {verb} down{briefly}", count(down, "workload"))
    }

    fn risk_clause(&self, naming: Naming) -> String {
        let is_unchecked = |finding: &&Finding| finding.evidence == Evidence::NotEstablished;
        let state = if self.findings.iter().all(is_unchecked) { "not fully checked" } else { "at risk" };
        match naming {
            Naming::Bare => format!("workloads are {state}"),
            _ => format!("workloads on {} are {state}", self.pools(naming)),
        }
    }

    fn recreation(&self, naming: Naming) -> String {
        let (noun, pools) = (self.node_noun(), self.pools(naming));
        let is_one_pool = self.resources.len() == 1 && self.resources[0].resource.facts.role == Role::Pool;
        match self.nodes() {
            Some(nodes) if nodes.min > 0 && is_one_pool => {
                format!("{} of {pools} {} recreated", all_of(Some(nodes), noun), self.be(nodes.max > 1))
            }
            Some(nodes) if nodes.min > 0 => {
                format!("{} in {pools} {} recreated", counted(nodes, noun), self.be(nodes.max > 1))
            }
            _ if is_one_pool => format!("every {noun} of {pools} {} recreated", self.be(false)),
            _ => format!("{noun}s in {pools} {} recreated", self.be(true)),
        }
    }

    fn is_likely(&self) -> bool {
        !self.findings.is_empty() && self.findings.iter().all(|finding| finding.evidence == Evidence::Likely)
    }

    fn be(&self, is_plural: bool) -> String {
        if self.is_held_back {
            return "would be".into();
        }
        let verb = if is_plural { "are" } else { "is" };
        if self.is_likely() { format!("{verb} likely") } else { verb.into() }
    }

    fn cause(&self, is_plural: bool) -> String {
        if self.is_held_back {
            return "would cause".into();
        }
        let verb = if is_plural { "cause" } else { "causes" };
        if self.is_likely() { format!("likely {verb}") } else { verb.into() }
    }

    fn pool_noun(&self) -> &'static str {
        let nouns = self.resources.iter().map(|located| located.resource.facts.platform.map(|it| it.pool));
        nouns.into_iter().all_equal_value().ok().flatten().unwrap_or("pool")
    }

    fn pools(&self, naming: Naming) -> String {
        let roles = self.resources.iter().map(|located| located.resource.facts.role).all_equal_value();
        match roles {
            _ if self.workspaces() > 1 => count(self.workspaces(), "workspace"),
            Ok(Role::Pool) => self.names(naming, self.pool_noun()),
            Ok(Role::Cluster) => self.names(naming, "cluster"),
            _ => self.names(naming, "resource"),
        }
    }

    /// One or two distinct names. `None` where only a count would be clear.
    fn listed(&self, naming: Naming) -> Option<String> {
        let name = |located: &Located| code(short_name(located.resource));
        match self.resources.as_slice() {
            _ if naming != Naming::Names => None,
            [only] => Some(name(only)),
            [first, second] if name(first) != name(second) => {
                Some(format!("{} and {}", name(first), name(second)))
            }
            _ => None,
        }
    }

    /// "`web`", or "3 pools".
    pub fn names(&self, naming: Naming, noun: &str) -> String {
        self.listed(naming).unwrap_or_else(|| count(self.resources.len(), noun))
    }

    /// "pool `web`", or "3 pools".
    fn with_noun(&self, naming: Naming, noun: &str) -> String {
        let plural = if self.resources.len() > 1 { "s" } else { "" };
        match self.listed(naming) {
            Some(names) => format!("{noun}{plural} {names}"),
            None => count(self.resources.len(), noun),
        }
    }
}

/// Starts a sentence with a clause. A name between backticks keeps its case.
pub fn capitalised(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
