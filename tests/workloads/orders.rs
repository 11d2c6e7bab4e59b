//! `yes` and `no` hold in every order: random small clusters are played in random orders to check that.

use nodequake::report::Answer;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::build::{App, Budget, Change, Cluster, Owner, Pool, Rule};
use crate::player::Player;
use crate::{play, workloads};

const CLUSTERS: u32 = 600;
const ORDERS: usize = 12;

fn pick<T: Copy>(random: &mut TestRng, items: &[T]) -> T {
    items[random.random_range(0..items.len())]
}

fn pool(random: &mut TestRng, must_change: bool) -> Pool {
    let (zones, per_zone) = (random.random_range(1..=3), random.random_range(1..=3));
    let shrinks_machine = random.random_range(0..3) == 0;
    let (extra, unavailable) = pick(random, &[(1, 0), (1, 0), (0, 1), (1, 1), (2, 0), (2, 1)]);
    let surge = Change::Surge { extra, unavailable, shrinks_machine };
    let changes = [
        surge,
        surge,
        surge,
        Change::BlueGreen { batch: random.random_range(1..=3), shrinks_machine },
        Change::Delete { respects_budgets: random.random() },
        Change::Replace,
        Change::Shrink,
        if zones > 1 { Change::LoseZone } else { surge },
        Change::Taint,
        Change::TaintThenRoll,
        if per_zone > 1 { Change::ShrinkThenRoll } else { surge },
        Change::CreateFirst,
    ];
    let change = if must_change || random.random() { pick(random, &changes) } else { Change::None };
    Pool { zones, per_zone, change }
}

fn cluster(random: &mut TestRng) -> Cluster {
    let pools = (0..random.random_range(1..=2)).map(|index| pool(random, index == 0)).collect();
    let mut cluster = Cluster { pools, apps: Vec::new() };
    for index in 0..random.random_range(1..=7) {
        use Rule::*;
        let job = Owner::Job { backoff_limit: random.random_range(0..3) };
        let owner = pick(random, &[[Owner::Deployment; 8].as_slice(), &[Owner::Nobody, job]].concat());
        let rules = [
            None,
            None,
            None,
            ApartByNode,
            ApartByNode,
            ApartByZone,
            HostPort,
            SpreadByZone,
            SpreadByNode,
            ZonalDisks,
            FirstPool,
            FirstZone,
            LargeMachine,
            AvoidsFirst,
        ];
        let amount = random.random_range(0..3);
        let budgets = [
            Budget::None,
            Budget::MaxUnavailable(1),
            Budget::MaxUnavailable(amount),
            Budget::MinAvailable(amount),
            Budget::Shared,
        ];
        cluster.apps.push(App {
            owner,
            millicpus: pick(random, &[50, 50, 200, 300, 900, 1500, 2500]),
            rule: pick(random, &rules),
            budget: if owner == Owner::Deployment { pick(random, &budgets) } else { Budget::None },
            tolerates_taint: random.random_range(0..4) == 0,
            has_unready_pod: owner == Owner::Deployment && random.random_range(0..10) == 0,
            ..App::default()
        });
        for _ in 0..if owner == Owner::Deployment { random.random_range(1..=5) } else { 1 } {
            let node = Player::new(&cluster, random).find_node(index);
            cluster.apps[index].nodes.extend(node);
        }
    }
    let last = cluster.apps.len() - 1;
    let may_wait =
        cluster.apps[last].owner == Owner::Deployment && cluster.apps[last].rule != Rule::ZonalDisks;
    if may_wait && Player::new(&cluster, random).find_node(last).is_none() {
        cluster.apps[last].waiting = 1;
    }
    cluster
}

#[test]
fn no_order_of_nodes_refutes_a_yes_or_a_no() {
    let clusters = std::env::var("NODEQUAKE_CLUSTERS").map_or(CLUSTERS, |number| number.parse().unwrap());
    let mut counts = [[0; 3]; 4];
    for seed in 0..clusters {
        let random = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8));
        let cluster = cluster(random);
        let report = play(cluster.plan().to_string(), cluster.snapshot().to_string());
        assert_eq!(report.plans[0].snapshots[0].doubts, [""; 0], "seed {seed}");
        for _ in 0..ORDERS {
            for (index, seen) in Player::new(&cluster, random).play().into_iter().enumerate() {
                let Some(workload) = workloads(&report).iter().find(|it| it.name == format!("app{index}"))
                else {
                    assert!(!seen.disturbed, "seed {seed}: app{index} is not listed: {cluster:#?}");
                    continue;
                };
                let answers = [workload.down, workload.blocked, workload.stranded, workload.lost];
                let happened = [seen.down, seen.blocked, seen.stranded, seen.lost];
                for (field, (answer, happened)) in answers.into_iter().zip(happened).enumerate() {
                    let refuted = if happened { Answer::No } else { Answer::Yes };
                    assert_ne!(
                        answer, refuted,
                        "seed {seed}: app{index} is {answers:?}, but {seen:?}: {cluster:?}"
                    );
                    counts[field][[Answer::No, Answer::Maybe, Answer::Yes]
                        .iter()
                        .position(|it| *it == answer)
                        .unwrap()] += 1;
                }
            }
        }
    }
    // Answering `maybe` to everything would pass too.
    println!("no, maybe and yes, for down, blocked, stranded and lost: {counts:?}");
    for [no, maybe, yes] in counts {
        assert!(yes > 100 && no + yes > maybe, "{counts:?}");
    }
}
