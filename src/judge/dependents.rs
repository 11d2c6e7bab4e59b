//! The clusters and pools of a run, found by what they need. A platform says what its own need, and the
//! rules for accounts, networks and keys look them up without knowing the platform.

use std::rc::Rc;

use super::Place;
use crate::groups::{Distinct, Groups, distinct};
use crate::prose::{self, code, list};
use crate::report::Range;

/// Something that a cluster or pool needs. A network, a subnetwork or a key is named by its whole path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Need {
    /// The project that it runs in, with that project's APIs and agents.
    Project(String),
    /// The project that owns its network, where that is another one.
    HostProject(String),
    /// The account that its nodes run as.
    Account(String),
    /// Its nodes run as the default account of this project.
    DefaultAccount(String),
    /// The pool of identities that its pods have.
    WorkloadIdentities(String),
    /// It has nodes in this network.
    Network(String),
    /// Its nodes answer to this tag or account in the network's firewall rules.
    FirewallTarget { network: String, target: String },
    /// Its nodes have a tag that is this stem, a hash and `-node`.
    HashedTag { network: String, stem: String },
    /// Its control plane calls the nodes from this range.
    ControlPlaneRange { network: String, range: String },
    /// It is in this network or subnetwork before, during and after the apply.
    Occupies(String),
    /// The same for a secondary range.
    OccupiesRange { subnetwork: String, name: String },
    /// Its nodes have no external address. They are in this subnetwork.
    PrivateIn(String),
    /// The same, in a region of this network or, where a gateway's network is not known, of this project.
    PrivateInRegion { owner: String, region: String },
    /// The key that encrypts its data, or the ring or project that holds the key.
    Key(String),
}

/// A cluster or a pool. A pool that is written inside its cluster has the cluster's `resource`.
pub struct Dependent {
    /// Its position in the plan.
    pub resource: usize,
    /// The position of a pool's cluster.
    pub cluster: Option<usize>,
    pub name: String,
    pub is_pool: bool,
    pub nodes: Option<Range>,
    pub needs: Vec<Need>,
}

/// A cluster or a pool of another plan.
#[derive(Clone, Copy)]
pub struct Elsewhere {
    /// That plan's position in the run.
    pub plan: usize,
    pub resource: usize,
    pub cluster: Option<usize>,
}

/// One change is joined with no more clusters and pools of other plans, so that a fleet does not cost its square.
const MOST_ELSEWHERE: usize = 64;

/// What tells a cluster or a pool from every other: its place, its name, and whether it is a pool.
type Identity = (Place, String, bool);

struct Entry {
    plan: usize,
    identity: Identity,
    dependent: Dependent,
}

impl Entry {
    fn cluster_name(&self) -> Option<&str> {
        let (place, name, is_pool) = &self.identity;
        if *is_pool { place.cluster.as_ref()?.as_str() } else { Some(name) }
    }
}

#[derive(Default)]
struct Index {
    all: Vec<Rc<Entry>>,
    by_need: Groups<Need, usize>,
}

impl Index {
    fn add(&mut self, entry: &Rc<Entry>) {
        for need in &entry.dependent.needs {
            self.by_need.add(need.clone(), self.all.len());
        }
        self.all.push(Rc::clone(entry));
    }

    /// Stops after `most`, and says whether it had to.
    fn needing(&self, needs: &[Need], most: usize) -> (Vec<&Entry>, bool) {
        let (mut found, mut seen) = (Vec::new(), Distinct::default());
        for need in needs {
            for &position in self.by_need.get(need) {
                if !seen.insert(position) {
                    continue;
                }
                if found.len() == most {
                    return (found, true);
                }
                found.push(&*self.all[position]);
            }
        }
        (found, false)
    }
}

/// The clusters and pools that one plan can reach.
#[derive(Default)]
pub struct Dependents {
    own: Index,
    identities: Distinct<Identity>,
    /// Those of all plans, each once.
    of_run: Rc<Index>,
}

/// The clusters and pools that need one of some things.
#[derive(Default)]
pub struct Users<'a> {
    here: Vec<&'a Entry>,
    elsewhere: Vec<&'a Entry>,
    /// There are more than those found.
    is_cut: bool,
}

impl Dependents {
    /// Takes the clusters and pools of each plan, with their places.
    pub fn of_run(plans: Vec<Vec<(Place, Dependent)>>) -> Vec<Self> {
        let is_alone = plans.len() == 1;
        let (mut all, mut of_run, mut seen) = (Vec::new(), Index::default(), Distinct::default());
        for (plan, dependents) in plans.into_iter().enumerate() {
            let mut own = Self::default();
            for (place, dependent) in dependents {
                // Without its project, it could be taken for a namesake anywhere.
                let is_placed = place.project.is_some();
                let identity = (place, dependent.name.clone(), dependent.is_pool);
                let entry = Rc::new(Entry { plan, identity, dependent });
                if !is_alone && is_placed && seen.insert(entry.identity.clone()) {
                    of_run.add(&entry);
                }
                own.identities.insert(entry.identity.clone());
                own.own.add(&entry);
            }
            all.push(own);
        }
        let of_run = Rc::new(of_run);
        all.into_iter().map(|own| Self { of_run: Rc::clone(&of_run), ..own }).collect()
    }

    /// Stops after `most`, so that many changes beside many pools do not cost their product.
    pub fn needing(&self, needs: &[Need], most: usize) -> Users<'_> {
        let (here, is_cut) = self.own.needing(needs, most);
        let (mut elsewhere, has_more) = self.of_run.needing(needs, most.min(MOST_ELSEWHERE));
        elsewhere.retain(|entry| !self.identities.contains(&entry.identity));
        Users { is_cut: is_cut || (has_more && !elsewhere.is_empty()), here, elsewhere }
    }
}

impl Users<'_> {
    pub fn is_empty(&self) -> bool {
        self.here.is_empty() && self.elsewhere.is_empty()
    }

    fn all(&self) -> impl Iterator<Item = &Entry> {
        self.here.iter().chain(&self.elsewhere).copied()
    }

    pub fn without(mut self, others: &Users) -> Self {
        let others: Distinct<*const Entry> = others.all().map(std::ptr::from_ref).collect();
        for found in [&mut self.here, &mut self.elsewhere] {
            found.retain(|&user| !others.contains(&std::ptr::from_ref(user)));
        }
        self.is_cut &= !self.is_empty();
        self
    }

    /// Their positions in the plan, and those of the pools' clusters.
    pub fn resources(&self) -> impl Iterator<Item = usize> {
        self.here.iter().flat_map(|user| user.dependent.cluster.into_iter().chain([user.dependent.resource]))
    }

    pub fn elsewhere(&self) -> impl Iterator<Item = Elsewhere> {
        let place = |user: &&Entry| Elsewhere {
            plan: user.plan,
            resource: user.dependent.resource,
            cluster: user.dependent.cluster,
        };
        self.elsewhere.iter().map(place)
    }

    /// "`web` and `batch` (48 nodes) in cluster `prod`", or the cluster alone where no pool is among them.
    pub fn names(&self) -> String {
        let pools: Vec<&Dependent> =
            self.all().map(|user| &user.dependent).filter(|user| user.is_pool).collect();
        let clusters = distinct(self.all().filter_map(Entry::cluster_name));
        if self.is_cut {
            return format!(
                "{} and many more",
                code(pools.first().map_or_else(|| clusters[0], |pool| &pool.name))
            );
        }
        let noun = if clusters.len() == 1 { "cluster" } else { "clusters" };
        let of_clusters = format!("{noun} {}", list(clusters.iter().map(code)));
        if pools.is_empty() {
            return of_clusters;
        }
        let mut names = list(pools.iter().map(|pool| code(&pool.name)));
        if let Some(nodes) = Range::sum(pools.iter().map(|pool| pool.nodes)) {
            names += &format!(" ({})", prose::nodes(nodes));
        }
        if clusters.is_empty() { names } else { format!("{names} in {of_clusters}") }
    }
}
