//! What the viewer shows, without a browser.

#[path = "view/finding.rs"]
mod finding;
mod support;
#[path = "view/workloads.rs"]
mod workloads;

use nodequake::internal::input::{self, Batch};
use nodequake::internal::roll::{Amount, Counted, Method, Overrun, Roll, Surge, Timeline};
use nodequake::internal::view::{
    Command, Detail, Drawing, Frame, Grouping, Key, Label, Reveal, RolloutPanel, RowId, RowKind, Session,
    Setting, TimeAxis, Timeout, Tone, wave_chart,
};
use nodequake::report::Range;
use serde_json::{Value, json};

fn case_bytes(case: &str) -> Vec<u8> {
    support::read(support::case_file(case, "plan.json"))
}

fn open(bytes: &[u8]) -> Session {
    Session::new(input::read("plan", bytes).unwrap())
}

fn open_case(case: &str) -> Session {
    open(&case_bytes(case))
}

fn open_fleet(plans: &[Vec<u8>]) -> Session {
    let mut batch = Batch::default();
    for (index, bytes) in plans.iter().enumerate() {
        batch.add(&format!("ws-{index}"), bytes);
    }
    Session::new(batch.finish())
}

fn plan(changes: Value) -> Vec<u8> {
    json!({"format_version": "1.2", "resource_changes": changes}).to_string().into_bytes()
}

fn update(address: &str, before: Value, after: Value) -> Value {
    json!({"address": address, "change": {"actions": ["update"], "before": before, "after": after}})
}

fn titles(frame: &Frame) -> Vec<&str> {
    frame.rows.iter().map(|row| row.title.as_str()).collect()
}

fn detail_after(session: &mut Session, command: Command) -> Detail {
    session.run(command).detail.unwrap()
}

fn try_setting(session: &mut Session, setting: Setting, text: &str) -> RolloutPanel {
    detail_after(session, Command::Try { setting, text: text.into() }).rollout.unwrap()
}

fn figure<'a>(panel: &'a RolloutPanel, name: &str) -> &'a str {
    &panel.figures.iter().find(|figure| figure.name == name).unwrap().value
}

#[test]
fn every_case_starts_on_its_worst_resource_and_survives_every_command() {
    let keys =
        [Key::End, Key::Right, Key::Down, Key::Left, Key::Left, Key::OpenSiblings, Key::PageUp, Key::Enter];
    let nowhere = RowId { node: 9999, line: Some(9999) };
    let commands = [
        Command::GroupBy(Grouping::Change),
        Command::ToggleUnchanged,
        Command::Search("node 1".into()),
        Command::ToggleEffect(Label::default()),
        Command::NextFinding,
        Command::ShowProblem(0),
        Command::ShowProblem(9999),
        Command::PreviousFinding,
        Command::DrawCall(9999),
        Command::Try { setting: Setting::MaxSurge, text: "999".into() },
        Command::Click(nowhere),
        Command::Toggle(nowhere),
        Command::Scroll(1_000_000),
        Command::ClearFilter,
    ];
    for case in support::cases() {
        let mut session = open_case(&case);
        let address = session.start().detail.unwrap().address;
        let resources = &session.results().plans[0].resources;
        let shown = resources.iter().find(|resource| Some(&resource.address) == address.as_ref());
        let worst = resources.iter().map(|resource| resource.severity).max();
        assert_eq!(shown.map(|resource| resource.severity), worst, "{case}");

        for command in &commands {
            for command in [command.clone()].into_iter().chain(keys.clone().map(Command::Press)) {
                let frame = session.run(command.clone()).frame;
                assert_eq!(frame.cursor.is_some(), frame.total_rows > 0, "{case}: {command:?}");
                assert_eq!(frame.rows.is_empty(), frame.total_rows == 0, "{case}: {command:?}");
            }
        }
    }
}

#[test]
fn a_huge_resource_is_sent_in_part_and_every_line_can_be_reached() {
    let ports: Vec<u32> = (0..=5000).collect();
    let after = json!({"ports": ports, "text": "x".repeat(50_000)});
    let mut session = open(&plan(json!([update("a.b", json!({"ports": [0]}), after)])));
    let start = session.start();
    assert!(start.frame.rows.len() < 100 && start.frame.total_rows == 5002);

    let end = session.run(Command::Press(Key::End));
    assert_eq!(end.frame.rows.last().unwrap().kind, RowKind::Attribute);
    let length = |detail: &Detail| detail.values[0].sides.after.as_ref().unwrap().text.len();
    let detail = end.detail.unwrap();
    assert_eq!(detail.values[0].name, "text");
    assert!(detail.is_cut && length(&detail) < 10_000);
    assert!(length(&detail_after(&mut session, Command::ShowMore)) > length(&detail));
}

#[test]
fn two_long_values_are_shown_from_where_they_part() {
    let value = |end: &str| json!({"url": format!("{}/{end}", "é".repeat(200))});
    let frame = open(&plan(json!([update("a.b", value("old"), value("new"))]))).start().frame;
    let sides = &frame.rows[1].sides;
    assert!(
        sides.before.as_ref().unwrap().text.ends_with("/old")
            && sides.after.as_ref().unwrap().text.ends_with("/new")
    );
}

#[test]
fn a_closed_row_shows_its_edit_and_the_literal_text_and_the_noise_are_one_click_away() {
    let side = |tag: &str| {
        let values = format!("# for {tag}\nimage:\n  tag: {tag}\n");
        json!({"values": values, "tags": {"v": tag}, "tags_all": {"v": tag}})
    };
    let mut session = open(&plan(json!([update("a.b", side("v1"), side("v2"))])));
    let start = session.start();
    assert_eq!(titles(&start.frame), ["a.b", "tags.v", "values › image › tag", "folded: 1 mirrored"]);
    assert_eq!(start.frame.rows[0].gist, "");
    assert_eq!(session.run(Command::Press(Key::Left)).frame.rows[0].gist, "tags.v: v1 → v2, and 1 more");

    let literal = detail_after(&mut session, Command::ToggleLiteral).values;
    assert!(literal.iter().flat_map(|value| &value.lines).any(|line| line.words.text == "# for v2"));
    session.run(Command::ToggleLiteral);
    session.run(Command::Press(Key::Right));
    assert_eq!(detail_after(&mut session, Command::Press(Key::End)).values[0].name, "tags_all.v");
}

#[test]
fn unchanged_attributes_come_on_request_and_leave_out_the_changed() {
    let mut session = open_case("machine-type-v7");
    assert_eq!(session.start().detail.unwrap().unchanged, None);
    let unchanged = detail_after(&mut session, Command::ToggleUnchanged).unchanged.unwrap();
    let has = |path: &str| unchanged.iter().any(|line| line.name == path);
    assert!(has("node_config[0].image_type") && !has("node_config[0].machine_type"));
}

#[test]
fn a_deletion_shows_its_name_and_is_found_by_it() {
    let change = json!({"actions": ["delete"], "before": {"name": "prod-backups"}, "after": null});
    let deleted = json!({"address": "some_thing.this", "change": change});
    let mut session = open(&plan(json!([deleted, update("a.b", json!({"x": 1}), json!({"x": 2}))])));
    session.start();
    for query in ["prod-backups", "\"prod-backups\"", "NAME 'backups'"] {
        let frame = session.run(Command::Search(query.into())).frame;
        assert_eq!(titles(&frame), ["some_thing.this", "name"], "{query}");
        assert_eq!(frame.rows[1].sides.before, Some("prod-backups".into()));
    }
}

#[test]
fn a_link_shows_what_is_deleted_unless_it_is_minimal() {
    let before = json!({"name": "prod-backups", "location": "EU"});
    let change = json!({"actions": ["delete"], "before": before, "after": null});
    let mut session = open(&plan(json!([{"address": "some_thing.this", "change": change}])));
    let mut linked =
        |minimal| open(session.link("https://example.com/", minimal, false).url.as_bytes()).start();
    assert_eq!(titles(&linked(false).frame), ["some_thing.this", "name", "location"]);
    assert_eq!(titles(&linked(true).frame), ["some_thing.this"]);
}

#[test]
fn workspaces_are_listed_without_what_their_names_share() {
    let names = |names: &[&str]| {
        let mut batch = Batch::default();
        for name in names {
            batch.add(name, &case_bytes("pool-destroy"));
        }
        let frame = Session::new(batch.finish()).start().frame;
        let groups = frame.rows.into_iter().filter(|row| row.kind == RowKind::Group);
        groups.map(|row| row.title).collect::<Vec<_>>()
    };
    assert_eq!(names(&["envs/prod/eu/plan.json", "envs/dev/plan.json"]), ["prod/eu", "dev"]);
    assert_eq!(names(&["envs/plan.json", "envs/dev/plan.json"]), ["plan.json", "dev/plan.json"]);
    assert_eq!(names(&["a/one.json", "b/two.json"]), ["a/one.json", "b/two.json"]);
}

#[test]
fn a_change_that_a_cluster_depends_on_names_that_cluster_and_leads_with_lost_data() {
    let file = support::root().join("tests/rules/services/plans/cluster-identity/plan.json");
    let mut session = open(&support::read(file));
    assert_eq!(session.overview().review.place.cluster.as_deref(), Some("prod"));
    let first = session.start().frame.cursor.unwrap();
    assert_eq!(first.labels[0].text, "Data lost");
}

#[test]
fn a_cause_is_never_calm() {
    let mut session = open_case("keepers-upgrade");
    let effects = session.start().frame.counts.effects;
    let tones: Vec<Tone> = effects.iter().map(|effect| effect.label.tone).collect();
    assert_eq!(tones, [Tone::Harm, Tone::Cause]);
    let frame = session.run(Command::GroupBy(Grouping::Change)).frame;
    let tones: Vec<Tone> = frame.rows.iter().flat_map(|row| &row.labels).map(|label| label.tone).collect();
    assert!(tones.contains(&Tone::Cause) && !tones.contains(&Tone::Calm));
}

#[test]
fn next_finding_opens_each_in_turn_and_comes_round() {
    for case in ["image-type", "multi-attr"] {
        let mut session = open_case(case);
        let opened = |detail: Detail| detail.findings.into_iter().find(|card| card.is_open).unwrap().title;
        let first = opened(session.start().detail.unwrap());
        let mut expected: Vec<String> =
            session.report().groups.iter().map(|group| group.title.clone()).collect();
        let mut seen: Vec<String> =
            expected.iter().map(|_| opened(detail_after(&mut session, Command::NextFinding))).collect();
        assert_eq!(seen.last(), Some(&first));
        assert_eq!(opened(detail_after(&mut session, Command::PreviousFinding)), seen[seen.len() - 2]);
        seen.sort();
        expected.sort();
        assert_eq!(seen, expected, "{case}");
    }
}

#[test]
fn a_fleet_has_harm_first_then_partial_plans_then_rolls_by_size_and_the_calm_folded() {
    let targeted = json!({"format_version": "1.2", "complete": false, "resource_changes": []}).to_string();
    let cases = ["labels-only", "machine-type-v7", "surge", "no-changes", "pool-destroy"];
    let mut plans = vec![targeted.into_bytes()];
    plans.extend(cases.map(case_bytes));
    let mut session = open_fleet(&plans);
    let frame = session.start().frame;
    let groups: Vec<&str> =
        frame.rows.iter().filter(|row| row.kind == RowKind::Group).map(|row| row.title.as_str()).collect();
    assert_eq!(
        groups,
        ["ws-5", "ws-0", "Nodes recreated in 2 workspaces", "ws-3", "ws-2", "No disruption in 2 workspaces"]
    );
    let counts: Vec<usize> = frame.counts.effects.iter().map(|effect| effect.count).collect();
    assert_eq!(counts, [1, 1, 2, 2]);

    let calm = frame.counts.effects[3].label.clone();
    let frame = session.run(Command::ToggleEffect(calm)).frame;
    assert!(titles(&frame).contains(&"ws-4") && !titles(&frame).contains(&"ws-5"));
}

#[test]
fn a_step_shows_every_resource_behind_it_however_many() {
    let mut plans = vec![case_bytes("pool-destroy"); 30];
    plans.push(case_bytes("labels-only"));
    let mut session = open_fleet(&plans);
    session.start();
    assert_eq!(session.run(Command::ShowProblem(0)).frame.counts.shown_resources, 30);
}

#[test]
fn warnings_that_are_cut_are_counted() {
    let deferred = |index: usize| {
        let entry = json!({"reason": "unknown", "resource_change": update(&format!("a.n{index}"), json!({}), json!({}))});
        let plan = json!({"format_version": "1.2", "resource_changes": [], "deferred_changes": [entry]});
        plan.to_string().into_bytes()
    };
    let session = open_fleet(&(0..130).map(deferred).collect::<Vec<_>>());
    let warnings = &session.overview().warnings;
    assert_eq!(warnings.len(), 101);
    assert!(warnings[100].starts_with("Not listed: 30 more warnings."), "{}", warnings[100]);
}

/// A plan too large for a link, with one address in every list.
fn crowded_plan() -> Vec<u8> {
    let noise = |index: u64| format!("{:x}", index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let deposed = json!({"actions": ["delete"], "before": {"name": "leftover"}, "after": null});
    let replaced = json!({"actions": ["delete", "create"], "before": {"length": 1}, "after": {"length": 2}});
    let mut changes = vec![
        update("a.b", json!({"size": "live-1"}), json!({"size": "live-2"})),
        json!({"address": "a.b", "deposed": "00000001", "change": deposed}),
        json!({"address": "random_pet.name", "change": replaced}),
    ];
    for index in 1..600 {
        let change = json!({"actions": ["create"], "before": null, "after": {"id": noise(index)}});
        changes.push(json!({"address": format!("random_id.n{}", noise(index)), "change": change}));
    }
    let plan = json!({
        "format_version": "1.2",
        "resource_changes": changes,
        "resource_drift": [update("a.b", json!({"size": "drift-1"}), json!({"size": "drift-2"}))],
        "output_changes": {"endpoint": {"actions": ["update"], "before": "out-1", "after": "out-2"}},
    });
    plan.to_string().into_bytes()
}

#[test]
fn a_link_opens_the_very_row_that_was_selected_with_its_values() {
    for value in ["live-1", "leftover", "drift-1", "out-1"] {
        let mut session = open(&crowded_plan());
        session.start();
        let selected = session.run(Command::Search(value.into())).frame.cursor.unwrap();
        let link = session.link("https://example.com/", false, true);
        assert!(link.shed);

        let opened = open(link.url.as_bytes()).start();
        let cursor = opened.frame.cursor.unwrap();
        assert_eq!(
            (&cursor.title, &cursor.aside, opened.reveal),
            (&selected.title, &selected.aside, Reveal::WithLines)
        );
        let line = opened.frame.rows.iter().find(|row| row.index == cursor.index + 1).unwrap();
        assert_eq!(line.sides.before.as_ref().unwrap().text, value);
    }
}

#[test]
fn a_shed_link_has_the_same_words_and_says_what_it_left_out() {
    let mut session = open(&crowded_plan());
    let mut linked = open(session.link("https://example.com/", false, false).url.as_bytes());
    assert_eq!(linked.report().headline, session.results().headline);
    linked.start();
    let detail = detail_after(&mut linked, Command::Search("random_pet".into()));
    assert!(detail.paragraphs.iter().any(|text| text.contains("The link left out the values")), "{detail:?}");
}

#[test]
fn the_drawn_waves_agree_with_the_figures() {
    let roll = |per_zone: u32, surge, unavailable| Roll {
        nodes: Some(Range::new(per_zone * 3, per_zone * 3 + 2)),
        zones: Some(vec!["a".into(), String::new(), "c".into()]),
        method: Method::Surge(Surge {
            max_surge: Some(Amount::Nodes(surge)),
            max_unavailable: Some(Amount::Nodes(unavailable)),
            counted: Counted::PerZone,
            most_at_once: 100,
        }),
        ..Roll::default()
    };
    for (per_zone, surge, unavailable) in [(4, 1, 0), (5, 2, 1), (2, 0, 9), (900, 2, 1)] {
        let roll = roll(per_zone, surge, unavailable);
        let roll = Roll { pause_minutes: 5, ..roll };
        let timeline = Timeline::of(&roll, Range::new(4, 10));
        let chart = wave_chart(&roll, &timeline, None, &[]).unwrap();
        assert_eq!(chart.minutes(), chart.wave_count * 15);
        assert_eq!(Some(timeline.done_after(chart.wave_count)), timeline.minutes());
        let drawn = &chart.waves;
        assert_eq!(chart.lanes, ["a", "Zone 2", "c"]);
        assert_eq!(drawn.last().map(|wave| wave.waves.max + 1), roll.figures().waves.map(|waves| waves.min));
        assert_eq!(drawn.iter().map(|wave| wave.nodes.max + 1 - wave.nodes.min).sum::<u32>(), per_zone * 3);
        assert!(chart.axis.length_minutes > chart.wave_count * 10 && chart.axis.ticks.len() <= 9);
    }
    let stuck = roll(4, 0, 0);
    assert_eq!(wave_chart(&stuck, &Timeline::of(&stuck, Range::new(4, 10)), None, &[]), None);
}

#[test]
fn the_axis_marks_a_timeout_only_as_surely_as_it_is_known() {
    let text = |minutes, overrun| {
        let mark = Timeout::new(Range::new(minutes, minutes), overrun);
        TimeAxis::new(60, Some(mark)).timeout.map(|timeout| timeout.text)
    };
    assert_eq!(text(30, Some(Overrun::Certain)).unwrap(), "Terraform times out");
    assert_eq!(text(30, Some(Overrun::Possible)).unwrap(), "Terraform may time out");
    assert_eq!(text(120, None).unwrap(), "Terraform's timeout");
    assert_eq!(text(600, None), None);
}

#[test]
fn a_trial_changes_the_figures_and_offers_the_settings() {
    let mut session = open_case("surge");
    assert_eq!(figure(&session.start().detail.unwrap().rollout.unwrap(), "Waves"), "6");
    let detail = detail_after(&mut session, Command::Try { setting: Setting::MaxSurge, text: "4".into() });
    assert!(detail.findings.iter().all(|card| !card.is_open));
    let panel = detail.rollout.unwrap();
    assert_eq!(figure(&panel, "Waves"), "3");
    assert!(matches!(&panel.drawing, Some(Drawing::Waves(chart)) if chart.wave_count == 3));
    let code = panel.trial_remedy.unwrap().code.unwrap();
    assert!(code.starts_with("resource \"google_container_node_pool\""), "{code}");
    assert!(
        code.contains("upgrade_settings {\n    max_surge       = 4\n    max_unavailable = 1\n"),
        "{code}"
    );
}

#[test]
fn a_trial_speaks_in_the_inputs_of_a_known_module_and_offers_no_hcl_for_another() {
    let remedy = |source: &str, variable: &str| {
        let pool = |image: &str| {
            json!({
                "name": "web", "node_count": 4, "node_locations": ["a"], "node_config": [{"image_type": image}],
                "upgrade_settings": [{"strategy": "SURGE", "max_surge": 1, "max_unavailable": 0}],
            })
        };
        let address = r#"module.gke.google_container_node_pool.pools["web"]"#;
        let call = json!({"source": source, "module": {"variables": {variable: {}}}});
        let plan = json!({
            "format_version": "1.2",
            "resource_changes": [update(address, pool("COS"), pool("COS_CONTAINERD"))],
            "configuration": {"root_module": {"module_calls": {"gke": call}}},
        });
        let mut session = open(plan.to_string().as_bytes());
        session.start();
        try_setting(&mut session, Setting::MaxSurge, "3").trial_remedy.unwrap()
    };

    let listed = remedy("terraform-google-modules/kubernetes-engine/google", "node_pools");
    let sentence =
        r#"In `module "gke"`, set `max_surge = 3` and `max_unavailable = 0` for `"web"` in `node_pools`."#;
    assert!(listed.text.ends_with(sentence), "{}", listed.text);
    assert!(listed.code.unwrap().starts_with("module \"gke\" {"));

    let fabric = "github.com/GoogleCloudPlatform/cloud-foundation-fabric//modules/gke-nodepool";
    assert!(remedy(fabric, "nodepool_config").code.unwrap().contains("nodepool_config = {"));

    let unknown = remedy("acme/pools/google", "node_pools");
    assert!(unknown.text.contains("`upgrade_settings.max_surge`"), "{}", unknown.text);
    assert_eq!(unknown.code, None);
}

#[test]
fn a_trial_that_makes_no_sense_gets_a_message_and_the_plans_figures() {
    let attempts = [
        (Setting::MaxSurge, "-1"),
        (Setting::MaxSurge, "2.5"),
        (Setting::MaxSurge, ""),
        (Setting::MaxSurge, "0"),
        (Setting::MaxUnavailable, "1000"),
        (Setting::FastestWave, "20"),
        (Setting::SlowestWave, "0"),
    ];
    for (setting, text) in attempts {
        let mut session = open_case("machine-type-v7");
        let planned = session.start().detail.unwrap().rollout.unwrap();
        let panel = try_setting(&mut session, setting, text);
        assert!(panel.trial_error.is_some() && !panel.is_trial, "{text}");
        assert!(panel.fields.iter().any(|field| field.setting == setting && !field.is_valid), "{text}");
        assert_eq!((panel.figures, panel.trial_remedy), (planned.figures, None));
    }
}

#[test]
fn a_trial_stays_with_its_pool() {
    let cluster = |image: &str| {
        let pool = |name: &str, nodes: u32| {
            json!({
                "name": name, "node_count": nodes, "node_locations": ["a"], "node_config": [{"image_type": image}],
                "upgrade_settings": [{"strategy": "SURGE", "max_surge": 1, "max_unavailable": 0}],
            })
        };
        json!({"name": "prod", "node_pool": [pool("small", 2), pool("large", 6)]})
    };
    let change = update("google_container_cluster.prod", cluster("COS"), cluster("COS_CONTAINERD"));
    let mut session = open(&plan(json!([change])));
    session.start();
    assert_eq!(figure(&try_setting(&mut session, Setting::MaxSurge, "2"), "Waves"), "1");

    let other = detail_after(&mut session, Command::DrawCall(1)).rollout.unwrap();
    assert_eq!([figure(&other, "Nodes"), figure(&other, "Waves"), &other.fields[0].text], ["6", "6", "1"]);
    assert_eq!(figure(&other, "Lowest capacity"), "6 nodes");
    let first = detail_after(&mut session, Command::DrawCall(0)).rollout.unwrap();
    assert_eq!([figure(&first, "Nodes"), figure(&first, "Waves"), &first.fields[0].text], ["2", "1", "2"]);
    assert!(first.trial_remedy.unwrap().text.ends_with("It goes in the `node_pool` block of `small`."));
}

/// The provider refuses surge settings there, and a block without the strategy would drop it.
#[test]
fn a_blue_green_pool_is_offered_no_surge_settings() {
    let pool = |image: &str| {
        json!({
            "name": "web", "node_count": 2, "node_locations": ["a"], "node_config": [{"image_type": image}],
            "upgrade_settings": [{"strategy": "BLUE_GREEN", "max_surge": 0, "max_unavailable": 0}],
        })
    };
    let mut session =
        open(&plan(json!([update("google_container_node_pool.web", pool("COS"), pool("COS_CONTAINERD"))])));
    session.start();
    let panel = try_setting(&mut session, Setting::MaxSurge, "4");
    assert!(panel.fields.iter().all(|field| field.setting != Setting::MaxSurge));
    assert_eq!((panel.trial_remedy, panel.trial_error), (None, None));
}

/// src/bin/web/compact.rs passes views on in a form that breaks if a field is skipped.
#[test]
fn every_view_survives_the_way_from_the_worker() {
    fn check<T: serde::Serialize + serde::de::DeserializeOwned>(view: &T) {
        let received: T = postcard::from_bytes(&postcard::to_allocvec(view).unwrap()).unwrap();
        assert_eq!(serde_json::to_value(received).unwrap(), serde_json::to_value(view).unwrap());
    }
    for case in support::cases() {
        let mut session = open_case(&case);
        check(session.overview());
        check(&session.start());
        check(&session.run(Command::NextFinding));
    }
}
