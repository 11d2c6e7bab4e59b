//! The workloads of a cluster snapshot, as the viewer shows them.

use nodequake::internal::input::Batch;
use nodequake::internal::pack::{self, LinkOptions};
use nodequake::internal::view::{
    Command, Detail, Drawing, Lane, Session, Setting, WaveChart, WorkloadLine, WorkloadsPanel,
};
use nodequake::report::{Answer, Severity};
use serde_json::{Value, json};

use super::{case_bytes, detail_after, figure, open_case, plan, support, try_setting, update};

fn play(plan: &[u8], snapshot: &[u8]) -> Session {
    let mut batch = Batch::default();
    batch.add("plan.json", plan);
    batch.add("snapshot.json", snapshot);
    Session::new(batch.finish())
}

fn shop_with(edit: impl FnOnce(&mut Vec<Value>)) -> Session {
    let mut snapshot: Value =
        serde_json::from_slice(&support::read(support::root().join("www/shop-snapshot.json"))).unwrap();
    edit(snapshot["items"].as_array_mut().unwrap());
    play(&case_bytes("machine-type-v7"), snapshot.to_string().as_bytes())
}

fn shop() -> Session {
    shop_with(|_| {})
}

fn is_of(item: &Value, app: &str) -> bool {
    item["metadata"]["labels"]["app"] == app
}

/// The plan and the snapshot of each observed drain.
fn drains() -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut drains = Vec::new();
    for entry in support::root().join("tests/drains/cases").read_dir().unwrap() {
        let folder = entry.unwrap().path();
        let observed: Value = serde_json::from_slice(&support::read(folder.join("observed.json"))).unwrap();
        let plan = support::read(folder.join(observed["plan"].as_str().unwrap()));
        drains.push((plan, support::read(folder.join("snapshot.json"))));
    }
    drains
}

fn panel(detail: &Detail) -> Option<&WorkloadsPanel> {
    detail.workloads.as_ref().or_else(|| detail.rollout.as_ref()?.workloads.as_ref())
}

fn chart(detail: &Detail) -> Option<&WaveChart> {
    match detail.rollout.as_ref()?.drawing.as_ref()? {
        Drawing::Waves(chart) => Some(chart),
        Drawing::Phases(_) => None,
    }
}

fn line<'a>(panel: &'a WorkloadsPanel, name: &str) -> &'a WorkloadLine {
    panel.troubled.iter().find(|line| line.name == name).unwrap()
}

fn levels(lane: &Lane) -> Vec<u32> {
    lane.levels.iter().map(|level| level.ready).collect()
}

#[test]
fn the_example_has_a_lane_for_each_kind_of_trouble_and_folds_the_rest() {
    let mut session = shop();
    let detail = session.start().detail.unwrap();
    let (panel, chart) = (panel(&detail).unwrap(), chart(&detail).unwrap());
    let lane = |name| line(panel, name).lane.as_ref().unwrap();
    assert_eq!(levels(lane("search/indexer")), [4, 3, 3, 2, 2, 1, 1, 0, 0]);
    assert_eq!(lane("search/indexer").outage.unwrap().minutes.max, chart.axis.length_minutes);
    assert_eq!(levels(lane("shop/cart-redis")), [1, 0, 1]);
    assert!(!line(panel, "search/indexer").remedies.is_empty());

    // Six waves of ten minutes, and an hour for each of the ledger's three pods.
    assert_eq!((chart.minutes(), chart.held_waves), (240, 3));
    let held = chart.waves.iter().filter(|wave| wave.held_minutes > 0).map(|wave| wave.hold());
    assert!(held.eq(lane("payments/ledger").holds.iter().map(|span| span.minutes)));
    assert_eq!(figure(detail.rollout.as_ref().unwrap(), "Of that, held by budgets"), "3 h");

    assert_eq!(panel.folds[0].title, "5 other workloads keep serving");
    assert!(panel.note.contains("one order of nodes"));
    let snapshots = &session.overview().snapshots;
    assert_eq!((snapshots.listed[0].note.as_str(), &snapshots.invitation), ("12 min before the plan", &None));
}

#[test]
fn every_workload_is_listed_once_and_no_lane_is_surer_than_its_answers() {
    let (mut lanes, mut maybes, mut without_a_chart) = (0, 0, 0);
    for (plan, snapshot) in drains() {
        let mut session = play(&plan, &snapshot);
        session.start();
        let report = session.results().plans[0].clone();
        let workloads = report.workloads.unwrap();
        let mut listed = 0;
        for resource in &report.resources {
            let detail = detail_after(&mut session, Command::ShowAddress(resource.address.clone()));
            let Some(panel) = panel(&detail) else { continue };
            listed += panel.troubled.len();
            listed += panel.folds.iter().map(|fold| fold.lines.len() + fold.left_out).sum::<usize>();
            for line in &panel.troubled {
                let workload =
                    workloads.iter().find(|it| format!("{}/{}", it.namespace, it.name) == line.name);
                let workload = workload.unwrap();
                assert_eq!(line.outcome, workload.outcome);
                let Some(lane) = &line.lane else {
                    without_a_chart += usize::from(chart(&detail).is_none());
                    continue;
                };
                lanes += 1;
                let down = workload.down.max(workload.lost);
                maybes += usize::from(down == Answer::Maybe);
                assert_eq!(levels(lane).contains(&0), down == Answer::Yes, "{}", line.name);
                let is_certain = (down != Answer::No).then_some(down == Answer::Yes);
                assert_eq!(lane.outage.map(|span| span.is_certain), is_certain, "{}", line.name);
                let stays_down =
                    workload.outcome == "Goes down and stays down" || workload.lost == Answer::Yes;
                assert_eq!(levels(lane).last() == Some(&0), stays_down, "{}", line.name);
                assert_eq!(lane.holds.iter().any(|span| span.is_certain), workload.blocked == Answer::Yes);
                assert!(lane.levels.is_sorted_by_key(|level| level.minute));
            }
        }
        assert_eq!(listed, workloads.len());
    }
    assert!(lanes > 20 && maybes > 2 && without_a_chart > 20, "{lanes} {maybes} {without_a_chart}");
}

/// Three nodes of the pool `web`. The first runs the one pod of `shop/cart`.
fn three_nodes(pool_label: &str) -> Value {
    let ready = json!([{"type": "Ready", "status": "True"}]);
    let mut items = Vec::new();
    for name in ["node-0", "node-1", "node-2"] {
        items.push(json!({
            "apiVersion": "v1", "kind": "Node", "spec": {},
            "metadata": {"name": name, "labels": {pool_label: "web"}},
            "status": {"conditions": ready, "allocatable": {"cpu": "4", "memory": "16Gi", "pods": "30"}},
        }));
    }
    let owner = json!({"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "cart", "controller": true});
    items.push(json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": "cart-0", "namespace": "shop", "ownerReferences": [owner]},
        "spec": {"nodeName": "node-0", "containers": [{"name": "cart"}]},
        "status": {"phase": "Running", "conditions": ready},
    }));
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

#[test]
fn an_eks_or_aks_roll_has_lanes_too() {
    let group = |version: &str| {
        json!({
            "id": "prod:web", "cluster_name": "prod", "node_group_name": "web", "release_version": version,
            "scaling_config": [{"desired_size": 3, "min_size": 3, "max_size": 3}],
            "subnet_ids": ["a"], "update_config": [{"max_unavailable": 1}],
        })
    };
    let pool = |version: &str| {
        json!({
            "name": "web", "orchestrator_version": version, "node_count": 3, "auto_scaling_enabled": false,
            "upgrade_settings": [{"max_surge": "1"}],
        })
    };
    let eks = update("aws_eks_node_group.web", group("1"), group("2"));
    let aks = update("azurerm_kubernetes_cluster_node_pool.web", pool("1.32"), pool("1.33"));
    for (change, label) in [(eks, "eks.amazonaws.com/nodegroup"), (aks, "kubernetes.azure.com/agentpool")] {
        let mut session = play(&plan(json!([change])), three_nodes(label).to_string().as_bytes());
        let detail = session.start().detail.unwrap();
        let chart = chart(&detail).expect(label);
        let lane = line(panel(&detail).expect(label), "shop/cart").lane.as_ref().expect(label);
        assert_eq!(chart.wave_count, 3, "{label}");
        assert_eq!(levels(lane), [1, 0, 1], "{label}");
        let outage = lane.outage.expect(label);
        assert!(outage.is_certain, "{label}");
        assert_eq!(outage.minutes, chart.waves[0].drain(), "{label}");
    }
}

#[test]
fn a_trial_plays_the_workloads_again() {
    // The pods of `query` are on the two nodes of one zone, and no budget guards them.
    let mut session = shop_with(|items| {
        items.retain(|item| item["metadata"]["name"] != "query");
        let nodes = [items[0]["metadata"]["name"].clone(), items[1]["metadata"]["name"].clone()];
        for (pod, node) in items.iter_mut().filter(|item| is_of(item, "query")).zip(nodes) {
            pod["spec"]["nodeName"] = node;
        }
        // Two pods of `ledger` share the last zone.
        let last_node = items[5]["metadata"]["name"].clone();
        items.iter_mut().find(|item| is_of(item, "ledger")).unwrap()["spec"]["nodeName"] = last_node;
    });
    let planned = session.start().detail.unwrap().rollout.unwrap();
    let goes_down = |panel: &WorkloadsPanel| {
        let query = panel.troubled.iter().find(|line| line.name == "search/query");
        query.is_some_and(|line| levels(line.lane.as_ref().unwrap()).contains(&0))
    };
    assert!(!goes_down(planned.workloads.as_ref().unwrap()));
    assert_eq!(figure(&planned, "Of that, held by budgets"), "3 h");

    let tried = try_setting(&mut session, Setting::MaxUnavailable, "1");
    assert!(goes_down(tried.workloads.as_ref().unwrap()));
    assert_eq!(figure(&tried, "Of that, held by budgets"), "2 h");
    assert_eq!(try_setting(&mut session, Setting::MaxUnavailable, "0"), planned);
}

#[test]
fn thousands_of_workloads_are_counted_and_not_sent() {
    let mut session = shop_with(|items| {
        let pod = items.iter().find(|item| is_of(item, "cart-redis")).unwrap().clone();
        for number in 0..2000 {
            let mut pod = pod.clone();
            pod["metadata"]["name"] = json!(format!("single-{number}-0"));
            pod["metadata"]["ownerReferences"][0]["name"] = json!(format!("single-{number}"));
            items.push(pod);
        }
    });
    let update = session.start();
    assert!(serde_json::to_string(&(session.overview(), &update)).unwrap().len() < 150_000);
    let workloads = session.results().plans[0].workloads.as_ref().unwrap();
    let troubled = workloads.iter().filter(|workload| workload.severity >= Severity::Caution).count();
    let panel = panel(update.detail.as_ref().unwrap()).unwrap();
    assert!(troubled > 2000);
    assert_eq!(panel.troubled.len() + panel.folds[0].lines.len() + panel.folds[0].left_out, troubled);
}

#[test]
fn the_page_says_when_nothing_goes_down() {
    let troubled = ["indexer", "cart-redis", "ledger"];
    let session = shop_with(|items| items.retain(|item| !troubled.iter().any(|app| is_of(item, app))));
    assert!(
        session.overview().snapshots.summary.starts_with("Nothing goes down: all 5 workloads keep serving.")
    );
}

#[test]
fn a_snapshot_is_invited_only_where_it_would_tell_more() {
    assert!(open_case("surge").overview().snapshots.invitation.is_some());
    assert!(open_case("no-changes").overview().snapshots.invitation.is_none());
    let fleet = super::open_fleet(&[case_bytes("surge"), case_bytes("image-type")]);
    assert!(fleet.overview().snapshots.invitation.is_none());

    let snapshot = support::read(support::root().join("www/shop-snapshot.json"));
    let of_another_cluster = play(&case_bytes("image-type"), &snapshot);
    let snapshots = &of_another_cluster.overview().snapshots;
    assert_eq!(snapshots.listed[0].note, "not used");
    assert!(snapshots.invitation.is_some() && snapshots.summary.is_empty());
}

#[test]
fn the_page_gives_the_command_for_a_snapshot_once() {
    let fleet = super::open_fleet(&[case_bytes("surge"), case_bytes("image-type")]);
    for session in [open_case("surge"), fleet] {
        let overview = session.overview();
        let mut texts: Vec<String> = overview.review.basis.iter().map(|it| it.text_and_advice()).collect();
        texts.extend(overview.snapshots.invitation.clone());
        assert_eq!(texts.concat().matches("kubectl get").count(), 1);
        assert!(texts.iter().any(|text| text.starts_with("Not checked.")));
    }
}

#[test]
fn a_snapshot_that_is_added_to_a_link_gives_the_same_workloads_as_with_the_plan() {
    for (plan, snapshot) in drains() {
        let pack = nodequake::internal::input::read("plan.json", &plan).unwrap();
        let options = LinkOptions { viewer_url: "", budget: pack::DEFAULT_BUDGET, minimal: false };
        let link = pack::link(&pack, &options).url;
        assert!(link.starts_with("#v1."));
        let workloads = |input: &[u8]| play(input, &snapshot).report().plans[0].workloads.clone().unwrap();
        assert_eq!(workloads(link.as_bytes()), workloads(&plan));
    }
}
