//! Search, filters and the way from finding to finding.

use nodequake::internal::input::Batch;
use nodequake::internal::view::{Command, RowKind, Session, Setting};
use serde_json::{Value, json};

use super::{case_bytes, open, open_case, open_fleet, plan, titles, try_setting, update};

fn bindings() -> Session {
    let binding = |role: &str, team: &str, members: u32| json!({"role": role, "labels": {"team": team, "tier": "gold"}, "size": members, "sets": members});
    open(&plan(json!([
        update("a_binding.first", binding("roles/viewer", "core", 1), binding("roles/viewer", "payments", 2)),
        update("a_binding.second", binding("roles/editor", "core", 1), binding("roles/editor", "core", 2)),
    ])))
}

fn found(session: &mut Session, query: &str) -> Vec<String> {
    let rows = session.run(Command::Search(query.into())).frame.rows;
    rows.into_iter().filter_map(|row| row.address).collect()
}

#[test]
fn a_search_hides_no_line_of_what_it_finds() {
    let rows = bindings().run(Command::Search("first sets".into())).frame.rows;
    let lines: Vec<_> = rows[1..].iter().map(|row| (row.title.as_str(), row.is_found)).collect();
    assert_eq!(lines, [("sets", true), ("labels.team", false), ("size", false)]);
}

#[test]
fn a_search_finds_unchanged_values_and_pasted_lines() {
    let mut session = bindings();
    for query in [
        "roles/viewer",
        r#"team = "payments""#,
        r#"      ~ "team" = "core" -> "payments" # forces replacement"#,
        r#"role = "roles/viewer""#,
        "  # a_binding.first will be updated in-place",
        // The other resource has this label too, but does not change it.
        "team",
    ] {
        assert_eq!(found(&mut session, query), ["a_binding.first"], "{query}");
    }
    assert_eq!(found(&mut open_case("machine-type-v7"), "prod").len(), 1);
}

#[test]
fn a_large_plan_gets_ready_for_a_search_a_little_at_a_time() {
    assert!(!bindings().start().should_prepare_search);
    let change = |number: usize| {
        let values = |size: u32| json!({"owner": format!("Team-{number}."), "size": size});
        update(&format!("a_widget.w{number}"), values(1), values(2))
    };
    let large = plan((0..2500).map(change).collect());
    for steps in [1, 3] {
        let mut session = open(&large);
        let first = session.start();
        assert!(first.should_prepare_search);
        for step in 1..=steps {
            let update = session.run(Command::PrepareSearch);
            assert_eq!((update.should_prepare_search, &update.frame), (step < 3, &first.frame));
        }
        assert_eq!(found(&mut session, "team-2499."), ["a_widget.w2499"]);
    }
}

fn deletion(address: &str, before: Value) -> Value {
    json!({"address": address, "change": {"actions": ["delete"], "before": before, "after": null}})
}

#[test]
fn a_filter_shows_and_counts_every_row_with_its_label() {
    let database = |name: &str, is_protected: bool| {
        let values = json!({"name": name, "deletion_protection": is_protected});
        deletion(&format!("google_sql_database_instance.{name}"), values)
    };
    let mut session = open(&plan(json!([database("a", false), database("b", false), database("c", true)])));
    let effects = session.start().frame.counts.effects;
    for (label, rows) in [("Data lost", 3), ("Downtime", 3), ("Apply will fail", 1)] {
        let effect = effects.iter().find(|effect| effect.label.text == label).expect(label);
        let frame = session.run(Command::ToggleEffect(effect.label.clone())).frame;
        assert_eq!((effect.count, frame.counts.shown_resources), (rows, rows), "{label}");
        session.run(Command::ClearFilter);
    }
    let facts = &session.overview().review.facts;
    assert_eq!(facts.iter().find(|fact| fact.label == "Data lost").unwrap().value, "3 resources");
}

#[test]
fn the_findings_are_numbered_while_the_reader_goes_through_them() {
    let mut session = open_case("multi-attr");
    session.start();
    let stop = session.run(Command::NextFinding).frame.stop.unwrap();
    assert_eq!((stop.number, stop.total), (2, session.results().groups.len()));
    assert_eq!(session.run(Command::PreviousFinding).frame.stop.unwrap().number, 1);
}

#[test]
fn a_fleets_headline_names_the_kind_of_thing_and_its_workspace() {
    let bucket = deletion("google_storage_bucket.old", json!({"name": "deleted", "force_destroy": true}));
    let session = open_fleet(&[case_bytes("labels-only"), plan(json!([bucket]))]);
    let review = &session.overview().review;
    assert!(review.headline.ends_with(", in `ws-1`"), "{}", review.headline);
    assert!(review.headline.contains("storage bucket `deleted`"), "{}", review.headline);
    assert_eq!(review.problems[0].workspaces(), "`ws-1`");
}

#[test]
fn a_download_is_called_after_its_cluster() {
    let mut batch = Batch::default();
    for name in ["plan (11).json", "staging.json"] {
        batch.add(name, &case_bytes("pool-destroy"));
    }
    let mut frame = Session::new(batch.finish()).start().frame;
    frame.rows.retain(|row| row.kind == RowKind::Group);
    assert_eq!(titles(&frame), ["prod · plan (11).json", "staging.json"]);
}

#[test]
fn a_failed_plan_is_mended_first() {
    let bucket = deletion("google_storage_bucket.old", json!({"name": "old", "force_destroy": true}));
    let plan = json!({"format_version": "1.2", "errored": true, "resource_changes": [bucket]});
    let session = open(plan.to_string().as_bytes());
    assert!(session.overview().review.problems[0].fix.title.starts_with("Fix the error"));
}

#[test]
fn a_trial_has_the_fields_and_limits_of_its_platform_and_is_kept() {
    let group = |version: &str| {
        json!({
            "cluster_name": "prod", "node_group_name": "web", "release_version": version, "subnet_ids": ["a"],
            "scaling_config": [{"desired_size": 6}], "update_config": [{"max_unavailable": 2}],
        })
    };
    let pool = |version: &str| {
        json!({
            "name": "system", "mode": "System", "orchestrator_version": version, "node_count": 3,
            "auto_scaling_enabled": false, "upgrade_settings": [{"max_surge": "1"}],
        })
    };
    let (eks, aks) = ("aws_eks_node_group.web", "azurerm_kubernetes_cluster_node_pool.system");
    let mut session =
        open(&plan(json!([update(eks, group("1"), group("2")), update(aks, pool("1.32"), pool("1.33"))])));
    session.start();
    let fields = |session: &mut Session, address: &str| {
        let panel = session.run(Command::ShowAddress(address.into())).detail.unwrap().rollout.unwrap();
        assert_eq!(panel.fields.len(), 3);
        (panel.fields[0].setting, panel.fields[0].text.clone())
    };
    assert_eq!(fields(&mut session, eks), (Setting::MaxUnavailable, "2".into()));
    assert!(
        try_setting(&mut session, Setting::MaxUnavailable, "200").trial_error.unwrap().contains("1 to 100")
    );
    assert!(try_setting(&mut session, Setting::MaxUnavailable, "3").is_trial);

    assert_eq!(fields(&mut session, aks), (Setting::MaxSurge, "1".into()));
    assert!(try_setting(&mut session, Setting::MaxSurge, "0").trial_error.is_some());
    assert_eq!(fields(&mut session, eks), (Setting::MaxUnavailable, "3".into()));

    let mut gke = open_case("machine-type-v7");
    gke.start();
    assert!(try_setting(&mut gke, Setting::MaxSurge, "100").is_trial);
    assert!(try_setting(&mut gke, Setting::MaxUnavailable, "1").trial_error.is_some());
}
