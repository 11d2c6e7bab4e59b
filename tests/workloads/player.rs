//! Plays an apply in one random order, pod by pod. It shares no code with the product's reasoning.

use std::collections::VecDeque;

use proptest::prelude::RngExt;
use proptest::test_runner::TestRng;

use crate::build::{Budget, Change, Cluster, DAEMON_MILLICPUS, Owner, Place, Rule};

#[derive(Clone)]
struct Node {
    place: Place,
    is_small: bool,
    is_tainted: bool,
    is_renamed: bool,
    is_cordoned: bool,
    is_gone: bool,
}

struct Pod {
    app: usize,
    node: Option<usize>,
    disk_zone: usize,
    is_healthy: bool,
    is_gone: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Seen {
    pub disturbed: bool,
    pub down: bool,
    pub blocked: bool,
    pub stranded: bool,
    pub lost: bool,
    failures: usize,
}

enum Step {
    Add(Node),
    Cordon(Vec<usize>),
    Drain { nodes: Vec<usize>, respects_budgets: bool, forces: bool },
    Delete(Vec<usize>),
    Taint { nodes: Vec<usize>, evicts: bool },
}

pub struct Player<'a> {
    cluster: &'a Cluster,
    random: &'a mut TestRng,
    nodes: Vec<Node>,
    pods: Vec<Pod>,
    seen: Vec<Seen>,
    had_ready_pod: Vec<bool>,
    /// It fills one node after another, which is how pods gather and how room is lost.
    packs: bool,
}

fn new_node(place: Place, is_small: bool) -> Node {
    Node { place, is_small, is_tainted: false, is_renamed: false, is_cordoned: false, is_gone: false }
}

impl<'a> Player<'a> {
    pub fn new(cluster: &'a Cluster, random: &'a mut TestRng) -> Self {
        let nodes: Vec<Node> = cluster.nodes().into_iter().map(|place| new_node(place, false)).collect();
        let mut pods = Vec::new();
        for (app, settings) in cluster.apps.iter().enumerate() {
            for (replica, &node) in settings.nodes.iter().enumerate() {
                let is_healthy = replica > 0 || !settings.has_unready_pod;
                pods.push(Pod {
                    app,
                    node: Some(node),
                    disk_zone: nodes[node].place.zone,
                    is_healthy,
                    is_gone: false,
                });
            }
            for _ in 0..settings.waiting {
                pods.push(Pod { app, node: None, disk_zone: 0, is_healthy: true, is_gone: false });
            }
        }
        let packs = random.random();
        let had_ready_pod =
            cluster.apps.iter().map(|app| app.nodes.len() > usize::from(app.has_unready_pod)).collect();
        Self {
            cluster,
            random,
            nodes,
            pods,
            seen: vec![Seen::default(); cluster.apps.len()],
            had_ready_pod,
            packs,
        }
    }

    /// A node for one more pod of a workload, before the apply.
    pub fn find_node(mut self, app: usize) -> Option<usize> {
        let disk_zone = self.nodes[self.random.random_range(0..self.nodes.len())].place.zone;
        self.packs = false;
        self.choose(&Pod { app, node: None, disk_zone, is_healthy: true, is_gone: false })
    }

    pub fn play(mut self) -> Vec<Seen> {
        let mut queues: Vec<VecDeque<Step>> =
            (0..self.cluster.pools.len()).map(|pool| self.steps(pool).into()).collect();
        let favourite = self.random.random_range(0..=queues.len());
        while queues.iter().any(|queue| !queue.is_empty()) {
            let is_busy = queues.get(favourite).is_some_and(|queue| !queue.is_empty());
            let pool = if is_busy { favourite } else { self.random.random_range(0..queues.len()) };
            let Some(mut step) = queues[pool].pop_front() else { continue };
            // Two pools can drain in the same moment.
            for other in queues.iter_mut().filter_map(VecDeque::front_mut) {
                if let Step::Drain { nodes, respects_budgets: true, forces: true } = &mut step
                    && let Step::Drain { nodes: more, respects_budgets: true, forces: true } = other
                    && !is_busy
                {
                    nodes.append(more);
                }
            }
            self.perform(step);
            self.schedule();
        }
        for (app, seen) in self.seen.iter_mut().enumerate() {
            let waiting = self.pods.iter().filter(|pod| pod.app == app && !pod.is_gone && pod.node.is_none());
            seen.stranded = waiting.count() > self.cluster.apps[app].waiting;
        }
        self.seen
    }

    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        for index in (1..items.len()).rev() {
            items.swap(index, self.random.random_range(0..=index));
        }
        items
    }

    fn steps(&mut self, pool: usize) -> Vec<Step> {
        let settings = &self.cluster.pools[pool];
        let mut by_zone = Vec::new();
        for zone in 0..settings.zones {
            let is_here =
                |&node: &usize| self.nodes[node].place.pool == pool && self.nodes[node].place.zone == zone;
            let nodes = (0..self.nodes.len()).filter(is_here).collect();
            by_zone.push(self.shuffled(nodes));
        }
        let all = self.shuffled(by_zone.concat());
        let removal = |nodes: &[usize], respects_budgets| {
            let nodes = nodes.to_vec();
            let drain = Step::Drain { nodes: nodes.clone(), respects_budgets, forces: true };
            vec![Step::Cordon(nodes.clone()), drain, Step::Delete(nodes)]
        };
        let places: Vec<Place> = self.nodes.iter().map(|node| node.place).collect();
        let copies = |nodes: &[usize], is_small| {
            nodes.iter().map(|&node| Step::Add(new_node(places[node], is_small))).collect::<Vec<_>>()
        };
        let mut steps = Vec::new();
        match settings.change {
            Change::None => {}
            Change::Surge { extra, unavailable, shrinks_machine } => {
                for zone in self.shuffled(by_zone) {
                    for wave in zone.chunks(extra + unavailable) {
                        let (early, late) = wave.split_at(extra.min(wave.len()));
                        steps.extend(copies(early, shrinks_machine));
                        steps.extend(removal(wave, true));
                        steps.extend(copies(late, shrinks_machine));
                    }
                }
            }
            Change::BlueGreen { batch, shrinks_machine } => {
                steps.extend(copies(&all, shrinks_machine));
                steps.push(Step::Cordon(all.clone()));
                for nodes in all.chunks(batch) {
                    steps.push(Step::Drain { nodes: nodes.to_vec(), respects_budgets: true, forces: false });
                }
                steps.extend(removal(&all, false));
            }
            Change::Delete { respects_budgets } => steps = removal(&all, respects_budgets),
            Change::Replace => steps = removal(&all, false).into_iter().chain(copies(&all, false)).collect(),
            Change::Shrink => steps = removal(&by_zone.iter().map(|zone| zone[0]).collect::<Vec<_>>(), true),
            Change::LoseZone => steps = removal(&by_zone[settings.zones - 1], true),
            Change::Taint => steps.push(Step::Taint { nodes: all, evicts: true }),
            Change::TaintThenRoll | Change::ShrinkThenRoll => {
                let is_tainted = settings.change == Change::TaintThenRoll;
                if is_tainted {
                    steps.push(Step::Taint { nodes: all, evicts: false });
                } else {
                    steps = removal(&by_zone.iter_mut().map(|zone| zone.remove(0)).collect::<Vec<_>>(), true);
                }
                for node in self.shuffled(by_zone).concat() {
                    steps.push(Step::Add(Node { is_tainted, ..new_node(places[node], false) }));
                    steps.extend(removal(&[node], true));
                }
            }
            Change::CreateFirst => {
                steps.extend(
                    all.iter()
                        .map(|&node| Step::Add(Node { is_renamed: true, ..new_node(places[node], false) })),
                );
                steps.extend(removal(&all, false));
            }
        }
        steps
    }

    fn perform(&mut self, step: Step) {
        match step {
            Step::Add(node) => self.nodes.push(node),
            Step::Cordon(nodes) => nodes.into_iter().for_each(|node| self.nodes[node].is_cordoned = true),
            Step::Delete(nodes) => nodes.into_iter().for_each(|node| self.nodes[node].is_gone = true),
            Step::Taint { nodes, evicts } => {
                for &node in &nodes {
                    self.nodes[node].is_tainted = true;
                }
                for pod in self.pods_on(&nodes) {
                    if evicts && !self.cluster.apps[self.pods[pod].app].tolerates_taint {
                        self.remove(pod);
                    }
                }
            }
            Step::Drain { nodes, respects_budgets, forces } => {
                while respects_budgets && self.evict(&nodes) {
                    self.schedule();
                }
                for pod in self.pods_on(&nodes) {
                    self.seen[self.pods[pod].app].blocked |= respects_budgets;
                    if forces {
                        self.remove(pod);
                    }
                }
            }
        }
    }

    fn pods_on(&mut self, nodes: &[usize]) -> Vec<usize> {
        let pods =
            (0..self.pods.len()).filter(|&pod| self.pods[pod].node.is_some_and(|node| nodes.contains(&node)));
        self.shuffled(pods.collect())
    }

    fn ready(&self, app: usize) -> usize {
        self.pods.iter().filter(|pod| pod.app == app && pod.node.is_some() && pod.is_healthy).count()
    }

    /// Asks for every pod before any replacement starts. False if all were refused.
    fn evict(&mut self, nodes: &[usize]) -> bool {
        let mut has_evicted = false;
        for pod in self.pods_on(nodes) {
            if self.may_evict(pod) {
                self.remove(pod);
                has_evicted = true;
            }
        }
        has_evicted
    }

    fn may_evict(&self, pod: usize) -> bool {
        let (apps, pod) = (&self.cluster.apps, &self.pods[pod]);
        let (budget, desired) = (apps[pod.app].budget, apps[pod.app].desired_healthy());
        let is_selected =
            |&app: &usize| app == pod.app || (budget == Budget::Shared && apps[app].budget == budget);
        let healthy: usize = (0..apps.len()).filter(is_selected).map(|app| self.ready(app)).sum();
        budget == Budget::None || healthy > desired || (!pod.is_healthy && healthy >= desired && desired > 0)
    }

    fn remove(&mut self, pod: usize) {
        let app = self.pods[pod].app;
        self.pods[pod].node = None;
        let is_down = self.pods[pod].is_healthy && self.ready(app) == 0 && self.had_ready_pod[app];
        self.pods[pod].is_healthy |= self.random.random::<bool>();
        let seen = &mut self.seen[app];
        seen.disturbed = true;
        seen.down |= is_down;
        seen.failures += 1;
        seen.lost = match self.cluster.apps[app].owner {
            Owner::Deployment => false,
            Owner::Nobody => true,
            Owner::Job { backoff_limit } => seen.failures > backoff_limit,
        };
        self.pods[pod].is_gone = seen.lost;
    }

    fn schedule(&mut self) {
        loop {
            let waiting =
                (0..self.pods.len()).filter(|&pod| self.pods[pod].node.is_none() && !self.pods[pod].is_gone);
            let mut has_placed = false;
            for index in self.shuffled(waiting.collect()) {
                let pod = Pod { ..self.pods[index] };
                self.pods[index].node = self.choose(&pod);
                has_placed |= self.pods[index].node.is_some();
            }
            if !has_placed {
                return;
            }
        }
    }

    fn choose(&mut self, pod: &Pod) -> Option<usize> {
        let fitting = (0..self.nodes.len()).filter(|&node| self.fits(pod, node)).collect();
        let fitting = self.shuffled(fitting);
        if self.packs {
            fitting.into_iter().max_by_key(|&node| self.load(node))
        } else {
            fitting.first().copied()
        }
    }

    fn load(&self, node: usize) -> u32 {
        let on_node = self.pods.iter().filter(|pod| pod.node == Some(node));
        DAEMON_MILLICPUS + on_node.map(|pod| self.cluster.apps[pod.app].millicpus).sum::<u32>()
    }

    fn fits(&self, pod: &Pod, index: usize) -> bool {
        let (apps, node) = (&self.cluster.apps, &self.nodes[index]);
        let (app, zone) = (&apps[pod.app], node.place.zone);
        let on_node = |node: usize| self.pods.iter().filter(move |other| other.node == Some(node));
        let own_on = |node: usize| on_node(node).filter(|other| other.app == pod.app).count();
        let live = || (0..self.nodes.len()).filter(|&node| !self.nodes[node].is_gone);
        let own_in = |zone: usize| {
            live().filter(|&node| self.nodes[node].place.zone == zone).map(own_on).sum::<usize>()
        };
        let passes_rule = match app.rule {
            Rule::None => true,
            Rule::ApartByNode => own_on(index) == 0,
            Rule::ApartByZone => own_in(zone) == 0,
            Rule::AvoidsFirst => on_node(index).all(|other| other.app != 0),
            Rule::HostPort => on_node(index).all(|other| apps[other.app].rule != Rule::HostPort),
            Rule::SpreadByZone => live().all(|other| own_in(zone) <= own_in(self.nodes[other].place.zone)),
            Rule::SpreadByNode => live().all(|other| own_on(index) <= own_on(other)),
            Rule::ZonalDisks => zone == pod.disk_zone,
            Rule::FirstPool => node.place.pool == 0 && !node.is_renamed,
            Rule::FirstZone => zone == 0,
            Rule::LargeMachine => !node.is_small,
        };
        let is_avoided =
            pod.app == 0 && on_node(index).any(|other| apps[other.app].rule == Rule::AvoidsFirst);
        let is_open = !node.is_gone && !node.is_cordoned && (!node.is_tainted || app.tolerates_taint);
        let allocatable = if node.is_small { 1930 } else { 3920 };
        is_open && passes_rule && !is_avoided && self.load(index) + app.millicpus <= allocatable
    }
}
