//! The review that the page, the comment and the terminal share.

mod support;

use nodequake::internal::analysis::Results;
use nodequake::internal::words::real_effect;
use nodequake::internal::words::review::{Avoidable, Question, Review};
use nodequake::report::{Impact, Severity, Status};
use serde_json::{Value, json};

fn review(case: &str) -> Review {
    Review::of(&support::case_results(case, "plan.json"))
}

fn fleet(cases: &[&str]) -> Results {
    support::results(cases.iter().map(|case| (*case, support::read(support::case_file(case, "plan.json")))))
}

fn report_of(entries: Vec<Value>) -> Results {
    let plan = json!({"format_version": "1.2", "resource_changes": entries});
    support::results_of("plan.json", plan.to_string().as_bytes())
}

fn avoidable(review: &Review) -> Option<Avoidable> {
    review.facts.iter().find_map(|fact| match fact.question {
        Question::CanItBeAvoided(answer) => Some(answer),
        _ => None,
    })
}

#[test]
fn every_review_is_short_and_survives_the_trip_to_the_page() {
    for case in support::cases() {
        let report = support::case_results(&case, "plan.json");
        let review = Review::of(&report);
        let longest = if review.standing.impact > Impact::ResourceDestroyed { 80 } else { 130 };
        assert!(review.headline.replace('`', "").chars().count() <= longest, "{case}: {}", review.headline);
        assert!(review.facts.len() <= 4, "{case}");
        assert!(report.severity < Severity::Caution || !review.problems.is_empty(), "{case}");
        assert_eq!(review.place.incomplete.is_some(), report.plans[0].status != Status::Complete, "{case}");
        let sent = serde_json::to_string(&review).unwrap();
        assert_eq!(serde_json::from_str::<Review>(&sent).unwrap(), review);
    }
}

#[test]
fn a_roll_and_its_timeout_are_one_problem() {
    let review = review("gpu-spot-roll");
    let [problem] = review.problems.as_slice() else { panic!("{:#?}", review.problems) };
    assert!(problem.claims.iter().any(|claim| claim.rule == "gke-roll-timeout"));
    assert!(problem.fix.variants[0].code.as_ref().unwrap().contains("timeouts"));
    assert!(!problem.other_ways.is_empty());
    assert_eq!(avoidable(&review), Some(Avoidable::Partly));
    assert!(review.then.unwrap().starts_with("the apply has time to finish, but "));
}

#[test]
fn only_what_nobody_asked_for_can_be_avoided_entirely() {
    for case in ["keepers-autoscaled", "module-renamed", "legacy-endpoints", "auto-upgraded-pin"] {
        assert_eq!(avoidable(&review(case)), Some(Avoidable::Entirely), "{case}");
    }
    assert_eq!(avoidable(&review("keepers-mixed")), Some(Avoidable::Partly));
    for case in ["keepers-real-change", "cluster-replace", "autoscaled-uneven"] {
        assert_eq!(avoidable(&review(case)), Some(Avoidable::No), "{case}");
        assert_eq!(review(case).then, None, "{case}");
    }
    assert_eq!(avoidable(&review("labels-only")), None);
}

#[test]
fn a_cluster_and_the_pools_that_go_with_it_are_one_problem() {
    let review = review("cluster-replace");
    assert_eq!(review.headline, "Cluster `prod` is destroyed");
    assert_eq!(review.place.cluster.as_deref(), Some("prod"));
    assert_eq!(review.problems.len(), 1);
    assert_eq!(review.problems[0].resources.len(), 2);
}

#[test]
fn what_is_not_known_never_reads_as_safe() {
    assert_eq!(
        Review::of(&fleet(&["labels-only", "errored"])).place.incomplete.unwrap(),
        "Incomplete: 1 plan failed"
    );
    assert!(review("errored").headline.to_lowercase().contains("the plan failed"));
    let calm = support::read(support::case_file("labels-only", "plan.json"));
    let unread = Review::of(&support::results([("a", calm), ("b", b"{".to_vec())]));
    assert_eq!(unread.headline, "1 input could not be read, so the full effect is not known");
    assert_eq!(unread.problems[0].badge.text, "Input not read");
    let change = json!({"actions": ["update"], "before": {"size": 1}, "after": {"size": 2}});
    let unassessed = report_of(vec![json!({"address": "acme_widget.a", "change": change})]);
    assert!(Review::of(&unassessed).byline().starts_with("Effect not assessed"));
}

fn deletion(number: usize) -> Value {
    let before =
        json!({"name": format!("prod-{number}"), "etag": "x", "location": "EU", "size": 200, "tier": ""});
    let change = json!({"actions": ["delete"], "before": before, "after": null});
    json!({"address": format!("acme_widget.w{number}"), "change": change})
}

#[test]
fn a_deletion_shows_what_is_deleted() {
    let report = report_of(vec![deletion(0)]);
    let resource = &report.plans[0].resources[0];
    let paths: Vec<&str> = resource.diff().edits().iter().map(|change| change.path.as_str()).collect();
    assert_eq!(paths, ["name", "size", "location"]);
    assert_eq!(real_effect(resource).detail, "`prod-0`");
    assert_eq!(Review::of(&report).headline, "Widget `prod-0` is destroyed");
    assert!(resource.changes.leaves.is_empty());
}

#[test]
fn a_review_stays_small_and_says_what_it_leaves_out() {
    let report = report_of((0..2000).map(deletion).collect());
    let review = Review::of(&report);
    let problem = &review.problems[0];
    assert_eq!(problem.resources.len() + problem.resources_left_out, 2000);
    assert!(serde_json::to_string(&review).unwrap().len() < 10_000);
    assert_eq!(Review::in_full(&report).problems[0].resources.len(), 2000);
}

#[test]
fn a_saved_summary_names_every_resource() {
    use nodequake::internal::{analysis, input, render};
    let change = json!({"actions": ["update"], "before": {"size": 1}, "after": {"size": "<b>"}});
    let entries = [deletion(0), json!({"address": "acme_widget.quiet", "change": change})];
    let plan = json!({"format_version": "1.2", "resource_changes": entries}).to_string();
    let pack = input::read("plan.json", plan.as_bytes()).unwrap();
    let page = render::html::page("<!--report--><!--/report-->", &pack, &analysis::results(&pack)).unwrap();
    let parts = ["<code>prod-0</code> is destroyed", "Before you apply", "acme_widget.quiet", "&lt;b&gt;"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted(), "{page}");
}

fn cluster_network() -> Value {
    let file = support::root().join("tests/rules/services/plans/cluster-network/plan.json");
    serde_json::from_slice(&support::read(file)).unwrap()
}

#[test]
fn data_that_is_lost_before_the_apply_fails_is_not_held_back() {
    let report = support::results_of("plan.json", cluster_network().to_string().as_bytes());
    assert_eq!(Review::of(&report).headline, "The data in 4 resources is lost, and the apply fails");
}

#[test]
fn a_longer_timeout_does_not_promise_an_apply_that_fails_elsewhere() {
    let review = Review::of(&fleet(&["gpu-spot-roll", "cluster-replace-protected"]));
    let then = review.then.unwrap();
    assert!(then.starts_with("the apply is still expected to fail, and "), "{then}");
}

#[test]
fn the_report_and_its_review_have_one_headline_that_names_every_gap() {
    let errored = support::read(support::case_file("errored", "plan.json"));
    let report = support::results([("a", errored), ("b", b"{".to_vec())]);
    assert!(report.headline.ends_with("1 plan failed and 1 input could not be read"), "{}", report.headline);
    assert!(report.plans[0].headline.ends_with("the plan failed"));
    assert_eq!(Review::of(&report).headline, report.headline);
}

#[test]
fn a_later_roll_says_when_it_comes() {
    let when = &review("cluster-settings").facts[0];
    assert!(when.label == "When" && when.value.starts_with("At the next maintenance window"), "{when:?}");
}
