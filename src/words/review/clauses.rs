//! Says each kind of effect in one clause.

use itertools::Itertools;

use super::happenings::{Happening, Kind};
use crate::judge::{Finding, Role};
use crate::prose::{all_of, code, count, counted};
use crate::report::{Evidence, Harm, Impact, Severity};
use crate::words::{Located, kind_and_name, short_name};

/// In bytes. With more, the kind of a thing would push its name out of a headline.
const LONGEST_THING: usize = 44;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Names,
    Counts,
    /// A harm is told without its resources, as the second clause of a sentence. An impact has counts.
    Bare,
}

impl Happening<'_> {
    /// "all 36 nodes of `web` are recreated".
    pub fn clause(&self, naming: Naming) -> String {
        let many = self.resources.len() > 1;
        let resources = self.names(naming, "resource");
        if let Some(clause) = self.told_by_its_rule(naming) {
            return clause;
        }
        let impact = match self.kind {
            Kind::Harm(harm) => return self.harm_clause(harm, naming),
            Kind::WorkloadsDown => return self.down_clause(),
            Kind::WorkloadsAtRisk => return self.risk_clause(naming),
            Kind::TeamRule => {
                let breaks = if many { "break" } else { "breaks" };
                return format!("{resources} {breaks} {}", self.findings[0].evidence.whose_rule());
            }
            Kind::Impact(impact) => impact,
        };
        match impact {
            Impact::ClusterDestroyed => {
                format!("{} {} destroyed", self.with_noun(naming, "cluster"), self.be(many))
            }
            Impact::PoolDestroyed if self.resources.iter().any(|it| it.resource.role == Role::Cluster) => {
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
            Impact::ResourceDestroyed => format!("{} {} destroyed", self.things(naming), self.be(many)),
            Impact::Unknown => format!("the effect on {resources} is not known"),
            Impact::ControlPlane => {
                format!("the control plane of {} {} restarted", self.names(naming, "cluster"), self.be(false))
            }
            Impact::NotAssessed => {
                let verb = if many { "are" } else { "is" };
                format!("{} {verb} not assessed", count(self.resources.len(), "change"))
            }
            Impact::Disrupted => format!("{resources} {} review", if many { "need" } else { "needs" }),
            Impact::Live | Impact::NodesAdded | Impact::None => {
                format!("{resources} {} changed", self.be(many))
            }
        }
    }

    /// Where access changes, a rule says for whom, and a clause that must suit any resource cannot.
    fn told_by_its_rule(&self, naming: Naming) -> Option<String> {
        let is_about_access = self.resources.iter().all(|located| !located.resource.access.is_empty());
        let suits = self.is(Impact::Disrupted)
            || (matches!(self.kind, Kind::Harm(_)) && is_about_access && naming != Naming::Bare);
        let first = self.findings.first().filter(|_| suits && !self.is_held_back)?;
        let mut clause = match self.findings.len() {
            1 if naming == Naming::Names => first.title().into(),
            _ if self.findings.iter().all(|it| it.rule.id == first.rule.id) => first.rule.summary.clone(),
            _ => return None,
        };
        // A word such as DNS keeps its case.
        if clause.as_bytes().get(1).is_some_and(|second| !second.is_ascii_uppercase())
            && let Some(start) = clause.get_mut(..1)
        {
            start.make_ascii_lowercase();
        }
        Some(clause)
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
            Harm::DataLoss => format!("the data in {} {} lost", self.things(naming), self.be(false)),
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

    fn down_clause(&self) -> String {
        let down: u32 =
            self.findings.iter().filter_map(|it| it.about_workloads).map(|about| about.down).sum();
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
        let is_one_pool = self.resources.len() == 1 && self.resources[0].resource.role == Role::Pool;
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
        let nouns = self.resources.iter().map(|located| located.resource.platform.map(|it| it.pool));
        nouns.into_iter().all_equal_value().ok().flatten().unwrap_or("pool")
    }

    fn pools(&self, naming: Naming) -> String {
        if self.workspaces() > 1 {
            return count(self.workspaces(), "workspace");
        }
        match self.resources.iter().map(|located| located.resource.role).all_equal_value() {
            Ok(Role::Pool) => self.names(naming, self.pool_noun()),
            Ok(Role::Cluster) => self.names(naming, "cluster"),
            _ => self.names(naming, "resource"),
        }
    }

    /// One or two distinct names. `None` where only a count would be clear.
    fn listed(&self, naming: Naming) -> Option<String> {
        if naming != Naming::Names {
            return None;
        }
        let name = |located: &Located| code(short_name(located.resource));
        match self.resources.as_slice() {
            [only] => Some(name(only)),
            [first, second] if name(first) != name(second) => {
                Some(format!("{} and {}", name(first), name(second)))
            }
            _ => None,
        }
    }

    /// "`web`", or "3 pools".
    pub fn names(&self, naming: Naming, noun: &str) -> String {
        let counted = count(self.resources.len(), noun);
        let is_as_short = |names: &String| names.replace('`', "").len() <= counted.len();
        self.listed(naming).or(self.listed(Naming::Names).filter(is_as_short)).unwrap_or(counted)
    }

    /// "storage bucket `logs`", since a name alone does not say what is lost.
    fn things(&self, naming: Naming) -> String {
        match self.resources.as_slice() {
            [only] if naming == Naming::Names && kind_and_name(only.resource).len() <= LONGEST_THING => {
                kind_and_name(only.resource)
            }
            _ => self.names(naming, "resource"),
        }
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
