//! Every line of rows.txt, wherever its attribute can be written.

use nodequake::report::{Evidence, Impact, Strategy};
use serde_json::{Value, json};

use crate::examples::Example;
use crate::plans::{Entry, cluster, finding, fired, pool, report};

pub struct Row {
    line: &'static str,
    on: &'static str,
    path: &'static str,
    before: Value,
    after: Value,
    impact: &'static str,
    rule: &'static str,
    marks: Vec<&'static str>,
}

fn rows() -> Vec<Row> {
    let parse = |line: &'static str| {
        let words: Vec<&str> = line.split(' ').collect();
        let [on, path, before, after, impact, rule, ref marks @ ..] = words[..] else { panic!("{line}") };
        let (before, after) = (before.parse().unwrap(), after.parse().unwrap());
        Row { line, on, path, before, after, impact, rule, marks: marks.to_vec() }
    };
    include_str!("rows.txt").lines().filter(|line| !line.starts_with('#')).map(parse).collect()
}

impl Row {
    fn has(&self, mark: &str) -> bool {
        self.marks.contains(&mark)
    }

    fn bases(&self) -> Vec<Entry> {
        let autopilot = cluster().set("enable_autopilot", true);
        match self.on {
            "pool" => vec![pool()],
            "standard" => vec![cluster()],
            "autopilot" => vec![autopilot],
            "cluster" => vec![cluster(), autopilot],
            _ => panic!("{}", self.line),
        }
    }

    fn apply(&self, base: Entry, prefix: &str) -> Entry {
        let (path, before, after) =
            (format!("{prefix}{}", self.path), self.before.clone(), self.after.clone());
        if self.impact == "replace" {
            base.force(&path, before, after)
        } else {
            base.edit(&path, before, after)
        }
    }

    fn check(&self, entry: Entry) {
        let (line, plan) = (self.line, report(&[entry]));
        let resource = &plan.resources[0];
        if self.impact == "replace" {
            let is_cluster = resource.address.contains("cluster");
            let impact = if is_cluster { Impact::ClusterDestroyed } else { Impact::PoolDestroyed };
            assert_eq!(resource.impact, impact, "{line}");
            let rule = if is_cluster {
                self.rule.replace("pool-destroyed", "cluster-destroyed")
            } else {
                self.rule.into()
            };
            assert!(fired(&plan).contains(&rule.as_str()), "{line}: {:?}", fired(&plan));
            return;
        }
        assert_eq!(fired(&plan), [self.rule], "{line}");
        assert_eq!(resource.impact.as_str(), self.impact, "{line}");
        assert_eq!(finding(resource, self.rule).evidence == Evidence::Likely, self.has("likely"), "{line}");
        assert_eq!(resource.perpetual, self.has("perpetual"), "{line}");
        assert_eq!(resource.rollout.as_ref().unwrap().steps.is_empty(), self.has("unsent"), "{line}");
        assert!(resource.changes.iter().all(|change| change.annotation.is_some()), "{line}");
    }
}

/// Each line fires its rule, and not when the attribute keeps its value while another changes.
pub fn examples() -> Vec<Example> {
    let example = |row: Row| {
        let base = row.bases().remove(0);
        let other = if row.rule.ends_with("state-only") { "future_setting" } else { "timeouts.create" };
        let kept = base.clone().set(row.path, row.after.clone()).edit(other, "1h", "2h");
        let near_miss = if row.impact == "replace" { kept.force("future_setting", 1, 2) } else { kept };
        (row.rule != "gke-pool-destroyed").then(|| (row.rule, vec![row.apply(base, "")], vec![near_miss]))
    };
    rows().into_iter().filter_map(example).collect()
}

#[test]
fn on_pools_and_on_standard_and_autopilot_clusters() {
    for row in rows() {
        for base in row.bases() {
            row.check(row.apply(base, ""));
        }
    }
}

#[test]
fn in_a_node_pool_block() {
    for mut row in rows().into_iter().filter(|row| row.on == "pool") {
        if row.has("machine") {
            (row.impact, row.rule, row.marks) =
                ("none", "gke-inline-machine-not-sent", vec!["perpetual", "unsent"]);
        }
        row.check(row.apply(cluster().set("master_version", "1.33.1-gke.200"), "node_pool."));
    }
}

#[test]
fn on_the_default_pool() {
    for row in rows().iter().filter(|row| row.on == "pool" && row.path.starts_with("node_config.")) {
        row.check(row.apply(cluster(), ""));
        if row.impact == "nodes_recreated" {
            let title = &row.apply(cluster(), "").report().findings[0].title;
            assert!(title.ends_with("all 6 nodes of `default-pool`"), "{title}");
        }
    }
}

#[test]
fn only_version_image_machine_and_disk_follow_blue_green() {
    for row in rows().iter().filter(|row| row.on == "pool" && row.impact == "nodes_recreated") {
        let base = pool().set("upgrade_settings", json!([{"strategy": "BLUE_GREEN"}]));
        let strategy = row.apply(base, "").report().rollout.unwrap().steps[0].strategy;
        assert_eq!(
            strategy,
            Some(if row.has("surge") { Strategy::Surge } else { Strategy::BlueGreen }),
            "{}",
            row.line
        );
    }
}

/// As a later provider might plan it.
#[test]
fn what_replaces_today_is_unknown_when_planned_in_place() {
    let fixed = |row: &&Row| row.impact == "replace" && !row.has("one-way") && !row.has("unsent-in-place");
    for row in rows().iter().filter(fixed) {
        let entry = row.bases().remove(0).edit(row.path, row.before.clone(), row.after.clone());
        assert_eq!(entry.report().impact, Impact::Unknown, "{}", row.line);
    }
}
