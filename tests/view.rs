//! What the viewer shows, without a browser.

mod support;

use nodequake::internal::input;
use nodequake::internal::roll::{Amount, Counted, Method, Roll, Surge};
use nodequake::internal::view::{
    Command, Grouping, Key, RowKind, Session, Spot, Trial, TrialOutcome, wave_chart,
};
use nodequake::report::{Impact, Range};
use serde_json::json;

fn session(case: &str) -> Session {
    Session::new(input::read(case, &support::read(support::case_file(case, "plan.json"))).unwrap())
}

#[test]
fn every_case_starts_on_its_worst_resource_and_survives_every_command() {
    let keys = [
        Key::End,
        Key::Right,
        Key::Down,
        Key::Left,
        Key::Left,
        Key::OpenSiblings,
        Key::PageUp,
        Key::PageDown,
        Key::Enter,
        Key::NextFinding,
    ];
    for case in support::cases() {
        let mut session = session(&case);
        let start = session.start();
        let (verdict, shown) = (session.report().verdict, start.detail.unwrap().resource);
        assert_eq!(shown.is_some(), !session.report().plans[0].resources.is_empty(), "{case}");
        assert!(shown.is_none_or(|resource| resource.impact == verdict || resource.apply_fails), "{case}");

        let nowhere = Spot { node: 9999, change: Some(9999) };
        let commands = [
            Command::GroupBy(Grouping::Change),
            Command::ToggleUnchanged,
            Command::Search("node 1".into()),
            Command::ToggleImpact(Impact::Live),
            Command::ShowFinding(0),
            Command::ShowPlan(7),
            Command::Select(nowhere),
            Command::Toggle(nowhere),
            Command::Scroll(1_000_000),
            Command::ClearFilter,
        ];
        for command in commands
            .into_iter()
            .flat_map(|command| [command].into_iter().chain(keys.clone().map(Command::Press)))
        {
            let frame = session.run(command.clone()).frame;
            assert_eq!(frame.cursor.is_some(), frame.total_rows > 0, "{case}: {command:?}");
            assert_eq!(frame.rows.is_empty(), frame.total_rows == 0, "{case}: {command:?}");
        }
    }
}

#[test]
fn a_huge_resource_is_sent_in_part_and_every_line_can_be_reached() {
    let after: Vec<u32> = (0..5000).collect();
    let change = json!({"actions": ["update"], "before": {"ports": []}, "after": {"ports": after, "text": "x".repeat(50_000)}});
    let plan = json!({"format_version": "1.2", "resource_changes": [{"address": "a.b", "change": change}]});
    let mut session = Session::new(input::read("plan", plan.to_string().as_bytes()).unwrap());
    let start = session.start();
    let detail = start.detail.unwrap();
    assert!(start.frame.rows.len() < 100 && start.frame.total_rows == 5002);
    assert!(detail.is_cut && detail.changes.len() < 100);
    assert!(session.run(Command::MoreChanges).detail.unwrap().changes.len() > detail.changes.len());

    let end = session.run(Command::Press(Key::End));
    let detail = end.detail.unwrap();
    let marked = &detail.changes[detail.marked.unwrap()];
    assert_eq!((marked.path.as_str(), end.frame.rows.last().unwrap().kind), ("text", RowKind::Attribute));
    assert!(marked.after.as_ref().unwrap().len() < 10_000);
}

#[test]
fn unchanged_attributes_come_on_request_and_leave_out_the_changed() {
    let mut session = session("machine-type-v7");
    assert_eq!(session.start().detail.unwrap().unchanged, None);
    let unchanged = session.run(Command::ToggleUnchanged).detail.unwrap().unchanged.unwrap();
    let has = |path: &str| unchanged.iter().any(|change| change.path == path);
    assert!(has("node_config[0].image_type") && !has("node_config[0].machine_type"));
}

#[test]
fn the_drawn_waves_agree_with_the_figures() {
    let roll = |per_zone: u32, surge, unavailable, spot| Roll {
        nodes: Some(Range::new(per_zone * 3, per_zone * 3 + 2)),
        zones: Some(vec!["a".into(), String::new(), "c".into()]),
        method: Method::Surge(Surge {
            max_surge: Some(Amount::Nodes(surge)),
            max_unavailable: Some(Amount::Nodes(unavailable)),
            counted: Counted::PerZone,
            most_at_once: 100,
        }),
        drains_before_replacing: spot,
        ..Roll::default()
    };
    for (per_zone, surge, unavailable, spot) in
        [(4, 1, 0, false), (5, 2, 1, false), (5, 2, 1, true), (2, 0, 9, false), (900, 2, 1, false)]
    {
        let roll = roll(per_zone, surge, unavailable, spot);
        let (figures, chart) = (roll.figures(), wave_chart(&roll).unwrap());
        let drawn = &chart.waves;
        assert_eq!(chart.lanes, ["a", "Zone 2", "c"]);
        assert_eq!(drawn.last().map(|wave| wave.waves.max + 1), figures.waves.map(|waves| waves.min));
        assert_eq!(drawn.iter().map(|wave| wave.nodes.max + 1 - wave.nodes.min).sum::<u32>(), per_zone * 3);
        assert_eq!(drawn.iter().map(|wave| wave.extra_vms).max(), figures.peak_extra_vms);
        assert_eq!(drawn.iter().map(|wave| per_zone * 3 - wave.unavailable).min(), figures.lowest_capacity);
    }
    assert_eq!(wave_chart(&roll(4, 0, 0, false)), None);
}

#[test]
fn a_trial_changes_the_figures_and_offers_the_settings() {
    let mut session = session("surge");
    let waves = |panel: &nodequake::internal::view::RolloutPanel| panel.wave_count;
    assert_eq!(waves(&session.start().detail.unwrap().rollout.unwrap()), Some(6));
    let trial = Trial { max_surge: Some(4), ..Trial::default() };
    let panel = session.run(Command::Try(trial)).detail.unwrap().rollout.unwrap();
    assert_eq!(waves(&panel), Some(3));
    let hcl = "upgrade_settings {\n  max_surge       = 4\n  max_unavailable = 1\n}";
    assert_eq!(panel.trial_outcome, Some(TrialOutcome::Settings { hcl: Some(hcl.into()) }));
}

/// The provider refuses surge settings there, and a block without the strategy would drop it.
#[test]
fn a_blue_green_pool_is_offered_no_surge_settings() {
    let labels = |team: &str| {
        json!({
            "name": "web", "node_count": 2, "node_locations": ["a"], "node_config": [{"resource_labels": {"team": team}}],
            "upgrade_settings": [{"strategy": "BLUE_GREEN", "max_surge": 0, "max_unavailable": 0}],
        })
    };
    let change = json!({"actions": ["update"], "before": labels("a"), "after": labels("b")});
    let entry = json!({"address": "google_container_node_pool.web", "change": change});
    let plan = json!({"format_version": "1.2", "resource_changes": [entry]});
    let mut session = Session::new(input::read("plan", plan.to_string().as_bytes()).unwrap());
    session.start();
    let trial = Trial { max_surge: Some(4), max_unavailable: Some(0), ..Trial::default() };
    let panel = session.run(Command::Try(trial)).detail.unwrap().rollout.unwrap();
    assert_eq!((panel.planned.unwrap().max_surge, panel.trial_outcome), (None, None));
}
