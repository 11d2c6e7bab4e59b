//! Follows applies of tests/plans/surge that Terraform and OpenTofu made against the generator's mock. That plan
//! rolls 12 nodes in 6 waves, with a timeout of an hour.

use crate::harness::{Folder, VIEWER, fixture};
use crate::support::{self, case_results, read, root};
use nodequake::internal::analysis::{Results, Standing};
use nodequake::internal::follow::{Follower, Measured};
use nodequake::internal::input::{Batch, Live};
use nodequake::internal::pack::{self, LinkOptions, Pack};
use nodequake::internal::view::{Label, Session, Tone};
use nodequake::internal::words::live::status;
use nodequake::internal::words::review::Review;
use nodequake::internal::{analysis, render};
use nodequake::report::{Ending, Severity};
use serde_json::{Value, json};

pub fn recorded(name: &str) -> String {
    String::from_utf8(read(root().join(format!("tests/cli/applies/{name}.jsonl")))).unwrap()
}

pub fn snapshot() -> Value {
    serde_json::from_slice(&read(root().join("tests/drains/cases/roll-budgets/snapshot.json"))).unwrap()
}

/// An apply whose Terraform has just begun on the pool.
struct Apply {
    pack: Pack,
    before: Results,
    live: Live,
    follower: Follower,
    cluster: Value,
}

impl Apply {
    fn begin(plan: &[u8]) -> Self {
        let mut batch = Batch::default();
        batch.add("tfplan", plan);
        batch.add("cluster", snapshot().to_string().as_bytes());
        let finished = batch.finish_with_files();
        let (pack, live) = (finished.pack, finished.live.unwrap());
        let follower = Follower::new(pack.plans[0].clone(), &pack.snapshots);
        let mut apply = Self { before: analysis::results(&pack), pack, live, follower, cluster: snapshot() };
        apply.hear(0, recorded("complete").lines().take(3));
        apply
    }

    fn of_roll() -> Self {
        Self::begin(&fixture("surge", "plan.json"))
    }

    fn hear<'a>(&mut self, minute: u32, lines: impl Iterator<Item = &'a str>) {
        for line in lines {
            self.follower.hear(minute * 60, &self.live.event(line.as_bytes()));
        }
    }

    fn each(&mut self, kind: &str, name: &str) -> impl Iterator<Item = &mut Value> {
        let items = self.cluster["items"].as_array_mut().unwrap().iter_mut();
        items.filter(move |it| it["kind"] == kind && it["metadata"]["name"].as_str().unwrap().contains(name))
    }

    /// The nodes keep their names, as they do where a roll does not surge.
    fn recreate(&mut self, nodes: std::ops::Range<usize>) {
        for node in self.each("Node", "").take(nodes.end).skip(nodes.start) {
            node["metadata"]["uid"] = json!(format!("{}-new", node["metadata"]["uid"]));
            node["spec"]["unschedulable"] = json!(false);
        }
    }

    fn cordon(&mut self, name: &str) {
        self.each("Node", name).next().unwrap()["spec"]["unschedulable"] = json!(true);
    }

    /// What the screen shows after a look at the cluster.
    fn look(&mut self, minute: u32) -> String {
        let snapshot = self.live.snapshot(Ok(self.cluster.to_string().into()));
        self.follower.see(minute * 60, "cluster", snapshot);
        let lines = status(&self.follower, &self.before.plans[0], minute * 60);
        lines.into_iter().map(|line| line.text + "\n").collect()
    }

    fn end(mut self, name: &str) -> (Pack, Results) {
        self.hear(60, recorded(name).lines().skip(3));
        self.pack.plans = vec![self.follower.finish(name == "complete")];
        let report = analysis::results(&self.pack);
        (self.pack, report)
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

fn first_badge(report: &Results) -> String {
    Standing::of_results(report).badges().remove(0).text
}

fn outcome(report: &Results) -> String {
    let options = render::terminal::Options { width: 1000, colour: false, all: false };
    crate::harness::unwrapped(&render::terminal::render_outcome(report, &options))
}

#[test]
fn the_estimate_follows_the_waves_and_the_waves_are_learnt_even_from_a_timeout() {
    let mut apply = Apply::of_roll();
    assert_has(&apply.look(2), "`general`: 0 of 12 nodes replaced");
    apply.recreate(0..3);
    apply.look(22);
    apply.recreate(3..4);
    let shown = apply.look(42);
    assert_has(&shown, "4 of 12 nodes replaced");
    assert_has(&shown, "left at this pace, but Terraform times out in 18 min");

    let (_, report) = apply.end("timed-out");
    assert_has(&outcome(&report), "GKE carries on with the call that it was sent");
    assert_has(&outcome(&report), "4 of 12 old nodes had gone");
    let mut measured = Measured::default();
    measured.learn(&report.plans[0]);
    assert_has(&measured.to_json(), " 1200\n");
}

#[test]
fn without_a_cluster_the_estimate_runs_down_and_then_says_so() {
    let (mut apply, plan) = (Apply::of_roll(), case_results("surge", "plan.json").plans.remove(0));
    apply.follower.watches.clear();
    let at = |minute: u32| status(&apply.follower, &plan, minute * 60).remove(1).text;
    assert_eq!(at(10), "`general`: 14 to 50 min left; Terraform times out in 50 min");
    assert_eq!(at(61), "`general`: it should have ended by now; Terraform times out in 0 min");
}

#[test]
fn a_budget_that_holds_a_node_is_named_with_its_time_which_is_no_part_of_a_wave() {
    let mut apply = Apply::of_roll();
    apply.cordon("8302");
    apply.cordon("2d3e");
    apply.look(1);
    let shown = apply.look(31);
    assert_has(&shown, "Draining `gke-prod-general-48ab03f5-8302`\n");
    assert_has(&shown, "2d3e`, held for 30m0s by the budgets `shop/min-67`, `shop/min-above-replicas`");
    assert!(!shown.contains("max-1-percent"), "{shown}");

    apply.recreate(3..5);
    assert!(!apply.look(36).contains("Draining"));
    let mut measured = Measured::default();
    measured.learn(&apply.end("interrupted").1.plans[0]);
    assert_has(&measured.to_json(), " 360\n");
}

#[test]
fn workloads_that_go_down_are_shown_and_one_that_was_not_predicted_is_a_surprise() {
    let mut apply = Apply::of_roll();
    let healthy = apply.cluster.clone();
    for name in ["single-max-30", "min-66"] {
        for pod in apply.each("Pod", name) {
            pod["spec"]["nodeName"] = Value::Null;
        }
    }
    let shown = apply.look(5);
    assert_has(&shown, "No ready pod: `shop/min-66` and `shop/single-max-30`");
    assert_has(&shown, "Pods with nowhere to land: `shop/min-66` and `shop/single-max-30`");
    apply.cluster = healthy;
    apply.recreate(0..12);
    assert_has(&apply.look(30), "Every workload has a ready pod again");

    let (pack, report) = apply.end("complete");
    assert_eq!(report.headline, "Applied, with 1 surprise");
    assert_has(&outcome(&report), "Old nodes gone: 12 of 12");
    assert_has(&outcome(&report), "(`shop/min-66` had no ready pod)");
    assert_eq!(first_badge(&report), "Workloads in trouble");

    let link = pack::link(&pack, &LinkOptions { viewer_url: VIEWER, budget: 100_000, minimal: true });
    assert_eq!(outcome(&support::results_of("link", link.url.as_bytes())), outcome(&report));
}

#[test]
fn a_roll_that_was_not_predicted_is_never_calm() {
    let mut plan: Value = serde_json::from_slice(&fixture("surge", "plan.json")).unwrap();
    let pool = &mut plan["resource_changes"][1]["change"];
    pool["after"]["version"] = pool["before"]["version"].clone();
    pool["after"]["upgrade_settings"][0]["max_surge"] = json!(3);
    let mut apply = Apply::begin(plan.to_string().as_bytes());
    assert_eq!(apply.before.severity, Severity::Calm);
    apply.recreate(0..12);
    apply.look(30);
    let (_, report) = apply.end("complete");
    assert_eq!(report.severity, Severity::Caution);
    assert_has(&outcome(&report), "Every node of `general` was replaced or removed");
    assert_eq!(first_badge(&report), "Nodes went unforeseen");
}

fn page_after(log: &str) -> Session {
    let mut batch = Batch::default();
    batch.add("plan.json", &fixture("surge", "plan.json"));
    batch.add("apply.jsonl", recorded(log).as_bytes());
    Session::new(batch.finish())
}

#[test]
fn the_page_never_draws_an_apply_that_went_wrong_as_its_plan_foretold() {
    for (log, tone) in [("complete", Tone::Churn), ("failed", Tone::Failure), ("timed-out", Tone::Failure)] {
        assert_eq!(page_after(log).overview().tone, tone, "{log}");
    }
}

#[test]
fn the_row_of_a_resource_that_failed_says_so_before_its_effect() {
    for (log, first) in
        [("failed", "Apply failed"), ("timed-out", "Apply timed out"), ("interrupted", "Apply not finished")]
    {
        let labels = page_after(log).start().frame.cursor.unwrap().labels;
        assert_eq!(labels, [Label::new(Tone::Failure, first), Label::new(Tone::Churn, "Nodes recreated")]);
        let folder = Folder::of("surge").with("apply.log", recorded(log));
        for format in ["text", "markdown"] {
            folder.run(&format!("explain . --format {format}")).says(&format!("{first} · Nodes recreated"));
        }
    }
    assert_eq!(page_after("complete").start().frame.cursor.unwrap().labels.len(), 1);
}

#[test]
fn an_apply_whose_log_stops_early_is_labelled_so() {
    let log = recorded("complete");
    let (begun, _) = log.split_at(log[..log.find("apply_complete").unwrap()].rfind('\n').unwrap());
    let inputs = [("plan.json", fixture("surge", "plan.json")), ("apply.jsonl", begun.into())];
    assert_eq!(first_badge(&support::results(inputs)), "Apply not finished");
}

#[test]
fn a_change_that_goes_on_without_terraform_gets_no_advice_for_before_the_apply() {
    let steps = |log| -> Vec<String> {
        page_after(log).overview().review.problems.iter().map(|problem| problem.fix.title.clone()).collect()
    };
    assert_eq!(steps("timed-out"), ["Let it finish, then plan again"]);
    assert_eq!(steps("interrupted"), ["Let it finish, then plan again"]);
    assert_eq!(steps("failed"), ["Fix the error, then plan again", "Apply it when a roll is acceptable"]);
    let overview = page_after("timed-out").overview().clone();
    assert_eq!(overview.snapshots.invitation, None);
    assert!(overview.review.basis.iter().all(|basis| basis.advice.is_none()));
}

#[test]
fn the_nodes_of_another_cluster_do_not_count_as_replaced() {
    let mut apply = Apply::of_roll();
    apply.cluster =
        serde_json::from_str(&apply.cluster.to_string().replace("gke-prod-", "gke-dev-")).unwrap();
    let shown = apply.look(5);
    assert_has(&shown, "0 of 12 nodes replaced");
    assert_has(&shown, "none of this cluster's nodes");
}

#[test]
fn a_plan_with_its_events_or_its_log_gives_the_outcome() {
    let cut: String = recorded("complete").split_inclusive('\n').take(4).collect();
    let unlisted: String =
        recorded("failed").split_inclusive('\n').filter(|it| !it.contains("planned_change")).collect();
    let text = String::from_utf8(fixture("surge", "apply.txt")).unwrap();
    for (log, ending, headline) in [
        (recorded("complete"), Ending::Complete, "Applied: all 12 nodes of `general` are recreated"),
        (text, Ending::Complete, "Applied: all 12 nodes of `general` are recreated"),
        (recorded("timed-out"), Ending::Failed, "The apply timed out at `general`"),
        (recorded("failed"), Ending::Failed, "The apply failed at `general`"),
        (unlisted, Ending::Failed, "The apply failed at `general`"),
        (recorded("interrupted"), Ending::Interrupted, "The apply was interrupted at `general`"),
        (cut, Ending::Unfinished, "The apply had not ended at `general`"),
    ] {
        let folder = Folder::of("surge").with("apply.log", log);
        for inputs in [".", "apply.log plan.json"] {
            let report = folder.run(&format!("explain {inputs} --format json")).exits(0).report();
            assert_eq!(
                (report.plans[0].apply.as_ref().unwrap().ending, report.headline.as_str()),
                (ending, headline)
            );
            assert_eq!(report.severity == Severity::Danger, ending != Ending::Complete);
        }
        let comment = folder.run("explain . --format markdown").says("Predicted: 24 min to 1 h").out;
        assert!(!comment.contains("Before you apply"), "{comment}");
        assert_eq!(comment.contains("What to do next"), ending != Ending::Complete);
        // A log is no approval.
        folder.run("explain . --fail-on nodes_recreated").exits(2);
    }
}

#[test]
fn a_log_that_may_be_of_either_of_two_plans_or_is_of_neither_is_not_read() {
    let folder = Folder::of("surge")
        .with("dev.json", fixture("surge", "plan.json"))
        .with("prod.json", fixture("surge", "plan.json"))
        .with("other.json", fixture("image-type", "plan.json"))
        .with("prod-apply.log", recorded("failed"))
        .with("run.log", recorded("failed"));
    let report = folder.run("explain dev.json prod.json prod-apply.log --format json").exits(0).report();
    assert!(report.plans[0].apply.is_none() && report.plans[1].apply.is_some());
    for inputs in ["dev.json prod.json run.log", "other.json run.log", "run.log"] {
        folder.run(&format!("explain {inputs}")).exits(1).warns("Give the plan with it");
    }
}

#[test]
fn a_complete_log_that_lacks_a_change_is_a_surprise() {
    let mut plan: Value = serde_json::from_slice(&fixture("surge", "plan.json")).unwrap();
    let other = json!({"address": "a_b.c", "change": {"actions": ["create"], "after": {}}});
    plan["resource_changes"].as_array_mut().unwrap().push(other);
    let inputs = [("plan.json", plan.to_string().into()), ("apply.txt", fixture("surge", "apply.txt"))];
    assert_has(&outcome(&support::results(inputs)), "Terraform logged nothing for `a_b.c`");
}

/// It is from a real control plane, and every later release must open it.
#[test]
fn a_stored_outcome_opens_whole() {
    let report = support::results_of("link", include_bytes!("applies/outcome.link"));
    for part in
        ["Applied: all 12 nodes", "Time: 2m31s", "Old nodes gone: 12 of 12", "(`default/debug-shell`)"]
    {
        assert_has(&outcome(&report), part);
    }
}

#[test]
fn a_change_that_takes_several_applies_lists_them_in_order() {
    let plans =
        ["cluster-replace-protected", "surge-with-image-type"].map(|case| (case, fixture(case, "plan.json")));
    let applies = Review::of(&support::results(plans)).applies;
    let starts = ["Change only `upgrade_settings` (", "If the deletion is meant, turn only", "The rest"];
    assert!(
        applies.len() == 3 && applies.iter().zip(starts).all(|(it, start)| it.starts_with(start)),
        "{applies:?}"
    );
    for format in ["text", "markdown"] {
        let run = Folder::of("surge-with-image-type").run(&format!("explain plan.json --format {format}"));
        run.says("In 2 applies, in this order").says("1. Change only `upgrade_settings`").says("2. The rest");
    }
    assert!(Review::of(&case_results("surge", "plan.json")).applies.is_empty());
}
